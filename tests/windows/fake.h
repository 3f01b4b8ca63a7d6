/* A Windows that a test can script, put behind a module by swapping entries of its import table.
 * The DLL that ships needs no switch for it.
 *
 *   FAKE_ELEVATED   leaves the process elevated, as every process is under Wine
 *   FAKE_HOME       becomes APPDATA and LOCALAPPDATA, which Wine would override
 *   FAKE_PROFILE    becomes USERPROFILE, likewise
 *   FAKE_SYSTEM     a file of lines, with fields separated by tabs:
 *
 *     adapter  LUID  TYPE  PATH                a WDDM adapter; TYPE is sz, multi, dword or none
 *     display  INSTANCE  TYPE  PATH  [restart | problem]
 *     child    CLASS  TYPE  PATH  [restart | problem]      of the display above
 *     package  NAME  FOLDER
 *     dxgi     LUID  VENDOR  DEVICE  [indirect]
 *     dxcore   NAME  VENDOR  integrated | discrete  GIB
 *     note     FILE                            each process adds what it was started with
 *     app      ID                              the process is that packaged app
 *     path     LIST                            the machine's PATH
 *     starved                                  every thread waits for a processor
 *     acl      PATH | *  SDDL                  a file's permissions; the first line that fits
 *     fail     FUNCTION  missing | error | endless | silent
 */
#pragma once

#include <stdbool.h>
#include <windows.h>

enum { MOST_RECORDS = 32, MOST_FIELDS = 5 };

struct record {
    const wchar_t *fields[MOST_FIELDS]; /* "" past the last */
};

HMODULE fake_system_install(HMODULE module);
/* Wine's own, from a DLL that is loaded. */
void (*real_function(const wchar_t *dll, const char *name))(void);

/* Once the script is read. At exit it reports if the program's __argc has changed. */
void fake_process_begin(void);

/* The index-th line that starts with kind, or NULL. */
const struct record *fake_record(const wchar_t *kind, size_t index);
size_t fake_count(const wchar_t *kind);
bool fake_fails(const wchar_t *function, const wchar_t *how);
/* Adapters, keys and interfaces that are open; at exit any that remain are reported. */
extern int fake_open_count;

struct fake_function {
    const char *name;
    void (*function)(void);
};

/* Each ends with a NULL name. */
extern const struct fake_function fake_discovery[], fake_dxcore[], fake_dxgi[], fake_process[];

#define FAKE(name, function)                                                                       \
    {                                                                                              \
#name, (void (*)(void))(function)                                                          \
    }
