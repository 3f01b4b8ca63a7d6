"""Which GPU each device is, on the machine's own real drivers and on mocks."""

import json
import shutil
from pathlib import Path

from harness import AMD, BOTH_WAYS, CPU, GPU, INTEL, Skip
from harness import amd, case, device, neo, platform, plug_in, same
from harness.doctor import bind, on_gpus, problems

IRIS = dict(RUSTICL_ENABLE="iris")


def shown(m, *keys, **variables):
    """For each visible device, its driver and these keys of the JSON."""
    platforms = m.report(**variables)["platforms"]
    return [(p["driver"], *(d[key] for key in keys)) for p in platforms for d in p["devices"]]


@case("real")
def rusticl_reports_no_address_and_its_gpus_are_known_all_the_same(m):
    m.simulate("tgl@00:02.0 a770@03:00.0", drivers=["intel", "rusticl"])
    arc, xe = "0000:03:00.0", "0000:00:02.0"
    same(shown(m, "pci", CLSHIM_HIDE="duplicate", **IRIS), [("intel", arc), ("intel", xe)])
    same(shown(m, "pci", CLSHIM_HIDE="pci:03:00.0", **IRIS), [("intel", xe), ("rusticl", xe)])
    same(shown(m, "pci", CLSHIM_ONLY="rusticl+id:8086:56a0", **IRIS), [("rusticl", arc)])
    names = m.run("client", "list", CLSHIM_HIDE="pci:03:00.0", **IRIS).devices
    same([("Xe" in name, "Mesa" in name) for name in names], [(True, False), (True, True)])


@case("real")
def four_ranks_get_two_cards_twice(m):
    m.simulate("a770@03:00.0 a770@04:00.0", drivers=["intel", "rusticl"])
    m.environment.update(CLSHIM_ONLY="dgfx+local-rank", **IRIS)
    cards = [[("intel", f"0000:0{bus}:00.0")] for bus in (3, 4, 3, 4)]
    same([shown(m, "pci", LOCAL_RANK=rank) for rank in range(4)], cards)


@case("real")
def mesas_twins_are_told_apart_by_the_order_of_their_nodes(m):
    sim = m.simulate("navi21@05:00.0 navi21@03:00.0", drivers=["mesa"])
    for bus in ("05", "03"):
        address = f"pci:0000:{bus}:00.0"
        same(shown(m, "selector", CLSHIM_ONLY=address), [("mesa", address)])
    sim.close("dri/renderD128")
    same(shown(m, "pci"), [("mesa", "0000:03:00.0")])


@case("real")
def a_node_that_a_container_renamed_goes_by_its_device_number(m):
    on_gpus(m, "uhd630@00:02.0 dg1@03:00.0", drivers=["rusticl"])
    nodes = m.folder / "simulated/dev/dri"
    (nodes / "renderD129").replace(nodes / "renderD128")
    shutil.rmtree(nodes / "by-path")
    m.environment.update(IRIS, container="oci")
    same(shown(m, "kind", "pci"), [("rusticl", "dgfx", "0000:03:00.0")])
    names = m.run("client", "list", CLSHIM_HIDE="pci:03:00.0").devices
    same([name for name in names if "Mesa" in name], [])
    same([problem for problem in problems(m) if problem["code"] == "gpu-without-driver"], [])
    gpus = json.loads(m.run("clshim-list", "--report").out)["gpus"]
    same([(gpu["render_minor"], gpu["render_node"]) for gpu in gpus], [(128, 0), (129, 128)])


@case("native", "layer")
def one_card_under_two_names(m):
    m.mount("/sys")
    plug_in(m, "0000:03:00.0", AMD, 0x67DF)
    board = "Ellesmere [Radeon RX 470/480/570/570X/580/580X/590]"
    m.driver("amd", amd(device("gfx803", GPU, AMD, pci=3, id=0x67DF, board=board)))
    m.driver("mesa", platform("Clover", device("AMD Radeon RX 580 Series", GPU, AMD)))
    m.driver("cpu", platform("cpu", device("cpu", CPU)))
    same(m.devices(CLSHIM_HIDE="pci:03:00.0"), ["cpu"])
    same(m.devices(CLSHIM_HIDE="duplicate"), ["gfx803", "cpu"])


@case("native")
def a_gpu_that_is_kept_for_a_virtual_machine_is_no_twin(m):
    m.mount("/sys")
    plug_in(m, "0001:00:00.0", AMD)
    bind(m, plug_in(m, "0002:00:00.0", AMD), "vfio-pci")
    m.driver("amd", amd(device("gfx1100", GPU, AMD, pci=0)))
    same(shown(m, "pci", "ambiguous"), [("amd", "0001:00:00.0", False)])


@case("native")
def a_device_that_may_be_remote_is_shown_as_such(m):
    m.mount("/sys")
    plug_in(m, "0000:03:00.0", AMD)
    m.driver("amd", amd(device("gfx1100", GPU, AMD, pci=3, board="Radeon RX 7900")))
    m.driver("pocl", platform("Portable Computing Language", device("Radeon RX 580", GPU, AMD)))
    left = shown(m, "pci", "ambiguous", CLSHIM_HIDE="duplicate")
    same(left, [("amd", "0000:03:00.0", False), ("pocl", None, True)])
    assert "Device 1.0 may be one of the identified GPUs or a" in m.run("clshim-list").out


