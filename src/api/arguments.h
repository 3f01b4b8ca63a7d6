/* Macros that turn a list of types from functions.h into parameters and arguments. The parameters
 * are numbered from the end, so the last one, which may receive an error code, is always a1. */
#pragma once

#define PARAMETERS(...) FOR_EACH_TYPE(AS_PARAMETER, __VA_ARGS__)
#define ARGUMENTS(...) FOR_EACH_TYPE(AS_ARGUMENT, __VA_ARGS__)
#define FIRST_ARGUMENT(...) PASTE(a, TYPE_COUNT(__VA_ARGS__))

/* C forbids "return f();" if f returns void. A row's failure column selects one of these. */
#define RETURN_CODE return
#define RETURN_ERRCODE return
#define RETURN_NIL return
#define RETURN_SILENT

#define AS_PARAMETER(type, number) type a##number
#define AS_ARGUMENT(type, number) a##number

/* Expands to f(type, number) for each type, separated by commas. */
#define FOR_EACH_TYPE(f, ...) PASTE(EACH_, TYPE_COUNT(__VA_ARGS__))(f, __VA_ARGS__)
#define EACH_1(f, type) f(type, 1)
#define EACH_2(f, type, ...) f(type, 2), EACH_1(f, __VA_ARGS__)
#define EACH_3(f, type, ...) f(type, 3), EACH_2(f, __VA_ARGS__)
#define EACH_4(f, type, ...) f(type, 4), EACH_3(f, __VA_ARGS__)
#define EACH_5(f, type, ...) f(type, 5), EACH_4(f, __VA_ARGS__)
#define EACH_6(f, type, ...) f(type, 6), EACH_5(f, __VA_ARGS__)
#define EACH_7(f, type, ...) f(type, 7), EACH_6(f, __VA_ARGS__)
#define EACH_8(f, type, ...) f(type, 8), EACH_7(f, __VA_ARGS__)
#define EACH_9(f, type, ...) f(type, 9), EACH_8(f, __VA_ARGS__)
#define EACH_10(f, type, ...) f(type, 10), EACH_9(f, __VA_ARGS__)
#define EACH_11(f, type, ...) f(type, 11), EACH_10(f, __VA_ARGS__)
#define EACH_12(f, type, ...) f(type, 12), EACH_11(f, __VA_ARGS__)
#define EACH_13(f, type, ...) f(type, 13), EACH_12(f, __VA_ARGS__)
#define EACH_14(f, type, ...) f(type, 14), EACH_13(f, __VA_ARGS__)
#define TYPE_COUNT(...) FIFTEENTH(__VA_ARGS__, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0)
#define FIFTEENTH(a, b, c, d, e, f, g, h, i, j, k, l, m, n, fifteenth, ...) fifteenth
#define PASTE(a, b) PASTE_EXPANDED(a, b)
#define PASTE_EXPANDED(a, b) a##b
