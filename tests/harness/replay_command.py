"""Shows what clshim makes of the machine in a report from `clshim-list --report`."""

import argparse
import contextlib
import sys
import tempfile
from pathlib import Path

from . import reports
from .machine import Machine
from .replay import RULES, Replay, target_for
from .runner import Skip
from .targets import TARGETS, WINE, start_wine, stop_wine

STATUS = """Exit status: 0; 1 if, with no option that changes a rule, the order is not the one in
the report; 2 if the report cannot be replayed."""


@contextlib.contextmanager
def scratch_machine(report):
    target = TARGETS[target_for(report)]
    if not target.is_built or (target.windows and not (WINE / "ready").exists()):
        command = "make test" if target.windows else "make test-programs"
        raise Skip(f"the test programs are not built; run `{command}`")
    with contextlib.ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="clshim-"))
        if target.windows:
            start_wine()
            stack.callback(stop_wine)
        yield Machine(target, Path(folder).resolve())


def show(m, report, options):
    replay = Replay(m, report)
    chosen = {key: getattr(options, key) for key in (*RULES, "rank")}
    given = {key: value for key, value in chosen.items() if value is not None}
    m.environment.update(replay.rules(**given))
    result = m.run("clshim-list", *["--json"] * options.json, status=None)
    print(result.out, end="", flush=True)
    print(result.err, end="", file=sys.stderr)

    # The library's own log, since that shows a driver's text safely.
    log = m.run("client", "list", CLSHIM_LOG="info").err.splitlines()
    notes = ["", "The library, in a program, says:"]
    notes += [f"  {line}" for line in log if ": device " in line] or ["  no device"]
    notes += [f"Not replayed: {what}." for what in replay.not_replayed()]
    differs = False
    if not given:
        differs = reports.order_in(m.report()) != reports.order_in(report)
        notes.append(f"This is {'NOT ' * differs}the order in the report.")
    print(*notes, sep="\n", file=sys.stderr)
    return int(differs)


def main():
    parser = argparse.ArgumentParser(description=__doc__, epilog=STATUS)
    parser.add_argument("report", help="the file")
    for key in RULES:
        parser.add_argument(f"--{key}", metavar="LIST", help=f"in place of the report's `{key}`")
    parser.add_argument("--rank", type=int, metavar="N", help="for local-rank")
    parser.add_argument("--json", action="store_true", help="print clshim-list's JSON")
    options = parser.parse_args()
    try:
        report = reports.read(options.report)
        with scratch_machine(report) as m:
            return show(m, report, options)
    except (reports.BadReport, Skip) as reason:
        print(f"{parser.prog}: cannot replay {options.report}: {reason}", file=sys.stderr)
        return 2
