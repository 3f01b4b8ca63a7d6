"""A fix that is a variable goes into the config, so that it lasts."""

from harness import AMD, CPU, GPU, case, device, only_when, platform, plug_in, same, simple
from harness.doctor import bind, follow, healthy, obey, problems, the_problem


def radeon_that_rusticl_could_drive(m):
    healthy(m, CPU)
    m.environment["CLSHIM_CONFIG"] = None
    bind(m, plug_in(m, "0000:03:00.0", AMD), "amdgpu", 128)
    card = only_when("if RUSTICL_ENABLE", device("Radeon", GPU, AMD, pci=3))
    m.driver("libRusticlOpenCL", platform("rusticl"), card)


@case("native")
def the_command_is_for_the_program_that_was_asked_about(m):
    radeon_that_rusticl_could_drive(m)
    (problem,) = m.report("--doctor", "--app", "it's mine")["problems"]
    assert "clshim-set --app 'it'\\''s mine' env RUSTICL_ENABLE=radeonsi`" in problem["fix"]
    obey(m, problem["fix"])
    same(m.report("--doctor", "--app", "it's mine")["problems"], [])
    same(m.devices(), ["good"])


@case("native")
def the_tool_goes_by_its_name_when_it_is_on_the_path(m):
    radeon_that_rusticl_could_drive(m)
    m.environment["PATH"] = [m.program("clshim-set").parent, m.environment["PATH"]]
    follow(m, the_problem(m, "gpu-without-driver", "`clshim-set env RUSTICL_ENABLE=radeonsi`."))
    same(m.devices(), ["Radeon", "good"])


@case("native", "windows", each=["", "--app client"])
def a_harmful_variable_is_taken_out_of_the_config(m, section):
    healthy(m, CPU)
    m.environment["CLSHIM_CONFIG"] = None
    m.driver("fussy", "if CUDA_VISIBLE_DEVICES platforms-error -1001", simple("card"))
    m.run("clshim-set", *section.split(), "env", "CUDA_VISIBLE_DEVICES=9")
    (problem,) = m.report("--doctor", "--app", "client")["problems"]
    assert "--unset env" in problem["fix"], problem
    obey(m, problem["fix"])
    same((problems(m), m.devices()), ([], ["card", "good"]))
