"""Every entry point reaches the right slot with the right arguments, or gets its own error."""

import subprocess

from harness import CPU, CUSTOM, case, device, needs, platform, same, simple

FORWARDED = 147  # all but clGetPlatformIDs, clGetExtensionFunctionAddress and clUnloadCompiler
MOCK_CODE = -5000


def call_all(m, **variables):
    # The mock answers with an error, after which `sharing` would make calls of its own.
    variables["CLSHIM_SHARING"] = "off"
    result = m.run("forward", m.library, **variables)
    rows = [row for row in result.rows if not row[0].startswith("layer ")]
    same(len(rows), FORWARDED)
    same([row for row in rows if "wrong" in row[1] or row[2] != "ok"], [])
    return rows


def claiming(version):
    return platform("first", device("first"), version=version)


def unsupported(rows):
    return [row[0] for row in rows if row[1] == "unsupported"]


@case(
    each=[
        ("icd1", [], None),
        ("icd2", ["icd2"], None),
        ("icd1 beside icd2", [], ["icd2"]),
        ("icd2 beside icd1", ["icd2"], []),
        ("icd1 beside a driver with gaps", [], ["omit *"]),
        ("icd2 beside a driver with gaps", ["icd2"], ["omit *"]),
    ]
)
def every_entry_point_forwards(m, _, script, neighbour):
    m.driver("first", *script, simple("first"))
    if neighbour is not None:
        m.driver("second", *neighbour, simple("second", CPU))
    same(unsupported(call_all(m)), [])


@case(each=[("icd1", []), ("icd2", ["icd2"])])
def every_entry_point_passes_through_a_layer(m, _, script):
    m.driver("first", *script, simple("first"))
    rows = call_all(m, OPENCL_LAYERS=m.built("layer-a"))
    same({(row[1], row[3]) for row in rows}, {("forwarded", "1")})


@case()
def a_short_layer_is_filled_from_beneath(m):
    m.driver("first", simple("first"))
    rows = call_all(m, OPENCL_LAYERS=m.built("layer-a"), LAYER_SHORT=1)
    same(unsupported(rows), [])
    seen = {row[0]: row[3] for row in rows}
    same([seen[name] for name in ("clFlush", "clFinish", "clSVMAlloc")], ["1", "0", "0"])


@case(each=[("icd1", []), ("icd2", ["icd2"])])
def a_null_slot_is_an_invalid_operation(m, _, script):
    m.driver("first", *script, "omit *", simple("first"))
    forwarded = [row[0] for row in call_all(m) if row[1] == "forwarded"]
    same(forwarded, ["clGetPlatformInfo", "clGetDeviceIDs", "clGetDeviceInfo"])


@case(
    each=[
        ("1.0", "clSetEventCallback"),
        ("1.1", "clCreateSubDevices"),
        ("1.2", "clCreateCommandQueueWithProperties"),
        ("2.0", "clCloneKernel"),
        ("2.1", "clSetProgramReleaseCallback"),
        ("2.2", "clCreateBufferWithProperties"),
        ("3.0", "clGetKernelSuggestedLocalWorkSize"),
        ("junk", "clCreateCommandQueueWithProperties"),
    ]
)
def a_table_may_end_where_its_version_does(m, version, first_absent):
    m.driver("first", f"table-ends {first_absent}", claiming(version))
    rows = call_all(m)
    names = [row[0] for row in rows]
    same(unsupported(rows), names[names.index(first_absent) :])


@case(each=["1.0", "1.2", "3.0", "junk"])
def a_driver_may_have_more_than_it_claims(m, version):
    m.driver("first", claiming(version))
    same(unsupported(call_all(m)), [])


@case()
def past_the_version_only_code_is_called(m):
    gaps = ["omit clCreateImage", "point-to-data clSVMAlloc", "point-back clCloneKernel"]
    m.driver("first", *gaps, "table-ends clSetContextDestructorCallback", claiming("1.0"))
    ended = ["clSetContextDestructorCallback", "clGetKernelSuggestedLocalWorkSize"]
    same(unsupported(call_all(m)), [gap.split()[1] for gap in gaps] + ended)


@case()
def a_slot_that_points_back_uses_the_drivers_own_export(m):
    m.driver("first", "point-back clFlush", "point-back clFinish", simple("first"))
    clflush_slot = 46
    same(m.ask("flush").rows, [[str(MOCK_CODE - clflush_slot), "-59"]])


@case()
def half_of_icd2_is_refused(m):
    m.driver("half", "half-icd2", simple("half"))
    m.driver("whole", simple("whole"))
    same(m.devices(), ["whole"])
    assert "cl_khr_icd 2.0" in m.report()["drivers"][1]["reason"]


@case()
def wrong_arguments_get_their_errors(m):
    m.driver("first", simple("first"))
    same(m.ask("bad-arguments").rows, [["-30"] * 7 + ["-32"]])


@case()
def without_drivers_calls_answer(m):
    result = m.ask(
        "platforms", "null-platform", "devices=null,4", "context=null,4", "suffix=clWhoX"
    )
    same(result.lines, ["error -1001, count 0", *["error -32"] * 3, "nobody"])


@case()
def loader_info(m):
    version = m.run("clshim-list", "--version").out.split()[1]
    same(m.ask("info").rows, [["-", "OpenCL 3.1", version, "clshim", "The clshim project", "-"]])


