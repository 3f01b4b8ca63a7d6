"""What only Windows has: its four sources of drivers, adapters, Direct3D and elevation."""

import shutil
import struct
import subprocess

from harness import AMD, CPU, GPU, INTEL, NVIDIA, ROOT, UHD, UHD_LUID, XE_MAX, XE_MAX_LUID
from harness import amd, case, device, laptop, needs, neo, same, simple
from harness.registry import reg, registry
from harness.targets import WINE

COMPONENT = "{5C4C3332-344D-483C-8739-259E934C9CC8}"
MONITOR = "{4d36e96e-e325-11ce-bfc1-08002be10318}"
ODD_FOLDER = "Ünï 驱动 and spaces/" + "/".join(["long" * 20] * 4)


def system(m, *records):
    """Scripts the machine; tests/windows/fake.h has the format."""
    lines = ["\t".join(map(m.text, record)) + "\n" for record in records]
    m.environment["FAKE_SYSTEM"] = m.write("system", "".join(lines))


def package(m, name, *script):
    width = "x64" if m.target.name == "win64" else "x86"
    return m.mock(f"{name}/{width}/OpenCLOn12", *script).parent.parent


@case("windows", alone=True)
def the_vendors_key(m):
    other = {"win64": "win32", "win32": "win64"}[m.target.name]
    foreign = m.write(
        "foreign.dll", (m.target.folder.parent / other / "tests/mock.dll").read_bytes()
    )
    values = {
        m.mock("a-string", simple("string")): '"0"',
        m.mock("b-binary", simple("binary")): "hex:" + ",".join(["00"] * 99),
        m.mock("c-disabled", simple("disabled")): "dword:00000001",
        m.folder / "d-missing.dll": "dword:00000000",
        foreign: "dword:00000000",
        m.mock(f"{ODD_FOLDER}/good", simple("good")): "dword:00000000",
    }
    elsewhere = {m.mock("elsewhere", simple("elsewhere")): "dword:00000000"}
    with registry(m, "Vendors", values), registry(m, "Vendors", elsewhere, other):
        same(m.devices(), ["good"])
        same(m.devices(FAKE_ELEVATED=1), ["good"])
        shutil.copy(m.target.folder / "clshim-list.exe", m.bin)
        drivers = m.report()["drivers"]
    same(
        [driver["status"] for driver in drivers],
        ["ok", *["bad-registration"] * 2, "hidden", "missing-library", "wrong-architecture"],
    )
    assert all(driver["reason"] for driver in drivers[1:])


def for_arm64(image, hybrid):
    """The x64 DLL under an Arm64 header, with a load configuration over its first section."""
    image = bytearray(image)
    (header,) = struct.unpack_from("<I", image, 0x3C)
    address, _, offset = struct.unpack_from("<III", image, header + 264 + 12)
    struct.pack_into("<H", image, header + 4, 0xAA64)
    struct.pack_into("<II", image, header + 216, address, 208)
    struct.pack_into("<I196xQ", image, offset, 208, 0x180001000 if hybrid else 0)
    return bytes(image)


@case("windows")
def the_processor_makes_a_dll_foreign_unless_it_is_a_hybrid(m):
    image = (m.target.folder.parent / "win64/tests/mock.dll").read_bytes()
    for name in ("arm64", "arm64x"):
        m.register(name, m.write(f"{name}.dll", for_arm64(image, hybrid=name == "arm64x")))
    # Only Windows on Arm could open the second, but it must be tried.
    hybrid = "missing-library" if m.target.name == "win64" else "wrong-architecture"
    statuses = sorted(driver["status"] for driver in m.report()["drivers"])
    same(statuses, [hybrid, "wrong-architecture"])


@case("windows", alone=True)
def registry_layers_load_by_ascending_priority(m):
    m.driver("a", simple("a"))
    layers = {m.built("layer-a"): "dword:0000000a", m.built("layer-b"): "dword:00000002"}
    with registry(m, "Layers", {**layers, m.built("layer-old"): '"1"'}):
        same([line[:8] for line in m.ask("list").lines[:3]], ["layer b:", "layer a:", "a\ta"])


