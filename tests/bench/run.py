#!/usr/bin/env python3
"""Measures clshim beside other loaders in one run. Contestants take turns; figures are medians."""

import argparse
import os
import sys
import tempfile
from pathlib import Path
from typing import Callable

sys.path[0] = str(Path(__file__).resolve().parents[1])

from bench.calling import calls, listing  # noqa: E402
from bench.contest import Bench  # noqa: E402
from bench.figures import figures  # noqa: E402
from bench.ranks import ranks  # noqa: E402
from bench.starting import jobs, layer, nvidia, scale, simulated, start  # noqa: E402

PARTS: dict[str, Callable[[Bench], None]] = {
    part.__name__: part
    for part in (calls, start, layer, simulated, jobs, ranks, listing, scale, figures, nvidia)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--peer", action="append", default=[], metavar="NAME=PATH")
    parser.add_argument("--clpeak", default="clpeak", metavar="PATH")
    parser.add_argument("--rounds", type=int, metavar="N", help="fewer, for a quick look")
    options = parser.parse_args()
    if options.rounds is not None and options.rounds < 1:
        parser.error("--rounds must be 1 or more")
    peers = {"ocl-icd": Path(f"/usr/lib/{os.uname().machine}-linux-gnu/libOpenCL.so.1")}
    for peer in options.peer:
        name, _, path = peer.rpartition("=")
        peers[name or path] = Path(path).resolve()
    for wrong in [
        *(p for p in peers.values() if not p.is_file()),
        *set(options.parts) - set(PARTS),
    ]:
        parser.error(f"there is no {wrong}")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(options.build.resolve(), peers, Path(scratch), options.clpeak, options.rounds)
        for part in options.parts or [name for name in PARTS if name != "nvidia"]:
            PARTS[part](bench)


if __name__ == "__main__":
    main()