@case()
def extensions_by_platform_and_by_suffix(m):
    m.driver("a", platform("a", device("a", CPU), suffix="SAME"))
    m.driver("b", platform("b", device("b"), suffix="SAME"))
    m.driver("c", platform("c", suffix="OLD", version="1.1"))
    result = m.ask(
        "who=0", "who=1", "who=2", "suffix=clWhoSAME", "suffix=clWhoOLD", "suffix=clWhoX"
    )
    same(result.lines, [name + m.shared for name in "bacbc"] + ["nobody"])


@case()
def an_empty_suffix_fits_every_name_and_comes_last(m):
    m.driver("a", platform("a", device("a"), suffix=""))
    m.driver("b", platform("b", device("b", CPU), suffix="B"))
    result = m.ask("suffix=clWhoB", "suffix=clWhoX", "suffix=clIcdGetPlatformIDsKHR")
    same(result.lines, ["b" + m.shared, "a" + m.shared, "nobody"])


@case(each=["on", "off"])
def an_assumed_icd_extension_is_not_asked_for(m, probe):
    m.driver("a", "fatal-extensions", simple("a"))
    same(m.devices(OCL_ICD_ASSUME_ICD_EXTENSION=1, CLSHIM_PROBE=probe), ["a"])


@case()
def a_null_platform_among_the_properties_is_invalid(m):
    m.driver("a", simple("a"))
    same(m.ask("properties=4,1084,0", "properties=1,1085,1,1084,0").lines, ["error -32"] * 2)


@case(each=[("one platform", []), ("the second of two", [platform("empty")])])
def a_context_reports_its_properties_as_given(m, _, other):
    m.driver("a", *other, simple("gpu"))
    result = m.ask("properties=4", "properties=4,1085,1", "properties=1,1085,1")
    same(result.rows, [["0", "gpu"], ["1085,1,0", "gpu"], ["1085,1,0", "gpu"]])


@case(
    each=[
        ("no device", [], None, "403f,1,0\t"),
        ("a CPU", [device("cpu", CPU)], None, "403f,1,0\t"),
        ("a hidden GPU", [device("cpu", CPU), device("gpu")], "gpu", "error -1"),
    ]
)
def the_driver_decides_on_offline_devices(m, _, devices, hide, expected):
    m.driver("a", platform("a", *devices))
    result = m.ask("properties=4,403f,1", "properties=4,1085,1", CLSHIM_HIDE=hide)
    same(result.lines, [expected, "error -1"])


@case(each=[(None, "cpu"), ("cpu", "custom")])
def a_custom_device_is_the_default_only_when_alone(m, hide, expected):
    m.driver("a", platform("a", device("custom", CUSTOM, more=["custom"]), device("cpu", CPU)))
    rules = dict(CLSHIM_PREFER="name:custom", CLSHIM_HIDE=hide)
    same(m.ask("devices=0,1", "context=null,1", **rules).lines, [expected] * 2)


def relink(m, library, source, *flags):
    """Makes the mock again, with more code in it."""
    needs("cc")
    objects = m.target.folder / "obj"
    parts = [*(objects / "tests/mock").glob("*.o"), objects / "src/api/table.o"]
    command = ["cc", "-shared", "-fPIC", "-Wl,-Bsymbolic,-z,lazy", *flags, "-o", library]
    subprocess.run([*command, *parts, m.write("more.c", source)], check=True)


CALLS_ABSENT = "void absent(void); void calls_absent(void) { absent(); }"


@case("native", each=["on", "off"])
def a_driver_may_have_an_undefined_function_that_it_never_calls(m, probe):
    relink(m, m.driver("a", simple("a")), CALLS_ABSENT)
    same([m.devices(CLSHIM_PROBE=probe) for _ in ("cold", "warm")], [["a"]] * 2)
    same(m.report()["drivers"][0]["status"], "ok")


@case("native")
def one_that_it_does_call_must_come_from_the_program(m):
    source = CALLS_ABSENT.replace("void calls", "__attribute__((constructor)) void calls")
    relink(m, m.driver("a", simple("a")), source)
    m.driver("b", simple("b", CPU))
    same([m.devices() for _ in ("cold", "warm")], [["b"]] * 2)
    assert "undefined symbol: absent" in m.report()["drivers"][1]["reason"]
    parts = [m.target.folder / "obj/tests/programs/client.o", m.library]
    parts += [m.write("absent.c", "void absent(void) {}"), f"-Wl,-rpath,{m.library.parent}"]
    subprocess.run(["cc", "-rdynamic", "-o", m.folder / "program", *parts], check=True)
    same(m.run(m.folder / "program", "list").devices, ["a", "b"])


@case(
    "native",
    each=[
        ("libOpenCL_maker.so.1", ["a"]),
        ("libOpenCL-adreno.so", ["a"]),
        ("libOpenCL.so.1", []),
        ("libOpenCL-0123abcd.so.1.0.0", []),
    ],
)
def only_a_loaders_own_name_makes_a_library_a_loader(m, soname, devices):
    library = m.driver("a", simple("a"))
    relink(m, library, "void clGetPlatformIDs(void) {}", f"-Wl,-soname,{soname}")
    same(m.devices(), devices)
