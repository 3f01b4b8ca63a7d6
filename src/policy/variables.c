/* Applies the environment to the settings: clshim's variables, and those of other loaders. */
#include "base/pattern.h"
#include "policy/keys.h"

struct variable_reader {
    struct arena *arena;
    struct settings *settings;
    const struct host *host;
};

static const char *text_of(const struct variable_reader *reader, const char *name)
{
    return settings_variable(reader->arena, reader->settings, reader->host, name, LOADING_KEYS);
}

static bool is_on(const struct variable_reader *reader, const char *name)
{
    const char *value = text_of(reader, name);
    bool on;
    return value && parse_switch(value, &on) && on;
}

/* These lists have no limit of 4 KiB, because other loaders accept any length. */
static string_list paths_of(const struct variable_reader *reader, const char *name)
{
    const char separators[] = {reader->host->list_separator, '\0'};
    return text_split(reader->arena, text_of(reader, name), separators);
}

static void apply_other_loaders(const struct variable_reader *reader)
{
    struct settings *settings = reader->settings;
    settings->filenames = paths_of(reader, "OCL_ICD_FILENAMES");
    settings->vendors = text_of(reader, "OCL_ICD_VENDORS");
    settings->vendor_path = text_of(reader, "OPENCL_VENDOR_PATH");
    settings->layers = paths_of(reader, "OPENCL_LAYERS");
    settings->layer_path = text_of(reader, "OPENCL_LAYER_PATH");
    settings->assume_icd = text_of(reader, "OCL_ICD_ASSUME_ICD_EXTENSION") != NULL;
    settings->legacy_termination = is_on(reader, "OCL_ICD_FORCE_LEGACY_TERMINATION");
    settings->keep_libraries = is_on(reader, "OCL_ICD_DISABLE_DYNAMIC_LIBRARY_UNLOADING");

    const char *sort = text_of(reader, "OCL_ICD_PLATFORM_SORT");
    settings->rules.ignore_hardware = sort && nocase_equal(sort, "none");

    const char *debug = text_of(reader, "OCL_ICD_DEBUG");
    if (is_on(reader, "OCL_ICD_ENABLE_TRACE") || (debug && !nocase_equal(debug, "0")))
        settings->log.level = LOG_DEBUG;

    struct complaints complaints = {&settings->problems, .source = "OCL_ICD_DEFAULT_PLATFORM"};
    const char *index = text_of(reader, complaints.source);
    uint32_t number;
    if (index && text_to_number(index, 10, UINT32_MAX, &number))
        settings->default_platform = number;
    else if (index)
        complain(reader->arena, &complaints, "expected a platform's index, not \"%.80s\"", index);
}

/* A launcher passes on the variables of the launcher that started it, so the table has the
 * innermost launchers first. */
static void apply_local_rank(const struct variable_reader *reader)
{
    static const char *const names[] = {
        "LOCAL_RANK",                 /* torchrun */
        "OMPI_COMM_WORLD_LOCAL_RANK", /* Open MPI */
        "MV2_COMM_WORLD_LOCAL_RANK",  /* MVAPICH2 */
        "MVP_COMM_WORLD_LOCAL_RANK",  /* MVAPICH 3 */
        "MPI_LOCALRANKID",            /* MPICH and Intel MPI */
        "PMI_LOCAL_RANK",             /* Cray MPICH */
        "PALS_LOCAL_RANKID",          /* Cray PALS */
        "FLUX_TASK_LOCAL_ID",         /* Flux */
        "SLURM_LOCALID",              /* Slurm */
    };
    struct settings *settings = reader->settings;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *value = reader->host->variable(reader->arena, names[i]);
        uint32_t rank;
        if (!value || !text_to_number(value, 10, UINT32_MAX, &rank))
            continue;
        if (!settings->rank_variable) {
            settings->rank_variable = names[i];
            settings->rules.local_rank = rank;
        } else if (settings->rank_variable == names[0] && !settings->rules.local_rank && rank &&
                   rules_have(&settings->rules, TERM_LOCAL_RANK)) {
            /* PyTorch's container images set LOCAL_RANK=0 for every process. */
            complain(reader->arena, &(struct complaints){&settings->problems, .source = names[0]},
                     "it is 0 and overrules %s, which is %s; unless torchrun set it, unset it, or "
                     "all ranks get one GPU",
                     names[i], value);
            return;
        }
    }
}

void settings_apply_variables(struct arena *arena, struct settings *settings,
                              const struct host *host)
{
    const struct variable_reader reader = {arena, settings, host};
    apply_other_loaders(&reader);
    for (const struct key *key = keys; key < keys + KEY_COUNT; key++) {
        if (!key->variable || !*key->variable)
            continue;
        struct complaints complaints = {&settings->problems, .source = key->variable};
        const char *value = settings_variable(arena, settings, host, key->variable, key->set);
        if (value)
            key_assign(arena, key,
                       &(struct assignment){settings, host, &complaints, .value = value}, NULL);
    }
    FOR_EACH (selector, settings->also_hidden.selectors) {
        struct rule *hide = &settings->rules.hide;
        *LIST_ADD(arena, hide->selectors) = *selector;
        if (!hide->origin)
            hide->origin = selector->origin;
    }
    if (settings_user_keys(settings) & RULE_KEYS)
        apply_local_rank(&reader);
}
