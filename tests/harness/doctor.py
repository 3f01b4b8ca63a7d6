"""A machine for the doctor to examine, and a user who does as it says."""

import glob
import os
import re
import shlex
import shutil

from .hardware import GPU, simple
from .machine import same

INSTALLABLE = ["nvidia-opencl.so.1", "amdocl64.so", "igdrcl*.so", "intelocl.so", "pocl.so.2"]
INSTALLABLE += ["RusticlOpenCL.so.1", "MesaOpenCL.so.1", "mali.so*"]
PLACES = ["/usr/lib*", "/usr/lib/*-linux-*", "/usr/local/lib", "/opt/rocm/lib"]
CONTAINER_MARKS = ["/.dockerenv", "/run/.containerenv"]
# What tells of the real machine's drivers, and of a container around the tests.
REAL_FILES = {
    os.path.realpath(path)
    for place in PLACES
    for name in INSTALLABLE
    for path in glob.glob(f"{place}/lib{name}") + glob.glob(f"{place}/intel-opencl/lib{name}")
} | {*CONTAINER_MARKS, "/run/ostree-booted"}
# Takes away root's right to open any file.
PLAIN_USER = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"]


def healthy(m, type=GPU, release="ID=debian\nVERSION_ID=12"):
    m.driver("good", simple("good", type))
    if m.windows:
        # The current folder stands for a program that has clshim beside it.
        for name in ("OpenCL.dll", "clshim-probe.exe", "client.exe"):
            shutil.copy(m.bin / name, m.folder)
    else:
        # The real machine's GPUs and drivers must not come into it.
        m.mounts.update({path: os.devnull for path in REAL_FILES if os.path.exists(path)})
        m.mount("/sys")
        m.write(m.mount_etc() / "os-release", release)
        m.mkdir(m.mounts["/etc"] / "OpenCL/vendors")
        m.write(m.mount("/dev") / "null", "")
        m.environment["LD_LIBRARY_PATH"] = m.library.parent


def problems(m, **variables):
    return m.report("--doctor", **variables)["problems"]


def the_problem(m, code, *words, **variables):
    found = m.report("--doctor", status=1, **variables)["problems"]
    same([problem["code"] for problem in found], [code])
    text = f"{found[0]['message']} {found[0]['fix']}"
    assert all(word in text for word in words), text
    return found[0]


def the_remark(m, code, *words, **variables):
    report = m.report("--doctor", status=0, **variables)
    same((report["problems"], [remark["code"] for remark in report["remarks"]]), ([], [code]))
    (remark,) = report["remarks"]
    assert all(word in remark["message"] + remark["fix"] for word in words), remark
    return remark


def obey(m, fix):
    """Runs the fix's commands, or adds its lines to the config, with no thought of its own."""
    spans = re.findall("`(.*?)`", fix)
    if fix.startswith("Add the lines"):
        path = m.write(re.search(r"` to (\S+?)[.,]( |$)", fix).group(1), "")
        path.write_text("\n".join(re.findall(r"`(\[driver .*?|library = .*?)`", fix)))
        spans = re.findall("and run `(.*?)`", fix)
    saving = [span for span in spans if re.match(r"\S*clshim-set ", span)]
    for command in saving:
        m.run("clshim-set", *shlex.split(command)[1:]) if m.windows else m.run("sh", "-c", command)
    if saving and len(saving) == len(spans):
        return
    if m.windows:
        command = next(span for span in spans if span.startswith("set "))
        for name, value in re.findall('set "(.*?)=(.*?)"', command):
            m.environment[name] = value or None
    elif spans:
        command = next(span for span in spans if span.startswith(("export", "unset")))
        names = re.findall(r"(?:export|unset) (\w+)", command)
        for name in names:
            result = m.run("sh", "-c", f"{command}; printenv {name}", status=None, TMPDIR=m.folder)
            m.environment[name] = result.lines[0] if result.lines else None


def follow(m, problem, **variables):
    """The machine must then be healthy."""
    obey(m, problem["fix"])
    same(problems(m, **variables), [])


def bind(m, folder, driver, render=None):
    """Gives a device in /sys a kernel driver, and the render node of that number."""
    m.mkdir(m.mounts["/sys"] / "drivers" / driver)
    (folder / "driver").symlink_to(f"/sys/drivers/{driver}")
    if render:
        m.mkdir(folder / f"drm/renderD{render}")
        entry = m.mkdir(m.mounts["/sys"] / f"class/drm/renderD{render}")
        (entry / "device").symlink_to(os.path.relpath(folder, entry))
        return m.write(m.mounts["/dev"] / f"dri/renderD{render}", "")


def cure(m, *words):
    """Follows every fix, each of which was tried, and the first of which has those words."""
    found = problems(m)
    assert found and all(word in found[0]["message"] for word in words), found
    for problem in found:
        assert "Tried" in problem["fix"], found
        obey(m, problem["fix"])
    same(problems(m), [])
    return m.run("client", "list").devices


def on_gpus(m, *arguments, **more):
    """A user of real drivers, who has a config to add to, and whose programs get clshim."""
    m.environment.update(CLSHIM_CONFIG=None, LD_LIBRARY_PATH=m.library.parent)
    m.mounts.update({path: os.devnull for path in CONTAINER_MARKS if os.path.exists(path)})
    return m.simulate(*arguments, **more)
