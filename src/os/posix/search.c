/* Resolves a library's name to a file, as the dynamic linker would. The linker does that only by
 * loading the library, but the cache and the rules must identify a driver without running its
 * code. */
#include "os/files.h"
#include "os/library.h"
#include "os/posix/posix.h"
#include "os/process.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define CACHE_MAGIC "glibc-ld.so.cache1.1"

/* The layout of /etc/ld.so.cache. Strings are offsets from the start of the header. */
struct linker_header {
    char magic[sizeof CACHE_MAGIC - 1];
    uint32_t entry_count;
    uint32_t unused[6];
};

struct linker_entry {
    uint32_t flags, name, path, unused, hardware_capabilities[2];
};

struct mapping {
    char *bytes;
    size_t size;
};

static void unmap(void *context)
{
    const struct mapping *mapping = context;
    munmap(mapping->bytes, mapping->size);
}

static void add_if_present(struct arena *arena, string_list *paths, const char *path)
{
    if (access(path, F_OK) == 0) {
        path = text_copy(arena, path);
        *LIST_ADD(arena, *paths) = path;
    }
}

static void add_from_entries(struct arena *arena, string_list *paths, const struct mapping *cache,
                             const char *name)
{
    /* Before glibc 2.32, the file begins with a table in an older format. */
    const char *start = memmem(cache->bytes, cache->size, CACHE_MAGIC, strlen(CACHE_MAGIC));
    size_t size = start ? cache->size - (size_t)(start - cache->bytes) : 0;
    struct linker_header header;
    struct linker_entry entry;
    if (size < sizeof header)
        return;
    memcpy(&header, start, sizeof header);
    for (size_t i = 0; i < header.entry_count && i < (size - sizeof header) / sizeof entry; i++) {
        memcpy(&entry, start + sizeof header + i * sizeof entry, sizeof entry);
        if (entry.name < size && size - entry.name > strlen(name) &&
            strcmp(start + entry.name, name) == 0 && entry.path < size &&
            memchr(start + entry.path, '\0', size - entry.path) &&
            !(entry.hardware_capabilities[0] | entry.hardware_capabilities[1]))
            add_if_present(arena, paths, start + entry.path);
    }
}

static void add_from_cache(struct arena *arena, string_list *paths, const char *name)
{
    int descriptor = open("/etc/ld.so.cache", O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return;
    struct mapping cache = {.size = (size_t)lseek(descriptor, 0, SEEK_END)};
    cache.bytes = mmap(NULL, cache.size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    close(descriptor);
    if (cache.bytes == MAP_FAILED)
        return;
    struct deferred unmapping;
    arena_defer(arena, &unmapping, unmap, &cache);
    add_from_entries(arena, paths, &cache, name);
    arena_run_deferred(arena, &unmapping);
}

/* Returns the linker's search list: the program's RPATH, the library path and the default
 * folders. */
static string_list linker_folders(struct arena *arena)
{
#ifdef __GLIBC__
    string_list folders = {0};
    void *self;
    Dl_serinfo size;
    if (!dladdr1(&own_header, &(Dl_info){0}, &self, RTLD_DL_LINKMAP) ||
        dlinfo(self, RTLD_DI_SERINFOSIZE, &size) != 0)
        return folders;
    Dl_serinfo *list =
        memcpy(arena_alloc(arena, size.dls_size + sizeof size, 1), &size, sizeof size);
    if (dlinfo(self, RTLD_DI_SERINFO, list) != 0)
        return folders;
    const Dl_serpath *folder = list->dls_serpath;
    for (unsigned i = 0; i < list->dls_cnt; i++)
        *LIST_ADD(arena, folders) = folder[i].dls_name;
    return folders;
#else
    const char *path = secure_getenv("LD_LIBRARY_PATH");
    path = text_format(arena, "%s:/lib:/usr/local/lib:/usr/lib", path ? path : "");
    return text_split(arena, path, ":");
#endif
}

/* Whether the system's default folders begin here. The first of them contains the C library. */
static bool is_first_default_folder(struct arena *arena, const char *folder)
{
    return strcmp(folder, "/lib") == 0 || access(path_join(arena, folder, "libc.so.6"), F_OK) == 0;
}

static bool is_named_in(struct arena *arena, string_list named, const char *folder)
{
    return list_has(named, folder) || list_has(named, text_format(arena, "%s/", folder));
}

bool os_child_finds_library(struct arena *arena, const char *path)
{
    string_list folders = linker_folders(arena);
    string_list named =
        text_split(arena, variable_in(os_environment_as_linked(arena), "LD_LIBRARY_PATH"), ":;");
    FOR_EACH (folder, folders) {
        if (is_first_default_folder(arena, *folder))
            break;
        if (strcmp(path, path_join(arena, *folder, text_file_name(path))) == 0)
            return is_named_in(arena, named, *folder);
    }
    return true;
}

string_list os_library_candidates(struct arena *arena, const char *name)
{
    string_list paths = {0};
    if (strchr(name, '/')) {
        add_if_present(arena, &paths, name);
        return paths;
    }
    /* The linker searches its cache before the default folders, unless LD_LIBRARY_PATH names them
     * too. The folders come from the linker's list, because it ignores later changes to the
     * variable. */
    string_list folders = linker_folders(arena);
    string_list named = text_split(arena, secure_getenv("LD_LIBRARY_PATH"), ":;");
    bool early = true;
    FOR_EACH (folder, folders) {
        early = early && !is_first_default_folder(arena, *folder);
        if (early || is_named_in(arena, named, *folder))
            add_if_present(arena, &paths, path_join(arena, *folder, name));
    }
    add_from_cache(arena, &paths, name);
    FOR_EACH (folder, folders)
        add_if_present(arena, &paths, path_join(arena, *folder, name));
    return paths;
}

static uint32_t architecture_of(const ElfW(Ehdr) * header)
{
    return (uint32_t)header->e_ident[EI_CLASS] << 16 | header->e_machine;
}

uint32_t os_architecture(void)
{
    return architecture_of(&own_header);
}

bool os_library_is_foreign(struct arena *arena, const char *path)
{
    (void)arena;
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (descriptor < 0)
        return false;
    ElfW(Ehdr) header;
    ssize_t size = pread(descriptor, &header, sizeof header, 0);
    close(descriptor);
    return size >= (ssize_t)offsetof(ElfW(Ehdr), e_version) &&
           memcmp(header.e_ident, ELFMAG, SELFMAG) == 0 &&
           architecture_of(&header) != os_architecture();
}
