#include "fixtures.h"

#include "policy/explain.h"

static driver_list sample_machine(struct arena *arena)
{
    driver_list drivers = {0};
    struct platform *neo = add_platform(arena, add_driver(arena, &drivers, "/l/libigdrcl.so"),
                                        "Intel(R) OpenCL", "Intel(R) Corporation");
    add_device(arena, neo, "UHD", TYPE_GPU, 0x8086)->unified_memory = true;
    struct device *xe = add_device(arena, neo, "Xe", TYPE_GPU, 0x8086);
    xe->pci = (struct pci_address){true, 1, .bus = 0x83};
    xe->device_id = 0x4905;
    xe->memory_bytes = UINT64_C(7800) << 20;
    xe->extensions = "cl_khr_icd_x cl_khr_fp16";
    xe->double_precision = true;
    memcpy(xe->uuid, "\x01\x23\x45\x67\x89\xAB\xCD\xEF\x01\x23\x45\x67\x89\xAB\xCD\xEF", UUID_SIZE);
    memcpy(xe->luid, "\xA5\xD1\0\0\0\0\0", LUID_SIZE);
    add_device(arena, neo, "Core", TYPE_CPU, 0x8086);
    add_device(arena,
               add_platform(arena, add_driver(arena, &drivers, "/l/libpocl.so.2"), "P",
                            "The pocl project"),
               "pthread", TYPE_CPU, 0x8086);
    struct platform *mesa =
        add_platform(arena, add_driver(arena, &drivers, "/m/libx.so"), "rusticl", "Mesa/X.org");
    add_device(arena, mesa, "(renoir, LLVM)", TYPE_GPU, 0x1002);
    add_device(arena, mesa, "gfx1100", TYPE_GPU, 0x1002)->board_name = "Radeon RX 7900";
    add_device(
        arena,
        add_platform(arena, add_driver(arena, &drivers, "/l/liby.so"), "Oclgrind", "Bristol"),
        "Simulator", 15, 0);
    return drivers;
}

static const char *const meanings[][2] = {
    {"dgfx", "Xe gfx1100"},
    {"DGPU", "Xe gfx1100"},
    {" discrete ", "Xe gfx1100"},
    {"igfx", "UHD (renoir, LLVM)"},
    {"igpu+amd", "(renoir, LLVM)"},
    {"intel-integrated", "UHD"},
    {"cpu", "Core pthread"},
    {"software", "Simulator"},
    {"accelerator", ""},
    {"intel", "Xe UHD Core"},
    {"intel-cpu", "Core"},
    {"amd-gpu", "gfx1100 (renoir, LLVM)"},
    {"nvidia, arm, qualcomm", ""},
    {"pocl", "pthread"},
    {"rusticl + dgfx", "gfx1100"},
    {"oclgrind", "Simulator"},
    {"clover, clon12, clvk", ""},
    {"driver:POCL", "pthread"},
    {"driver:/m/+igfx", "(renoir, LLVM)"},
    {"driver:\\m\\libx+igfx", "(renoir, LLVM)"},
    {"driver:some.icd+software", "Simulator"},
    {"platform:intel*cl+cpu", "Core"},
    {"name:rx 79??", "gfx1100"},
    {"name : \"xe\"", "Xe"},
    {"pci:0001:83:00.0", "Xe"},
    {"pci:83:00.0", "Xe"},
    {"pci:00000001:83:00.0", "Xe"},
    {"pci:0000:83:00.0", ""},
    {"pci:00:00.0", ""},
    {"id:8086:4905", "Xe"},
    {"id:0x8086:0x4905", "Xe"},
    {"id:1002:4905", ""},
    {"id:8086:0", ""},
    {"id:1002", "gfx1100 (renoir, LLVM)"},
    {"id:0x8086", "Xe UHD"},
    {"cpu+not:id:8086", "Core pthread"},
    {"id:10de", ""},
    {"all+not:gpu", "Core pthread Simulator"},
    {"not:all", ""},
    {"uuid:MIG-01234567-89ab-cdef-0123-456789abcdef", "Xe"},
    {"uuid:01234567", "Xe"},
    {"uuid:GPU-01234567-8", "Xe"},
    {"uuid:01234567-9, uuid:01234568, uuid:89abcdef, uuid:00000000", ""},
    {"uuid:01234567-89ab-cdef-0123-456789ABCDEF", "Xe"},
    {"uuid:GPU-0123456789abcdef0123456789abcdef", "Xe"},
    {"uuid:00000000000000000000000000000000", ""},
    {"luid:a5d1-000000000000", "Xe"},
    {"luid:0x000000000000D1A5", "Xe"},
    {"luid:0000000000000000", ""},
    {"driver:igdrcl+index:0.2", "Core"},
    {"adapter:0, system", ""},
    {",,software,, pocl,", "Simulator pthread"},
    {"best", "Xe"},
    {"cpu+best, igfx+best", "Core UHD"},
    {"not:gpu+not:software", "Core pthread"},
    {"gpu+NOT : intel-dgfx", "gfx1100 UHD (renoir, LLVM)"},
    {"not:not:pocl", "pthread"},
    {"dgfx+not:pci:83:00.0", "gfx1100"},
    {"nth:0", "Xe"},
    {"cpu+nth:1, nth:0+igfx", "pthread UHD"},
    {"cpu+nth:2", ""},
    {"gpu+not:nth:0", "gfx1100 UHD (renoir, LLVM)"},
    {"cpu+not:best", "pthread"},
    {"gpu+local-rank", "gfx1100"},
    {"accelerator+local-rank", ""},
    {"fp64", "Xe"},
    {"memory:8G, memory:8GiB", "Xe"},
    {"memory:8 gb+memory:7.5G+memory:512M", "Xe"},
    {"memory:8.5G, memory:1T", ""},
    {"ext:cl_khr_fp16", "Xe"},
    {"ext:cl_khr_icd, ext:khr_fp16", ""},
    {"none", ""},
};

