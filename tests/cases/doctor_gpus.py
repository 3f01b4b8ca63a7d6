"""clshim-list --doctor, on GPUs that the system knows and no platform offers."""

import re
import shutil

from harness import AMD, CPU, GPU, INTEL, NVIDIA, amd, case, cuda, device, only_when, platform
from harness import plug_in, same, simple
from harness.doctor import PLAIN_USER, bind, cure, follow, healthy, problems, the_problem


def gpu_fix(m, *words, **variables):
    return the_problem(m, "gpu-without-driver", *words, **variables)["fix"]


def rusticl(m, *script):
    return m.driver("libRusticlOpenCL", platform("rusticl"), *script)


@case("native", each=[AMD, INTEL, NVIDIA])
def gpu_without_driver(m, vendor):
    healthy(m)
    m.driver("amd", amd(device("gfx", GPU, AMD, pci=3)))
    plug_in(m, "0000:03:00.0", AMD)
    plug_in(m, "0000:04:00.0", 0x1A03)
    plug_in(m, "0000:05:00.0", vendor, kind=0x040300)
    bind(m, plug_in(m, "0000:07:00.0", vendor), "vfio-pci")
    same(problems(m, CLSHIM_HIDE="amd"), [])
    same(m.devices(CLSHIM_ONLY="id:1002:744c"), ["gfx"])
    plug_in(m, "0000:06:00.0", vendor)
    gpu_fix(m, "0000:06:00.0", {AMD: "ROCm", INTEL: "intel-opencl", NVIDIA: "NVIDIA's"}[vendor])


@case("native", each=["pci-stub", "pciback", "nvgrace_gpu_vfio_pci", "idle virtual function"])
def a_gpu_that_is_kept_for_a_virtual_machine_is_not_missing(m, how):
    healthy(m)
    m.driver("amd", amd(device("gfx", GPU, AMD, pci=3)))
    card, other = plug_in(m, "0000:03:00.0", AMD), plug_in(m, "0000:03:02.0", AMD)
    gpu_fix(m, "0000:03:02.0")
    (other / "physfn").symlink_to(f"../{card.name}") if "idle" in how else bind(m, other, how)
    same(problems(m), [])


@case("native")
def a_virtual_function_in_use_can_be_missing(m):
    healthy(m)
    function = plug_in(m, "0000:00:02.1", INTEL, 0x4680)
    m.mkdir(function / "physfn")
    bind(m, function, "i915", 129)
    gpu_fix(m, "0000:00:02.1")


@case("native")
def a_process_with_a_mig_instance_gets_no_other_card(m):
    healthy(m)
    for bus in (1, 2):
        bind(m, plug_in(m, f"0000:0{bus}:00.0", NVIDIA, 0x20B0), "nvidia")
    library = m.driver("libnvidia-opencl", cuda(device("NVIDIA A100", GPU, NVIDIA, pci=1)))
    gpu_fix(m, "0000:02:00.0")
    m.script(library, cuda(device("NVIDIA A100-SXM4-40GB MIG 1g.5gb", GPU, NVIDIA, pci=1)))
    same(problems(m), [])


@case("native")
def a_second_fix_is_tried_on_top_of_the_first(m):
    """Driver a is tried without MASK_B twice: before its own fix, and after."""
    healthy(m, CPU)
    m.driver("a", "if MASK_B on load say b", "if MASK_A platforms-error -5", simple("a"))
    m.driver("b", "if MASK_B platforms-error -5", simple("b"))
    m.environment.update(MASK_A=1, MASK_B=1)
    assert all("that works, and programs get" in problem["fix"] for problem in problems(m))
    same(cure(m, "MASK_A"), ["a", "b", "good"])


