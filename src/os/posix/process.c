/* Implements os/process.h. */
#include "os/process.h"

#include "base/pattern.h"
#include "os/files.h"
#include "os/posix/posix.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

const char os_list_separator = ':';

enum privilege os_privilege(struct arena *arena)
{
    (void)arena;
    return getauxval(AT_SECURE) ? SETUID : UNPRIVILEGED;
}

const char *os_variable(struct arena *arena, const char *name)
{
    (void)arena;
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

string_list os_environment(struct arena *arena)
{
    string_list variables = {0};
    for (char **variable = environ; variable && *variable; variable++)
        *LIST_ADD(arena, variables) = *variable;
    return variables;
}

static bool is_linker_variable(const char *variable)
{
    return strncmp(variable, "LD_", strlen("LD_")) == 0 ||
           strncmp(variable, "GLIBC_TUNABLES=", strlen("GLIBC_TUNABLES=")) == 0;
}

string_list strings_in(struct arena *arena, struct file_bytes file)
{
    string_list strings = {0};
    for (size_t at = 0; at < file.size; at += strlen(file.bytes + at) + 1)
        *LIST_ADD(arena, strings) = file.bytes + at;
    return strings;
}

string_list os_environment_as_linked(struct arena *arena)
{
    string_list current = os_environment(arena), variables = {0};
    struct file_bytes file = os_read_file(arena, "/proc/self/environ", KERNEL_FILE_KIB);
    /* A program that sets its title for `ps` overwrites its initial environment. */
    if (!file.bytes || (file.size && !strchr(file.bytes, '=')))
        return current;
    string_list first = strings_in(arena, file);
    FOR_EACH (variable, current)
        if (!is_linker_variable(*variable))
            *LIST_ADD(arena, variables) = *variable;
    FOR_EACH (variable, first)
        if (is_linker_variable(*variable))
            *LIST_ADD(arena, variables) = *variable;
    return variables;
}

bool os_has_variable(struct arena *arena, const char *name)
{
    (void)arena;
    return getenv(name) != NULL;
}

/* setenv is not used, because it may free the array that another thread's getenv is reading. The
 * old array is left alone, and a complete new one replaces it. The new array is never freed, since
 * it must outlive this library. */
void os_add_variables(struct arena *arena, string_list variables)
{
    if (!variables.count)
        return;
    string_list old = os_environment(arena);
    size_t count = old.count + variables.count, size = (count + 1) * sizeof(char *);
    FOR_EACH (variable, variables)
        size += strlen(*variable) + 1;
    /* With malloc, a leak checker would report the array once the program's setenv replaces it. */
    char **array = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (array == MAP_FAILED)
        arena_exhausted(arena);
    if (old.count)
        memcpy(array, old.items, old.count * sizeof *array);
    char *text = (char *)(array + count + 1);
    for (size_t i = 0; i < variables.count; i++) {
        array[old.count + i] = text;
        text = stpcpy(text, variables.items[i]) + 1;
    }
    __atomic_store_n(&environ, array, __ATOMIC_RELEASE);
}

/* Strips the " (deleted)" that the kernel appends if the file has been replaced, as by an
 * upgrade. */
const char *read_proc_link(struct arena *arena, const char *link)
{
    char path[PATH_MAX] = "";
    if (readlink(link, path, sizeof path - 1) < 0)
        return NULL;
    size_t suffix_length = nocase_ends_with(path, " (deleted)") ? strlen(" (deleted)") : 0;
    return text_format(arena, "%.*s", (int)(strlen(path) - suffix_length), path);
}

/* Falls back to the path that was given to exec, because /proc may not be mounted. */
const char *os_program_path(struct arena *arena)
{
    const char *path = read_proc_link(arena, "/proc/self/exe");
    return path || !os_started_path() ? path : os_real_path(arena, os_started_path());
}

const char *os_started_path(void)
{
    return (const char *)getauxval(AT_EXECFN);
}

static char own_path[PATH_MAX];

/* Resolves the path at load time, because it may be relative and the program may change
 * directory. */
__attribute__((constructor)) static void find_own_path(void)
{
    Dl_info library;
    if (!*own_path && dladdr(&own_header, &library) && !realpath(library.dli_fname, own_path))
        *own_path = '\0';
}

const char *os_own_path(struct arena *arena)
{
    (void)arena;
    find_own_path(); /* another library's constructor may call OpenCL before this one has run */
    return *own_path ? own_path : NULL;
}

bool os_process_is_alive(struct arena *arena, unsigned long id)
{
    return (pid_t)id > 0 && kill((pid_t)id, 0) == 0 &&
           task_state(arena, text_format(arena, "/proc/%lu", id)) != 'Z';
}

unsigned long os_process_id(void)
{
    return (unsigned long)getpid();
}

/* SIGPIPE is blocked during the write, so that a closed pipe on stderr does not kill the
 * program. */
void os_write_error(struct arena *arena, const char *line)
{
    (void)arena;
    sigset_t broken_pipe, blocked;
    sigemptyset(&broken_pipe);
    sigaddset(&broken_pipe, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &broken_pipe, &blocked);
    if (write(STDERR_FILENO, line, strlen(line)) < 0 && errno == EPIPE)
        sigtimedwait(&broken_pipe, NULL, &(struct timespec){0});
    pthread_sigmask(SIG_SETMASK, &blocked, NULL);
}

uint64_t os_now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / 1000000;
}

void os_sleep_ms(unsigned milliseconds)
{
    nanosleep(
        &(struct timespec){(time_t)(milliseconds / 1000), (long)(milliseconds % 1000) * 1000000},
        NULL);
}
