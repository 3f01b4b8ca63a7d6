"""An [app] section holds for all that its program starts."""

import shlex
import sys
from pathlib import Path

from cases.programs import SCRIPT, copy_of_client, listed, three_devices
from harness import case, needs, same
from harness.explanation import processes_in
from harness.targets import BUILD

PYTHON = Path(sys.executable)


def parent_and_child(m):
    m.needs_to_start_programs()
    three_devices(m)
    return copy_of_client(m, "parent/supervisor"), copy_of_client(m, "child/worker")


def devices_of_child(m, parent, child, *arguments):
    return m.run(parent, *arguments, f"start={m.text(child)}").devices


@case()
def a_child_has_its_parents_section(m):
    parent, child = parent_and_child(m)
    m.config("[app supervisor]\nhide = name:a")
    same(devices_of_child(m, parent, child), ["b", "c"])
    same(m.run(child, "list").devices, ["a", "b", "c"])


@case()
def for_each_key_the_nearest_section_wins_in_any_order_of_lines(m):
    parent, child = parent_and_child(m)
    far = "[app supervisor]\nprefer = name:b\nhide = name:a\n"
    near = "[app worker]\nprefer = name:c\n"
    for text in (far + near, near + far):
        m.config("prefer = name:a\nhide = name:c\n" + text)
        same(devices_of_child(m, parent, child), ["c", "b"])


@case()
def added_lists_add_up_over_the_generations(m):
    parent, child = parent_and_child(m)
    m.config("[app worker]\nhide += name:b\n[app supervisor]\nhide += name:a")
    same(devices_of_child(m, parent, child), ["c"])


@case("native")
def the_systems_section_for_the_child_outranks_the_users_for_the_parent(m):
    parent, child = parent_and_child(m)
    m.write(m.mount_etc() / "clshim.conf", "[app worker]\nprefer = name:c")
    m.write(m.user_config, "[app supervisor]\nprefer = name:b")
    del m.environment["CLSHIM_CONFIG"]
    same(devices_of_child(m, parent, child), ["c", "a", "b"])


@case("native")
def a_worker_that_is_passed_an_index_stays_off_a_hidden_card(m):
    """As BOINC does it: the supervisor counts devices, and a wrapper passes the number on."""
    three_devices(m)
    m.write(m.user_config, "[app supervisor.py]\nhide = name:a")
    kept = [f"{name}={m.environment[name]}" for name in ("HOME", "OCL_ICD_VENDORS")]
    worker = shlex.join(["env", "-i", *kept, str(m.program("client")), "list"])
    wrapper = m.write("wrapper", f'#!/bin/sh\n{worker} | sed -n "$(($1 + 1))p"\n')
    wrapper.chmod(0o755)
    source = SCRIPT.format(library=str(m.library))
    source += f"import subprocess; sys.stdout.flush(); subprocess.run([{str(wrapper)!r}, '0'])"
    result = m.run(PYTHON, m.write("supervisor.py", source), CLSHIM_CONFIG=None)
    same(result.rows, [["b"], ["b", "b"]])
    same(m.run(wrapper, 0).devices, ["a"])


@case("native", each=["#!/bin/sh", "#!/usr/bin/env bash"])
def a_shell_scripts_section_holds_for_what_it_starts(m, first_line):
    three_devices(m)
    script = m.write("bin/launch", f"{first_line}\n{m.program('client')} list\nexit\n")
    script.chmod(0o755)
    for name in ("launch", script):
        m.config(f"[app {name}]\nprefer = name:c")
        same(m.run("sh", "-c", "./launch; exit", cwd=script.parent).devices, ["c", "a", "b"])


@case("native", each=["fork", "spawn", "forkserver"])
def the_workers_of_a_script_have_its_section(m, method):
    three_devices(m)
    m.config("[app train.py]\nprefer = name:c")
    work = f"target=exec, args=[{SCRIPT.format(library=str(m.library))!r}, {{}}]"
    start = f"__import__('multiprocessing').get_context('{method}').Process({work}).start()"
    script = m.write("train.py", f"if __name__ == '__main__':\n    {start}")
    same(m.run(PYTHON, script).lines, ["c"])


@case("windows")
def the_script_of_a_parent_counts_on_windows(m):
    three_devices(m)
    python, child = copy_of_client(m, "tools/python"), copy_of_client(m, "child/worker")
    m.config("[app without-layer]\nprefer = name:c")
    same(devices_of_child(m, python, child, "without-layer"), ["c", "a", "b"])
    same(devices_of_child(m, python, child), ["a", "b", "c"])


@case("native")
def explain_names_the_process_that_a_section_came_from(m):
    three_devices(m)
    parent, child = copy_of_client(m, "a, b/supervisor"), copy_of_client(m, "worker")
    path = m.config(f"[app {parent}]\nhide = name:a")
    result = m.run("clshim-run", "--explain", parent, "process", f"start={child}")
    sections = {process["name"]: process["section"] for process in processes_in(result)}
    source = f"from process {result.lines[0]} ({parent})"
    same(sections["worker"], [f"[app {parent}] applies, {source}: hide = name:a ({path}:2)"])
    same(sections["supervisor"], [f"[app {parent}] applies: hide = name:a ({path}:2)"])


@case("native")
def the_tools_follow_the_section_of_what_started_them(m):
    three_devices(m)
    m.config("[app launch]\nprefer = name:c")
    script = m.write("launch", f"{m.program('clshim-list')} --json\nexit\n")
    same(listed(m), ["a", "b", "c"])
    out = m.run("sh", script).out
    assert out.index('"c"') < out.index('"a"'), out


@case("native")
def no_other_process_is_looked_at_without_an_app_section(m):
    needs("strace")
    three_devices(m)

    def processes_read():
        trace = ["strace", "-e", "trace=openat,open", "-o", m.folder / "trace"]
        m.run("client", "list", through=trace, CLSHIM_PROBE="off")
        return (m.folder / "trace").read_text().count("/cmdline")

    m.config("prefer = name:b")
    same(processes_read(), 1)
    m.config("[app other]\nprefer = name:b")
    assert processes_read() > 1


@case("win64")
def under_wine_the_linux_library_goes_by_the_windows_programs_name(m):
    m.write("bin/clshim.conf", f"[driver host]\nlibrary = {m.text(m.built('wine-bridge'))}")
    log = m.folder / "linux.log"
    rules = f"only = pocl\n[app first-device.exe]\nlog = info\nlog_file = {log}"
    m.write(m.home / ".config/clshim/clshim.conf", rules)
    m.environment.update(FAKE_ELEVATED=1, CLSHIM_CONFIG=None, OCL_ICD_VENDORS=None)
    m.environment.update(OPENCL_LAYER_PATH=None, HOME=str(m.home), WINE_OPENCL="n,b")
    m.run("first-device", LD_LIBRARY_PATH=str(BUILD / "lib"))
    lines = log.read_text().splitlines()
    assert all(line.startswith("clshim: first-device.exe[") for line in lines), lines
    assert any("section [app first-device.exe] applies:" in line for line in lines), lines
