"""The CMake package, as an application's vendor uses it."""

import shutil
import zipfile

from harness import CPU, ROOT, case, needs, same, simple
from harness.installed import VERSION, files, host_of, make, make_for_windows

# It names the first device, and so shows the order.
PROGRAM = """
#define CL_TARGET_OPENCL_VERSION 120
#include <clshim.h>
#include <stdio.h>

int main(void)
{
    cl_platform_id platform;
    cl_device_id device;
    char name[64];
    return clGetPlatformIDs(1, &platform, NULL) ||
           clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL) ||
           clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL) || puts(name) < 0;
}
"""


def unpack_clshim(m):
    """Gives the options that lead CMake to a copy, in a place that it was not made for."""
    needs("cmake")
    prefix = m.folder / "clshim & more"
    if not m.windows:
        make(m, "install", DESTDIR=m.folder, PREFIX="/first")
        return [f"-DCMAKE_PREFIX_PATH={(m.folder / 'first').rename(prefix)}"]
    packages = make_for_windows(m, WINDOWS_ZIPS=m.target.name)
    zipfile.ZipFile(packages / f"clshim-{VERSION}-{m.target.name}.zip").extractall(prefix)
    processor = "x86_64" if m.target.name == "win64" else "i686"
    # Without these, a program under Wine is elevated, and ignores the case's drivers.
    fakes = " ".join(map(str, m.target.folder.glob("obj/tests/windows/fake_*.o")))
    return [
        f"-DCMAKE_EXE_LINKER_FLAGS={fakes}",
        f"-DCMAKE_PREFIX_PATH={prefix}",
        f"-DOpenCL_INCLUDE_DIR={m.target.folder}/obj/khronos",
        "-DCMAKE_SYSTEM_NAME=Windows",
        f"-DCMAKE_C_COMPILER={processor}-w64-mingw32-gcc",
    ]


def configure(m, options, *lines, **more):
    start = ["cmake_minimum_required(VERSION 3.21)", "project(app C)"]
    m.write("source/CMakeLists.txt", "\n".join([*start, *lines, ""]))
    return host_of(m).run("cmake", "-Werror=dev", "-S", "source", "-B", "out", *options, **more)


def install_and_move(m, *options):
    """Leaves only the installed application."""
    host_of(m).run("cmake", "--build", "out")
    host_of(m).run("cmake", "--install", "out", "--prefix", m.folder / "installed", *options)
    for folder in ("out", "clshim & more"):
        shutil.rmtree(m.folder / folder)
    return (m.folder / "installed").rename(m.folder / "moved app")


def check_that_it_ranks_and_survives(m, program):
    m.driver("a", "on load crash")
    m.driver("b", simple("a cpu", CPU))
    m.driver("c", simple("a gpu"))
    result = m.run(program)
    same(result.lines, ["a gpu"])
    # The tools are not bundled, so no message may send the user to one.
    assert "crashed" in result.err and "clshim-list" not in result.err, result
    result = m.run(program, CLSHIM_ONLY="name:absent", status=1)
    assert "set CLSHIM_LOG=info to see why" in result.err, result
    assert "clshim-list" not in result.err, result


@case("native", "windows")
def the_example_ranks_and_survives_a_broken_driver_when_moved(m):
    options = unpack_clshim(m)
    shutil.copytree(ROOT / "examples", m.folder / "source")
    m.write("source/first-device.c", PROGRAM)
    host_of(m).run("cmake", "-Werror=dev", "-S", "source", "-B", "out", *options)
    app = install_and_move(m)
    if m.windows:
        expected = ["bin/first-device.exe", "bin/OpenCL.dll", "bin/clshim-probe.exe"]
    else:
        expected = ["bin/first-device", "lib/first-device/libOpenCL.so.1"]
        expected += ["lib/first-device/clshim-probe"]
    same(set(files(app)), set(expected))
    check_that_it_ranks_and_survives(m, app / expected[0])


@case("native")
def it_also_serves_a_project_that_uses_cmakes_own_ways(m):
    m.write("source/app.c", PROGRAM.replace("<clshim.h>", "<CL/cl.h>"))
    configure(
        m,
        unpack_clshim(m),
        "find_package(clshim CONFIG REQUIRED)",
        "find_package(OpenCL REQUIRED)",
        "add_executable(app app.c)",
        "target_link_libraries(app PRIVATE OpenCL::OpenCL)",
        "set_property(TARGET app PROPERTY INSTALL_RPATH $ORIGIN/../../lib)",
        "install(TARGETS app RUNTIME_DEPENDENCIES PRE_EXCLUDE_REGEXES ^libc\\\\. ^ld-",
        "    RUNTIME DESTINATION opt/app COMPONENT main LIBRARY COMPONENT main)",
        "clshim_bundle(app DESTINATION opt/app LIBRARY_DESTINATION private COMPONENT main)",
    )
    app = install_and_move(m, "--component", "main")
    assert (app / "lib/libOpenCL.so.1").read_bytes() == m.library.read_bytes()
    check_that_it_ranks_and_survives(m, app / "opt/app/app")


@case("native")
def what_cannot_work_is_refused(m):
    options = unpack_clshim(m)
    requests = {"0.1": 1, f"{VERSION} EXACT": 1, "0.1 EXACT": 0, "99": 0, f"0.1...<{VERSION}": 0}
    lines = [f"find_package(clshim {request} CONFIG QUIET)" for request in requests]
    lines += ["set(CMAKE_SIZEOF_VOID_P 2)\nfind_package(clshim CONFIG QUIET)"]
    lines = [f'{line}\nmessage(STATUS "found ${{clshim_FOUND}}")' for line in lines]
    result = configure(m, options, *lines, "clshim_bundle(app DESTINATON bin)", status=1)
    found = [int(line[-1]) for line in result.lines if line.startswith("-- found ")]
    same(found, [*requests.values(), 0])
    assert "clshim_bundle: cannot take DESTINATON" in result.err, result
