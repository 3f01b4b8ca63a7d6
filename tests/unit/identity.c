/* Which GPU each device is: a table of machines, and what must hold on any machine. */
#include "machines.h"

#include "policy/unique.h"

#include <stdio.h>

enum { MACHINES = 2500 };

static ranked_list shown_under(struct arena *arena, const struct machine *machine,
                               const char *prefer, const char *only, const char *hide)
{
    struct rules rules = {0};
    CHECK_TEXT(parse_rule(arena, RULE_PREFER, prefer, &rules.prefer), "");
    CHECK_TEXT(parse_rule(arena, RULE_ONLY, only, &rules.only), "");
    CHECK_TEXT(parse_rule(arena, RULE_HIDE, hide, &rules.hide), "");
    return rank(arena, machine->candidates, &rules).devices;
}

/* A letter for each device's true card, in rank order. It is a capital if the device is identified
 * as that card, and is followed by i if the device counts as integrated. */
static const char *spell_out(struct arena *arena, const struct machine *machine, ranked_list shown)
{
    string_list words = {0};
    FOR_EACH (ranked, shown) {
        const struct candidate *device = &ranked->candidate;
        const struct card *card = truth_of(device)->card;
        bool is_right = device->gpu && pci_is_at(&device->gpu->adapter.pci, &card->pci);
        *LIST_ADD(arena, words) =
            text_format(arena, "%c%s", (is_right ? 'A' : 'a') + (int)(card - machine->cards.items),
                        device->kind == KIND_IGFX ? "i" : "");
    }
    return text_join(arena, words, " ");
}

struct row {
    struct {
        enum model model;
        const char *address; /* NULL ends the list; "" is for a remote card */
        enum { PLAIN, MASKED, CLOSED, SPLIT } state;
    } cards[4];
    unsigned habits;
    const char *only, *hide, *expected;
};

// clang-format off
#define CARD(model, address) {model, address, PLAIN}
#define TWO_DOMAINS(first) {{RX_6800, "0001:00:00.0", first}, CARD(RX_6800, "0002:00:00.0")}
#define TWO_SPLIT(first, second) {{MI300X, first, SPLIT}, {MI300X, second, SPLIT}}

static const struct row rows[] = {
    /* Partitions belong to their card, and are no duplicates of one another. */
    {TWO_SPLIT("0c:00.0", "22:00.0"), ROCM, "", "pci:0c:00.0", "B B B B"},
    {TWO_SPLIT("0c:00.0", "22:00.0"), ROCM, "pci:0c:00.0", "", "A A A A"},
    {TWO_SPLIT("0c:00.0", "22:00.0"), ROCM, "pci:0000:22:00.2", "", "B"},
    {TWO_SPLIT("0c:00.0", "22:00.0"), ROCM | RUSTICL_26, "", "duplicate", "A A A A B B B B"},
    {TWO_SPLIT("0001:00:00.0", "0002:00:00.0"), ROCM | RUSTICL_26, "", "pci:0001:00:00.0", "B"},
    {TWO_SPLIT("0001:00:00.0", "0002:00:00.0"), ROCM, "", "pci:0001:00:00.1", "a a a b b b"},
    /* A virtual function is a GPU of its own. */
    {{CARD(UHD_770, "00:02.0"), CARD(UHD_770, "00:02.1")}, NEO | RUSTICL_25, "", "pci:00:02.0", "Bi Bi"},
    {{{UHD_770, "00:02.0", CLOSED}, CARD(UHD_770, "00:02.1")}, RUSTICL_HASHED, "", "", "Bi"},
    /* Mesa's 00:02.0. */
    {{CARD(IRIS_XE, "00:10.0")}, RUSTICL_25, "", "pci:00:10.0", ""},
    {{CARD(IRIS_XE, "00:10.0")}, RUSTICL_HASHED, "", "id:8086:9a49", ""},
    {{{UHD_770, "00:02.0", CLOSED}, CARD(DG1, "03:00.0")}, RUSTICL_HASHED, "", "", "B"},
    /* Twins count as offered only when all of them are. */
    {TWO_DOMAINS(PLAIN), ROCM | RUSTICL_25, "", "duplicate", "a b"},
    {TWO_DOMAINS(MASKED), ROCM | RUSTICL_25, "", "duplicate", "b A B"},
    {TWO_DOMAINS(CLOSED), ROCM | RUSTICL_25, "", "duplicate", "B"},
    {TWO_DOMAINS(PLAIN), ROCM, "pci:0000:00:00.0, pci:0001:00:00.0", "", ""},
    {TWO_DOMAINS(PLAIN), ROCM, "pci:00:00.0+id:1002:73bf", "", "a b"},
    {{CARD(RX_6800, "0001:00:00.0"), CARD(RX_580, "0002:00:00.0")}, ROCM, "", "", "A B"},
    /* Mesa lists by node, not by address. That tells nothing of another driver. */
    {{CARD(RX_6800, "05:00.0"), CARD(RX_6800, "03:00.0")}, CLOVER, "", "", "A B"},
    {{CARD(RX_6800, "05:00.0"), CARD(RX_6800, "03:00.0")}, CLVK, "", "", "b a"},
    /* A name or a kind chooses among GPUs, and never rules out the only one. */
    {{CARD(RX_580, "03:00.0")}, ROCM | CLOVER, "", "duplicate", "A"},
    {{CARD(RX_580, "03:00.0"), CARD(RX_6800, "04:00.0")}, ROCM | CLVK, "clvk", "", "B A"},
    {{CARD(RX_6800, "03:00.0"), {RX_6800, "04:00.0", MASKED}}, ROCM | CLVK_MASKED, "", "duplicate", "A b"},
    {{CARD(RX_6800, "03:00.0"), {RX_580, "04:00.0", MASKED}}, ROCM | CLVK_MASKED, "", "", "A B"},
    {{CARD(RAPHAEL, "0e:00.0"), CARD(RX_6800, "03:00.0")}, CLVK, "", "", "B Ai"},
    {{{IRIS_XE, "00:02.0", MASKED}, CARD(DG1, "03:00.0")}, NEO | CLVK_MASKED, "clvk", "", "a"},
    /* The kernel's ISA overrules the driver's. */
    {{CARD(RAPHAEL, "0e:00.0"), CARD(RX_6800, "03:00.0")}, ROCM_OVERRIDE, "", "", "B Ai"},
    /* A remote GPU is not the local one. */
    {{CARD(A100, "01:00.0"), CARD(H100, "")}, CUDA | POCL_REMOTE, "", "duplicate", "A b"},
    {{CARD(A100, "01:00.0"), CARD(A100, "")}, CUDA | POCL_CUDA_AND_REMOTE, "", "duplicate", "A a b"},
    {{CARD(A100, "01:00.0"), CARD(H100, "")}, CUDA | POCL_CUDA_AND_REMOTE, "", "pci:01:00.0", "b"},
};

