/* Parses the terms of term_table.h, and suggests corrections for unknown ones. */
#include "policy/term.h"

#include "base/pattern.h"
#include "base/spelling.h"

#include <string.h>

#define DGFX (1U << KIND_DGFX)
#define IGFX (1U << KIND_IGFX)

struct keyword {
    const char *text;
    unsigned value;
};

/* If a kind has several words, the first is the one that clshim prints. */
static const struct keyword kinds[] = {
    {"dgfx", DGFX},
    {"dgpu", DGFX},
    {"discrete", DGFX},
    {"igfx", IGFX},
    {"igpu", IGFX},
    {"integrated", IGFX},
    {"gpu", DGFX | IGFX},
    {"cpu", 1U << KIND_CPU},
    {"accelerator", 1U << KIND_ACCELERATOR},
    {"software", 1U << KIND_SOFTWARE},
};

static const struct keyword vendors[] = {
    {"intel", VENDOR_INTEL}, {"amd", VENDOR_AMD},           {"nvidia", VENDOR_NVIDIA},
    {"arm", VENDOR_ARM},     {"qualcomm", VENDOR_QUALCOMM},
};

const char *kind_word(enum kind kind)
{
    const struct keyword *word = kinds;
    while (word->value != 1U << kind)
        word++;
    return word->text;
}

static bool skip(const char **cursor, const char *expected)
{
    if (!nocase_starts_with(*cursor, expected))
        return false;
    *cursor += strlen(expected);
    return true;
}

static bool read_hex(const char **cursor, uint32_t most, uint32_t *number)
{
    skip(cursor, "0x");
    return text_read_number(cursor, 16, most, number);
}

static bool parse_pattern(const char *text, struct term *term)
{
    term->pattern = text;
    return *text != '\0';
}

static bool parse_pci(const char *text, struct term *term)
{
    term->pci = pci_address_parse(text);
    return term->pci.known;
}

static bool parse_id(const char *text, struct term *term)
{
    term->numbers[1] = ANY_DEVICE_ID;
    return read_hex(&text, 0xFFFF, &term->numbers[0]) &&
           (!skip(&text, ":") || read_hex(&text, 0xFFFF, &term->numbers[1])) && !*text;
}

static bool parse_digits(const char *text, struct term *term, size_t least, size_t most)
{
    for (; *text; text++) {
        uint32_t digit;
        if (*text == '-')
            continue;
        if (term->digits == most || !text_to_number((char[]){*text, '\0'}, 16, 15, &digit))
            return false;
        term->id[term->digits / 2] |= (uint8_t)(term->digits % 2 ? digit : digit << 4);
        term->digits++;
    }
    return term->digits >= least;
}

static bool parse_uuid(const char *text, struct term *term)
{
    enum { LEAST_DIGITS = 8 };
    if (!skip(&text, "GPU-")) /* nvidia-smi prints these prefixes */
        skip(&text, "MIG-");
    return parse_digits(text, term, LEAST_DIGITS, 2 * (size_t)UUID_SIZE);
}

static bool parse_luid(const char *text, struct term *term)
{
    skip(&text, "0x");
    return parse_digits(text, term, 2 * (size_t)LUID_SIZE, 2 * (size_t)LUID_SIZE);
}

static bool parse_index(const char *text, struct term *term)
{
    return text_read_number(&text, 10, UINT16_MAX, &term->numbers[0]) && skip(&text, ".") &&
           text_to_number(text, 10, UINT16_MAX, &term->numbers[1]);
}

static bool parse_number(const char *text, struct term *term)
{
    return text_to_number(text, 10, UINT16_MAX, &term->numbers[0]);
}

/* Parses a size such as 8G, 8GiB or 7.5 GB. Every unit is a power of 1024. */
static bool parse_size(const char *text, struct term *term)
{
    static const char *const units[] = {"K", "M", "G", "T"};
    uint32_t thousandths;
    if (!text_read_decimal(&text, 1 << 20, &thousandths))
        return false;
    text += strspn(text, " ");
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        if (!skip(&text, units[i]))
            continue;
        term->bytes = ((uint64_t)thousandths << 10) / 1000 << 10 * i;
        return !*text || nocase_equal(text, "B") || nocase_equal(text, "iB");
    }
    return false;
}

/* Parses renderD129 or card1, with or without /dev/dri/, or a link in /dev/dri/by-path. */
static bool parse_node(const char *text, struct term *term)
{
    skip(&text, "/dev/dri/");
    term->pattern = text;
    if (skip(&text, "by-path/"))
        return *text != '\0';
    return (skip(&text, "renderD") || skip(&text, "card")) &&
           text_to_number(text, 10, UINT32_MAX, &(uint32_t){0});
}

