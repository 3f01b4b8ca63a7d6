"""A conda environment's PoCL, Intel CPU runtime and PyOpenCL, beside the system's drivers."""

import json
import os
import re
import shutil
from itertools import permutations
from pathlib import Path

from harness import Skip, case, same
from harness.installed import ENABLE, install_in_namespace

from .loaders import PLATFORM_NAMES, given_path, under_clshim, use_drivers

SQUARES = Path(__file__).parent / "programs/pyopencl_squares.py"
WORKERS = Path(__file__).parent / "programs/pyopencl_workers.py"
INTEL = "Intel(R) OpenCL"
# A selector, and how first-device names what it picks. PoCL renamed its device after 3.1.
CHOICES = {
    "intel-cpu": INTEL,
    "pocl+name:cpu-": f"{PLATFORM_NAMES['pocl']}: cpu-",
    "pocl+name:pthread-": f"{PLATFORM_NAMES['pocl']}: pthread-",
    "rusticl": "rusticl",
}


def conda_prefix(m):
    if not os.environ.get("COMPAT_CONDA"):
        raise Skip("COMPAT_CONDA names no conda environment")
    use_drivers(m, "pocl", "rusticl")
    return Path(os.environ["COMPAT_CONDA"])


def search_conda(m):
    m.environment["CLSHIM_SEARCH"] = conda_prefix(m) / "etc/OpenCL/vendors"


def by_library(m, selector):
    """Only one build of PoCL is opened, so a rule has to name the one that it means."""
    if not selector.startswith("pocl+"):
        return selector
    builds = [driver for driver in m.report()["drivers"] if driver["name"] == "pocl"]
    in_conda = {d["source"].startswith(str(m.environment["CLSHIM_SEARCH"])): d for d in builds}
    return "driver:" + Path(in_conda["cpu-" in selector]["path"]).name


@case("real", each=[(probe, first) for probe in ("on", "off") for first in CHOICES])
def every_order_of_preference_runs_a_kernel(m, probe, first):
    search_conda(m)
    selectors = {name: by_library(m, name) for name in CHOICES}
    for rest in permutations(name for name in CHOICES if name != first):
        prefer = ",".join(selectors[name] for name in (first, *rest))
        shutil.rmtree(m.cache, ignore_errors=True)
        for _ in ("cold", "warm") if probe == "on" else ("no cache",):
            result = m.run("first-device", CLSHIM_PROBE=probe, CLSHIM_PREFER=prefer)
            assert f"squares correct on {CHOICES[first]}" in result.out, (prefer, result)


@case("real")
def the_doctor_names_the_second_pocl(m):
    search_conda(m)
    report = m.report("--doctor")
    builds = [driver["status"] for driver in report["drivers"] if driver["name"] == "pocl"]
    same(sorted(builds), ["ok", "other-build"])
    assert "duplicate-registration" in [problem["code"] for problem in report["problems"]], report


@case("real", each=["intel-cpu", "rusticl"])
def the_doctor_finds_a_conflict_just_where_programs_lose_intel(m, first):
    """Intel's runtime needs conda's libstdc++, and cannot have it once the system's is loaded."""
    search_conda(m)
    m.environment["CLSHIM_PREFER"] = first
    lost = INTEL not in m.ask("platforms").rows[0]
    problems = m.report("--doctor")["problems"]
    conflicts = [p["message"] for p in problems if p["code"] == "driver-conflict"]
    same(bool(conflicts), lost)
    assert all("intel" in message for message in conflicts), conflicts


@case("real", each=[("intel-cpu", INTEL), *PLATFORM_NAMES.items()])
def clshim_run_reaches_condas_pyopencl(m, selector, platform):
    prefix = conda_prefix(m)
    command = ["--prefer", selector, prefix / "bin/python", SQUARES, "DEFAULT"]
    same(under_clshim(m, *command, CONDA_PREFIX=prefix).rows, [[platform, "1024"]])


def enable_beside_conda(m):
    """Gives conda's Python. clshim is installed, but not yet on."""
    python = conda_prefix(m) / "bin/python"
    install_in_namespace(m)
    m.environment["CLSHIM_CONFIG"] = None
    return python


