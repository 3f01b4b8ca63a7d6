"""Mesa's two drivers share their first probe, and that changes nothing that a program gets."""

from harness import CPU, case, same, simple
from harness.clock import fast_clock

CLOVER, RUSTICL = "libMesaOpenCL", "libRusticlOpenCL"


def mesa(m, **scripts):
    """Both drivers and a third. Each has a device of its own name, after the lines given for it."""
    for name in (CLOVER, RUSTICL):
        m.driver(name, *scripts.get(name, []), simple(name))
    m.driver("other", simple("other", CPU))


def probes(m, **variables):
    """Runs a program, and returns the drivers that each of its probes loaded."""
    m.journal()
    program = m.ask("process", "list", **variables).lines[0]
    loaded = {}
    for process, name, stage in m.journal():
        if stage == "load" and process != program:
            loaded.setdefault(process, []).append(name)
    return sorted(loaded.values())


@case()
def one_probe_passes_both(m):
    mesa(m)
    same(probes(m), [[CLOVER, RUSTICL], ["other"]])
    same(probes(m), [])
    same(probes(m, CLSHIM_HIDE="clover"), [])


@case("native")
def a_hidden_one_stays_closed(m):
    mesa(m)
    same(probes(m, CLSHIM_HIDE="clover"), [[RUSTICL], ["other"]])
    same(probes(m), [[CLOVER]])


@case("native")
def each_is_timed_alone_under_a_timeout(m):
    mesa(m)
    same(probes(m, CLSHIM_PROBE_TIMEOUT=60), [[CLOVER], [RUSTICL], ["other"]])


@case("native")
def two_builds_of_one_driver_are_probed_apart(m):
    for folder in ("a", "b"):
        m.driver(f"{folder}/{RUSTICL}", simple(folder))
    same(probes(m), [[RUSTICL], [RUSTICL]])


@case(each=[(RUSTICL, "load"), (RUSTICL, "devices"), (CLOVER, "platforms"), (CLOVER, "devices")])
def a_crash_costs_only_the_driver_that_crashed(m, bad, stage):
    mesa(m, **{bad: [f"on {stage} crash"]})
    good = CLOVER if bad == RUSTICL else RUSTICL
    result = m.run("client", "list")
    same((result.devices, result.err.count("\n")), ([good, "other"], 1))
    assert bad in result.err and good not in result.err, result
    same(probes(m, CLSHIM_LOG="off"), [[bad], [bad]])


@case("native")
def the_second_is_probed_when_the_first_has_no_platform(m):
    mesa(m, **{CLOVER: ["platforms-error -1001"], RUSTICL: ["on devices crash"]})
    same(m.run("client", "list").devices, ["other"])


@case("native")
def a_variable_that_the_second_reads_has_it_probed_again(m):
    mesa(m, **{RUSTICL: ["if BREAK on devices crash"]})
    same(m.devices(), [RUSTICL, CLOVER, "other"])
    same(m.run("client", "list", BREAK=1).devices, [CLOVER, "other"])


@case("native", each=[(CLOVER, "devices"), (RUSTICL, "platforms")])
def the_warning_names_the_one_that_is_slow(m, slow, stage):
    started, alarm = m.folder / "started", m.folder / "ten-minutes"
    mesa(m, **{slow: [f"on {stage} create {started}", f"on {stage} await {alarm}"]})
    result = m.run("client", "list", CLOCK_START=started, **fast_clock(m, alarm))
    same(result.devices, [RUSTICL, CLOVER, "other"])
    waiting = f"still waiting for driver {slow} ({m.folder}/drivers/{slow}.so), which is listing"
    assert f"{waiting} {stage}" in result.err, result


@case("real")
def real_mesa_passes_in_one_probe_and_gives_the_same_devices(m):
    m.simulate("navi21@03:00.0", drivers=["mesa", "rusticl"])
    m.environment.update(RUSTICL_ENABLE="llvmpipe", XDG_CACHE_HOME=m.home)
    expected = m.devices(CLSHIM_PROBE="off")
    same(len(expected), 2)
    traces = m.mkdir("traces")  # the dynamic linker writes one file for each process
    m.environment.update(LD_DEBUG="files", LD_DEBUG_OUTPUT=traces / "process", CLSHIM_LOG="debug")
    for outcome in ("probed", "has passed before"):
        result = m.run("client", "list")
        same((result.devices, result.err.count(f": {outcome}\n")), (expected, 2))
        same(sum("clshim-probe" in trace.read_text() for trace in traces.iterdir()), 1)
