"""The source keeps its layers: no folder looks upward, and no files call each other."""

import re
import subprocess
from graphlib import TopologicalSorter

from harness import ROOT, case, needs

LAYERS = [
    ["src/base"],
    ["src/policy", "src/os", "src/api"],
    ["src/discovery", "src/dispatch"],
    ["src/driver", "src/probe", "src/settings"],
    ["src/startup"],
    ["src/view"],
    ["src/entry", "tools/system"],
    ["src/layer", "tools/common"],
    ["tools/doctor", "tools/enable", "tools/clshim-probe", "tools/run", "tools/set"],
    ["tools/list"],
]
# The library hands out its public functions' addresses; only the helper has its own getenv.
NOT_A_CALL = re.compile(r"cl[A-Z]|(secure_)?getenv$|\.")
HEIGHT = {folder: height for height, layer in enumerate(LAYERS) for folder in layer}


def folder_of(path):
    return "/".join(path.relative_to(ROOT).parts[:2])


@case("native")
def each_folder_includes_only_those_beneath_it(m):
    for path in [*(ROOT / "src").rglob("*.[ch]"), *(ROOT / "tools").rglob("*.[ch]")]:
        folder, text = folder_of(path), path.read_text()
        for name in re.findall(r'#include "(.*)"', text):
            (header,) = (
                top / name for top in (ROOT / "src", ROOT / "tools") if (top / name).exists()
            )
            other = folder_of(header)
            assert other == folder or HEIGHT[other] < HEIGHT[folder], f"{path} includes {name}"
            assert other != "src/entry" or folder.startswith("src/"), f"{path} includes {name}"
        assert folder in ("src/os", "tools/system") or "_WIN32" not in text, path


@case("native", "win64")
def no_files_call_each_other(m):
    """Neither directly nor round a longer loop, by what the compiler made of them."""
    nm, foreign = ("x86_64-w64-mingw32-nm", "posix") if m.windows else ("nm", "windows")
    needs(nm)
    sources = [p.relative_to(ROOT) for top in ("src", "tools") for p in (ROOT / top).rglob("*.c")]
    sources = [p for p in sources if foreign not in p.parts]
    command = [nm, "-AgP", *(source.with_suffix(".o") for source in sources)]
    symbols = subprocess.check_output(command, text=True, cwd=m.target.folder / "obj")
    homes, uses = {}, {}
    for file, name, kind, *_ in map(str.split, symbols.splitlines()):
        if kind == "U":
            uses.setdefault(file, set()).add(name)
        elif not NOT_A_CALL.match(name):
            homes.setdefault(name, set()).add(file)
    graph = {file: {h for name in used for h in homes.get(name, ())} for file, used in uses.items()}
    assert sum(map(len, graph.values())) > len(sources)
    TopologicalSorter(graph).prepare()
