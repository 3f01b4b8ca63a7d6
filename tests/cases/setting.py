"""clshim-set: what it writes, what it refuses, and what it then says."""

import os
import pty
import random
import re
import select
import subprocess

from harness import CPU, INTEL, NVIDIA, case, device, platform, same, simple
from harness.installed import SAMPLE, system_loader

BOM = "\ufeff"


def programs_get(m):
    """Under Wine, only the programs in m.bin have clshim, and clshim-set knows that."""
    return "Programs that have clshim get" if m.windows else "Programs now get"


def two_devices(m):
    m.driver("a", simple("a cpu", CPU))
    m.driver("b", simple("b gpu", vendor=NVIDIA, pci=3))
    del m.environment["CLSHIM_CONFIG"]
    if not m.windows:
        m.environment["LD_LIBRARY_PATH"] = m.library.parent


def edited(m, before, *arguments):
    m.config(before)
    m.run("clshim-set", *arguments)
    return (m.folder / "clshim.conf").read_bytes().decode()


@case()
def a_first_setting_makes_the_users_file_and_programs_follow_it(m):
    two_devices(m)
    path, ending = m.text(m.user_config), "\r\n" if m.windows else "\n"
    same(m.run("clshim-set", "--unset", "prefer").lines[0], f"There is no prefer in {path}")
    assert not m.user_config.exists()

    result = m.run("clshim-set", "prefer", "cpu")
    same((result.lines[0], result.err), (f"Wrote prefer = cpu to {path}", ""))
    same(result.lines[1], f"{programs_get(m)} a cpu (cpu, a) first")
    same(len(result.lines), 3 if m.windows else 2)
    same(m.user_config.read_bytes().decode(), "prefer = cpu" + ending)
    same(m.devices(), ["a cpu", "b gpu"])

    beside = m.program("client").parent
    result = m.run("clshim-set", "--app", "client", "prefer", "nvidia", cwd=beside)
    same((result.lines[1], result.err), ("client now gets b gpu (dgfx, b) first", ""))
    same(m.devices(), ["b gpu", "a cpu"])

    result = m.run("clshim-set", "--app=client", "--unset", "prefer")
    same(result.lines[0], f"Removed prefer = nvidia from {path}, under [app client]")
    same(m.devices(), ["a cpu", "b gpu"])
    result = m.run("clshim-set", "prefer", "amd")
    assert "(it was cpu)" in result.out and "no visible device matches" in result.out, result
    assert f"{programs_get(m)} no device" in m.run("clshim-set", "only", "amd").out


def promise(m, *arguments, **variables):
    """Returns what clshim-set says after the line about the file."""
    return m.run("clshim-set", *arguments, **variables).out.split("\n", 1)[1]


@case("native")
def it_promises_nothing_to_programs_that_get_another_loader(m):
    two_devices(m)
    other = m.write("cuda/libOpenCL.so.1", m.built("mock").read_bytes())
    shadowed = dict(LD_LIBRARY_PATH=[other.parent, m.library.parent])
    said = promise(m, *TOP, **shadowed)
    assert said.startswith("Programs that have clshim get a cpu"), said
    assert f"gets {other}, which is not clshim" in said and "clshim-run" in said, said
    said = promise(m, "--app", "true", *TOP, **shadowed)
    assert said.startswith("If the rule reaches true") and f"true gets {other}" in said, said
    assert "layer did not answer" in promise(m, *TOP, OPENCL_LAYERS=m.layer, **shadowed)

    said = promise(m, "--app", m.program("client"), *TOP, **shadowed, LD_PRELOAD=m.library)
    assert "client now gets a cpu" in said, said
    said = promise(m, *TOP, through=[m.program("clshim-run")], **shadowed)
    same(said, "Programs now get a cpu (cpu, a) first\n")


