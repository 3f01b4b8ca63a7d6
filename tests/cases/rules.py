"""prefer, only, hide and the order, on every route by which a program gets a device."""

from harness import AMD, BOTH_WAYS, CPU, CUSTOM, GPU, INTEL, NVIDIA
from harness import amd, answer, case, cuda, device, neo, platform, same, simple

ALL_FIVE = ["rtx0", "rtx1", "radeon", "apu", "pthread"]


def workstation(m):
    m.driver("nvidia", cuda(device("rtx0", GPU, NVIDIA, pci=1), device("rtx1", GPU, NVIDIA, pci=2)))
    m.driver("amd", amd(device("apu", GPU, AMD, True, pci=9), device("radeon", GPU, AMD, pci=3)))
    m.driver("pocl", platform("Portable Computing Language", device("pthread", CPU, INTEL)))
    m.driver("mesa", platform("Clover"))


@case(
    *BOTH_WAYS,
    each=[
        ("no rule", {}, ALL_FIVE),
        ("prefer", dict(PREFER="cpu, igfx"), ["pthread", "apu", "radeon", "rtx0", "rtx1"]),
        ("prefer nothing here", dict(PREFER="intel"), ALL_FIVE),
        ("only", dict(ONLY="pocl, name:rtx1"), ["pthread", "rtx1"]),
        ("prefer before only", dict(ONLY="cpu, amd", PREFER="igfx"), ["apu", "radeon", "pthread"]),
        ("hide over only", dict(ONLY="nvidia", HIDE="pci:01:00.0"), ["rtx1"]),
        ("hide over prefer", dict(PREFER="amd", HIDE="dgfx"), ["apu", "pthread"]),
        ("best", dict(ONLY="best", PREFER="amd"), ["radeon"]),
        ("best that is not hidden", dict(ONLY="best", HIDE="name:rtx0"), ["rtx1"]),
        ("all", dict(ONLY="cpu, all"), ["pthread", *ALL_FIVE[:4]]),
        ("all but", dict(HIDE="all+not:igfx"), ["apu"]),
        ("a vendor's id", dict(ONLY="id:1002"), ["radeon", "apu"]),
        ("as cmd.exe passes it", dict(ONLY='"CPU" '), ["pthread"]),
    ],
)
def rules(m, _, variables, expected):
    workstation(m)
    variables = {f"CLSHIM_{key}": value for key, value in variables.items()}
    same(m.devices(**variables), expected)
    same(m.devices(CLSHIM_PROBE="off", **variables), expected)
    listed = m.report(**variables)["platforms"]
    same([entry["name"] for one in listed for entry in one["devices"]], expected)


@case(*BOTH_WAYS)
def a_platform_goes_with_its_last_device(m):
    workstation(m)
    names = ["NVIDIA CUDA", "AMD Accelerated Parallel Processing", "Portable Computing Language"]
    same(m.ask("platforms", CLSHIM_PREFER="clover").rows, [[*names, "Clover"]])
    same(m.ask("platforms", CLSHIM_HIDE="empty").rows, [names])
    same(m.ask("platforms", CLSHIM_HIDE="clover, gpu").rows, [names[2:]])
    same(m.ask("platforms", CLSHIM_ONLY="gpu").rows, [names[:2]])


@case(*BOTH_WAYS)
def every_route_obeys(m):
    workstation(m)
    routes = ["devices=0,4", "devices=0,1", "devices=null,0xffffffff", "context=0,4", "context=0,1"]
    routes += ["context=null,4", "context=unnamed,4", "select=nvidia"]
    same(m.ask(*routes, CLSHIM_HIDE="name:rtx0").lines, ["rtx1"] * len(routes))
    same(m.ask("devices=0,2", "context=0,2").lines, ["error -1"] * 2)
    same(m.ask("devices=0,0", "devices=0,0x104", CLSHIM_HIDE="name:rtx0").lines, ["error -31"] * 2)


@case(*BOTH_WAYS)
def the_driver_chooses_what_shares_with_opengl_unless_one_is_hidden(m):
    workstation(m)
    same(m.ask("gl-context", CLSHIM_PREFER="amd").rows, [["apu", "radeon"]])
    same(m.ask("gl-context", CLSHIM_PREFER="amd", CLSHIM_HIDE="igfx").rows, [["radeon"]])


@case(*BOTH_WAYS)
def only_that_leaves_nothing_says_so(m):
    workstation(m)
    result = m.run("client", "list", CLSHIM_ONLY="intel-dgfx")
    same(result.lines, ["error -1001, count 0"])
    same(result.err.count("\n"), 1)
    assert result.err.startswith('clshim: CLSHIM_ONLY: "only" (intel-dgfx) leaves no device')


@case(*BOTH_WAYS)
def a_bad_selector_is_reported_and_the_rest_holds(m):
    workstation(m)
    result = m.run("client", "list", CLSHIM_PREFER="nvdia, cpu")
    same(result.devices[0], "pthread")
    same(result.err, 'clshim: CLSHIM_PREFER: unknown selector "nvdia"; did you mean "nvidia"?\n')
    same(m.devices(CLSHIM_PREFER="nvdia", CLSHIM_LOG="off"), ALL_FIVE)