static const struct row rows_without_sys[] = {
    {{CARD(IRIS_XE, "00:10.0")}, RUSTICL_25, "pci:00:10.0+id:8086:9a49", "", "Ai"},
    {{CARD(RX_580, "03:00.0")}, ROCM | CLOVER, "", "pci:03:00.0", ""},
    {{CARD(A770, "03:00.0"), {A770, "04:00.0", MASKED}}, NEO | RUSTICL_22, "", "duplicate", "A a b"},
    {{CARD(DG1, "03:00.0"), {IRIS_XE, "00:02.0", MASKED}}, NEO | RUSTICL_22, "", "duplicate", "A bi"},
};
// clang-format on

static struct machine machine_of(struct arena *arena, const struct row *row, bool lacks_sys)
{
    struct machine machine = {.lacks_sys = lacks_sys, .habits = row->habits};
    for (uint32_t i = 0; row->cards[i].address; i++) {
        struct card *card = LIST_ADD(arena, machine.cards);
        *card = (struct card){row->cards[i].model, pci_address_parse(row->cards[i].address),
                              .is_remote = !*row->cards[i].address};
        card->pci.lacks_domain = false;
        card->node = card->is_remote || row->cards[i].state == CLOSED ? 0 : 128 + i;
        card->partitions = row->cards[i].state == SPLIT ? 3 : 0;
        card->is_masked = row->cards[i].state == MASKED;
    }
    start_machine(arena, &machine);
    return machine;
}

static void check_rows(struct arena *arena, const struct row *table, size_t count, bool lacks_sys)
{
    for (size_t i = 0; i < count; i++) {
        struct machine machine = machine_of(arena, &table[i], lacks_sys);
        ranked_list shown = shown_under(arena, &machine, "", table[i].only, table[i].hide);
        CHECK_TEXT(text_format(arena, "row %zu: %s", i, spell_out(arena, &machine, shown)),
                   text_format(arena, "row %zu: %s", i, table[i].expected));
    }
}

TEST(each_machine_of_the_table_shows_the_right_cards)
{
    check_rows(arena, rows, COUNT_OF(rows), false);
    check_rows(arena, rows_without_sys, COUNT_OF(rows_without_sys), true);
}

TEST(a_name_never_rules_out_the_systems_only_gpu)
{
    struct machine machine =
        machine_of(arena, &(struct row){{CARD(RX_580, "03:00.0")}, .habits = ROCM | CLOVER}, false);
    machine.drivers.items[0].facts.platforms.items->devices.items->board_name = "Radeon RX 570";
    machine.candidates = identify(arena, &machine.drivers, machine.adapters);
    CHECK_TEXT(spell_out(arena, &machine, shown_under(arena, &machine, "", "", "")), "A A");
}

TEST(the_order_of_nodes_tells_nothing_if_mesa_leaves_a_card_out)
{
    const struct row twins = {{CARD(RX_6800, "03:00.0"), CARD(RX_6800, "04:00.0")},
                              .habits = CLOVER};
    struct machine machine = machine_of(arena, &twins, false);
    device_list *devices = &machine.drivers.items->facts.platforms.items->devices;
    devices->items++;
    devices->count--;
    machine.candidates = identify(arena, &machine.drivers, machine.adapters);
    CHECK(machine.candidates.items->possible_gpus);
    CHECK(!shown_under(arena, &machine, "", "", "pci:04:00.0").count);
}

