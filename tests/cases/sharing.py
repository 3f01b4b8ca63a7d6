"""The `sharing` setting: OpenCL follows the Direct3D device or the OpenGL context."""

from harness import case, device, platform, same
from harness.explanation import processes_in
from harness.runner import BOTH_WAYS

EXTENSIONS = "cl_khr_icd cl_khr_gl_sharing cl_khr_dx9_media_sharing "
EXTENSIONS += "cl_khr_d3d10_sharing cl_khr_d3d11_sharing"
NONE = "error -1"


def gpu(name, number):
    return device(name, pci=number, more=[f"adapter 0{number}00000000000000"])


def two_gpus(m, extensions=EXTENSIONS, first=()):
    m.driver("a", *first, platform("a", gpu("first", 1), extensions=EXTENSIONS))
    m.driver("b", platform("b", gpu("second", 2), extensions=extensions))


def apis(m):
    """0 is OpenGL. Linux's other loaders have no Direct3D functions to hand to a layer."""
    return [0] if m.as_layer else [0, 9, 10, 11]


def results(m, luid, platforms, **variables):
    """What every way of asking gets; all must agree."""
    ways = [f"share-{way}={api},{luid},{platforms}" for way in ("query", "type") for api in apis(m)]
    lines = m.ask(*ways, **variables).lines
    same(lines, lines[:1] * len(ways))
    return lines[0]


@case(*BOTH_WAYS)
def a_program_with_one_platform_is_followed_by_default(m):
    two_gpus(m)
    same([results(m, luid, 1) for luid in (1, 2, 3)], ["first", "second", NONE])
    same(results(m, 2, 1, CLSHIM_SHARING="off"), NONE)


@case(*BOTH_WAYS)
def a_program_with_several_platforms_is_followed_only_on_request(m):
    two_gpus(m)
    same(results(m, 2, 2), NONE)
    same(results(m, 2, 2, CLSHIM_SHARING="follow"), "second")


@case(*BOTH_WAYS)
def a_program_that_asks_each_platform_finds_its_device_once(m):
    two_gpus(m)
    lines = m.ask(*(f"share-each={api},2,2" for api in apis(m))).lines
    same(lines, [NONE, "second"] * len(apis(m)))


@case(*BOTH_WAYS)
def a_hidden_device_is_never_offered(m):
    m.driver("a", platform("a", gpu("first", 1), extensions=EXTENSIONS))
    m.driver("b", platform("b", gpu("second", 2), gpu("third", 3), extensions=EXTENSIONS))
    m.config("sharing = follow\nhide = name:second")
    same([results(m, luid, 2) for luid in (2, 3)], [NONE, "third"])


@case("native")
def a_platform_that_lacks_the_extension_is_not_asked(m):
    two_gpus(m, extensions="cl_khr_icd")
    same(results(m, 2, 1), NONE)


@case("native")
def a_first_platform_may_lack_the_functions(m):
    names = ["GLContextInfo", *(f"DeviceIDsFrom{a}" for a in ("DX9MediaAdapter", "D3D10", "D3D11"))]
    two_gpus(m, first=[f"omit clGet{name}KHR" for name in names])
    same(results(m, 2, 1), "second")


def notes(m, command, **variables):
    log = m.run("client", command, CLSHIM_LOG="info", **variables).err.splitlines()
    return [line for line in log if line.startswith("clshim: sharing:")]


@case(*BOTH_WAYS)
def the_log_names_the_setting_that_cures_a_failure(m):
    two_gpus(m)
    for way in ("query", "type"):
        (note,) = notes(m, f"share-{way}=0,2,2")
        assert "but second (pci:0000:02:00.0) can" in note and '"sharing = follow"' in note, note
    same(notes(m, "share-query=0,3,2") + notes(m, "share-query=0,1,2"), [])
    (note,) = notes(m, "share-query=0,2,1")
    assert "the program gets second" in note, note


@case(*BOTH_WAYS)
def a_program_that_takes_the_first_device_is_told_the_rule(m):
    two_gpus(m)
    same(m.ask("share-first=0,2,1", CLSHIM_SHARING="follow").lines, ["error -59"])
    (note,) = notes(m, "share-first=0,2,1")
    rule = note.split('"prefer = ')[1].split('"')[0]
    same(m.ask("share-first=0,2,1", CLSHIM_PREFER=rule).lines, ["second"])


@case("native")
def explain_shows_a_failed_sharing_call(m):
    two_gpus(m)
    result = m.run("clshim-run", "--explain", m.program("client"), "share-query=11,2,2")
    (process,) = processes_in(result)
    assert any("Direct3D 11" in note and "sharing = follow" in note for note in process["note"])