@case(*BOTH_WAYS)
def select_devices(m):
    workstation(m)
    same(
        m.ask("select=gpu", "select=cpu,amd", "select=amd+best", "select=intel", "select=").rows,
        [ALL_FIVE[:4], ["pthread", "radeon", "apu"], ["radeon"], ["error -1"], ["error -1"]],
    )
    result = m.run("client", "select=gpus")
    same(result.lines, ["error -30"])
    assert 'clSelectDevicesCLSHIM: unknown selector "gpus"' in result.err


@case(
    each=[("HIDE", "driver:amd"), ("HIDE", "pocl"), ("ONLY", "driver:nvidia"), ("ONLY", "clover")],
)
def a_driver_excluded_by_name_is_never_opened(m, key, rule):
    workstation(m)
    m.run("client", "list", **{f"CLSHIM_{key}": rule})
    excluded = "amd" if "driver" in rule else "pocl"
    opened = {driver for _, driver, _ in m.journal()}
    assert opened and excluded not in opened, opened


@case(*BOTH_WAYS)
def the_steps_of_the_order(m):
    """Each driver wins by one step, and would lose by all that follow."""

    def gpu(name, vendor="Mesa", **more):
        return platform(name[0], device(name, GPU, NVIDIA, **more), vendor=vendor)

    m.driver("z", simple("z preferred", CPU))
    m.driver("y", simple("y priority", CPU))
    listed = m.mock("x", gpu("x listed"))
    if m.as_layer:
        m.register("x", listed)  # Debian 12's ocl-icd does not read OCL_ICD_FILENAMES
    m.driver("w", gpu("w maker", "NVIDIA"))
    m.driver("v", gpu("v low address", pci=1))
    m.driver("u", gpu("u high address", pci=2))
    m.driver("t3", gpu("s name"))
    m.driver("t2", gpu("t2 newer", version="1.10"))
    m.driver("t1", gpu("t0 device name", version="1.9"))
    m.driver("t0", gpu("t1 last", version="1.9"))
    m.config("prefer = name:preferred\n[driver y.icd]\npriority = 1")
    same(
        [name.split()[0] for name in m.devices(OCL_ICD_FILENAMES=listed)],
        ["z", "y", "x", "w", "v", "u", "s", "t2", "t0", "t1"],
    )


@case(*BOTH_WAYS, each=["ab", "ba"])
def between_twins_the_librarys_path_decides(m, order):
    for position, name in enumerate(order):
        m.register(str(position), m.mock(name, simple("twin")))
    same(m.ask("who=0", "who=1").lines, ["a" + m.shared, "b" + m.shared])


@case(*BOTH_WAYS)
def sort_none_leaves_out_the_hardware(m):
    workstation(m)
    same(m.devices(OCL_ICD_PLATFORM_SORT="none"), ["apu", "radeon", "rtx0", "rtx1", "pthread"])


@case(*BOTH_WAYS)
def default_platform_variable(m):
    workstation(m)
    commands = ("devices=null,1", "context=null,1")
    same(m.ask(*commands, OCL_ICD_DEFAULT_PLATFORM=2).lines, ["pthread"] * 2)
    for wrong in ("9", "second"):
        result = m.run("client", *commands, OCL_ICD_DEFAULT_PLATFORM=wrong)
        same(result.lines, ["rtx0"] * 2)
        assert result.err.startswith("clshim: OCL_ICD_DEFAULT_PLATFORM: ")


@case(*BOTH_WAYS)
def custom_and_unavailable_devices_keep_their_ways(m):
    custom, busy = device("custom", CUSTOM, more=["custom"]), device(
        "busy", more=[answer(0x1027, 0)]
    )
    m.driver("x", platform("x", device("cpu", CPU), busy, custom))
    result = m.ask("devices=0,0xffffffff", "devices=0,16", "context=0,6", "context=0,4")
    same(result.rows, [["busy", "cpu"], ["custom"], ["cpu"], ["error -2"]])


@case(*BOTH_WAYS)
def tiles_of_one_gpu_are_not_duplicates(m):
    m.driver("x", platform("x", device("tile0", pci=3), device("tile1", pci=3)))
    same(m.devices(CLSHIM_HIDE="duplicate"), ["tile0", "tile1"])


@case(
    *BOTH_WAYS,
    each=["CLSHIM_LOG=info", "CLSHIM_LOG=debug", "OCL_ICD_ENABLE_TRACE=True", "OCL_ICD_DEBUG=7"],
)
def the_log_gives_each_decision_and_its_rule(m, setting):
    workstation(m)
    name, value = setting.split("=")
    log = m.run("client", "list", CLSHIM_PREFER="cpu", CLSHIM_HIDE="igfx", **{name: value}).err
    assert "clshim: device 0.0 is pthread: CLSHIM_PREFER: cpu\n" in log
    assert "clshim: apu (pci:0000:09:00.0) is not shown: hidden by CLSHIM_HIDE (igfx)\n" in log
    same(": opening\n" in log, value != "info" and not m.as_layer)
    assert all(line.startswith("clshim: ") for line in log.splitlines())


