"""clshim-run."""

import shutil
import signal
import subprocess

from harness import CPU, ROOT, case, needs, same, simple


def build(m, name, source, *flags):
    """A program with a loader of its own, first on its RPATH. That loader has no platform."""
    needs("cc")
    bundled = m.write("bundle/loader.c", "void *clGetExtensionFunctionAddress(void) { return 0; }")
    if not (bundled.parent / "libOpenCL.so").exists():
        stubs = "".join(f"void {line.split('@')[0]}(void) {{}}\n" for line in EXPORTS)
        m.write(bundled, bundled.read_text() + stubs)
        command = ["cc", "-shared", "-fPIC", "-w", "-Wl,-soname,libOpenCL.so.1", bundled]
        subprocess.run([*command, "-o", bundled.parent / "libOpenCL.so.1"], check=True)
        (bundled.parent / "libOpenCL.so").symlink_to("libOpenCL.so.1")
    rpath = f"-Wl,--disable-new-dtags,-rpath,{bundled.parent}"
    objects = m.target.folder / "obj/tests/programs" / f"{source}.o"
    subprocess.run(
        ["cc", objects, "-o", m.folder / name, rpath, f"-L{bundled.parent}", *flags], check=True
    )
    return m.folder / name


EXPORTS = [
    line
    for line in (ROOT / "tests/exports.txt").read_text().split()
    if not line.startswith("clGetExtensionFunctionAddress@")
]


@case("native", each=["plain", "with spaces"], asan=False)
def it_reaches_programs_that_bring_their_own_loader(m, folder):
    m.driver("a", simple("a"))
    for part in ("bin", "lib"):
        shutil.copytree(m.target.folder / part, m.folder / folder / part, symlinks=True)
    run = m.folder / folder / "bin/clshim-run"
    linked, opening = build(m, "linked", "client", "-lOpenCL"), build(m, "opening", "plugin_host")
    for command, line in [
        ([linked, "list"], "a\ta"),
        ([opening, "libOpenCL.so", 1], "closed"),
        ([opening, "libOpenCL.so.1", 1], "closed"),
    ]:
        assert "not clshim" in m.run(*command, status=99).err
        result = m.run(run, *command)
        same((result.lines[0], result.err), (line, ""))


@case("native")
def options_become_rules(m):
    for name in "abcd":
        m.driver(name, simple(name))
    options = [
        "--prefer",
        "name:c",
        "--only=name:b",
        "--only",
        "name:c,name:d",
        "--hide",
        "name:d",
        "--",
    ]
    result = m.run("clshim-run", *options, m.program("client"), "list", CLSHIM_PREFER="name:b")
    same(result.devices, ["c", "b"])


@case("native")
def status_signals_and_arguments_pass_through(m):
    same(
        m.run("clshim-run", "sh", "-c", 'echo "$1"; exit 7', "-", "--only", status=7).out,
        "--only\n",
    )
    m.run("clshim-run", "sh", "-c", "kill -SEGV $$", status=-signal.SIGSEGV)
    waiting = m.start("clshim-run", "sh", "-c", "echo ready >&2; exec sleep 60")
    m.await_error(waiting, "ready")
    waiting.terminate()
    m.finish(waiting, status=-signal.SIGTERM)
    assert "absent: " in m.run("clshim-run", "absent", status=127).err
    m.run("clshim-run", m.write("text", ""), status=126)
    for wrong in (
        [],
        ["--"],
        ["--prefer"],
        ["--prefer", "--", "true"],
        ["--perfer", "gpu", "true"],
    ):
        assert "--help" in m.run("clshim-run", *wrong, status=2).err


@case("native")
def conda_drivers_stay_visible_beside_the_configs(m):
    m.write("conda/etc/OpenCL/vendors/a.icd", str(m.mock("a", simple("conda"))))
    m.write("more/b.icd", str(m.mock("b", simple("searched", CPU))))
    m.config("search = more")
    command = ["clshim-run", m.program("client"), "list"]
    m.environment["CONDA_PREFIX"] = m.folder / "conda"
    same(m.run(*command).devices, ["searched"])
    m.environment["OCL_ICD_VENDORS"] = None
    same(m.run(*command, OPENCL_VENDOR_PATH=m.vendors).devices, ["searched"])
    same(m.run(*command, CLSHIM_ONLY=f"driver:{m.folder}/").devices, ["conda", "searched"])


@case("native")
def condas_folder_leads_to_the_systems_drivers_as_under_its_own_loader(m):
    m.driver("system", simple("system"))
    own = m.write("conda/etc/OpenCL/vendors/a.icd", str(m.mock("a", simple("conda", CPU)))).parent
    (own / "ocl-icd-system").symlink_to(m.vendors)
    command = ["clshim-run", m.program("client"), "list"]
    same(m.run(*command, OCL_ICD_VENDORS=own).devices, ["conda"])
    m.mkdir("conda/conda-meta")
    same(m.run(*command, OCL_ICD_VENDORS=own).devices, ["system", "conda"])


@case("native")
def sanitizers_and_other_preloads_keep_working(m):
    needs("cc")
    source = m.write("a.c", "int main(void) { return 0; }")
    subprocess.run(["cc", "-fsanitize=address", source, "-o", m.folder / "a"], check=True)
    m.run("clshim-run", m.folder / "a")
    tracer = m.built("layer-a")
    preloads = m.run("clshim-run", "printenv", "LD_PRELOAD", LD_PRELOAD=tracer).out.split(":")
    same(preloads[:2], [str(tracer), str(m.library)])


@case("native", asan=False)
def a_preloaded_loader_goes_behind_and_a_tracer_stays_ahead(m):
    m.driver("a", simple("a"))
    linked = build(m, "linked", "client", "-lOpenCL")
    loader, tracer = m.folder / "bundle/libOpenCL.so.1", m.built("layer-a")
    given = dict(LD_PRELOAD=f"{loader} {tracer}")
    preloads = m.run("clshim-run", "printenv", "LD_PRELOAD", **given).lines[0].split(":")
    same(preloads[:2] + preloads[3:], [str(tracer), str(m.library), str(loader)])
    same(m.run("clshim-run", linked, "list", **given).devices, ["a"])


# Like Intel's: named as a loader, it opens the real one by full path.
INTERCEPT_LAYER = """
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
int clGetPlatformIDs(unsigned room, void *platforms, unsigned *count)
{
    const char *path = getenv("CLI_OpenCLFileName");
    int (*next)(unsigned, void *, unsigned *) =
        dlsym(dlopen(path ? path : "/no/such/loader", RTLD_NOW), "clGetPlatformIDs");
    fputs("intercepted", stderr);
    return next(room, platforms, count);
}
"""


@case("native", each=["around", "inside"])
def an_intercept_layer_sees_the_calls_and_the_rules_hold(m, place):
    needs("cc")
    m.driver("a", simple("a"))
    m.driver("b", simple("b", CPU))
    source = m.write("intercept/layer.c", INTERCEPT_LAYER)
    layer, versions = source.with_name("libOpenCL.so"), m.target.folder / "obj/exports.map"
    flags = ["-shared", "-fPIC", f"-Wl,-soname,libOpenCL.so.1,--version-script={versions}"]
    subprocess.run(["cc", *flags, source, "-o", layer], check=True)
    launcher = ["sh", "-c", 'LD_PRELOAD="$0:$LD_PRELOAD" exec "$@"', layer]
    run = [m.program("clshim-run"), "--only", "cpu"]
    command = launcher + run if place == "around" else run + launcher
    result = m.run(*command, m.program("client"), "list")
    same((result.devices, result.err), (["b"], "intercepted"))
