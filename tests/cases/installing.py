"""make install, clshim-enable and the packages, in scratch roots: never on this machine itself."""

import hashlib
import os
import re
import shlex
import shutil
import struct
import subprocess
import threading
import zipfile
from pathlib import Path

from harness import CPU, ROOT, Skip, case, needs, same, simple

VERSION = re.search(r'"(.*)"', (ROOT / "src/base/version.h").read_text())[1]
SAMPLE = (ROOT / "config/clshim.conf").read_text()
SWITCH = "etc/ld.so.conf.d/00-clshim.conf"
ADMIN_PATH = os.environ["PATH"] + ":/usr/sbin:/sbin"
TOOLS = ["clshim-enable", "clshim-list", "clshim-run"]
PAGES = ["man1/clshim-list.1", "man1/clshim-run.1", "man5/clshim.conf.5", "man8/clshim-enable.8"]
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


def make(m, goal, status=0, **variables):
    """Takes the build as it is (-o), since other cases are running it."""
    settings = [f"{name}={value}" for name, value in variables.items()]
    options = ["-s", "-C", ROOT, "-o", "all", "-o", "windows", f"BUILD={m.target.folder}"]
    return m.run("make", *options, goal, *settings, status=status)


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

    def __init__(self, m):
        self.m, self.root, self.old = m, m.mkdir("a system"), system_loader()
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

    def install(self, prefix="/usr/local", goal="install"):
        make(self.m, goal, DESTDIR=self.root, PREFIX=prefix)

    def enable(self, *arguments, prefix="/usr/local", **more):
        tool = self.path(prefix) / "bin/clshim-enable"
        return self.m.run(tool, "--root", self.root, *arguments, **more)

    def is_on(self):
        enter = [*self.m.unshare(), "chroot", self.root]
        if self.m.run(*self.m.unshare(), "true", status=None).status:
            raise Skip("mount namespaces are not allowed here")
        # A process for each name, or the second would get what the first had loaded.
        names = ["libOpenCL.so.1", "libOpenCL.so"]
        first, second = (self.m.run(*enter, "/loader-name", name).out for name in names)
        same(second, first)
        return {"clshim\n": True, "OpenCL ICD Loader\n": False}[first]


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


# make install and make uninstall


@case("native")
def install_gives_the_layout_and_uninstall_takes_only_that(m):
    stage = m.mkdir("it's a  stage")
    for neighbour in ("usr/lib/libOpenCL.so.1", "usr/bin/clinfo"):
        m.write(stage / neighbour, "not ours")
    before = files(stage)
    make(m, "install", DESTDIR=stage, PREFIX="/usr")
    private = [path.name for path in (m.target.folder / "lib").iterdir()]
    expected = [
        *(f"bin/{tool}" for tool in TOOLS),
        *(f"lib/clshim/{name}" for name in private),
        *(f"share/bash-completion/completions/{tool}" for tool in TOOLS),
        *(f"share/man/{page}" for page in PAGES),
        "include/clshim.h",
        "share/clshim/clshim.conf",
        "share/pkgconfig/clshim.pc",
    ]
    added = {name for name, _ in files(stage).items() - before.items()}
    same(added, {"etc/clshim.conf", *(f"usr/{name}" for name in expected)})
    for tool in TOOLS:
        same(m.run(stage / "usr/bin" / tool, "--version").out, f"{tool} {VERSION}\n")
    for _ in range(2):
        make(m, "uninstall", DESTDIR=stage, PREFIX="/usr")
        same(files(stage), before)
    same(list(stage.rglob("*clshim*")), [])


@case("native")
def a_strict_umask_does_not_close_the_tree(m):
    command = ["make", "-C", ROOT, "-o", "all", f"BUILD={m.target.folder}", "install"]
    m.run("sh", "-c", 'umask 077 && exec "$@"', "-", *command, f"DESTDIR={m.folder}/stage")
    modes = {path.stat().st_mode & 0o777 for path in (m.folder / "stage").rglob("*")}
    same(modes, {0o644, 0o755})


@case("native")
def a_config_is_neither_overwritten_nor_removed_once_edited(m):
    config = m.folder / "stage/etc/clshim.conf"
    make(m, "install", DESTDIR=m.folder / "stage")
    same(config.read_text(), SAMPLE)
    config.write_text("prefer = cpu\n")
    for goal in ("install", "uninstall"):
        make(m, goal, DESTDIR=m.folder / "stage")
        same(config.read_text(), "prefer = cpu\n")