@case("real")
def condas_pyopencl_obeys_a_rule_with_no_wrapper(m):
    python = enable_beside_conda(m)
    platforms = {"intel-cpu": INTEL, "pocl": PLATFORM_NAMES["pocl"]}

    def platform_under(selector):
        m.write(m.user_config, f"prefer = {selector}\n")
        ((platform, correct),) = m.run(python, SQUARES, "DEFAULT").rows
        same(correct, "1024")
        return platform

    (unruled,) = {platform_under(selector) for selector in platforms}
    m.run(ENABLE, "on")
    same({selector: platform_under(selector) for selector in platforms}, platforms)
    status = m.run(ENABLE, "status", CONDA_PREFIX=python.parents[1])
    assert f"  {python.parents[1]}/lib/libOpenCL.so.1 takes the layer." in status.lines, status
    m.run(ENABLE, "off")
    same({platform_under(selector) for selector in platforms}, {unruled})


@case("real", each=["activated", "named"])
def the_doctors_advice_reaches_condas_loader(m, how):
    python = enable_beside_conda(m)
    options = ["--app", python] if how == "named" else []
    if how == "activated":
        m.environment["CONDA_PREFIX"] = python.parents[1]

    def findings(kind):
        doctor = m.run(ENABLE.with_name("clshim-list"), "--doctor", "--json", *options, status=None)
        return [item for item in json.loads(doctor.out)[kind] if item["code"] == "shadowed-loader"]

    (problem,) = findings("problems")
    assert "LD_LIBRARY_PATH" not in problem["fix"], problem
    assert "`sudo clshim-enable on`, which registers the layer. Tried" in problem["fix"], problem
    m.run(ENABLE, "on")
    same(findings("problems"), [])
    assert "applies the rules" in findings("remarks")[0]["message"]


def shown_by_log(result):
    """The libraries and the devices that the program was given, in order."""
    patterns = r"^clshim: platform \d+ is .*, from (.*)", r"^clshim: device \S+ is (.*?): "
    return [re.findall(pattern, result.err, re.MULTILINE) for pattern in patterns]


@case("real", each=["on", "off"])
def python_keeps_condas_pocl_without_activation(m, probe):
    prefix = conda_prefix(m)
    python, pocl = prefix / "bin/python", (prefix / "lib/libpocl.so.2").resolve(strict=True)
    m.environment.update(CLSHIM_PROBE=probe, CLSHIM_PREFER="pocl")
    for _ in ("cold", "warm") if probe == "on" else ("no cache",):
        result = under_clshim(m, python, SQUARES, "DEFAULT")
        same(result.rows, [[PLATFORM_NAMES["pocl"], "1024"]])
        libraries, devices = shown_by_log(result)
        same([library for library in libraries if "libpocl" in library], [str(pocl)])
    platforms = m.report("--app", python)["platforms"]
    same([device["name"] for platform in platforms for device in platform["devices"]], devices)
    assert "PoCL 7.1" in platforms[0]["version"], platforms
    assert "debian" in m.report()["platforms"][0]["version"], "other programs keep Debian's"


@case("real", each=[("fork", "late", 2), ("fork", "early", 1), ("spawn", "early", 2)])
def a_worker_picks_its_device_unless_forked_after_the_first_call(m, method, first_call, distinct):
    command = [conda_prefix(m) / "bin/python", WORKERS, method, first_call]
    rows = under_clshim(m, "--only", "pocl+local-rank", *command, POCL_DEVICES="basic cpu").rows
    same(([len(row) for row in rows], len({row[0] for row in rows})), ([1, 1], distinct))


@case("real", each=["staying", "leaving"])
def the_khronos_loader_goes_on_with_pocl_when_we_are_closed(m, first):
    """PoCL 7.1's objects point at the table of the last loader to give it one."""
    other = given_path("COMPAT_KHRONOS") / "libOpenCL.so.1"
    registration = conda_prefix(m) / "etc/OpenCL/vendors/pocl.icd"
    variables = dict(OCL_ICD_VENDORS=m.vendors, OCL_ICD_FILENAMES=registration.read_text().strip())
    name, missing = m.run("two_loaders", other, m.library, first, **variables).rows[0]
    same((name.split("-")[0], missing), ("cpu", "-59"))
