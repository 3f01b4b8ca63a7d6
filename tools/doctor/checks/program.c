/* With --app, reports drivers that fail beside the libraries that the program bundles. A process
 * has one library of each name, so a driver gets the program's copy, however old that is. */
#include "doctor/checks.h"

#include "base/pattern.h"
#include "common/app.h"
#include "doctor/fixes.h"
#include "os/files.h"
#include "os/library.h"
#include "os/system.h"
#include "system/linker.h"

#include <string.h>

static const char *path_among(linked_list libraries, const char *name)
{
    FOR_EACH (library, libraries)
        if (strcmp(library->name, name) == 0)
            return library->path;
    return NULL;
}

/* Returns the copy of the library that the driver gets in any other program, or NULL. */
static const char *usual_copy(struct arena *arena, linked_list of_driver, const char *name)
{
    const char *path = path_among(of_driver, name);
    return path ? path : library_locate(arena, name);
}

/* Returns the libraries that the driver would find in this program in place of the usual ones.
 * Those that the program links come first, as they do in the process. */
static linked_list bundled_libraries(struct arena *arena, const char *executable,
                                     linked_list linked, const struct driver *driver)
{
    linked_list of_driver = os_linked_libraries(arena, driver->located), bundled = {0};
    linked_list with_driver = os_linked_libraries_with(arena, executable, driver->located);
    LIST_UNSHARE(arena, linked);
    FOR_EACH (library, with_driver)
        if (!path_among(linked, library->name))
            *LIST_ADD(arena, linked) = *library;
    FOR_EACH (library, linked) {
        /* check_loader looks at the program's own loader. */
        if (strchr(library->name, '/') || nocase_starts_with(library->name, "libOpenCL"))
            continue;
        const char *usual = usual_copy(arena, of_driver, library->name);
        if (usual &&
            os_file_info(arena, usual).identity != os_file_info(arena, library->path).identity)
            *LIST_ADD(arena, bundled) = *library;
    }
    return bundled;
}

/* Removes the scratch folder from the paths in the linker's message, since that folder no longer
 * exists when the user reads it. */
static const char *without_folder(struct arena *arena, const char *text, const char *folder)
{
    const char *start = text_format(arena, "%s/", folder);
    for (const char *found; (found = strstr(text, start));)
        text = text_format(arena, "%.*s%s", (int)(found - text), text, found + strlen(start));
    return text;
}

/* Probes the driver with the libraries first on the library path, so that only those that it asks
 * for are loaded. The status is DRIVER_UNASKED if it could not be probed. */
static struct facts probe_beside(struct arena *arena, struct doctor *doctor,
                                 const struct driver *driver, linked_list libraries)
{
    struct facts facts = facts_of(DRIVER_UNASKED, "");
    const char *folder = os_make_scratch_folder(arena);
    if (!folder)
        return facts;
    struct variable_change change = change_to_extend(
        arena, "LD_LIBRARY_PATH", (string_list){&folder, .count = 1},
        text_split(arena, variable_after_fixes(arena, doctor, "LD_LIBRARY_PATH"), ":"));
    if (os_link_libraries(arena, libraries, folder))
        facts =
            probe_with_changes(arena, doctor, driver, (variable_change_list){&change, .count = 1});
    os_remove_scratch_folder(folder);
    facts.reason = without_folder(arena, facts.reason, folder);
    return facts;
}

static bool loses_devices(const struct driver *driver, struct facts facts)
{
    return facts.status != DRIVER_UNASKED &&
           facts_device_count(&facts) < facts_device_count(&driver->facts);
}

/* Bisects the list for as long as one half alone makes the driver lose devices. */
static linked_list bisect_libraries(struct arena *arena, struct doctor *doctor,
                                    const struct driver *driver, linked_list libraries)
{
    while (libraries.count > 1) {
        linked_list first = {libraries.items, .count = libraries.count / 2},
                    second = {libraries.items + first.count,
                              .count = libraries.count - first.count};
        if (loses_devices(driver, probe_beside(arena, doctor, driver, first)))
            libraries = first;
        else if (loses_devices(driver, probe_beside(arena, doctor, driver, second)))
            libraries = second;
        else
            break;
    }
    return libraries;
}

