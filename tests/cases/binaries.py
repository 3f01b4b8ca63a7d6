"""What the built files export and need."""

import os
import re
import subprocess

from harness import ROOT, case, needs, same
from harness.installed import VERSION

GOLDEN = (ROOT / "tests/exports.txt").read_text().split()


def output(*command):
    needs(command[0])
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


@case("native", "clang", "new-headers", "i386", "musl", "aarch64")
def the_library_exports_the_golden_list_and_needs_only_libc(m):
    rows = [line.split() for line in output("readelf", "-W", "--dyn-syms", m.library).splitlines()]
    defined = [row[7] for row in rows if len(row) == 8 and row[6].isdigit() and row[4] != "LOCAL"]
    same((sorted(defined), len(GOLDEN)), (GOLDEN, 134))
    dynamic = output("readelf", "-d", m.library)
    same(re.findall(r"soname: \[(.*)\]", dynamic), ["libOpenCL.so.1"])
    needed = re.findall(r"Shared library: \[(.*)\]", dynamic)
    same([name for name in needed if not re.match(r"libc\.so|ld-linux", name)], [])
    same(os.readlink(m.library.with_name("libOpenCL.so")), "libOpenCL.so.1")


@case("windows")
def the_dll_exports_plain_names_and_needs_only_windows(m):
    names = [symbol.split("@")[0] for symbol in GOLDEN]
    expected = [n for n in names if not n.endswith(("KHR", "EXT")) or "GLsync" in n]
    headers = output("x86_64-w64-mingw32-objdump", "-p", m.library)
    same(
        (re.findall(r"^\t\[ *\d+\] (\S+)$", headers, re.M), len(expected)), (sorted(expected), 125)
    )
    for name in ("OpenCL.dll", *(f"clshim-{t}.exe" for t in ("list", "set", "probe", "enable"))):
        headers = output("x86_64-w64-mingw32-objdump", "-p", m.target.folder / name)
        needed = {dll.lower() for dll in re.findall(r"DLL Name: (\S+)", headers)}
        same(needed - {"kernel32.dll", "advapi32.dll", "msvcrt.dll"}, set())


@case("windows")
def each_binary_has_a_version_and_each_program_a_manifest(m):
    binaries = [*m.target.folder.glob("*.dll"), *m.target.folder.glob("*.exe")]
    assert len(binaries) >= 6, binaries
    for path in binaries:
        script = output("x86_64-w64-mingw32-windres", "-J", "coff", "-O", "rc", path)
        values = dict(re.findall(r'VALUE "(\w+)", "(.*)"', script))
        own = "3.1.0" if path.name == "OpenCL.dll" else VERSION
        same((values["OriginalFilename"], values["ProductVersion"]), (path.name, VERSION))
        assert f"FILEVERSION {own.replace('.', ', ')}, 0" in script, script
        assert values["FileDescription"].startswith("clshim "), values
        is_program = path.suffix == ".exe"
        same(bool(re.search(r"(?m)^1 24 ", script)), is_program)
        same(b'level="asInvoker"' in path.read_bytes(), is_program)


@case("native", each=[("cc", "c", "-std=c99"), ("c++", "c++", "-std=c++11")])
def the_header_compiles_alone(m, compiler, language, standard):
    source = "#include <clshim.h>\nclSelectDevicesCLSHIM_fn f = clSelectDevicesCLSHIM;\n"
    flags = ["-DCL_TARGET_OPENCL_VERSION=120", "-Wall", "-Wpedantic", "-Werror", "-fsyntax-only"]
    same(
        output(
            compiler, standard, *flags, f"-I{ROOT}/include", "-x", language, m.write("a", source)
        ),
        "",
    )
