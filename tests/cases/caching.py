"""When the cache saves a probe, and its files."""

import os
import re
import shutil
import time

from cases.windows import system
from harness import CPU, Skip, case, device, needs, only_when, platform, same, simple


def driver_with_a_switch(m, condition):
    return m.driver("a", platform("a", device("always"), only_when(condition, device("extra"))))


@case("linux")
def only_the_variables_that_the_driver_reads_count(m):
    driver_with_a_switch(m, "if ENABLE_IT")
    same(m.probes(ENABLE_IT="hunter2"), ["a"])
    same(m.probes(), ["a"])
    same((len(m.devices(ENABLE_IT="hunter2")), len(m.devices())), (2, 1))
    same((m.probes(ENABLE_IT="hunter2"), m.probes(ENABLE_IT="")), ([], ["a"]))
    for file in m.cache.glob("*/*"):
        assert b"hunter" not in file.read_bytes() and b"drivers" not in file.read_bytes()


@case()
def it_is_warm_in_another_terminal_venv_or_job(m):
    driver_with_a_switch(m, "if ENABLE_IT")
    m.run("clshim-list")
    others = dict(PATH=os.environ["PATH"] + ":/venv/bin", VIRTUAL_ENV="/venv", HOSTNAME="node7")
    same(m.probes(OMPI_COMM_WORLD_LOCAL_RANK=3, JPY_PARENT_PID=9, NEVER_HEARD_OF=1, **others), [])


@case("native")
def it_is_warm_under_clshim_run_and_with_a_larger_stack(m):
    m.driver("a", simple("a"))
    m.run("clshim-list")
    same(m.probes(through=[m.program("clshim-run"), "--prefer=gpu"]), [])
    same(m.probes(through=["prlimit", f"--stack={4 << 20}"]), [])
    same(m.probes(LD_LIBRARY_PATH=m.home), ["a"])


@case()
def amds_variables_count_though_no_read_is_seen(m):
    driver_with_a_switch(m, "if-unseen GPU_DEVICE_ORDINAL")
    same((m.probes(), m.probes(GPU_DEVICE_ORDINAL=0), m.probes()), (["a"], ["a"], []))


@case("native")
def a_pass_outlasts_time_and_a_reboot(m):
    """After a reboot, a file may have other numbers, and the limit on tasks differs a little."""
    library = m.driver("a", simple("a"))
    boot = m.write(m.mount("/proc/sys/kernel/random") / "boot_id", "one boot")
    same(m.probes(through=["prlimit", "--nproc=30001"]), ["a"])
    m.let_time_pass(5 * 365 * 24 * 60)
    boot.write_text("another")
    os.rename(shutil.copy2(library, m.folder / "copy"), library)
    m.driver("b", simple("b"))
    same([m.probes(through=["prlimit", "--nproc=30007"]) for _ in "12"], [["b"], []])


@case("native")
def another_kernel_is_a_miss(m):
    needs("setarch")
    m.driver("a", simple("a"))
    older = ["setarch", "--uname-2.6"]
    same([m.probes(), m.probes(through=older), m.probes()], [["a"], ["a"], []])


@case("native")
def a_library_that_is_missing_is_probed_once_and_again_when_it_comes(m):
    m.register("a", "libcomes.so")
    m.environment.update(LD_LIBRARY_PATH=m.mkdir("drivers"), CLSHIM_LOG="debug")
    same([": probed" in m.run("client", "list").err for _ in "12"], [True, False])
    m.mock("libcomes", "on platforms crash")
    assert "SIGSEGV" in m.run("client", "list").err


@case("native", each=["libpocl", "other"])
def a_warm_start_makes_at_most_four_calls_that_write(m, last):
    needs("strace")
    for name in "abc":
        m.driver(name, simple(name))
    m.driver(last, simple("d", CPU))
    m.devices()
    trace = m.run("client", "list", through=["strace", "-y", "-e", "trace=%file,%desc"]).err
    writing = re.compile(r"O_WRONLY|O_RDWR|^(write|unlink|rename|mkdir|rmdir|utime|futime|ftrunc)")
    calls = [call for call in trace.splitlines() if str(m.home) in call and writing.search(call)]
    same(len(calls), 4 if last == "libpocl" else 2)


@case()
def a_replaced_driver_is_probed_again(m):
    m.driver("a", simple("a"))
    same((m.probes(), m.probes()), (["a"], []))
    time.sleep(0.02)
    m.driver("a", "on platforms crash")
    same(m.run("client", "list").devices, [])


@case()
def a_crash_is_confirmed_and_not_remembered(m):
    library = m.driver("a", "on platforms crash")
    same((m.probes(), m.probes()), (["a", "a"],) * 2)
    m.script(library, simple("a"))
    same(m.devices(), ["a"])