@case("native")
def a_users_own_prefix_leaves_etc_alone(m):
    etc = m.mount_etc()
    before = files(etc)
    make(m, "install", PREFIX="~/.local")
    same((m.home / ".local/share/clshim/clshim.conf").read_text(), SAMPLE)
    same(files(etc), before)
    m.write(etc / "clshim.conf", SAMPLE)
    make(m, "uninstall", PREFIX="~/.local")
    same(files(m.home), {})
    assert (etc / "clshim.conf").exists()


@case("native")
def a_relative_prefix_is_refused(m):
    result = make(m, "install", DESTDIR=f"{m.mkdir('stage')}/", PREFIX="here", status=2)
    assert "absolute" in result.err, result
    same(files(m.folder / "stage"), {})


@case("native")
def a_moved_tree_still_probes_and_compiles(m):
    needs("pkg-config")
    make(m, "install", DESTDIR=m.folder, PREFIX="/first")
    tree = (m.folder / "first").rename(m.folder / "moved tree")
    m.driver("good", simple("good", CPU))
    result = m.run(tree / "bin/clshim-run", m.program("client"), "list", CLSHIM_LOG="debug")
    same(result.devices, ["good"])
    assert "probed" in result.err, result

    search = {"PKG_CONFIG_PATH": tree / "share/pkgconfig"}
    same(m.run("pkg-config", "--modversion", "clshim", **search).lines, [VERSION])
    same(m.run("pkg-config", "--libs", "clshim", **search).out.strip(), "")
    flags = shlex.split(m.run("pkg-config", "--cflags", "clshim", **search).out)
    source = m.write("use.c", "#include <clshim.h>\nclSelectDevicesCLSHIM_fn choose;\n")
    assert str(tree) in m.run("cc", *flags, "-c", "-H", source).err


@case("native")
def a_copy_installed_from_a_clone_outlives_it(m):
    needs("git")
    clone, prefix = m.folder / "clone", m.folder / "my tools"
    m.write(m.home / ".gitconfig", "[safe]\ndirectory = *\n")
    if not (ROOT / ".git").exists() or m.run("git", "-C", ROOT, "log", "-1", status=None).status:
        raise Skip("this is not a git checkout with a commit")
    m.run("git", "clone", "-q", ROOT.as_uri(), clone)
    flags = ["CFLAGS=-O0", "LDFLAGS=-Wl,--build-id=0xc1541111"]
    m.run("make", "-j2", "-C", clone, "install", f"PREFIX={prefix}", *flags, timeout=300)
    shutil.rmtree(clone)
    assert "c1541111" in m.run("readelf", "-n", prefix / "lib/clshim/libOpenCL.so.1").out
    check_on_real_drivers(m, prefix)


# clshim-enable


@case("native", each=["/usr/local", "/opt/my tools"])
def enabling_takes_over_and_gives_back(m, prefix):
    system = System(m)
    system.install(prefix)
    before = files(system.root)
    ours = f"on: programs get {prefix}/lib/clshim/libOpenCL.so.1\n"
    assert not system.is_on()
    for _ in range(2):
        same(system.enable("on", prefix=prefix).out, ours)
        assert system.is_on()
    same(system.enable("status", prefix=prefix).out, ours)
    for _ in range(2):
        assert system.enable("off", prefix=prefix).out.startswith("off: ")
        assert not system.is_on()
    assert system.old.name in system.enable("status", prefix=prefix, status=1).out
    same(files(system.root), before)


@case("native")
def it_stays_on_through_ldconfig_and_reinstalling_but_not_uninstalling(m):
    system = System(m)
    system.install()
    system.enable("on")
    system.ldconfig()
    assert system.is_on()
    system.install()
    assert system.is_on()
    system.install(goal="uninstall")
    assert not system.is_on()
    assert not system.path(SWITCH).exists()
    assert b"clshim" not in system.path("/etc/ld.so.cache").read_bytes()


@case("native")
def uninstalling_leaves_another_copy_on(m):
    system = System(m)
    system.install()
    system.install("/opt/other")
    system.enable("on", prefix="/opt/other")
    assert "another copy" in system.enable("status", status=1).out
    system.install(goal="uninstall")
    assert system.is_on()


@case("native")
def off_clears_a_cache_that_outlived_the_file(m):
    system = System(m)
    system.install()
    system.enable("on")
    system.path(SWITCH).unlink()
    system.enable("off")
    assert not system.is_on()


@case(
    "native",
    each=[
        ("/etc/ld.so.conf.d/00-a-rival.conf", "/opt/rival/libOpenCL.so.1 still comes first"),
        ("/etc/ld.so.conf", "ldconfig did not list"),
    ],
)
def an_enabling_that_would_not_work_is_undone(m, file, message):
    system = System(m)
    system.install()
    system.add(system.old, "/opt/rival/libOpenCL.so.1")
    system.path(file).write_text("/opt/rival\n")
    assert message in system.enable("on", status=1).err
    assert not system.path(SWITCH).exists()
    assert b"clshim" not in system.path("/etc/ld.so.cache").read_bytes()


