/* Reads the headers of DLLs: which processor each is for, and which other DLLs it needs. */
#include "os/library.h"

#include "os/windows/win32.h"

const IMAGE_NT_HEADERS *headers_of(const void *image)
{
    /* `volatile` keeps the compiler from assuming that own_image ends after its first header. */
    const IMAGE_DOS_HEADER *volatile start = image;
    return (const void *)((const char *)start + start->e_lfanew);
}

uint32_t os_architecture(void)
{
    return headers_of(&own_image)->FileHeader.Machine;
}

static bool read_at(HANDLE file, DWORD offset, void *bytes, DWORD size)
{
    DWORD count;
    return ReadFile(file, bytes, size, &count, &(OVERLAPPED){.Offset = offset}) && count == size;
}

/* Converts an address in the loaded image to an offset in the file. Returns 0 if there is none. */
static DWORD offset_of(HANDLE file, DWORD headers_at, const IMAGE_FILE_HEADER *header,
                       DWORD address)
{
    IMAGE_SECTION_HEADER section;
    DWORD at = headers_at + (DWORD)offsetof(IMAGE_NT_HEADERS64, OptionalHeader) +
               header->SizeOfOptionalHeader;
    for (WORD i = 0; i < header->NumberOfSections && read_at(file, at, &section, sizeof section);
         i++, at += (DWORD)sizeof section)
        if (address - section.VirtualAddress < section.SizeOfRawData)
            return section.PointerToRawData + (address - section.VirtualAddress);
    return 0;
}

/* An Arm64X DLL works in both Arm64 and x64 programs, although its header names one processor. Its
 * load configuration identifies it. An Arm64EC DLL looks the same, and is left for Windows to
 * refuse. */
static bool is_hybrid(HANDLE file, DWORD headers_at, const IMAGE_NT_HEADERS64 *headers)
{
    struct {
        DWORD size;
        BYTE other_fields[196];
        ULONGLONG hybrid_metadata; /* CHPEMetadataPointer, which mingw's header lacks */
    } config;
    DWORD at = offset_of(
        file, headers_at, &headers->FileHeader,
        headers->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_LOAD_CONFIG].VirtualAddress);
    return at && read_at(file, at, &config, sizeof config) && config.size >= sizeof config &&
           config.hybrid_metadata;
}

static bool is_foreign(HANDLE file)
{
    IMAGE_DOS_HEADER start;
    IMAGE_NT_HEADERS64 headers;
    if (!read_at(file, 0, &start, sizeof start) || start.e_magic != IMAGE_DOS_SIGNATURE ||
        !read_at(file, (DWORD)start.e_lfanew, &headers, sizeof headers) ||
        headers.Signature != IMAGE_NT_SIGNATURE || headers.FileHeader.Machine == os_architecture())
        return false;
    bool both_64_bit =
        sizeof(void *) == 8 && headers.OptionalHeader.Magic == IMAGE_NT_OPTIONAL_HDR64_MAGIC;
    return !(both_64_bit && is_hybrid(file, (DWORD)start.e_lfanew, &headers));
}

bool os_library_is_foreign(struct arena *arena, const char *path)
{
    HANDLE file = open_file(arena, path, GENERIC_READ, OPEN_EXISTING);
    if (file == INVALID_HANDLE_VALUE)
        return false;
    bool foreign = GetFileType(file) == FILE_TYPE_DISK && is_foreign(file);
    CloseHandle(file);
    return foreign;
}

static void close_file(void *file)
{
    CloseHandle(file);
}

static string_list read_imports(struct arena *arena, HANDLE file)
{
    enum { MOST_IMPORTS = 256 };
    string_list names = {0};
    IMAGE_DOS_HEADER start;
    IMAGE_NT_HEADERS headers;
    if (!read_at(file, 0, &start, sizeof start) ||
        !read_at(file, (DWORD)start.e_lfanew, &headers, sizeof headers) ||
        headers.Signature != IMAGE_NT_SIGNATURE ||
        headers.OptionalHeader.Magic != IMAGE_NT_OPTIONAL_HDR_MAGIC)
        return names;
    DWORD at = offset_of(
        file, (DWORD)start.e_lfanew, &headers.FileHeader,
        headers.OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IMPORT].VirtualAddress);
    IMAGE_IMPORT_DESCRIPTOR import;
    while (at && names.count < MOST_IMPORTS && read_at(file, at, &import, sizeof import)) {
        char name[MAX_PATH] = "";
        DWORD name_at = offset_of(file, (DWORD)start.e_lfanew, &headers.FileHeader, import.Name);
        if (!name_at)
            break;
        /* The file may end before the buffer is full. */
        read_at(file, name_at, name, sizeof name - 1);
        *LIST_ADD(arena, names) = text_copy(arena, name);
        at += (DWORD)sizeof import;
    }
    return names;
}

string_list imported_dlls(struct arena *arena, const char *path)
{
    HANDLE file = open_file(arena, path, GENERIC_READ, OPEN_EXISTING);
    if (file == INVALID_HANDLE_VALUE)
        return (string_list){0};
    struct deferred closing;
    arena_defer(arena, &closing, close_file, file);
    string_list names = read_imports(arena, file);
    arena_run_deferred(arena, &closing);
    return names;
}
