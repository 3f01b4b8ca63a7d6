"""The Khronos loader's own suite. COMPAT_KHRONOS is its build directory.

Its stub driver logs each query to a file that only the test program opens, and so crashes in a
probe. The main test passes if that log is the same as the program's own.
"""

import re

from harness import Skip, case, needs, same

from .loaders import given_path, logged_platforms

# A query with which clshim ranks a device, or looks for one that can share.
OWN_QUERY = re.compile(r"clGetDevice(IDs|Info)\(")
OPENS_LOG = """
int test_icd_initialize_stub_log(void);
__attribute__((constructor)) static void open_log(void) { test_icd_initialize_stub_log(); }
"""
ICD2 = dict(
    APP_LOG_FILE="icd_test_app_log_icd2.txt",
    APP_STUB_FILE="icd_test_stub_log_icd2.txt",
    APP_PLATFORM="ICD_LOADER_TEST_OPENCL_STUB_ICD2",
)


def set_up(m, program, stub):
    build = given_path("COMPAT_KHRONOS")
    if not (build / program).exists():
        raise Skip("COMPAT_KHRONOS holds the loader without its tests")
    m.environment.update(OCL_ICD_FILENAMES=build / stub, CLSHIM_PROBE="off")
    m.environment["PLUGIN"] = build / "test/plugin_test/libCLPlugin.so"
    m.run(build / program, LD_LIBRARY_PATH=build)
    m.environment["LD_LIBRARY_PATH"] = m.library.parent
    return build


def calls_in(log):
    """Each call with the lines that follow it. To see an empty answer from
    clGetGLContextInfoKHR, clshim passes its own last argument in place of NULL."""
    text = re.sub(r"(?m)^(clGetGLContextInfoKHR\(.*), \S+$", r"\1)", log.read_text())
    return re.split(r"(?m)^(?=cl[A-Z])", text)[1:]


@case("real", each=[("libOpenCLDriverStub.so", {}), ("libOpenCLDriverStubICD2.so", ICD2)])
def every_call_reaches_the_stub_with_only_clshims_queries_added(m, stub, variables):
    m.environment.update(variables)
    program = set_up(m, "icd_loader_test", stub) / "icd_loader_test"
    assert logged_platforms(m.run(program, CLSHIM_LOG="info", status=1))
    m.run(program, status=1)
    (made,), (received,) = (m.folder.glob(f"icd_test_{side}_log*") for side in ("app", "stub"))
    expected = calls_in(made)
    assert len(expected) > 100, expected
    for call in calls_in(received):
        if expected and call == expected[0]:
            expected.pop(0)
        else:
            assert OWN_QUERY.match(call), call
    same(expected, [])


@case("real")
def a_plugin_loads_and_unloads_the_loader(m):
    """This program opens no log, so the stub would crash as clshim lists its devices."""
    needs("cc")
    program = "test/plugin_test/cl_plugin_loader_test"
    build = set_up(m, program, "libOpenCLDriverStubICD2.so")
    source, opener = m.write("opener.c", OPENS_LOG), m.folder / "opener.so"
    log_library = [build / "libIcdLog.so", f"-Wl,-rpath,{build}"]
    m.run("cc", "-shared", "-fPIC", "-o", opener, source, *log_library)
    result = m.run(build / program, LD_PRELOAD=opener, CLSHIM_LOG="info")
    same(len(logged_platforms(result)), 10)
