"""clshim-set and the file itself: its links, mode and owner, failures, and writers at once."""

import os
import shutil
import stat

from harness import Skip, case, needs, same
from harness.installed import files

BEFORE, AFTER = "# mine\nprefer = gpu\n", "# mine\nprefer = cpu, gpu\n"
NOBODY = 65534


def config_in(m, directory="etc", content=BEFORE):
    m.environment["CLSHIM_CONFIG"] = m.write(f"{directory}/clshim.conf", content)
    return m.environment["CLSHIM_CONFIG"]


def change(m, **more):
    return m.run("clshim-set", "prefer", "cpu, gpu", **more)


def needs_root():
    if os.geteuid() != 0:
        raise Skip("only root can give a file away")


def without_privilege():
    """Root as an ordinary user, who owns root's files and no others."""
    if os.geteuid() != 0:
        return []
    needs("setpriv")
    return ["setpriv", "--bounding-set=-all", "--inh-caps=-all"]


@case()
def links_stay_links(m):
    real = config_in(m, "dotfiles")
    link, twin = m.folder / "link.conf", m.folder / "twin.conf"
    link.symlink_to("dotfiles/clshim.conf")
    change(m, CLSHIM_CONFIG=link)
    same((os.readlink(link), real.read_text()), ("dotfiles/clshim.conf", AFTER))
    os.link(real, twin)
    m.run("clshim-set", "--unset", "prefer", CLSHIM_CONFIG=link)
    same((twin.read_text(), twin.samefile(real)), ("# mine\n", True))
    same(list(real.parent.iterdir()), [real])


@case("linux")
def a_link_to_a_missing_file_gets_that_file(m):
    link = m.folder / "link.conf"
    link.symlink_to("real.conf")
    change(m, CLSHIM_CONFIG=link)
    same((link.is_symlink(), link.read_text()), (True, "prefer = cpu, gpu\n"))


@case()
def missing_directories_are_made(m):
    config = m.folder / "für mich/new/clshim.conf"
    change(m, CLSHIM_CONFIG=config)
    same(config.read_text(), "prefer = cpu, gpu\n")


@case("linux")
def a_reader_keeps_the_old_file_and_the_new_one_has_its_mode(m):
    config = config_in(m)
    config.chmod(0o604)
    with config.open() as reader:
        change(m)
        same((reader.read(), config.read_text()), (BEFORE, AFTER))
    same(stat.S_IMODE(config.stat().st_mode), 0o604)


@case("native")
def extended_attributes_stay(m):
    config = config_in(m)
    try:
        os.setxattr(config, "user.note", b"kept")
    except OSError:
        raise Skip("this file system has no extended attributes")
    change(m)
    same((config.read_text(), os.getxattr(config, "user.note")), (AFTER, b"kept"))


@case("native", each=["root", "another user"])
def the_owner_stays(m, writer):
    needs_root()
    config = config_in(m)
    config.chmod(0o666)
    os.chown(config, NOBODY, NOBODY)
    change(m, through=[] if writer == "root" else without_privilege())
    same((config.read_text(), config.stat().st_uid, config.stat().st_gid), (AFTER, NOBODY, NOBODY))
    same(list(config.parent.iterdir()), [config])


@case("linux")
def what_root_makes_in_a_users_home_is_that_users(m):
    needs_root()
    os.chown(m.home, NOBODY, NOBODY)
    change(m, CLSHIM_CONFIG=None)
    same({path.stat().st_uid for path in [m.user_config, *m.user_config.parents[:2]]}, {NOBODY})


@case("native")
def the_files_own_permission_decides(m):
    config = config_in(m)
    config.chmod(0o444)
    assert "Permission denied" in change(m, through=without_privilege(), status=1).err
    same(config.read_text(), BEFORE)
    config.chmod(0o644)
    config.parent.chmod(0o555)
    change(m, through=without_privilege())
    same(config.read_text(), AFTER)


@case("native")
def a_file_that_is_mounted_into_a_container_is_changed(m):
    m.mount_etc()
    inside, outside = config_in(m, content=""), m.write("outside.conf", BEFORE)
    m.mounts[str(inside)] = outside
    change(m)
    same((outside.read_text(), list(inside.parent.iterdir())), (AFTER, [inside]))


@case(each=["utf-16", "utf-16-be"])
def a_utf16_file_is_saved_as_utf8_with_all_of_its_lines(m, encoding):
    m.config("# caf\xe9\r\nhide = cpu\r\n".encode(encoding))
    m.run("clshim-set", "prefer", "gpu")
    text = (m.folder / "clshim.conf").read_bytes().decode("utf-8-sig")
    same(text, "# caf\xe9\r\nhide = cpu\r\nprefer = gpu\r\n")


UNFIT = [
    ("larger than 1 MiB", b"#" * (1 << 20) + b"\n"),
    ("would be larger than 1 MiB", b"#" * ((1 << 20) - 1) + b"\n"),
]


@case(each=UNFIT)
def a_file_that_the_library_would_not_read_is_left_alone(m, reason, content):
    config = config_in(m, content=content)
    result = change(m, status=1)
    assert reason in result.err and m.text(config) in result.err, result
    assert config.read_bytes() == content


@case("linux")
def only_a_regular_file_will_do(m):
    os.mkfifo(m.folder / "pipe")
    for path in (m.home, m.folder / "pipe"):
        assert "not a regular file" in change(m, CLSHIM_CONFIG=path, status=1).err
    assert "no home directory" in change(m, CLSHIM_CONFIG=None, HOME=None, status=1).err


@case("native", each=["plain", "linked", "missing"])
def a_full_disk_leaves_the_file_whole(m, kind):
    m.mount_etc()
    # Whole pages, so that one more byte needs another.
    page = os.sysconf("SC_PAGE_SIZE")
    config, disk = config_in(m, content=BEFORE.ljust(page, "#")), m.mkdir("disk")
    if kind == "linked":
        os.link(config, config.with_name("twin.conf"))
    if kind == "missing":
        config.unlink()
    script = """mount -t tmpfs -o size=256k none disk && cp -a etc/. disk || exit
        cp /dev/zero disk/filler
        "$@"; status=$?; rm disk/filler; cp -a disk afterwards; exit $status"""
    result = change(
        m, through=["sh", "-c", script, "-"], CLSHIM_CONFIG=disk / config.name, status=1
    )
    assert "clshim.conf: No space left on device" in result.err, result
    same(files(m.folder / "afterwards"), files(config.parent))


@case(each=["plain", "linked", "missing"])
def writers_at_once_all_have_their_way(m, kind):
    config = config_in(m)
    if kind == "linked":
        os.link(config, m.folder / "twin.conf")
    if kind == "missing":
        shutil.rmtree(config.parent)
    apps = [f"program{number}" for number in range(6 if m.windows else 24)]
    for writer in [m.start("clshim-set", "--app", app, "log", "off") for app in apps]:
        m.finish(writer)
    expected = [f"[app {app}]\nlog = off" for app in apps] + [BEFORE.strip()] * (kind != "missing")
    same(sorted(config.read_text().strip().split("\n\n")), sorted(expected))
    same(list(config.parent.iterdir()), [config])
