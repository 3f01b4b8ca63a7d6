#include "doctor/mesa.h"

#include "base/pattern.h"
#include "doctor/missing.h"
#include "doctor/supply.h"

#include <string.h>

static void add_word(struct arena *arena, string_list *words, const char *word)
{
    FOR_EACH (given, *words)
        if (word && nocase_has_word(*given, word))
            return;
    if (word)
        *LIST_ADD(arena, *words) = word;
}

/* The variable replaces the build's own list, so it must also name what that list gives now. */
static struct change change_for_mesa(struct arena *arena, const struct lab *lab, string_list added)
{
    const char *variable = help_for(mesas_driver())->enabled_by;
    const struct driver *mesa = listed_driver(lab->now, mesas_driver());
    string_list words = text_split(arena, lab_variable(arena, lab, variable), ",");
    gpu_list gpus = os_gpus(arena, &lab->system, lab->now->adapters);
    FOR_EACH (candidate, lab->now->candidates) {
        if (candidate->driver != mesa || !candidate->device)
            continue;
        if (!is_gpu(candidate->kind))
            add_word(arena, &words, MESA_CPU_WORD);
        FOR_EACH (gpu, gpus)
            if (is_gpu(candidate->kind) && may_be(candidate, &gpu->adapter))
                add_word(arena, &words, mesa_word(arena, gpu));
    }
    FOR_EACH (word, added)
        add_word(arena, &words, *word);
    return (struct change){variable, text_join(arena, words, ",")};
}

string_list mesa_words_for_gpus(struct arena *arena, const struct lab *lab)
{
    string_list words = {0};
    gpu_list gpus = os_gpus(arena, &lab->system, lab->now->adapters);
    FOR_EACH (gpu, gpus)
        if (gpu->share != GPU_WITHHELD)
            add_word(arena, &words, mesa_word(arena, gpu));
    return words;
}

struct remedy remedy_to_enable(struct arena *arena, const struct lab *lab, string_list words)
{
    struct remedy remedy = {{0}, {0}};
    if (!words.count || !is_installed(lab, mesas_driver()))
        return remedy;
    struct change change = change_for_mesa(arena, lab, words);
    const char *old = lab_variable(arena, lab, change.name);
    if (strcmp(old ? old : "", change.value) == 0)
        return remedy;
    *LIST_ADD(arena, remedy.changes) = change;
    const struct driver *mesa = listed_driver(lab->now, mesas_driver());
    FOR_EACH (installed, lab->installed)
        if (installed->known == mesas_driver() && (!mesa || driver_is_adopted(mesa)))
            *LIST_ADD(arena, remedy.to_register) = *installed;
    return remedy;
}
