"""One GPU in its slot, and the text that names it: MODEL@[DOMAIN:]BUS:SLOT.FUNCTION."""

import re
from dataclasses import dataclass

from .models import MODELS, Intel, Model

ADDRESS = r"(?:([0-9a-f]{4}):)?([0-9a-f]{2}):([01][0-9a-f])\.([0-7])"
FIRST_RENDER_MINOR, FIRST_PARTITION_MINOR, MOST_PARTITIONS = 128, 160, 8


@dataclass(frozen=True)
class Gpu:
    model: Model
    index: int  # in the order that the kernel found them
    domain: int
    bus: int
    slot: int
    function: int

    @property
    def address(self) -> str:
        return f"{self.domain:04x}:{self.bus:02x}:{self.slot:02x}.{self.function}"

    @property
    def kernel_driver(self) -> str:
        return "i915" if isinstance(self.model, Intel) else "amdgpu"

    @property
    def render_minor(self) -> int:
        return FIRST_RENDER_MINOR + self.index

    @property
    def render_minors(self) -> list[int]:
        """One for each compute partition. The first is the PCI device's own."""
        count = 1 if isinstance(self.model, Intel) else self.model.partitions
        first = FIRST_PARTITION_MINOR + self.index * MOST_PARTITIONS
        return [self.render_minor, *range(first + 1, first + count)]


def parse_gpus(texts: list[str]) -> list[Gpu]:
    gpus: list[Gpu] = []
    for index, text in enumerate(texts):
        name, _, address = text.partition("@")
        if name not in MODELS:
            raise ValueError(f"there is no model {name!r}; there are {', '.join(MODELS)}")
        if not (match := re.fullmatch(ADDRESS, address)):
            raise ValueError(f"{text!r} needs a PCI address, as in {name}@03:00.0")
        gpu = Gpu(MODELS[name], index, *(int(number, 16) for number in match.groups("0")))
        if any(gpu.address == other.address for other in gpus):
            raise ValueError(f"two GPUs are at {gpu.address}")
        gpus.append(gpu)
    return gpus