def every_source(m):
    def driver(name):
        return m.mock(name, simple(name.split("/")[-1]))

    return [
        ("adapter", "1", "none", ""),
        ("adapter", "2", "sz", driver(f"{ODD_FOLDER}/adapter")),
        ("adapter", "3", "multi", driver("adapter-multi")),
        ("display", "PCI\\VEN_1002&DEV_744C\\1", "multi", driver("display")),
        ("child", COMPONENT, "sz", driver("child of a display that has its own")),
        ("display", "PCI\\VEN_8086&DEV_4905\\2", "dword", "x"),
        ("child", MONITOR, "sz", driver("monitor")),
        ("child", COMPONENT, "sz", driver("rebooting component"), "problem"),
        ("child", COMPONENT, "sz", driver("display-component")),
        ("display", "ROOT\\BasicDisplay", "sz", driver("rebooting display"), "restart"),
        ("child", COMPONENT, "sz", driver("child of a rebooting display")),
        ("package", "resources", m.home),
        ("package", "pack", package(m, "pack", simple("package"))),
    ]


FOUND = ["adapter", "adapter-multi", "display", "display-component", "package"]


@case(
    "windows",
    each=[
        ("nothing", "error", ""),
        ("D3DKMTEnumAdapters2", "error", "adapter"),
        ("D3DKMTCloseAdapter", "missing", "adapter"),
        ("D3DKMTQueryAdapterInfo", "endless", "adapter"),
        ("D3DKMTQueryAdapterInfo", "error", "adapter"),
        ("CM_Get_Device_ID_ListW", "error", "display"),
        ("CM_Get_Device_ID_ListW", "endless", "display"),
        ("CM_Get_Device_ID_ListW", "silent", "display"),
        ("CM_Locate_DevNodeW", "silent", "display"),
        ("CM_Open_DevNode_Key", "error", "display"),
        ("CM_Open_DevNode_Key", "silent", "display"),
        ("CM_Get_Child", "missing", "display"),
        ("CM_Get_Child", "silent", "display-component"),
        ("CM_Get_Sibling", "endless", "display-component"),
        ("CM_Get_DevNode_Registry_PropertyW", "error", "display-component"),
        ("GetPackagesByPackageFamily", "endless", "package"),
        ("GetPackagesByPackageFamily", "missing", "package"),
        ("GetPackagePathByFullName", "error", "package"),
    ],
)
def a_failing_call_costs_only_its_source(m, function, how, lost):
    system(m, ("fail", function, how), *every_source(m))
    expected = [name for name in FOUND if not (lost and name.startswith(lost))]
    same(m.devices(CLSHIM_PROBE=None if function == "nothing" else "off"), expected)


@case("windows")
def one_driver_from_several_sources_counts_once(m):
    library = m.mock("igdrcl64", simple("a"))
    shouted = m.text(library).upper()
    system(m, ("adapter", "d1a5", "sz", library), ("display", "PCI\\VEN_8086", "sz", shouted))
    same(m.devices(), ["a"])
    report = m.report()
    sources = sorted(report["drivers"][0]["source"].split(", "))
    same(sources, ["adapter luid:000000000000d1a5", "device PCI\\VEN_8086"])
    same(report["problems"], [])


def intel_laptop(m, old, source="adapter", first=UHD):
    libraries = [m.mock(f"{i}/igdrcl64", script) for i, script in enumerate(laptop(old))]
    luids, ids = [f"{UHD_LUID:x}", f"{XE_MAX_LUID:x}"], ["3e98", "4905"]
    names = luids if source == "adapter" else [f"PCI\\VEN_8086&DEV_{id}&REV_01\\3" for id in ids]
    order = [("dxgi", luid, "8086", id) for luid, id in zip(luids, ids)]
    sources = [(source, name, "sz", library) for name, library in zip(names, libraries)]
    system(m, *sources, *(order if first == UHD else order[::-1]), ("dxgi", "f", "1414", "8c"))