static bool parse_kind(const char *text, struct term *term)
{
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (nocase_equal(text, kinds[i].text)) {
            term->kinds = kinds[i].value;
            return true;
        }
    return false;
}

static void list_kinds(struct arena *arena, string_list *words)
{
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        *LIST_ADD(arena, *words) = kinds[i].text;
}

/* Parses a vendor, such as intel, or a vendor and a kind, such as intel-dgfx. */
static bool parse_vendor(const char *text, struct term *term)
{
    for (size_t i = 0; i < COUNT_OF(vendors); i++)
        if (skip(&text, vendors[i].text)) {
            term->vendor = vendors[i].value;
            return !*text || (skip(&text, "-") && parse_kind(text, term));
        }
    return false;
}

static void list_vendors(struct arena *arena, string_list *words)
{
    for (size_t i = 0; i < COUNT_OF(vendors); i++) {
        *LIST_ADD(arena, *words) = vendors[i].text;
        for (size_t j = 0; j < COUNT_OF(kinds); j++)
            *LIST_ADD(arena, *words) = text_format(arena, "%s-%s", vendors[i].text, kinds[j].text);
    }
}

static bool parse_family(const char *text, struct term *term)
{
    for (const struct known_driver *known = known_drivers; known->name; known++)
        if (known->word && nocase_equal(text, known->word)) {
            term->pattern = known->word;
            return true;
        }
    return false;
}

static void list_families(struct arena *arena, string_list *words)
{
    for (const struct known_driver *known = known_drivers; known->name; known++)
        if (known->word)
            *LIST_ADD(arena, *words) = known->word;
}

#define WORD(text) .word = text
#define PREFIX(text, parse_argument, an_argument)                                                  \
    .prefix = text, .parse = parse_argument, .example = an_argument
#define WORDS(parse_word, list_words) .parse = parse_word, .list = list_words
#define NOT_WRITTEN .word = NULL

