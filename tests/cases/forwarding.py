"""Every entry point reaches the right slot with the right arguments, or gets its own error."""

from harness import CPU, case, device, platform, same, simple

FORWARDED = 147  # all but clGetPlatformIDs, clGetExtensionFunctionAddress and clUnloadCompiler
MOCK_CODE = -5000


def call_all(m, **variables):
    result = m.run("forward", m.library, **variables)
    rows = [row for row in result.rows if not row[0].startswith("layer ")]
    same(len(rows), FORWARDED)
    same([row for row in rows if "wrong" in row[1] or row[2] != "ok"], [])
    return rows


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
def slots_past_the_version_are_never_called(m, version, first_absent):
    m.driver("first", platform("first", device("first"), version=version))
    rows = call_all(m)
    names = [row[0] for row in rows]
    same(unsupported(rows), names[names.index(first_absent) :])


@case(
    each=[
        ("Clover", "1.1", "clCreateCommandQueueWithProperties"),
        ("Oclgrind", "1.2", "clCloneKernel"),
    ]
)
def two_drivers_have_more_than_they_claim(m, name, version, first_absent):
    m.driver("first", platform(name, device("first"), version=version))
    same(unsupported(call_all(m))[0], first_absent)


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
