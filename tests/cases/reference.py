"""The reference in docs/ describes all that the product offers, and the man pages come from it."""

import json
import re
import shutil

from harness import AMD, GPU, ROOT, amd, case, device, needs, plug_in, same
from harness.installed import PAGES, TOOLS, VERSION, make


def quoted_in(text):
    return set(re.findall(r"`([^`\n]+)`", text))


def defined_in(page):
    """The first word of each term that has a table row of its own. A prefix keeps its colon."""
    cells = re.findall(r"(?m)^\|([^|]*)\|", (ROOT / "docs" / page).read_text())
    return {re.match(r"[^ :]*:?", term)[0] for term in quoted_in("\n".join(cells))}


def keys_in(value):
    if isinstance(value, list):
        return {key for item in value for key in keys_in(item)}
    if not isinstance(value, dict):
        return set()
    # The keys of these two are data: the names of variables, and labels for people.
    inner = [item for key, item in value.items() if key not in ("variables", "properties")]
    return {*value, *keys_in(inner)}


@case("native", "win64")
def the_reference_describes_every_option(m):
    for tool in TOOLS:
        is_script = tool == "clshim-enable" and not m.windows
        program = ROOT / "tools/enable/clshim-enable" if is_script else tool
        options = set(re.findall(r"(?<![\w-])--?[a-z][\w-]*", m.run(program, "--help").out))
        assert "--version" in options, options
        same((tool, options - defined_in(f"{tool}.md")), (tool, set()))


@case("native")
def the_reference_describes_every_key_and_selector(m):
    m.config("colour = red")
    [problem] = m.report("--settings")["problems"]
    keys = re.search(r"\w+(, \w+){10,}", problem["message"])[0].split(", ")
    selectors = m.run("clshim-list", "--selectors").lines
    # A word such as intel-dgfx is described by its two parts.
    words = [word for word in selectors if not re.fullmatch(r"\w+-\w+", word)]
    words += [word for word in selectors if word.split("-")[0] not in selectors]
    assert {"prefer", "local-rank", "pci:"} <= {*keys, *words}
    same({*keys, *words} - defined_in("configuration.md"), set())


@case("native")
def the_reference_describes_every_json_key(m):
    m.mount("/sys")
    plug_in(m, "0000:05:00.0", AMD)
    m.driver("amd", amd(*(device(name, GPU, AMD, pci=5) for name in "ab")))
    m.config("hide = name:b\ncolour = red")
    report = json.loads(m.run("clshim-list", "--report").out)
    keys = keys_in([report, m.report("--verbose", "--test"), m.report("--settings")])
    assert {"drm_position", "clock_mhz", "gflops", "fix", "properties"} <= keys, keys
    same(keys - quoted_in((ROOT / "docs/clshim-list.md").read_text()), set())


@case("native")
def the_man_pages_are_up_to_date(m):
    m.run(ROOT / "scripts/make-man-pages", "--check")


@case("native", each=["docs/configuration.md", "packaging/man/clshim-run.1"])
def a_stale_or_edited_man_page_is_noticed(m, changed):
    for folder in ("docs", "packaging/man", "scripts"):
        shutil.copytree(ROOT / folder, m.folder / folder)
    m.write(changed, (ROOT / changed).read_text() + "One more line.\n")
    result = m.run("sh", m.folder / "scripts/make-man-pages", "--check", status=1)
    assert "make man" in result.err, result


@case("native")
def the_installed_man_pages_format_without_warnings(m):
    needs("man", "groff")
    make(m, "install", DESTDIR=m.folder, PREFIX="/tree")
    shown = ""
    for page in PAGES:
        result = m.run("man", "--warnings", "-l", m.folder / "tree/share/man" / page, MANWIDTH=80)
        same(result.err, "")
        assert f"clshim {VERSION}" in result.out
        shown += result.out
    same(re.findall(r".*(?:`|\]\().*", shown), [])  # Markdown that was left unconverted
    assert "missing-library" in shown
