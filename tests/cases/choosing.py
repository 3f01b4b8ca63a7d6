"""The selectors that choose among like GPUs: best, screen, node:, and counting under a mask."""

import os
import sys
from pathlib import Path

from cases.windows import system
from harness import AMD, BOTH_WAYS, CPU, GPU, INTEL, NVIDIA, amd, answer, case, cuda, device, neo
from harness import platform, same, simple


def card(name, vendor, bus, units, megahertz=1800, **more):
    speed = [answer(0x1002, units), answer(0x100C, megahertz)]
    return device(name, GPU, vendor, pci=bus, more=speed, **more)


@case(*BOTH_WAYS)
def best_is_the_strongest_card_and_the_default_order_stays(m):
    m.driver("nvidia", cuda(card("3060", NVIDIA, 1, 28), card("3080", NVIDIA, 2, 68, 1710)))
    same(m.devices(), ["3060", "3080"])
    same(m.devices(CLSHIM_ONLY="best"), ["3080"])
    same(m.devices(CLSHIM_PREFER="best"), ["3080", "3060"])
    same(m.devices(CLSHIM_ONLY="not:best"), ["3060"])
    same(m.ask("select=best").lines, ["3080"])
    why = m.report(CLSHIM_PREFER="best")["platforms"][0]["devices"][0]["why"]
    same(why, "CLSHIM_PREFER: best, by an estimate of speed")


@case()
def best_weighs_each_makers_compute_units(m):
    m.driver("intel", neo(card("A770", INTEL, 1, 512, 2400)))
    m.driver("nvidia", cuda(card("4070", NVIDIA, 2, 46, 2475)))
    m.driver("amd", amd(card("gfx1100", AMD, 3, 48, 2500)))
    same(m.devices(CLSHIM_ONLY="best"), ["gfx1100"])
    same(m.devices(CLSHIM_ONLY="best+not:amd"), ["4070"])


@case()
def the_rules_and_the_class_come_before_speed_and_equals_keep_their_order(m):
    twins = card("first", NVIDIA, 1, 10), card("second", NVIDIA, 2, 10)
    m.driver("nvidia", cuda(*twins, card("small", NVIDIA, 3, 2)))
    m.driver("intel", neo(card("integrated", INTEL, 0, 999, unified=True)))
    same(m.devices(CLSHIM_ONLY="best"), ["first"])
    same(m.devices(CLSHIM_ONLY="best", CLSHIM_PREFER="name:small"), ["small"])
    m.config("[driver intel]\npriority = 1")
    same(m.devices(CLSHIM_ONLY="best"), ["integrated"])


@case("real", each=["intel", "rusticl"])
def best_is_the_larger_arc(m, driver):
    m.simulate("a380@03:00.0 a770@04:00.0", drivers=[driver])
    m.environment.update(RUSTICL_ENABLE="iris", OCL_ICD_VENDORS="/etc/OpenCL/vendors")
    small, large = m.run("client", "list").devices
    assert "0x56a0" in large or "A770" in large
    same(m.run("client", "list", CLSHIM_ONLY="best").devices, [large])


def addresses(m, **variables):
    report = m.report(**variables)
    return [d["pci"].removeprefix("0000:") for p in report["platforms"] for d in p["devices"]]


@case("real")
def screen_and_node_name_the_gpu_under_each_driver(m):
    sim = m.simulate("tgl@00:02.0 a770@03:00.0", drivers=["intel", "rusticl"])
    m.environment["RUSTICL_ENABLE"] = "iris"
    same(addresses(m, CLSHIM_ONLY="screen"), ["00:02.0"] * 2)
    assert "0x9a49" in m.run("client", "list", CLSHIM_PREFER="system, screen").devices[0]
    by_path = "/dev/dri/by-path/pci-0000:03:00.0-render"
    for node in ("renderD129", "RENDERD129", "card1", "/dev/dri/renderD129", by_path):
        same((node, addresses(m, CLSHIM_ONLY=f"node:{node}")), (node, ["03:00.0"] * 2))
    same(len(m.run("client", "list", CLSHIM_HIDE="node:card0").devices), 2)
    # A container may be given a node under another's name.
    (sim.dev / "dri/renderD129").rename(sim.dev / "dri/renderD128")
    same(set(addresses(m, CLSHIM_ONLY="node:renderD128")), {"03:00.0"})
    same(addresses(m, CLSHIM_ONLY="node:renderD129"), [])


@case("windows")
def on_windows_screen_is_the_first_adapter(m):
    m.driver("a", platform("a", device("card", luid=2), device("screen", unified=True, luid=1)))
    system(m, ("dxgi", "1", "8086", "3e98"), ("dxgi", "2", "8086", "4905"))
    same((m.devices(), m.devices(CLSHIM_ONLY="screen")), (["card", "screen"], ["screen"]))


LIBDRMS_ORDER = """
import ctypes
class Device(ctypes.Structure):
    _fields_ = [("nodes", ctypes.c_void_p), ("available", ctypes.c_int), ("bus_type", ctypes.c_int),
                ("address", ctypes.POINTER(ctypes.c_uint8 * 5))]
devices = (ctypes.POINTER(Device) * 16)()
for number in range(ctypes.CDLL("libdrm.so.2").drmGetDevices2(0, devices, 16)):
    print("%02x:%02x.%x" % tuple(devices[number].contents.address.contents[2:]))
"""


