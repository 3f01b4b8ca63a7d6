/* Implements os/memory.h. */
#include "os/memory.h"

#include <errno.h>
#include <link.h>
#include <stdbool.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Tests the address with a futex wait, for which the kernel reads it and reports a fault as EFAULT.
 * Unlike other calls that do so, this one needs no descriptor, and every sandbox and emulator has
 * to allow it. */
static bool is_readable(const void *address)
{
    enum { WAIT_PRIVATE = 128, UNLIKELY_VALUE = 1 };
    static const int64_t no_time[2];
    return syscall(SYS_futex, address, WAIT_PRIVATE, UNLIKELY_VALUE, no_time) == 0 ||
           errno == EAGAIN || errno == ETIMEDOUT || errno == EINTR;
}

static int has_code_at(struct dl_phdr_info *library, size_t size, void *address)
{
    (void)size;
    for (size_t i = 0; i < library->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &library->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD && (segment->p_flags & PF_X) &&
            (uintptr_t)address - library->dlpi_addr - segment->p_vaddr < segment->p_memsz)
            return true;
    }
    return false;
}

/* ASan is off here, because the word may deliberately lie past the end of the driver's table. */
__attribute__((no_sanitize("address"))) any_function os_function_at(const any_function *word)
{
    any_function function = is_readable(word) ? *word : NULL;
    return function && dl_iterate_phdr(has_code_at, function_address(function)) ? function : NULL;
}
