"""Windows programs in sid's Wine, on DXVK's Direct3D 11 and Intel's drivers for two simulated GPUs.

clshim is the program's OpenCL.dll ("dll"), or a layer under the mock loader ("layer") or under the
Khronos loader that COMPAT_KHRONOS_DLL names ("khronos"). docs/testing.md says what is real.
"""

import os
import shutil
from contextlib import contextmanager
from pathlib import Path

from cases.wine_drivers import simulate_laptop
from harness import Skip, case, same, wait_until
from harness.machine import written_to
from harness.targets import BUILD

WINE, WIN64 = BUILD / "direct3d", BUILD / "win64"
PYTHON = BUILD / "windows-python/python.exe"
SCRIPT = Path(__file__).parent / "programs/ctypes_context.py"
WAYS = ["dll", "layer", "khronos"]
KHRONOS_KEY = "HKLM\\SOFTWARE\\Khronos"
UHD, XE_MAX = "Intel(R) UHD Graphics 630", "Intel(R) Iris(R) Xe MAX Graphics"
NOT_FOUND = "clGetDeviceIDsFromD3D11KHR: -1"


def windows_path(path):
    return "Z:" + str(path).replace("/", "\\")


def wine(m, program, *arguments, **more):
    words = [windows_path(w) if isinstance(w, Path) else w for w in (program, *arguments)]
    return m.run(WINE / "wine", *words, **more)


def register(m, key, library):
    value = ["/v", library, "/t", "REG_DWORD", "/d", "0"]
    wine(m, "reg", "add", f"{KHRONOS_KEY}\\OpenCL\\{key}", *value, "/f")


def loader_for(way):
    if way != "khronos":
        return WIN64 / {"dll": "OpenCL.dll", "layer": "tests/loader-new.dll"}[way]
    if not os.environ.get("COMPAT_KHRONOS_DLL"):
        raise Skip("COMPAT_KHRONOS_DLL names no loader")
    return os.environ["COMPAT_KHRONOS_DLL"]


@contextmanager
def running_wine(m):
    """Wine's server, and an X server of its own, without which Wine offers no Vulkan."""
    screen = m.start("Xvfb", "-nolisten", "tcp", "-extension", "GLX", "-displayfd", 1)
    try:
        number = wait_until(lambda: written_to(screen.streams[0]).strip())
        m.environment.update(DISPLAY=f":{int(number)}", XDG_RUNTIME_DIR=m.home)
        m.run(WINE / "wineserver", "-p")
        yield
    finally:
        m.run(WINE / "wineserver", "-k", status=None)
        m.run(WINE / "wineserver", "-w")
        screen.terminate()
        screen.wait()


@contextmanager
def windows_laptop(m, way):
    """Gives a folder with the sample and a loader. Wine runs until the block ends."""
    if not (WINE / "ready").exists():
        raise Skip("Wine with DXVK is not set up; `make compat` does that")
    folder, driver = m.mkdir("app"), m.mkdir("drivers") / "igdrcl64.dll"
    shutil.copy(loader_for(way), folder / "OpenCL.dll")
    shutil.copy(WIN64 / "tests/direct3d-bridge.dll", driver)
    for name in "tests/direct3d_sample.exe", "clshim-probe.exe", "clshim-layer.dll":
        shutil.copy(WIN64 / name, folder)
    simulate_laptop(m, "sid", ["intel", "intel_legacy1"])
    with running_wine(m):
        # The previous case has left its values.
        wine(m, "reg", "delete", KHRONOS_KEY, "/f", status=None)
        register(m, "Vendors", driver)
        if way != "dll":
            register(m, "Layers", folder / "clshim-layer.dll")
        yield folder


def run_sample(m, folder, switch, **variables):
    result = wine(m, folder / "direct3d_sample.exe", switch, status=None, **variables)
    assert result.status == (0 if result.out.strip() in (UHD, XE_MAX) else 1), result
    return result


def both_switches(m, folder, **variables):
    return [run_sample(m, folder, switch, **variables).out.strip() for switch in ("-iGfx", "-dGfx")]


@case("real", each=WAYS, alone=True)
def with_follow_both_switches_get_their_gpu(m, way):
    with windows_laptop(m, way) as folder:
        for first in "intel-dgfx", "intel-igfx":
            rules = dict(CLSHIM_SHARING="follow", CLSHIM_PREFER=first)
            same(both_switches(m, folder, **rules), [UHD, XE_MAX])


@case("real", each=WAYS, alone=True)
def with_no_setting_one_switch_fails_and_the_log_names_the_cure(m, way):
    with windows_laptop(m, way) as folder:
        working = run_sample(m, folder, "-dGfx", CLSHIM_LOG="info")
        failing = run_sample(m, folder, "-iGfx", CLSHIM_LOG="info")
    same((working.lines, failing.lines), ([XE_MAX], [NOT_FOUND]))
    assert "sharing = follow" in failing.err, failing
    assert "sharing = follow" not in working.err, working


@case("real", each=WAYS, alone=True)
def a_hidden_gpu_is_never_offered(m, way):
    with windows_laptop(m, way) as folder:
        m.environment["CLSHIM_SHARING"] = "follow"
        same(both_switches(m, folder, CLSHIM_HIDE="igfx"), [NOT_FOUND, XE_MAX])
        same(both_switches(m, folder, CLSHIM_ONLY="igfx"), [UHD, NOT_FOUND])


@case("real", each=WAYS, alone=True)
def a_program_built_with_msvc_follows_the_rules(m, way):
    if not PYTHON.exists():
        raise Skip("Python for Windows is not there; `make compat` fetches it with micromamba")
    config = m.write("clshim.conf", f"[app {SCRIPT.name}]\nprefer = intel-igfx\n")
    with windows_laptop(m, way) as folder:
        for rules, expected in [
            (dict(CLSHIM_PREFER="intel-dgfx"), XE_MAX),
            (dict(CLSHIM_PREFER="intel-igfx"), UHD),
            (dict(CLSHIM_CONFIG=windows_path(config)), UHD),
        ]:
            compiler, device = wine(m, PYTHON, SCRIPT, folder / "OpenCL.dll", **rules).lines
            same((compiler.split()[0], device), ("MSC", expected))