@case(
    "windows", each=[("new", False, "adapter"), ("old", True, "adapter"), ("old", True, "display")]
)
def the_video_program_works_on_either_adapter(m, _, old, source):
    intel_laptop(m, old, source)
    on_uhd, on_xe = f"d3d11={UHD_LUID:x}", f"d3d11={XE_MAX_LUID:x}"
    for rule in ("intel-igfx", "id:8086:3e98", f"luid:{UHD_LUID:016x}", "adapter:0", "system"):
        same(m.ask(on_uhd, on_xe, CLSHIM_PREFER=rule).lines, [UHD, "error -1"])
    for rule in ("intel-dgfx", "id:8086:4905", "luid:b6e2000000000000", "adapter:1"):
        same(m.ask(on_uhd, on_xe, CLSHIM_PREFER=rule).lines, ["error -1", XE_MAX])
    selections = ["system", "adapter:0", "id:8086:4905", f"luid:{UHD_LUID:016x}", "adapter:2"]
    result = m.ask(*(f"select={selector}" for selector in selections))
    same(result.rows, [[UHD, XE_MAX], [UHD], [XE_MAX], [UHD], ["error -1"]])


@case("windows")
def system_follows_the_programs_gpu_setting_with_a_warm_cache(m):
    intel_laptop(m, old=True, first=XE_MAX)
    same(m.devices(CLSHIM_ONLY="system+best"), [XE_MAX])
    text = (m.folder / "system").read_text().splitlines(keepends=True)
    m.write("system", "".join([*text[:2], text[3], text[2]]))
    same(m.devices(CLSHIM_PREFER="system"), [UHD, XE_MAX])


@case("windows")
def an_ambiguous_adapter_is_not_guessed(m):
    library = m.mock("igdrcl64", *laptop(old=True))
    adapters = [("adapter", luid, "sz", library) for luid in "12"]
    system(m, *adapters, ("dxgi", "1", "8086", "3e98"), ("dxgi", "2", "8086", "4905"))
    result = m.ask("select=system", "select=adapter:0", "select=intel-igfx")
    same(result.rows, [[XE_MAX, UHD], ["error -1"], [UHD]])


@case("windows")
def without_dxgi_the_adapters_luid_still_selects(m):
    library = m.mock("igdrcl64", neo(device("old", GPU, INTEL)))
    system(m, ("fail", "CreateDXGIFactory1", "error"), ("adapter", "7", "sz", library))
    same(m.ask("select=luid:0000000000000007", "select=system").lines, ["old", "error -1"])


@case("windows")
def interop_answers_are_not_filtered(m):
    shares = "adapter 0700000000000000"
    m.driver("a", neo(device("shown"), device("hidden", more=[shares])))
    same(m.ask("d3d11=7", CLSHIM_HIDE="name:hidden").lines, ["hidden"])


@case("windows")
def a_gpu_without_a_driver(m):
    m.driver("a", simple("a", vendor=NVIDIA, luid=1))
    system(
        m, ("dxgi", "1", "10de", "2684"), ("dxgi", "2", "8086", "3e98"), ("dxgi", "3", "1414", "8c")
    )
    found = m.report("--doctor", cwd=m.bin)["problems"]
    same([(p["code"], "8086:3e98" in p["message"]) for p in found], [("gpu-without-driver", True)])


@case("windows")
def an_elevated_process_takes_rules_but_no_code_from_the_user(m):
    trusted = [m.mock(name, simple(name)) for name in "abc"]
    planted = m.driver("planted", simple("planted"))
    sections = "".join(f"[driver {p.stem}]\nlibrary = {m.text(p)}\n" for p in trusted)
    m.write("bin/clshim.conf", "hide = name:a\n" + sections)
    user = f"prefer = name:c\nsearch = {m.text(m.vendors)}\n[driver x]\nlibrary = {m.text(planted)}"
    m.write(m.user_config, user)
    m.environment.update(FAKE_ELEVATED=1, CLSHIM_CONFIG=None, OCL_ICD_FILENAMES=planted)
    m.environment.update(CLSHIM_SEARCH=m.vendors, OPENCL_LAYERS=m.built("layer-a"))
    same(m.ask("list").lines, ["c\tc", "b\tb"])
    same(m.devices(CLSHIM_ONLY="name:b"), ["b"])
    same(m.devices(CLSHIM_CONFIG=m.user_config), ["c", "a", "b"])
    same(len({pid for pid, _, _ in m.journal()}), 3)
    assert not list(m.cache.glob("*/*.pass"))
    ignored = [
        p["message"] for p in m.report("--doctor")["problems"] if p["code"] == "ignored-variable"
    ]
    assert any("OCL_ICD_FILENAMES" in message for message in ignored)
    assert "planted" not in {name for _, name, _ in m.journal()}


