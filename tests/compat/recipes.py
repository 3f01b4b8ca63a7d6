"""The manual's recipes for programs, on those programs, with real drivers on simulated GPUs."""

import re
from pathlib import Path

from harness import ROOT, Skip, case, needs, same, wait_until
from harness.machine import written_to

from .debian import FFMPEG, FRAMES

LIBRARIES = "usr/lib/x86_64-linux-gnu"
INTEL_LAPTOP = "uhd630@00:02.0 dg1@03:00.0"


def needs_library(name, package, root=Path("/")):
    if not (root / LIBRARIES / name).exists():
        raise Skip(f"{package} is not installed in {root}")
    return root / LIBRARIES / name


@case("real")
def ffmpeg_derives_opencl_from_va_api_unless_that_gpu_is_hidden(m):
    needs("ffmpeg")
    needs_library("dri/iHD_drv_video.so", "intel-media-va-driver")
    m.simulate(INTEL_LAPTOP, drivers=["intel"])
    devices = "-init_hw_device vaapi=va:/dev/dri/renderD128 -init_hw_device opencl=ocl@va".split()
    command = ["clshim-run", *FFMPEG, *devices, *FRAMES, "-f", "null", "-"]
    for rule in (None, "dgfx"):
        same(m.run(*command, CLSHIM_PREFER=rule).err, "")
    same(m.run(*command, CLSHIM_ONLY="node:renderD128").err, "")
    assert "No matching devices found" in m.run(*command, CLSHIM_ONLY="best", status=1).err


@case("real")
def hashcat_reaches_a_hidden_card_through_hip_unless_told_not_to(m):
    needs("hashcat")
    hip = m.mkdir("hip")
    (hip / "libamdhip64.so").symlink_to(needs_library("libamdhip64.so.5", "libamdhip64-5"))
    # Debian 12's HIP aborts in a process that also has Mesa or PoCL, since they share one LLVM.
    m.simulate("navi21@03:00.0 navi23@06:00.0", drivers=["intel"])
    m.environment.update(XDG_DATA_HOME=m.mkdir("data"), XDG_CACHE_HOME=m.mkdir("cache"))

    def cards(*options, **variables):
        command = ["clshim-run", "--hide", "amd", "hashcat", "-I", *options]
        result = m.run(*command, LD_LIBRARY_PATH=hip, status=None, **variables)
        assert "backend information mode" in result.out, result
        return re.findall(r"PCI.Addr.BDFe?\.*: 0000:(\S+)", result.out)

    same(cards(), ["03:00.0", "06:00.0"])
    same(cards(ROCR_VISIBLE_DEVICES=1), ["06:00.0"])
    same(cards("--backend-ignore-cuda", "--backend-ignore-hip"), [])


def boinc_gpus(m, name):
    """What the client calls GPU 0, 1 and so on. It has no project, and no network."""
    unpacked = m.target.folder / "boinc"
    if not unpacked.exists():
        raise Skip("BOINC is not unpacked; `make compat` does that")
    client = [unpacked / "usr/bin/boinc", "--dir", m.mkdir(name)]
    options = "--no_gui_rpc --skip_cpu_benchmarks --no_info_fetch".split()
    offline = dict(through=["unshare", "-n"], LD_LIBRARY_PATH=unpacked / LIBRARIES)
    process = m.start("clshim-run", *client, *options, **offline)
    wait_until(lambda: b"Initialization completed" in written_to(process.streams[0]))
    process.kill()
    return re.findall(r"OpenCL: Intel GPU \d[^:]*: (.*?) \(driver", m.finish(process, None).out)


@case("real")
def boinc_follows_a_rule_for_all_programs_and_one_in_its_own_section(m):
    m.simulate(INTEL_LAPTOP, drivers=["intel"])
    card, integrated = m.devices()
    same(boinc_gpus(m, "without a rule"), [card, integrated])
    m.config("hide = dgfx")
    same((boinc_gpus(m, "with the rule"), m.devices()), ([integrated], [integrated]))
    m.config("[app boinc]\nhide += pci:03:00.0")
    same((boinc_gpus(m, "with a section"), m.devices()), ([integrated], [card, integrated]))


def share_with_gl(m, *drivers, gpus="tgl@00:02.0 navi21@03:00.0"):
    """Gives a function that runs an EGL program. The screen is on the integrated GPU."""
    needs("cc")
    needs_library("libEGL.so", "libegl-dev")
    program, source = m.folder / "share", Path(__file__).parent / "programs/share_with_gl.c"
    m.run("cc", "-I", ROOT / "src", "-o", program, source, "-lEGL", m.library)
    simulator = m.simulate(gpus, "trixie", drivers)
    needs_library("libEGL_mesa.so.0", "libegl1", simulator.root)

    def run(*way, **variables):
        result = m.run("clshim-run", program, *way, RUSTICL_ENABLE="iris,radeonsi", **variables)
        renderer, device, status = result.rows[0]
        return renderer, device, int(status)

    return run


@case("real", each=[("rusticl", -59), ("amdocl64", -1000), ("mesa", -64)])
def sharing_with_opengl_fails_on_another_gpu_than_the_screens(m, driver, error):
    renderer, device, status = share_with_gl(m, driver)()
    assert "TGL" in renderer and "TGL" not in device, (renderer, device)
    same(status, error)


@case("real")
def sharing_with_opengl_works_once_the_screen_is_preferred(m):
    run = share_with_gl(m, "rusticl", "amdocl64")
    renderer, device, status = run(CLSHIM_PREFER="system, screen")
    assert "TGL" in renderer, renderer
    same((device, status), (renderer, 0))


@case("real")
def sharing_with_opengl_needs_a_driver_that_can(m):
    run = share_with_gl(m, "rusticl", "amdocl64", gpus="raphael@0c:00.0")
    same(run(CLSHIM_PREFER="system, screen")[1:], ("gfx1036", -1000))
    renderer, device, status = run(CLSHIM_PREFER="system+rusticl, screen+rusticl")
    same((device, status), (renderer, 0))


@case("real", each=["query", "type"])
def opencl_follows_the_opengl_context_from_rocm_to_rusticl(m, way):
    run = share_with_gl(m, "rusticl", "amdocl64")
    assert run(way, CLSHIM_SHARING="off")[2] != 0
    renderer, device, status = run(way)
    assert "TGL" in renderer, renderer
    same((device, status), (renderer, 0))
