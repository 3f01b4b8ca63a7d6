"""The Windows DLL and layer in Wine, over Intel's real Linux driver on two simulated GPUs."""

import shutil

from gpus.simulation import Simulation, Unavailable
from harness import Skip, case, same
from harness.registry import registry
from harness.system_loader import unpack_layer
from harness.targets import BUILD

# Debian 12's driver names each GPU by its PCI id.
PCI_IDS = {"intel-igfx": "0x3e92", "intel-dgfx": "0x4905"}


def simulate_laptop(m, system, drivers):
    """Puts the machine on a UHD 630 and an Iris Xe MAX. The simulator is the Linux build's."""
    gpus = ["uhd630@00:02.0", "dg1@03:00.0"]
    try:
        m.simulator = Simulation(m.mkdir("simulated"), BUILD, gpus, system, drivers)
    except Unavailable as reason:
        raise Skip(reason) from None
    # The host's loader, under Wine's opencl.dll, would read these too.
    m.environment.update(OCL_ICD_VENDORS=None, OPENCL_LAYER_PATH=None)


def kinds(names):
    return [next((kind for kind in PCI_IDS if PCI_IDS[kind] in name), name) for name in names]


def intel_driver(m):
    """Gives the bridge, under the name of Intel's Windows driver."""
    simulate_laptop(m, "host", ["intel"])
    m.environment["WINE_OPENCL"] = "n,b"
    return m.write("drivers/igdrcl64.dll", m.built("wine-bridge").read_bytes())


def check_each_preference(m, loader):
    for first, second in ("intel-dgfx", "intel-igfx"), ("intel-igfx", "intel-dgfx"):
        result = m.run("any_loader", loader, CLSHIM_PREFER=first)
        same((result.lines[0], result.err), ("clshim", ""))
        same([kinds(row[1:]) for row in result.rows[1:]], [[first], [second]])


@case("win64")
def the_dll_puts_the_preferred_gpu_first(m):
    m.config(f"[driver intel]\nlibrary = {m.text(intel_driver(m))}")
    check_each_preference(m, m.library)


@case("win64", alone=True)
def the_layer_puts_the_preferred_gpu_first(m):
    """System32 keeps Wine's opencl.dll, which the bridge needs, so the loader stands elsewhere."""
    driver, layer = intel_driver(m), unpack_layer(m, m.mkdir("clshim"))
    loader = shutil.copy(m.built("loader-new"), m.mkdir("system") / "OpenCL.dll")
    enabled = "dword:00000000"
    with registry(m, "Vendors", {driver: enabled}), registry(m, "Layers", {layer: enabled}):
        check_each_preference(m, loader)
