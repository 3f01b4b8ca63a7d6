"""The cost of one call."""

from dataclasses import replace
from pathlib import Path

from .contest import Bench, Contestant


def instructions(bench: Bench, who: Contestant, call: str) -> float:
    """Executed in the loader's own file, for each call."""
    count, profile = 10_000, bench.scratch / "callgrind.out"
    options = ("--toggle-collect=counted_calls*", "--compress-strings=no", "--compress-pos=no")
    valgrind = ("valgrind", "-q", "--tool=callgrind", f"--callgrind-out-file={profile}")
    bench.run(replace(who, through=(*valgrind, *options)), call, str(count))
    total, in_loader, previous = 0, False, ""
    for line in profile.read_text().splitlines():
        if line.startswith("ob="):
            in_loader = Path(line[3:]).resolve() == who.library.resolve()
        elif in_loader and line[:1].isdigit() and not previous.startswith("calls="):
            total += int(line.split()[1])
        previous = line
    return total / count


def calls(bench: Bench) -> None:
    icd1, icd2 = bench.mocks(1), bench.mocks(1, "icd2")
    field = {name: Contestant(library, icd1) for name, library in bench.loaders.items()}
    for name, library in bench.loaders.items():
        if b"clIcdSetPlatformDispatchDataKHR" in library.read_bytes():
            field[f"{name}, ICD 2"] = Contestant(library, icd2)
    for call, title in (("argument", "clSetKernelArg"), ("enqueue", "clEnqueueNDRangeKernel")):
        print(f"\n{title:28} instructions   ns, with the mock driver's share")
        timed = bench.race(field, 9, call, "10000000")
        base = next(iter(timed.values())).printed
        for name, who in field.items():
            count, ns = instructions(bench, who, call), timed[name].printed
            print(f"  {name:26} {count:12.1f} {ns:8.2f}  ({ns / base:.2f})")


def listing(bench: Bench) -> None:
    field = {name: Contestant(library) for name, library in bench.loaders.items()}
    one, eight = (bench.race(field, 9, "list", threads) for threads in "18")
    print("\nA repeated clGetDeviceIDs on PoCL, ns   1 thread  8 threads")
    for name in field:
        print(f"  {name:36} {one[name].printed:9.1f} {eight[name].printed:10.1f}")
