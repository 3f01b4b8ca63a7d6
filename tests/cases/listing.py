"""clshim-list."""

import json
import os
import pty
import re
import subprocess

from harness import AMD, CPU, GPU, NVIDIA, UHD, XE_MAX
from harness import amd, answer, case, device, linux_laptop, platform, plug_in, same, simple

HOSTILE = 'a"b\\c\x1b[2J\n\udcff,+*#%s\u202e™😀'


def columns(line):
    return re.split(r"\s\s+", line.strip())


@case()
def the_table_gives_reasons_and_what_is_not_shown(m):
    m.driver("intel", *linux_laptop())
    m.driver("pocl", platform("Portable Computing Language", device("pthread", CPU)))
    m.driver("mesa", platform("Clover"))
    m.register("nvidia", "libnvidia-absent.so.1")
    path = m.config("\nhide = clover")
    result = m.run("clshim-list", CLSHIM_PREFER="intel-igfx")
    same(
        [columns(line) for line in result.lines[:7]],
        [
            ["#", "KIND", "DEVICE", "DRIVER", "SELECTOR", "WHY"],
            ["0.0", "igfx", UHD, "intel", "pci:0000:00:02.0", "CLSHIM_PREFER: intel-igfx"],
            ["1.0", "dgfx", XE_MAX, "intel", "pci:0000:03:00.0", "discrete GPU"],
            ["2.0", "cpu", "pthread", "pocl", "pocl", "CPU"],
            [""],
            ["Not shown to programs:"],
            ["mesa", f"Clover: hidden by {path}:2 (clover)"],
        ],
    )
    assert "libnvidia-absent.so.1: " in columns(result.lines[7])[1]
    assert re.search(r"\n  pocl +\d+ ms ", result.out)


@case()
def json_has_the_promised_keys(m):
    m.driver("intel", *linux_laptop())
    report = m.report(CLSHIM_PREFER="arm")
    first = report["platforms"][0]
    same(report["schema"], 1)
    same([first[key] for key in ("vendor", "driver")], ["Intel(R) Corporation", "intel"])
    expected = dict(
        name=XE_MAX, kind="dgfx", pci="0000:03:00.0", why="discrete GPU", id="8086:4905"
    )
    same({key: first["devices"][0][key] for key in expected}, expected)
    assert {"name", "library", "source", "status", "reason"} <= set(report["drivers"][0])
    same(set(report["problems"][0]), {"code", "message", "fix"})


@case()
def each_selector_picks_its_device_and_no_other(m):
    twins = [device("twin"), device("twin"), device("twin 2"), device(HOSTILE), device("")]
    m.driver("one/same", platform("p", *twins), platform("p", device("twin")))
    m.driver("two/same", platform("p", device("twin"), device("card", pci=3)))
    m.driver("other", platform("q", device("card", pci=3), device("u", uuid="ab" * 16)))
    selectors = [d["selector"] for p in m.report()["platforms"] for d in p["devices"]]
    same(len(set(selectors)), 10)
    for selector in selectors:
        m.config(f"only = {selector}")
        report = m.report()
        same((len(report["platforms"]), len(report["platforms"][0]["devices"])), (1, 1))
        same(report["problems"], [])


@case()
def a_drivers_text_stays_text(m):
    m.driver("a", simple(HOSTILE))
    same(m.report()["platforms"][0]["name"], HOSTILE.replace("\udcff", "\ufffd"))
    escaped = 'a"b\\c\\x1b[2J\\x0a\\xff,+*#%s\\xe2\\x80\\xae™😀'
    for text in (m.run("clshim-list", "-v").out, m.run("client", "list", CLSHIM_LOG="info").err):
        assert escaped in text and "\x1b" not in text


