"""What must hold on every real GPU driver. The cases name the drivers, by `check_drivers`."""

import re
from dataclasses import dataclass, field
from functools import wraps

from .hardware import ALL, CPU, DEFAULT, GPU, simple
from .machine import same
from .runner import case, needs

CHECKS = []
on_each_driver = CHECKS.append


@dataclass
class Setup:
    system: str
    drivers: str
    vendor: str
    # Each GPU's model, and a part of its name. The second card is the smaller.
    integrated: tuple
    card: tuple
    second_card: tuple
    variables: dict = field(default_factory=dict)

    def simulate(self, m, first, second):
        m.environment.update(self.variables)
        place = "00:02.0" if first is self.integrated else "02:00.0"
        gpus = f"{first[0]}@{place} {second[0]}@03:00.0"
        return m.simulate(gpus, self.system, self.drivers.split())

    def laptop(self, m):
        return self.simulate(m, self.integrated, self.card)

    def kinds(self, names):
        """Any other name stays as it is."""
        parts = {"igfx": self.integrated[1], "dgfx": self.card[1]}
        return [next((kind for kind in parts if parts[kind] in name), name) for name in names]


def adopt_no_driver(m):
    """The system's other drivers are installed, and a vendor's name or an empty list brings one."""
    m.environment["OCL_ICD_VENDORS"] = "/etc/OpenCL/vendors"


@on_each_driver
def the_devices_are_ocl_icds_with_the_card_first(m, setup):
    sim = setup.laptop(m)
    theirs = sim.under_ocl_icd("list").devices
    cold, warm = m.run("client", "list"), m.run("client", "list")
    for ours in cold, warm, m.run("client", "list", CLSHIM_PROBE="off"), sim.under_layer("list"):
        same(sorted(ours.devices), sorted(theirs))
        same(setup.kinds(ours.devices), ["dgfx", "igfx"])
        assert "clshim" not in ours.err, ours.err


def clinfo_properties(m, *prefix, **variables):
    """For each platform and device, whatever their order."""
    sections = []
    for line in m.run(*prefix, "clinfo", "--raw", **variables).lines:
        name, value = re.fullmatch(r"(?:\[.*?\])?\s*(\S*)\s*(.*)", line).groups()
        if name in ("#PLATFORMS", "CL_PLATFORM_NAME", "CL_DEVICE_NAME"):
            sections.append([])
        # Intel's driver leaves the LUID as it found it: there is none on Linux.
        if name.startswith(("CL_", "#")) and not re.match("CL_ICDL_|CL_DEVICE_LUID_KHR", name):
            sections[-1].append((name, value))
    return sorted(sections)


@on_each_driver
def clinfo_shows_what_it_shows_under_ocl_icd(m, setup):
    needs("clinfo")
    setup.laptop(m)
    theirs = clinfo_properties(m)
    devices = [dict(section) for section in theirs if "CL_DEVICE_NAME" in dict(section)]
    same(sorted(setup.kinds(device["CL_DEVICE_NAME"] for device in devices)), ["dgfx", "igfx"])
    assert all(len(device) > 50 for device in devices), devices
    log = m.folder / "log"
    for prefix, layer in ([m.program("clshim-run")], None), ([], m.layer):
        variables = dict(OPENCL_LAYERS=layer, CLSHIM_LOG="info", CLSHIM_LOG_FILE=log)
        ours = clinfo_properties(m, *prefix, **variables)
        assert "platform 0 is " in log.read_text()
        log.unlink()
        for our_section, their_section in zip(ours, theirs, strict=True):
            same(set(our_section) ^ set(their_section), set())


