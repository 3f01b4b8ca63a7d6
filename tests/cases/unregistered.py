"""Known drivers that are installed but not registered."""

from cases.programs import listed
from harness import CPU, GPU, NVIDIA, case, cuda, device, platform, same, simple

PROBING = ["on", "off"]
POCL = "Portable Computing Language"


def gpu_container(m, *registered):
    """NVIDIA's driver is on the library path, and no other that this machine has."""
    library = m.mock("container/libnvidia-opencl", cuda(device("H100", GPU, NVIDIA)))
    (library.parent / "libnvidia-opencl.so.1").symlink_to(library)
    m.environment.update(LD_LIBRARY_PATH=library.parent, OCL_ICD_VENDORS=None)
    m.environment["CLSHIM_HIDE"] = "driver:/usr/, driver:/opt/"
    m.mount("/usr/share")
    vendors = m.mount_etc() / "OpenCL/vendors"
    for number, script in enumerate(registered):
        m.write(vendors / f"{number}.icd", str(m.mock(f"d{number}", script)))


@case("native", each=PROBING)
def an_unregistered_driver_is_used_when_it_is_named(m, probe):
    gpu_container(m, simple("cpu", CPU))
    m.environment["CLSHIM_PROBE"] = probe
    for rules, expected in [
        ({}, ["cpu"]),
        (dict(CLSHIM_PREFER="amd, gpu"), ["cpu"]),
        (dict(CLSHIM_PREFER="nvidia"), ["H100", "cpu"]),
        (dict(CLSHIM_ONLY="cpu, nvidia-dgfx"), ["cpu", "H100"]),
        (dict(CLSHIM_ONLY="gpu"), ["H100"]),
    ]:
        same(m.devices(**rules), expected)
        same(listed(m, **rules), expected)
    for variable in ("OCL_ICD_VENDORS", "OPENCL_VENDOR_PATH"):
        same(m.devices(CLSHIM_PREFER="nvidia", **{variable: m.home}), [])
    devices = m.devices(CLSHIM_PREFER="nvidia", OCL_ICD_FILENAMES="libnvidia-opencl.so.1")
    same(devices, ["H100", "cpu"])


@case("native", each=[(count, probe) for count in (0, 1, 2) for probe in PROBING])
def an_unregistered_driver_is_used_when_there_is_no_device(m, empty_platforms, probe):
    gpu_container(m, *[platform("empty")] * empty_platforms)
    same(m.devices(CLSHIM_PROBE=probe), ["H100"])
    same(m.devices(CLSHIM_PROBE=probe, CLSHIM_HIDE="driver:*"), [])


@case("real", each=PROBING)
def preferring_one_unregistered_driver_costs_no_other_its_device(m, probe):
    m.simulate("a770@03:00.0", drivers=["mesa"])
    m.environment.update(CLSHIM_PROBE=probe, XDG_CACHE_HOME=m.home)  # Mesa ignores HOME
    plain, preferred = m.devices(), m.devices(CLSHIM_PREFER="pocl")
    assert "0x56a0" in plain[0] and preferred[0].startswith(("pthread", "cpu")), (plain, preferred)
    same(sorted(preferred), sorted(plain))
    same(m.devices(CLSHIM_PREFER="intel-gpu"), plain)
    same(listed(m, CLSHIM_PREFER="pocl"), preferred)


@case("real", each=PROBING)
def no_unregistered_driver_joins_a_lone_platform_that_has_a_device(m, probe):
    m.simulate("a770@03:00.0", drivers=["pocl"])
    same(m.ask("platforms", CLSHIM_PROBE=probe).lines, [POCL])


@case(
    "real",
    each=[
        (drivers, enabled, probe)
        for drivers, enabled in [("pocl", None), ("rusticl", "llvmpipe"), ("pocl rusticl", None)]
        for probe in PROBING
    ],
)
def an_unregistered_driver_does_not_stop_a_program_from_forking(m, drivers, enabled, probe):
    m.simulate("a770@03:00.0", drivers=drivers.split())
    m.environment.update(CLSHIM_PROBE=probe, RUSTICL_ENABLE=enabled, XDG_CACHE_HOME=m.home)
    count = len(drivers.split())
    expected = f"platforms {count}, new descriptors 0, new threads 0, children 0"
    same(m.run("guest", "fork").lines, [expected, "the child has a device"])
    same(len(m.report()["platforms"]), count)


@case("real", each=PROBING)
def an_unregistered_driver_joins_a_rusticl_that_is_not_enabled(m, probe):
    m.simulate("a770@03:00.0", drivers=["rusticl"])
    m.environment.update(CLSHIM_PROBE=probe, RUSTICL_ENABLE=None, XDG_CACHE_HOME=m.home)
    devices = m.devices()
    assert "0x56a0" in devices[0], devices
    same(listed(m), devices)
    m.environment["CLSHIM_CONFIG"] = m.write("clshim.conf", "env = RUSTICL_ENABLE=llvmpipe\n")
    same(m.ask("platforms").lines, ["rusticl"])
    same([p["name"] for p in m.report()["platforms"]], ["rusticl"])


@case("native", each=PROBING)
def no_unregistered_driver_joins_a_rusticl_that_has_a_device_by_default(m, probe):
    gpu_container(m)
    rusticl = m.mock("libRusticlOpenCL", platform("rusticl", device("radeon")))
    m.environment.update(OCL_ICD_FILENAMES=rusticl, CLSHIM_PROBE=probe)
    same((m.devices(), listed(m)), (["radeon"], ["radeon"]))


@case("real")
def beside_an_empty_pocl_the_doctor_finds_the_unregistered_driver_and_a_rule_adds_it(m):
    m.simulate("a770@03:00.0", drivers=["pocl"])
    m.environment.update(POCL_DEVICES="none", RUSTICL_ENABLE=None, XDG_CACHE_HOME=m.home)
    same((m.ask("platforms").lines, m.devices(), listed(m)), ([POCL], [], []))
    found = m.report("--doctor", status=1)["problems"]
    fixes = [problem["fix"] for problem in found if problem["code"] == "unregistered-driver"]
    assert any("libigdrcl" in fix for fix in fixes), found
    assert "0x56a0" in m.devices(CLSHIM_PREFER="intel")[0]
