"""Random machines with random histories, against other loaders.

One property holds throughout: under any rule, a program gets exactly what it gets with
`probe = off` and no cache, unless a driver crashes. With no rule, those are ocl-icd's devices.
HISTORIES=N runs that many. A failure prints the history; its seed is in the case's name.
"""

import os
import random
import shutil
import subprocess

from harness import CPU, GPU, case, device, only_when, platform, same
from harness.clock import fast_clock
from harness.installed import system_loader

SEEDS = range(int(os.environ.get("HISTORIES", 40)))
STEPS = 24
VARIABLES = ["SWITCH_A", "SWITCH_B"]
# What may befall a neighbour, by a variable that is in no cache key.
TROUBLES = dict(
    HELD_IN_PROBE="in-probe on platforms await GATE",
    HELD_IN_DRIVER="in-program on platforms await GATE",
    KILLED_IN_DRIVER="in-program on platforms await GATE",
    CRASHES_IN_PROBE="in-probe on devices crash",
    TIMES_OUT="in-probe on load await GATE",
    CONFINED="devices-error -5 9",
    QUEUES="on platforms sleep-in-line 50",
)
RULES = [
    dict(),
    dict(),
    dict(CLSHIM_ONLY="gpu+nth:1, pocl"),
    dict(CLSHIM_PREFER="cpu"),
    dict(CLSHIM_PREFER="igfx, driver:d1"),
    dict(CLSHIM_ONLY="gpu"),
    dict(CLSHIM_ONLY="best"),
    dict(CLSHIM_ONLY="dgfx+best, cpu"),
    dict(CLSHIM_HIDE="cpu, empty"),
    dict(CLSHIM_HIDE="duplicate"),
    dict(CLSHIM_HIDE="igfx", CLSHIM_PREFER="driver:d0"),
]


class Part:
    """A platform or a device, which comes and goes, and may wait for a variable."""

    def __init__(self, dice, name):
        self.name, self.present = name, dice.random() < 0.8
        self.variable = dice.choice([None, None, None, *VARIABLES])

    def guarded(self, lines):
        return only_when(f"if {self.variable}", lines) if self.variable else lines


class Driver:
    def __init__(self, m, dice, name):
        self.m, self.library = m, m.driver(name)
        self.failing = self.errors = self.slow = False
        self.platforms = {}
        for number in range(1 if "pocl" in name else dice.choice([1, 1, 2])):
            owner = Part(dice, f"{name}.{number}")
            self.platforms[owner] = [
                Part(dice, f"{owner.name}.{n}") for n in range(dice.randint(1, 3))
            ]
            for part in self.platforms[owner]:
                kind = dict(type=GPU, unified=dice.random() < 0.4, pci=dice.randint(1, 4))
                part.script = device(part.name, **dice.choice([kind, kind, dict(type=CPU)]))
        self.write()

    def write(self):
        lines = ["platforms-error -6"] * self.failing + ["devices-error -5 1"] * self.errors
        lines += ["in-probe on platforms sleep 100"] * self.slow
        for mishap, action in self.mishaps().items():
            lines.append(f"in-probe once {self.m.text(mishap)} on {action}")
        for name, line in TROUBLES.items() if not self.m.windows else ():
            lines.append(f"if-unseen {name} " + line.replace("GATE", str(self.m.folder / "gate")))
        for owner, parts in self.platforms.items():
            devices = [part.guarded(part.script) for part in parts if part.present]
            lines += [owner.guarded(platform(owner.name, *devices))] * owner.present
        self.m.script(self.library, *lines)

    def mishaps(self):
        """Files, each of which makes one probe end or stop as if from outside."""
        actions = (
            ["platforms exit 1"] if self.m.windows else ["platforms raise 9", "devices stop 100"]
        )
        return {self.library.with_suffix(f".{n}"): action for n, action in enumerate(actions)}


def devices_in(rows):
    return sorted(name for row in rows for name in row[1:])