DEBIAN_13 = 'ID=debian\nVERSION_ID="13"\nVERSION_CODENAME=trixie'
UBUNTU = "ID=ubuntu\nID_LIKE=debian\nUBUNTU_CODENAME={}"
MINT = 'ID=linuxmint\nID_LIKE="ubuntu debian"\nVERSION_CODENAME=wilma\nUBUNTU_CODENAME={}'
# Tiger Lake, Lunar Lake, an RX 6800, an HD 7970 and a GTX 1060.
GPUS = [(INTEL, 0x9A49, "i915"), (INTEL, 0x64A0, "xe"), (AMD, 0x73BF, "amdgpu")]
GPUS += [(AMD, 0x6798, "radeon"), (NVIDIA, 0x1C03, "nvidia")]
# The packages for each of those, and for the CPU; "-" where there must be no command.
MESA = "mesa-opencl-icd"
DEBIANS = f"{MESA} {MESA} {MESA} - - pocl-opencl-icd"
PACKAGES = [
    (DEBIAN_13, "apt install", DEBIANS),
    ("ID=debian\nVERSION_CODENAME=forky", "apt install", DEBIANS),
    ("ID=debian\nVERSION_CODENAME=bullseye", "apt install", "- - - - - pocl-opencl-icd"),
    (UBUNTU.format("noble"), "apt install", f"intel-opencl-icd+{DEBIANS}"),
    (MINT.format("noble"), "apt install", f"intel-opencl-icd+{DEBIANS}"),
    (MINT.format("jammy"), "apt install", "intel-opencl-icd - - - - pocl-opencl-icd"),
    (
        "VERSION_ID=42\r\nID=fedora\r\n",
        "dnf install",
        "mesa-libOpenCL mesa-libOpenCL rocm-opencl+mesa-libOpenCL - - pocl",
    ),
    (
        "ID_LIKE='arch'\nID=manjaro",
        "pacman -S",
        "intel-compute-runtime+opencl-mesa " * 2 + "rocm-opencl-runtime+opencl-mesa - - pocl",
    ),
    ('ID="opensuse-leap"\nID_LIKE="suse opensuse"', "zypper install", "- - - - - pocl"),
    ('ID="rocky"\nID_LIKE="rhel centos fedora"', "", "- - - - - -"),
    ("ID=steamos\nID_LIKE=arch", "", "- - - - - -"),
    ("", "", "- - - - - -"),
]


@case("native")
def each_system_gets_its_own_package_or_no_command(m):
    healthy(m)
    for bus, (vendor, id, kernel_driver) in enumerate(GPUS):
        bind(m, plug_in(m, f"0000:0{bus}:00.0", vendor, id), kernel_driver)
    (m.vendors / "good.icd").unlink()
    m.environment["OCL_ICD_VENDORS"] = None
    for release, install, packages in PACKAGES:
        m.write(m.mounts["/etc"] / "os-release", release)
        fixes = [problem["fix"] for problem in problems(m)]
        (m.mounts["/sys"] / "bus").rename(m.folder / "unplugged")
        fixes.append(the_problem(m, "no-device")["fix"])
        (m.folder / "unplugged").rename(m.mounts["/sys"] / "bus")
        advised = ["+".join(re.findall("`(.*?)`", fix)).replace(f"{install} ", "") for fix in fixes]
        same((release, [names or "-" for names in advised]), (release, packages.split()))


@case("native")
def no_package_that_would_remove_rocm(m):
    healthy(m, release=DEBIAN_13)
    (m.vendors / "good.icd").unlink()
    m.driver("libamdocl64", amd())
    same(the_problem(m, "no-device")["fix"], "A driver for the CPU works anywhere. Install PoCL.")
    bind(m, plug_in(m, "0000:00:02.0", INTEL, 0x9A49), "i915", 128)
    assert "apt" not in gpu_fix(m, "Install Mesa's rusticl.")


@case("native")
def intels_older_gpus(m):
    healthy(m, release=UBUNTU.format("noble"))
    plug_in(m, "0000:00:01.0", INTEL, 0x0416)  # Haswell, which no driver is for
    same(problems(m), [])
    uhd = plug_in(m, "0000:00:02.0", INTEL, 0x9B41)
    m.driver("libigdrcl")
    gpu_fix(m, "needs the kernel driver i915, and the GPU has none")
    bind(m, uhd, "i915", 128)
    assert "`" not in gpu_fix(m, "intel-opencl-icd-legacy1", "Gen8 to Gen11")
    same(problems(m, CLSHIM_HIDE="driver:igdrcl"), [])
    m.driver("libigdrcl_legacy1")
    assert "Install" not in gpu_fix(m, "libigdrcl_legacy1 is installed")


@case("native")
def an_instinct_is_a_gpu_and_an_npu_is_not(m):
    healthy(m)
    plug_in(m, "0000:00:0b.0", INTEL, 0x7D1D, kind=0x120000)
    same(problems(m), [])
    bind(m, plug_in(m, "0000:05:00.0", AMD, 0x74A1, kind=0x120000), "amdgpu", 128)
    gpu_fix(m, "1002:74a1", "ROCm")
    m.driver("libamdocl64")
    gpu_fix(m, "needs /dev/kfd", "Start it with `--device /dev/kfd", container="oci")