@case("layer")
def what_it_promises_under_the_systems_loader_is_what_programs_get(m):
    two_devices(m)
    m.environment["LD_LIBRARY_PATH"] = None
    same(promise(m, "only", "cpu"), "Programs now get a cpu (cpu, a) first\n")
    same(m.devices(), ["a cpu"])
    assert "which is not clshim" in promise(m, "only", "cpu", OPENCL_LAYERS=None)
    preloaded = dict(OPENCL_LAYERS=None, LD_LIBRARY_PATH=m.library.parent)
    said = promise(m, "only", "cpu", LD_PRELOAD=system_loader(), **preloaded)
    assert f"gets {system_loader()}, which is not clshim" in said, said
    assert "starts too late for `env`" in promise(m, "env", "A=1")
    said = promise(m, "layer", "off")
    assert "now get" not in said and "turns clshim's layer off" in said, said


TOP, APP, ADD = ["prefer", "cpu"], ["--app", "x", "prefer", "cpu"], ["hide", "+=", "cpu"]
EDITS = [
    ("  Prefer\t=  gpu  # why\n", TOP, "  Prefer\t=  cpu  # why\n"),
    ('prefer = " gpu # x " ; why\n', TOP, "prefer = cpu ; why\n"),
    ("prefer = 'cpu'\n", TOP, "prefer = 'cpu'\n"),
    ("prefer =\r\n", TOP, "prefer = cpu\r\n"),
    ("prefer = # it's empty\n", TOP, "prefer = cpu # it's empty\n"),
    ('prefer=""\n', TOP, "prefer=cpu\n"),
    ("prefer = amd\nprefer = gpu\n", TOP, "prefer = amd\nprefer = cpu\n"),
    ("# a\nlog = off", TOP, "# a\nlog = off\nprefer = cpu"),
    ("log = off\r\r[app x]\r", TOP, "log = off\rprefer = cpu\r\r[app x]\r"),
    (BOM + "[app x]\r\nprefer = gpu", TOP, BOM + "prefer = cpu\r\n[app x]\r\nprefer = gpu"),
    ("# mine\n\n# for x\n[app x]\n", TOP, "# mine\n\nprefer = cpu\n# for x\n[app x]\n"),
    ("#[app x]\n#prefer = gpu\n", TOP, "prefer = cpu\n#[app x]\n#prefer = gpu\n"),
    ("[oops\nprefer = gpu\n", TOP, "prefer = cpu\n[oops\nprefer = gpu\n"),
    ('prefer = "gpu\n', TOP, 'prefer = "gpu\nprefer = cpu\n'),
    (SAMPLE, TOP, SAMPLE.replace("intel-dgfx, nvidia\n", "intel-dgfx, nvidia\nprefer = cpu\n")),
    ("prefer = gpu\r\n", APP, "prefer = gpu\r\n\r\n[app x]\r\nprefer = cpu\r\n"),
    ("[APP 'X.exe'] # x\n[app y]\n", APP, "[APP 'X.exe'] # x\nprefer = cpu\n[app y]\n"),
    ("[app x]\nlog = off\n\n[app y]\n", APP, "[app x]\nlog = off\nprefer = cpu\n\n[app y]\n"),
    ("[app x]\nprefer=gpu\n[app x]\nlog=off\n", APP, "[app x]\nprefer=cpu\n[app x]\nlog=off\n"),
    ("[driver x]\n", APP, "[driver x]\n\n[app x]\nprefer = cpu\n"),
    ("[app *]\nprefer = gpu\n\n", APP, "[app *]\nprefer = gpu\n\n[app x]\nprefer = cpu\n"),
    ("[app /a/x]\nlog=off\n", ["--app", "\\a\\x", "--unset", "log"], "[app /a/x]\n"),
    ("\n", ["--app", "a #1", "log", "off"], '\n[app "a #1"]\nlog = off\n'),
    ("hide = cpu\n", ["hide", "name:card #2"], 'hide = "name:card #2"\n'),
    ("hide = cpu\n", ["hide", 'name:3" ;x'], "hide = 'name:3\" ;x'\n"),
    ("hide = cpu # it's\n", ["hide", "name:'x"], "hide = \"name:'x\" # it's\n"),
    (
        "hide = cpu\n",
        ["HIDE", "'name:Grafikkarte für Spiele'"],
        "hide = name:Grafikkarte für Spiele\n",
    ),
    ("\n", ["--app", "x", "search", "${ITS_OWN}/icd"], "\n[app x]\nsearch = ${ITS_OWN}/icd\n"),
    ("hide += amd\n", ["hide", "cpu"], "hide += amd\nhide = cpu\n"),
    ("hide=gpu\nhide+='amd'\n", ["hide", "cpu"], "hide=cpu\nhide+='amd'\n"),
    ("hide = gpu\nhide += amd\n", ["--unset", "hide"], "hide += amd\n"),
    ("hide = gpu\n", ADD, "hide = gpu\nhide += cpu\n"),
    ("hide+='amd' # why\nlog=off\n", ADD, "hide+='amd' # why\nhide += cpu\nlog=off\n"),
    ("hide += cpu\nhide += amd\n", ADD, "hide += cpu\nhide += amd\n"),
    ("\n", ["--app", "x", "hide+=", "name:a #2"], '\n[app x]\nhide += "name:a #2"\n'),
    ('hide += "amd"\nhide = gpu\nhide+=cpu\n', ["--unset", "hide", "+="], "hide = gpu\n"),
    ("\n", ["layer", "off"], "\nlayer = off\n"),
    (BOM + "log = off\nhide = cpu\nlog='info'", ["--unset", "log"], BOM + "hide = cpu\n"),
    (" log = off # why\r\n[app x]\nlog=off", ["--unset=log"], "# why\r\n[app x]\nlog=off"),
]


