"""Finding drivers, and surviving what is registered as one."""

import os
import shutil
from pathlib import Path

from harness import CPU, Skip, case, device, platform, same, simple

PROBING = ["on", "off"]


def statuses(m, **variables):
    return {driver["name"]: driver["status"] for driver in m.report(**variables)["drivers"]}


@case(
    each=[
        "{}",
        "\ufeff{}\r\n",
        " \t{} \t\n",
        "\n{}\nsecond line\n",
        '"{}"\n',
        "# note\n{}\n",
        "{}\0\n",
    ]
)
def icd_files_as_people_write_them(m, form):
    m.write("vendors/a.icd", form.format(m.text(m.mock("a b", simple("a")))))
    m.write("vendors/b.icd.disabled", m.text(m.mock("b", simple("b"))))
    same(m.devices(), ["a"])


@case(each=PROBING)
def what_is_no_driver_is_skipped(m, probe):
    good = m.driver("good", simple("good"))
    m.write("vendors/empty.icd", "")
    m.write("vendors/binary.icd", good.read_bytes()[:3000])
    m.write("vendors/huge.icd", "x" * 100_000)
    m.write("vendors/utf16.icd", m.text(good).encode("utf-16"))
    m.mkdir("vendors/folder.icd")
    expected = dict.fromkeys(["empty", "binary", "huge", "utf16", "folder"], "bad-registration")
    m.register("missing", m.folder / "missing.so")
    m.register("text", m.write("text.so", "not a library" * 100))
    m.register("layer", m.built("layer-a"))
    m.register("self", m.library)
    m.register("copy", Path(shutil.copy(m.library, m.folder / "renamed.so")))
    m.driver("none", "platforms-error -6", simple("none"))
    expected.update(missing="missing-library", text="missing-library", none="no-platform")
    expected.update(dict.fromkeys(["layer", "self", "copy"], "not-a-driver"), good="ok")
    if not m.windows:
        os.mkfifo(m.vendors / "pipe.icd")
        m.register("to-pipe", m.vendors / "pipe.icd")
        expected.update({"pipe": "bad-registration", "to-pipe": "not-a-driver"})
    same(m.devices(CLSHIM_PROBE=probe), ["good"])
    same(statuses(m), expected)


@case("native", each=PROBING)
def another_loader_is_not_started(m, probe):
    others = list(Path("/usr/lib").glob(f"{os.uname().machine}-*/libOpenCL.so.1"))
    if not others:
        raise Skip("no other loader is installed")
    m.driver("good", simple("good"))
    m.register("loader", others[0])
    same(m.devices(CLSHIM_PROBE=probe), ["good"])
    same(len([entry for entry in m.journal() if entry[2] == "platforms"]), 1 + (probe == "on"))
    same(statuses(m)["loader"], "not-a-driver")


@case()
def a_driver_named_like_a_loader_is_a_driver(m):
    m.driver("clvk/" + ("OpenCL" if m.windows else "libOpenCL"), platform("clvk", device("vulkan")))
    same(m.devices(CLSHIM_ONLY="clvk"), ["vulkan"])


@case(each=PROBING)
def a_library_registered_many_ways_counts_once(m, probe):
    library = m.driver("a", simple("a"))
    m.register("again", library)
    m.register("bare", library.name)
    os.link(library, m.folder / "drivers/z.so")
    m.script(m.folder / "drivers/z.so", simple("a"))
    m.register("link", m.folder / "drivers/z.so")
    path = {"WINEPATH" if m.windows else "LD_LIBRARY_PATH": library.parent}
    same(m.devices(CLSHIM_PROBE=probe, OCL_ICD_FILENAMES=library, **path), ["a"])
    same(m.ask("list", CLSHIM_HIDE="driver:bare", **path).lines, ["error -1001, count 0"])


@case()
def variables_of_the_other_loaders(m):
    m.driver("a", simple("a"))
    b, c = m.mock("b", simple("b", CPU)), m.mock("c", simple("c", CPU))
    other = m.write("other/b.icd", m.text(b)).parent
    same(m.devices(OCL_ICD_FILENAMES=[c, "", c]), ["a", "c"])
    same(m.devices(OCL_ICD_FILENAMES=[c, "", b]), ["a", "c", "b"])
    same(m.devices(OCL_ICD_FILENAMES=[c, b], OCL_ICD_PLATFORM_SORT="none"), ["c", "b", "a"])
    for vendors in (other, other / "b.icd", b):
        same(m.devices(OCL_ICD_VENDORS=vendors, OPENCL_VENDOR_PATH=m.vendors), ["b"])
    for vendors in ("b.icd", "", None):
        same(m.devices(OCL_ICD_VENDORS=vendors, OPENCL_VENDOR_PATH=other), ["b"])
    same(m.devices(OCL_ICD_VENDORS="b.icd", cwd=other), ["b"])


@case("native")
def the_default_folders(m):
    places = {
        "etc": m.mount_etc() / "OpenCL",
        "share": m.mount("/usr/share") / "OpenCL",
        "nix": m.mount("/run") / "opengl-driver/etc/OpenCL",
    }
    for name, place in places.items():
        m.write(place / "vendors/same.icd", str(m.mock(name, simple(name))))
    same(m.devices(OCL_ICD_VENDORS=None), ["etc", "nix", "share"])


@case()
def a_platform_without_the_icd_extension_needs_the_variable(m):
    m.driver("a", platform("a", device("a"), extensions="cl_khr_icd_not"))
    same(m.devices(), [])
    same(m.devices(OCL_ICD_ASSUME_ICD_EXTENSION=1), ["a"])


@case(each=[(stage, probe) for stage in ("platforms", "devices") for probe in PROBING])
def a_driver_may_call_back(m, stage, probe):
    m.driver("a", f"on {stage} call-back", simple("a"))
    m.driver("b", simple("b"))
    same(m.devices(CLSHIM_PROBE=probe), ["a", "b"])


@case("linux", each=PROBING)
def a_driver_may_call_back_while_loading_or_from_a_thread(m, probe):
    """It may not wait for that thread during start-up, which deadlocks ocl-icd too."""
    m.hide_real_gpus()  # with one that no driver offers, PoCL would be listed during start-up
    m.driver("libpocl", "on devices call-back-from-thread", simple("a", CPU))
    m.driver("b", "on load call-back", simple("b"))
    same(m.devices(CLSHIM_PROBE=probe), ["b", "a"])


@case("suite", "tsan", each=[(probe, layer) for probe in PROBING for layer in ("", "layer-a")])
def sixty_four_threads_make_the_first_call(m, probe, layer):
    m.driver("slow", "fragile", "on platforms sleep 100", "on devices sleep 100", simple("slow"))
    m.driver("other", simple("other", CPU))
    result = m.ask("process", "race", CLSHIM_PROBE=probe, OPENCL_LAYERS=layer and m.built(layer))
    same([row for row in result.rows if len(row) > 1], [["slow"] * 64])
    own = [stage for pid, name, stage in m.journal() if (pid, name) == (result.lines[0], "slow")]
    same(own[:3] + [own.count("devices")], ["load", "platforms", "devices", 1])


@case("native")
def a_library_that_the_linker_does_not_find_is_missing_for_the_tool_too(m):
    m.write(m.mount("/usr/local/lib") / "libonlyhere.so", m.mock("a", simple("a")).read_bytes())
    m.register("a", "libonlyhere.so")
    same((m.ask("list").lines, statuses(m)), (["error -1001, count 0"], {"a": "missing-library"}))