@case("native")
def a_raspberry_pi(m):
    healthy(m, CPU, DEBIAN_13)
    bind(m, m.mkdir(m.mounts["/sys"] / "devices/platform/vgem"), "vgem", 129)
    same(problems(m), [])
    bind(m, m.mkdir(m.mounts["/sys"] / "devices/platform/1002000000.v3d"), "v3d", 128)
    gpu_fix(m, "the v3d GPU", "apt install mesa-opencl-icd`. Then run the doctor again")
    library = rusticl(m)
    assert "`" not in gpu_fix(m, "does not offer it, even with v3d in RUSTICL_ENABLE")
    v3d = device("V3D", GPU, 0x14E4, True)
    m.script(library, platform("rusticl"), only_when("if RUSTICL_ENABLE", v3d))
    (m.vendors / "good.icd").unlink()
    follow(m, the_problem(m, "gpu-without-driver"))


@case("native")
def a_flatpak(m):
    healthy(m, CPU)
    m.environment["FLATPAK_ID"] = "org.example.App"
    node = bind(m, plug_in(m, "0000:03:00.0", AMD), "amdgpu", 128)
    library = rusticl(m, only_when("if RUSTICL_ENABLE", device("Radeon", GPU, AMD, pci=3)))
    gpu_fix(m, "Run `flatpak override --user --env=RUSTICL_ENABLE=radeonsi org.example.App`. Tried")
    m.script(library, platform("rusticl"))
    fix = gpu_fix(m, "even with radeonsi", RUSTICL_ENABLE="radeonsi")
    same(re.findall("`(.*?)`", fix), ["flatpak update"])
    node.unlink()
    gpu_fix(m, "`flatpak override --user --device=dri org.example.App`")


@case("native", each=[(v, s) for v in ("nvidia", "amdgpu") for s in ("container", "SLURM_JOB_ID")])
def one_gpu_of_four(m, kernel_driver, sign):
    healthy(m, CPU)
    vendor, maker, name = (
        (AMD, amd, "amdocl64") if kernel_driver == "amdgpu" else (NVIDIA, cuda, "nvidia-opencl")
    )
    nodes = [
        bind(m, plug_in(m, f"0000:0{n}:00.0", vendor), kernel_driver, 128 + n) for n in range(4)
    ]
    m.write(m.mounts["/dev"] / ("kfd" if vendor == AMD else "nvidia-uvm"), "")
    if vendor == NVIDIA:
        shutil.rmtree(m.mounts["/dev"] / "dri")
        nodes = [m.write(m.mounts["/dev"] / f"nvidia{n}", "") for n in range(4)]
    library = m.driver(f"lib{name}", maker(device("ours", GPU, vendor, pci=2)))
    same([problem["code"] for problem in problems(m)], ["gpu-without-driver"] * 3)

    confined = {sign: "1", "through": PLAIN_USER}
    ours = nodes.pop(2)
    for node in nodes:
        node.unlink() if sign == "container" else node.chmod(0)
    same(problems(m, **confined), [])
    m.script(library, maker())
    assert "reboot" not in gpu_fix(m, "is installed", **confined)
    for node in (ours, *nodes):
        node.unlink(missing_ok=True)
    gpu_fix(m, "was given no GPU", "Start it with" if sign == "container" else "--gres", **confined)


@case("native")
def a_container_gets_nvidias_driver_from_the_host(m):
    healthy(m, CPU)
    bind(m, plug_in(m, "0000:01:00.0", NVIDIA), "nvidia")
    bind(m, plug_in(m, "0000:00:02.0", INTEL), "i915", 128).unlink()
    m.write(m.mounts["/dev"] / "nvidia3", "")
    assert "apt" not in gpu_fix(m, "NVIDIA_DRIVER_CAPABILITIES", container="podman")
    assert "NVIDIA_DRIVER" not in gpu_fix(m, "Start it with `--nv`", APPTAINER_NAME="image.sif")
    (m.mounts["/dev"] / "nvidia3").unlink()
    for problem in problems(m, KUBERNETES_SERVICE_HOST="set"):
        assert "`resources.limits`" in problem["fix"] and "--" not in problem["fix"], problem