static void report_conflict(struct arena *arena, struct doctor *doctor, const struct driver *driver,
                            linked_list harmful, const char *reason)
{
    const char *app = doctor->listing->app,
               *preloaded = variable_after_fixes(arena, doctor, "LD_PRELOAD");
    linked_list of_driver = os_linked_libraries(arena, driver->located);
    string_list bundled_paths = {0}, preloads = text_split(arena, preloaded, ": ");
    FOR_EACH (library, harmful) {
        *LIST_ADD(arena, bundled_paths) = library->path;
        *LIST_ADD(arena, preloads) = usual_copy(arena, of_driver, library->name);
    }
    add_finding(
        arena, doctor->listing, PROBLEM_LIBRARY_CONFLICT,
        text_format(arena, "%s brings its own %s, and driver %s fails beside that: %s.", app,
                    text_join(arena, bundled_paths, " and "), driver_label(arena, driver),
                    *reason ? reason : "devices go missing"),
        text_format(
            arena,
            "Update or remove the program's copy, or start it as `LD_PRELOAD=%s %s`. The driver works with that copy; the program was not run with it.",
            shell_word(arena, text_join(arena, preloads, ":")), shell_word(arena, app)));
}

static bool shows_device(const struct startup *startup, const struct driver *driver)
{
    FOR_EACH (ranked, startup->ranking.devices)
        if (ranked->candidate.driver == driver)
            return true;
    return false;
}

/* Returns false if a driver could not be tried. */
static bool try_drivers(struct arena *arena, struct doctor *doctor, const char *executable,
                        linked_list linked)
{
    bool all_tried = true;
    FOR_EACH (driver, doctor->current->drivers) {
        if (!driver->located || !shows_device(doctor->current, driver))
            continue;
        linked_list bundled = bundled_libraries(arena, executable, linked, driver);
        struct facts facts =
            bundled.count ? probe_beside(arena, doctor, driver, bundled) : driver->facts;
        all_tried &= facts.status != DRIVER_UNASKED;
        if (loses_devices(driver, facts))
            report_conflict(arena, doctor, driver, bisect_libraries(arena, doctor, driver, bundled),
                            facts.reason);
    }
    return all_tried;
}

/* Returns the reason if the program could not be tried in full, and otherwise NULL. */
static const char *try_program(struct arena *arena, struct doctor *doctor)
{
    const char *path = find_command(arena, doctor->listing->app);
    if (!path)
        return "there is no such file";
    struct program program = program_named(arena, doctor->listing->app);
    const char *executable = program.executable ? os_real_path(arena, program.executable) : NULL;
    if (!executable || os_library_is_foreign(arena, executable))
        return "it is not a program for this architecture";
    linked_list linked = os_linked_libraries(arena, executable);
    if (!linked.count)
        return "its libraries cannot be listed";
    if (!try_drivers(arena, doctor, executable, linked))
        return "a driver could not be probed beside its libraries";
    if (interpreter_of(arena, path) || nocase_ends_with(path, ".py"))
        return "it is a script, and only its interpreter's libraries are known";
    return NULL;
}

void check_program(struct arena *arena, struct doctor *doctor)
{
    const char *app = doctor->listing->app, *reason = app ? try_program(arena, doctor) : NULL;
    if (reason)
        add_finding(
            arena, doctor->listing, PROBLEM_PROGRAM_NOT_TRIED,
            text_format(
                arena,
                "A library that a program bundles can make a driver fail. %s was not tried for that: %s.",
                app, reason),
            "Start the program through `clshim-run --explain`, which shows what it gets.");
}
