"""clshim-enable.exe: in Wine's registry, and on scripted access lists."""

import shutil
import subprocess
from contextlib import contextmanager

from cases.windows import system
from harness import CPU, case, same, simple
from harness.registry import reg, registry
from harness.system_loader import put_loader, system_loader, unpack_layer

TRUSTED_INSTALLER = "S-1-5-80-956008885-3418522649-1831038044-1853292631-2271478464"
USER = "S-1-5-21-1-2-3-1001"
# Modelled on those of a new Windows: what is made in Program Files, that folder, and C:\.
CLOSED = f"O:BAD:(A;;FA;;;{TRUSTED_INSTALLER})(A;;FA;;;SY)(A;;FA;;;BA)(A;;0x1200a9;;;BU)"
PROGRAM_FILES = f"O:{TRUSTED_INSTALLER}D:(A;;0x1301bf;;;BA)(A;OICIIO;GA;;;CO)(A;;0x1200a9;;;BU)"
DRIVE = f"O:{TRUSTED_INSTALLER}D:(A;OICI;FA;;;BA)(A;;0x4;;;AU)(A;OICIIO;SDGXGWGR;;;AU)"
NOT_IN_EFFECT = "layer-not-in-effect"
MODIFY = "(A;;0x1301bf;;;AU)"


def unpack(m, name="Program Files/clshim", permissions=()):
    """As the zip has it, with the tool whose system can be scripted."""
    folder = m.mkdir(name)
    shutil.copy(m.bin / "clshim-enable.exe", folder)
    unpack_layer(m, folder)
    usual = [("Z:\\", DRIVE), (m.folder / "Program Files", PROGRAM_FILES), ("*", CLOSED)]
    system(m, *(("acl", *entry) for entry in [*permissions, *usual]))
    return folder


def enable(m, folder, *arguments, elevated=1, **more):
    return m.run(folder / "clshim-enable.exe", *arguments, FAKE_ELEVATED=elevated, **more)