class History:
    def __init__(self, m, seed):
        self.m, self.dice, self.variables, self.story = m, random.Random(seed), {}, []
        names = [f"d{n}" for n in range(self.dice.randint(2, 3))] + ["libpocl"] * (seed % 2)
        self.drivers = [Driver(m, self.dice, name) for name in names]

    def start(self, **variables):
        """Where the clock can be made fast, a slow driver takes about a minute by it."""
        is_slow = self.m.target.name == "native" and any(driver.slow for driver in self.drivers)
        clock = fast_clock(self.m) if is_slow else {}
        return self.m.start("any_loader", self.m.library, **clock, **variables)

    def rows_of(self, program):
        result = self.m.finish(program)
        same(result.lines[0], "clshim")
        expected = ("leaves no device", "still waiting")
        same([line for line in result.err.splitlines() if not any(e in line for e in expected)], [])
        return result.rows[1:]

    def check(self, rows, variables):
        no_cache = dict(CLSHIM_PROBE="off", HOME=None, FAKE_HOME=self.m.folder / "nowhere")
        same(rows, self.rows_of(self.start(**variables, **no_cache)))
        if not self.m.windows and not any(name.startswith("CLSHIM_") for name in variables):
            theirs = self.m.run("any_loader", system_loader(), **variables)
            same((theirs.lines[0], devices_in(rows)), ("other", devices_in(theirs.rows[1:])))

    def with_some_rule(self):
        rules = self.dice.choice(RULES)
        self.story.append(rules)
        return {**self.variables, **rules}

    def a_part_comes_or_goes(self):
        driver = self.dice.choice(self.drivers)
        owner = self.dice.choice(list(driver.platforms))
        part = self.dice.choice([owner, *driver.platforms[owner]])
        part.present = not part.present
        driver.write()
        return part.name, part.present

    def an_error_or_a_delay_starts_or_passes(self):
        driver = self.dice.choice(self.drivers)
        which = self.dice.choice(["failing", "errors", "slow"])
        setattr(driver, which, not getattr(driver, which))
        driver.write()
        return driver.library.stem, which, getattr(driver, which)

    def a_variable_changes(self):
        name = self.dice.choice([*VARIABLES, "UNRELATED"])
        if not self.variables.pop(name, None):
            self.variables[name] = "1"
        return dict(self.variables)

    def the_next_probe_is_killed_or_stopped(self):
        mishap = self.dice.choice(list(self.dice.choice(self.drivers).mishaps()))
        mishap.touch()
        return mishap.name

    def the_cache_is_deleted(self):
        shutil.rmtree(self.m.cache, ignore_errors=True)

    def clshim_list_runs(self):
        variables = self.with_some_rule()
        platforms = self.m.report(**variables)["platforms"]
        self.check([[p["name"], *(d["name"] for d in p["devices"])] for p in platforms], variables)

    def programs_run(self):
        variables = self.with_some_rule()
        programs = [self.start(**variables) for _ in range(self.dice.choice([1, 1, 3]))]
        first, *others = map(self.rows_of, programs)
        same(others, [first] * len(others))
        self.check(first, variables)

    def start_neighbour(self):
        variables = {name: "1" for name in VARIABLES if self.dice.random() < 0.5}
        trouble = self.dice.choice(list(TROUBLES))
        self.story.append((trouble, variables))
        more = {trouble: 1, "CLSHIM_PROBE_TIMEOUT": 0.05 if trouble == "TIMES_OUT" else None}
        return trouble, variables, self.m.start("any_loader", self.m.library, **variables, **more)

    def with_a_full_cache(self):
        """A command that runs a program on a copy of the cache, to which nothing can be added."""
        unshare, folder = self.m.unshare(), self.m.mkdir("full")
        if subprocess.run([*unshare, "true"], capture_output=True).returncode:
            return []
        copy = f"cp -a {self.m.home}/. {folder}; cat /dev/zero >{folder}/rest"
        script = f"mount -t tmpfs -o size=1m none {folder} && ({copy}) 2>&-"
        return [*unshare, "sh", "-c", f'{script}; HOME={folder} exec "$@"', "-"]

    def a_program_runs_among_neighbours(self):
        if self.m.windows:
            return
        gate, variables = self.m.folder / "gate", self.with_some_rule()
        self.m.journal()
        neighbours = [self.start_neighbour() for _ in range(self.dice.randint(1, 3))]
        self.m.await_stage("load")
        for trouble, _, neighbour in neighbours:
            if trouble == "KILLED_IN_DRIVER":
                neighbour.kill()
        through = self.with_a_full_cache() if self.dice.random() < 0.25 else []
        self.story.append(bool(through))
        # It ends while they are still held up.
        self.check(self.rows_of(self.start(through=through, **variables)), variables)
        gate.touch()
        for trouble, variables, neighbour in neighbours:
            rows = self.m.finish(neighbour, status=None).rows[1:]
            if trouble.startswith(("HELD", "QUEUES")):
                self.check(rows, variables)
        gate.unlink()

    def unfold(self):
        events = [self.a_part_comes_or_goes] * 3 + [self.a_variable_changes] * 2
        events += [self.an_error_or_a_delay_starts_or_passes] * 2
        events += [self.the_next_probe_is_killed_or_stopped, self.the_cache_is_deleted]
        events += [self.programs_run] * 6 + [self.a_program_runs_among_neighbours] * 2
        events += [self.clshim_list_runs]
        try:
            for _ in range(STEPS):
                event = self.dice.choice(events)
                self.story.append(event.__name__)
                self.story.append(event() or "")
        except AssertionError as failure:
            raise AssertionError(f"{failure}\nafter {[s for s in self.story if s]}") from None


@case("native", each=SEEDS)
def neither_the_probe_nor_the_cache_changes_the_devices(m, seed):
    History(m, seed).unfold()


@case("asan", "windows", each=[len(SEEDS), len(SEEDS) + 1])
def the_same_on_other_builds(m, seed):
    History(m, seed).unfold()