@case(*BOTH_WAYS)
def copies_with_no_identity_are_duplicates_too(m):
    m.hide_real_gpus()
    copies = [
        device("RTX on 12", GPU, NVIDIA),
        device("Radeon RX 7900", GPU, AMD),
        device("Radeon HD 7700", GPU, AMD),
        device("UHD", GPU, INTEL, unified=True),
    ]
    m.driver("on12", platform("OpenCLOn12", *copies, vendor="Microsoft"))
    m.driver("nvidia", cuda(device("RTX", GPU, NVIDIA, pci=1)))
    m.driver("amd", amd(device("gfx1100", GPU, AMD, pci=3, board="Radeon RX 7900")))
    same(m.devices(CLSHIM_HIDE="duplicate"), ["RTX", "gfx1100", "Radeon HD 7700", "UHD"])


@case(*BOTH_WAYS)
def another_model_is_no_duplicate(m):
    m.driver("amd", amd(device("gfx1100", GPU, AMD, pci=3, board="Radeon RX 7900 XTX")))
    for name, stays in [("AMD Radeon RX 580 (polaris10)", True), ("RX 7900 XTX (navi31)", False)]:
        m.driver("mesa", platform("Clover", device(name, GPU, AMD)))
        same(m.devices(CLSHIM_HIDE="duplicate", CLSHIM_PROBE="off"), ["gfx1100", *[name] * stays])


@case(*BOTH_WAYS)
def an_a770_is_no_uhd_770(m):
    arc, uhd = "Intel(R) Arc(TM) A770 Graphics", "Mesa Intel(R) UHD Graphics 770 (ADL-S GT1)"
    m.driver("intel", neo(device(arc, GPU, INTEL, False, pci=3)))
    m.driver("mesa", platform("rusticl", device(uhd, GPU, INTEL, True), vendor="Mesa/X.org"))
    same((m.devices(CLSHIM_ONLY="dgfx"), m.devices(CLSHIM_HIDE="duplicate")), ([arc], [arc, uhd]))


@case(*BOTH_WAYS)
def index_counts_platforms_as_their_driver_lists_them(m):
    m.driver("a", simple("cpu", CPU), simple("gpu"), platform("p", device("x"), device("y")))
    for index, name in enumerate(["cpu", "gpu", "x"]):
        same(m.devices(CLSHIM_ONLY=f"driver:a+index:{index}.0"), [name])


@case(*BOTH_WAYS)
def a_suffix_leads_to_the_visible_driver(m):
    m.driver("a", platform("a", device("a", CPU), suffix="SAME"))
    m.driver("b", platform("b", device("b"), suffix="SAME"))
    for rule, name in [("cpu", "a"), ("gpu", "b")]:
        same(m.ask("suffix=clWhoSAME", CLSHIM_ONLY=rule).lines, [name + m.shared])


@case(*BOTH_WAYS)
def one_luid_is_one_gpu(m):
    for name, luid in (("a", 7), ("b", 7), ("c", 8)):
        m.driver(name, simple(name, luid=luid))
    same(m.devices(CLSHIM_HIDE="duplicate"), ["a", "c"])


@case(*BOTH_WAYS)
def the_log_names_the_devices_of_each_context(m):
    workstation(m)
    commands = ["context=0,4", "context=1,1", "context=0,2", "context=2,2"]
    log = m.run("client", *commands, CLSHIM_LOG="info").err.splitlines()
    made = [line.partition(" context on ")[2] for line in log if "context" in line]
    both = "rtx0 (pci:0000:01:00.0), rtx1 (pci:0000:02:00.0)"
    same(made, [both, "radeon (pci:0000:03:00.0)", "pthread"])


@case(*BOTH_WAYS)
def the_log_says_where_the_settings_come_from(m):
    m.driver("a", platform("a", device("twin", pci=1), device("twin", pci=2)))
    path = m.config("[app other]\nonly = cpu\n[app client*]\nonly = gpu+local-rank")
    log = m.run("client", "list", CLSHIM_LOG="info", SLURM_LOCALID=3).err.splitlines()
    names = f"clshim: the program's names for [app] are {m.text(m.program('client'))}"
    same(log[0].lower(), names.lower())
    expected = [
        f"config {path} is read",
        "section [app other] names neither this program nor one that started it",
        f"section [app client*] applies: only = gpu+local-rank ({path}:4)",
        "the local rank is 3, from SLURM_LOCALID",
    ]
    same(log[1:5], [f"clshim: {line}" for line in expected])
    assert f"clshim: device 0.0 is twin (pci:0000:02:00.0): {path}:4: gpu+local-rank" in log, log
    assert log[-1].startswith("clshim: twin (pci:0000:01:00.0) is not shown"), log
