"""Too little memory, too much input, and a user who is not to be trusted."""

import os
import shutil
import subprocess

from harness import CPU, Skip, case, device, needs, platform, same, simple

CAPPED = ["prlimit", f"--as={256 << 20}"]


@case("native", each=["off", "cold", "warm"], slow=True)
def each_allocation_may_fail(m, probe):
    m.write(f"{m.driver('a')}.mock", platform("a", device("hidden"), device("b", CPU)) + "\n")
    m.write(f"{m.driver('z')}.mock", "icd2\n" + simple("a") + "\n")
    m.config("hide = name:hidden\nprefer = gpu\n[driver z]\npriority = 1")
    variables = dict(CLSHIM_PROBE="off" if probe == "off" else None)
    correct, errors = "a;b;b;a;", 0
    same(m.run("starved", 0, **variables).lines[:2], [correct] * 2)
    for number in range(1, 5000):
        if probe == "cold":
            shutil.rmtree(m.cache, ignore_errors=True)
        first, second, end = m.run("starved", number, **variables).lines
        assert first == correct or correct.startswith(first.removesuffix("error -6")), first
        same(second, correct)
        errors += first != correct
        if end == "failed none":
            break
    assert end == "failed none" and errors > 100


@case(
    "native",
    each=[
        ("junk lines", b"x\n"),
        ("unknown keys", b"x=\n"),
        ("bad selectors", b"prefer=" + b"x," * 2000 + b"\n"),
        ("repeated keys", b"prefer=arm\n"),
        ("long lists", b"prefer=" + b"arm," * 1000 + b"\n"),
        ("sections", b"[app x]\nlog=off\n"),
        ("searches", b"search=" + b"x," * 2000 + b"\n"),
        ("expansions", b"search=" + b"${BIG}," * 500 + b"\n"),
    ],
)
def a_full_config_of_anything_fits_in_memory(m, _, line):
    m.driver("a", simple("a"))
    m.driver("b", simple("b"))
    last = b"[app *]\nhide = name:a\n"
    m.config(line * ((2**20 - len(last)) // len(line)) + last)
    result = m.run("client", "list", through=CAPPED, BIG="x" * 100_000)
    same(result.devices, ["b"])
    assert result.err.count("\n") <= 21


@case("native")
def input_past_each_limit_is_refused(m):
    def refusal(**variables):
        result = m.run("client", "list", through=CAPPED, **variables)
        same(result.devices[:1], ["a"])
        return result.err

    m.driver("a", simple("a"))
    sparse = m.write("sparse", "")
    os.truncate(sparse, 1 << 36)
    (m.vendors / "sparse.icd").symlink_to(sparse)
    assert "larger than 1 MiB" in refusal(CLSHIM_CONFIG=sparse)
    assert "longer than 4 KiB" in refusal(CLSHIM_HIDE="gpu," * 20_000)
    assert "longer than 4 KiB" in refusal(CLSHIM_SEARCH="x:" * 20_000)
    m.config("".join(f"[driver d{number}]\npriority=1\n" for number in range(30_000)))
    assert "more than 512 [driver] sections" in refusal()
    m.config("")
    for number in range(5000):
        m.write(f"vendors/x{number}.icd", f"libmissing{number}.so")
    assert "more than 512 drivers" in refusal()


@case("native", slow=True)
def the_stated_limits_are_reached_and_held(m):
    m.driver("a", platform("a", *(device(f"d{number}") for number in range(600))))
    same(len(m.devices(through=CAPPED)), 512)
    m.driver("a", *(platform(f"p{number}") for number in range(600)))
    same(len(m.ask("list", through=CAPPED).lines), 512)
    for number in range(256):
        m.driver("a" if number == 0 else f"d{number}", simple(f"d{number}"))
    same(len(m.devices()), 256)


@case("native")
def a_setuid_program_loads_nothing_that_the_user_names(m):
    needs("cc", "setpriv")
    if os.geteuid():
        raise Skip("only root can make a setuid program for another user")
    if os.statvfs(m.folder).f_flag & os.ST_NOSUID:
        raise Skip("the scratch folder is mounted nosuid")
    m.folder.chmod(0o755)
    library = shutil.copytree(m.library.parent, m.folder / "lib", symlinks=True)
    program, tool = m.folder / "client", m.folder / "clshim-list"
    objects = m.target.folder / "obj/tests/programs/client.o"
    link = ["cc", objects, library / "libOpenCL.so.1", f"-Wl,-rpath,{library}", "-o", program]
    subprocess.run(link, check=True)
    shutil.copy(m.program("clshim-list"), tool)

    etc = m.mount_etc()
    for name in "ab":
        m.write(etc / f"OpenCL/vendors/{name}.icd", str(m.mock(name, simple(name))))
    variables = "env = A=system\nenv = B=${PLANTED}\n[app python*]\nenv = C=parent\n"
    m.write(etc / "clshim.conf", f"prefer = name:b\n{variables}[driver x]\nlibrary = ${{PLANTED}}")
    m.write(library / "clshim.conf", "only = name:planted")
    planted = m.driver("planted", simple("planted"))
    m.write(m.user_config, f"prefer = name:a\nenv = D=user\n[driver y]\nlibrary = {planted}")
    layer = m.write("layers/a.so", m.built("layer-a").read_bytes())
    m.write("layers/a.lay", str(layer))
    m.environment.update(
        PLANTED=planted,
        CLSHIM_LOG_FILE=m.folder / "log",
        CLSHIM_HIDE="gup",
        OCL_ICD_FILENAMES=planted,
        OPENCL_VENDOR_PATH=m.vendors,
        CLSHIM_SEARCH=m.vendors,
        CLSHIM_PREFER="name:a",
        OPENCL_LAYERS=layer,
        OPENCL_LAYER_PATH=layer.parent,
    )
    nobody = dict(through=["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"])
    assert "planted" in m.run(program, "list", **nobody).devices

    program.chmod(0o4755)
    tool.chmod(0o4755)
    asked = [f"variable={name}" for name in "ABCD"]
    result = m.run(program, "flush", *asked, CLSHIM_CONFIG=None, **nobody)
    same(result.lines[1:], ["system", "unset", "unset", "unset"])
    for config in (None, m.user_config):
        m.journal()
        result = m.run(program, "list", CLSHIM_CONFIG=config, **nobody)
        same((result.lines, result.err), (["b\tb", "a\ta"], ""))
        journal = m.journal()
        same(({name for _, name, _ in journal}, len({e[0] for e in journal})), ({"a", "b"}, 1))
    assert not m.cache.exists() and not (m.folder / "log").exists()
    assert "ignored-variable: CLSHIM_PREFER" in m.run(tool, "--doctor", status=1, **nobody).out
