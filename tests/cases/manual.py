"""The Markdown files: each relative link must lead to a file, and each anchor to a heading."""

import re

from harness import ROOT, case, same


def without_code_blocks(page):
    return re.sub(r"(?ms)^ *```.*?^ *```", "", page.read_text())


def anchors(page):
    """The anchors that GitHub gives to the page's headings."""
    headings = re.findall(r"(?m)^#+ +(.*)", without_code_blocks(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def relative_links(page):
    prose = re.sub(r"`[^`\n]*`", "", without_code_blocks(page))
    return [link for link in re.findall(r"\]\(([^)]*)\)", prose) if not re.match(r"\w+:", link)]


def broken_links(page):
    broken = []
    for link in relative_links(page):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(f"{page.name}: {link}")
    return broken


@case("native")
def every_link_in_the_manual_resolves(m):
    pages = [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")]
    assert relative_links(ROOT / "README.md")
    same([link for page in pages for link in broken_links(page)], [])


@case("native")
def the_link_check_finds_a_missing_file_or_heading(m):
    m.write("other.md", "# The `[app]` section\n```sh\n# comment\n```\n")
    good = "[a](other.md#the-app-section) [b](#top) `f[0](x)`"
    bad = ["gone.md", "other.md#comment", "#bottom"]
    page = m.write("page.md", f"# Top\n{good}\n" + "".join(f"[two\nlines]({b})\n" for b in bad))
    same(broken_links(page), [f"page.md: {link}" for link in bad])
