"""What the doctor learns by trying, and which fixes it then gives."""

import os
import pty
import shutil
from collections import Counter

from harness import CPU, GPU, NVIDIA, case, cuda, device, only_when, platform, plug_in, same, simple
from harness.doctor import follow, healthy, problems, the_problem, the_remark


def masked(m, *variables, more=()):
    """NVIDIA's driver offers no platform if its GPU is masked."""
    masks = [f"if {variable} platforms-error -1001" for variable in variables]
    return m.driver("libnvidia-opencl", *more, *masks, cuda(device("H100", GPU, NVIDIA, pci=1)))


def loads(m):
    return Counter(name for _, name, stage in m.journal() if stage == "load")


@case("native", "windows")
def a_mask_is_named_though_the_system_lists_no_gpu(m):
    healthy(m, CPU)
    masked(m, "CUDA_VISIBLE_DEVICES")
    m.environment.update(CUDA_VISIBLE_DEVICES="9", CUDA_CACHE_DISABLE="1", CLSHIM_PREFER="nvidia")
    problem = the_problem(m, "driver-variable", 'CUDA_VISIBLE_DEVICES="9".', "Tried", "H100 first")
    assert "CUDA_CACHE_DISABLE" not in str(problem), problem
    assert not m.windows or "`$env:CUDA_VISIBLE_DEVICES=$null` in PowerShell" in problem["fix"]
    follow(m, problem)
    same(m.devices(), ["H100", "good"])


@case("windows")
def powershell_gets_a_value_unexpanded(m):
    healthy(m)
    m.environment["OCL_ICD_VENDORS"] = [m.vendors, m.mkdir("it's$here")]
    the_problem(m, "bad-config", "$env:CLSHIM_SEARCH='Z:", "it''s$here'` in PowerShell")


@case("native")
def any_variable_that_a_driver_reads(m):
    healthy(m, CPU)
    masked(m, "ONE", "TWO", more=["if HARMLESS on load say hello", "if FATAL on devices abort"])
    m.environment["HARMLESS"] = "1"
    the_problem(m, "driver-variable", "SIGABRT", '"hello"', "`unset FATAL`. Tried", FATAL="1")
    m.environment.update(ONE="1", TWO="it's")
    follow(m, the_problem(m, "driver-variable", "`unset ONE; unset TWO`"))
    same(m.environment["HARMLESS"], "1")


@case("native")
def a_variable_that_the_driver_needs_stays(m):
    healthy(m, CPU)
    m.driver("fussy", "if MASK platforms-error -1001", only_when("if NEEDED", simple("card")))
    the_problem(m, "driver-variable", "`unset MASK`. Tried", MASK="1", NEEDED="1")


@case("native")
def an_entry_of_the_library_path(m):
    healthy(m, CPU)
    library = m.driver("needy", simple("card"))
    library.write_bytes(library.read_bytes().replace(b"libc.so.6", b"libq.so.6"))
    libc = next(line.split()[-1] for line in open("/proc/self/maps") if "/libc.so.6" in line)
    (m.mkdir("right") / "libq.so.6").symlink_to(libc)
    wrong = m.write("wrong/libq.so.6", "too short").parent
    m.environment["LD_LIBRARY_PATH"] = [wrong, m.folder / "right", m.library.parent]
    follow(m, the_problem(m, "driver-variable", f"`export LD_LIBRARY_PATH={m.folder}/right:"))
    same(m.devices(), ["card", "good"])


@case("native")
def a_driver_that_works_at_the_next_try_blames_no_variable(m):
    healthy(m, CPU)
    busy = m.write("busy", "")
    masked(m, more=["if INNOCENT on load sleep 1", f"once {busy} platforms-error -1"])
    same(problems(m, INNOCENT="1"), [])


@case("native")
def a_fix_that_loses_a_device_is_not_given(m):
    healthy(m, CPU)
    masked(m, "SHARED")
    m.driver("other", only_when("if SHARED", simple("other card")))
    assert "`" not in the_problem(m, "driver-variable", "loses other card", SHARED="1")["fix"]


@case("native")
def a_cpu_that_a_fix_brings_stays_behind_the_gpu(m):
    healthy(m)
    listed = m.mock("cpu", "if OFF platforms-error -1", simple("Xeon", CPU))
    m.environment.update(OCL_ICD_FILENAMES=listed, OFF="1")
    follow(m, the_problem(m, "driver-variable", "`unset OFF`. Tried", "good first"))
    same(m.devices(), ["good", "Xeon"])


@case("native")
def to_keep_some_gpus_back_is_only_remarked_on(m):
    healthy(m, CPU)
    second = device("second", GPU, NVIDIA, pci=2)
    library = m.driver("libnvidia-opencl")
    first = cuda(device("first", GPU, NVIDIA, pci=1))
    m.script(library, first, second, "if CUDA_VISIBLE_DEVICES present-with /nowhere")
    for bus in "12":
        plug_in(m, f"0000:0{bus}:00.0", NVIDIA)
    m.environment["CUDA_VISIBLE_DEVICES"] = "0"
    the_remark(m, "driver-variable", 'only 1 device with CUDA_VISIBLE_DEVICES="0"')
    the_problem(m, "driver-variable", "second first", CLSHIM_ONLY="name:second")


