#include "settings/offload.h"

#include "base/pattern.h"
#include "os/process.h"
#include "os/system.h"

#include <stdlib.h>
#include <string.h>

static int by_drm_position(const void *left, const void *right)
{
    const struct adapter *a = left, *b = right;
    return COMPARE(a->drm_position, b->drm_position);
}

/* Translates DRI_PRIME=N. Mesa takes the Nth GPU in libdrm's order, not counting the one that
 * drives the screen, or the last GPU if there are fewer. If the screen's GPU is unknown, it is
 * assumed to be an integrated one. */
static const char *selectors_for_number(struct arena *arena, uint32_t number)
{
    const char *address = NULL;
    uint32_t passed = 0;
    bool screen_is_known = false;
    adapter_list adapters = os_adapters(arena, false);
    LIST_SORT(adapters, by_drm_position);
    FOR_EACH (adapter, adapters) {
        screen_is_known |= adapter->drives_screen;
        if (adapter->render_path && !adapter->drives_screen && passed++ < number)
            address = pci_address_text(arena, &adapter->pci);
    }
    if (!screen_is_known || !address)
        return text_format(arena, "dgfx+nth:%u, dgfx", (unsigned)number - 1);
    return text_format(arena, "pci:%s", address);
}

/* Translates DRI_PRIME, whose forms are pci-0000_02_00_0, VENDOR:DEVICE and a number. Any of them
 * may end in "!". */
static const char *selector_for_dri_prime(struct arena *arena, char *value)
{
    value[strcspn(value, "!,+")] = '\0';
    if (nocase_starts_with(value, "pci-")) {
        for (const char *mark = "::."; *mark && strchr(value, '_'); mark++)
            *strchr(value, '_') = *mark;
        return text_format(arena, "pci:%s", value + strlen("pci-"));
    }
    if (strchr(value, ':'))
        return text_format(arena, "id:%s", value);
    uint32_t number;
    bool counts = text_to_number(value, 10, UINT16_MAX, &number) && number;
    return counts ? selectors_for_number(arena, number) : "";
}

/* KDE sets both variables, whatever the card's maker. A malformed value matches nothing. */
struct rule offload_rule(struct arena *arena)
{
    if (os_is_windows)
        return (struct rule){0};
    const char *nvidia = os_variable(arena, "__NV_PRIME_RENDER_OFFLOAD"),
               *mesa = os_variable(arena, "DRI_PRIME");
    return rule_from(
        arena, text_format(arena, "%s, %s", nvidia && strcmp(nvidia, "0") != 0 ? "nvidia-gpu" : "",
                           mesa ? selector_for_dri_prime(arena, text_copy(arena, mesa)) : ""));
}
