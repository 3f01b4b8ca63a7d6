"""piglit's API tests on PoCL: what passes under the system's loader must pass under clshim."""

import re

from harness import Skip, case, same
from harness.targets import BUILD

from .loaders import (
    PLATFORM_NAMES,
    logged_platforms,
    under_clshim,
    under_system_loader,
    use_drivers,
)

PIGLIT = BUILD / "piglit"


def verdict(result):
    said = re.findall(r'^PIGLIT: \{"result": "(\w+)"', result.out, re.MULTILINE)
    return said[-1] if said and result.status >= 0 else f"exit {result.status}"


@case("real", each=sorted(path.name for path in PIGLIT.glob("bin/cl-*")) or [None])
def on_pocl(m, name):
    if not name:
        raise Skip("piglit is not unpacked; `make compat` does that")
    use_drivers(m, "pocl")
    m.environment["LD_LIBRARY_PATH"] = PIGLIT / "lib"
    program = PIGLIT / "bin" / name
    ours = under_clshim(m, program, CLSHIM_ONLY="driver:pocl", status=None)
    same(logged_platforms(ours), [PLATFORM_NAMES["pocl"]])
    theirs = under_system_loader(m, "pocl", program, status=None)
    if "pass" not in (verdict(ours), verdict(theirs)):
        raise Skip(f"{verdict(theirs)} under the system's loader, {verdict(ours)} under clshim")
    assert verdict(ours) == "pass", ours
