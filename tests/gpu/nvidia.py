"""A machine with one NVIDIA GPU and PoCL, where no .icd file registers NVIDIA's driver."""

import os
import re
from glob import glob

from harness import Skip, case, needs, same
from harness.doctor import obey
from harness.installed import system_loader

DRIVERS = "libpocl.so.2:libnvidia-opencl.so.1"


def gpu(m):
    """What nvidia-smi says of it: name, bus id, PCI ids and UUID."""
    needs("nvidia-smi")
    m.environment.update(OCL_ICD_VENDORS=None, OCL_ICD_FILENAMES=DRIVERS)
    m.environment["LD_LIBRARY_PATH"] = os.environ.get("LD_LIBRARY_PATH")
    query = "--query-gpu=name,pci.bus_id,pci.device_id,uuid"
    return m.run("nvidia-smi", query, "--format=csv,noheader").lines[0].split(", ")


def kernel_runs_on(m, **variables):
    result = m.run("clshim-run", m.program("first-device"), CLSHIM_LOG="info", **variables)
    assert "clshim: platform 0 is" in result.err
    return result.out.removeprefix("1024 of 1024 squares correct on ").strip()


def devices(m, **variables):
    return m.run("clshim-run", m.program("client"), "list", **variables).devices


@case("native", each=["on", "off"])
def each_device_runs_a_checked_kernel(m, probe):
    name = gpu(m)[0]
    m.environment["CLSHIM_PROBE"] = probe
    same(kernel_runs_on(m, CLSHIM_PREFER="nvidia"), f"NVIDIA CUDA: {name}")
    assert kernel_runs_on(m, CLSHIM_PREFER="cpu").startswith("Portable Computing Language: ")


@case("native")
def it_is_discrete_and_its_identities_select_it(m):
    name, bus, ids, uuid = gpu(m)
    report = m.report()
    kinds = {d["name"]: d["kind"] for p in report["platforms"] for d in p["devices"]}
    same(kinds[name], "dgfx")
    for selector in (f"pci:{bus}", f"id:{ids[6:]}:{ids[2:6]}", f"uuid:{uuid}", "nvidia-dgfx"):
        same(devices(m, CLSHIM_ONLY=selector), [name])


@case("native")
def cuda_visible_devices_holds_with_a_warm_cache(m):
    name = gpu(m)[0]
    for _ in ("cold", "warm"):
        assert name in devices(m)
        remaining = devices(m, CUDA_VISIBLE_DEVICES="")
        assert remaining and name not in remaining


@case("native")
def a_cold_start_leaves_no_child(m):
    gpu(m)
    assert m.run("clshim-run", m.program("guest")).lines[0].endswith("children 0")


@case("native")
def a_rule_that_hides_the_card_leaves_its_driver_closed(m):
    gpu(m)
    for rule in (dict(CLSHIM_ONLY="igfx, cpu"), dict(CLSHIM_HIDE="nvidia")):
        result = m.run("clshim-run", m.program("client"), "list", LD_DEBUG="files", **rule)
        same((len(result.devices), "libnvidia-opencl" in result.err), (1, False))


@case("native")
def pocl_is_not_listed_beside_the_card_until_the_program_asks(m):
    gpu(m)
    for command, is_listed in (("platforms", False), ("list", True)):
        client = ["clshim-run", m.program("client"), command]
        result = m.run(*client, CLSHIM_PROBE="off", LD_DEBUG="files")
        same("libpocl-devices" in result.err, is_listed)


@case("native", each=["", "CLSHIM_PREFER=cpu", "CLSHIM_ONLY=gpu", "CLSHIM_HIDE=dgfx"])
def neither_the_probe_nor_the_cache_changes_the_devices(m, rule):
    gpu(m)
    rules = dict([rule.split("=")]) if rule else {}
    for mask in (None, "", None):
        right = devices(m, CLSHIM_PROBE="off", CUDA_VISIBLE_DEVICES=mask, **rules)
        same(devices(m, CUDA_VISIBLE_DEVICES=mask, **rules), right)
        if not rule:
            theirs = m.run("any_loader", system_loader(), CUDA_VISIBLE_DEVICES=mask, **as_files(m))
            same(sorted(theirs.devices), sorted(right))


def as_files(m):
    """Variables that register the drivers in the one way that ocl-icd reads."""
    for number, library in enumerate(DRIVERS.split(":")):
        m.register(str(number), library)
    return dict(OCL_ICD_VENDORS=m.vendors)


def problem(m, code, **variables):
    found = [p for p in m.report("--doctor", **variables)["problems"] if p["code"] == code]
    same(len(found), 1)
    return found[0]


@case("native")
def the_doctor_finds_the_unregistered_driver_and_its_fix_works(m):
    name = gpu(m)[0]
    m.environment["OCL_ICD_FILENAMES"] = None
    if name in devices(m):
        raise Skip("NVIDIA's driver is registered here")
    obey(m, problem(m, "unregistered-driver")["fix"])
    same(kernel_runs_on(m), f"NVIDIA CUDA: {name}")


@case("native", each=["", "9"])
def the_doctor_names_the_mask_and_its_fix_works(m, mask):
    name = gpu(m)[0]
    m.environment["CUDA_VISIBLE_DEVICES"] = mask
    found = problem(m, "driver-variable")
    assert f'CUDA_VISIBLE_DEVICES="{mask}"' in found["message"] and "Tried" in found["fix"], found
    obey(m, found["fix"])
    same(kernel_runs_on(m), f"NVIDIA CUDA: {name}")


@case("native")
def the_doctor_reports_cudas_loader(m):
    gpu(m)
    if not glob("/usr/local/cuda*/**/libOpenCL.so.1", recursive=True):
        raise Skip("CUDA's loader is not installed")
    assert re.search(r"In search order: \S*cuda", problem(m, "shadowed-loader")["message"])


@case("native")
def a_second_job_starts_no_probe_and_the_mask_still_holds(m):
    needs("mpirun")
    name = gpu(m)[0]
    job = [m.program("clshim-run"), m.program("client"), "list"]
    for first in (True, False):
        result = m.mpirun(8, *job, CLSHIM_LOG="debug")
        same((result.devices.count(name), ": probed" in result.err), (8, first))
    for first in (True, False):
        result = m.mpirun(8, *job, CLSHIM_LOG="debug", CUDA_VISIBLE_DEVICES="")
        same((len(result.devices), ": probed" in result.err), (8, first))
        assert name not in result.devices


@case("native")
def the_example_runs_on_the_gpu_with_no_rule_and_with_no_registration(m):
    on_gpu = f"NVIDIA CUDA: {gpu(m)[0]}"
    same(kernel_runs_on(m), on_gpu)
    same(kernel_runs_on(m, OCL_ICD_FILENAMES=None, CLSHIM_PREFER="nvidia"), on_gpu)
