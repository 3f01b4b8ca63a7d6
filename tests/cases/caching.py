"""The cache may change how long an answer takes, never the answer."""

import os
import time

from harness import CPU, Skip, case, device, platform, same, simple


def probes(m, **variables):
    """Lists the devices; gives the drivers that had to be probed for it."""
    m.journal()
    pid = m.run("client", "process", "list", **variables).lines[0]
    return sorted(name for other, name, stage in m.journal() if other != pid and stage == "load")


def entries(m):
    return [path for path in m.cache.iterdir() if path.is_file()]


@case()
def any_variable_counts_but_those_known_not_to(m):
    m.driver("a", platform("a", "if ENABLE_IT device", device("always")))
    same(probes(m, SECRET="hunter2"), ["a"])
    same(probes(m, SECRET="hunter2"), [])
    same(probes(m, SECRET="hunter2", CLSHIM_LOG="off", SHLVL=9, TMUX="x", SLURM_JOB_ID=1), [])
    same(probes(m, SECRET="hunter3"), ["a"])
    same((len(m.devices(ENABLE_IT=1)), len(m.devices())), (2, 1))
    for entry in entries(m):
        assert b"hunter" not in entry.read_bytes() and b"drivers" not in entry.read_bytes()


@case()
def a_replaced_driver_gets_a_new_chance_at_once(m):
    m.driver("a", "on platforms crash")
    same((probes(m), probes(m)), (["a"], []))
    time.sleep(0.02)
    m.driver("a", simple("a"))
    same(m.devices(), ["a"])


@case()
def clshim_list_lifts_a_verdict_in_every_environment(m):
    library = m.driver("a", "on platforms crash")
    same(probes(m, SOME="thing"), ["a"])
    m.script(library, simple("a"))
    m.run("clshim-list")
    same(probes(m), [])
    same(m.devices(SOME="thing"), ["a"])


@case()
def a_hang_costs_its_timeout_once_and_the_verdict_expires(m):
    library = m.driver("a", "on platforms hang")
    same(probes(m, CLSHIM_PROBE_TIMEOUT=4), ["a"])
    same(probes(m, CLSHIM_PROBE_TIMEOUT=4, OTHER="environment"), [])
    m.script(library, simple("a"))
    same(m.run("client", "list", CLSHIM_PROBE_TIMEOUT=4).devices, [])
    for entry in entries(m):
        os.utime(entry, (time.time() - 3700,) * 2)
    same(m.devices(CLSHIM_PROBE_TIMEOUT=4), ["a"])


@case()
def a_longer_timeout_earns_a_new_try(m):
    m.driver("a", "if CLSHIM_HIDE on platforms sleep 5000", simple("a"))
    same(m.run("client", "list", CLSHIM_PROBE_TIMEOUT=4).devices, [])
    same(m.devices(), ["a"])


@case(each=["load abort", "platforms crash", "devices crash"])
def a_driver_that_starts_to_crash_takes_down_one_process(m, fault):
    library = m.driver("a", simple("a"))
    m.driver("b", simple("b"))
    same((m.devices(), m.devices(OTHER="environment")), (["a", "b"],) * 2)
    m.script(library, f"on {fault}", simple("a"))
    assert m.run("client", "list", status=None).status != 0
    same(m.run("client", "list", OTHER="environment").devices, ["b"])
    same(m.run("client", "list").devices, ["b"])


@case()
def a_driver_that_starts_to_hang_holds_up_one_process(m):
    library = m.driver("a", simple("a"))
    same(m.devices(), ["a"])
    m.script(library, "on platforms hang", simple("a"))
    m.journal()
    stuck = m.start("client", "list")
    while not m.journal_file.exists():
        time.sleep(0.05)
    time.sleep(3.2)
    result = m.run("client", "list", CLSHIM_PROBE_TIMEOUT=3)
    stuck.kill()
    assert "hung for 3 s" in result.err


@case()
def stale_facts_never_show_a_hidden_device(m):
    library = m.driver("a", platform("a", device("gpu"), device("cpu", CPU)))
    same(m.devices(CLSHIM_HIDE="cpu"), ["gpu"])
    m.script(library, platform("a", device("cpu", CPU), device("gpu"), device("new")))
    same(m.devices(CLSHIM_HIDE="cpu"), ["gpu", "new"])
    m.run("clshim-list")
    m.script(library, platform("a", device("cpu", CPU), device("other")))
    same(m.ask("select=gpu", CLSHIM_HIDE="cpu").lines, ["other"])
    m.run("clshim-list")
    m.script(library, simple("renamed", CPU), simple("added"))
    same(m.ask("platforms").rows, [["added", "renamed"]])