TEST(each_term_means_its_devices)
{
    driver_list drivers = sample_machine(arena);
    struct ranking ranking = rank(arena, identify(arena, &drivers, (adapter_list){0}),
                                  &(struct rules){.ignore_hardware = false});
    for (size_t i = 0; i < COUNT_OF(meanings); i++) {
        struct rule rule;
        CHECK_TEXT(parse_rule(arena, RULE_ONLY, meanings[i][0], &rule), "");
        ranked_list list =
            ranking_select(arena, ranking.devices, &rule, &(struct rules){.local_rank = 5});
        string_list names = {0};
        FOR_EACH (ranked, list)
            *LIST_ADD(arena, names) = ranked->candidate.device->name;
        CHECK_TEXT(text_join(arena, names, " "), meanings[i][1]);
    }
}

TEST(each_term_has_a_row_in_meanings_that_selects_a_device)
{
    static const char *const names[] = {
#define TERM(type, ...) [TERM_##type] = #type,
#include "policy/term_table.h"
    };
    string_list without_row = {0};
    for (enum term_type type = TERM_MALFORMED + 1; type < TERM_TYPE_COUNT; type++) {
        bool has_row = false;
        for (size_t i = 0; i < COUNT_OF(meanings); i++) {
            struct rule rule;
            parse_rule(arena, RULE_ONLY, meanings[i][0], &rule);
            has_row |= *meanings[i][1] && rule_has(&rule, type);
        }
        if (!has_row)
            *LIST_ADD(arena, without_row) = names[type];
    }
    /* These terms need the system's GPUs, work only in `hide`, or cannot be written. They are
     * tested elsewhere. */
    CHECK_TEXT(text_join(arena, without_row, " "),
               "SYSTEM SCREEN EMPTY DUPLICATE NODE ADAPTER PICKED_DEVICE PICKED_HARDWARE");
}