@case("real", each=["raphael@0e:00.0 navi21@03:00.0 navi23@04:00.0", "a770@03:00.0 tgl@00:02.0"])
def dri_prime_counts_as_libdrm_does_and_skips_only_the_screens_gpu(m, gpus):
    sim = m.simulate(gpus, drivers=["mesa", "intel"])
    (screen,) = addresses(m, CLSHIM_ONLY="screen")
    nodes = [node for node in (sim.dev / "dri").iterdir() if node.is_file()]
    # readdir's order follows the names on some file systems, and the files' ages on others.
    for number, node in enumerate([None, *nodes]):
        if node:
            os.rename(node.rename(node.with_suffix(".moved")), node)
        if number % 3:
            continue
        others = m.run(Path(sys.executable), "-c", LIBDRMS_ORDER).lines
        others.remove(screen)
        for value, address in enumerate([*others, others[-1]], 1):
            same(addresses(m, DRI_PRIME=value, CLSHIM_ONLY="system"), [address])


def masked_cards(m, mask):
    """Four cards, which the maker's driver offers only while they are in the mask."""
    offered = [device(f"own {bus}", GPU, AMD, pci=bus + 1) for bus in mask]
    m.driver("libamdocl64", amd(*offered) if offered else "platforms-error -1001")
    cards = [device(f"mesa {bus}", GPU, AMD, pci=bus + 1) for bus in range(4)]
    m.driver("libRusticlOpenCL", platform("rusticl", *cards, vendor="Mesa"))


def ranks_get(m, rule="dgfx+local-rank", **variables):
    runs = [m.run("client", "list", CLSHIM_ONLY=rule, LOCAL_RANK=n, **variables) for n in range(4)]
    return [name for run in runs for name in run.devices]


@case(*BOTH_WAYS, each=["ROCR_VISIBLE_DEVICES", "GPU_DEVICE_ORDINAL"])
def under_a_mask_only_the_makers_own_devices_count(m, name):
    masked_cards(m, [2, 3])
    same(ranks_get(m, **{name: "2,3"}), ["own 2", "own 3"] * 2)
    same(m.devices(CLSHIM_ONLY="gpu+nth:1", **{name: "2,3"}), ["own 3"])
    same(len(m.devices(**{name: "2,3"})), 6)


@case("linux")
def mesas_devices_count_if_the_rule_names_it_or_nothing_obeys_the_mask(m):
    masked_cards(m, [2])
    every = [f"mesa {bus}" for bus in range(4)]
    same(ranks_get(m, "rusticl+local-rank", ROCR_VISIBLE_DEVICES=2), every)
    same(m.devices(CLSHIM_PREFER="rusticl+nth:1", ROCR_VISIBLE_DEVICES=2)[0], "mesa 1")
    same(ranks_get(m, CLSHIM_HIDE="driver:amdocl", ROCR_VISIBLE_DEVICES=2), every)
    same(len(set(ranks_get(m, CUDA_VISIBLE_DEVICES=2, ZE_AFFINITY_MASK=2))), 4)
    masked_cards(m, [])
    same(ranks_get(m, ROCR_VISIBLE_DEVICES=""), [])


@case("real")
def intels_mask_holds_beside_rusticl_and_an_empty_one_is_none(m):
    m.simulate("a770@03:00.0 a770@04:00.0 a380@05:00.0", drivers=["intel", "rusticl"])
    m.environment.update(RUSTICL_ENABLE="iris", CLSHIM_ONLY="dgfx+local-rank")
    for mask, expected in (("1,2", [4, 5, 4]), ("", [3, 4, 5])):
        got = [addresses(m, ZE_AFFINITY_MASK=mask, LOCAL_RANK=rank) for rank in range(3)]
        same(got, [[f"0{bus}:00.0"] for bus in expected])


@case()
def a_cpu_runtime_in_ocl_icd_filenames_comes_first_only_in_its_class(m):
    m.driver("a", simple("a cpu", CPU))
    m.driver("gpu", simple("gpu"))
    m.environment["OCL_ICD_FILENAMES"] = m.mock("libintelocl", simple("runtime", CPU))
    same(m.devices(), ["gpu", "runtime", "a cpu"])
    same(m.devices(CLSHIM_PREFER="driver:intelocl")[0], "runtime")


@case(
    "native",
    each=[
        ("0000:03:00.0", "pci:0000:03:00.0"),
        ("03:00.0", "pci:03:00.0"),
        ("00000000:0A:00.0", "pci:00000000:0A:00.0"),
        ("8086:56a0", "id:8086:56a0"),
        ("[1002:744c]", "id:1002:744c"),
        ("renderD129", "node:renderD129"),
        ("/dev/dri/card1", "node:/dev/dri/card1"),
        ("GPU-01234567-89ab-cdef", "uuid:GPU-01234567-89ab-cdef"),
    ],
)
def a_pasted_address_id_or_node_gets_its_prefix_suggested(m, pasted, meant):
    m.driver("a", simple("a"))
    assert f'did you mean "{meant}"?' in m.run("client", "list", CLSHIM_PREFER=pasted).err
    same(m.devices(CLSHIM_PREFER=meant), ["a"])


@case()
def best_has_no_meaning_in_hide(m):
    m.driver("a", simple("a"))
    result = m.run("client", "list", CLSHIM_HIDE="best")
    assert '"best" works only in "prefer" and "only"' in result.err and result.devices, result