@case("native")
def a_scheduler_may_have_set_the_mask(m):
    healthy(m, CPU)
    masked(m, "MASK")
    the_problem(m, "driver-variable", "If the scheduler set that", MASK="1", SLURM_JOB_ID="7")


@case("native")
def a_driver_that_is_masked_and_unregistered(m):
    healthy(m, CPU)
    library = masked(m, "MASK")
    (m.vendors / "libnvidia-opencl.icd").unlink()
    (library.parent / "libnvidia-opencl.so.1").symlink_to(library)
    m.script(library.parent / "libnvidia-opencl.so.1", library.with_suffix(".so.mock").read_text())
    m.environment.update(LD_LIBRARY_PATH=[m.library.parent, library.parent], MASK="1")
    follow(m, the_problem(m, "unregistered-driver", "MASK also hides its devices", "Tried"))
    same(m.devices(), ["H100", "good"])


@case("native", "windows")
def a_list_of_vendor_directories(m):
    healthy(m)
    other = m.write("more/other.icd", m.text(m.mock("other", simple("other", CPU)))).parent
    m.environment["OCL_ICD_VENDORS"] = [m.vendors, other]
    follow(m, the_problem(m, "bad-config", "holds a list", "CLSHIM_SEARCH", "Tried"))
    same(m.devices(), ["good", "other"])


@case("native", "windows")
def a_drivers_last_words_are_bounded_and_stay_text(m):
    healthy(m)
    said = [f"on platforms say line {n}" for n in range(9)] + ["on platforms say \x1b[2Jthe end"]
    m.driver("bad", "on load chatter", *said, "on devices crash", simple("bad"))
    message = the_problem(m, "driver-crashed", '"line 8" / "\\x1b[2Jthe end".')["message"].lower()
    assert "line 3" not in message and len(message) < 600, message
    m.driver("bad", "on load chatter", "on load crash")
    assert len(the_problem(m, "driver-crashed", 'xxx..."')["message"]) < 800


@case("native")
def a_healthy_machine_pays_for_no_experiment(m):
    healthy(m)
    m.driver("good", "if TUNING on load sleep 1", simple("good"))
    m.driver("empty", "if HOME on load sleep 1", "if LANG on load sleep 1", platform("empty"))
    same(problems(m, TUNING="1", LANG="C", LD_LIBRARY_PATH=[m.library.parent, m.home]), [])
    same(loads(m), {"good": 2, "empty": 2})  # alone, and together


@case("native")
def experiments_end_and_say_what_is_left_untried(m):
    healthy(m)
    names = [f"KNOB{n}" for n in range(8)]
    m.driver("stuck", *(f"if {name} on load sleep 1" for name in names), "on platforms hang")
    knobs = dict.fromkeys(names, "1")
    the_problem(m, "driver-hung", *names, "could not be tried", CLSHIM_PROBE_TIMEOUT=0.5, **knobs)
    assert loads(m)["stuck"] <= 4  # the survey, two experiments, and one to hear it


@case("native")
def experiments_show_progress_on_a_terminal_only(m):
    healthy(m, CPU)
    masked(m, "MASK")
    same(m.run("clshim-list", "--doctor", MASK="1", status=1).err, "")
    del m.mounts["/dev"]
    screen, terminal = pty.openpty()
    to_terminal = ["sh", "-c", f'exec "$@" 2>{os.ttyname(terminal)}', "-"]
    m.run("clshim-list", "--doctor", MASK="1", status=1, through=to_terminal)
    os.set_blocking(screen, False)
    shown = os.read(screen, 4096)
    os.close(screen)
    os.close(terminal)
    assert b"Trying driver libnvidia-opencl, without MASK" in shown, shown


@case("native", each=[("crash", "driver-crashed"), ("hang", "driver-hung")])
def the_only_driver_that_a_variable_names_is_broken(m, fault, code):
    healthy(m, CPU)
    shutil.copy(m.vendors / "good.icd", m.mounts["/etc"] / "OpenCL/vendors")
    broken = m.mock("broken", f"on platforms {fault}", simple("card"))
    m.environment.update(OCL_ICD_VENDORS=broken, CLSHIM_PROBE_TIMEOUT=1)
    the_problem(m, code, "broken", "while listing platforms", "makes it the only driver")


@case("native")
def a_crash_is_named_before_the_gpu_that_a_variable_sets_aside(m):
    healthy(m)
    shutil.copy(m.vendors / "good.icd", m.mounts["/etc"] / "OpenCL/vendors")
    found = problems(m, OCL_ICD_VENDORS=m.mock("broken", "on platforms crash"))
    same([problem["code"] for problem in found], ["driver-crashed", "driver-variable"])


@case("native")
def a_crash_that_a_fix_would_bring_is_named(m):
    healthy(m)
    m.driver("broken", "on platforms crash")
    shutil.copytree(m.vendors, m.mounts["/etc"] / "OpenCL/vendors", dirs_exist_ok=True)
    found = problems(m, OCL_ICD_VENDORS=m.home)
    same([problem["code"] for problem in found], ["driver-variable", "driver-crashed"])


@case("native", "windows")
def a_driver_with_no_device_gets_a_remark(m):
    healthy(m)
    m.driver("idle", platform("idle"))
    the_remark(m, "idle-driver", "Driver idle offers no device", "--verbose")