TEST(a_malformed_term_is_named_and_matches_nothing)
{
    static const char *const rows[][2] = {
        {"nvdia", "unknown selector \"nvdia\"; did you mean \"nvidia\"?"},
        {"gpu+intel_dgfx", "unknown selector \"intel_dgfx\"; did you mean \"intel-dgfx\"?"},
        {"nmae:Xe", "unknown selector \"nmae:Xe\"; did you mean \"name:Xe\"?"},
        {"rtx", "unknown selector \"rtx\"; for part of a device's name write name:TEXT"},
        {"1.0", "unknown selector \"1.0\"; to count devices from 0, write it like gpu+nth:1"},
        {"gpu+!intel", "\"!intel\" is no selector; write not:intel"},
        {"not:", "\"not:\" needs a term after it, as in not:cpu"},
        {"not:nvdia", "unknown selector \"nvdia\"; did you mean \"nvidia\"?"},
        {"memory:8", "malformed selector \"memory:8\"; write it like memory:8G"},
        {"nth:-1", "malformed selector \"nth:-1\"; write it like nth:1"},
        {"name:", "malformed selector \"name:\"; write it like name:Radeon"},
        {"pci:83:00", "malformed selector \"pci:83:00\"; write it like pci:0000:03:00.0"},
        {"id:18086:4905", "malformed selector \"id:18086:4905\"; write it like id:8086:4905"},
        {"id:8086:", "malformed selector \"id:8086:\"; write it like id:8086:4905"},
        {"uuid:0123456",
         "malformed selector \"uuid:0123456\"; write it like uuid:01234567-89ab-cdef-0123-456789abcdef"},
        {"luid:a5d1", "malformed selector \"luid:a5d1\"; write it like luid:0123456789abcdef"},
        {"node:render", "malformed selector \"node:render\"; write it like node:renderD129"},
        {"empty", "\"empty\" works only in \"hide\""},
        {"gpu+none", "\"none\" stands alone; it cannot be joined with +"},
    };
    driver_list drivers = sample_machine(arena);
    struct ranking ranking = rank(arena, identify(arena, &drivers, (adapter_list){0}),
                                  &(struct rules){.ignore_hardware = false});
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct rule rule;
        CHECK_TEXT(parse_rule(arena, RULE_PREFER, rows[i][0], &rule),
                   text_format(arena, "RULE: %s", rows[i][1]));
        CHECK(
            ranking_select(arena, ranking.devices, &rule, &(struct rules){.local_rank = 5}).count ==
            0);
    }
}

/* A term whose basis in term_table.h is wrong reads a device that these candidates lack. */
TEST(every_term_copes_with_a_candidate_that_has_no_device)
{
    static const char *const examples[] = {
#define WORD(word) word
#define PREFIX(prefix, parse, example) prefix ":" example
#define WORDS(parse, list) "intel-gpu"
#define NOT_WRITTEN "all"
#define TERM(type, syntax, ...) syntax,
#include "policy/term_table.h"
    };
    driver_list drivers = {0};
    struct driver *driver = add_driver(arena, &drivers, "/l/libx.so");
    const struct candidate empty = {driver, .platform = add_platform(arena, driver, "P", "V")};
    const struct candidate expected = {driver, .kind = KIND_DGFX, .identity.pci.known = true,
                                       .is_expected = true};
    for (size_t i = 0; i < COUNT_OF(examples); i++) {
        struct rule rule = rule_from(arena, examples[i]);
        if (!rule.selectors.count)
            CHECK(!*parse_rule(arena, RULE_HIDE, examples[i], &rule));
        const struct selector *selector = rule.selectors.items;
        selector_match(selector, &empty);
        selector_match(selector, &expected);
        CHECK(selector_match(selector, &(struct candidate){.driver = driver}) != MATCH_YES);
    }
}

TEST(every_word_of_the_vocabulary_parses)
{
    string_list words = selector_vocabulary(arena);
    FOR_EACH (word, words) {
        struct rule rule;
        CHECK(strchr(*word, ':') || !*parse_rule(arena, RULE_HIDE, *word, &rule) ||
              !*parse_rule(arena, RULE_ONLY, *word, &rule));
    }
}
