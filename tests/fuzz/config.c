#include "fuzz.h"

#include "policy/settings.h"

static const char *variable(struct arena *arena, const char *name)
{
    return strcmp(name, "S") == 0 || *name == 'H' ? text_format(arena, "/%s", name) : NULL;
}

void fuzz(struct arena *arena, char *bytes, size_t size)
{
    struct settings settings = settings_default(size % 7 ? UNPRIVILEGED : ELEVATED);
    const char *program = "ffmpeg.exe";
    const struct host host = {{&program, .count = 1}, ':', .variable = variable};
    settings_apply_file(
        arena, &settings, &host,
        &(struct config_file){"/etc/x", bytes, size, settings_user_keys(&settings)});
    settings_apply_variables(arena, &settings, &host);
    FOR_EACH (problem, settings.problems)
        REQUIRE(strncmp(problem->message, "/etc/x:", strlen("/etc/x:")) == 0);
    REQUIRE(settings.drivers.count <= MAX_DRIVERS);
    REQUIRE(settings.privilege == UNPRIVILEGED ||
            !(settings.drivers.count || settings.search.count));
}
