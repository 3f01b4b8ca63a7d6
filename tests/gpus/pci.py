"""What the kernel and udev make of each GPU: a PCI device with two DRM nodes."""

from dataclasses import asdict
from pathlib import Path

from .files import link, make_node, write
from .gpu import Gpu
from .models import VGA, Intel

DRM_MAJOR = 226
SUBSYSTEM_DEVICE = 0x1020


def add_device(sys: Path, gpu: Gpu) -> Path:
    model = gpu.model
    bridge = f"{gpu.domain:04x}:00:01.0" if gpu.bus else ""
    folder = sys / f"devices/pci{gpu.domain:04x}:00" / bridge / gpu.address
    write(folder / "vendor", f"{model.vendor:#06x}")
    write(folder / "device", f"{model.device:#06x}")
    write(folder / "subsystem_vendor", f"{model.vendor:#06x}")
    write(folder / "subsystem_device", f"{SUBSYSTEM_DEVICE:#06x}")
    write(folder / "revision", f"{model.revision:#04x}")
    write(folder / "class", f"{model.pci_class:#08x}")
    event = [
        f"DRIVER={gpu.kernel_driver}",
        f"PCI_CLASS={model.pci_class:X}",
        f"PCI_ID={model.vendor:04X}:{model.device:04X}",
        f"PCI_SUBSYS_ID={model.vendor:04X}:{SUBSYSTEM_DEVICE:04X}",
        f"PCI_SLOT_NAME={gpu.address}",
    ]
    write(folder / "uevent", "\n".join(event))
    driver = sys / "bus/pci/drivers" / gpu.kernel_driver
    write(sys / "module" / gpu.kernel_driver / "initstate", "live")
    link(driver / gpu.address, folder)
    link(folder / "driver", driver)
    link(folder / "subsystem", sys / "bus/pci")
    link(sys / "bus/pci/devices" / gpu.address, folder)
    return folder


def add_node(root: Path, device: Path, gpu: Gpu, name: str, minor: int) -> None:
    folder, node = device / "drm" / name, root / "dev/dri" / name
    write(folder / "dev", f"{DRM_MAJOR}:{minor}")
    event = f"MAJOR={DRM_MAJOR}\nMINOR={minor}\nDEVNAME=dri/{name}\nDEVTYPE=drm_minor"
    write(folder / "uevent", event)
    (folder / "device").symlink_to(f"../../../{device.name}")  # drivers read the link's text
    link(root / "sys/class/drm" / name, folder)
    link(root / f"sys/dev/char/{DRM_MAJOR}:{minor}", folder)
    make_node(node, DRM_MAJOR, minor, **asdict(gpu.model))
    kind = "card" if name.startswith("card") else "render"
    bus = "pci" if device.name == gpu.address else "platform"
    link(root / f"dev/dri/by-path/{bus}-{device.name}-{kind}", node)


def add_partitions(root: Path, gpu: Gpu) -> None:
    """Each after the first is a platform device, with a render node of its own."""
    for minor in gpu.render_minors[1:]:
        device = root / f"sys/devices/platform/amdgpu_xcp_{minor}"
        write(device / "uevent", f"MODALIAS=platform:{device.name}")
        link(device / "subsystem", root / "sys/bus/platform")
        add_node(root, device, gpu, f"renderD{minor}", minor)


def add_connector(sys: Path, card: Path) -> None:
    connector = card / f"{card.name}-DP-1"
    link(connector / "device", card)
    link(sys / "class/drm" / connector.name, connector)


def plug_in(root: Path, gpus: list[Gpu]) -> None:
    """The first GPU that can drive a screen is the one that the machine booted on."""
    (root / "sys/bus/pci/devices").mkdir(parents=True)
    write(root / "sys/class/drm/version", "drm 1.1.0 20060810")
    screens = [gpu for gpu in gpus if gpu.model.pci_class == VGA]
    for gpu in gpus:
        device = add_device(root / "sys", gpu)
        card = device / f"drm/card{gpu.index}"
        add_node(root, device, gpu, card.name, gpu.index)
        add_node(root, device, gpu, f"renderD{gpu.render_minor}", gpu.render_minor)
        add_partitions(root, gpu)
        if gpu in screens:
            write(device / "boot_vga", int(gpu == screens[0]))
            add_connector(root / "sys", card)
        if isinstance(gpu.model, Intel):
            write(card / "gt_max_freq_mhz", 1200)
