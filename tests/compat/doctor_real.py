"""The drivers of Debian 13 and sid, broken. A user who obeys the doctor gets the card first."""

import re
import subprocess
from pathlib import Path

from harness import Skip, case, needs, same
from harness.doctor import cure, follow, obey, on_gpus, problems, the_problem

RADEONS = "raphael@0e:00.0 navi21@03:00.0"


@case(
    "real",
    each=[
        "ROCR_VISIBLE_DEVICES=9",
        "ROCR_VISIBLE_DEVICES=",
        "HSA_OVERRIDE_GFX_VERSION=gfx1030",
        "GPU_DEVICE_ORDINAL=9",
        "GPU_DEVICE_ORDINAL=9 ROCR_VISIBLE_DEVICES=9",
    ],
)
def variables_that_cost_rocm_its_devices(m, settings):
    on_gpus(m, RADEONS, "trixie", ["amdocl64"])
    variables = dict(setting.split("=") for setting in settings.split())
    m.environment.update(variables, GPU_MAX_ALLOC_PERCENT="100")
    same(cure(m, *variables), ["gfx1030", "gfx1036"])
    same(m.environment["GPU_MAX_ALLOC_PERCENT"], "100")


@case("real")
def the_legacy_driver_is_registered_behind_the_card(m):
    on_gpus(m, "uhd630@00:02.0 a770@03:00.0", "sid", ["intel"])
    first, second = cure(m, "libigdrcl_legacy1.so")
    assert "A770" in first and "UHD Graphics 630" in second, (first, second)


@case("real", each=[None, "llvmpipe", "iris"])
def one_list_enables_both_of_mesas_drivers(m, enabled):
    on_gpus(m, "tgl@00:02.0 navi21@03:00.0", "trixie", ["rusticl"])
    for name in ("libamdocl64.so", "libMesaOpenCL.so.1"):
        m.mounts[f"/usr/lib/x86_64-linux-gnu/{name}"] = "/dev/null"
    m.environment["RUSTICL_ENABLE"] = enabled
    devices = cure(m, "RUSTICL_ENABLE")
    assert "navi21" in devices[0] and "TGL" in devices[1], devices
    same(len(devices), 3 if enabled == "llvmpipe" else 2)


@case("real")
def rocms_own_words_are_quoted(m):
    on_gpus(m, "rembrandt-rev0@0e:00.0", "trixie", ["amdocl64"])
    first = problems(m)[0]
    assert first["code"] == "driver-crashed" and "HwlConvertChipFamily" in first["message"], first


@case(
    "real",
    each=[("closed", "/dev/kfd is not accessible"), ("missing", "/dev/kfd, which is missing")],
)
def rocm_without_its_node(m, fault, cause):
    sim = on_gpus(m, RADEONS, "trixie", ["amdocl64"])
    sim.close("kfd") if fault == "closed" else (sim.dev / "kfd").unlink()
    found = problems(m)
    assert cause in str(found[0]), found


@case("real", each=["navi21@03:00.0 polaris10@0e:00.0", "polaris10@03:00.0 navi21@0e:00.0"])
def one_command_keeps_rocm_off_the_card_that_crashes_it(m, gpus):
    on_gpus(m, gpus, "sid", ["amdocl64"])
    polaris = re.search(r"polaris10@(\S+)", gpus).group(1)
    m.run("clshim-set", "hide", f"pci:{polaris}")
    assert "gfx1030" not in m.run("client", "list", status=None).devices
    crash = the_problem(m, "driver-crashed", f"leaves out the AMD GPU 1002:67df at 0000:{polaris}")
    (command,) = re.findall("`(.*?)`", crash["fix"])
    assert "clshim-set env ROCR_VISIBLE_DEVICES=" in command, command
    m.run("sh", "-c", command)
    same(m.devices(), ["gfx1030"])
    same(problems(m), [])


@case("real")
def mesa_takes_the_card_that_crashes_rocm(m):
    on_gpus(m, "navi21@03:00.0 polaris10@0e:00.0", "sid", ["amdocl64", "rusticl"])
    devices = cure(m, "leaves out the AMD GPU 1002:67df")
    assert devices[0] == "gfx1030" and any("polaris10" in name for name in devices), devices


@case("real", each=["prefer", "only"])
def a_rule_that_asks_for_rusticl_gets_it_enabled(m, key):
    on_gpus(m, "navi21@03:00.0", "trixie", ["amdocl64", "rusticl"])
    m.run("clshim-set", key, "rusticl")
    problem = the_problem(m, "unmatched-rule", "clshim-set env RUSTICL_ENABLE=radeonsi`. Tried")
    follow(m, problem)
    assert "radeonsi, navi21" in m.devices()[0]


@case("real")
def a_programs_cxx_library_is_too_old_for_rocm(m):
    """Debian 12's library stands for the one that a program was shipped with."""
    needs("cc", "ldd")
    old = Path("/usr/lib/x86_64-linux-gnu/libstdc++.so.6").read_bytes()
    if b"GLIBCXX_3.4.32" in old:
        raise Skip("this machine's libstdc++ is new enough for sid's ROCm")
    own = m.write("app/lib/libstdc++.so.6", old)
    source = m.write(
        "main.c",
        "int clGetPlatformIDs(unsigned, void *, unsigned *);"
        "int main(void) { unsigned count; return clGetPlatformIDs(0, 0, &count) != 0; }",
    )
    program, rpath = m.folder / "app/editor", "-Wl,--disable-new-dtags,-rpath,$ORIGIN/lib"
    subprocess.run(["cc", source, "-o", program, m.library, rpath], check=True)
    on_gpus(m, "navi21@03:00.0", "sid", ["amdocl64"])
    m.run(program, status=1)
    (problem,) = m.report("--doctor", "--app", program, status=1)["problems"]
    assert f"its own {own}, and driver amdocl64 fails" in problem["message"], problem
    m.run("sh", "-c", re.search("`(.*?)`", problem["fix"]).group(1))


@case("real")
def a_mask_in_the_environment_must_be_removed_there(m):
    on_gpus(m, "navi21@03:00.0 polaris10@0e:00.0", "sid", ["amdocl64"])
    m.environment["ROCR_VISIBLE_DEVICES"] = "1,0"
    fix = problems(m)[0]["fix"]
    assert "=0` and `unset ROCR_VISIBLE_DEVICES`. Your environment wins" in fix, fix
    obey(m, fix)
    same(m.devices(), ["gfx1030"])
