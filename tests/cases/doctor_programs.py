"""clshim-list --doctor --app, on programs that bring libraries of their own."""

import re
import subprocess

from harness import case, needs, same, simple
from harness.doctor import healthy


def build(m, name, source, *options):
    output = m.write(name, "")
    subprocess.run(["cc", m.write("source.c", source), "-o", output, *options], check=True)
    return output


def library(m, path, source):
    return build(m, path, source, "-shared", "-fPIC", f"-Wl,-soname,{path.split('/')[-1]}")


def machine_with_a_needy_driver(m):
    """The driver needs libq.so.6, of which the system's copy is the C library."""
    needs("cc", "ldd")
    healthy(m)
    driver = m.driver("needy", simple("card"))
    driver.write_bytes(driver.read_bytes().replace(b"libc.so.6", b"libq.so.6"))
    libc = next(line.split()[-1] for line in open("/proc/self/maps") if "/libc.so.6" in line)
    (m.mkdir("system") / "libq.so.6").symlink_to(libc)
    m.environment["LD_LIBRARY_PATH"] = [m.folder / "system", m.library.parent]


def program(m, *libraries):
    rpath = "-Wl,--no-as-needed,--disable-new-dtags,-rpath,$ORIGIN/lib"
    return build(m, "my app/editor", "int main(void) { return 0; }", rpath, *libraries)


@case("native", each=["links it", "only has it on its RPATH"])
def a_programs_own_library_breaks_a_driver(m, how):
    machine_with_a_needy_driver(m)
    harmless = library(m, "my app/lib/libharmless.so", "")
    library(m, "system/libharmless.so", "")
    source = "__attribute__((constructor)) static void fail(void) { __builtin_trap(); }"
    own = library(m, "my app/lib/libq.so.6", source)
    editor = program(m, harmless, *([own] if how == "links it" else []))
    m.environment["TMPDIR"] = m.mkdir("tmp")
    (problem,) = m.report("--doctor", "--app", editor, status=1)["problems"]
    same(problem["code"], "library-conflict")
    assert f"its own {own}, and driver needy fails" in problem["message"], problem
    command = re.search("`(.*?)`", problem["fix"]).group(1)
    same(command, f"LD_PRELOAD={m.folder}/system/libq.so.6 '{editor}'")
    same(list((m.folder / "tmp").iterdir()), [])


@case("native")
def a_library_that_no_driver_needs_does_no_harm(m):
    machine_with_a_needy_driver(m)
    library(m, "system/libother.so", "")
    editor = program(m, library(m, "my app/lib/libother.so", ""))
    (line,) = m.run("clshim-list", "--doctor", "--app", editor).lines
    assert line.startswith("No problems found. The drivers work beside the libraries"), line


@case("native", "windows", each=["absent", "script.py"])
def a_program_that_was_not_tried_is_not_called_sound(m, name):
    healthy(m)
    m.write("script.py", "#!/usr/bin/python3\n")
    out = m.run("clshim-list", "--doctor", "--app", name).out
    assert out.startswith(f"{name} was not tried.") and "No problems" not in out, out
    assert "Remark, program-not-tried: " in out, out
