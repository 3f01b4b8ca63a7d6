"""Real programs whose process is not what the user typed, under clshim-run --explain."""

import re

from harness import case, needs, same
from harness.explanation import processes_in

from .debian import PYTHON, needs_pyopencl
from .loaders import use_drivers

WORKERS = """
import multiprocessing, sys, pyopencl
def work(_):
    return pyopencl.create_some_context(interactive=False).devices[0].name
if __name__ == "__main__":
    print(*set(multiprocessing.get_context(sys.argv[1]).Pool(2).map(work, range(2))))
"""


def explain(m, *command, **variables):
    result = m.run("clshim-run", "--explain", *command, **variables)
    return result, processes_in(result)


@case("real")
def libreoffice_is_soffice_bin(m):
    needs("soffice")
    use_drivers(m, "pocl", "rusticl")
    m.config("only = name:pthread\n")
    m.write("a.csv", "1,2,=A1+B1\n")
    command = ["soffice", "--headless", "--convert-to", "ods", "a.csv"]
    result, _ = explain(m, *command)
    assert re.search(r"never called it: .*soffice\.bin", result.err), result

    m.environment.update(SC_FORCE_CALCULATION="opencl", POCL_DEVICES="pthread basic")
    for name, device in [("soffice", "pthread"), ("soffice.bin", "basic")]:
        said = m.run("clshim-set", "--app", name, "only", "name:basic")
        same(("is a shell script" in said.err, "now gets" in said.out), (name == "soffice", False))
        # In a profile that has seen another device, it makes no context.
        _, (office,) = explain(m, *command, HOME=m.mkdir(name))
        same((office["name"], office["context"][0].split("-")[0]), ("soffice.bin", f"on {device}"))


@case("real", each=[("darktable", "pci:0000:03:00.0"), ("darktable*", "pci:0000:00:02.0")])
def darktable_cli_is_not_darktable(m, section, first):
    needs("darktable-cli")
    m.simulate("tgl@00:02.0 a770@03:00.0", drivers=["intel"])
    m.config(f"only = best\n[app {section}]\nprefer = igfx")
    m.write("a.ppm", b"P6 16 16 255\n" + bytes(768))
    # With no kernels to build, it gives the device up soon after making its context.
    data = m.mkdir("data")
    m.run("sh", "-c", "ln -s /usr/share/darktable/* data && rm data/kernels")
    options = ["--core", "-d", "opencl", "--datadir", data]
    result, (darktable,) = explain(m, "darktable-cli", "a.ppm", "a.png", *options)
    (own_word,) = re.findall(r"DEVICE: +0: '(.*)'", result.out)
    same(darktable["name"], "darktable-cli")
    assert first in darktable["context"][0] and own_word in darktable["context"][0], result


@case("real", each=["fork", "spawn", "forkserver"])
def pyopencls_workers_have_the_scripts_section(m, method):
    needs_pyopencl(m)
    use_drivers(m, "pocl", "rusticl")
    m.config("[app train.py]\nprefer = rusticl")
    result, (workers,) = explain(m, PYTHON, m.write("train.py", WORKERS), method)
    same(workers["context"], [f"on {result.out.strip()}"])
    assert workers["section"][0].startswith("[app train.py] applies"), workers
    assert "llvmpipe" in result.out, result


@case("real")
def each_rank_has_the_device_that_it_reports(m):
    needs("mpirun")
    use_drivers(m, "pocl", "rusticl")
    through = [m.program("clshim-run"), "--explain", "--only", "cpu+local-rank"]
    result = m.mpirun(2, "--tag-output", m.program("first-device"), through=through)
    own_words = re.findall(r",(\d)\]<stdout>:.*: (.*)", result.out)
    told = [(p["rank"][0][0], p["context"][0].removeprefix("on ")) for p in processes_in(result)]
    same((sorted(told), len({device for _, device in told})), (sorted(own_words), 2))


NATIVE = """
int clGetPlatformIDs(int, void *, int *), count;
int JNI_OnLoad(void) { return clGetPlatformIDs(0, 0, &count) ? -1 : 0x10008; }
"""
MAIN = "class Main { public static void main(String[] words) { System.load(words[0]); } }"


@case("real")
def java_goes_by_its_jar_or_class(m):
    needs("cc", "javac")
    use_drivers(m, "pocl")
    native = m.folder / "native.so"
    m.run("cc", "-shared", "-fPIC", m.write("native.c", NATIVE), m.library, "-o", native)
    m.run("javac", m.write("Main.java", MAIN))
    m.run("jar", "cfe", "app.jar", "Main", "Main.class")
    for options, name in [
        (["--add-exports", "java.base/sun.nio.ch=ALL-UNNAMED", "-jar", "app.jar"], "app.jar"),
        (["-Xmx64m", "-cp", "other.jar:" * 1000 + "app.jar", "-ea", "Main"], "Main"),
    ]:
        m.config(f"[app {name}]\nonly = pocl")
        _, (java,) = explain(m, "java", *options, native)
        same((java["name"], java["section"][0].split(":")[0]), (name, f"[app {name}] applies"))
