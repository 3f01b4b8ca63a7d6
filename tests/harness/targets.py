"""The builds that tests run against."""

import os
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / os.environ.get("BUILD", "build")
WINE = BUILD / "wine"


@dataclass
class Target:
    name: str
    folder: Path
    traits: set
    launcher: list = field(default_factory=list)
    environment: dict = field(default_factory=dict)

    @property
    def windows(self):
        return "windows" in self.traits

    @property
    def is_built(self):
        """Whether it has the mock driver and the client, or else the fuzzers."""
        needed = ["fuzz-*"] if self.name == "fuzz" else ["mock.*", "client*"]
        return all(any((self.folder / "tests").glob(pattern)) for pattern in needed)


def linux(name, *traits, **more):
    folder = BUILD if name == "native" else BUILD / name
    return Target(name, folder, {name, "linux", "suite", *traits}, **more)


def windows(name):
    folder = BUILD / name
    return Target(name, folder, {name, "windows", "suite", "unloads"}, [str(WINE / "wine")])


# A mock's crash must be a plain signal, and a sanitizer's finding must not look like an exit.
SANITIZER = "handle_segv=0:handle_abort=0:exitcode=98:verify_asan_link_order=0"

TARGETS = {
    target.name: target
    for target in [
        linux("native", "glibc", "unloads", "real"),
        linux(
            "asan",
            "unloads",
            environment={"ASAN_OPTIONS": SANITIZER, "UBSAN_OPTIONS": "exitcode=98"},
        ),
        # The same build, as a layer under the system's own loader.
        Target("layer", BUILD, {"layer"}),
        # Old sanitizer runtimes cannot cope with a new kernel's address randomization.
        Target("tsan", BUILD / "tsan", {"tsan"}, ["setarch", "-R"], {"TSAN_OPTIONS": SANITIZER}),
        Target("fuzz", BUILD / "fuzz", {"fuzz"}, ["setarch", "-R"]),
        windows("win64"),
        windows("win32"),
        linux("clang", "glibc", "unloads"),
        linux("new-headers", "glibc", "unloads"),
        linux("i386", "glibc", "unloads"),
        linux("musl"),
        linux(
            "aarch64",
            "unloads",
            "emulated",
            launcher=["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"],
        ),
    ]
}


def start_wine():
    """A server that outlives each program, and holds none of their pipes."""
    quiet = dict(stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    stop_wine()
    subprocess.run([WINE / "wineserver", "-p"], check=True, **quiet)
    subprocess.run([WINE / "wine", "wineboot"], check=True, **quiet)


def stop_wine():
    subprocess.run([WINE / "wineserver", "-k"], check=False)
    subprocess.run([WINE / "wineserver", "-w"], check=False)