TEST(the_kernels_isa_also_keeps_a_card_a_card)
{
    struct machine machine =
        machine_of(arena, &(struct row){{CARD(RX_6800, "03:00.0")}, .habits = ROCM}, false);
    machine.drivers.items->facts.platforms.items->devices.items->name = "gfx1036";
    CHECK(identify(arena, &machine.drivers, machine.adapters).items->kind == KIND_DGFX);
}

struct property {
    void (*check)(struct arena *, const struct machine *);
};

static void try_machine(struct arena *arena, void *property)
{
    struct machine machine = random_machine(arena);
    ((struct property *)property)->check(arena, &machine);
}

#define PROPERTY(name)                                                                             \
    static void check_##name(struct arena *, const struct machine *);                              \
    TEST(name)                                                                                     \
    {                                                                                              \
        for (unsigned seed = 0; seed < MACHINES && !check_failures; seed++) {                      \
            check_seed(seed);                                                                      \
            CHECK(arena_try_scratch(try_machine, &(struct property){check_##name}));               \
            if (check_failures)                                                                    \
                printf("# with seed %u\n", seed);                                                  \
        }                                                                                          \
    }                                                                                              \
    static void check_##name(struct arena *arena, const struct machine *machine)

/* How many of the devices are that card, or that partition of it. */
static size_t times_in(ranked_list devices, const struct truth *truth, bool whole_card)
{
    size_t times = 0;
    FOR_EACH (ranked, devices) {
        const struct truth *other = truth_of(&ranked->candidate);
        times += other->card == truth->card && (whole_card || other->partition == truth->partition);
    }
    return times;
}

static bool address_is_told(const struct machine *machine, const struct card *card)
{
    FOR_EACH (device, machine->candidates)
        if (device->device && truth_of(device)->card == card && device->identity.pci.known)
            return true;
    return !machine->lacks_sys && !card->is_remote;
}

PROPERTY(hide_never_leaves_the_card_reachable)
{
    FOR_EACH (card, machine->cards) {
        if (!address_is_told(machine, card))
            continue;
        const struct truth truth = {.card = card};
        const char *address = text_format(arena, "pci:%s", pci_address_text(arena, &card->pci));
        CHECK(!times_in(shown_under(arena, machine, "", "", address), &truth, true));
        if (!machine->lacks_sys)
            CHECK(!times_in(shown_under(arena, machine, "", "", id_selector(arena, card)), &truth,
                            true));
    }
    const char *nth = text_format(arena, "gpu+nth:%u", check_random(4));
    ranked_list picked = shown_under(arena, machine, "", nth, "");
    if (picked.count && !machine->lacks_sys)
        CHECK(!times_in(shown_under(arena, machine, "", "", nth),
                        truth_of(&picked.items->candidate), false));
}

PROPERTY(duplicate_never_loses_a_card)
{
    static const char *const preferences[] = {"", "rusticl", "clover, clvk", "pocl", "gpu+nth:1"};
    const char *prefer = preferences[check_random(COUNT_OF(preferences))];
    ranked_list shown = shown_under(arena, machine, prefer, "", "duplicate");
    FOR_EACH (device, machine->candidates)
        CHECK(!device->device || times_in(shown, truth_of(device), false));
}

PROPERTY(duplicate_leaves_each_card_once_where_the_evidence_allows)
{
    unsigned unsure = CLVK | CLVK_MASKED | POCL_REMOTE | POCL_CUDA_AND_REMOTE;
    FOR_EACH (card, machine->cards)
        unsure |= card->pci.domain && card->is_masked ? ROCM | ROCM_OVERRIDE : 0;
    if (machine->lacks_sys || machine->habits & unsure)
        return;
    ranked_list shown = shown_under(arena, machine, "", "", "duplicate");
    FOR_EACH (ranked, shown)
        CHECK(times_in(shown, truth_of(&ranked->candidate), false) == 1);
}

PROPERTY(counting_reaches_every_card)
{
    ranked_list counted = {0};
    for (;;) {
        const char *nth = text_format(arena, "gpu+nth:%zu", counted.count);
        ranked_list one = shown_under(arena, machine, "", nth, "");
        if (!one.count)
            break;
        *LIST_ADD(arena, counted) = one.items[0];
    }
    FOR_EACH (device, machine->candidates)
        CHECK(!device->device || times_in(counted, truth_of(device), false));
}

PROPERTY(no_printed_selector_or_address_means_another)
{
    FOR_EACH (device, machine->candidates) {
        if (!device->device)
            continue;
        const char *selector =
            unique_selector(arena, &machine->drivers, machine->candidates, device);
        ranked_list shown = shown_under(arena, machine, "", selector, "");
        CHECK(shown.count == 1 && shown.items->candidate.device == device->device);
        struct pci_address pci = truth_of(device)->card->pci;
        pci.function += truth_of(device)->partition;
        if (address_text(arena, device))
            CHECK_TEXT(address_text(arena, device), pci_address_text(arena, &pci));
    }
}
