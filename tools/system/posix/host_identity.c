#include "system/host_identity.h"

#include "os/process.h"

#include <pwd.h>
#include <sys/utsname.h>
#include <unistd.h>

const char *os_release(struct arena *arena)
{
    struct utsname system = {0};
    uname(&system);
    return text_format(arena, "%s %s %s", system.sysname, system.release, system.machine);
}

static void add(struct arena *arena, string_list *names, const char *name)
{
    if (name)
        *LIST_ADD(arena, *names) = text_copy(arena, name);
}

static void add_account(struct arena *arena, struct private_names *names,
                        const struct passwd *account)
{
    if (!account)
        return;
    add(arena, &names->users, account->pw_name);
    add(arena, &names->homes, account->pw_dir);
}

struct private_names os_private_names(struct arena *arena)
{
    struct private_names names = {.homes = {0}};
    const char *sudo_user = os_variable(arena, "SUDO_USER");
    add_account(arena, &names, getpwuid(getuid()));
    add_account(arena, &names, sudo_user ? getpwnam(sudo_user) : NULL);
    add(arena, &names.users, sudo_user);
    add(arena, &names.users, os_variable(arena, "USER"));
    add(arena, &names.users, os_variable(arena, "LOGNAME"));
    add(arena, &names.homes, os_variable(arena, "HOME"));
    struct utsname system = {0};
    uname(&system);
    add(arena, &names.hosts, system.nodename);
    add(arena, &names.hosts, os_variable(arena, "HOSTNAME"));
    return names;
}
