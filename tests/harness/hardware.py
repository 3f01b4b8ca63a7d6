"""Platforms and devices, as lines of the mock driver's script (tests/mock/script.h)."""

import struct

DEFAULT, CPU, GPU, ACCELERATOR, CUSTOM, ALL = 1, 2, 4, 8, 16, 0xFFFFFFFF
INTEL, AMD, NVIDIA, MICROSOFT = 0x8086, 0x1002, 0x10DE, 0x1414


def answer(query, value):
    if isinstance(value, str):
        value = value.encode("utf-8", "surrogateescape") + b"\0"
    elif isinstance(value, int):
        value = struct.pack("<I", value)
    return f"answer {query:x} {value.hex()}"


def platform(name, *devices, vendor="Mock", version="3.1", suffix="MOCK", extensions="cl_khr_icd"):
    lines = [
        "platform",
        answer(0x901, f"OpenCL {version} mock"),
        answer(0x902, name),
        answer(0x903, vendor),
        answer(0x904, extensions),
        answer(0x920, suffix),
    ]
    if "unloadable" in extensions:
        lines.append(answer(0x921, 1))
    return "\n".join([*lines, *devices])


def device(
    name,
    type=GPU,
    vendor=0,
    unified=False,
    version="1.0",
    pci=None,
    id=None,
    uuid=None,
    luid=None,
    board=None,
    more=(),
    maker=None,
):
    """`pci` is a bus number or (domain, bus, device, function). Each vendor reports it its way."""
    if isinstance(pci, int):
        pci = (0, pci, 2 if pci == 0 and vendor not in (AMD, NVIDIA) else 0, 0)
    answers = {0x1000: struct.pack("<Q", type), 0x1001: vendor, 0x102B: name, 0x102D: version}
    answers[0x102C] = maker
    answers[0x1035] = int(unified or type == CPU)
    extensions = []
    if vendor == AMD:
        extensions.append("cl_amd_device_attribute_query")
        answers.update({0x4038: board, 0x4034: id})
        if pci is not None:
            answers[0x4037] = struct.pack("<I17x3B", 1, *pci[1:])
    elif vendor == NVIDIA:
        extensions.append("cl_nv_device_attribute_query")
        if pci is not None:
            answers.update({0x4008: pci[1], 0x4009: pci[2], 0x400A: pci[0]})
    else:
        if pci is not None:
            extensions.append("cl_khr_pci_bus_info")
            answers[0x410F] = struct.pack("<4I", *pci)
        if id:
            extensions.append("cl_intel_device_attribute_query")
            answers[0x4251] = id
    if uuid or luid:
        extensions.append("cl_khr_device_uuid")
    answers[0x106A] = uuid and bytes.fromhex(uuid)
    # Junk unless it is called valid, as on NVIDIA.
    answers.update({0x106C: int(bool(luid)), 0x106D: struct.pack("<Q", luid or 0xBAD)})
    answers[0x1030] = " ".join(extensions)
    lines = [answer(query, value) for query, value in answers.items() if value is not None]
    return "\n".join(["device", *more, *lines])


def simple(name, type=GPU, **more):
    """A platform with one device of the same name."""
    return platform(name, device(name, type, **more))


def neo(*devices, version="3.0"):
    name = "Intel(R) OpenCL HD Graphics"
    return platform(name, *devices, vendor="Intel(R) Corporation", version=version, suffix="INTEL")


def amd(*devices):
    name, vendor = "AMD Accelerated Parallel Processing", "Advanced Micro Devices, Inc."
    return platform(name, *devices, vendor=vendor, version="2.1", suffix="AMD")


def cuda(*devices):
    return platform(
        "NVIDIA CUDA", *devices, vendor="NVIDIA Corporation", version="3.0", suffix="NV"
    )


UHD, XE_MAX = "Intel(R) UHD Graphics 630", "Intel(R) Iris(R) Xe MAX Graphics"
UHD_LUID, XE_MAX_LUID = 0xD1A5, 0xE2B6


def laptop(old=False):
    """The two platforms of a laptop with two Intel GPUs, in the order of Windows' adapters, each
    of which has a library of its own. Old drivers report no identity."""

    def gpu(name, unified, pci, id, luid):
        identity = {} if old else dict(pci=pci, id=id, luid=luid)
        shares = [f"adapter {struct.pack('<Q', luid).hex()}"]
        made = device(name, GPU, INTEL, unified, more=shares, **identity)
        return neo(made, version="2.1" if old else "3.0")

    return [gpu(UHD, True, 0, 0x3E98, UHD_LUID), gpu(XE_MAX, False, 3, 0x4905, XE_MAX_LUID)]


def linux_laptop(old=False):
    """The same on Linux, where one library has both, and lists the discrete one first."""
    return laptop(old)[::-1]


def only_when(condition, script):
    """Puts a condition, such as "if NAME", before each line."""
    return "\n".join(f"{condition} {line}" for line in script.splitlines())


def plug_in(m, address, vendor, id=0x744C, kind=0x030000):
    """Puts a PCI device into the machine's /sys, which must be mounted. Gives its directory."""
    folder = m.mounts["/sys"] / "bus/pci/devices" / address
    for name, value in {"class": kind, "vendor": vendor, "device": id}.items():
        m.write(folder / name, f"{value:#06x}\n")
    return folder