@case()
def only_the_one_line_changes(m):
    return [(repr(b[:40]), edited(m, b, *arguments) == after) for b, arguments, after in EDITS]


REFUSALS = [
    (["prefer", "nvidai"], 'prefer: unknown selector "nvidai"'),
    (["hide", "best"], '"best" works only in "prefer" and "only"'),
    (["probe_timeout", "-1"], "probe_timeout: expected seconds"),
    (["search", "${NOT_SET}/x"], "${NOT_SET} is not set"),
    (["prefer", ""], "the value is empty"),
    (["prefer", "name:x\nsearch = /tmp"], r'"name:x\x0asearch = /tmp" is not one line'),
    (["--app", "x]\r[app y", "log", "off"], "is not one line"),
    (["prefer", "name:a\"b'c #d"], "cannot hold that mix of quotes"),
    (["prefer", "name:" + "x" * 4096], "longer than 4 KiB"),
    (["perfer", "cpu"], 'unknown key "perfer"; the keys are prefer, only, hide, sharing'),
    (["priority", "1"], "belongs in a [driver NAME] section"),
    (["hide", "+="], "hide += needs a value"),
    (["hide", "+=", "gup"], 'hide +=: unknown selector "gup"'),
    (["hide", "+=cpu"], "with a space after it"),
    (["prefer", "+=", "cpu"], 'only "hide" takes +='),
    (["layer", "maybe"], "layer: expected on or off"),
    (["prefer"], "prefer needs a value"),
    (["prefer", "gpu,", "cpu"], "put quotes around"),
    (["--unset"], "--unset needs a key"),
    (["--unset", "prefer", "cpu"], "no value"),
    (["--app", "--system", "log", "off"], "--app needs"),
    (["--fastest", "prefer", "cpu"], "--fastest takes no key"),
    (["--bogus"], 'unknown option "--bogus"'),
    ([], "needs a terminal"),
]


@case()
def a_bad_call_is_refused_and_writes_nothing(m):
    del m.environment["CLSHIM_CONFIG"]
    for arguments, message in REFUSALS:
        result = m.run("clshim-set", *arguments, status=2)
        assert message in result.err and not result.out, result
        same(list(m.home.iterdir()), [])