@case("windows")
def an_elevated_doctor_does_not_read_the_users_cache(m):
    library = m.mock("a", simple("a"))
    m.write("bin/clshim.conf", f"[driver a]\nlibrary = {m.text(library)}")
    m.environment["CLSHIM_CONFIG"] = None
    m.devices()
    m.script(library, "on platforms crash")
    for elevated, stale in [(None, True), (1, False)]:
        problems = m.report("--doctor", FAKE_ELEVATED=elevated)["problems"]
        same("stale-cache" in [problem["code"] for problem in problems], stale)


@case("windows")
def the_dll_its_config_and_the_cache_may_lie_anywhere(m):
    folder = m.mkdir("Ünï 驱动 and spaces")
    m.bin = m.bin.rename(folder / "bin")
    m.environment.update(FAKE_HOME=m.mkdir(ODD_FOLDER), CLSHIM_CONFIG=None)
    m.write(m.bin / "clshim.conf", "prefer = cpu")
    m.driver("a", simple("a"))
    m.driver("b", simple("b", CPU))
    m.driver("bad", "on platforms crash")
    same(m.run("client", "list").devices, ["b", "a"])
    same(len(list((m.folder / ODD_FOLDER / "clshim").glob("*/*.pass"))), 2)


def put_needed_dll(m, folder):
    """Wine's own C library, without the mark that would send Wine looking for its original."""
    system_folder = "system32" if m.target.name == "win64" else "syswow64"
    original = (WINE / "prefix/drive_c/windows" / system_folder / "msvcrt.dll").read_bytes()
    m.write(folder / "beside.dll", original.replace(b"Wine builtin", b"Just another"))


@case("windows")
def a_drivers_own_folder_is_searched_for_what_it_needs(m):
    library = m.driver("own/a", simple("a"))
    library.write_bytes(library.read_bytes().replace(b"msvcrt.dll", b"beside.dll"))
    same(m.devices(), [])
    put_needed_dll(m, library.parent)
    same(m.devices(), ["a"])


@case("windows")
def an_elevated_process_searches_the_machines_path_and_not_the_users(m):
    library, folder = m.mock("a", simple("a")), m.mkdir("runtime")
    library.write_bytes(library.read_bytes().replace(b"msvcrt.dll", b"beside.dll"))
    put_needed_dll(m, folder)
    m.write("bin/clshim.conf", f"[driver a]\nlibrary = {m.text(library)}")
    m.environment.update(WINEPATH=folder, CLSHIM_CONFIG=None, CLSHIM_PROBE="off")
    system(m, ("path", "C:\\elsewhere"))
    same((m.devices(), m.devices(FAKE_ELEVATED=1, cwd=folder)), (["a"], []))
    system(m, ("path", ["C:\\elsewhere", "not absolute", folder]))
    same(m.devices(FAKE_ELEVATED=1, WINEPATH=None), ["a"])


@case("windows")
def loading_the_dll_loads_nothing_else(m):
    m.driver("a", simple("a"))
    m.run("client", "no-such-command", status=None)
    same(m.journal(), [])


@case("win64")
def a_real_kernel_on_the_hosts_pocl(m):
    m.write("bin/clshim.conf", f"[driver host]\nlibrary = {m.text(m.built('wine-bridge'))}")
    m.environment.update(FAKE_ELEVATED=1, OCL_ICD_VENDORS="pocl.icd", WINE_OPENCL="n,b")
    result = m.run("first-device", HOME=m.home, CLSHIM_LOG="info")
    assert result.out.startswith("1024 of 1024 squares correct on Portable Computing Language")
    assert "clshim: platform 0 is Portable Computing Language" in result.err


