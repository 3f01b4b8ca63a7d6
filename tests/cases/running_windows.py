"""clshim-run on Windows, where it works through the layer."""

import shutil

from harness import CPU, case, same, simple, wait_until
from harness.explanation import processes_in
from harness.system_loader import SYSTEM_LOADER, put_loader, system_loader, unpack_layer
from harness.targets import BUILD


def unpack(m, name="clshim zip"):
    """Returns clshim-run in a folder like the zip's."""
    folder = m.mkdir(name)
    unpack_layer(m, folder)
    shutil.copy(m.library, folder)
    shutil.copy(m.bin / "clshim-run.exe", folder)
    return folder / "clshim-run.exe"


def app(m, width=None):
    """Returns a program that has no OpenCL.dll beside it."""
    width = width or m.target.name
    folder = m.mkdir(f"my app {width}")
    shutil.copy(BUILD / width / "tests/any_loader.exe", folder)
    return folder / "any_loader.exe"


def drivers(m):
    return m.mock("a", simple("a", CPU)), m.mock("b", simple("b"))


def explain(m, run, *command, **more):
    return m.run(run, "--explain", *command, **more)


@case("windows", alone=True)
def the_rules_reach_a_program_under_the_systems_loader(m):
    run, command = unpack(m), [app(m), "OpenCL.dll"]
    m.config("layer = off")
    with system_loader(m, *drivers(m)):
        same(m.run(*command).lines, ["other", "a\ta", "b\tb"])
        result = m.run(run, "--only", "name:b", *command)
        same((result.lines, result.err), (["clshim", "b\tb"], ""))
        (process,) = processes_in(explain(m, run, "--hide=cpu", "cmd", "/c", *command))
        same((process["name"], process["device"]), ("any_loader.exe", ["0.0 is b: discrete GPU"]))
        assert process["hidden"][0].startswith("a is not shown"), process


@case("win64", alone=True)
def it_says_when_the_layer_cannot_reach_the_program(m):
    run, program = unpack(m), app(m)

    def warning(**more):
        result = explain(m, run, program, SYSTEM_LOADER, **more)
        assert "no process reached clshim" in result.err, result
        same(result.lines[0], "other")
        return result.err

    with system_loader(m, *drivers(m)):
        said = warning(FAKE_ELEVATED=1)
        assert "prompt is elevated" in said and "does not report to --explain" in said, said
        put_loader(m, "old")
        said = warning()
        assert f"{SYSTEM_LOADER} ignores the layer." in said, said
        put_loader(m, "new")
        own = program.with_name("OpenCL.dll")
        shutil.copy(m.built("loader-old"), own)
        said = m.run(run, program, "OpenCL.dll").err
        assert f"{m.text(own)} ignores the layer." in said, said


@case("win64", alone=True)
def a_32_bit_program_gets_its_own_layer_and_its_own_check(m):
    command = [unpack(m), app(m, "win32"), "OpenCL.dll"]
    with system_loader(m):
        result = m.run(*command)
        same((result.lines, result.err), (["clshim"], ""))
        put_loader(m, "old")
        said = m.run(*command).err
        assert "syswow64\\opencl.dll has no platform" in said.lower(), said


@case("windows")
def the_users_other_layers_stay(m):
    run = unpack(m)
    given = "C:\\one.dll;C:\\old\\clshim-layer.dll;C:\\two.dll"
    result = m.run(run, m.program("client"), "variable=OPENCL_LAYERS", OPENCL_LAYERS=given)
    own = sorted(map(m.text, run.parent.glob("clshim-layer*.dll")), reverse=True)
    same(result.lines[0].split(";"), [*own, "C:\\one.dll", "C:\\two.dll"])


@case("windows")
def the_command_line_and_the_status_pass_through_unchanged(m):
    run, launched = unpack(m), m.text(m.program("launched"))
    command = f'"{launched}" line  a"b c"d \\\\" "" --only *.c \\'
    m.write("a.bat", f'@"{m.text(run)}" --only "name:a b"\t-- {command}\n@echo %errorlevel%')
    m.run("launched", "console", "cmd", "/c", "a.bat", ">out")
    same((m.folder / "out").read_text().splitlines(), [command, str(0xC0000135 - 2**32)])
    result = m.run(run, "--only", "name:驱", launched, "line", "动 😀", status=0x35)
    same(result.lines, [f'{launched} line "动 😀"'])


@case("windows")
def it_says_why_a_program_does_not_start(m):
    run = unpack(m)
    assert "absent: " in explain(m, run, "absent", status=127).err
    m.run(run, m.built("mock"), status=126)
    assert "--help" in m.run(run, "--explain", status=2).err
    for name in ("a;b", "驱动"):
        assert "another folder" in m.run(unpack(m, name), "cmd", status=125).err
    run.with_name("clshim-layer.dll").unlink()
    assert "clshim-layer.dll is missing" in m.run(run, "cmd", status=125).err


@case("windows")
def the_transcript_is_kept_in_tmp_and_then_removed(m):
    m.driver("a", simple("a"))
    tmp, client = m.folder / "tmp", m.text(m.program("client"))
    # Wine takes TMP from its registry, so it must be set inside.
    command = f'"{m.text(unpack(m))}" --explain {client} list variable=CLSHIM_TRANSCRIPT'
    batch = m.write("a.bat", f"@set TMP={m.text(tmp)}\n@{command}")
    assert "set TMP" in m.run(batch, status=125).err
    tmp.mkdir()
    result = m.run(batch)
    assert result.lines[1].startswith(m.text(tmp)) and "[app client.exe]" in result.err, result
    same(list(tmp.iterdir()), [])


@case("windows")
def ctrl_c_is_the_programs_to_handle(m):
    command = [unpack(m), "--explain", m.program("launched"), "interrupt"]
    same(m.run("launched", "console", *command).lines, ["7"])


@case("windows")
def a_process_that_outlives_the_program_is_named_and_runs_on(m):
    said = explain(m, unpack(m), m.program("launched"), "leave").err
    m.write("go", "")
    assert "so their report is incomplete: launched.exe (" in said, said
    wait_until((m.folder / "done").exists)


@case("windows")
def an_elevated_process_writes_no_transcript(m):
    m.driver("a", simple("a"))
    transcript = m.folder / "transcript"
    m.run("client", "list", CLSHIM_TRANSCRIPT=transcript, FAKE_ELEVATED=1)
    assert not transcript.exists()
    m.ask("list", CLSHIM_TRANSCRIPT=transcript)
    assert "\tclient.exe\tdevice\t0.0 is a" in transcript.read_text()
