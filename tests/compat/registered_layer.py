"""The layer that `clshim-enable on` registers, under the Khronos loader and a scratch /etc."""

import os
import shutil

from harness import CPU, Skip, case, needs, same, simple
from harness.installed import ENABLE, install_in_namespace

from .loaders import given_path


def khronos_machine(m):
    """Gives the loader and /etc. The machine's config leaves only the CPU."""
    loader = shutil.copy(given_path("COMPAT_KHRONOS") / "libOpenCL.so.1", m.mkdir("khronos"))
    etc = install_in_namespace(m)
    m.environment.update(OCL_ICD_VENDORS=None, CLSHIM_CONFIG=None)
    for name, *kind in [("gpu",), ("cpu", CPU)]:
        m.write(etc / f"OpenCL/vendors/{name}.icd", str(m.mock(name, simple(name, *kind))))
    m.write(etc / "clshim.conf", "only = cpu\n")
    return loader, etc


@case("native")
def the_khronos_loader_follows_the_rules_while_clshim_is_on(m):
    loader, _ = khronos_machine(m)
    before = m.run("any_loader", loader)
    same(sorted(before.devices), ["cpu", "gpu"])
    m.run(ENABLE, "on")
    after = m.run("any_loader", loader)
    same((after.devices, after.err), (["cpu"], ""))
    status = m.run(ENABLE, "status", LD_LIBRARY_PATH=m.folder / "khronos")
    assert f"  {loader} takes the layer." in status.lines, status
    m.run(ENABLE, "off")
    same(m.run("any_loader", loader), before)


@case("native")
def a_layer_for_another_architecture_is_skipped_in_silence(m):
    foreign = m.folder / "32/libclshim-layer.so"
    m.run("cc", "-m32", "-shared", "-nostdlib", m.write("32/empty.c", ""), "-o", foreign)
    loader, etc = khronos_machine(m)
    before = m.run("any_loader", loader)
    m.write(etc / "OpenCL/layers/00-clshim-010300.lay", f"{foreign}\n")
    same(m.run("any_loader", loader), before)
    m.run(ENABLE, "on")
    after = m.run("any_loader", loader)
    same((after.devices, after.err), (["cpu"], ""))


@case("native")
def in_a_setuid_program_the_layer_takes_only_the_machines_config(m):
    needs("setpriv")
    if os.geteuid() or os.statvfs(m.folder).f_flag & os.ST_NOSUID:
        raise Skip("a setuid program cannot be made here")
    loader, _ = khronos_machine(m)
    m.run(ENABLE, "on")
    m.folder.chmod(0o755)
    program = m.write("setuid", m.program("any_loader").read_bytes())
    program.chmod(0o4755)
    m.write(m.user_config, "only = gpu\n")
    m.journal()
    user = ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"]
    result = m.run(program, loader, through=user, CLSHIM_ONLY="gpu", CLSHIM_LAYER="off")
    same((result.lines[0], result.devices, result.err), ("clshim", ["cpu"], ""))
    same(len({process for process, _, _ in m.journal()}), 1)
    assert not m.cache.exists()