@case("windows")
def a_program_built_the_msvc_way_links_the_import_library(m):
    needs("clang", "lld-link", "llvm-readobj")
    triple = ("x86_64" if m.target.name == "win64" else "i686") + "-pc-windows-msvc"
    source, library = ROOT / "tests/windows/msvc_caller.c", m.target.folder / "OpenCL.lib"
    compile = [
        "clang",
        "--driver-mode=cl",
        f"--target={triple}",
        "/c",
        "/GS-",
        "/Focaller.obj",
        "--",
    ]
    link = ["lld-link", "/entry:start", "/subsystem:console", "/nodefaultlib"]
    subprocess.run([*compile, source], cwd=m.bin, check=True)
    subprocess.run([*link, "caller.obj", library], cwd=m.bin, check=True)
    m.write("bin/clshim.conf", f"[driver a]\nlibrary = {m.text(m.mock('a', *laptop()))}")
    m.run("caller", status=2)

    # A linker can delay-load only from a library in Microsoft's format. Any function will do as
    # the helper, since this program is not run.
    helper = ("__delayLoadHelper2=start", "___delayLoadHelper2@8=_start")[m.target.name == "win32"]
    delay = ["/delayload:OpenCL.dll", f"/alternatename:{helper}"]
    subprocess.run([*link, *delay, "caller.obj", library], cwd=m.bin, check=True)
    listing = ["llvm-readobj", "--coff-imports", "caller.exe"]
    imports = subprocess.check_output(listing, cwd=m.bin, text=True)
    assert "DelayImport {\n  Name: OpenCL.dll" in imports and "\nImport {" not in imports, imports


GPU_SETTINGS = "HKCU\\Software\\Microsoft\\DirectX\\UserGpuPreferences"


def set_gpu_preference(m, text, name=None):
    reg(m, "add", GPU_SETTINGS, "/f", "/v", name or m.program("client"), "/d", text)


@case("windows")
def windows_own_setting_for_the_program_comes_before_class(m):
    intel_laptop(m, old=False)
    for setting, first in [
        ("AutoHDREnable=1;GpuPreference=0;", XE_MAX),
        ("GpuPreference=2;", XE_MAX),
        ("SpecificAdapter=8086&3E98&0;GpuPreference=1073741824;", UHD),
        ("SwapEffectUpgradeEnable=1;GpuPreference=1;", UHD),
    ]:
        set_gpu_preference(m, setting)
        same(m.devices()[0], first)
    same(m.devices(CLSHIM_PREFER="dgfx")[0], XE_MAX)
    same(m.report()["platforms"][0]["devices"][0]["name"], XE_MAX)
    shown = m.report("--app", m.program("client"))["platforms"][0]["devices"][0]
    assert shown["name"] == UHD and "Windows' graphics setting" in shown["why"]


@case("windows", alone=True)
def a_packaged_apps_setting_and_the_default_high_performance_gpu(m):
    cards = [device(f"card {i}", GPU, AMD, pci=i, id=0x7440 + i) for i in (1, 2)]
    m.driver("amdocl64", amd(device("apu", GPU, AMD, True, pci=9, id=0x15BF), *cards))

    def first(*records, adapters=("15bf", "7441", "7442")):
        system(m, *records, *(("dxgi", id, "1002", id) for id in adapters))
        return m.devices()[0]

    try:
        set_gpu_preference(m, "GpuPreference=1;", "Family_8wekyb3d8bbwe!App")
        same((first(), first(("app", "Family_8wekyb3d8bbwe!App"))), ("card 1", "apu"))
        chosen = "VRROptimizeEnable=0;HighPerfAdapter=1002&7442&00001002;"
        set_gpu_preference(m, chosen, "DirectXUserGlobalSettings")
        same((first(), first(adapters=("7442", "15bf", "7441"))), ("card 1", "card 2"))
    finally:
        reg(m, "delete", GPU_SETTINGS, "/f")


@case("windows")
def a_probe_that_gets_no_processor_has_not_hung_but_a_busy_one_has(m):
    m.driver("waits", "in-probe on platforms sleep 2500", simple("waits"))
    m.driver("spins", "on platforms spin")
    system(m, ("starved",))
    result = m.run("client", "list", CLSHIM_PROBE_TIMEOUT=1)
    same((result.devices, result.err.count("hung for 1 s")), (["waits"], 1))