@case()
def it_names_what_overrides_the_new_line(m):
    two_devices(m)
    path = m.config("[app x]\nprefer = amd\n[app y]\nprefer = gpu\n[app ?]\nprefer = nvidia\n")

    def notes(*arguments, **variables):
        lines = m.run("clshim-set", *arguments, **variables).err.splitlines()
        return [line.removeprefix("clshim-set: ") for line in lines if "not found" not in line]

    same(notes(*APP), [f"{path}:6 overrides this for [app ?], with prefer = nvidia"])
    same([note.split()[0] for note in notes(*TOP)], [f"{path}:{line}" for line in (3, 5, 7)])
    same(notes("log", "warn", CLSHIM_PREFER="gpu"), [])
    variable = "CLSHIM_HIDE=gpu overrides this while it is set"
    same(notes("hide", "cpu", CLSHIM_HIDE="gpu"), [variable])
    same(notes(*ADD, CLSHIM_HIDE="gpu"), [])
    (note,) = notes(*TOP, CLSHIM_CONFIG="none")
    assert note.startswith("CLSHIM_CONFIG=none overrides this") and m.user_config.exists(), note


@case()
def the_systems_file_is_for_all_users_and_yields_to_theirs(m):
    two_devices(m)
    config = (m.bin if m.windows else m.mount_etc()) / "clshim.conf"
    private = [] if m.windows else ["sh", "-c", 'umask 077 && exec "$@"', "-"]
    same(m.run("clshim-set", "--system", *TOP, through=private).err, "")
    same((config.read_text(), m.user_config.exists()), ("prefer = cpu\n", False))
    assert m.windows or config.stat().st_mode & 0o777 == 0o644
    same(m.devices(), ["a cpu", "b gpu"])

    m.write(m.user_config, "prefer = gpu\n")
    result = m.run("clshim-set", "--system", *TOP)
    assert f"{m.text(m.user_config)}:1 overrides this, with prefer = gpu" in result.err, result
    assert "is already in" in result.out and "get b gpu" in result.out, result


@case()
def it_warns_when_a_hide_brings_back_what_a_weaker_one_hid(m):
    two_devices(m)
    system = m.write((m.bin if m.windows else m.mount_etc()) / "clshim.conf", "hide = nvidia\n")
    said = m.run("clshim-set", "hide", "empty").err
    assert '"hide" replaces the list in' in said and "b gpu is visible again" in said, said
    result = m.run("clshim-set", "--system", "hide", "+=", "nvidia")
    same((result.lines[1], result.err), (f"{programs_get(m)} a cpu (cpu, a) first", ""))
    same((system.read_text(), m.devices()), ("hide = nvidia\nhide += nvidia\n", ["a cpu"]))


@case("linux")
def the_systems_further_files_override_its_main_one(m):
    two_devices(m)
    m.write(m.mount_etc() / "clshim.conf.d/site.conf", "\nprefer = gpu\n")
    assert "/etc/clshim.conf.d/site.conf:2 overrides" in m.run("clshim-set", "--system", *TOP).err
    same(m.run("clshim-set", "--system", "--app", "true", *TOP).err, "")
    same(m.run("clshim-set", *TOP).err, "")


@case("linux")
def a_relative_program_is_written_with_its_full_path(m):
    script = m.write("work/train.py", "")
    same(edited(m, "", "--app", "work/train.py", *TOP), f"[app {script}]\nprefer = cpu\n")


def saved(lines, dice):
    """In one of the forms that people's editors write."""
    endings = dice.choice([["\n"], ["\r\n"], ["\r"], ["\n", "\r\n"]])
    text = "".join(line + dice.choice(["", "", " ", "\t"]) + dice.choice(endings) for line in lines)
    text = dice.choice(["", BOM]) + dice.choice([text, text.rstrip("\r\n")])
    return text.encode("utf-8", "surrogateescape")


# Blank lines, comments in UTF-8 and in Latin-1, other keys, and slips.
FILLERS = [
    "",
    " ",
    "# é",
    "; \udce9",
    "#prefer = gpu",
    "# [app x]",
    "probe = on",
    "junk",
    "=",
    "\xa0",
]
SECTIONS = {"[app x]": "x", "[ App  'X.exe' ] ; x": "x", "[app y]": "y", "[driver x]": 0, "[x": 0}