@case(each=["load abort", "platforms crash", "devices crash"])
def a_driver_that_starts_to_crash_takes_down_one_process(m, fault):
    library = m.driver("a", simple("a"))
    m.driver("b", simple("b"))
    same(m.devices(), ["a", "b"])
    m.script(library, f"on {fault}", simple("a"))
    assert m.run("client", "list", status=None).status != 0
    same([m.run("client", "list").devices for _ in range(2)], [["b"]] * 2)
    m.script(library, simple("a"))
    same((m.probes(), m.probes()), (["a"], []))


@case("native")
def it_takes_one_process_even_if_nothing_has_reaped_that_one(m):
    library = m.driver("a", simple("a"))
    m.driver("b", simple("b"))
    m.devices()
    m.script(library, "on devices crash", simple("a"))
    first = m.start("client", "list")
    os.waitid(os.P_PID, first.pid, os.WEXITED | os.WNOWAIT)
    same(m.run("client", "list").devices, ["b"])
    assert m.finish(first, status=None).status != 0


@case("linux")
def it_takes_one_process_whichever_environment_the_next_has(m):
    library = driver_with_a_switch(m, "if MASK")
    same([m.probes(MASK=mask) for mask in (1, 2)], [["a"]] * 2)
    m.script(library, "if MASK on devices crash", simple("a"))
    assert m.run("client", "list", MASK=1, status=None).status != 0
    same(m.devices(), ["a"])
    for mask in (2, 1):
        assert "driver a" in m.run("client", "list", MASK=mask).err


@case()
def clshim_list_spares_the_next_program_that_crash(m):
    library = m.driver("a", simple("a"))
    m.devices()
    m.script(library, "on platforms crash")
    m.run("clshim-list", status=1)
    assert "driver a" in m.run("client", "list").err


@case()
def a_marker_that_is_a_minute_old_costs_a_probe_and_nothing_more(m):
    gate = m.folder / "gate"
    m.driver("a", f"if-unseen WAIT on platforms await {m.text(gate)}", simple("a"))
    m.devices()
    m.journal()
    stuck = m.start("client", "list", WAIT=1)
    m.await_stage("platforms")
    (marker,) = m.markers()
    same(m.probes(), [])
    process, second = marker.stem.split("-")
    marker.rename(marker.with_stem(f"{process}-{int(second) - 61}"))
    same((m.probes(), m.probes(), m.markers()), (["a"], [], []))
    gate.touch()
    same(m.finish(stuck).devices, ["a"])


@case()
def damaged_files_cost_a_probe_at_most(m):
    m.driver("a", simple("a", CPU))
    m.driver("b", simple("b"))
    m.devices()
    for content in (b"", b"\xff" * 99 + b"\0=\n", b"x\n" * 200_000):
        m.write(m.passes()[0].with_name("junk.marker"), "")
        for file in m.cache.glob("*/*"):
            file.write_bytes(content)
        same((m.devices(), m.probes()), (["b", "a"], []))


@case("native")
def what_another_user_owns_is_ignored(m):
    if os.geteuid():
        raise Skip("only root can give a file away")
    m.driver("a", simple("a"))
    m.devices()
    os.chown(m.cache, 65534, 65534)
    same((m.probes(), m.probes()), (["a"], ["a"]))
    home = m.mkdir("their-home")
    os.chown(home, 65534, 65534)
    same((m.probes(HOME=home), list(home.iterdir())), (["a"], []))


@case("native")
def a_new_gpu_node_or_a_lower_limit_is_a_miss(m):
    m.driver("a", simple("a"))
    nodes = m.mount("/dev")
    m.write(nodes / "null", "")
    same((m.probes(), m.probes()), (["a"], []))
    node = m.write(nodes / "dri/renderD128", "")
    same((m.probes(), m.probes()), (["a"], []))
    for limit in (f"--as={1 << 32}", f"--stack={256 << 10}"):
        same(m.probes(through=["prlimit", limit]), ["a"])
    node.chmod(0)
    without_override = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"]
    same(m.probes(through=without_override), ["a"])


@case("native")
def each_node_that_shares_a_home_keeps_its_own_passes(m):
    m.mount("/mnt")  # skips where there are no namespaces
    m.driver("a", simple("a"))
    for expected in (["a"], []):
        for node in range(20):
            named = [*m.unshare(), "-u", "sh", "-c", f'hostname node{node} && exec "$@"', "-"]
            same(m.probes(through=named), expected)


@case("native")
def the_cache_stays_small_and_nothing_else_is_touched(m):
    driver_with_a_switch(m, "if NUMBER")
    keep = m.write(m.cache / "notes.txt", "mine")
    gone = m.write(m.cache / f"{1:016x}/{2:016x}.pass", "").parent
    m.let_time_pass(91 * 24 * 60)
    recent = m.write(m.cache / f"{3:016x}/{4:016x}.pass", "")
    m.devices()
    same((keep.exists(), gone.exists(), recent.exists()), (True, False, True))
    (own,) = {file.parent for file in m.passes() if file != recent}
    for number in range(2100):
        m.write(own / f"{number:016x}.pass", "")
    for number in range(10):
        m.devices(NUMBER=number)
    assert 2000 < len(list(own.iterdir())) <= 2048