@case("native")
def a_snap_cannot_use_the_hosts_driver(m):
    healthy(m, CPU, "ID=ubuntu-core")
    bind(m, plug_in(m, "0000:03:00.0", AMD), "amdgpu", 128)
    assert "Install" not in gpu_fix(m, "This snap", "cannot use the host's", SNAP_NAME="darktable")
    m.write(m.mounts["/etc"] / "os-release", UBUNTU.format("noble"))
    assert "snap" not in gpu_fix(m, "ROCm", SNAP_NAME="code")


@case("native")
def gpu_without_driver_in_wsl(m):
    healthy(m)
    m.write(m.mounts["/dev"] / "dxg", "")
    same(problems(m), [])
    m.driver("good", simple("good", CPU))
    gpu_fix(m, "WSL", "Install intel-opencl-icd")
    m.driver("libigdrcl")
    assert "apt" not in gpu_fix(m, "Update the graphics driver in Windows")


@case("native")
def docker_on_wsl(m):
    healthy(m, CPU)
    m.mounts["/proc/sys/kernel/osrelease"] = m.write("release", "6.6.87.2-microsoft-standard-WSL2")
    gpu_fix(m, "lacks /dev/dxg", "`--device /dev/dxg -v /usr/lib/wsl:", container="docker")
    m.write(m.mounts["/dev"] / "dxg", "")
    gpu_fix(m, "lacks /usr/lib/wsl", container="docker")


@case("native")
def what_stands_in_the_way_of_nvidias_driver(m):
    healthy(m)
    gpu = plug_in(m, "0000:01:00.0", NVIDIA)
    library = m.folder / "drivers/libnvidia-opencl.so.570.86.10"
    shutil.copy(m.built("mock"), library)
    m.script(library, "on load say no device here")
    m.register("nvidia", library)
    gpu_fix(m, "has none. That module is not loaded", "`sudo modprobe nvidia`", '"no device here"')
    version = m.write(m.mounts["/sys"] / "module/nvidia/version", "565.77\n")
    gpu_fix(m, "has none. That module is loaded")
    bind(m, gpu, "nvidia")
    gpu_fix(m, "library is release 570.86.10, but the kernel module that is loaded is 565.77.")
    version.write_text("570.86.10\n")
    gpu_fix(m, "needs /dev/nvidia-uvm, which is missing", "nvidia-modprobe")
    m.write(m.mounts["/dev"] / "nvidia-uvm", "")
    same(gpu_fix(m), "Driver nvidia is installed. See whether its release supports this GPU.")
    same(problems(m, CLSHIM_HIDE="driver:nvidia"), [])
    (gpu / "driver").unlink()
    bind(m, gpu, "nouveau", 128)
    gpu_fix(m, "needs the kernel driver nvidia, and the GPU has nouveau")


@case("native", each=[(0x1C03, "nouveau"), (0x2684, "zink")])
def mesas_word_for_a_geforce(m, id, word):
    healthy(m)
    bind(m, plug_in(m, "0000:01:00.0", NVIDIA, id), "nouveau", 128)
    rusticl(m, only_when("if RUSTICL_ENABLE", device("GeForce", GPU, NVIDIA, pci=1)))
    gpu_fix(m, f"Run `export RUSTICL_ENABLE={word}`. Tried")


@case("native")
def the_list_for_mesa_keeps_what_the_build_offers_unasked(m):
    healthy(m, CPU)
    bind(m, plug_in(m, "0000:00:02.0", INTEL, 0x9A49), "i915", 128)
    bind(m, plug_in(m, "0000:03:00.0", AMD), "amdgpu", 129)
    iris = only_when("if RUSTICL_ENABLE", device("Iris", GPU, INTEL, True, pci=0))
    rusticl(m, device("Radeon", GPU, AMD, pci=3), iris)
    gpu_fix(m, "`export RUSTICL_ENABLE=radeonsi,iris`. Tried")


@case("native")
def an_rx_580_under_rocm_5(m):
    healthy(m, CPU)
    bind(m, plug_in(m, "0000:03:00.0", AMD, 0x67DF), "amdgpu", 128)
    card = device("gfx803", GPU, AMD, pci=3)
    m.driver("libamdocl64", amd(), only_when("if-unseen ROC_ENABLE_PRE_VEGA", card))
    follow(m, the_problem(m, "driver-variable", "`export ROC_ENABLE_PRE_VEGA=1`. Tried"))
    same(m.devices(), ["gfx803", "good"])
