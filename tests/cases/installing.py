"""make install and make uninstall."""

import shlex
import shutil

from harness import CPU, ROOT, Skip, case, needs, same, simple
from harness.installed import PAGES, SAMPLE, TOOLS, VERSION, check_on_real_drivers, files, make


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
