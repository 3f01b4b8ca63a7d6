"""The GPUs that can be simulated. A model's fields are the facts that kernel/ reads."""

from dataclasses import dataclass, replace

VGA, OTHER_DISPLAY, ACCELERATOR = 0x030000, 0x038000, 0x120000


@dataclass(frozen=True)
class Intel:
    device: int
    revision: int
    vram_mib: int
    subslices: int
    units: int  # in each subslice
    compute_engines: int
    timestamp_khz: int = 19200
    vendor: int = 0x8086
    pci_class: int = VGA


@dataclass(frozen=True)
class Amd:
    device: int
    revision: int
    vram_mib: int
    family: int
    external_revision: int
    graphics_version: int
    dma_version: int
    target_version: int  # of the instruction set, in decimal pairs
    engines: int
    arrays: int  # in each engine
    units: int  # in each array
    address_config: int
    is_apu: bool = False
    has_serial: bool = False
    has_graphics: bool = True
    asic_revision: int = 1
    partitions: int = 1
    vendor: int = 0x1002
    pci_class: int = VGA


Model = Intel | Amd

INTEL = {
    "uhd630": Intel(0x3E92, 0x00, 0, 3, 8, 0, timestamp_khz=12000),
    "tgl": Intel(0x9A49, 0x01, 0, 6, 16, 0),  # Iris Xe
    "uhd770": Intel(0x4680, 0x0C, 0, 2, 16, 0),
    "mtl": Intel(0x7D55, 0x08, 0, 8, 16, 1),  # Arc Graphics, integrated
    "dg1": Intel(0x4905, 0x01, 4096, 6, 16, 0),  # Iris Xe MAX
    "a770": Intel(0x56A0, 0x08, 16384, 32, 16, 4),
    "a380": Intel(0x56A5, 0x05, 6144, 8, 16, 1),
}

APUS = {
    "picasso": Amd(0x15D8, 0xC1, 2048, 142, 0x41, 0x090100, 0x040100, 90002, 1, 1, 10, 0x24000042),
    "renoir": Amd(0x1638, 0xC5, 512, 142, 0x91, 0x090300, 0x040102, 90012, 1, 1, 8, 0x24000042),
    "vangogh": Amd(0x163F, 0xAE, 1024, 144, 0x01, 0x0A0301, 0x050201, 100303, 1, 1, 8, 0x142),
    "rembrandt": Amd(0x1681, 0xC8, 512, 146, 0x01, 0x0A0303, 0x050203, 100305, 1, 2, 6, 0x242),
    "raphael": Amd(0x164E, 0xC1, 512, 149, 0x01, 0x0A0306, 0x050206, 100306, 1, 1, 2, 0x42),
    "mendocino": Amd(0x1506, 0xC1, 512, 151, 0x01, 0x0A0307, 0x050207, 100306, 1, 1, 2, 0x42),
    "phoenix": Amd(0x15BF, 0xC1, 2048, 148, 0x01, 0x0B0001, 0x060001, 110003, 1, 2, 6, 0x242),
    "phoenix2": Amd(0x15C8, 0xC1, 512, 148, 0x80, 0x0B0004, 0x060001, 110003, 1, 1, 4, 0x42),
    "hawkpoint": Amd(0x1900, 0xC4, 2048, 148, 0x0C, 0x0B0001, 0x060001, 110003, 1, 2, 6, 0x242),
    "strix": Amd(0x150E, 0xC1, 512, 150, 0x01, 0x0B0500, 0x060100, 110500, 1, 2, 8, 0x242),
    "strixhalo": Amd(0x1586, 0xC1, 4096, 150, 0xC1, 0x0B0501, 0x060101, 110501, 2, 2, 10, 0x343),
    "krackan": Amd(0x1114, 0xC2, 512, 150, 0x41, 0x0B0502, 0x060102, 110502, 1, 2, 4, 0x242),
}

CARDS = {
    "polaris10": Amd(0x67DF, 0xE7, 8192, 130, 0x51, 0x080000, 0x030100, 80003, 4, 1, 9, 0x22011003),
    "navi21": Amd(0x73BF, 0xC1, 16368, 143, 0x29, 0x0A0300, 0x050200, 100300, 4, 2, 9, 0x444),
    "navi22": Amd(0x73DF, 0xC1, 12272, 143, 0x32, 0x0A0302, 0x050202, 100301, 2, 2, 10, 0x344),
    "navi23": Amd(0x73FF, 0xC7, 8176, 143, 0x3C, 0x0A0304, 0x050204, 100302, 2, 2, 7, 0x343),
    "navi31": Amd(0x744C, 0xC8, 24560, 145, 0x01, 0x0B0000, 0x060000, 110000, 6, 2, 8, 0x545),
}

MI210 = Amd(0x740F, 0x02, 65520, 141, 0x3C, 0x090402, 0x040400, 90010, 8, 1, 13, 0x2A114042)
MI300A = Amd(0x74A0, 0x00, 16384, 141, 0x46, 0x090403, 0x040402, 90402, 4, 1, 9, 0x2A114042)

MODELS: dict[str, Model] = {
    **INTEL,
    **{name: replace(apu, is_apu=True) for name, apu in APUS.items()},
    **{name: replace(c, has_serial=name in ("navi21", "navi31")) for name, c in CARDS.items()},
    "mi210": replace(MI210, has_serial=True, has_graphics=False, pci_class=OTHER_DISPLAY),
    "mi300a": replace(
        MI300A, is_apu=True, has_serial=True, has_graphics=False, pci_class=ACCELERATOR
    ),
    "mi300x-split": replace(
        MI300A,
        device=0x74A1,
        has_serial=True,
        has_graphics=False,
        pci_class=ACCELERATOR,
        partitions=4,
    ),
    # An assertion in ROCm fails on this one as it starts: a real crash, on demand.
    "rembrandt-rev0": replace(APUS["rembrandt"], is_apu=True, asic_revision=0),
}