@case()
def torn_or_foreign_content_is_a_miss(m):
    m.driver("a", simple("a", CPU))
    m.driver("b", simple("b"))
    m.devices()
    first, second = entries(m)
    whole, other = first.read_bytes(), second.read_bytes()
    for content in (b"", whole[:-1], whole + b"x", whole[:40] + b"\xff" * 99, other):
        first.write_bytes(content)
        same(len(probes(m)), 1)
        same(m.devices(), ["b", "a"])


@case("native")
def what_another_user_owns_is_ignored(m):
    if os.geteuid():
        raise Skip("only root can give a file away")
    m.driver("a", simple("a"))
    m.devices()
    os.chown(entries(m)[0], 65534, 65534)
    same(probes(m), ["a"])
    os.chown(m.cache, 65534, 65534)
    m.script(m.folder / "drivers/a.so", simple("changed"))
    same(m.ask("platforms").lines, ["changed"])
    home = m.mkdir("their-home")
    os.chown(home, 65534, 65534)
    same((probes(m, HOME=home), list(home.iterdir())), ([], []))


@case("native")
def a_reboot_or_a_new_gpu_node_is_a_miss(m):
    m.driver("a", simple("a"))
    boot = m.write(m.mount("/proc/sys/kernel/random") / "boot_id", "one\n")
    nodes = m.mount("/dev")
    m.write(nodes / "null", "")
    same((probes(m), probes(m)), (["a"], []))
    boot.write_text("two\n")
    same(probes(m), ["a"])
    node = m.write(nodes / "dri/renderD128", "")
    same((probes(m), probes(m)), (["a"], []))
    node.chmod(0)
    without_override = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"]
    same(probes(m, through=without_override), ["a"])


@case("linux")
def the_cache_stays_bounded_and_touches_nothing_else(m):
    m.driver("a", simple("a"))
    keep = m.write(m.cache / "notes.txt", "mine")
    for number in range(20):
        m.devices(NUMBER=number)
    same(len(entries(m)), 16 + 1)
    for number in range(1100):
        m.write(m.cache / f"{number:016x}-0", "")
    m.devices()
    same((len(entries(m)), keep.exists()), (1024 + 1, True))


@case("linux")
def xdg_cache_home(m):
    m.driver("a", simple("a"))
    m.devices(XDG_CACHE_HOME=m.folder / "new/cache")
    same((m.folder / "new/cache/clshim").stat().st_mode & 0o777, 0o700)
    assert not m.cache.exists()


@case(alone=True)
def forty_cold_starts_at_once_agree(m):
    m.driver("a", "on devices sleep 200", simple("a", CPU))
    m.driver("b", simple("b"))
    m.driver("c", "on platforms crash")
    programs = [m.start("client", "list") for _ in range(40)]
    same({tuple(m.finish(program).devices) for program in programs}, {("b", "a")})
    same(len(entries(m)), 3)
    same(list((m.cache / "busy").iterdir()), [])


@case(each=["platforms-error -6", "icd2"])
def having_no_device_is_soon_asked_again(m, line):
    library = m.driver("a", line, platform("a"))
    m.driver("b", simple("b"))
    same(m.devices(CLSHIM_HIDE="empty"), ["b"])
    m.script(library, simple("a"))
    for entry in entries(m):
        os.utime(entry, (time.time() - 400,) * 2)
    same((probes(m, CLSHIM_HIDE="empty"), m.devices()), (["a"], ["a", "b"]))


@case("native")
def what_may_not_be_the_drivers_doing_is_not_passed_on(m):
    library = m.driver("a", "on load crash")
    same(probes(m, through=["prlimit", f"--as={1 << 32}"]), ["a"])
    assert "driver a" in m.run("guest", "ignore-children").err
    m.script(library, "on load kill")
    assert "SIGKILL" in m.run("client", "list").err
    m.script(library, simple("a"))
    same(m.devices(), ["a"])
