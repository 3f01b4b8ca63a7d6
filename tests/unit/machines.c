#include "machines.h"

enum { AMD = 0x1002, INTEL = 0x8086, NVIDIA = 0x10DE };

static const struct facts_of_model {
    uint32_t vendor_id, device_id;
    const char *makers_name, *mesas_name, *isa;
    bool integrated;
} models[] = {
    [RX_6800] = {AMD, 0x73BF, "AMD Radeon RX 6800 XT", "AMD Radeon RX 6800 XT (navi21)",
                 .isa = "gfx1030"},
    [RX_6900] = {AMD, 0x73BF, "AMD Radeon RX 6900 XT", "AMD Radeon RX 6900 XT (navi21)",
                 .isa = "gfx1030"},
    [RX_580] = {AMD, 0x67DF, "Ellesmere [Radeon RX 470/480/570/570X/580/580X/590]",
                "AMD Radeon RX 580 Series (polaris10)", .isa = "gfx803"},
    [RAPHAEL] = {AMD, 0x164E, "AMD Radeon Graphics", "AMD Radeon Graphics (raphael_mendocino)",
                 "gfx1036", true},
    [MI300X] = {AMD, 0x74A1, "AMD Instinct MI300X", "AMD Instinct MI300X (gfx940)",
                .isa = "gfx942"},
    [UHD_770] = {INTEL, 0x4680, "Intel(R) UHD Graphics 770",
                 "Mesa Intel(R) UHD Graphics 770 (ADL-S GT1)", .integrated = true},
    [IRIS_XE] = {INTEL, 0x9A49, "Intel(R) Iris(R) Xe Graphics",
                 "Mesa Intel(R) Xe Graphics (TGL GT2)", .integrated = true},
    [A770] = {INTEL, 0x56A0, "Intel(R) Arc(TM) A770 Graphics",
              .mesas_name = "Mesa Intel(R) Arc(tm) A770 Graphics (DG2)"},
    [DG1] = {INTEL, 0x4905, "Intel(R) Iris(R) Xe MAX Graphics",
             .mesas_name = "Mesa Intel(R) Iris(R) Xe MAX Graphics (DG1)"},
    [RTX_3060] = {NVIDIA, 0x2503, "NVIDIA GeForce RTX 3060",
                  .mesas_name = "NVIDIA GeForce RTX 3060"},
    [A100] = {NVIDIA, 0x20B0, "NVIDIA A100-SXM4-40GB", .mesas_name = "NVIDIA A100-SXM4-40GB"},
    [H100] = {NVIDIA, 0x2330, "NVIDIA H100 PCIe", .mesas_name = "NVIDIA H100 PCIe"},
};

const char *id_selector(struct arena *arena, const struct card *card)
{
    return text_format(arena, "id:%04x:%04x", (unsigned)models[card->model].vendor_id,
                       (unsigned)models[card->model].device_id);
}

static struct device *offer(struct arena *arena, struct platform *platform, const struct card *card,
                            const char *name, uint32_t partition)
{
    struct device *device =
        add_device(arena, platform, name, TYPE_GPU, models[card->model].vendor_id);
    struct truth *truth = arena_alloc(arena, 1, sizeof *truth);
    *truth = (struct truth){card, partition};
    device->handle = truth;
    return device;
}

static struct platform *install(struct arena *arena, struct machine *machine, const char *library,
                                const char *vendor)
{
    return add_platform(arena, add_driver(arena, &machine->drivers, library), library, vendor);
}

static bool maker_offers(const struct card *card, uint32_t vendor_id)
{
    return card->node && !card->is_masked && models[card->model].vendor_id == vendor_id;
}

