"""Finds the cases, runs each on the targets that it is for, and counts."""

import argparse
import importlib
import shutil
import tempfile
import time
import traceback
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from .targets import ROOT, TARGETS, start_wine, stop_wine


class Skip(Exception):
    """This machine cannot run the case; the argument says why."""


def needs(*programs):
    for program in programs:
        if not shutil.which(program):
            raise Skip(f"{program} is not installed")


@dataclass
class Case:
    name: str
    function: object
    arguments: tuple
    traits: set
    alone: bool


CASES = []


def case(*traits, each=((),), alone=False):
    """Registers a case for the targets that have any of the traits; by default, the whole suite.

    The function gets a Machine, then one item of `each`. With `alone`, no other case runs beside
    it. A function that returns (name, passed) pairs counts as that many tests.
    """

    def register(function):
        for item in each:
            arguments = item if isinstance(item, tuple) else (item,)
            words = (word for word in arguments if isinstance(word, (str, int)))
            label = ",".join(ascii(word).strip("'") for word in words)
            name = f"{function.__module__.split('.')[-1]}.{function.__name__}"
            name += f"[{label[:60]}]" if arguments else ""
            CASES.append(Case(name, function, arguments, set(traits or ["suite"]), alone))
        return function

    return register


def run_case(job):
    from .machine import Machine

    target, test = job
    name = f"{target.name} {test.name}"
    start = time.monotonic()
    with tempfile.TemporaryDirectory(prefix="clshim-", ignore_cleanup_errors=True) as folder:
        try:
            parts = test.function(Machine(target, Path(folder).resolve()), *test.arguments)
            results = [
                ("passed" if passed else "failed", f"{name} {part}".strip(), "")
                for part, passed in parts or [("", True)]
            ]
        except Skip as reason:
            results = [("skipped", name, f": {reason}")]
        except Exception:
            results = [("failed", name, "\n" + traceback.format_exc(limit=-4)[-4000:])]
    return results, time.monotonic() - start


def run_jobs(jobs, workers, verbose, counts):
    with ThreadPoolExecutor(workers) as pool:
        for results, seconds in pool.map(run_case, jobs):
            for verdict, name, detail in results:
                counts[verdict] += 1
                if verbose or verdict != "passed":
                    print(f"{verdict.upper()} ({seconds:.1f} s) {name}{detail}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", default=["native"], help=", ".join(TARGETS))
    parser.add_argument("-k", default="", metavar="TEXT", help="only cases with TEXT in the name")
    parser.add_argument("-v", action="store_true", help="name the cases that pass too")
    parser.add_argument("-j", type=int, default=4, metavar="N", help="cases at a time")
    parser.add_argument("--folder", default="cases", help="where in tests/ the cases are")
    options = parser.parse_args()
    for name in set(options.targets) - set(TARGETS):
        parser.error(f"there is no target {name}")
    for module in sorted((ROOT / "tests" / options.folder).glob("*.py")):
        importlib.import_module(f"{options.folder}.{module.stem}")

    counts = {"passed": 0, "failed": 0, "skipped": 0}
    for target in (TARGETS[name] for name in options.targets):
        jobs = [(target, t) for t in CASES if t.traits & target.traits and options.k in t.name]
        print(f"{target.name}: {len(jobs)} cases", flush=True)
        if target.windows:
            start_wine()
        try:
            run_jobs([job for job in jobs if not job[1].alone], options.j, options.v, counts)
            run_jobs([job for job in jobs if job[1].alone], 1, options.v, counts)
        finally:
            if target.windows:
                stop_wine()
    skipped = f", {counts['skipped']} skipped" if counts["skipped"] else ""
    print(f"{counts['passed']} passed, {counts['failed']} failed{skipped}")
    return 1 if counts["failed"] or not counts["passed"] else 0
