/* A term is one condition of a selector. term_table.h lists them all. */
#pragma once

#include "policy/candidate.h"
#include "policy/problem.h"

enum term_type {
    TERM_MALFORMED,
#define TERM(type, ...) TERM_##type,
#include "policy/term_table.h"
    TERM_TYPE_COUNT
};

/* The data that a term is matched against. While that is unknown, as for a driver that is not open,
 * the result is MATCH_MAYBE. The last three never match a platform that has no device. */
enum term_basis {
    BY_DRIVER,   /* the driver's names */
    BY_PLATFORM, /* the platform's properties */
    BY_KIND,     /* the candidate's kind and vendor */
    BY_GPU,      /* the system's data on the GPU, in the candidate's identity */
    BY_DEVICE,   /* the device's properties */
    BY_PICKING,  /* the device's position among other devices */
};

/* Data that is slow to get, so that start-up gets it only if a rule needs it. */
enum costly_fact {
    READS_DXGI = 1 << 0,     /* Windows' list of adapters */
    READS_PRODUCTS = 1 << 1, /* Linux's names for PCI ids */
    READS_MEMORY = 1 << 2,   /* a device's memory, and whether that is unified */
    /* READS_MEMORY, if the term distinguishes discrete from integrated GPUs. */
    READS_KIND = 1 << 3,
};

/* Some terms are allowed in only some of the rules. */
enum rule_type { RULE_PREFER, RULE_ONLY, RULE_HIDE };

enum {
    IN_PREFER = 1 << RULE_PREFER,
    IN_ONLY = 1 << RULE_ONLY,
    IN_HIDE = 1 << RULE_HIDE,
    IN_ANY_RULE = IN_PREFER | IN_ONLY | IN_HIDE,
};

enum { ANY_DEVICE_ID = 0x10000 };

struct term {
    enum term_type type;
    union {
        struct {
            unsigned kinds; /* bits by enum kind; in a vendor term, 0 sets no condition */
            enum vendor vendor;
        };
        uint64_t bytes;
        const struct candidate *picked; /* NULL if no device is at that position */
        const char *pattern;
        struct pci_address pci;
        uint32_t numbers[2];
        struct {
            uint8_t id[UUID_SIZE];
            size_t digits;
        };
    };
    bool negated;
};

enum term_basis term_basis(const struct term *term);
bool term_reads(const struct term *term, enum costly_fact fact);

static inline bool term_picks(const struct term *term)
{
    return term_basis(term) == BY_PICKING;
}

/* The functions below are in term_syntax.c. */

/* Reports a malformed term, and returns TERM_MALFORMED for it. */
struct term term_parse(struct arena *arena, const char *text, enum rule_type rule,
                       struct complaints *complaints);
const char *kind_word(enum kind kind);
/* Returns every word that is a term by itself, and every prefix with its colon. */
string_list selector_vocabulary(struct arena *arena);