def random_config(dice):
    """The lines, and which card `prefer` names in each section."""
    lines, wishes, section = [], {}, None
    for _ in range(dice.randrange(12)):
        kind = dice.choice(["filler", "filler", "prefer", "heading"])
        if kind == "filler":
            lines.append(dice.choice(FILLERS))
        elif kind == "heading":
            lines.append(dice.choice(list(SECTIONS)))
            section = SECTIONS[lines[-1]]
        else:
            wishes[section] = dice.randrange(4)
            key = dice.choice(["prefer = ", "prefer=", "\tPREFER\t=\t", "prefer\xa0=\xa0"])
            quote, comment = dice.choice(["", '"', "'"]), dice.choice(["", " # it's", ' ; "so"'])
            lines.append(f"{key}{quote}name:card{wishes[section]}{quote}{comment}")
    return lines, wishes


def difference(before, after):
    """What went and what came, between the start and the end that the two share."""
    start = len(os.path.commonprefix([before, after]))
    end = len(os.path.commonprefix([before[start:][::-1], after[start:][::-1]]))
    return before[start : len(before) - end], after[start : len(after) - end]  # noqa: E203


def all_but_the_rules(content):
    lines = content.removeprefix(BOM.encode()).splitlines(keepends=True)
    comments = (re.search(rb"[#;].*", line, re.S) for line in lines)
    kept = [(c[0] if c else b"") if b"name:" in line else line for line, c in zip(lines, comments)]
    return b"".join(kept)


@case(each=range(3))
def whatever_the_file_nothing_else_in_it_changes(m, seed):
    m.driver("five", platform("five", *(device(f"card{number}") for number in range(5))))
    dice, config = random.Random(seed), m.folder / "clshim.conf"

    def check_first_cards(wishes):
        for app in ("x", "y", None):
            report = m.report(*(["--app", app] if app else []))
            first = report["platforms"][0]["devices"][0]["name"]
            same((before, app, first), (before, app, f"card{wishes.get(app, wishes.get(None, 0))}"))

    for _ in range(int(os.environ.get("EDITS", 2 if m.windows else 15))):
        lines, wishes = random_config(dice)
        before, app = saved(lines, dice), dice.choice(["x", None])
        scope = ["--app", app] if app else []
        m.config(before)
        m.run("clshim-set", *scope, "prefer", "name:card4")
        after = config.read_bytes()
        gone, came = difference(before, after)
        if app in wishes:
            assert re.fullmatch(rb"\d|(['\"])name:card\d\1", gone), (before, after)
            assert came in (b"4", b"name:card4"), (before, after)
        else:
            same((before, gone), (before, b""))
            assert len(came) <= len("\r\n\r\n[app x]\r\nprefer = name:card4"), (before, after)
        if b"\r" in before and b"\n" not in before:
            assert b"\n" not in after, (before, after)
        check_first_cards({**wishes, app: 4})

        m.run("clshim-set", *scope, "--unset", "prefer")
        same(all_but_the_rules(config.read_bytes()), all_but_the_rules(after))
        wishes.pop(app, None)
        check_first_cards(wishes)


def twins(m, words):
    """See tests/programs/kernel_driver.c. Gives each one's selector."""
    m.driver("kernels", template="kernel_driver")
    m.environment.update(KERNEL_DEVICES=" ".join(words))
    return [f"driver:kernels+index:0.{index}" for index in range(len(words))]


@case()
def fastest_prefers_the_devices_that_work_by_their_speed(m):
    _, slow, _, quick = twins(m, ["miscounts", "slow", "crashes", "works"])
    m.config("only = best\n")
    result = m.run("clshim-set", "--fastest")
    outcomes = [re.search(r"GFLOPS|wrong-result|crashed", line)[0] for line in result.lines[:4]]
    same(outcomes, ["GFLOPS", "GFLOPS", "wrong-result", "crashed"])
    assert "\x1b" not in result.out and "no visible" not in result.out, result
    same((m.folder / "clshim.conf").read_text(), f"only = best\nprefer = {quick}, {slow}\n")
    same(m.report()["platforms"][0]["devices"][0]["selector"], quick)