@case("native", each=["/usr/local", "/usr/local/lib/clshim", "/usr/local/lib/clshim/clshim-probe"])
def a_folder_that_others_can_change_is_refused(m, place):
    system = System(m)
    system.install()
    path = system.path(place)
    path.chmod(0o757)
    assert f"can change {path}," in system.enable("on", status=1).err
    if os.geteuid() == 0:
        for owner, group, mode in [(1234, 0, 0o755), (0, 1234, 0o775)]:
            os.chown(path, owner, group)
            path.chmod(mode)
            assert f"can change {path}," in system.enable("on", status=1).err
    assert not system.path(SWITCH).exists()


@case("native")
def a_folder_that_ldconfig_cannot_reach_is_refused(m):
    system = System(m)
    system.install("/opt/a=b")
    assert "cannot take" in system.enable("on", prefix="/opt/a=b", status=1).err
    outside = system.path("/opt/a=b").rename(m.folder / "outside")
    result = m.run(outside / "bin/clshim-enable", f"--root={system.root}", "on", status=1)
    assert "is not inside" in result.err, result
    assert not system.path(SWITCH).exists()


@case("native")
def without_root_it_says_so(m):
    system = System(m)
    system.install()
    system.enable("on")
    system.path(SWITCH).parent.chmod(0o555)
    m.folder.chmod(0o755)
    user = ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"]
    through = [] if os.geteuid() else user
    for action in ("on", "off"):
        assert "run this as root" in system.enable(action, through=through, status=1).err
    system.enable("status", through=through)


@case("native")
def a_wrong_call_is_status_2(m):
    tool = ROOT / "tools/enable/clshim-enable"
    for call in ([], ["of"], ["status", "off"], ["status", "--this-copy"], ["--root"]):
        assert "--help" in m.run(tool, "--root", m.folder, *call, status=2).err


# The Debian package

DEB_LOCK = threading.Lock()
DEB = []


def deb(m):
    """Made once, from a view of the build, so that the package lands in no shared folder."""
    needs("dpkg-deb", "dpkg-shlibdeps", "strip")
    with DEB_LOCK:
        if not DEB:
            view = m.mkdir("build")
            for name in ("bin", "lib"):
                (view / name).symlink_to(m.target.folder / name)
            make(m, "deb", BUILD=view)
            architecture = m.run("dpkg", "--print-architecture").out.strip()
            DEB.append((view / f"clshim_{VERSION}_{architecture}.deb").read_bytes())
    return m.write("clshim.deb", DEB[0])


@case("native")
def the_package_passes_lintian(m):
    needs("lintian")
    m.run("lintian", "--fail-on", "error", deb(m))
    assert re.fullmatch(r"libc6 \(>= [\d.]+\)\n", m.run("dpkg-deb", "-f", deb(m), "Depends").out)


def dpkg_for(system):
    """dpkg on a database of its own, which knows the system's ocl-icd and its files."""
    m, database = system.m, system.path("/var/lib/dpkg")
    fields = "Package Status Version Architecture Maintainer Provides Conflicts".split()
    layout = "".join(f"{field}: ${{{field}}}\n" for field in fields) + "Description: copy\n\n"
    architecture = m.run("dpkg", "--print-architecture").out.strip()
    packages = [f"{name}:{architecture}" for name in ("libc6", "ocl-icd-libopencl1")]
    status = m.run("dpkg-query", "-W", "-f", layout, *packages).out
    m.write(database / "status", re.sub(r"(?m)^\w+: \n", "", status))
    m.write(database / "info/libc6.list", "/.\n/etc\n")
    m.write(database / "info/ocl-icd-libopencl1.list", m.run("dpkg-query", "-L", packages[1]).out)
    (database / "updates").mkdir()
    options = [f"--root={system.root}", f"--log={m.folder}/dpkg.log"]
    options += ["--force-script-chrootless", "--force-not-root"]
    return lambda *arguments: m.run("dpkg", *options, *arguments)


@case("native")
def the_package_lives_beside_the_old_loader_and_gives_it_back(m):
    system = System(m)
    dpkg, config = dpkg_for(system), system.path("/etc/clshim.conf")
    dpkg("--install", deb(m))
    assert "install ok installed" in dpkg("--status", "ocl-icd-libopencl1").out
    system.ldconfig()
    assert not system.is_on()

    system.enable("on", prefix="/usr")
    config.write_text("prefer = cpu\n")
    dpkg("--install", deb(m))
    assert system.is_on()

    dpkg("--remove", "clshim")
    assert not system.is_on()
    same(list(system.root.glob("[eu]*/**/*clshim*")), [config])
    same(config.read_text(), "prefer = cpu\n")
    assert b"clshim" not in system.path("/etc/ld.so.cache").read_bytes()
    dpkg("--purge", "clshim")
    assert not config.exists()


