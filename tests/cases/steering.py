"""A card for each rank, and the GPU that the desktop chose."""

from collections import Counter

from harness import AMD, BOTH_WAYS, CPU, GPU, INTEL, NVIDIA
from harness import amd, case, cuda, device, needs, neo, platform, same, simple

CARDS = ["rtx0", "rtx1", "radeon0", "radeon1"]
LAUNCHERS = ["LOCAL_RANK", "OMPI_COMM_WORLD_LOCAL_RANK", "MV2_COMM_WORLD_LOCAL_RANK"]
LAUNCHERS += ["MVP_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID", "PMI_LOCAL_RANK"]
LAUNCHERS += ["PALS_LOCAL_RANKID", "FLUX_TASK_LOCAL_ID", "SLURM_LOCALID"]


def node(m):
    """Four cards of two makers, of which rusticl offers two again; an iGPU; a CPU."""
    m.driver("nvidia", cuda(*(device(f"rtx{n}", GPU, NVIDIA, pci=1 + n) for n in (0, 1))))
    m.driver("amd", amd(*(device(f"radeon{n}", GPU, AMD, pci=3 + n) for n in (0, 1))))
    m.driver(
        "mesa", platform("rusticl", *(device(f"again{n}", GPU, AMD, pci=3 + n) for n in (0, 1)))
    )
    m.driver("other", platform("other", device("igpu", unified=True), device("cpu", CPU)))


@case("native", each=[4, 6])
def mpirun_spreads_the_ranks_over_the_cards(m, ranks):
    needs("mpirun")
    node(m)
    result = m.mpirun(ranks, m.program("any_loader"), m.library, CLSHIM_ONLY="dgfx+local-rank")
    same(Counter(result.devices), Counter((CARDS * 2)[:ranks]))


@case("real")
def mpirun_spreads_the_ranks_over_two_pocl_devices(m):
    needs("mpirun")
    m.use_real_drivers()
    rules = dict(CLSHIM_ONLY="pocl+local-rank", POCL_DEVICES="basic pthread")
    lines = m.mpirun(4, m.program("clshim-run"), m.program("first-device"), **rules).lines
    assert all(line.startswith("1024 of 1024 squares correct") for line in lines), lines
    same(sorted(Counter(lines).values()), [2, 2])


@case(*BOTH_WAYS)
def the_innermost_launcher_gives_the_rank(m):
    node(m)
    m.environment["CLSHIM_ONLY"] = "dgfx+local-rank"
    same((m.devices(), m.devices(LOCAL_RANK="x", SLURM_LOCALID=5)), (["rtx0"], ["rtx1"]))
    for position, name in enumerate(LAUNCHERS):
        outer = dict.fromkeys(LAUNCHERS[position + 1 :], 1)
        same(m.devices(**outer, **{name: 2}), ["radeon0"])


@case("native")
def an_inherited_local_rank_of_0_is_named_under_mpirun(m):
    needs("mpirun")
    node(m)
    command = [2, m.program("any_loader"), m.library]
    result = m.mpirun(*command, LOCAL_RANK=0, CLSHIM_ONLY="dgfx+local-rank")
    same(result.devices, ["rtx0"] * 2)
    same(result.err.count("LOCAL_RANK: it is 0 and overrules OMPI_COMM_WORLD_LOCAL_RANK"), 1)
    same(m.devices(LOCAL_RANK=0, SLURM_LOCALID=1, CLSHIM_ONLY="nvidia"), CARDS[:2])


@case(*BOTH_WAYS)
def memory_means_the_size_that_a_card_is_sold_with(m):
    mebibytes = {"11": 11264, "12": 11800, "16 with ECC": 14930, "24 with ECC": 22515}
    sizes = {name: (size << 20).to_bytes(8, "little").hex() for name, size in mebibytes.items()}
    m.driver("a", platform("a", *(device(n, more=[f"answer 101f {s}"]) for n, s in sizes.items())))
    for position, size in enumerate((11, 12, 16, 24)):
        same(m.devices(CLSHIM_ONLY=f"memory:{size}G"), list(sizes)[position:])


@case(
    *BOTH_WAYS,
    each=[
        ("ONLY", "gpu+nth:3", ["radeon1"]),
        ("ONLY", "gpu+nth:4", ["igpu"]),
        ("ONLY", "rusticl+nth:1", ["again1"]),
        ("ONLY", "amd+not:nth:0", ["radeon1", "again1"]),
        ("HIDE", "nvidia, not:dgfx, dgfx+nth:0", ["radeon1", "again1"]),
        ("PREFER", "dgfx+nth:1", ["rtx1", "rtx0", *CARDS[2:], "again0", "again1", "igpu", "cpu"]),
    ],
)
def counting(m, rule, selectors, expected):
    node(m)
    for probe in ("on", "off"):
        same(m.devices(CLSHIM_PROBE=probe, **{f"CLSHIM_{rule}": selectors}), expected)


@case(*BOTH_WAYS)
def a_program_may_count_and_ask_for_abilities(m):
    large = [f"answer 101f {(79 << 30).to_bytes(8, 'little').hex()}", "answer 1032 3f" + "00" * 7]
    m.driver("a", platform("a", device("small", pci=1), device("large", more=large)))
    asked = ["select=nth:1", "select=fp64", "select=memory:80G", "select=ext:cl_khr_pci_bus_info"]
    same(m.ask(*asked, CLSHIM_PREFER="fp64").lines, ["large"] * 3 + ["small"])
    same(m.devices(CLSHIM_ONLY="fp64+memory:80G"), ["large"])
    same([p["code"] for p in m.report(CLSHIM_PREFER="nth:2")["problems"]], ["unmatched-rule"])


def laptop_with_cards(m):
    m.driver("intel", neo(device("iris", GPU, INTEL, unified=True, pci=0)))
    m.driver("nvidia", cuda(device("rtx", GPU, NVIDIA, pci=1)))
    m.driver("amd", amd(device("radeon", GPU, AMD, pci=0x1A, id=0x744C)))
    m.driver("pocl", simple("cpu", CPU))
    m.config("prefer = system, igfx")


@case("linux", "layer")
def system_is_the_gpu_that_the_desktop_chose(m):
    laptop_with_cards(m)
    for variables, first in [
        ({}, "iris"),
        (dict(__NV_PRIME_RENDER_OFFLOAD=1), "rtx"),
        (dict(__NV_PRIME_RENDER_OFFLOAD=0, DRI_PRIME=0), "iris"),
        (dict(DRI_PRIME="pci-0000_1a_00_0"), "radeon"),
        (dict(DRI_PRIME="1002:744c!"), "radeon"),
        (dict(DRI_PRIME="pci-0000_05_00_0"), "iris"),
        (dict(DRI_PRIME="pci-junk"), "iris"),
    ]:
        same(m.devices(**variables)[0], first)


@case("native")
def without_a_list_of_gpus_dri_prime_counts_the_cards(m):
    laptop_with_cards(m)
    m.mount("/sys")
    same([m.devices(DRI_PRIME=n)[0] for n in ("1", "2!", "3")], ["rtx", "radeon", "rtx"])


@case("linux", "layer")
def kde_sets_nvidias_variable_for_any_card(m):
    laptop_with_cards(m)
    (m.vendors / "nvidia.icd").unlink()
    same(m.devices(DRI_PRIME=1, __NV_PRIME_RENDER_OFFLOAD=1)[0], "radeon")
