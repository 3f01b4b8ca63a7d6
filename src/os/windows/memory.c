/* Implements os/memory.h. */
#include "os/memory.h"

#include "os/windows/win32.h"

enum {
    EXECUTABLE = PAGE_EXECUTE | PAGE_EXECUTE_READ | PAGE_EXECUTE_READWRITE | PAGE_EXECUTE_WRITECOPY,
    READABLE = PAGE_READONLY | PAGE_READWRITE | PAGE_WRITECOPY | (EXECUTABLE & ~PAGE_EXECUTE),
};

static bool page_is(DWORD protections, const void *address)
{
    MEMORY_BASIC_INFORMATION page;
    return VirtualQuery(address, &page, sizeof page) && page.State == MEM_COMMIT &&
           (page.Protect & protections) && !(page.Protect & PAGE_GUARD);
}

any_function os_function_at(const any_function *word)
{
    any_function function = page_is(READABLE, word) ? *word : NULL;
    return function && page_is(EXECUTABLE, function_address(function)) ? function : NULL;
}
