"""The program's own listing is the only source of the order."""

import subprocess

from harness import BOTH_WAYS, CPU, answer, case, device, needs, only_when, platform, same, simple


@case(each=["platforms-error -6", "platform-without-device", "devices-error -5 9"])
def a_driver_that_had_nothing_is_asked_at_every_start(m, state):
    script = [platform("a")] if state.startswith("platform-") else [state, simple("a")]
    library = m.driver("a", *script)
    m.driver("b", simple("b", CPU))
    same((m.devices(CLSHIM_HIDE="empty"), m.probes(CLSHIM_HIDE="empty")), (["b"], []))
    m.script(library, simple("a"))
    for _ in range(3):
        same(m.devices(CLSHIM_HIDE="empty"), ["a", "b"])


@case(each=[("CLSHIM_ONLY", "gpu"), ("CLSHIM_HIDE", "cpu")])
def a_driver_that_was_hidden_whole_is_asked_too(m, rule, selector):
    library = m.driver("a", platform("a", device("cpu", CPU)))
    m.devices()
    m.script(library, platform("a", device("cpu", CPU), device("gpu")))
    same(m.devices(**{rule: selector}), ["gpu"])


@case()
def the_rules_meet_the_devices_of_this_start(m):
    library = m.driver("a", platform("a", device("gpu"), device("cpu", CPU)))
    same(m.devices(CLSHIM_HIDE="cpu"), ["gpu"])
    m.script(library, platform("a", device("cpu", CPU), device("gpu"), device("new")))
    same(m.devices(CLSHIM_HIDE="cpu"), ["gpu", "new"])
    m.run("clshim-list")
    m.script(library, platform("a", device("cpu", CPU), device("other")))
    same(m.ask("select=gpu", CLSHIM_HIDE="cpu").lines, ["other"])
    m.run("clshim-list")
    m.script(library, simple("renamed", CPU), simple("added"))
    same(m.ask("platforms").rows, [["added", "renamed"]])


@case(*BOTH_WAYS)
def a_cpu_platform_that_gains_a_gpu_comes_first_at_once(m):
    m.driver("a", simple("a", CPU))
    library = m.driver("b", platform("b", device("cpu", CPU)))
    same(m.ask("platforms").rows, [["a", "b"]])
    m.script(library, platform("b", device("cpu", CPU), device("card")))
    same(m.ask("platforms").rows, [["b", "a"]])


@case("real")
def a_card_that_was_wedged_once_is_back_at_the_next_start(m):
    sim = m.simulate("tgl@00:02.0 a770@03:00.0", drivers=["intel", "pocl"])
    m.environment["CLSHIM_HIDE"] = "igfx"
    sim.set_fault("03:00.0", "wedged")
    assert "0x56a0" not in m.run("client", "list").out
    sim.set_fault("03:00.0", "wedged", 0)
    assert "0x56a0" in m.run("client", "list").devices[0]


@case(*BOTH_WAYS)
def a_confined_program_takes_no_card_from_the_others(m):
    card = only_when("if-unseen FREE", device("card"))
    m.driver("a", platform("a", device("iris", unified=True), card))
    m.driver("b", simple("b", CPU))
    m.environment["CLSHIM_HIDE"] = "igfx"
    same([m.devices(FREE=free) for free in (None, 1, None)], [["b"], ["card", "b"], ["b"]])


@case(each=["cl_khr_fp64", "cl_khr_device_uuid"])
def a_device_is_asked_for_its_uuid_only_if_it_lists_the_extension(m, extension):
    """Xilinx's driver prints an error for each query that it does not know."""
    script = simple("card", uuid="ab" * 16)
    m.driver("a", script.replace(answer(0x1030, "cl_khr_device_uuid"), answer(0x1030, extension)))
    same(m.devices(CLSHIM_HIDE="uuid:abababab") == [], extension == "cl_khr_device_uuid")


