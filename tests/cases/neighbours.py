"""No program waits for another, or inherits its trouble."""

import signal

from harness import CPU, Skip, case, same, simple


def gets(m, program, devices=("a",)):
    result = m.finish(program)
    same((result.devices, result.err), (list(devices), ""))


def fill_the_disk(m):
    """The cache's folders can be made, but no file gets a byte."""
    full = "mount -t tmpfs -o size=4k none $HOME && head -c 4096 /dev/zero >$HOME/rest"
    return [*m.unshare(), "sh", "-c", f'{full} && exec "$@"', "-"]


@case(each=["alike", "own masks", "no cache"], alone=True)
def cold_ranks_all_probe_at_once(m, how):
    gate, ranks = m.folder / "gate", range(8 if m.windows else 24)
    m.driver("a", f"in-probe on platforms await {m.text(gate)}", simple("a"))
    if how == "no cache":
        m.write(m.cache, "a file where the folder would be")
    programs = [m.start("client", "list", GPU_DEVICE_ORDINAL=n * (how != "alike")) for n in ranks]
    m.await_stage("platforms", len(ranks))
    gate.touch()
    for program in programs:
        gets(m, program)
    same(m.markers(), [])
    same(m.probes(GPU_DEVICE_ORDINAL=0), ["a"] * (how == "no cache"))


@case("native")
def a_full_disk_costs_a_probe_and_nothing_else(m):
    m.mount("/mnt")  # skips where there are no namespaces
    m.driver("a", simple("a"))
    m.driver("bad", "on load crash")
    listing = '"$@" && find $HOME/.cache -type f -size +0'
    result = m.run("client", "list", through=[*fill_the_disk(m), "sh", "-c", listing, "-"])
    same((result.lines, "driver bad" in result.err), (["a\ta"], True))


@case()
def a_neighbour_that_hangs_on_another_gpu_holds_nobody_up(m):
    m.driver("a", "if GPU_STUCK on platforms hang", simple("a"))
    neighbour = m.start("client", "list", GPU_STUCK=1)
    m.await_stage("platforms")
    same((m.devices(), neighbour.poll()), (["a"], None))


@case()
def nobody_waits_out_another_programs_longer_timeout(m):
    m.driver("a", "on platforms hang")
    patient = m.start("client", "list", CLSHIM_PROBE_TIMEOUT=100)
    m.await_stage("platforms")
    assert "hung for 3 s" in m.run("client", "list", CLSHIM_PROBE_TIMEOUT=3, timeout=50).err
    assert patient.poll() is None


@case("linux")
def a_neighbours_crash_is_its_own(m):
    gate = m.folder / "gate"
    crash = "if-unseen SANDBOXED on platforms raise 31"
    m.driver("a", f"in-probe on load await {gate}", crash, simple("a"))
    programs = [m.start("client", "list", SANDBOXED=sandboxed) for sandboxed in (1, None)]
    m.await_stage("load", 2)
    gate.touch()
    assert "SIGSYS" in m.finish(programs[0]).err
    gets(m, programs[1])
    same(m.devices(), ["a"])


@case("linux", each=["clshim-list", "Ctrl-C"])
def ctrl_c_costs_each_environment_one_probe_and_clshim_list_none(m, event):
    stick = m.folder / "stick"
    m.driver("a", "if MASK icd2", f"if-file {stick} on platforms hang", simple("a"))
    same([m.probes(MASK=mask) for mask in (1, 2)], [["a"]] * 2)
    if event == "Ctrl-C":
        stick.touch()
        program = m.start("client", "list", MASK=1)
        m.await_stage("platforms")
        program.send_signal(signal.SIGTERM)
        m.finish(program, status=-signal.SIGTERM)
        stick.unlink()
    else:
        m.run("clshim-list", MASK=1)
    again = ["a"] * (event == "Ctrl-C")
    same([m.probes(MASK=mask) for mask in (2, 1, 2, 1)], [again, again, [], []])


@case("native")
def a_container_that_restarts_with_the_same_process_id_dies_once(m):
    broken = m.folder / "broken"
    m.driver("a", f"if-file {broken} on platforms crash", simple("a"))
    m.driver("b", simple("b", CPU))
    container = [*m.unshare(), "-pf", "--mount-proc", "sh", "-c", '"$@"; exit $?', "-"]
    if m.run(*container, "true", status=None).status:
        raise Skip("needs a PID namespace")
    same(m.run("client", "list", through=container).devices, ["a", "b"])
    broken.touch()
    runs = [m.run("client", "list", through=container, status=None) for _ in range(2)]
    same([run.status for run in runs], [128 + signal.SIGSEGV, 0])
