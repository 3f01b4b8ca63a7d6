"""The layer that `clshim-enable on` registers, in a scratch root or with a scratch /etc."""

import shutil
from pathlib import Path

from harness import CPU, case, needs, same, simple
from harness.doctor import healthy
from harness.installed import ENABLE, SWITCH, System, install_in_namespace, system_loader

LAYER = "/usr/local/lib/clshim/libclshim-layer.so"


def enabled_system(m):
    system = System(m)
    system.install()
    system.enable("on")
    same(system.registered_layers(), [LAYER])
    return system


@case("native", each=["off", "uninstall", "off, after the switch was deleted"])
def the_registration_is_undone_by(m, way):
    system = enabled_system(m)
    if "deleted" in way:
        system.path(SWITCH).unlink()
    if way == "uninstall":
        system.install(goal="uninstall")
    else:
        system.enable("off")
    assert not system.path("/etc/OpenCL").exists()


@case("native")
def other_layers_and_other_copies_keep_their_registrations(m):
    system = enabled_system(m)
    m.write(system.path("/etc/OpenCL/layers/tracer.lay"), "libtracer.so\n")
    system.install("/opt/other")
    system.enable("on", prefix="/opt/other")
    system.install(goal="uninstall")
    same(system.registered_layers(), ["/opt/other/lib/clshim/libclshim-layer.so", "libtracer.so"])
    system.enable("off", prefix="/opt/other")
    same(system.registered_layers(), ["libtracer.so"])


@case("native", each=["is a file", "leads out of the root"])
def clshim_is_turned_on_without_the_layer_if_its_folder(m, fault):
    system, outside = System(m), m.mkdir("outside")
    system.install()
    kept = m.write(outside / "layers/00-clshim-other.lay", LAYER)
    if fault == "is a file":
        system.path("/etc/OpenCL").touch()
    else:
        system.path("/etc/OpenCL").symlink_to(outside)
    assert "the layer is not registered" in system.enable("on").err
    assert system.is_on()
    assert system.enable("status").lines[1].startswith("The layer is not registered")
    system.enable("off")
    same(list(kept.parent.iterdir()), [kept])


def two_drivers(m):
    m.driver("a", simple("a gpu"))
    m.driver("b", simple("a cpu", CPU))


def trials_in_status(m, **variables):
    result = m.run(ENABLE, "status", **variables)
    same(result.err, "")
    return [line.strip() for line in result.lines[2:]]


@case("native")
def status_says_what_programs_get_under_the_systems_loader(m):
    """ocl-icd 2.3.1 reads only OPENCL_LAYERS, and later ones read the registration too."""
    install_in_namespace(m)
    two_drivers(m)
    loader = system_loader()
    before = m.run("any_loader", loader)
    m.run(ENABLE, "on")
    after = m.run("any_loader", loader)
    same((after.devices, after.err), (before.devices, ""))
    verdict = {"clshim": "takes", "other": "ignores"}[after.lines[0]]
    same(trials_in_status(m), [f"{loader} {verdict} the layer."])
    named = trials_in_status(m, OPENCL_LAYERS="/opt/lib/clshim/libclshim-layer.so")
    same(named, [f"{loader} takes the layer."])
    assert "switched off" in trials_in_status(m, CLSHIM_LAYER="off")[0]
    assert "has no platform" in trials_in_status(m, OCL_ICD_VENDORS=m.mkdir("empty"))[0]
    m.driver("broken", "on platforms crash")
    assert "crashed" in trials_in_status(m)[0]


@case("native")
def status_finds_the_loaders_of_conda_environments(m):
    install_in_namespace(m)
    two_drivers(m)
    m.run(ENABLE, "on")
    loaders = [m.mkdir(f"{name}/lib") / "libOpenCL.so.1" for name in ("listed one", "active")]
    for loader in loaders:
        shutil.copy(system_loader(), loader)
    listed = [m.folder / name for name in ("listed one", "removed", "active")]
    m.write(m.home / ".conda/environments.txt", "".join(f"{path}\n" for path in listed[:2]))
    trials = trials_in_status(m, CONDA_PREFIX=listed[2])
    same([Path(line.rsplit(" ", 3)[0]) for line in trials], [system_loader(), *loaders])


@case("native")
def the_doctor_tries_the_loaders_that_programs_do_not_get_by_default(m):
    healthy(m)
    loader = system_loader().resolve()

    def remarks(**variables):
        found = m.report("--doctor", status=0, **variables)["remarks"]
        words = [(remark["code"], *remark["message"].split()[4:6]) for remark in found]
        return [(code, said) for code, path, said in words if Path(path).resolve() == loader]

    same(remarks(), [])
    same(remarks(OPENCL_LAYERS=m.layer), [("shadowed-loader", "takes")])
    m.write(m.home / "clshim.lay", str(m.layer))
    if m.run("any_loader", loader).lines[0] == "other":
        same(remarks(), [("layer-not-in-effect", "ignores")])
    else:
        same(remarks(), [("shadowed-loader", "takes")])


@case("native")
def the_doctor_offers_no_library_path_against_condas_loader(m):
    """This loader takes no layer, so `clshim-enable on` would not help either."""
    healthy(m)
    m.write("conda/lib/libOpenCL.so.1", m.built("mock").read_bytes())
    (problem,) = m.report("--doctor", CONDA_PREFIX=m.folder / "conda")["problems"]
    same(problem["fix"], f"Start it as `{m.program('clshim-run')} PROGRAM`.")


@case("native")
def under_clshim_the_registered_layer_is_never_opened(m):
    needs("strace")
    two_drivers(m)
    m.write(m.home / "00-clshim.lay", f"{m.layer}\n")

    def uses_of(name, *command, **variables):
        trace = m.folder / "trace"
        m.run(*command, through=["strace", "-f", "-e", "trace=%file", "-o", trace], **variables)
        return sum(name in line for line in trace.read_text().splitlines())

    assert uses_of("00-clshim.lay", "client", "list")
    same(uses_of(m.layer.name, "client", "list"), 0)
    assert uses_of(m.layer.name, "any_loader", system_loader(), OPENCL_LAYERS=m.layer)


@case("native")
def under_clshim_a_renamed_copy_of_the_layer_is_left_out(m):
    two_drivers(m)
    copy = shutil.copy(m.layer, m.folder / "renamed.so")
    result = m.run("client", "list", OPENCL_LAYERS=copy, CLSHIM_LOG="info")
    assert f"layer {copy} is left out: clshim applies the rules itself" in result.err, result