static void add_rocm(struct arena *arena, struct machine *machine)
{
    struct platform *platform = install(arena, machine, "libamdocl64.so", "AMD");
    FOR_EACH (card, machine->cards)
        for (uint32_t part = 0; maker_offers(card, AMD) && part <= card->partitions; part++) {
            const struct facts_of_model *model = &models[card->model];
            const char *isa = machine->habits & ROCM_OVERRIDE ? "gfx1030" : model->isa;
            struct device *device = offer(arena, platform, card, isa, part);
            device->board_name = model->makers_name;
            device->device_id = model->device_id;
            device->pci = (struct pci_address){
                true, 0, card->pci.bus, card->pci.device, card->pci.function + part, true};
        }
}

static void add_makers_driver(struct arena *arena, struct machine *machine, uint32_t vendor_id)
{
    struct platform *platform = vendor_id == INTEL
                                    ? install(arena, machine, "libigdrcl.so", "Intel")
                                    : install(arena, machine, "libnvidia-opencl.so.1", "NVIDIA");
    FOR_EACH (card, machine->cards) {
        if (!maker_offers(card, vendor_id))
            continue;
        const struct facts_of_model *model = &models[card->model];
        bool nameless = machine->habits & NEO_22 && card->model == A770;
        struct device *device = offer(
            arena, platform, card, nameless ? "Intel(R) Graphics [0x56a0]" : model->makers_name, 0);
        device->pci = card->pci;
        device->unified_memory = model->integrated;
        device->device_id = vendor_id == INTEL ? model->device_id : 0;
    }
}

static void describe_intels_as_mesa(struct device *device, const struct card *card, unsigned habit)
{
    uint32_t id = models[card->model].device_id;
    const uint32_t uuid[UUID_SIZE] = {0x86,
                                      0x80,
                                      id,
                                      id >> 8,
                                      1,
                                      0,
                                      card->pci.domain,
                                      0,
                                      card->pci.bus,
                                      card->pci.device,
                                      card->pci.function};
    device->unified_memory = models[card->model].integrated;
    if (habit & (RUSTICL_HASHED | RUSTICL_25))
        device->pci = (struct pci_address){.known = true, .device = 2};
    for (size_t i = 0; i < UUID_SIZE && habit != RUSTICL_22; i++)
        device->uuid[i] = (uint8_t)(habit == RUSTICL_HASHED ? id * (i + 3) : uuid[i]);
}

static void add_mesa(struct arena *arena, struct machine *machine, unsigned habit)
{
    struct platform *platform = install(
        arena, machine, habit == CLOVER ? "libMesaOpenCL.so.1" : "libRusticlOpenCL.so.1", "Mesa");
    FOR_EACH (card, machine->cards) {
        uint32_t vendor_id = models[card->model].vendor_id;
        if (!card->node || vendor_id == NVIDIA || (vendor_id == INTEL && habit == CLOVER))
            continue;
        struct device *device = offer(arena, platform, card, models[card->model].mesas_name, 0);
        if (!(habit & (CLOVER | RUSTICL_22)))
            device->pci = card->pci;
        if (vendor_id == INTEL)
            describe_intels_as_mesa(device, card, habit);
    }
}

static void add_clvk(struct arena *arena, struct machine *machine)
{
    struct platform *platform = install(arena, machine, "libclvk.so", "clvk");
    for (size_t i = machine->cards.count; i-- > 0;) {
        const struct card *card = &machine->cards.items[i];
        if (card->node && (machine->habits & CLVK || card->is_masked))
            offer(arena, platform, card, models[card->model].mesas_name, 0);
    }
}

static void add_pocl(struct arena *arena, struct machine *machine)
{
    struct platform *platform = install(arena, machine, "libpocl.so.2", "The pocl project");
    FOR_EACH (card, machine->cards)
        if (card->is_remote ||
            (machine->habits & POCL_CUDA_AND_REMOTE && maker_offers(card, NVIDIA)))
            offer(arena, platform, card, models[card->model].makers_name, 0);
}

