"""The layer under Debian's ocl-icd. The cases on rules and machines run that way too."""

import re
import shutil
import sys
from pathlib import Path

from harness import CPU, ROOT, Skip, case, device, needs, platform, same, simple
from harness.installed import make

SYSTEM_LOADER = "/usr/lib/x86_64-linux-gnu/libOpenCL.so.1"
COUNT_PLATFORMS = """
import _ctypes, ctypes, sys
for step in sys.argv[1:]:
    if step == "close":
        _ctypes.dlclose(loader._handle)
        continue
    loader, count = ctypes.CDLL(step), ctypes.c_uint()
    loader.clGetPlatformIDs(0, None, ctypes.byref(count))
    print(count.value)
"""


def two_devices(m):
    m.driver("a", simple("a"))
    m.driver("b", simple("b", CPU))


@case("layer")
def app_sections_the_null_platform_and_the_log_file(m):
    two_devices(m)
    m.config("[app client*]\nonly = cpu\nlog = info\nlog_file = log\n[app other]\nonly = gpu")
    result = m.ask("null-platform", "devices=null,1", "context=null,1", "list")
    same(result.lines, ["b", "b", "b", "b\tb"])
    assert re.search(r"client-for-layer\[\d+\]: .* context on b\n", (m.folder / "log").read_text())


@case("layer")
def with_everything_hidden_null_stands_for_nothing(m):
    two_devices(m)
    commands = ["platforms", "null-platform", "devices=null,4", "context=null,4"]
    same(
        m.ask(*commands, CLSHIM_HIDE="driver:*").lines, ["error -1001, count 0", *["error -32"] * 3]
    )


@case("layer")
def a_driver_goes_by_its_library_its_icd_file_and_its_section(m):
    m.register("vendor", m.mock("libpocl", simple("a", CPU)))
    m.register("twice", m.folder / "drivers/libpocl.so")
    m.driver("b", simple("b"))
    for selector in ("pocl", "driver:libpocl", "driver:vendor.icd"):
        same(m.devices(CLSHIM_ONLY=selector), ["a"])
    m.config("[driver vendor]\npriority = 1")
    same(m.devices(), ["a", "b"])
    m.config("[driver vendor]\nenabled = no")
    same(m.devices(), ["b"])


@case("layer")
def sixty_four_threads_make_the_first_call(m):
    m.driver(
        "slow", "fragile", "on devices sleep 100", platform("p", device("x", CPU), device("y"))
    )
    same(m.ask("race").rows, [["y"] * 64])


@case("suite", "tsan")
def under_clshim_it_does_nothing(m):
    two_devices(m)
    m.driver("c", simple("c", CPU))
    commands = ["race", "list", "select=cpu", "context=null,1"]
    rules = dict(CLSHIM_HIDE="nth:0", CLSHIM_LOG="info", CLSHIM_PROBE="off")
    plain = m.run("client", *commands, **rules)
    layered = m.run("client", *commands, OPENCL_LAYERS=m.layer, **rules)
    same((layered.out, plain.rows[1:3]), (plain.out, [["b", "b"], ["c", "c"]]))
    line = f"clshim: layer {m.text(m.layer)} is left out: clshim applies the rules itself"
    same(sorted(layered.err.splitlines()), sorted([*plain.err.splitlines(), line]))


@case("layer")
def above_a_copy_of_itself_it_does_nothing(m):
    two_devices(m)
    layers = [m.layer, shutil.copy(m.layer, m.folder / "copy.so")]
    same(m.devices(OPENCL_LAYERS=layers, CLSHIM_HIDE="nth:0"), ["b"])


def count_platforms(m, *steps):
    """In one process. Each step opens a loader or, with "close", closes the last."""
    two_devices(m)
    return m.run(Path(sys.executable), "-c", COUNT_PLATFORMS, *steps, CLSHIM_ONLY="cpu")


@case("layer")
def the_rules_hold_when_the_loader_is_closed_and_opened_again(m):
    result = count_platforms(m, SYSTEM_LOADER, "close", SYSTEM_LOADER, "close", SYSTEM_LOADER)
    same((result.lines, result.err), (["1"] * 3, ""))


@case("layer")
def clshim_leaves_it_to_another_loader_in_the_process(m):
    result = count_platforms(m, m.library, SYSTEM_LOADER)
    same((result.lines, result.err), (["1"] * 2, ""))


@case("layer")
def it_says_that_it_cannot_serve_a_second_loader(m):
    result = count_platforms(m, SYSTEM_LOADER, shutil.copy(SYSTEM_LOADER, m.folder / "second.so"))
    same(result.lines, ["1", "2"])
    assert "the rules do not reach this process's second OpenCL loader" in result.err


@case("native")
def it_exports_only_the_layer_interface(m):
    names = [line.split()[-1] for line in m.run("nm", "-D", "--defined-only", m.layer).lines]
    same(names, ["clDeinitLayer", "clGetLayerInfo", "clInitLayer", "clInitLayerWithProperties"])


@case("layer", each=[("pocl", "Portable Computing Language"), ("rusticl", "rusticl")])
def clinfo_and_pyopencl_follow_an_installed_copy(m, rule, name):
    needs("clinfo")
    if not Path("/usr/lib/python3/dist-packages/pyopencl").exists():
        raise Skip("python3-pyopencl is not installed")
    make(m, "install", DESTDIR=m.folder, PREFIX="/tree")
    m.use_real_drivers()
    m.environment["OPENCL_LAYERS"] = m.folder / "tree/lib/clshim/libclshim-layer.so"
    out = m.run("clinfo", CLSHIM_ONLY=rule).out
    assert re.search(rf"Number of platforms +1\n +Platform Name +{name}\n", out), out
    assert re.search(r"ICD loader Name +OpenCL ICD Loader", out), out
    assert m.passes(), "the layer did not find the probe"
    squares = ROOT / "tests/compat/programs/pyopencl_squares.py"
    same(
        m.run(Path("/usr/bin/python3"), squares, "DEFAULT", CLSHIM_PREFER=rule).rows,
        [[name, "1024"]],
    )
