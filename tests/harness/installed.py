"""Installed copies and scratch roots to put them in: never this machine itself."""

import hashlib
import os
import re
import shutil
import subprocess
from pathlib import Path

from . import ROOT, Machine, Skip, needs, same
from .targets import BUILD, TARGETS

VERSION = re.search(r'"(.*)"', (ROOT / "src/base/version.h").read_text())[1]
SAMPLE = (ROOT / "config/clshim.conf").read_text()
SWITCH = "etc/ld.so.conf.d/00-clshim.conf"
ENABLE = Path("/opt/bin/clshim-enable")  # where install_in_namespace puts it
ADMIN_PATH = os.environ["PATH"] + ":/usr/sbin:/sbin"
# As another user would build: elsewhere in the world, and with another umask.
ELSEWHERE = ["env", "TZ=XYZ-9", "LC_ALL=C.UTF-8", "sh", "-c", 'umask 077 && exec "$@"', "-"]
TOOLS = ["clshim-enable", "clshim-list", "clshim-run", "clshim-set"]
PAGES = [
    "man1/clshim-list.1",
    "man1/clshim-run.1",
    "man1/clshim-set.1",
    "man5/clshim.conf.5",
    "man8/clshim-enable.8",
]
CORRECT = "1024 of 1024 squares correct on "

LOADER_NAME = r"""
#include <dlfcn.h>
#include <stdio.h>

int main(int count, char **names)
{
    for (int i = 1; i < count; i++) {
        char name[64];
        void *library = dlopen(names[i], RTLD_NOW);
        if (!library)
            return puts(dlerror()), 1;
        void *(*find)(const char *) = dlsym(library, "clGetExtensionFunctionAddress");
        int (*ask)(unsigned, size_t, void *, size_t *) = find("clGetICDLoaderInfoOCLICD");
        if (ask(3, sizeof name, name, NULL))
            return 1;
        puts(name);
    }
}
"""

# So that no case installs a package on this machine.
NO_PACKAGES = ["DEB_PACKAGES=", "DEB_PACKAGES_i386=", "WINDOWS_PACKAGES="]


def host_of(m):
    """The same scratch machine, for running this system's programs in a case for Windows."""
    return Machine(TARGETS["native"], m.folder) if m.windows else m


def make(m, goal, status=0, through=(), **variables):
    """Takes the build as it is (-o), since other cases are running it."""
    settings = [*NO_PACKAGES, *(f"{name}={value}" for name, value in variables.items())]
    options = ["-s", "-j2", "-C", ROOT, "-o", "all", "-o", "windows", f"BUILD={m.target.folder}"]
    command = ["make", *options, goal, *settings]
    return host_of(m).run(*command, status=status, through=through, timeout=170)


def view_of(m, *builds):
    """A build folder that links to parts of the real one, so that a package lands in no shared
    directory."""
    view = m.mkdir("build")
    for name in builds:
        if not (view / name).exists():
            (view / name).symlink_to(BUILD / name)
    return view


def make_for_windows(m, **more):
    """Gives the folder that has the zips and the MSI."""
    needs("zip", "wixl", "msibuild")
    if not all((BUILD / target / "OpenCL.dll").exists() for target in ("win64", "win32")):
        raise Skip("`make windows` has not been run")
    view = view_of(m, "win64", "win32")
    make(m, "dist-windows", BUILD=view, **more)
    return view


def check_out(m, commit, name):
    """A clone of this project at a commit."""
    needs("git")
    m.write(m.home / ".gitconfig", "[safe]\ndirectory = *\n")
    found = m.run("git", "-C", ROOT, "rev-parse", f"{commit}^{{commit}}", status=None)
    if not (ROOT / ".git").exists() or found.status:
        raise Skip(f"this is not a git checkout that has {commit}")
    m.run("git", "clone", "-q", "--no-checkout", ROOT.as_uri(), name)
    m.run("git", "-C", name, "checkout", "-q", found.out.strip())
    return m.folder / name


def files(folder):
    """Each file's digest, or where it links to."""
    return {
        str(path.relative_to(folder)): os.readlink(path)
        if path.is_symlink()
        else hashlib.sha256(path.read_bytes()).hexdigest()
        for path in folder.rglob("*")
        if path.is_symlink() or path.is_file()
    }