@case("real")
def a_card_has_the_name_on_its_box(m):
    m.simulate("a770@03:00.0", drivers=["intel", "rusticl"])
    product = "Intel(R) Arc(tm) A770 Graphics"
    same(shown(m, "product", **IRIS), [("intel", product), ("rusticl", product)])
    assert f"{product} (Intel(R) Graphics [0x56a0])" in m.run("clshim-list", **IRIS).out
    assert f"is {product} (" in m.run("client", "list", CLSHIM_LOG="info", **IRIS).err


@case("real")
def the_system_may_know_that_name(m):
    if not Path("/usr/share/misc").is_dir():
        raise Skip("there is no /usr/share/misc to stand in for")
    m.simulate("a770@03:00.0", drivers=["intel"])
    ids = ["1002  AMD", "\t56a0  Other [Radeon 999]", "8086  Intel", "# comment"]
    ids += ["\t5690  DG2 [Arc A770M]", "\t\t8086 56a0  [Board 111]", "\t56a0  DG2 [Arc A770]"]
    m.write(m.mount("/usr/share/misc") / "pci.ids", "\n" + "\n".join(ids) + "\n")
    same(shown(m, "product"), [("intel", "Arc A770")])
    same(len(m.devices(CLSHIM_ONLY="name:A770")), 1)


@case("real")
def udevs_link_may_come_after_a_probe(m):
    sim = m.simulate("tgl@00:02.0 a770@03:00.0", drivers=["intel", "pocl"])
    link = sim.dev / "dri/by-path/pci-0000:03:00.0-render"
    late = link.rename(m.folder / "link")
    m.environment["CLSHIM_ONLY"] = "dgfx, cpu"
    same(len(m.devices()), 1)
    late.rename(link)
    assert "56a0" in m.devices()[0]


@case("real", "layer")
def intels_driver_takes_one_of_two_cards_for_a_context(m):
    sim = m.simulate("a770@03:00.0 a380@04:00.0", drivers=["intel"])
    commands = ["context=null,4", "context=0,4"]
    first = sim.under_ocl_icd(*commands, OPENCL_LAYERS=None).rows
    same((m.ask(*commands).rows, len(first[0])), (first, 1))
    for rule in (dict(CLSHIM_PREFER="id:8086:56a5"), dict(CLSHIM_HIDE="id:8086:56a0")):
        same(m.ask(*commands, **rule).rows, [["Intel(R) Graphics [0x56a5]"]] * 2)


@case(*BOTH_WAYS)
def two_cards_on_two_platforms_and_both_under_clover(m):
    cards = [device(f"gfx{bus}", GPU, AMD, pci=bus) for bus in (1, 2)]
    m.driver("amd", amd(cards[0]), amd(cards[1]))
    m.driver("mesa", platform("Clover", *(device(f"Radeon {n}", GPU, AMD) for n in "ab")))
    same(m.devices(CLSHIM_HIDE="duplicate"), ["gfx1", "gfx2"])


@case(*BOTH_WAYS)
def pocls_vulkan_device_for_an_igpu_is_that_igpu(m):
    m.driver("intel", neo(device("Iris Xe", GPU, INTEL, unified=True, pci=0)))
    vulkan = device("Intel Xe (TGL GT2)", GPU, INTEL)
    m.driver("pocl", platform("Portable Computing Language", vulkan, vendor="The pocl project"))
    same(m.devices(), ["Iris Xe", "Intel Xe (TGL GT2)"])
    same(m.devices(CLSHIM_HIDE="duplicate"), ["Iris Xe"])


@case("native", "layer")
def twins_that_cannot_be_told_apart_are_hidden_together_and_counted_apart(m):
    m.mount("/sys")
    for domain in (1, 2):
        plug_in(m, f"000{domain}:00:00.0", AMD)
    m.driver("amd", amd(*(device(name, GPU, AMD, pci=0) for name in "ab")))
    m.driver("cpu", platform("cpu", device("cpu", 2)))
    same(m.devices(CLSHIM_HIDE="pci:0001:00:00.0"), ["cpu"])
    same(m.devices(CLSHIM_ONLY="pci:0001:00:00.0, not:pci:0001:00:00.0"), ["cpu"])
    same([m.devices(CLSHIM_ONLY=f"gpu+nth:{n}") for n in (0, 1)], [["a"], ["b"]])
    assert "Device 0.1 is one of 2 identical GPUs" in m.run("clshim-list").out
    listing = m.run("clshim-list", "--hide=pci:0001:00:00.0").out
    assert "may be the GPU that the rule names" in listing


@case("native")
def a_card_that_mesa_puts_at_the_integrated_gpus_address_is_still_a_card(m):
    m.mount("/sys")
    for address in ("0000:00:02.0", "0000:03:00.0"):
        plug_in(m, address, INTEL)
    xe, arc = "Mesa Intel(R) Xe Graphics (TGL GT2)", "Mesa Intel(R) Arc(tm) A770 Graphics (DG2)"
    gpus = device(xe, GPU, INTEL, unified=True, pci=0), device(arc, GPU, INTEL, pci=0)
    m.driver("mesa", platform("rusticl", *gpus, vendor="Mesa/X.org"))
    expected = [("mesa", "dgfx", "0000:03:00.0"), ("mesa", "igfx", "0000:00:02.0")]
    same(shown(m, "kind", "pci"), expected)


@case(each=["one library", "two libraries"])
def two_gpus_with_no_identity_from_their_maker_stay_two(m, how):
    gpus = [neo(device("UHD", GPU, INTEL, unified=True)), neo(device("Xe MAX", GPU, INTEL))]
    for name, script in zip("ab", [gpus] if how == "one library" else [[gpu] for gpu in gpus]):
        m.driver(name, *script)
    same(m.devices(CLSHIM_HIDE="duplicate"), ["Xe MAX", "UHD"])
