"""Real drivers, broken in many ways. A user who does just as the doctor says gets the GPU first."""

from harness import case, same
from harness.doctor import PLAIN_USER, cure, obey, on_gpus, problems, the_remark

LAPTOP, ARC = "tgl@00:02.0 a770@03:00.0", "0x56a0"


def laptop(m, drivers=("intel", "pocl")):
    return on_gpus(m, LAPTOP, drivers=drivers)


@case("real", each=[("junk", "std::invalid_argument"), ("9", "offers no device")])
def a_mask_for_intels_driver(m, mask, sign):
    laptop(m)
    m.environment["ZE_AFFINITY_MASK"] = mask
    assert ARC in cure(m, f'ZE_AFFINITY_MASK="{mask}"', sign)[0]


@case("real")
def an_empty_mask_is_none(m):
    laptop(m)
    report = m.report("--doctor", ZE_AFFINITY_MASK="")
    same([found for found in report["problems"] + report["remarks"] if "ZE_" in str(found)], [])


@case("real", each=["pocl", ""])
def intels_driver_is_not_registered(m, drivers):
    laptop(m, drivers.split())
    assert ARC in cure(m, "libigdrcl.so, but registered nowhere")[0]


@case("real", each=["OCL_ICD_VENDORS", "OPENCL_VENDOR_PATH"])
def a_variable_sets_the_drivers_aside(m, variable):
    laptop(m)
    m.environment[variable] = m.home
    assert ARC in cure(m, variable, "replaces the system's list")[0]


@case("real")
def a_variable_brings_one_driver_and_sets_the_others_aside(m):
    sim = laptop(m)
    m.environment["OCL_ICD_VENDORS"] = m.mkdir("sdk")
    (sim.vendors / "pocl.icd").rename(m.folder / "sdk/pocl.icd")
    devices = cure(m, "OCL_ICD_VENDORS", "replaces the system's list")
    assert ARC in devices[0] and len(devices) == 3, devices


@case("real")
def a_list_of_vendor_directories(m):
    laptop(m)
    m.environment["OCL_ICD_VENDORS"] = ["/etc/OpenCL/vendors", m.home]
    assert ARC in cure(m, "holds a list")[0]


@case("real")
def an_unwritable_home(m):
    on_gpus(m, LAPTOP, drivers=["pocl"])
    m.environment.update(HOME=m.write("a-file", ""), TMPDIR=m.mkdir("tmp"))
    assert "a cache directory" in problems(m)[0]["message"]
    same(list((m.folder / "tmp").iterdir()), [])
    m.config("")
    devices = cure(m)
    assert ARC in devices[0] and len(devices) == 3, devices


def the_cause(m, *words, **more):
    found = problems(m, **more)
    assert found and all(word in str(found[0]) for word in words), found
    return found[0]["fix"]


@case("real")
def a_closed_node(m):
    sim = laptop(m)
    sim.close("dri/renderD129")
    the_cause(m, "no-permission", "/dev/dri/renderD129 is not accessible", "usermod -aG video")


@case("real")
def a_missing_node(m):
    sim = laptop(m)
    (sim.dev / "dri/renderD129").unlink()
    the_cause(m, "0000:03:00.0", "/dev/dri/renderD129")


@case("real")
def a_missing_link(m):
    sim = laptop(m)
    (sim.dev / "dri/by-path/pci-0000:03:00.0-render").unlink()
    the_cause(m, "0000:03:00.0", "no link in /dev/dri/by-path")


@case("real")
def a_closed_registration(m):
    sim = laptop(m)
    (sim.vendors / "intel.icd").chmod(0)
    the_cause(m, "/etc/OpenCL/vendors/intel.icd", "chmod a+rX", through=PLAIN_USER)


@case("real")
def a_registration_that_an_update_left_behind(m):
    sim = laptop(m)
    (sim.vendors / "intel.icd").write_text("/opt/intel/old/libigdrcl.so\n")
    gone, unregistered = problems(m)
    assert "/opt/intel/old/libigdrcl.so" in gone["message"], gone
    obey(m, unregistered["fix"])
    assert ARC in m.run("client", "list").devices[0]


@case("real")
def a_gpu_that_hangs(m):
    laptop(m, ["intel"]).set_fault("03:00.0", "hang")
    the_cause(m, "driver-hung", "Driver intel", "listing platforms", CLSHIM_PROBE_TIMEOUT=2)


@case("real")
def the_doctor_answers_for_each_driver_that_the_table_names(m):
    on_gpus(m, "a770@03:00.0", drivers=["intel", "mesa", "rusticl", "pocl"])
    assert "No device comes from mesa, rusticl." in m.run("clshim-list").out
    clover, rusticl = m.report("--doctor", status=0)["remarks"]
    assert "Driver mesa offers no device" in clover["message"], clover
    assert "clshim-set env RUSTICL_ENABLE=iris`" in rusticl["fix"], rusticl
    obey(m, rusticl["fix"])
    same(len(m.run("client", "list").devices), 3)


@case("real")
def intels_driver_has_no_gpu_to_offer(m):
    on_gpus(m, "navi21@03:00.0", drivers=["intel", "mesa", "pocl"])
    assert "No device comes from intel." in m.run("clshim-list").out
    the_remark(m, "idle-driver", "Driver intel", "for Intel GPUs, and the system lists none")
