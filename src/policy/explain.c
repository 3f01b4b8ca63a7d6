#include "policy/explain.h"

#include "base/pattern.h"

#include <string.h>

const char *driver_label(struct arena *arena, const struct driver *driver)
{
    char *label = text_copy(arena, driver->registrations.items[0].name);
    if (text_ends_with(label, ".icd") && strlen(label) > strlen(".icd"))
        label[strlen(label) - strlen(".icd")] = '\0';
    return label;
}

const char *subject_name(const struct subject *subject)
{
    return subject->device ? subject->device->name : subject->platform->name;
}

enum kind subject_kind(const struct subject *subject)
{
    return classify_kind(classify_family(subject->driver, subject->platform), subject->device);
}

static const char *explain_hardware(struct arena *arena, const struct subject *subject)
{
    static const char *const kinds[] = {
        [KIND_DGFX] = "discrete GPU",       [KIND_IGFX] = "integrated GPU",      [KIND_CPU] = "CPU",
        [KIND_ACCELERATOR] = "accelerator", [KIND_SOFTWARE] = "software device",
    };
    enum family family = classify_family(subject->driver, subject->platform);
    enum kind kind = subject_kind(subject);
    if (is_gpu(kind) && is_indirect(family))
        return text_format(arena, "%s, through %s", kinds[kind], family_word(family));
    return kinds[kind];
}

static const char *explain_shown(struct arena *arena, const struct place *place,
                                 const struct rules *rules)
{
    const struct driver *driver = place->subject.driver;
    if (place->preferred_by)
        return text_format(arena, "%s: %s", rules->prefer.origin, place->preferred_by->text);
    if (place->kept_by)
        return text_format(arena, "%s: %s", rules->only.origin, place->kept_by->text);
    if (driver->priority)
        return text_format(arena, "%s: priority %d", driver->priority_origin, driver->priority);
    if (driver->listed_position != SIZE_MAX)
        return text_format(arena, "OCL_ICD_FILENAMES: entry %zu", driver->listed_position + 1);
    if (rules->ignore_hardware)
        return "by name (OCL_ICD_PLATFORM_SORT=none)";
    return explain_hardware(arena, &place->subject);
}

const char *explain_place(struct arena *arena, const struct place *place, const struct rules *rules)
{
    switch (place->fate) {
    case HIDDEN_BY_HIDE:
        return text_format(arena, "hidden by %s (%s)", rules->hide.origin, place->hidden_by->text);
    case HIDDEN_BY_ONLY:
        return text_format(arena, "not matched by \"only\" of %s", rules->only.origin);
    case HIDDEN_BY_OTHER_BUILD:
        return text_format(arena, "a better-ranked build has the same SONAME, %s: %s",
                           place->other_build->facts.soname, place->other_build->real_path);
    default:
        return explain_shown(arena, place, rules);
    }
}