@case("native")
def the_packaged_copy_runs_on_real_drivers(m):
    system = System(m)
    dpkg_for(system)("--install", deb(m))
    check_on_real_drivers(m, system.path("/usr"))


# Man pages and completion


@case("native")
def the_man_pages_name_every_option_key_and_selector(m):
    needs("man", "groff")
    make(m, "install", DESTDIR=m.folder, PREFIX="/tree")
    pages = {}
    for page in PAGES:
        result = m.run("man", "--warnings", "-l", m.folder / "tree/share/man" / page, MANWIDTH=500)
        same(result.err, "")
        assert f"clshim {VERSION}" in result.out
        pages[Path(page).stem] = set(re.findall(r"[\w-]+", result.out))
    for tool in TOOLS:
        options = re.findall(r"--[\w-]+", m.run(m.folder / "tree/bin" / tool, "--help").out)
        same(set(options) - pages[tool], set())
    selectors = [word.rstrip(":") for word in m.run("clshim-list", "--selectors").lines]
    words = {part for word in selectors for part in word.split("-")}
    keys = re.findall(r"(?m)^#(\w+) =", SAMPLE)
    same({*words, *keys} - pages["clshim.conf"], set())


# What is typed, and what the Tab key adds.
COMPLETIONS = [
    ("clshim-run --pre", "fer "),
    ("clshim-run --prefer rus", "ticl"),
    ("clshim-run --prefer=rus", "ticl"),
    ("clshim-run --prefer cpu,intel-dis", "crete"),
    ("clshim-run --prefer pci:03:00.0,rus", "ticl"),
    ("clshim-run --hide=name:x --only gpu+be", "st"),
    ("clshim-run --hide dup", "licate"),
    ("clshim-run --prefer dup", ""),
    ("clshim-run --hide be", ""),
    ("clshim-run --only plat", "form:"),
    ("clshim-run --only name:rus", ""),
    ("clshim-run --only cpu clshim-li", "st "),
    ("clshim-run -- clshim-li", "st "),
    ("clshim-run clinfo --prefer rus", ""),
    ("clshim-run clinfo vend", "ors/"),
    ("clshim-list --doc", "tor "),
    ("clshim-list --app clshim-r", "un "),
    ("clshim-enable st", "atus "),
    ("clshim-enable --root vend", "ors/"),
]


@case("native")
def bash_completes_options_and_selectors(m):
    needs("bash", "setsid")
    make(m, "install", DESTDIR=m.folder, PREFIX="/tree")
    m.driver("untouched", simple("untouched"))
    # A real shell's line editor: Tab completes, then Ctrl-A and Ctrl-E turn the line into an echo.
    keys = "".join(f"{typed}\t\x01echo '\x05'\n" for typed, _ in COMPLETIONS)
    script = m.folder / "tree/share/bash-completion/completions/clshim-run"
    shell = 'exec setsid -w bash --rcfile "$1" -i <"$2"'
    path = f"{m.folder}/tree/bin:{os.environ['PATH']}"
    result = m.run("sh", "-c", shell, "-", script, m.write("keys", keys), PATH=path, TERM="dumb")
    same(result.lines, [typed + added for typed, added in COMPLETIONS])
    same(m.journal(), [])


# The Windows zips


@case("native")
def each_windows_zip_holds_its_own_width(m):
    needs("zip")
    machines, view = {"win64": 0x8664, "win32": 0x14C}, m.mkdir("build")
    for width in machines:
        if not (m.target.folder / width / "OpenCL.dll").exists():
            raise Skip("`make windows` has not been run")
        (view / width).symlink_to(m.target.folder / width)
    make(m, "dist-windows", BUILD=view)
    programs = ["OpenCL.dll", "clshim-list.exe", "clshim-probe.exe"]
    others = ["OpenCL.lib", "clshim.h", "clshim.conf.sample", "clshim-readme.txt"]
    for width, machine in machines.items():
        with zipfile.ZipFile(view / f"clshim-{VERSION}-{width}.zip") as archive:
            same(sorted(archive.namelist()), sorted(programs + others))
            for image in map(archive.read, programs):
                (header,) = struct.unpack_from("<I", image, 0x3C)
                same(struct.unpack_from("<4sH", image, header), (b"PE\0\0", machine))
            same(archive.read("clshim.conf.sample").decode(), SAMPLE.replace("\n", "\r\n"))
            assert archive.read("clshim-readme.txt").startswith(f"clshim {VERSION}:".encode())
