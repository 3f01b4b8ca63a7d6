"""`best`, and counting under a mask, on ROCm beside Mesa."""

from cases.choosing import addresses
from harness import case, same

CARDS = " ".join(f"navi21@0{bus}:00.0" for bus in (3, 4, 5, 6))


@case("real", each=[("trixie", "mesa"), ("sid", "rusticl")])
def each_rank_gets_a_card_inside_its_mask(m, system, mesa):
    m.simulate(CARDS, system, ["amdocl64", mesa])
    m.environment.update(RUSTICL_ENABLE="radeonsi", CLSHIM_ONLY="dgfx+local-rank")
    for masks, expected in (("0 1 2 3", [3, 4, 5, 6]), ("2,3 2,3 2,3 2,3", [5, 6, 5, 6])):
        for rank, (mask, bus) in enumerate(zip(masks.split(), expected)):
            variables = dict(ROCR_VISIBLE_DEVICES=mask, LOCAL_RANK=rank)
            same(addresses(m, **variables), [f"0{bus}:00.0"])
            same(m.run("client", "list", **variables).devices, ["gfx1030"])


@case("real", each=["amdocl64", "rusticl", "amdocl64 rusticl"])
def best_is_the_rx_7900_xtx(m, drivers):
    m.simulate("navi23@03:00.0 navi31@04:00.0", "sid", drivers.split())
    m.environment["RUSTICL_ENABLE"] = "radeonsi"
    same((addresses(m)[0], addresses(m, CLSHIM_ONLY="best")), ("03:00.0", ["04:00.0"]))
