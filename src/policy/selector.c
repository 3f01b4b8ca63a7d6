#include "policy/selector.h"

#include "base/pattern.h"

#include <string.h>

bool list_fits(struct arena *arena, const char *list, struct complaints *complaints)
{
    if (strlen(list) > MAX_LIST_BYTES)
        complain(arena, complaints, "the list is longer than 4 KiB, and is ignored");
    return strlen(list) <= MAX_LIST_BYTES;
}

bool rule_parse(struct arena *arena, enum rule_type type, const char *list, struct rule *rule,
                struct complaints *complaints)
{
    if (!list_fits(arena, list, complaints))
        return false;
    *rule = (struct rule){.origin = complaints_location(arena, complaints)};
    string_list items = text_split(arena, list, ",");
    FOR_EACH (item, items) {
        struct selector selector = {.text = *item, .origin = rule->origin};
        if (nocase_equal(selector.text, "none"))
            continue;
        string_list terms = text_split(arena, selector.text, "+");
        FOR_EACH (text, terms) {
            struct term term = term_parse(arena, *text, type, complaints);
            *LIST_ADD(arena, selector.terms) = term;
            selector.picks |= term_picks(&term);
        }
        if (selector.terms.count)
            *LIST_ADD(arena, rule->selectors) = selector;
    }
    return true;
}

struct rule rule_from(struct arena *arena, const char *list)
{
    struct rule rule = {0};
    rule_parse(arena, RULE_PREFER, list, &rule,
               &(struct complaints){&(problem_list){0}, .source = ""});
    return rule;
}

const char *rule_text(struct arena *arena, const struct rule *rule)
{
    string_list texts = {0};
    FOR_EACH (selector, rule->selectors)
        *LIST_ADD(arena, texts) = selector->text;
    return text_join(arena, texts, ", ");
}

bool selector_has(const struct selector *selector, enum term_type type)
{
    FOR_EACH (term, selector->terms)
        if (term->type == type)
            return true;
    return false;
}

bool rule_has(const struct rule *rule, enum term_type type)
{
    FOR_EACH (selector, rule->selectors)
        if (selector_has(selector, type))
            return true;
    return false;
}

bool rule_reads(const struct rule *rule, enum costly_fact fact)
{
    FOR_EACH (selector, rule->selectors)
        FOR_EACH (term, selector->terms)
            if (term_reads(term, fact))
                return true;
    return false;
}
