"""The layer is loaded into every program, so it must harm none."""

import shutil
from contextlib import contextmanager

from cases.windows import system
from harness import BOTH_WAYS, CPU, case, same, simple
from harness.registry import registry
from harness.system_loader import SYSTEM_LOADER, system_loader, unpack_layer


@contextmanager
def under_system_loader(m, *drivers):
    """Gives a function that runs a program on Windows, with the layer registered."""
    layer = unpack_layer(m, m.mkdir("layer"))
    with system_loader(m, *drivers), registry(m, "Layers", {layer: "dword:00000000"}):
        yield lambda **more: m.run("any_loader", SYSTEM_LOADER, CLSHIM_CONFIG=None, **more)


def listed_by(m):
    """The drivers that have been asked for their devices, and in how many processes."""
    asked = [(pid, name) for pid, name, stage in m.journal() if stage == "devices"]
    return sorted({name for _, name in asked}), len({pid for pid, _ in asked})


@case("layer", each=["crash", "hang"])
def a_driver_that_fails_as_it_lists_devices_is_left_out(m, fault):
    m.driver("bad", f"on devices {fault}", simple("bad"))
    m.driver("good", simple("good", CPU))
    # Unless it is told not to, ocl-icd would itself list the devices, to sort the platforms.
    m.environment.update(OCL_ICD_PLATFORM_SORT="none", CLSHIM_PROBE_TIMEOUT=2)
    result = m.run("client", "list")
    same(result.devices, ["good"])
    assert "while listing devices" in result.err, result
    m.journal()
    same(m.run("client", "list").devices, ["good"])
    same(listed_by(m)[0], ["bad", "good"])


@case("layer")
def switched_off_it_passes_calls_on_and_asks_no_driver(m):
    m.driver("a", simple("a", CPU))
    m.driver("b", simple("b"))
    m.environment.update(OCL_ICD_PLATFORM_SORT="none", CLSHIM_HIDE="cpu")
    loader = "/usr/lib/x86_64-linux-gnu/libOpenCL.so.1"
    plain = m.run("any_loader", loader, OPENCL_LAYERS=None)
    stages = [entry[1:] for entry in m.journal()]
    for config, value in [("", "off"), ("layer = off", None), ("[app any_*]\nlayer = off", None)]:
        m.config(config)
        same(m.run("any_loader", loader, CLSHIM_LAYER=value), plain)
        same([entry[1:] for entry in m.journal()], stages)
    m.config("layer = off\n[app any_loader]\nlayer = on")
    same(m.run("any_loader", loader).lines, ["clshim", "b\tb"])
    assert len(m.passes()) == 2


@case("windows", alone=True)
def under_the_systems_loader_it_probes_and_can_be_switched_off(m):
    drivers = [
        m.mock("a", simple("a", CPU)),
        m.mock("b", "if FAULT on devices crash", simple("b")),
        m.mock("c", "if FAULT on devices hang", simple("c")),
    ]
    with under_system_loader(m, *drivers) as run:
        m.write("layer/clshim.conf", "probe_timeout = 2")
        result = run(FAULT=1, FAKE_ELEVATED=1)
        same((result.lines, m.passes()), (["clshim", "a\ta"], []))
        assert "crashed" in result.err and "hung" in result.err, result
        assert "CLSHIM_PROBE" not in result.err, "an elevated program ignores that variable"

        m.write("layer/clshim.conf", "")
        for processes in (4, 1):
            m.journal()
            same((run().devices, listed_by(m)[1]), (["b", "c", "a"], processes))

        m.write("layer/clshim.conf", "[app any_loader]\nlayer = off")
        same((run().lines, listed_by(m)[1]), (["other", "a\ta", "b\tb", "c\tc"], 1))
        same(run(CLSHIM_LAYER="on").devices, ["b", "c", "a"])
        m.write("layer/clshim.conf", "")
        same(run(CLSHIM_LAYER="off").lines[0], "other")


def costly_questions(m, run):
    """Whether they are asked: as things are, for two rules, and of two GPUs that come first."""
    mark, asked = m.folder / "mark", []
    for variables in [
        dict(COSTLY_PAIR=1),
        dict(CLSHIM_PREFER="clon12"),
        dict(CLSHIM_PREFER="dgfx"),
        dict(CLSHIM_PREFER="clon12", COSTLY_PAIR=1),
    ]:
        assert "costly" in run(COSTLY_MARK=mark, **variables).devices
        asked.append(mark.exists())
        mark.unlink(missing_ok=True)
    same(asked, [False, False, True, True])


def costly_and_native(m):
    return m.mock("costly", template="costly_driver"), m.mock("native", simple("native"))


@case(*BOTH_WAYS)
def openclon12_makes_no_direct3d_device_unless_the_order_needs_it(m):
    for library in costly_and_native(m):
        m.register(library.stem, library)
    costly_questions(m, lambda **variables: m.ask("list", **variables))


@case("win64", alone=True)
def nor_does_it_under_the_systems_loader(m):
    with under_system_loader(m, *costly_and_native(m)) as run:
        costly_questions(m, run)


@case("win64", alone=True)
def a_direct3d_device_that_a_rule_needs_is_tried_in_the_probe_first(m):
    with under_system_loader(m, *costly_and_native(m)) as run:
        for _ in ("cold", "warm"):
            same(run(COSTLY_CRASH=1).devices, ["native", "costly"])
            same(run(COSTLY_CRASH=1, CLSHIM_PREFER="dgfx").devices, ["native"])


@case("windows", alone=True)
def an_elevated_probe_takes_no_dll_from_the_users_path_or_folder(m):
    planted = m.mock("user/planted", simple("planted"))
    with under_system_loader(m, m.mock("a", "on devices open planted.dll", simple("a"))) as run:
        # Wine does not keep the machine's PATH apart from the user's.
        shutil.copy(m.bin / "scripted-probe.exe", m.folder / "layer/clshim-probe.exe")
        system(m, ("path", "C:\\elsewhere"))
        for place in (dict(cwd=planted.parent), dict(WINEPATH=planted.parent)):
            same(run(FAKE_ELEVATED=1, **place).devices, ["a"])
            # The program's own search is its own affair.
            same([name for _, name, stage in m.journal() if stage == "load"].count("planted"), 1)