@case()
def fastest_writes_nothing_unless_a_device_works(m):
    del m.environment["CLSHIM_CONFIG"]
    assert "no device to choose" in m.run("clshim-set", "--fastest", status=1).err
    twins(m, ["no-compiler"])
    assert "no device passed" in m.run("clshim-set", "--fastest", status=1).err
    assert not m.user_config.exists()


@case("windows")
def a_config_on_another_drive_than_the_current_one_is_written(m):
    two_devices(m)
    config = m.folder / "new/clshim.conf"
    m.write("a.bat", f'@C:\n@"{m.text(m.program("clshim-set"))}" prefer cpu\n')
    m.run("launched", "console", "cmd", "/c", "a.bat", CLSHIM_CONFIG=config)
    same(config.read_text(), "prefer = cpu\n")


@case("windows")
def fastest_works_in_an_elevated_prompt(m):
    library = m.mock("kernels", template="kernel_driver")
    m.write(m.bin / "clshim.conf", f"[driver kernels]\nlibrary = {m.text(library)}\n")
    m.environment.update(KERNEL_DEVICES="slow works", FAKE_ELEVATED=1, CLSHIM_CONFIG=None)
    m.run("clshim-set", "--system", "--fastest")
    order = "prefer = driver:kernels+index:0.1, driver:kernels+index:0.0\n"
    assert (m.bin / "clshim.conf").read_text().startswith(order)


class Terminal:
    """clshim-set on a pseudo-terminal."""

    def __init__(self, m, *arguments):
        self.screen, theirs = pty.openpty()
        self.process = subprocess.Popen(
            [*m.target.launcher, m.program("clshim-set"), *arguments],
            env={name: m.text(value) for name, value in m.environment.items()},
            stdin=theirs,
            stdout=theirs,
            stderr=theirs,
        )
        m.processes.append(self.process)
        os.close(theirs)

    def read(self):
        """Up to the next question, or the end."""
        text = b""
        while not text.endswith(b"cancel) "):
            assert select.select([self.screen], [], [], 60)[0], text
            try:
                text += os.read(self.screen, 4096)
            except OSError:
                os.close(self.screen)
                break
        return text.decode()

    def type(self, keys):
        os.write(self.screen, keys.encode())
        return self.read()


@case("linux")
def a_device_is_picked_by_its_number(m):
    two_devices(m)
    m.driver("c", simple("c \x1b[2Jgpu", vendor=INTEL, unified=True, pci=0))
    m.environment["PATH"] += f":{m.program('client').parent}"
    terminal = Terminal(m, "--app", "client")
    menu = [
        "  1  b gpu (dgfx, b)  pci:0000:03:00.0",
        r"  2  c \x1b[2Jgpu (igfx, c)  pci:0000:00:02.0",
        "  3  a cpu (cpu, a)  name:a cpu",
    ]
    same(terminal.read().splitlines()[:-1], menu)
    for wrong in ("0", "4", "2x", "99999999999"):
        assert f'"{wrong}" is not one of the numbers' in terminal.type(wrong + "\n")
    assert "client now gets a cpu" in terminal.type(" 3 \n")
    same(terminal.process.wait(), 0)
    same(m.user_config.read_text(), "[app client]\nprefer = name:a cpu\n")
    same(m.devices()[0], "a cpu")


@case("linux", each=["\n", "q\n", "\x04"])
def the_picker_can_be_left(m, keys):
    two_devices(m)
    terminal = Terminal(m)
    terminal.read()
    assert "Nothing was changed" in terminal.type(keys)
    same((terminal.process.wait(), m.user_config.exists()), (0, False))


@case("linux", each=[("only = best", True), ("only = gpu", False), ("hide = cpu", False)])
def the_picker_offers_just_the_devices_that_can_come_first(m, rule, offered):
    two_devices(m)
    m.config(rule)
    terminal = Terminal(m)
    same("a cpu" in terminal.read(), offered)
    terminal.type("2\n" if offered else "1\n")
    same(m.devices(), ["a cpu" if offered else "b gpu"])