@case()
def verbose_decodes_and_marks_what_fails(m):
    more = [answer(0x101F, (8 << 30).to_bytes(8, "little")), answer(0x101B, bytes([6] + [0] * 7))]
    m.driver("amd", amd(device("gfx1100", GPU, AMD, pci=0x83, id=0x744C, board="RX", more=more)))
    shown = dict(
        columns(line) for line in m.run("clshim-list", "--verbose").lines if len(columns(line)) == 2
    )
    expected = {
        "ICD suffix": "AMD",
        "vendor id": "0x1002",
        "device id": "0x744c",
        "PCI address": "0000:83:00.0",
        "LUID": "unknown",
        "type": "GPU",
        "global memory size": "8589934592 (8192 MiB)",
        "single FP config": "inf-nan, round-to-nearest",
        "compute units": "error(-30)",
    }
    same({key: shown[key] for key in expected}, expected)
    same(m.report("--verbose")["platforms"][0]["devices"][0]["properties"]["board name"], "RX")


@case()
def app_shows_that_programs_view(m):
    m.driver("intel", *linux_laptop())
    m.config("[app ffmpeg]\nonly = best")
    for options, count in [((), 2), (("--app", "ffmpeg"), 1), (("--app=/bin/FFmpeg.exe",), 1)]:
        same(len(m.report(*options)["platforms"]), count)


@case()
def rule_options_preview_what_the_variables_do(m):
    m.driver("intel", *linux_laptop())
    m.driver("c", simple("c", CPU))
    m.config("hide = cpu")

    def view(*options, **variables):
        report = m.report(*options, **variables)
        return report["platforms"], report["hidden"], report["problems"]

    for options, variables, names in [
        (["--prefer", "igfx"], dict(CLSHIM_PREFER="igfx"), [UHD, XE_MAX]),
        (["--only=igfx"], dict(CLSHIM_ONLY="igfx"), [UHD]),
        (["--hide", "igfx", "--hide=dgfx"], dict(CLSHIM_HIDE="igfx, dgfx"), ["c"]),
        (["--hide="], dict(CLSHIM_HIDE="none"), [XE_MAX, UHD, "c"]),
        (["--prefer", "nvidea™"], dict(CLSHIM_PREFER="nvidea™"), [XE_MAX, UHD]),
    ]:
        preview = view(*options, **dict.fromkeys(variables, "name:overruled"))
        same(preview, view(**variables))
        same([d["name"] for p in preview[0] for d in p["devices"]], names)
        same(m.devices(), [XE_MAX, UHD])


@case()
def hints_lead_from_the_number_column_to_selectors(m):
    m.driver("intel", *linux_laptop())
    assert "gpu+nth:1 is the second GPU" in m.run("clshim-list").lines[-1]
    same([p["devices"][0]["name"] for p in m.report("--only=gpu+nth:1")["platforms"]], [UHD])
    assert "nth:" not in m.run("clshim-list", "--only", "igfx").out
    path = m.config("hide = cpu, index:1.0")
    for options in ([], ["--doctor"]):
        out = m.run("clshim-list", *options, status=None).out
        assert f'{path}:1: "index:1.0" is not the # column' in out and out.count("nth:1") == 1, out
    assert "# column" in m.run("clshim-list", "--hide=", "--only=index:7.0", status=1).out
    assert "# column" not in m.run("clshim-list", "--hide", "driver:intel+index:1.0").out


@case()
def exit_status(m):
    assert "No OpenCL device" in m.run("clshim-list", status=1).out
    assert m.run("clshim-list", "--help").out.startswith("Usage: ")
    for wrong in (
        ["--jsno"],
        ["--app"],
        ["--app", "--json"],
        ["stray"],
        ["--only"],
        ["--hide", "-v"],
        ["--report", "--test"],
        ["--settings", "--doctor"],
    ):
        result = m.run("clshim-list", *wrong, status=2)
        assert not result.out and "--help" in result.err


@case()
def it_survives_a_driver_even_with_the_probe_off(m):
    m.driver("bad", "on platforms crash")
    same(m.report(CLSHIM_PROBE="off", status=1)["drivers"][0]["status"], "crashed")


@case("native", each=[("", True), ("1", False)])
def colour_only_on_a_terminal(m, no_colour, coloured):
    m.driver("a", simple("a"))
    screen, terminal = pty.openpty()
    environment = {name: str(value) for name, value in m.environment.items()}
    environment["NO_COLOR"] = no_colour
    subprocess.run([m.program("clshim-list")], stdout=terminal, env=environment, check=True)
    same(b"\x1b[" in os.read(screen, 4096), coloured)
    os.close(screen)
    os.close(terminal)


