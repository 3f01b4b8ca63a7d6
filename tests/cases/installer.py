"""The MSI, under Wine's msiexec."""

import shutil
from contextlib import contextmanager
from pathlib import Path

from cases.enabling_windows import registered
from harness import ROOT, case, same
from harness.installed import VERSION, files, host_of, make_for_windows
from harness.registry import registry
from harness.targets import WINE

HOME = WINE / "prefix/drive_c/Program Files/clshim"
LAYER_64, LAYER_32 = (rf"C:\Program Files\clshim\clshim-layer{end}.dll" for end in ("", "-win32"))
RESTART_NEEDED = 3010
OTHER = r"C:\another\layer.dll"


def wine(m, program, *arguments, **more):
    return m.run(Path(program), *arguments, **more)


def installed_versions(m):
    key = r"HKLM\SOFTWARE\Microsoft\Windows\CurrentVersion\Uninstall"
    lines = wine(m, "reg", "query", key, "/s", "/v", "DisplayVersion", status=None).lines
    return [line.split()[-1] for line in lines if "DisplayVersion" in line]


@contextmanager
def two_versions(m):
    """Installs this version, and gives the MSI of a later one."""
    packages = make_for_windows(m, WINDOWS_ZIPS="win64")
    make_for_windows(m, WINDOWS_ZIPS="win64", VERSION="99.0.0")
    first, second = (packages / f"clshim-{name}-win64.msi" for name in (VERSION, "99.0.0"))
    try:
        wine(m, "msiexec", "/i", first, "/qn")
        yield second
    finally:
        m.kill_all()
        for package in (first, second):
            wine(m, "msiexec", "/x", package, "/qn", status=None)
        shutil.rmtree(HOME, ignore_errors=True)


@case("win64", alone=True)
def it_installs_off_upgrades_in_place_and_leaves_no_layer_behind(m):
    with two_versions(m) as later:
        same((installed_versions(m), registered(m)), ([VERSION], {"win64": [], "win32": []}))
        same(m.run(HOME / "clshim-list.exe", "--version").out, f"clshim-list {VERSION}\n")
        pages = ["README.md", "CHANGELOG.md"]
        pages += [f"docs/{page.name}" for page in ROOT.glob("docs/*.md")]
        same(set(files(HOME / "manual")), set(pages))

        config = m.write(HOME / "clshim.conf", "prefer = cpu\n")
        with (
            registry(m, "Layers", dict.fromkeys([LAYER_64, OTHER], "dword:00000000")),
            registry(m, "Layers", {LAYER_32: "dword:00000000"}, "win32"),
        ):
            wine(m, "msiexec", "/i", later, "/qn")
            same(installed_versions(m), ["99.0.0"])
            assert (HOME / "clshim-readme.txt").read_text().startswith("clshim 99.0.0:")
            same(registered(m), {"win64": [LAYER_64, OTHER], "win32": [LAYER_32]})

            wine(m, "msiexec", "/x", later, "/qn")
            same((installed_versions(m), registered(m)), ([], {"win64": [OTHER], "win32": []}))
        same(list(HOME.iterdir()), [config])
        same(config.read_text(), "prefer = cpu\n")


HOLDER = r"""
#include <stdio.h>
#include <windows.h>

int main(int count, char **paths)
{
    fputs(LoadLibraryA(paths[count - 1]) ? "loaded" : "failed", stderr);
    fflush(stderr);
    Sleep(INFINITE);
}
"""


@case("win64", alone=True)
def a_layer_that_is_in_use_is_replaced_at_the_next_restart(m):
    host_of(m).run("x86_64-w64-mingw32-gcc", "-o", "holder.exe", m.write("holder.c", HOLDER))
    with two_versions(m) as later:
        layer = m.write(HOME / "clshim-layer.dll", m.layer.read_bytes() + b"the old one")
        holder = m.start(m.folder / "holder.exe", LAYER_64)
        m.await_error(holder, "loaded")
        wine(m, "msiexec", "/i", later, "/qn", status=RESTART_NEEDED % 256)
        same((installed_versions(m), holder.poll()), (["99.0.0"], None))
        holder.kill()
        holder.wait()
        wine(m, "wineboot")
        assert layer.read_bytes() == m.layer.read_bytes()