def registered(m):
    """What each key holds, by Wine's own tool."""
    found = {}
    for view, part in [("win64", ""), ("win32", "\\Wow6432Node")]:
        key, file = f"HKLM\\SOFTWARE{part}\\Khronos\\OpenCL\\Layers", m.folder / f"{view}.reg"
        file.unlink(missing_ok=True)
        export = [*m.target.launcher, "reg", "export", key, m.text(file), "/y"]
        subprocess.run(export, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        lines = file.read_text("utf-16").splitlines() if file.exists() else []
        values = [line.replace("\\\\", "\\") for line in lines if line.startswith('"')]
        found[view] = sorted(value[1:].removesuffix('"=dword:00000000') for value in values)
    return found


def layers_of(m, folder):
    own = [m.text(folder / "clshim-layer.dll")]
    if m.target.name == "win32":
        return {"win64": [], "win32": own}
    return {"win64": own, "win32": [m.text(folder / "clshim-layer-win32.dll")]}


@contextmanager
def scratch_keys(m, values, *drivers):
    with registry(m, "Layers", values, "win64"), registry(m, "Layers", values, "win32"):
        with system_loader(m, *drivers):
            yield


@case("windows", alone=True)
def on_registers_the_layers_and_off_removes_only_them(m):
    folder = unpack(m, "Program Files/Ünï and spaces")
    stranger, ours = "C:\\another layer.dll", layers_of(m, folder)
    with scratch_keys(m, {stranger: "dword:00000000"}):
        assert enable(m, folder, "status", status=1).out.startswith("off: ")
        for _ in range(2):
            said = enable(m, folder, "on").out
        same(registered(m), {view: [stranger, *paths] for view, paths in ours.items()})
        states = [line for line in said.splitlines() if not line.startswith(" ")]
        same(enable(m, folder, "status", elevated=None).lines, states)
        same([line.split(" get ")[1] for line in states], ours["win64"] + ours["win32"])

        m.driver("a", simple("a", CPU))
        log = m.run("client", "list", CLSHIM_LOG="info").err
        assert f"layer {ours[m.target.name][0]} is left out: clshim applies the rules" in log, log

        assert "administrator" in enable(m, folder, "off", elevated=None, status=1).err
        (folder / "clshim-layer.dll").unlink()
        assert "which is missing" in enable(m, folder, "status", status=1).out
        enable(m, folder, "off")
        enable(m, folder, "off", elevated=None)
        same(registered(m), {"win64": [stranger], "win32": [stranger]})


@case("windows", alone=True)
def on_shows_the_order_and_survives_a_driver_that_crashes(m):
    folder = unpack(m)
    drivers = [m.mock("a", simple("a", CPU)), m.mock("b", "if FAULT on devices crash", simple("b"))]
    with scratch_keys(m, {}, *drivers):
        said = enable(m, folder, "on").out
        assert "Before:\n    0  a: a\n    1  b: b\n  Now:\n    0  b: b\n    1  a: a\n" in said, said
        same(said.count("The first platform has changed"), 1)
        enable(m, folder, "off")
        said = enable(m, folder, "on", FAULT=1).out
        crash = "a program crashed with exception 0xC0000005 while listing devices"
        assert f"    {crash}\n  Now:\n    0  a: a\n" in said and "first platform" not in said, said


def doctor_says(m, **variables):
    report = m.report("--doctor", **variables)
    kinds = ("problems", "remarks")
    return [(k, p["message"]) for k in kinds for p in report[k] if p["code"] == NOT_IN_EFFECT]


@case("win64", alone=True)
def status_and_the_doctor_say_why_the_layer_is_not_in_effect(m):
    folder = unpack(m)

    def both_say(reason, kind="problems", widths=2, **variables):
        said = enable(m, folder, "status", status=1, **variables).out
        same((said.count("off: "), said.count(reason)), (widths, widths))
        same([(k, reason in message) for k, message in doctor_says(m, **variables)], [(kind, True)])

    driver = m.mock("a", "if FAULT on load hang", simple("a"))
    with scratch_keys(m, {}, driver):
        enable(m, folder, "on")
        same(doctor_says(m), [])
        both_say("CLSHIM_LAYER switches it off", "remarks", CLSHIM_LAYER="off")
        config = m.write(folder / "clshim.conf", "probe_timeout = 1")
        both_say("hung for 2 s while starting OpenCL", widths=1, FAULT=1, CLSHIM_CONFIG=None)
        config.unlink()
        for age, reason in [(None, "no OpenCL.dll"), ("old", "takes no layers")]:
            put_loader(m, age)
            both_say(reason)
        put_loader(m, "new")
        key = "HKLM\\SOFTWARE\\Khronos\\OpenCL\\Layers"
        reg(m, "add", key, "/v", "a note", "/d", "some text")
        both_say('stops at the value "a note"', widths=1)
        reg(m, "delete", key, "/f", "/v", "a note")
        folder = unpack(m, "驱动")
        before = registered(m)
        assert "code page" in enable(m, folder, "on", status=1).err
        same(registered(m), before)
        # As when the code page changes afterwards.
        enable(m, folder, "off")
        for view, (layer,) in layers_of(m, folder).items():
            width = "/reg:" + view.removeprefix("win")
            reg(m, "add", key, "/v", layer, "/t", "REG_DWORD", "/d", "0", width)
        both_say("code page")


@case("win64", alone=True)
def on_is_undone_where_it_would_harm_programs(m):
    old, new = unpack(m, "old"), unpack(m, "new")
    driver = m.mock("a", f"if-file {m.text(m.folder / 'fault')} on devices crash", simple("a"))
    with scratch_keys(m, {}, driver):
        enable(m, old, "on")
        for name, reason in [
            ("clshim-layer-win32.dll", "Windows does not load it"),
            ("clshim-probe.exe", "clshim-probe.exe cannot be run"),
        ]:
            m.write(unpack(m, "new") / name, "damaged")
            assert reason in enable(m, new, "on", status=1).err
        # The old copy's probe keeps the crash from programs; the new copy has none.
        m.write(unpack(m, "new") / "clshim.conf", "probe = off")
        m.write("fault", "")
        assert "with it a program crashed" in enable(m, new, "on", status=1).err
        same(registered(m), layers_of(m, old))


@case("win64", alone=True)
def one_copy_is_on_at_a_time(m):
    old, new = unpack(m, "old"), unpack(m, "new")
    with scratch_keys(m, {}):
        enable(m, old, "on")
        assert "Another copy" in enable(m, new, "status", status=1).out
        config = m.text(m.write(old / "clshim.conf", ""))
        assert f"{config} is no longer the machine's config" in enable(m, new, "on").out
        enable(m, old, "--this-copy", "off")
        same(registered(m), layers_of(m, new))
        enable(m, old, "off")
        same(registered(m), {"win64": [], "win32": []})


@case("windows", alone=True)
def what_ordinary_users_can_change_is_refused(m):
    folder = unpack(m)
    layer, config = folder / "clshim-layer.dll", m.write(folder / "clshim.conf", "")
    with scratch_keys(m, {}):
        for path, permissions, verb in [
            (folder, CLOSED + MODIFY, "can change"),
            (folder, CLOSED + "(A;;0x2;;;BU)", "can change"),
            (folder, "O:BA", "can change"),
            (layer, CLOSED + f"(A;;GW;;;{USER})", "can change"),
            (layer, CLOSED.replace("O:BA", f"O:{USER}"), "owns"),
            (config, CLOSED + "(A;;WD;;;WD)", "can change"),
            (folder.parent, CLOSED + "(A;;SD;;;BU)", "can change"),
            ("Z:\\", CLOSED + "(A;;0x40;;;BU)", "can change"),
        ]:
            unpack(m, permissions=[(path, permissions)])
            result = enable(m, folder, "on", status=None)
            assert f"{verb} {m.text(path)}, " in result.err, (path, permissions, result)
            same(result.status, 1)
        unpack(m, permissions=[(folder, "unreadable")])
        assert "cannot read the permissions" in enable(m, folder, "on", status=1).err
        # The shipped tool. Wine's files belong to its one user.
        shutil.copy(m.target.folder / "clshim-enable.exe", folder)
        assert "an ordinary user" in enable(m, folder, "on", status=1).err

        unpack(m)
        assert "administrator's prompt" in enable(m, folder, "on", elevated=None, status=1).err
        other = {"win64": "win32", "win32": "win64"}[m.target.name]
        shutil.copy(m.target.folder.parent / other / layer.name, layer)
        assert "another architecture" in enable(m, folder, "on", status=1).err
        (unpack(m) / "clshim-probe.exe").unlink()
        assert "clshim-probe.exe is missing" in enable(m, folder, "on", status=1).err
        layer.unlink()
        assert "clshim-layer.dll is missing" in enable(m, folder, "on", status=1).err
        same(registered(m), {"win64": [], "win32": []})

        # As a second drive comes: anyone may write at its top, which cannot be renamed.
        unpack(m, permissions=[("Z:\\", CLOSED + MODIFY)])
        enable(m, folder, "on")


@case("windows")
def a_usage_error_is_status_2(m):
    for call in ([], ["of"], ["status", "off"], ["status", "--this-copy"]):
        assert "--help" in m.run("clshim-enable", *call, status=2).err
