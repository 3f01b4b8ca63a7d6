#include "policy/term.h"

static const struct {
    enum term_basis basis;
    unsigned reads;
} needs[TERM_TYPE_COUNT] = {
#define TERM(type, syntax, match, basis, rules, reads) [TERM_##type] = {basis, reads},
#include "policy/term_table.h"
};

enum term_basis term_basis(const struct term *term)
{
    return needs[term->type].basis;
}

bool term_reads(const struct term *term, enum costly_fact fact)
{
    unsigned reads = needs[term->type].reads;
    if ((reads & READS_KIND) && (term->kinds == 1U << KIND_DGFX || term->kinds == 1U << KIND_IGFX))
        reads |= READS_MEMORY;
    return reads & fact;
}