@case("windows", alone=True)
def the_machines_rules_reach_a_program_that_has_our_dll(m):
    for name in "abc":
        m.driver(name, simple(name))
    m.write("bin/clshim.conf", "prefer = name:c\nhide = name:c")
    m.environment["CLSHIM_CONFIG"] = None
    # Windows has this value in both views. Wine has it in neither.
    key = "HKLM\\SOFTWARE" + "\\Wow6432Node" * (m.target.name == "win32")
    folder = [key + "\\Microsoft\\Windows\\CurrentVersion", "/f", "/v", "ProgramW6432Dir"]
    m.write("Program Files/clshim/clshim.conf", "hide = name:a")
    name = "clshim-layer.dll" if m.target.name == "win64" else "clshim-layer-win32.dll"
    layer = m.write(f"layer/{name}", m.layer.read_bytes())
    m.write("layer/clshim.conf", "hide = name:b")
    try:
        reg(m, "add", *folder, "/d", m.folder / "Program Files")
        same(m.devices(), ["c", "b"])
        with registry(m, "Layers", {layer: "dword:00000000"}):
            same(m.devices(), ["c", "a"])
    finally:
        reg(m, "delete", *folder)


@case("windows")
def the_tools_survive_a_crash_in_an_administrators_prompt(m):
    drivers = [m.mock("good", simple("good")), m.mock("bad", "on devices crash", simple("bad"))]
    system(m, *(("adapter", i + 1, "sz", driver) for i, driver in enumerate(drivers)))
    m.environment.update(FAKE_ELEVATED=1, CLSHIM_CONFIG=None, OCL_ICD_VENDORS=None)
    assert "driver-crashed" in [problem["code"] for problem in m.report("--doctor")["problems"]]
    m.run("clshim-set", "--system", "prefer", "name:good")
    assert "prefer = name:good" in (m.bin / "clshim.conf").read_text()
    same(m.passes(), [])


@case("windows", each=["adapter", "display"])
def each_gpu_comes_from_the_driver_that_its_own_adapter_registered(m, source):
    def build(version):
        gpus = [("apu", True, 9, 0x15BF), ("card", False, 3, 0x744C)]
        made = (device(f"{n} {version}", GPU, AMD, u, version, p, id) for n, u, p, id in gpus)
        return m.mock(f"{version}/amdocl64", amd(*made))

    names = (
        ["1", "2"] if source == "adapter" else [f"PCI\\VEN_1002&DEV_{i}" for i in ("15BF", "744C")]
    )
    sources = [(source, name, "sz", build(v)) for name, v in zip(names, ("3679", "3652"))]
    system(m, *sources, ("dxgi", "1", "1002", "15bf"), ("dxgi", "2", "1002", "744c"))
    same((m.devices()[0], m.devices(CLSHIM_PREFER="igfx")[0]), ("card 3652", "apu 3679"))
    same(m.devices(CLSHIM_HIDE="duplicate"), ["card 3652", "apu 3679"])


@case("win64")
def a_path_may_be_written_as_in_any_windows_shell(m):
    m.driver("a", simple("a"))
    folders = {"home": "~\\home", "slash": "~/slash", "cmd": "%Place%\\cmd"}
    folders.update({"shell": "$env:PLACE\\shell", "a%20b%20c": "a%20b%20c", "%p%": "%%p%%"})
    lines = []
    for i, (folder, written) in enumerate(folders.items()):
        m.script(m.write(f"{folder}/d{i}.dll", m.built("mock").read_bytes()), simple(f"d{i}"))
        lines.append(f"[driver d{i}]\nlibrary = {written}\\d{i}.dll")
    path = m.config("\n".join(["search = %NO(x86)%\\x", "log_file = %PLACE%\\x.log", *lines]))
    result = m.run("client", "list", CLSHIM_PROBE="off", PLACE=m.folder, FAKE_PROFILE=m.folder)
    same(result.devices, ["a", *(f"d{i}" for i in range(len(folders)))])
    assert f"{path}:1: %NO(x86)% is not set" in (m.folder / "x.log").read_text()


@case("win64")
def a_missing_dll_is_named(m):
    def needing(name, needed):
        library = m.mock(name, simple(name))
        library.write_bytes(library.read_bytes().replace(b"msvcrt.dll", needed))
        return library

    m.register("a", needing("a", b"absent.dll"))
    m.register("b", needing("b", b"middle.dll"))
    needing("middle", b"absent.dll")
    reasons = [driver["reason"].split("missing: ")[-1] for driver in m.report()["drivers"]]
    same(reasons, ["absent.dll", "absent.dll (for middle.dll)"])


