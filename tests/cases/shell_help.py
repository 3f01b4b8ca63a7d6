"""Bash completion."""

import os

from harness import case, needs, same, simple
from harness.installed import make

# What is typed, and what the Tab key adds.
COMPLETIONS = [
    ("clshim-run --pre", "fer "),
    ("clshim-run --prefer rus", "ticl"),
    ("clshim-run --prefer=rus", "ticl"),
    ("clshim-run --prefer cpu,intel-dis", "crete"),
    ("clshim-run --prefer pci:03:00.0,rus", "ticl"),
    ("clshim-run --hide=name:x --only gpu+be", "st"),
    ("clshim-run --hide dup", "licate"),
    ("clshim-run --prefer dup", ""),
    ("clshim-run --hide be", ""),
    ("clshim-run --only plat", "form:"),
    ("clshim-run --only name:rus", ""),
    ("clshim-run --only cpu clshim-li", "st "),
    ("clshim-run -- clshim-li", "st "),
    ("clshim-run clinfo --prefer rus", ""),
    ("clshim-run clinfo vend", "ors/"),
    ("clshim-run --exp", "lain "),
    ("clshim-run --explain clshim-li", "st "),
    ("clshim-list --rep", "ort "),
    ("clshim-list --set", "tings "),
    ("clshim-list --doc", "tor "),
    ("clshim-list --te", "st "),
    ("clshim-list --json --hide dup", "licate"),
    ("clshim-list --only=cpu,rus", "ticl"),
    ("clshim-list --app clshim-r", "un "),
    ("clshim-set --sys", "tem "),
    ("clshim-set --app clshim-r", "un "),
    ("clshim-set --app only pre", "fer "),
    ("clshim-set --unset hi", "de "),
    ("clshim-set --unset hide dup", ""),
    ("clshim-set --system hide cpu,dup", "licate"),
    ("clshim-set lay", "er "),
    ("clshim-set layer of", "f "),
    ("clshim-set log de", "bug "),
    ("clshim-set search vend", "ors/"),
    ("clshim-enable st", "atus "),
    ("clshim-enable --root vend", "ors/"),
]


@case("native")
def bash_completes_options_and_selectors(m):
    needs("bash", "setsid")
    make(m, "install", DESTDIR=m.folder, PREFIX="/tree")
    m.driver("untouched", simple("untouched"))
    # A real shell's line editor: Tab completes, then Ctrl-A and Ctrl-E turn the line into an echo.
    keys = "".join(f"{typed}\t\x01echo '\x05'\n" for typed, _ in COMPLETIONS)
    script = m.folder / "tree/share/bash-completion/completions/clshim-run"
    shell = 'exec setsid -w bash --rcfile "$1" -i <"$2"'
    path = f"{m.folder}/tree/bin:{os.environ['PATH']}"
    result = m.run("sh", "-c", shell, "-", script, m.write("keys", keys), PATH=path, TERM="dumb")
    same(result.lines, [typed + added for typed, added in COMPLETIONS])
    same(m.journal(), [])
