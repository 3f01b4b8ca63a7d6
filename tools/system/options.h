/* Parses a tool's command line with getopt_long. */
#pragma once

#include "base/text.h"

#include <getopt.h>

/* The ids of arguments. An option that has a short form uses its letter as its id. */
enum {
    ARGUMENT_OPERAND = 1, /* a word that is not an option */
    ARGUMENT_UNKNOWN = '?',
    ARGUMENT_HELP = 'h',
    ARGUMENT_VERSION = 256,
    ARGUMENT_PREFER,
    ARGUMENT_ONLY,
    ARGUMENT_HIDE,
    FIRST_TOOL_ARGUMENT, /* Each tool numbers its own long options from here. */
};

struct argument {
    int id;
    /* The option's value, or NULL if it has none. For an operand or an unknown option, the word. */
    const char *value;
};

typedef LIST(struct argument) argument_list;

struct command_syntax {
    const char *short_options;         /* as for getopt */
    const struct option *long_options; /* as for getopt_long, with the id in `val` */
    bool operand_ends_options;         /* for a tool whose operands are another command line */
    bool takes_negative_values; /* After the first operand, a word such as -1 is an operand too. */
};

/* Returns the options and the operands in the order in which they were given. An option that lacks
 * its value is returned too, so that the tool can say what it needs. Call this only once in a
 * process, because getopt_long keeps state. */
argument_list parse_arguments(struct arena *arena, string_list words,
                              const struct command_syntax *syntax);
/* Returns the error message for a word that the tool does not accept. */
const char *unknown_option_error(struct arena *arena, const struct argument *argument);