@case("win64")
def the_tools_take_the_windows_option_for_help(m):
    for tool, *options in [("list", "--doctor", "/?"), ("set", "/?"), ("enable", "/HELP")]:
        assert m.run(f"clshim-{tool}", *options).out.startswith(f"Usage: clshim-{tool}")


@case("win64")
def reading_a_scripts_name_leaves_the_programs_arguments_alone(m):
    m.driver("a", simple("a"))
    m.driver("b", simple("b"))
    m.config("[app list]\nprefer = name:b")
    python = shutil.copy(m.bin / "client.exe", m.bin / "python.exe")
    # The first argument is both the client's command and the name of python.exe's script.
    result = m.run(python, "list", "*.exe", cwd=m.bin, status=None, CLSHIM_PROBE="off")
    assert result.devices[:2] == ["b", "a"] and "__argc" not in result.err, result


def use_scripted_probe(m):
    shutil.copy(m.bin / "scripted-probe.exe", m.bin / "clshim-probe.exe")


@case("win64")
def the_probe_has_no_console_and_none_of_the_shells_dlls(m):
    use_scripted_probe(m)
    m.driver("a", simple("a"))
    system(m, ("note", m.folder / "note"))
    same(m.devices(), ["a"])
    same((m.folder / "note").read_text().splitlines()[1:], ["console=0 shell32=0"])


@case("win64")
def a_probe_that_may_have_been_ended_from_outside_is_no_crash(m):
    # The exit code is all that Windows tells of either an exit or a termination.
    m.driver("flagged", f"in-probe on platforms exit {0xC0000906 - 2**32}", simple("flagged"))
    m.driver("ended", "in-probe on platforms exit 1", simple("ended"))
    result = m.run("client", "list")
    same((result.devices, result.err.count("\n")), (["flagged"], 1))
    assert "ended by another program (such as an antivirus) or exited with status 1" in result.err
    same([name for _, name, stage in m.journal() if stage == "load"].count("ended"), 4)


@case("win64")
def remote_desktops_copy_of_a_gpu_is_not_another_gpu(m):
    m.driver("a", simple("card", vendor=NVIDIA, luid=1))
    m.driver("b", neo(device("built-in", GPU, INTEL, True, luid=2)))
    card, built_in = ("dxgi", "1", "10de", "2684"), ("dxgi", "2", "8086", "3e98")
    system(m, ("dxgi", "9", "8086", "3e98", "indirect"), card, built_in)
    same(m.ask("select=system", "select=adapter:1").rows, [["built-in", "card"], ["card"]])
    # A second card of one model is another GPU, and this one has no driver.
    for kind, expected in [("indirect", []), ("", ["gpu-without-driver"])]:
        system(m, card, built_in, ("dxgi", "9", "10de", "2684", kind))
        codes = [problem["code"] for problem in m.report("--doctor", cwd=m.bin)["problems"]]
        same([code for code in codes if code.startswith("gpu")], expected)


@case("windows")
def dxcore_answers_for_openclon12_without_a_direct3d_device(m):
    use_scripted_probe(m)
    m.register("costly", m.mock("costly", template="costly_driver"))
    mark = m.folder / "mark"
    others = [("dxcore", "other", "0", "discrete", 1), ("dxcore", "costly", "10de", "discrete", 1)]
    for adapters, rule, asked in [
        ([("integrated", 8)], "igfx+memory:8G", False),
        ([("discrete", 4), ("discrete", 4)], "dgfx+memory:4G", False),
        ([("discrete", 4), ("discrete", 8)], "dgfx", True),
    ]:
        system(m, *others, *(("dxcore", "costly", "0", *adapter) for adapter in adapters))
        same((m.devices(CLSHIM_ONLY=rule, COSTLY_MARK=mark), mark.exists()), (["costly"], asked))


@case("win64")
def two_drivers_with_one_file_name_have_different_rows(m):
    libraries = [m.mock(f"{folder}/bin/same", "on platforms abort") for folder in ("old", "new")]
    out = m.run("clshim-list", status=None, OCL_ICD_FILENAMES=libraries).out
    rows = out.split("Not shown to programs:\n")[1].splitlines()[:2]
    same(sorted(row.split()[0] for row in rows), ["new\\bin\\same.dll", "old\\bin\\same.dll"])