def system_loader():
    needs("dpkg-query")
    listed = subprocess.run(["dpkg-query", "-L", "ocl-icd-libopencl1"], capture_output=True)
    for line in listed.stdout.decode().splitlines():
        if line.endswith("/libOpenCL.so.1"):
            return Path(line)
    raise Skip("ocl-icd-libopencl1 is not installed")


class System:
    """A root with libc and ocl-icd, where the real dynamic linker says which loader wins."""

    def __init__(self, m, name="a system"):
        self.m, self.root, self.old = m, m.mkdir(name), system_loader()
        m.environment["PATH"] = ADMIN_PATH
        program = self.root / "loader-name"
        m.run("cc", "-o", program, m.write("loader-name.c", LOADER_NAME), "-ldl")
        for library in {self.old, *re.findall(r"(/\S+) \(0x", m.run("ldd", program).out)}:
            self.add(library, library)
        # As ocl-icd-opencl-dev adds it.
        self.path(self.old.with_name("libOpenCL.so")).symlink_to("libOpenCL.so.1")
        m.write(self.path("/etc/ld.so.conf"), "include /etc/ld.so.conf.d/*.conf\n")
        m.write(self.path("/etc/ld.so.conf.d/libc.conf"), f"{self.old.parent}\n")
        m.run("chmod", "-R", "go-w", self.root)
        self.ldconfig()

    def path(self, inside):
        return self.root / str(inside).lstrip("/")

    def add(self, source, inside):
        self.path(inside).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(source, self.path(inside))

    def ldconfig(self):
        self.m.run("ldconfig", "-r", self.root)

    def install(self, prefix="/usr/local", goal="install", **variables):
        return make(self.m, goal, DESTDIR=self.root, PREFIX=prefix, **variables)

    def enable(self, *arguments, prefix="/usr/local", **more):
        tool = self.path(prefix) / "bin/clshim-enable"
        return self.m.run(tool, "--root", self.root, *arguments, **more)

    def enabled_folders(self):
        return re.findall(r"(?m)^/[^#]*?(?= #|$)", self.path(SWITCH).read_text())

    def registered_layers(self):
        files = sorted(self.path("/etc/OpenCL/layers").glob("*"))
        return [file.read_text().removesuffix("\n") for file in files]

    def is_on(self):
        enter = [*self.m.unshare(), "chroot", self.root]
        if self.m.run(*self.m.unshare(), "true", status=None).status:
            raise Skip("mount namespaces are not allowed here")
        # A process for each name, or the second would get what the first had loaded.
        names = ["libOpenCL.so.1", "libOpenCL.so"]
        first, second = (self.m.run(*enter, "/loader-name", name).out for name in names)
        same(second, first)
        return {"clshim\n": True, "OpenCL ICD Loader\n": False}[first]


def install_in_namespace(m):
    """Installs a copy for ENABLE to work on with no --root. All that it changes is in scratch
    folders, which programs see in place of the real ones. Gives the one for /etc."""
    system = System(m)
    system.install("/opt")
    m.mount("/var/cache")  # ldconfig keeps a file there
    for place in ("/etc", "/opt"):
        shutil.copytree(system.path(place), m.mount(place), symlinks=True, dirs_exist_ok=True)
    m.environment["OPENCL_LAYER_PATH"] = None
    return m.mounts["/etc"]


def compile_example(m):
    program = m.folder / "example"
    m.run("cc", "-o", program, ROOT / "examples/first-device.c", system_loader())
    return program


def check_on_real_drivers(m, prefix):
    example = compile_example(m)
    m.use_real_drivers()
    for selector, platform in [("pocl", "Portable Computing Language"), ("rusticl", "rusticl")]:
        if not Path(f"/etc/OpenCL/vendors/{selector}.icd").exists():
            raise Skip(f"{selector} is not installed")
        shutil.rmtree(m.cache, ignore_errors=True)
        result = m.run(prefix / "bin/clshim-run", "--prefer", selector, example, CLSHIM_LOG="debug")
        assert result.out.startswith(CORRECT + platform), result
        assert "probed" in result.err, result
    assert "rusticl" in m.run(prefix / "bin/clshim-list").out
