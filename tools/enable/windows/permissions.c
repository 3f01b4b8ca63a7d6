#include "enable/windows/permissions.h"

#include "os/files.h"
#include "os/windows/win32.h"

#include <aclapi.h>
#include <sddl.h>
#include <wchar.h>

/* The right to add a file to a parent folder is harmless, since it replaces nothing: any user may
 * add a folder to C:\. The right to delete is harmless on a drive's root, which cannot be
 * renamed. */
#define RIGHTS_TO_REPLACE_ENTRIES (FILE_DELETE_CHILD | WRITE_DAC | WRITE_OWNER | GENERIC_ALL)
#define RIGHTS_TO_REPLACE_FOLDER (RIGHTS_TO_REPLACE_ENTRIES | DELETE)
#define RIGHTS_TO_CHANGE                                                                           \
    (RIGHTS_TO_REPLACE_FOLDER | FILE_WRITE_DATA | FILE_APPEND_DATA | GENERIC_WRITE)

static bool is_trusted(PSID account)
{
    static const wchar_t *const trusted[] = {
        L"S-1-5-18",     /* SYSTEM */
        L"S-1-5-32-544", /* Administrators */
        L"S-1-3-4",      /* the owner, who is checked separately */
        L"S-1-5-80-956008885-3418522649-1831038044-1853292631-2271478464", /* TrustedInstaller */
    };
    wchar_t *text;
    if (!ConvertSidToStringSidW(account, &text))
        return false;
    bool found = false;
    for (size_t i = 0; i < COUNT_OF(trusted); i++)
        found |= wcscmp(text, trusted[i]) == 0;
    LocalFree(text);
    return found;
}

/* Whether the list gives an untrusted account any of the rights. Entries that deny access are
 * ignored, since they may not cover every account that another entry allows. */
static bool grants_to_others(ACL *list, ACCESS_MASK rights)
{
    void *item;
    for (DWORD i = 0; GetAce(list, i, &item); i++) {
        ACCESS_ALLOWED_ACE *entry = item;
        bool allows = entry->Header.AceType == ACCESS_ALLOWED_ACE_TYPE ||
                      entry->Header.AceType == ACCESS_ALLOWED_CALLBACK_ACE_TYPE;
        if (allows && !(entry->Header.AceFlags & INHERIT_ONLY_ACE) && (entry->Mask & rights) &&
            !is_trusted(&entry->SidStart))
            return true;
    }
    return false;
}

static const char *check_path(struct arena *arena, const char *path, ACCESS_MASK rights)
{
    PSID owner = NULL;
    ACL *list = NULL;
    PSECURITY_DESCRIPTOR descriptor;
    DWORD error = GetNamedSecurityInfoW(wide_path(arena, path), SE_FILE_OBJECT,
                                        OWNER_SECURITY_INFORMATION | DACL_SECURITY_INFORMATION,
                                        &owner, NULL, &list, NULL, &descriptor);
    if (error != ERROR_SUCCESS)
        return text_format(arena, "cannot read the permissions of %s: %s", path,
                           error_text(arena, error));
    /* With no access list, as on FAT, everyone has full access. The owner matters because an owner
     * may change the list. */
    bool is_writable = !list || grants_to_others(list, rights),
         has_trusted_owner = owner && is_trusted(owner);
    LocalFree(descriptor);
    if (is_writable || !has_trusted_owner)
        return text_format(arena, "an ordinary user %s %s, and so could run code as administrator",
                           is_writable ? "can change" : "owns", path);
    return NULL;
}

const char *check_permissions(struct arena *arena, const char *folder)
{
    enum { DRIVE_LENGTH = sizeof "C:\\" - 1 };
    if (folder[1] != ':')
        return text_format(arena, "%s is not on a drive of this machine", folder);
    const char *problem = check_path(arena, folder, RIGHTS_TO_CHANGE);
    string_list files = os_list_folder(arena, folder, "");
    FOR_EACH (file, files)
        problem = problem ? problem : check_path(arena, *file, RIGHTS_TO_CHANGE);
    for (char *parent = text_copy(arena, folder); !problem && strlen(parent) > DRIVE_LENGTH;) {
        char *separator = strrchr(parent, '\\');
        bool is_drive_root = separator < parent + DRIVE_LENGTH;
        if (is_drive_root)
            separator++; /* A drive's root keeps its backslash. */
        *separator = '\0';
        problem = check_path(arena, parent,
                             is_drive_root ? RIGHTS_TO_REPLACE_ENTRIES : RIGHTS_TO_REPLACE_FOLDER);
    }
    return problem;
}
