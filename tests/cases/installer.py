"""The MSI, under Wine's msiexec."""

import shutil
from contextlib import contextmanager
from pathlib import Path

from cases.deploying_windows import MACHINE_KEY
from cases.enabling_windows import CLOSED, registered, scratch_keys
from cases.windows import system
from harness import ROOT, case, same, simple
from harness.installed import VERSION, files, host_of, make_for_windows
from harness.registry import registry
from harness.targets import BUILD, WINE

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


def entries(m):
    """How often the machine's PATH names the tools' folder, and what the Start menu has."""
    path = wine(m, "reg", "query", MACHINE_KEY, "/v", "PATH").out
    assert "system32" in path, path
    # Windows uses the Start menu of all users, and Wine that of its one user.
    shortcuts = list(WINE.glob("prefix/drive_c/**/Start Menu/Programs/*clshim*"))
    return path.count(";C:\\Program Files\\clshim"), shortcuts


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

        on_path, (shortcut,) = installed = entries(m)
        same(on_path, 1)
        command = '/k "C:\\Program Files\\clshim\\clshim-set.exe"'.encode("utf-16-le")
        assert b"cmd.exe" in shortcut.read_bytes() and command in shortcut.read_bytes()

        config = m.write(HOME / "clshim.conf", "prefer = cpu\n")
        with (
            registry(m, "Layers", dict.fromkeys([LAYER_64, OTHER], "dword:00000000")),
            registry(m, "Layers", {LAYER_32: "dword:00000000"}, "win32"),
        ):
            wine(m, "msiexec", "/i", later, "/qn")
            same((installed_versions(m), entries(m)), (["99.0.0"], installed))
            assert (HOME / "clshim-readme.txt").read_text().startswith("clshim 99.0.0:")
            same(registered(m), {"win64": [LAYER_64, OTHER], "win32": [LAYER_32]})

            wine(m, "msiexec", "/x", later, "/qn")
            same((installed_versions(m), registered(m)), ([], {"win64": [OTHER], "win32": []}))
        same((list(HOME.iterdir()), entries(m)), ([config], (0, [])))
        same(config.read_text(), "prefer = cpu\n")


@case("win64", alone=True)
def enable_and_prefer_deploy_a_rule_or_nothing_is_installed(m):
    # Wine's files belong to its one user, so this MSI has the clshim-enable that can be scripted.
    view = m.mkdir("build/win64")
    for file in [*BUILD.glob("win64/*.*"), m.bin / "clshim-enable.exe"]:
        shutil.copy(file, view)
    package = make_for_windows(m, WINDOWS_ZIPS="win64") / f"clshim-{VERSION}-win64.msi"
    system(m, ("acl", "*", CLOSED))
    m.environment.update(FAKE_ELEVATED=1, CLSHIM_CONFIG=None)
    off = {"win64": [], "win32": []}

    def installs(*properties):
        return wine(m, "msiexec", "/i", package, "/qn", *properties, status=None).status == 0

    with scratch_keys(m, {}, m.mock("a", simple("a")), m.mock("b", simple("b"))):
        try:
            for mistake in (["ENABLE=yes"], ["ENABLE=1", "PREFER=no-such:selector"]):
                assert not installs(*mistake)
                same((installed_versions(m), registered(m), entries(m)), ([], off, (0, [])))
            assert installs("ENABLE=1", "PREFER=name:b")
            same(registered(m), {"win64": [LAYER_64], "win32": [LAYER_32]})
            same(m.run("any_loader", "C:\\windows\\system32\\OpenCL.dll").devices, ["b", "a"])
            assert not installs("PREFER=name:a")
            wine(m, "msiexec", "/x", package, "/qn")
            same((registered(m), (HOME / "clshim.conf").read_text()), (off, "prefer = name:b\n"))
        finally:
            wine(m, "msiexec", "/x", package, "/qn", status=None)
            shutil.rmtree(HOME, ignore_errors=True)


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
