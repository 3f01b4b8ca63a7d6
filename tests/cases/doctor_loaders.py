"""clshim-list --doctor, on programs that would get another loader."""

import subprocess

from harness import CPU, case, needs, same, simple
from harness.doctor import follow, healthy, obey, the_problem, the_remark


@case("native")
def shadowed_loader(m):
    healthy(m)
    other = m.write("cuda/libOpenCL.so.1", m.built("mock").read_bytes())
    m.environment["LD_LIBRARY_PATH"] = [other.parent, m.library.parent]
    problem = the_problem(m, "shadowed-loader", f"order: {other}, {m.library} (clshim)")
    # This loader takes no layer, and enabling does not override LD_LIBRARY_PATH.
    assert "clshim-enable" not in problem["fix"], problem
    same(m.run("clshim-run", m.program("clshim-list"), "--doctor").lines[0][:11], "No problems")
    the_problem(m, "shadowed-loader", f"{m.layer} is registered, but", OPENCL_LAYERS=m.layer)
    follow(m, problem)


@case("windows")
def shadowed_dll(m):
    healthy(m)
    the_problem(m, "shadowed-loader", "system32\\OpenCL.dll", "copy", cwd=m.home)


@case("native")
def condas_loader_shadows_the_library_path(m):
    healthy(m)
    own = m.write("conda/lib/libOpenCL.so.1", m.built("mock").read_bytes())
    m.environment["CONDA_PREFIX"] = m.folder / "conda"
    the_problem(m, "shadowed-loader", f"order: {own}", f"`{m.program('clshim-run')} PROGRAM`")
    m.run("clshim-run", m.program("clshim-list"), "--doctor")


@case("native")
def a_program_whose_rpath_leads_to_another_loader(m):
    needs("cc", "ldd")
    healthy(m)
    own = m.write("env/lib/libOpenCL.so.1", m.built("mock").read_bytes())
    program = m.mkdir("env/bin") / "python"
    source = m.write("main.c", "int main(void) { return 0; }")
    rpath = "-Wl,--disable-new-dtags,-rpath,$ORIGIN/../lib"
    subprocess.run(["cc", source, "-o", program, rpath], check=True)
    (problem,) = m.report("--doctor", "--app", program, status=1)["problems"]
    assert f"its own loader, {own}" in problem["message"], problem
    same(problem["fix"], f"Start it as `{m.program('clshim-run')} {program}`.")
    m.run("clshim-run", m.program("clshim-list"), "--doctor", "--app", program)


@case("layer")
def whether_a_loader_takes_the_layer_is_tried(m):
    """ocl-icd 2.3.1 ignores a .lay file, and later ones read it."""
    healthy(m)
    m.driver("other", simple("other", CPU))
    m.environment.update(LD_LIBRARY_PATH=None, CLSHIM_PREFER="cpu", OPENCL_LAYERS=None)
    m.write(m.home / "clshim.lay", str(m.layer))
    if m.run("client", "without-layer", "list").devices[0] != "other":
        obey(m, the_problem(m, "shadowed-loader", "that loader ignores it", "Tried")["fix"])
    words = f"{m.layer} applies the rules", "`env` lines do not reach", "clshim-enable on"
    the_remark(m, "shadowed-loader", *words)
    same(m.devices(), ["other", "good"])
