"""Many programs that start at once, on a mock driver that takes half a second to start."""

import os
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

from .contest import Bench, Contestant, Variables, Words

TARGET, TARGET_WHEN_WARM = 2.3, 1.2
# Not mpirun, whose own time would hide part of a loader's. Its arguments: RANKS STEP COMMAND...
JOB = """
ranks=$1 step=$2 rank=0 started=
shift 2
while [ $rank -lt $ranks ]; do
    OMPI_COMM_WORLD_LOCAL_RANK=$rank CUDA_VISIBLE_DEVICES=$((rank * step)) "$@" &
    started="$started $!" rank=$((rank + 1))
done
for process in $started; do wait $process || exit; done
"""
UNSHARE = ("unshare", "-m" if os.geteuid() == 0 else "-rm")
MOUNT = 'mount --no-mtab -t tmpfs -o {} none "$XDG_CACHE_HOME"'
FULL = MOUNT.format("size=64k") + ' && fallocate -l 64k "$XDG_CACHE_HOME/ballast"'
READ_ONLY = MOUNT.format("ro")
NO_OTHER_CACHE = dict.fromkeys(["CACHE_DIRECTORY", "RUNTIME_DIRECTORY", "XDG_RUNTIME_DIR"], "")


@dataclass
class Scene:
    title: str
    own_masks: bool = False
    cold: bool = True
    mount: str = ""  # a script that replaces the cache's folder
    variables: Variables = field(default_factory=dict)

    @property
    def stage(self) -> Words:
        return (*UNSHARE, "sh", "-c", f'{self.mount} && exec "$@"', "-") if self.mount else ()


def cold_scenes() -> list[Scene]:
    return [
        Scene("cold, alike"),
        Scene("cold, a mask each", own_masks=True),
        Scene("a full cache", mount=FULL),
        Scene("a read-only cache", mount=READ_ONLY),
    ]


def count_probes(journal: Path) -> int:
    return journal.read_text().split().count("load")


def race_jobs(bench: Bench, scene: Scene, count: int) -> None:
    title = f"{count} ranks, {scene.title}"
    if scene.mount and subprocess.run([*UNSHARE, "true"], capture_output=True).returncode:
        print(f"  {title}: skipped, since mount namespaces are not allowed here")
        return
    journal = bench.scratch / "probes"
    script = [
        f"in-probe journal {journal}",
        "if CUDA_VISIBLE_DEVICES omit nothing",  # so that the driver reads its mask
        "on load sleep 500",
    ]
    variables = {**bench.mocks(1, *script), **NO_OTHER_CACHE, **scene.variables}
    job = ("sh", "-c", JOB, "-", str(count), str(int(scene.own_masks)))
    field = {
        name: Contestant(library, variables, scene.cold, scene.stage, job)
        for name, library in bench.loaders.items()
    }
    journal.write_text("")
    bench.run(field["clshim"], "first", "")
    in_first_job = count_probes(journal)
    results = bench.race(field, 5, "first", "")
    slower = max(results[name].milliseconds for name in bench.peers)
    times = "".join(f"{sample.milliseconds:10.0f}" for sample in results.values())
    ratio = results["clshim"].milliseconds / slower
    print(f"  {title:38}{times}{ratio:8.2f}{TARGET if scene.cold else TARGET_WHEN_WARM:8}")
    if not scene.cold:
        later = count_probes(journal) - in_first_job
        print(f"  probes: {in_first_job} in the first job, {later} in all later ones; target 0")


def ranks(bench: Bench) -> None:
    names = "".join(f"{name:>10}" for name in bench.loaders)
    print(f"\n{'A job in ms; ratio to the slower peer':40}{names}   ratio  target")
    for scene in cold_scenes():
        for count in (8, 64):
            race_jobs(bench, scene, count)
    race_jobs(bench, Scene("a mask each, later jobs", own_masks=True, cold=False), 128)
