"""The answers that start-up does without: PoCL's devices, and those of a hidden maker's driver."""

from harness import ACCELERATOR, AMD, BOTH_WAYS, CPU, GPU, INTEL, NVIDIA, amd, case, cuda, device
from harness import neo, platform, plug_in, same, simple

POCL = "Portable Computing Language"
GEFORCE, IRIS = "0000:01:00.0", "0000:00:02.0"


def pocl(m, *devices, before=()):
    return m.driver("libpocl", *before, platform(POCL, *devices))


def system_gpus(m, *gpus):
    m.mount("/sys")
    for gpu in gpus:
        plug_in(m, *gpu)


def reached(m, stage):
    return {name for _, name, other in m.journal() if other == stage}


def agreed_rows(m, **variables):
    """What a program gets with and without a probe, which must be what clshim-list shows."""
    report = m.report(**variables)
    rows = [[p["name"], *(d["name"] for d in p["devices"])] for p in report["platforms"]]
    for probe in ("on", "off"):
        got = m.run("client", "list", CLSHIM_PROBE=probe, **variables).rows
        same([row for row in got if not row[0].startswith("error")], rows)
    return rows


def lists_pocl_at_start(m, **variables):
    m.journal()
    m.run("client", "platforms", CLSHIM_PROBE="off", **variables)
    return "libpocl" in reached(m, "devices")


RULES_AND_LISTING = [
    ("CLSHIM_PREFER", "none", False),
    ("CLSHIM_PREFER", "driver:nvidia", False),
    ("CLSHIM_PREFER", "cpu", True),
    ("CLSHIM_PREFER", "pocl", True),
    ("CLSHIM_ONLY", "pocl", False),
    ("CLSHIM_ONLY", "pocl, gpu", True),
    ("CLSHIM_ONLY", "gpu", True),
    ("CLSHIM_HIDE", "clover", False),
    ("CLSHIM_HIDE", "igfx+not:pocl", False),
    ("CLSHIM_HIDE", "cpu", True),
    ("CLSHIM_HIDE", "empty", True),
    ("OCL_ICD_PLATFORM_SORT", "none", False),
]


@case("native", each=["a cpu", "nothing", "the card too"])
def pocl_lists_at_start_up_only_under_a_rule_that_could_hide_or_lift_it(m, offer):
    system_gpus(m, (GEFORCE, NVIDIA), ("0000:02:00.0", 0x1A03))  # and a server's display chip
    m.driver("libnvidia-opencl", cuda(device("card", GPU, NVIDIA, pci=1)))
    m.driver("empty", platform("An empty one"))
    offers = {"a cpu": [device("cpu", CPU)], "the card too": [device("cuda", GPU, NVIDIA, pci=1)]}
    pocl(m, *offers.get(offer, []))
    same([row[0] for row in agreed_rows(m)], ["NVIDIA CUDA", POCL, "An empty one"])
    for name, value, lists in RULES_AND_LISTING:
        same((name, value, lists_pocl_at_start(m, **{name: value})), (name, value, lists))
        agreed_rows(m, **{name: value})


@case("native", each=["igfx", "dgfx", "pci:01:00.0"])
def a_gpu_that_a_rule_hides_is_no_reason_to_list_pocl(m, hidden):
    system_gpus(m, (GEFORCE, NVIDIA, 0x2520), (IRIS, INTEL, 0x9A49))
    laptop(m)
    pocl(m, device("cpu", CPU), device("cuda", GPU, NVIDIA, pci=1))
    rule = dict(CLSHIM_HIDE=f"{hidden}+not:pocl")
    assert not lists_pocl_at_start(m, **rule)
    other = "card" if hidden == "igfx" else "iris"
    same([row[1:] for row in agreed_rows(m, **rule)], [[other], ["cuda", "cpu"]])
    same(agreed_rows(m, CLSHIM_HIDE="driver:nvidia")[0], [POCL, "cuda", "cpu"])


@case("native")
def without_sorting_pocl_lists_at_start_up_only_if_it_would_come_first(m):
    system_gpus(m)
    m.environment["OCL_ICD_PLATFORM_SORT"] = "none"
    library = pocl(m, device("cpu", CPU))
    m.driver("a", simple("A"))
    same((lists_pocl_at_start(m), agreed_rows(m)), (False, [["A", "A"], [POCL, "cpu"]]))
    same(agreed_rows(m, OCL_ICD_FILENAMES=library), [[POCL, "cpu"], ["A", "A"]])
    m.driver("z", simple("Z"))
    same([row[0] for row in agreed_rows(m)], ["A", POCL, "Z"])


@case(each=[CPU, ACCELERATOR])
def an_empty_pocl_never_comes_before_a_platform_with_a_device(m, kind):
    pocl(m)
    m.driver("z", simple("Z", kind))
    same(agreed_rows(m), [["Z", "Z"], [POCL]])


@case()
def pocl_alone_lists_nothing_unasked(m):
    pocl(m, device("cpu", CPU), device("gpu"))
    m.driver("empty", platform("An empty one"))
    assert not lists_pocl_at_start(m) and not lists_pocl_at_start(m, CLSHIM_PREFER="cpu")
    same(agreed_rows(m), [[POCL, "gpu", "cpu"], ["An empty one"]])
    same(m.ask("select=cpu").lines, ["cpu"])


