/* Checks who owns a file. */
#include "os/files.h"
#include "os/store.h"
#include "os/windows/win32.h"

/* Returns NULL if the owner is unknown. */
static PSID owner_of(struct arena *arena, const char *path)
{
    enum { SIZE = SECURITY_DESCRIPTOR_MIN_LENGTH + SECURITY_MAX_SID_SIZE };
    PSECURITY_DESCRIPTOR descriptor = arena_alloc(arena, SIZE, 1);
    PSID owner = NULL;
    if (GetFileSecurityW(wide_path(arena, path), OWNER_SECURITY_INFORMATION, descriptor, SIZE,
                         &(DWORD){0}))
        GetSecurityDescriptorOwner(descriptor, &owner, &(BOOL){FALSE});
    return owner;
}

bool os_is_own_file(struct arena *arena, const char *path)
{
    const TOKEN_USER *user = token_information(arena, TokenUser);
    const TOKEN_OWNER *maker = token_information(arena, TokenOwner);
    PSID owner = user && maker ? owner_of(arena, path) : NULL;
    return owner && (EqualSid(owner, user->User.Sid) || EqualSid(owner, maker->Owner));
}

bool os_owner_is_trusted(struct arena *arena, const char *path, const char *code)
{
    PSID owner = owner_of(arena, path), author = owner_of(arena, code);
    return (owner && author && EqualSid(owner, author)) || os_is_own_file(arena, path);
}