@case(*BOTH_WAYS)
def what_a_driver_shows_only_to_the_program_ranks_it(m):
    m.driver("a", simple("a", unified=True))
    m.driver("b", platform("b", device("cpu", CPU), only_when("in-program", device("card"))))
    same([m.devices() for _ in ("cold", "warm")], [["card", "cpu", "a"]] * 2)


@case("linux")
def when_the_best_driver_has_lost_its_platform_the_next_is_opened(m):
    library = m.driver("a", simple("a"))
    m.driver("b", simple("b", CPU))
    same(m.devices(CLSHIM_ONLY="best"), ["a"])
    m.script(library, "platforms-error -6")
    same(m.devices(CLSHIM_ONLY="best"), ["b"])


@case()
def a_driver_with_a_profile_for_the_program(m):
    m.driver("a", only_when("in-program", simple("gpu")))
    m.driver("b", simple("cpu", CPU))
    same(m.devices(), ["gpu", "cpu"])
    same((m.probes(), m.devices()), ([], ["gpu", "cpu"]))


@case("glibc")
def a_driver_that_needs_a_descriptor_of_the_programs(m):
    m.driver("a", only_when("if-descriptor 9", simple("a")))
    for _ in ("cold", "warm"):
        assert m.run("guest", "descriptor-9").out.startswith("platforms 1,")


@case("native", each=["a symbol", "a library on its RPATH", "its own build on its RPATH"])
def a_driver_that_needs_the_program(m, need):
    needs("cc")
    objects = m.target.folder / "obj"
    mock = [*(objects / "tests/mock").glob("*.o"), objects / "src/api/table.o"]
    provider = m.write("provider.c", "int provided;")
    user = m.write("user.c", "extern int provided; int *user = &provided;")
    library, private = m.driver("a", simple("a")), m.mkdir("private")
    shared = ["cc", "-shared", "-fPIC", "-Wl,-Bsymbolic", "-o"]
    program = ["cc", "-o", m.folder / "program", objects / "tests/programs/client.o", m.library]
    program += [f"-Wl,--disable-new-dtags,-rpath,{m.library.parent}:{private}"]
    if need == "a symbol":
        subprocess.run([*shared, library, *mock, user], check=True)
        program += [provider, "-rdynamic"]
    elif need == "a library on its RPATH":
        subprocess.run([*shared, private / "libprovider.so", provider], check=True)
        subprocess.run([*shared, library, *mock, user, f"-L{private}", "-lprovider"], check=True)
    else:
        (private / "libbare.so").symlink_to(library)
        m.write("path/libbare.so", b"\x7fELF\x01" + library.read_bytes()[5:])
        m.environment["LD_LIBRARY_PATH"] = m.folder / "path"
        m.register("a", "libbare.so")
    subprocess.run(program, check=True)
    m.driver("b", simple("b", CPU))
    same(m.devices(), ["b"])
    for _ in range(2):
        same(m.run(m.folder / "program", "list").devices, ["a", "b"])


@case("linux")
def a_driver_that_needs_the_loader_to_be_local(m):
    m.driver("a", "own-entry-point", simple("a"))
    result = m.run("any_loader", m.library)
    same((result.lines, result.err), (["clshim", "a\ta"], ""))


@case()
def a_driver_that_removes_its_lock_file_in_a_destructor(m):
    lock = m.text(m.folder / "lock")
    script = [f"if-file {lock} platforms-error -5", f"on load create {lock}"]
    m.driver("a", *script, "in-probe on unload sleep 300", f"on unload remove {lock}", simple("a"))
    same((m.devices(), (m.folder / "lock").exists()), (["a"], False))


@case("native", each=[("intel-cpu", "libintelocl"), ("intel-gpu", "libigdrcl")])
def the_driver_that_a_rule_is_likely_to_mean_is_opened_first(m, rule, first):
    """Intel's CPU runtime from conda loads only before the system's libstdc++ does."""
    for name in ("a", "libigdrcl", "libintelocl", "libnvidia-opencl"):
        m.driver(name, simple(name))
    m.devices(CLSHIM_PREFER=rule, CLSHIM_PROBE="off")
    same(m.journal()[0][1:], (first, "load"))