@case("native")
def rusticl_lists_later_only_as_the_one_platform_and_ranks_alike_either_way(m):
    def lists_at_start(**variables):
        m.journal()
        m.run("client", "platforms", CLSHIM_PROBE="off", **variables)
        return "libRusticlOpenCL" in reached(m, "devices")

    m.driver("libRusticlOpenCL", platform("rusticl", device("iris", unified=True), device("card")))
    same((lists_at_start(), lists_at_start(CLSHIM_HIDE="igfx")), (False, True))
    same(agreed_rows(m), [["rusticl", "card", "iris"]])
    same(agreed_rows(m, CLSHIM_PREFER="igfx"), [["rusticl", "iris", "card"]])
    same(m.report()["platforms"][0]["devices"][0]["why"], "discrete GPU")
    pocl(m, device("cpu", CPU))
    same((lists_at_start(), lists_pocl_at_start(m, CLSHIM_HIDE="rusticl")), (True, False))
    same(agreed_rows(m), [["rusticl", "card", "iris"], [POCL, "cpu"]])


@case("native")
def pocl_comes_first_with_a_card_that_no_other_driver_offers(m):
    system_gpus(m, (GEFORCE, NVIDIA), (IRIS, INTEL))
    m.driver("libigdrcl", neo(device("iris", GPU, INTEL, unified=True, pci=0)))
    pocl(m, device("cpu", CPU), device("cuda", GPU, NVIDIA, pci=1))
    same([row[1] for row in agreed_rows(m)], ["cuda", "iris"])


@case()
def a_pocl_that_begins_to_crash_as_it_lists_takes_one_program(m):
    m.driver("gpu", simple("gpu"))
    library = pocl(m, device("cpu", CPU))
    same(m.devices(), ["gpu", "cpu"])
    m.script(library, "on devices crash", platform(POCL, device("cpu", CPU)))
    assert m.run("client", "list", status=None).status != 0
    same(m.run("client", "list").devices, ["gpu"])


def laptop(m):
    m.driver("libnvidia-opencl", cuda(device("card", GPU, NVIDIA, pci=1)))
    m.driver("libigdrcl", neo(device("iris", GPU, INTEL, unified=True, pci=0, id=0x9A49)))


@case(
    "native",
    "layer",
    each=[
        ("CLSHIM_ONLY", "igfx", False),
        ("CLSHIM_ONLY", "intel", False),
        ("CLSHIM_ONLY", "pci:00:02.0", False),
        ("CLSHIM_HIDE", "dgfx", False),
        ("CLSHIM_HIDE", "nvidia", False),
        ("CLSHIM_HIDE", "pci:01:00.0", False),
        ("CLSHIM_HIDE", "id:10de:2520", False),
        ("CLSHIM_HIDE", "name:card", True),
        ("CLSHIM_ONLY", "gpu+nth:1", True),
    ],
)
def a_card_that_the_rules_hide_stays_asleep_from_the_first_start(m, rule, selector, is_asked):
    system_gpus(m, (GEFORCE, NVIDIA, 0x2520), (IRIS, INTEL, 0x9A49))
    laptop(m)
    if m.as_layer:
        m.environment["OCL_ICD_PLATFORM_SORT"] = "none"  # or ocl-icd lists the devices itself
    same(m.devices(**{rule: selector}), ["card" if m.as_layer and "nth" in selector else "iris"])
    same("libnvidia-opencl" in reached(m, "devices" if m.as_layer else "load"), is_asked)


@case("native")
def the_desktops_choice_decides_whether_system_wakes_the_card(m):
    system_gpus(m, (GEFORCE, NVIDIA, 0x2520), (IRIS, INTEL, 0x9A49))
    laptop(m)
    m.environment["CLSHIM_ONLY"] = "system, igfx"
    same((m.devices(), reached(m, "load")), (["iris"], {"libigdrcl"}))
    offload = {"__NV_PRIME_RENDER_OFFLOAD": 1}
    same(m.devices(**offload), ["card", "iris"])
    same(m.devices(**offload, CLSHIM_ONLY="not:system"), ["iris"])
    same(m.devices(CLSHIM_ONLY="not:system"), ["card", "iris"])


@case("windows")
def on_windows_too(m):
    m.driver("nvopencl64", cuda(device("card", GPU, NVIDIA, pci=1)))
    m.driver("igdrcl64", neo(device("iris", GPU, INTEL, unified=True)))
    same((m.devices(CLSHIM_ONLY="igfx"), reached(m, "load")), (["iris"], {"igdrcl64"}))


@case("native")
def a_driver_with_one_gpu_that_may_be_shown_is_opened(m):
    system_gpus(m, (GEFORCE, NVIDIA, 0x2520), ("0000:02:00.0", NVIDIA, 0x2520))
    cards = [device(f"card {bus}", GPU, NVIDIA, pci=bus) for bus in (1, 2)]
    m.driver("libnvidia-opencl", cuda(*cards))
    same(m.devices(CLSHIM_HIDE="pci:01:00.0"), ["card 2"])


@case(*BOTH_WAYS)
def a_card_that_only_removes_still_counts_for_hide(m):
    laptop(m)
    same(m.devices(CLSHIM_ONLY="intel", CLSHIM_HIDE="gpu+nth:0"), ["iris"])


@case()
def amds_old_driver_may_offer_the_cpu(m):
    m.driver("libamdocl64", amd(device("cpu", CPU, INTEL)))
    same(m.devices(CLSHIM_ONLY="cpu"), ["cpu"])


@case("native")
def clshim_list_shows_what_a_closed_driver_hides_but_not_its_empty_platform(m):
    system_gpus(m, (GEFORCE, NVIDIA, 0x2520), (IRIS, INTEL, 0x9A49), ("0000:03:00.0", AMD))
    laptop(m)
    same([row["device"] for row in m.report(CLSHIM_HIDE="dgfx")["hidden"]], ["card"])
    m.driver("libnvidia-opencl", cuda())
    same([row[1:] for row in agreed_rows(m, CLSHIM_HIDE="dgfx")], [["iris"]])