void start_machine(struct arena *arena, struct machine *machine)
{
    FOR_EACH (card, machine->cards) {
        const struct facts_of_model *model = &models[card->model];
        if (!machine->lacks_sys && !card->is_remote)
            *LIST_ADD(arena, machine->adapters) = (struct adapter){.vendor_id = model->vendor_id,
                                                                   .device_id = model->device_id,
                                                                   .pci = card->pci,
                                                                   .isa = model->isa,
                                                                   .render_node = card->node};
    }
    unsigned habits = machine->habits;
    if (habits & (ROCM | ROCM_OVERRIDE))
        add_rocm(arena, machine);
    if (habits & (NEO | NEO_22))
        add_makers_driver(arena, machine, INTEL);
    if (habits & CUDA)
        add_makers_driver(arena, machine, NVIDIA);
    for (unsigned habit = RUSTICL_22; habit <= CLOVER; habit *= 2)
        if (habits & habit)
            add_mesa(arena, machine, habit);
    if (habits & (CLVK | CLVK_MASKED))
        add_clvk(arena, machine);
    if (habits & (POCL_REMOTE | POCL_CUDA_AND_REMOTE))
        add_pocl(arena, machine);
    machine->candidates = identify(arena, &machine->drivers, machine->adapters);
}

/* The cards are on buses of their own; in domains of their own, as in a cloud; or in the slots of
 * one bus, as when they are passed through. An integrated GPU may have virtual functions. */
static void add_random_cards(struct arena *arena, struct machine *machine)
{
    const enum model favourite = check_random(H100);
    unsigned layout = check_random(3), count = 1 + check_random(6), turn = check_random(7);
    uint32_t functions = 0;
    for (uint32_t i = 0; i < count; i++) {
        struct card *card = LIST_ADD(arena, machine->cards);
        uint32_t place = 1 + (i * 3 + turn) % 7;
        card->model = check_random(2) ? favourite : check_random(H100);
        card->pci = (struct pci_address){true, layout == 1 ? place : 0, layout == 0 ? place : 0,
                                         .device = layout == 2 ? place : 0};
        if (layout == 0 && card->model == UHD_770)
            card->pci = (struct pci_address){true, .device = 2, .function = functions++};
        card->node = check_random(6) ? 128 + i : 0;
        card->partitions = card->model == MI300X ? 3 * check_random(2) : 0;
        card->is_masked = check_random(4) == 0;
    }
}

static unsigned one_of(unsigned first, unsigned count)
{
    unsigned choice = check_random(count + 1);
    return choice < count ? first << choice : 0;
}

/* No evidence can tell a remote GPU from a local one that may have its name, unless one driver
 * offers both. So here NVIDIA's driver names every local card. */
static void add_remote_card(struct arena *arena, struct machine *machine)
{
    machine->habits |= CUDA | (unsigned)POCL_REMOTE << check_random(2);
    FOR_EACH (card, machine->cards)
        if (models[card->model].vendor_id == NVIDIA) {
            card->is_masked = false;
            card->node = 128 + (uint32_t)(card - machine->cards.items);
        }
    *LIST_ADD(arena, machine->cards) = (struct card){
        machine->habits & POCL_REMOTE ? H100 : A100 + check_random(2), .is_remote = true};
}

struct machine random_machine(struct arena *arena)
{
    struct machine machine = {.lacks_sys = check_random(8) == 0};
    add_random_cards(arena, &machine);
    const unsigned choices[][2] = {{ROCM, 2},       {NEO, 2},    {CUDA, 1},
                                   {RUSTICL_22, 4}, {CLOVER, 1}, {CLVK, 2}};
    for (size_t i = 0; i < COUNT_OF(choices); i++)
        machine.habits |= one_of(choices[i][0], choices[i][1]);
    /* ROCm needs /sys. Without it, nothing tells of a card that no driver gives an address for, so
     * two drivers that are masked to different cards of one model look as if they shared one. */
    if (machine.lacks_sys)
        machine.habits &= ~(unsigned)(ROCM | ROCM_OVERRIDE | CLVK_MASKED);
    if (check_random(6) == 0)
        add_remote_card(arena, &machine);
    start_machine(arena, &machine);
    return machine;
}