@case()
def a_crash_on_a_verbose_query_costs_only_properties(m):
    m.driver("a", "on samplers abort", simple("a"))
    result = m.run("clshim-list", "--verbose", "--json")
    properties = json.loads(result.out)["platforms"][0]["devices"][0]["properties"]
    same((properties["name"], "max samplers" in properties), ("a", False))
    assert "programs still get it" in result.err
    same((m.probes(), m.devices()), ([], ["a"]))


@case()
def every_part_of_a_pci_address_comes_through_the_cache(m):
    m.driver("khr", simple("khr", pci=(0x1F, 0x83, 0x1E, 5)))
    m.driver("amd", simple("amd", vendor=AMD, pci=(0, 0x84, 0x1D, 6)))
    m.driver("nvidia", simple("nvidia", vendor=NVIDIA, pci=(2, 0x85, 7, 0)))
    addresses = {"amd": "0000:84:1d.6", "nvidia": "0002:85:07.0", "khr": "001f:83:1e.5"}
    same({p["name"]: p["devices"][0]["pci"] for p in m.report()["platforms"]}, addresses)
    for name, address in addresses.items():
        same(m.probes(CLSHIM_ONLY=f"pci:{address}"), [])
        same(m.devices(CLSHIM_ONLY=f"pci:{address}"), [name])


@case()
def verbose_quotes_what_drivers_print(m):
    m.driver("a", "on load say small BAR\x1b[2J", "on devices say second line", simple("a"))
    m.driver("b", "on load say no firmware", "on platforms abort")
    rows = [columns(line) for line in m.run("clshim-list", "--verbose").lines]
    start = rows.index(["a", "small BAR\\x1b[2J"])
    same(rows[start + 1 : start + 3], [["a", "second line"], ["b", "no firmware"]])
    assert m.report("--verbose")["drivers"][1]["messages"].startswith("no firmware")
    assert "firmware" not in m.run("clshim-list").out


@case()
def an_error_code_is_named(m):
    m.driver("a", "platforms-error -6")
    m.driver("b", "platforms-error -9999")
    same(
        [driver["reason"].split("(")[1] for driver in m.report()["drivers"]],
        ["it answers -6, CL_OUT_OF_HOST_MEMORY)", "it answers -9999)"],
    )


@case("native")
def the_table_points_to_the_doctor_when_something_is_missing(m):
    m.mount("/sys")
    m.driver("cpu", simple("cpu", CPU))
    assert "--doctor" not in m.run("clshim-list").out
    m.driver("idle", platform("idle"))
    assert "No device comes from idle. If you expected one, run" in m.run("clshim-list").out
    assert "--doctor" not in m.run("clshim-list", "--hide", "driver:idle").out
    m.write(m.mount("/dev") / "null", "")
    m.mkdir(plug_in(m, "0000:03:00.0", AMD) / "drm/renderD128")
    m.write(m.mounts["/dev"] / "dri/renderD128", "")
    assert "a GPU that no driver offers. Run clshim-list --doctor" in m.run("clshim-list").out
    m.driver("amd", amd(device("gfx1100", GPU, AMD, pci=3)))
    assert "no driver offers" not in m.run("clshim-list", "--hide", "gpu").out


@case("native")
def json_names_a_hidden_product_and_marks_twins(m):
    m.mount("/sys")
    for domain in (1, 2):
        plug_in(m, f"000{domain}:05:00.0", AMD)
    twins = [device("gfx1100", GPU, AMD, pci=5, board="RX 7900")] * 2
    m.driver("amd", amd(*twins, device("gfx1030", GPU, AMD, pci=3, board="RX 6800")))
    same([d["ambiguous"] for d in m.report()["platforms"][0]["devices"]], [True, True, False])
    hidden = sorted((d["product"], d["ambiguous"]) for d in m.report("--hide=all")["hidden"])
    same(hidden, [("RX 6800", False), ("RX 7900", True), ("RX 7900", True)])


@case()
def app_warns_of_a_name_that_it_cannot_find(m):
    m.driver("a", simple("a"))
    for options in ([], ["--settings"]):
        assert "nonesuch was not found" in m.run("clshim-list", "--app=nonesuch", *options).err