@on_each_driver
def the_driver_chooses_a_contexts_devices_if_its_order_stands(m, setup):
    sim = setup.simulate(m, setup.card, setup.second_card)
    # Our default device is the first, as rules_pick_each_gpu checks; rusticl's is the last, or all.
    kinds = [GPU, ALL, CPU, *[DEFAULT] * (setup.drivers != "rusticl")]
    commands = [f"context={p},{kind}" for p in ("null", 0) for kind in kinds]
    theirs = sim.under_ocl_icd("list", *commands)
    assert setup.card[1] in theirs.rows[0][1] and setup.second_card[1] in theirs.devices[1], theirs

    def contexts(result):
        rows = result.rows[-len(commands) :]
        # rusticl keeps a context's devices in a set, whose order changes from run to run.
        return dict(zip(commands, map(sorted, rows) if setup.drivers == "rusticl" else rows))

    for ours in m.run("client", "list", *commands), sim.under_layer("list", *commands):
        same(ours.lines[: -len(commands)], theirs.lines[: -len(commands)])
        same(contexts(ours), contexts(theirs))


@on_each_driver
def rules_pick_each_gpu(m, setup):
    sim = setup.laptop(m)
    adopt_no_driver(m)
    commands = ["list", f"devices=null,{DEFAULT}", f"context=null,{DEFAULT}", f"context=0,{GPU}"]
    for rule, expected in [
        (dict(CLSHIM_PREFER=f"{setup.vendor}-igfx"), ["igfx", "dgfx"]),
        (dict(CLSHIM_PREFER=f"{setup.vendor}-dgfx"), ["dgfx", "igfx"]),
        (dict(CLSHIM_ONLY="igfx"), ["igfx"]),
        (dict(CLSHIM_HIDE="igfx"), ["dgfx"]),
        (dict(CLSHIM_ONLY="gpu+local-rank", LOCAL_RANK=1), ["igfx"]),
    ]:
        for result in m.run("client", *commands, **rule), sim.under_layer(*commands, **rule):
            *platforms, default, default_context, context = result.rows
            same((rule, setup.kinds(n for row in platforms for n in row[1:])), (rule, expected))
            same((rule, setup.kinds(default + default_context)), (rule, expected[:1] * 2))
            assert expected[0] in setup.kinds(context), (rule, result)
            assert set(setup.kinds(context)) <= set(expected), (rule, result)


def programs_that_opened_a_gpu(sim):
    return {program for program, _ in sim.opened()}


@on_each_driver
def a_warm_start_makes_no_probe(m, setup):
    sim = setup.laptop(m)
    cold = m.run("client", "list")
    same(programs_that_opened_a_gpu(sim), {"clshim-probe", "client"})
    same(m.run("client", "list", UNRELATED="variable").out, cold.out)
    same(programs_that_opened_a_gpu(sim), {"client"})


@on_each_driver
def the_devices_follow_a_node_that_closes_and_opens(m, setup):
    sim = setup.laptop(m)
    adopt_no_driver(m)
    both = m.run("client", "list").devices
    sim.close("dri/renderD129")
    theirs = sim.under_ocl_icd("list").devices
    assert "dgfx" not in setup.kinds(theirs), theirs
    same(m.run("client", "list").devices, theirs)
    (sim.dev / "dri/renderD129").chmod(0o666)
    same(m.run("client", "list").devices, both)


@on_each_driver
def a_makers_driver_whose_gpus_are_all_hidden_stays_closed(m, setup):
    sim = setup.laptop(m)
    m.driver("mock", simple("a processor", CPU))
    # Mesa's drivers are for every maker's GPUs, and for the CPU too.
    is_mesa = setup.drivers in ("rusticl", "mesa")
    for rule in ("gpu", "pci:00:02.0, pci:03:00.0"):
        same(m.run("client", "list", CLSHIM_HIDE=rule).devices, ["a processor"])
        same(bool(sim.opened()), is_mesa)


def check_drivers(*setups):
    for check in CHECKS:
        for setup in setups:
            bound = wraps(check)(lambda m, *_, check=check, setup=setup: check(m, setup))
            case("real", each=[(setup.system, setup.drivers, setup.vendor)])(bound)