@case("native")
def a_cold_start_looks_at_only_a_few_of_many_nodes(m):
    needs("strace")
    m.driver("a", simple("a"))
    for node in range(3000):
        m.mkdir(m.cache / f"{node:016x}")
    trace = m.run("client", "list", through=["strace", "-e", "trace=%file"]).err
    assert 0 < trace.count("clshim/0000000000000") <= 16, trace


@case("native")
def each_of_128_masks_keeps_its_pass(m):
    driver_with_a_switch(m, "if MASK")
    for expected in (["a"], []):
        same({tuple(m.probes(MASK=rank)) for rank in range(128)}, {tuple(expected)})


@case("windows")
def on_windows_new_luids_keep_a_pass_and_another_gpu_does_not(m):
    m.driver("a", simple("a"))
    other = m.mock("other", simple("other"))
    m.environment["CLSHIM_HIDE"] = "driver:other"
    for luid, model, expected in [(1, "15BF", ["a"]), (2, "15BF", []), (2, "744C", ["a"])]:
        display = ("display", f"PCI\\VEN_1002&DEV_{model}", "sz", other)
        system(m, ("adapter", luid, "sz", other), display)
        same(m.probes(), expected)


@case("real")
def another_card_in_the_same_slot_is_a_miss(m):
    m.driver("a", simple("a"))
    vendors = m.vendors
    sim = m.simulate("a770@03:00.0", drivers=[])
    same([m.probes(OCL_ICD_VENDORS=vendors) for _ in "12"], [["a"], []])
    (sim.sys / "bus/pci/devices/0000:03:00.0/device").write_text("0x56a5\n")
    same(m.probes(OCL_ICD_VENDORS=vendors), ["a"])


@case("native")
def an_installed_library_is_a_miss(m):
    m.driver("a", simple("a"))
    linkers = m.mount_etc() / "ld.so.cache"
    same((m.probes(), m.probes()), (["a"], []))
    os.utime(linkers, (1, 1))
    same(m.probes(), ["a"])


@case("linux")
def a_home_that_is_not_there_is_not_made(m):
    m.driver("a", simple("a"))
    same(m.devices(HOME=m.folder / "nonexistent"), ["a"])
    assert not (m.folder / "nonexistent").exists()


@case("native")
def the_probe_and_the_cache_work_without_proc(m):
    m.driver("bad", "on load crash")
    m.driver("good", simple("good"))
    m.mount("/proc")
    m.environment["LD_LIBRARY_PATH"] = m.library.parent  # $ORIGIN needs /proc
    first = m.run("client", "list")
    same((first.devices, "driver bad" in first.err), (["good"], True))
    same(m.probes(), ["bad"] * 2)
    assert "driver bad" not in m.run("clshim-list").err


@case("linux", each=["XDG_CACHE_HOME", "CACHE_DIRECTORY", "RUNTIME_DIRECTORY", "XDG_RUNTIME_DIR"])
def where_it_goes_without_a_usable_home(m, variable):
    m.driver("a", simple("a"))
    for home, expected in ((None, ["a"]), (m.write("a-file", ""), [])):
        same(m.probes(HOME=home, **{variable: m.folder / "new/cache"}), expected)
    same((m.folder / "new/cache/clshim").stat().st_mode & 0o777, 0o700)


@case()
def without_a_cache_a_crashing_driver_is_still_left_out(m):
    m.driver("bad", "on platforms crash")
    m.driver("good", simple("good"))
    m.write(m.cache, "a file where the folder would be")
    result = m.run("client", "list", CLSHIM_LOG="info")
    assert result.devices == ["good"] and "no writable cache" in result.err


@case("native", alone=True)
def many_warm_starts_at_once_never_probe(m):
    for name in "abcd":
        m.driver(name, simple(name))
    m.devices()
    numbers = m.write("numbers", "1\n" * 1392)
    client = [m.program("client"), "list"]
    result = m.run("xargs", "-a", numbers, "-P24", "-I{}", *client, CLSHIM_LOG="debug")
    same((len(result.devices), result.err.count(": probed")), (4 * 1392, 0))


@case("native")
def under_mpirun_the_second_job_does_not_probe(m):
    needs("mpirun")
    m.driver("a", "if ENABLE_IT icd2", simple("a"))
    for probes in (True, False):
        result = m.mpirun(8, m.program("client"), "list", CLSHIM_LOG="debug")
        same((result.devices, ": probed" in result.err), (["a"] * 8, probes))
