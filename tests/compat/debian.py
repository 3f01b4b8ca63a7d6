"""Debian's programs, unmodified: a rule picks the driver, and the work is as under its loader."""

import hashlib
import re
from pathlib import Path

from harness import Skip, case, needs, same

from .loaders import (
    PLATFORM_NAMES,
    logged_platforms,
    under_clshim,
    under_system_loader,
    use_drivers,
)

DRIVERS = list(PLATFORM_NAMES)
PYTHON = Path("/usr/bin/python3")
SQUARES = Path(__file__).parent / "programs/pyopencl_squares.py"


def under_both(m, driver, *command, rule="CLSHIM_ONLY"):
    """Both drivers are installed, so only the rule can have made the choice."""
    needs(command[0])
    use_drivers(m, *DRIVERS)
    ours = under_clshim(m, *command, **{rule: driver})
    same(logged_platforms(ours)[0], PLATFORM_NAMES[driver])
    return ours, under_system_loader(m, driver, *command)


@case("real", each=DRIVERS)
def clinfo(m, driver):
    def properties(result):
        """All but those of the loader itself."""
        return [line for line in result.lines if not line.startswith("[OCLICD/")]

    ours, theirs = under_both(m, driver, "clinfo", "--raw")
    assert any("CL_DEVICE_NAME" in line for line in properties(ours)), ours
    same(properties(ours), properties(theirs))
    assert re.search(r"CL_ICDL_NAME +clshim$", ours.out, re.MULTILINE), ours


def needs_pyopencl(m):
    needs(PYTHON)
    if m.run(PYTHON, "-c", "import pyopencl", status=None).status:
        raise Skip("python3-pyopencl is not installed")


@case("real", each=DRIVERS)
def pyopencl(m, driver):
    needs_pyopencl(m)
    for result in under_both(m, driver, PYTHON, SQUARES, "ALL", rule="CLSHIM_PREFER"):
        same(result.rows, [[PLATFORM_NAMES[driver], "1024"]])


@case("real", each=DRIVERS)
def pyopencl_on_the_default_device(m, driver):
    """Only under clshim: left to itself, rusticl 22.3 finds no default device."""
    needs_pyopencl(m)
    use_drivers(m, *DRIVERS)
    result = under_clshim(m, PYTHON, SQUARES, "DEFAULT", CLSHIM_PREFER=driver)
    same(result.rows, [[PLATFORM_NAMES[driver], "1024"]])


@case("real", each=DRIVERS)
def clpeak(m, driver):
    for result in under_both(m, driver, "clpeak", "--kernel-latency"):
        same(re.findall(r"Platform: (.*)", result.out), [PLATFORM_NAMES[driver]])
        assert re.search(r"Kernel launch latency : [\d.]+ us", result.out), result


@case("real", each=DRIVERS)
def hashcat(m, driver):
    digest = hashlib.md5(b"shim").hexdigest()
    # hashcat ignores HOME, and would share its kernels and its lock with the user's own.
    m.environment.update(XDG_DATA_HOME=m.mkdir("data"), XDG_CACHE_HOME=m.mkdir("cache"))
    options = "--force --quiet --potfile-disable -D1 -O -m0 -a3".split()
    for result in under_both(m, driver, "hashcat", *options, digest, "?l?l?l?l"):
        assert f"{digest}:shim" in result.lines, result


FFMPEG = "ffmpeg -nostdin -v error".split()
FRAMES = "-f lavfi -i testsrc=size=64x48:duration=0.2".split()
ON_DEVICE = "format=rgba,hwupload,transpose_opencl=clock,hwdownload,format=rgba"
TURN_ON_DEVICE = [*FFMPEG, "-init_hw_device", "opencl", *FRAMES, "-vf", ON_DEVICE, "-f", "md5", "-"]


def turned_without_opencl(m):
    return m.run(*FFMPEG, *FRAMES, "-vf", "format=rgba,transpose=clock", "-f", "md5", "-").out


@case("real", each=DRIVERS)
def ffmpeg(m, driver):
    for result in under_both(m, driver, *TURN_ON_DEVICE):
        same(result.out, turned_without_opencl(m))


@case("real")
def only_best_gives_ffmpeg_its_one_device(m):
    needs("ffmpeg")
    use_drivers(m, *DRIVERS)
    for run in (m.run, lambda *command, **more: under_clshim(m, *command, **more)):
        assert "More than one matching device" in run(*TURN_ON_DEVICE, status=1).err
    same(under_clshim(m, *TURN_ON_DEVICE, CLSHIM_ONLY="best").out, turned_without_opencl(m))


@case("real", each=DRIVERS)
def ffmpeg_takes_the_preferred_device_as_number_0_0(m, driver):
    needs("ffmpeg")
    use_drivers(m, *DRIVERS)
    words = {"opencl": "opencl=ocl:0.0", "error": "verbose"}
    command = [words.get(word, word) for word in TURN_ON_DEVICE]
    result = under_clshim(m, *command, CLSHIM_PREFER=driver)
    assert f"0.0: {PLATFORM_NAMES[driver]} / " in result.err, result
    same(result.out, turned_without_opencl(m))