static const struct syntax {
    const char *word, *prefix, *example;
    bool (*parse)(const char *text, struct term *term);
    void (*list)(struct arena *arena, string_list *words);
    unsigned rules;
} syntaxes[TERM_TYPE_COUNT] = {
#define TERM(type, syntax, match, basis, in_rules, reads)                                          \
    [TERM_##type] = {syntax, .rules = in_rules},
#include "policy/term_table.h"
};

static void list_prefixes(struct arena *arena, string_list *words)
{
    for (size_t i = 0; i < COUNT_OF(syntaxes); i++)
        if (syntaxes[i].prefix)
            *LIST_ADD(arena, *words) = text_format(arena, "%s:", syntaxes[i].prefix);
    *LIST_ADD(arena, *words) = "not:";
}

string_list selector_vocabulary(struct arena *arena)
{
    string_list words = {0};
    for (size_t i = 0; i < COUNT_OF(syntaxes); i++) {
        if (syntaxes[i].word)
            *LIST_ADD(arena, words) = syntaxes[i].word;
        if (syntaxes[i].list)
            syntaxes[i].list(arena, &words);
    }
    *LIST_ADD(arena, words) = "none";
    list_prefixes(arena, &words);
    return words;
}

/* Suggests the term for an address, an id or a node that was pasted from another tool, or returns
 * NULL. A few hex digits may well be a product, such as a770, so an id must have its colon, and a
 * UUID a dash. */
static const char *term_for_pasted(struct arena *arena, const char *text)
{
    /* lspci -nn puts ids in brackets. */
    if (*text == '[')
        text++;
    text = text_format(arena, "%.*s", (int)strcspn(text, "]"), text);
    enum term_type type = TERM_MALFORMED;
    if (parse_pci(text, &(struct term){0}))
        type = TERM_PCI;
    else if (strchr(text, ':') && parse_id(text, &(struct term){0}))
        type = TERM_ID;
    else if (parse_node(text, &(struct term){0}))
        type = TERM_NODE;
    else if (strchr(text, '-') && parse_uuid(text, &(struct term){.id = {0}}))
        type = TERM_UUID;
    return type ? text_format(arena, "%s:%s", syntaxes[type].prefix, text) : NULL;
}

static const char *nearest_term(struct arena *arena, const char *text)
{
    const char *colon = strchr(text, ':');
    if (!colon)
        return text_nearest(text, selector_vocabulary(arena));
    string_list prefixes = {0};
    list_prefixes(arena, &prefixes);
    const char *name = text_trim(text_format(arena, "%.*s", (int)(colon - text), text));
    const char *near = text_nearest(text_format(arena, "%s:", name), prefixes);
    return near ? text_format(arena, "%s%s", near, colon + 1) : NULL;
}

static void complain_of_unknown(struct arena *arena, const char *text,
                                struct complaints *complaints)
{
    if (complaints_full(complaints))
        return;
    const char *suggestion = term_for_pasted(arena, text);
    if (!suggestion)
        suggestion = nearest_term(arena, text);
    if (suggestion)
        complain(arena, complaints, "unknown selector \"%s\"; did you mean \"%s\"?", text,
                 suggestion);
    else
        complain(arena, complaints, "unknown selector \"%s\"; %s", text,
                 text[strspn(text, "0123456789.")]
                     ? "for part of a device's name write name:TEXT"
                     : "to count devices from 0, write it like gpu+nth:1");
}

static struct term parse_prefixed(struct arena *arena, const char *text,
                                  struct complaints *complaints)
{
    char *name = text_copy(arena, text);
    char *argument = strchr(name, ':');
    *argument++ = '\0';
    name = text_trim(name);
    for (enum term_type type = 0; type < TERM_TYPE_COUNT; type++) {
        const struct syntax *syntax = &syntaxes[type];
        if (!syntax->prefix || !nocase_equal(name, syntax->prefix))
            continue;
        struct term term = {type, .id = {0}};
        if (syntax->parse(text_unquote(text_trim(argument)), &term))
            return term;
        complain(arena, complaints, "malformed selector \"%s\"; write it like %s:%s", text,
                 syntax->prefix, syntax->example);
        return (struct term){.type = TERM_MALFORMED};
    }
    complain_of_unknown(arena, text, complaints);
    return (struct term){.type = TERM_MALFORMED};
}

static struct term parse_word(struct arena *arena, const char *text, struct complaints *complaints)
{
    for (enum term_type type = 0; type < TERM_TYPE_COUNT; type++) {
        const struct syntax *syntax = &syntaxes[type];
        struct term term = {type, .id = {0}};
        if ((syntax->word && nocase_equal(text, syntax->word)) ||
            (syntax->list && syntax->parse(text, &term)))
            return term;
    }
    if (nocase_equal(text, "none"))
        complain(arena, complaints, "\"none\" stands alone; it cannot be joined with +");
    else
        complain_of_unknown(arena, text, complaints);
    return (struct term){.type = TERM_MALFORMED};
}

/* Advances past "not:", and any spaces around its colon. */
static bool skip_negation(const char **cursor)
{
    const char *at = *cursor;
    if (!skip(&at, "not") || at[strspn(at, " \t")] != ':')
        return false;
    at = strchr(at, ':') + 1;
    *cursor = at + strspn(at, " \t");
    return true;
}

/* Returns why the term is not allowed in this rule, or NULL if it is allowed. */
static const char *placement_error(struct arena *arena, const struct term *term,
                                   enum rule_type rule)
{
    static const char *const names[] = {
        [RULE_PREFER] = "\"prefer\"", [RULE_ONLY] = "\"only\"", [RULE_HIDE] = "\"hide\""};
    unsigned rules = syntaxes[term->type].rules;
    if (rules & 1U << rule)
        return term->negated && term->type == TERM_DUPLICATE ? "cannot be negated" : NULL;
    string_list allowed = {0};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (rules & 1U << i)
            *LIST_ADD(arena, allowed) = names[i];
    return text_format(arena, "works only in %s", text_join(arena, allowed, " and "));
}

struct term term_parse(struct arena *arena, const char *text, enum rule_type rule,
                       struct complaints *complaints)
{
    struct term term = {.type = TERM_MALFORMED};
    bool negated = false;
    while (skip_negation(&text))
        negated = !negated;
    if (*text == '!')
        complain(arena, complaints, "\"%s\" is no selector; write not:%s", text, text + 1);
    else if (!*text)
        complain(arena, complaints, "\"not:\" needs a term after it, as in not:cpu");
    else if (strchr(text, ':'))
        term = parse_prefixed(arena, text, complaints);
    else
        term = parse_word(arena, text, complaints);
    if (term.type == TERM_MALFORMED)
        return term;
    term.negated = negated;
    const char *fault = placement_error(arena, &term, rule);
    if (!fault)
        return term;
    complain(arena, complaints, "\"%s\" %s", text, fault);
    return (struct term){.type = TERM_MALFORMED};
}
