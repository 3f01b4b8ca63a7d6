#include "os/helper.h"

#include "os/posix/posix.h"
#include "os/tool.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

static int channel = -1;

bool helper_begin(void)
{
    enum { OUT_OF_THE_WAY = 60 };
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
#ifdef SYS_close_range
    /* The program's own descriptors: a pipe or a lock must not stay open on our account. */
    syscall(SYS_close_range, REPLY_DESCRIPTOR + 1, ~0U, 0);
#endif
    channel = fcntl(REPLY_DESCRIPTOR, F_DUPFD_CLOEXEC, OUT_OF_THE_WAY);
    close(REPLY_DESCRIPTOR);
    return channel >= 0;
}

bool helper_send(const void *bytes, size_t size)
{
    for (size_t sent = 0; sent < size;) {
        ssize_t count = write(channel, (const char *)bytes + sent, size - sent);
        if (count < 0 && errno != EINTR)
            return false;
        sent += count > 0 ? (size_t)count : 0;
    }
    return true;
}

void helper_end(int status)
{
    _exit(status);
}

void helper_host_loader(struct arena *arena)
{
    const char *library = tool_library_path(arena);
    if (library)
        dlopen(library, RTLD_NOW | RTLD_GLOBAL);
}
