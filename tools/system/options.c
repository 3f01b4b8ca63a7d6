#include "system/options.h"

#include <string.h>

static bool looks_like_negative_value(const char *word)
{
    return word && word[0] == '-' && word[1] != '-' && strcmp(word, "-h") != 0;
}

argument_list parse_arguments(struct arena *arena, string_list words,
                              const struct command_syntax *syntax)
{
    int count = 0;
    char **vector = arena_alloc(arena, words.count + 2, sizeof *vector);
    vector[count++] = text_copy(arena, "clshim");
    FOR_EACH (word, words)
        vector[count++] = text_copy(arena, *word);

    /* "-" keeps the operands in place among the options. ":" turns getopt's own messages off, and
     * makes it return ':' for an option that lacks its value. */
    const char *short_options = text_format(arena, "-:%s", syntax->short_options);
    argument_list arguments = {0};
    bool has_operand = false;
    for (;;) {
        const char *word = vector[optind];
        if (syntax->takes_negative_values && has_operand && looks_like_negative_value(word)) {
            *LIST_ADD(arena, arguments) = (struct argument){ARGUMENT_OPERAND, word};
            optind++;
            continue;
        }
        int id = getopt_long(count, vector, short_options, syntax->long_options, NULL);
        if (id == -1)
            break;
        struct argument argument = {id, optarg};
        if (id == ':')
            argument = (struct argument){optopt, NULL};
        else if (id == ARGUMENT_UNKNOWN)
            argument.value = word;
        *LIST_ADD(arena, arguments) = argument;
        has_operand |= id == ARGUMENT_OPERAND;
        if (has_operand && syntax->operand_ends_options)
            break;
    }
    for (int i = optind; i < count; i++)
        *LIST_ADD(arena, arguments) = (struct argument){ARGUMENT_OPERAND, vector[i]};
    return arguments;
}

const char *unknown_option_error(struct arena *arena, const struct argument *argument)
{
    return text_format(arena, "unknown option \"%s\"", argument->value);
}
