"""Which GPU each device is, on the drivers of Debian 13 and sid."""

from cases.identity import shown
from harness import case, same

RADEONSI = dict(RUSTICL_ENABLE="radeonsi")
OVERRIDE = dict(HSA_OVERRIDE_GFX_VERSION="10.3.0")
APU_AND_CARD = "raphael@0e:00.0 navi21@03:00.0"


@case("native")
def an_override_of_the_isa_does_not_make_the_apu_a_card(m):
    m.simulate(APU_AND_CARD, system="trixie", drivers=["amdocl64"])
    card, apu = ("dgfx", "AMD Radeon RX 6800 XT"), ("igfx", "AMD Radeon Graphics")
    same(shown(m, "kind", "product", **OVERRIDE), [("amdocl64", *card), ("amdocl64", *apu)])
    assert "AMD Radeon RX 6800 XT (gfx1030)" in m.run("clshim-list", **OVERRIDE).out
    log = m.run("client", "context=0,1", CLSHIM_LOG="info", **OVERRIDE).err
    assert "context on AMD Radeon RX 6800 XT (gfx1030)" in log, log


@case("native")
def a_selector_holds_no_version_and_no_isa(m):
    m.simulate(APU_AND_CARD, system="trixie")
    drivers = ["driver:amdocl", "rusticl", "clover"]
    expected = [f"pci:0000:{bus}:00.0+{driver}" for driver in drivers for bus in ("03", "0e")]
    for override in ({}, OVERRIDE):
        same([selector for _, selector in shown(m, "selector", **RADEONSI, **override)], expected)


@case("native")
def each_arc_has_its_own_address_though_rusticl_gives_all_the_same(m):
    m.simulate("tgl@00:02.0 a770@04:00.0 a770@03:00.0", system="trixie", drivers=["rusticl"])
    m.environment["RUSTICL_ENABLE"] = "iris"
    for kind, address in [("igfx", "00:02.0"), ("dgfx", "03:00.0"), ("dgfx", "04:00.0")]:
        ((_, its_kind, uuid),) = shown(m, "kind", "uuid", CLSHIM_ONLY=f"pci:{address}")
        # The UUID holds the true bus.
        same((its_kind, uuid.split("-")[3][:2]), (kind, address[:2]))


@case("native")
def clover_is_not_adopted_to_get_round_a_mask(m):
    m.simulate(APU_AND_CARD, system="trixie", drivers=["amdocl64"])
    same(m.run("client", "list", ROCR_VISIBLE_DEVICES="").devices, [])
    same(len(m.run("client", "list", ROCR_VISIBLE_DEVICES="", CLSHIM_PREFER="clover").devices), 2)


@case("native")
def cards_whose_addresses_differ_only_in_the_domain_count_once(m):
    cards = "navi21@0001:00:00.0 navi21@0002:00:00.0"
    m.simulate(cards, system="trixie", drivers=["amdocl64", "rusticl"])
    m.environment.update(RADEONSI)
    same(shown(m, CLSHIM_HIDE="duplicate"), [("amdocl64",)] * 2)
    same([len(shown(m, CLSHIM_ONLY=f"dgfx+nth:{n}")) for n in range(3)], [1, 1, 0])


@case("native")
def hiding_one_of_two_like_cards_leaves_the_other_under_clover(m):
    m.simulate("navi21@05:00.0 navi21@03:00.0", system="trixie", drivers=["amdocl64", "mesa"])
    other = "0000:03:00.0"
    same(shown(m, "pci", CLSHIM_HIDE="dgfx+nth:0"), [("amdocl64", other), ("mesa", other)])


@case("native")
def a_driver_that_ignores_the_named_platform_gives_no_hidden_gpu(m):
    sim = m.simulate("tgl@00:02.0 a770@03:00.0", system="sid", drivers=["intel"])
    m.environment["EnableLEO"] = 1
    commands, xe = ["context=0,4", "context=null,4"], ["Intel(R) Iris(R) Xe Graphics"] * 2
    same(m.run("client", *commands, CLSHIM_ONLY="intel-igfx").lines, xe)
    same(sim.under_layer(*commands, CLSHIM_ONLY="igfx+driver:intel.icd").lines, xe)


@case("native")
def amds_offline_devices_stay_when_a_gpu_is_hidden(m):
    m.simulate("phoenix@c5:00.0 navi31@03:00.0", system="sid", drivers=["amdocl64"])
    offline = "properties=4,403f,1"
    (every,) = m.run("client", offline).rows
    (left,) = m.run("client", offline, CLSHIM_HIDE="igfx").rows
    every.remove("gfx1103")
    same((sorted(left), len(left) > 50), (sorted(every), True))


@case("native")
def a_cards_address_means_all_of_its_partitions(m):
    m.simulate("mi300x-split@0c:00.0 mi300x-split@22:00.0", system="sid", drivers=["amdocl64"])
    first, second = ([("amdocl64", f"0000:{bus}:00.{n}") for n in range(4)] for bus in ("0c", "22"))
    same(shown(m, "pci", CLSHIM_HIDE="pci:0c:00.0"), second)
    same(shown(m, "pci", CLSHIM_ONLY="pci:0c:00.0"), first)
    same(shown(m, "pci", CLSHIM_ONLY="pci:0c:00.2"), [first[2]])
    same(shown(m, "pci", CLSHIM_HIDE="duplicate"), first + second)
    same(len(m.run("client", "list", CLSHIM_HIDE="pci:0c:00.0").devices), 4)


@case("native")
def an_integrated_gpu_that_is_passed_through_has_the_address_in_its_uuid(m):
    m.simulate("tgl@00:10.0", system="trixie", drivers=["rusticl"])
    m.environment["RUSTICL_ENABLE"] = "iris"
    same(shown(m, "pci", "id"), [("rusticl", "0000:00:10.0", "8086:9a49")])
    for selector in ("pci:00:10.0", "id:8086:9a49"):
        same(m.run("client", "list", CLSHIM_HIDE=selector).devices, [])


@case("native", each=["0", "1"])
def duplicate_keeps_both_cards_when_rocm_is_masked_to_either(m, mask):
    cards = "navi21@0001:00:00.0 navi21@0002:00:00.0"
    m.simulate(cards, system="trixie", drivers=["amdocl64", "rusticl"])
    left = shown(m, "pci", CLSHIM_HIDE="duplicate", ROCR_VISIBLE_DEVICES=mask, **RADEONSI)
    same(left, [("amdocl64", None), ("rusticl", "0001:00:00.0"), ("rusticl", "0002:00:00.0")])
