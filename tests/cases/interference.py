"""What happens to a probe from outside is not held against the driver."""

import os
import shutil
import signal
import time
from contextlib import suppress
from pathlib import Path

from harness import CPU, Skip, case, needs, same, simple, wait_until


def state_of(pid):
    return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0]


def gated_driver(m):
    """Its probe waits for the file that this gives."""
    gate = m.folder / "gate"
    m.driver("a", f"in-probe on platforms await {m.text(gate)}", simple("a"))
    return gate


def linux_id(m, name):
    """Of this machine's one process of that name. Wine's own ids, and its launcher's, differ."""

    def find():
        found = []
        for folder in Path("/proc").glob("[0-9]*"):
            with suppress(OSError):
                words = (folder / "cmdline").read_bytes().split(b"\0")
                program = words[3] if b"qemu" in words[0] else words[0]
                if name.encode() in program and (folder / "cwd").resolve() == m.folder:
                    found.append(int(folder.name))
        return max(found, default=None)

    m.await_stage("platforms")
    return wait_until(find)


def many_drivers(m):
    for number in range(24):
        m.driver(f"d{number}", simple("d"))


def gets_the_device(m, program):
    result = m.finish(program)
    same((result.devices, result.err), (["a"], ""))


@case("native", alone=True)
def ctrl_z_always_stops_the_program(m):
    """A child that stops before its exec would leave the program waiting, and unstoppable."""
    many_drivers(m)
    for _ in range(10):
        shutil.rmtree(m.cache, ignore_errors=True)
        program = m.start("client", "list", own_group=True)
        while program.poll() is None:
            os.killpg(program.pid, signal.SIGTSTP)
            deadline = time.monotonic() + 10
            while state_of(program.pid) not in "TZ":
                assert time.monotonic() < deadline, "the program neither stops nor ends"
            os.killpg(program.pid, signal.SIGCONT)
            time.sleep(0.0002)
        same(len(m.finish(program).devices), 24)


@case("native", alone=True)
def a_job_that_is_stopped_and_continued_leaves_no_probe_stopped(m):
    """SIGSTOP cannot be blocked, and may come just as a probe leaves the job's process group."""
    many_drivers(m)
    for _ in range(20):
        shutil.rmtree(m.cache, ignore_errors=True)
        program = m.start("client", "list", own_group=True, CLSHIM_PROBE_TIMEOUT=100)
        deadline = time.monotonic() + 30
        while program.poll() is None:
            assert time.monotonic() < deadline, "the program does not end"
            for number in (signal.SIGSTOP, signal.SIGCONT):
                os.killpg(program.pid, number)
                time.sleep(0.0002)
        same(len(m.finish(program).devices), 24)


@case(each=["both", "the probe"])
def the_clock_stands_while_it_is_stopped(m, who):
    if m.windows and who == "the probe":
        stop = m.text(m.folder / "stop")
        m.write("stop", "")
        m.driver("a", f"in-probe once {stop} on platforms stop 60000", simple("a"))
        return gets_the_device(m, m.start("client", "list", CLSHIM_PROBE_TIMEOUT=3))
    gate = gated_driver(m)
    program = m.start("client", "list", CLSHIM_PROBE_TIMEOUT=3)
    stopped = [linux_id(m, name) for name in ["clshim-probe", *["client"] * (who == "both")]]
    for pid in reversed(stopped):
        os.kill(pid, signal.SIGSTOP)
    time.sleep(4)
    for pid in stopped:
        with suppress(ProcessLookupError):
            os.kill(pid, signal.SIGCONT)
    time.sleep(0.3)
    gate.touch()
    gets_the_device(m, program)


@case("native", alone=True)
def the_clock_stands_while_it_waits_for_a_processor(m):
    needs("taskset", "nice")
    m.driver("a", "in-probe on platforms work 50", simple("a"))
    one_core = ["taskset", "-c", str(min(os.sched_getaffinity(0)))]
    m.start("sh", "-c", "while :; do :; done", through=one_core)
    nicely = [*one_core, "nice", "-n", "19"]
    result = m.run("client", "list", through=nicely, CLSHIM_PROBE_TIMEOUT=1)
    # On a busy machine this takes over ten seconds, and the program then rightly says so.
    messages = [line for line in result.err.splitlines() if "still waiting" not in line]
    same((result.devices, messages), (["a"], []))


@case()
def a_probe_that_is_killed_is_run_again(m):
    gate = gated_driver(m)
    program = m.start("client", "list")
    os.kill(linux_id(m, "clshim-probe"), signal.SIGKILL)
    m.await_stage("platforms", 2)
    gate.touch()
    gets_the_device(m, program)


@case("linux")
def a_driver_whose_every_probe_is_killed_is_left_out_for_this_start(m):
    library = m.driver("a", "on load raise 9")
    assert "was killed by signal 9 (SIGKILL)" in m.run("client", "list").err
    m.script(library, simple("a"))
    same(m.devices(), ["a"])


@case("linux", each=[signal.SIGUSR1, signal.SIGTERM])
def a_signal_for_the_whole_job_passes_the_probe_by(m, number):
    gate = gated_driver(m)
    program = m.start("guest", "handle-signals")
    probe = linux_id(m, "clshim-probe")
    for _ in range(10):
        os.kill(program.pid, number)
        os.kill(probe, number)
        time.sleep(0.02)
    gate.touch()
    result = m.finish(program)
    same((result.out[:12], result.err, len(m.await_stage("load"))), ("platforms 1,", "", 2))


@case("linux")
def a_crash_beside_other_probes_does_not_count(m):
    """As when they share a limit on processes."""
    busy = m.folder / "busy"
    m.write(busy, "")
    m.driver("a", f"if-file {busy} on devices abort", simple("a"))
    m.driver("b", "in-probe on devices sleep 1500", f"on unload remove {busy}", simple("b", CPU))
    same(m.devices(), ["a", "b"])


@case("real")
def real_pocl_under_tight_limits(m):
    needs("prlimit", "setpriv")
    if os.geteuid():
        raise Skip("only root can count the processes of a user who has none")
    m.use_real_drivers()
    m.folder.chmod(0o755)
    user_id = 1_000_000 + os.getpid()  # the limit counts a user's processes in every run of tests
    os.chown(m.home, user_id, user_id)
    m.environment.update(CLSHIM_PREFER="pocl", POCL_MAX_PTHREAD_COUNT=2, RUSTICL_ENABLE=None)
    m.environment["LD_LIBRARY_PATH"] = shutil.copytree(m.library.parent, m.folder / "lib")
    client = Path(shutil.copy(m.program("client"), m.folder))
    user = ["setpriv", f"--reuid={user_id}", f"--regid={user_id}", "--clear-groups"]
    m.run(client, "list", through=[*user, "prlimit", f"--stack={64 << 10}"], status=None)
    for limits in ([], ["--nproc=5"], ["--nproc=5"]):
        result = m.run(client, "devices=0,2", through=[*user, "prlimit", "--core=0", *limits])
        assert result.out.startswith(("pthread", "cpu")) and not result.err, result
