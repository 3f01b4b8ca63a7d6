"""clGetDeviceInfoCLSHIM, and the example that saves a choice with it."""

import os
import shutil
from pathlib import Path

from harness import AMD, BOTH_WAYS, CPU, GPU, INTEL, NVIDIA, Skip
from harness import amd, case, cuda, device, neo, same, simple


def workstation(m):
    m.driver("nvidia", cuda(*(device("twin", GPU, NVIDIA, pci=bus) for bus in (1, 2))))
    m.driver("amd", amd(device("gfx1100", GPU, AMD, pci=3, board="Radeon RX 7900")))
    m.driver("intel", neo(device("iris", GPU, INTEL, unified=True)))
    m.driver("cpu", simple("a cpu, of sorts", CPU))


def listed(m, **variables):
    devices = [entry for one in m.report(**variables)["platforms"] for entry in one["devices"]]
    return [[entry["selector"], entry["kind"], entry["product"]] for entry in devices]


@case(*BOTH_WAYS, each=["on", "off"])
def the_strings_are_those_of_clshim_list(m, probe):
    workstation(m)
    m.environment["CLSHIM_PROBE"] = probe
    for rules in ({}, {}, dict(CLSHIM_HIDE="pci:01:00.0"), dict(CLSHIM_ONLY="driver:intel.icd")):
        same(m.ask("describe", **rules).rows, listed(m, **rules))
    rows = m.ask("describe").rows
    same(rows[2], ["pci:0000:03:00.0", "dgfx", "Radeon RX 7900"])
    same(m.ask(*(f"select={row[0]}" for row in rows)).lines, m.devices())


@case(*BOTH_WAYS)
def bad_arguments_get_their_errors(m):
    m.driver("a", simple("a"))
    same(m.ask("describe-badly").rows, [["5", "0", "-30", "-30", "-30", "-33", "-33"]])


@case("real", "layer")
def real_drivers_get_the_strings_of_clshim_list(m):
    m.simulate("tgl@00:02.0 a770@03:00.0 a770@04:00.0", drivers=["intel", "rusticl"])
    m.environment["RUSTICL_ENABLE"] = "iris"
    rows = m.run("client", "describe").rows
    same(rows, listed(m))
    same(sorted(kind for _, kind, _ in rows), ["dgfx"] * 4 + ["igfx"] * 2)
    same(len({selector for selector, _, _ in rows}), 6)


def marked(result):
    return [line[2:] for line in result.lines if line.startswith("*")]


@case()
def the_picker_finds_its_card_again_when_the_order_changes(m):
    workstation(m)
    same(marked(m.run("picker", "choice")), [])
    same(marked(m.run("picker", "choice", 2)), ["2 twin (dgfx)"])
    same((m.folder / "choice").read_text(), "selector pci:0000:02:00.0\n")
    same(marked(m.run("picker", "choice", CLSHIM_PREFER="amd")), ["3 twin (dgfx)"])
    same(marked(m.run("picker", "choice", CLSHIM_HIDE="pci:02:00.0")), [])
    for number in (0, 6, "2x"):
        assert "No such device" in m.run("picker", "choice", number, status=1).err
    assert "missing" in m.run("picker", "missing/choice", 1, status=1).err


@case("real")
def the_picker_runs_under_another_loader(m):
    workstation(m)
    picker = m.folder / "picker"
    shutil.copy(m.program("picker"), picker)  # where its RPATH leads nowhere
    result = m.run(picker, "choice", status=None)
    loader = m.run("ldd", picker).out.partition("libOpenCL.so.1 => ")[2].split()[0]
    if not os.path.exists(loader) or b"OCL Icd free software" not in Path(loader).read_bytes():
        raise Skip("the system's loader is not ocl-icd")
    number = next(line.split()[0] for line in result.lines if "gfx1100" in line)
    same(marked(m.run(picker, "choice", number)), [f"{number} gfx1100"])
    same(marked(m.run("picker", "choice")), ["3 Radeon RX 7900 (dgfx)"])
