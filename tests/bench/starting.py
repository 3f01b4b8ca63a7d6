"""The time from a program's start to its first device."""

import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Optional

from gpus.simulation import Simulation, Unavailable

from .contest import Bench, Contestant, Sample, Variables

MPIRUN = ("mpirun", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none")
MPIRUN_LOCAL = ("--mca", "oob_tcp_if_include", "lo", "--mca", "plm", "isolated")
# The system, the driver, a word of its platform's name, and the GPUs.
SIMULATED = [
    ("host", "intel", "Intel", "tgl@00:02.0 a770@03:00.0"),
    ("sid", "intel", "Intel", "tgl@00:02.0 a770@03:00.0"),
    ("trixie", "amdocl64", "AMD", "raphael@0e:00.0 navi21@03:00.0"),
    ("sid", "amdocl64", "AMD", "raphael@0e:00.0 navi21@03:00.0"),
]


def print_starts(title: str, results: dict[str, Sample]) -> None:
    print(f"\n{title:40}       ms      MiB")
    for name, sample in results.items():
        print(f"  {name:38} {sample.milliseconds:8.1f} {sample.mebibytes:8.1f}")


def compare(results: dict[str, Sample], ours: str, theirs: str, target: Optional[float]) -> None:
    a, b = results[ours], results[theirs]
    times, memory = a.time_ratio(b), a.mebibytes / b.mebibytes
    goal = f"; target {target}" if target else ""
    print(f"  {ours} / {theirs}: time {times:.2f}, memory {memory:.2f}{goal}")


def starting_field(bench: Bench, variables: Variables) -> dict[str, Contestant]:
    return {
        **{name: Contestant(library, variables) for name, library in bench.peers.items()},
        "warm": Contestant(bench.clshim, variables),
        "cold": Contestant(bench.clshim, variables, cold=True),
        "probe off": Contestant(bench.clshim, {**variables, "CLSHIM_PROBE": "off"}),
    }


def start(bench: Bench) -> None:
    results = bench.race(starting_field(bench, {}), 801, "first", "Portable")
    print_starts("Debian's drivers as installed, to PoCL", results)
    for name in bench.peers:
        compare(results, "warm", name, 1.05 if name == "ocl-icd" else None)
        compare(results, "cold", name, 2.2 if name == "ocl-icd" else None)
    results = bench.race(starting_field(bench, {"RUSTICL_ENABLE": "llvmpipe"}), 51, "first", "Port")
    print_starts("The same with llvmpipe on", results)
    for name in bench.peers:
        compare(results, "warm", name, 1.05 if name == "ocl-icd" else None)


def layer(bench: Bench) -> None:
    """clshim with its layer registered, as `clshim-enable on` leaves it. One mock driver makes the
    start as short as it can be, so that any cost shows."""
    folder = Path(tempfile.mkdtemp(dir=bench.scratch))
    (folder / "00-clshim.lay").write_text(f"{bench.build}/lib/libclshim-layer.so\n")
    mock = bench.mocks(1)
    places = {"not registered": folder / "absent", "registered": folder}
    field = {
        name: Contestant(bench.clshim, {**mock, "OPENCL_LAYER_PATH": str(place)})
        for name, place in places.items()
    }
    results = bench.race(field, 1001, "all", "")
    print("\nclshim's own layer, one mock driver, warm       ms")
    for name, sample in results.items():
        print(f"  {name:38} {sample.milliseconds:9.2f}")
    ratio = results["registered"].time_ratio(results["not registered"])
    print(f"  registered / not registered: time {ratio:.2f}; target 1.03")


def simulated(bench: Bench) -> None:
    """Real GPU drivers, one at a time. They start sooner here than on a real kernel and GPU."""
    for system, driver, platform, gpus in SIMULATED:
        title = f"{driver}.icd of {system}, simulated GPUs"
        folder = Path(tempfile.mkdtemp(dir=bench.scratch))
        try:
            simulation = Simulation(folder, bench.build, gpus.split(), system, [driver])
        except Unavailable as reason:
            print(f"\n{title}: skipped, since {reason}")
            continue
        stage = tuple(simulation.launcher)
        field = {name: replace(who, stage=stage) for name, who in starting_field(bench, {}).items()}
        results = bench.race(field, 401, "first", platform)
        print_starts(title, results)
        for name in bench.peers:
            compare(results, "warm", name, None if name == "ocl-icd" else 1.03)
            compare(results, "cold", name, None if name == "ocl-icd" else 2.1)


def compare_jobs(bench: Bench, variables: Variables, platform: str, rounds: int) -> None:
    mpirun = (*MPIRUN, *MPIRUN_LOCAL, "-n", "8")
    variables = {**variables, "CLSHIM_LOG": "debug", "HWLOC_COMPONENTS": "-opencl"}
    field = {n: Contestant(path, variables, through=mpirun) for n, path in bench.loaders.items()}
    if not bench.run(replace(field["clshim"], cold=True), "first", platform).probes:
        raise SystemExit("a cold job logged no probe, so probes cannot be counted")
    results = bench.race(field, rounds, "first", platform)
    print_starts("mpirun -n 8, from the second job on", results)
    for name in bench.peers:
        compare(results, "clshim", name, None if name == "ocl-icd" else 1.2)
    print(f"  probes in those jobs: {results['clshim'].probes}; target 0")


def compare_cold_jobs(bench: Bench, variables: Variables) -> None:
    """The masks differ, and each leaves the first GPU: NVIDIA's driver stops at a bad index."""
    mask = 'CUDA_VISIBLE_DEVICES=0,$((100 + OMPI_COMM_WORLD_LOCAL_RANK)) exec "$@"'
    job = (*MPIRUN, *MPIRUN_LOCAL, "-n", "8", "sh", "-c", mask, "-")
    variables = {**variables, "HWLOC_COMPONENTS": "-opencl"}
    field = {n: Contestant(path, variables, True, through=job) for n, path in bench.loaders.items()}
    results = bench.race(field, 7, "first", "NVIDIA")
    print_starts("mpirun -n 8, cold, a mask each", results)
    for name in bench.peers:
        compare(results, "clshim", name, None if name == "ocl-icd" else 1.2)


def jobs(bench: Bench) -> None:
    compare_jobs(bench, {}, "Portable", 9)


def compare_sizes(bench: Bench, what: str, machines: dict[int, Variables]) -> None:
    """Not memory: a process this small still shows the peak of the Python that started it."""
    print(f"\nMock {what}, warm, all listed; ms{''.join(f'{size:>9}' for size in machines)}")
    for name, library in bench.loaders.items():
        field = {str(size): Contestant(library, variables) for size, variables in machines.items()}
        times = [sample.milliseconds for sample in bench.race(field, 21, "all", "").values()]
        goal = "; target 11" if name == "clshim" else ""
        figures = "".join(f"{time:9.1f}" for time in times)
        print(f"  {name:32}{figures}   second / first: {times[1] / times[0]:.1f}{goal}")


def scale(bench: Bench) -> None:
    compare_sizes(bench, "drivers", {count: bench.mocks(count) for count in (10, 100, 300)})
    compare_sizes(bench, "GPUs", {count: bench.mocks(1, gpus=count) for count in (48, 480)})


def nvidia(bench: Bench) -> None:
    """Registers PoCL and NVIDIA's driver in the one way that every loader reads."""
    for name, library in (("pocl", "libpocl.so.2"), ("nvidia", "libnvidia-opencl.so.1")):
        (bench.scratch / f"{name}.icd").write_text(library + "\n")
    # CUDA's loader joins a file's name to the folder's with no slash between.
    folder = f"{bench.scratch}/"
    variables = {"OCL_ICD_VENDORS": folder, "OCL_ICD_FILENAMES": ""}
    field = starting_field(bench, variables)
    results = bench.race(field, 7, "first", "NVIDIA")
    print_starts("To NVIDIA's first device, whole process", results)
    for name in bench.peers:
        compare(results, "warm", name, 1.03 if name == "khronos" else None)
        compare(results, "cold", name, None)
    compare_jobs(bench, variables, "NVIDIA", 3)
    compare_cold_jobs(bench, variables)
    print("\nKernel launches a second")
    launches = bench.race({name: field[name] for name in [*bench.peers, "warm"]}, 5, "launch", "NV")
    for name, sample in launches.items():
        ratio = sample.printed / launches["ocl-icd"].printed
        print(f"  {name.replace('warm', 'clshim'):26} {sample.printed:10.0f}  ({ratio:.2f})")
