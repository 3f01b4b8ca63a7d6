"""The `env` setting: variables for the drivers."""

import json

from cases.programs import listed
from cases.real_drivers import real
from harness import case, needs, same, simple
from harness.explanation import processes_in


def switched_driver(m):
    """Driver b has a platform only while CURE is set."""
    m.driver("a", simple("a"))
    m.driver("b", *(f"if CURE {line}" for line in simple("b").splitlines()))


def values(m, *names, **variables):
    return m.ask("flush", *(f"variable={name}" for name in names), **variables).lines[1:]


def env_lines(m, *options, **variables):
    lines = m.report("--settings", *options, **variables)["settings"]["lines"]
    return [(line["value"], line["state"]) for line in lines if line["key"] == "env"]


@case()
def a_driver_gets_the_variable_in_programs_and_in_tools(m):
    switched_driver(m)
    same((m.devices(), listed(m)), (["a"], ["a"]))
    m.config("env = CURE=1")
    same((m.devices(), listed(m)), (["a", "b"], ["a", "b"]))
    m.config("[app client]\nenv = CURE=1")
    same((m.devices(), listed(m, "--app", "client"), listed(m)), (["a", "b"], ["a", "b"], ["a"]))


@case()
def the_probe_gets_the_variable(m):
    m.driver("a", simple("a"))
    m.driver("b", simple("b"), "if POISON on load crash")
    same(m.devices(), ["a", "b"])
    m.config("env = POISON=1")
    same(m.run("client", "list").devices, ["a"])


@case()
def lines_add_up_and_for_one_name_the_strongest_wins(m):
    m.driver("a", simple("a"))
    m.config(
        "env = A=top\nenv = B=top\nenv = C=top\n"
        "[app client]\nenv = B=app\nenv = C=app\n[app other]\nenv = A=other\nenv = D=${UNSET}"
    )
    same(values(m, *"ABCD", C="own"), ["top", "app", "own", "unset"])
    same(
        env_lines(m, "--app", "client", C="own"),
        [
            ("D=${UNSET}", "other-program"),
            ("A=other", "other-program"),
            ("C=own", "in-force"),
            ("C=app", "overridden"),
            ("B=app", "in-force"),
            ("C=top", "overridden"),
            ("B=top", "overridden"),
            ("A=top", "in-force"),
        ],
    )


@case("native")
def an_empty_value_is_a_value(m):
    m.driver("a", simple("a"))
    m.config("env = A=\nenv = B=1")
    same(m.ask("flush", "variable=A", "variable=B", B="").out.split("\n")[1:], ["", "", ""])


SPELLINGS = [
    ("env = A=x y", "x y"),
    ('env = A="x # y"', "x # y"),
    ("env = 'A=x'  # why", "x"),
    ("ENV=A = x=y,z", "x=y,z"),
    ("env = A=${B}/c", "b/c"),
]


@case(each=SPELLINGS)
def a_value_as_users_type_it(m, line, value):
    m.driver("a", simple("a"))
    m.config(line)
    same(values(m, "A", B="b"), [value])


BAD_LINES = [
    ("RUSTICL_ENABLE", 'expected NAME=VALUE, not "RUSTICL_ENABLE"'),
    ("=1", '"" is not a variable\'s name'),
    ("export A=1", '"export A" is not a variable\'s name'),
    ("1A=1", '"1A" is not a variable\'s name'),
    ("LD_PRELOAD=x", "LD_PRELOAD is refused"),
    ("clshim_probe=off", "clshim_probe is refused"),
]


@case("native", each=BAD_LINES)
def a_bad_line_is_named_and_the_rest_applies(m, value, message):
    m.driver("a", simple("a"))
    path = m.config(f"env = {value}\nenv = GOOD=1")
    result = m.run("client", "flush", "variable=GOOD", "variable=LD_PRELOAD")
    same(result.lines[1], "1")
    assert f"{path}:1: {message}" in result.err and result.lines[2] != "x", result
    assert message in m.run("clshim-set", "env", value, status=2).err


@case()
def clshim_follows_a_variable_that_it_sets(m):
    m.driver("a", simple("a"))
    m.driver("b", simple("b"))
    m.config("only = local-rank\nenv = LOCAL_RANK=1")
    same(m.devices(), ["b"])


@case()
def children_inherit_the_variable(m):
    m.needs_to_start_programs()
    switched_driver(m)
    m.config("env = CURE=1")
    child = m.program("client")
    commands = ["flush", f"remove={m.text(m.folder / 'clshim.conf')}", f"start={m.text(child)}"]
    same(m.run("client", *commands).devices[-2:], ["a", "b"])


@case("native")
def the_array_that_another_thread_may_be_reading_is_left_alone(m):
    needs("cc")
    m.driver("a", simple("a"))
    m.config("\n".join(f"env = V{i}=1" for i in range(100)))
    source = """
        #include <stdlib.h>
        #include <string.h>
        extern char **environ;
        int clGetPlatformIDs(int, void *, int *);
        int main(void) {
            setenv("OWN", "1", 1); /* from here on, the C library would reallocate the array */
            char **old = environ, *copy[1000];
            int count = 0, platforms;
            do copy[count] = old[count]; while (old[count++]);
            clGetPlatformIDs(0, 0, &platforms);
            int changed = memcmp(copy, old, count * sizeof *copy);
            setenv("LATER", "1", 1);
            return changed || !getenv("V99") || !getenv("OWN") || !getenv("LATER");
        }"""
    m.run("cc", m.write("a.c", source), m.library, "-o", "program")
    m.run("clshim-run", m.folder / "program")


@case("layer")
def the_layer_says_that_it_starts_too_late(m):
    switched_driver(m)
    path = m.config("env = CURE=1")
    result = m.run("client", "list", "variable=CURE")
    same(result.lines, ["a\ta", "unset"])
    assert f"{path}:1: env CURE is not set" in result.err, result
    same(m.devices(CURE=1), ["a", "b"])


@case("windows")
def an_elevated_process_takes_only_the_machines_variables(m):
    library = m.text(m.mock("a", simple("a")))
    m.write(m.bin / "clshim.conf", f"env = A=machine\n[driver a]\nlibrary = {library}")
    m.write(m.user_config, "env = A=user\nenv = B=user")
    same(values(m, "A", "B", CLSHIM_CONFIG=None), ["user", "user"])
    same(values(m, "A", "B", CLSHIM_CONFIG=None, FAKE_ELEVATED=1), ["machine", "unset"])


@case()
def clshim_set_changes_one_name_and_leaves_the_others(m):
    switched_driver(m)
    m.config("env = A=1  # why\nenv = AB=2\n")
    text = (m.folder / "clshim.conf").read_text
    m.run("clshim-set", "env", "A=x y")
    m.run("clshim-set", "prefer", "name:b")
    assert " get b (" in m.run("clshim-set", "env", "CURE=1").out
    same(text(), "env = A=x y  # why\nenv = AB=2\nprefer = name:b\nenv = CURE=1\n")
    assert "Removed env = AB=2" in m.run("clshim-set", "--unset", "env", "AB").out
    assert "There is no env AB" in m.run("clshim-set", "--unset", "env", "AB").out
    same(text(), "env = A=x y  # why\nprefer = name:b\nenv = CURE=1\n")
    assert "A=0 overrides this" in m.run("clshim-set", "env", "A=3", A=0).err
    m.run("clshim-set", "--unset", "env", status=2)


@case("native")
def clshim_set_keeps_any_value_whole(m):
    m.driver("a", simple("a"))
    for value in ("x # y", "it's", 'a "b" c', "a;b"):
        m.config("env = A='old'  # why\n")
        m.run("clshim-set", "env", f"A={value}")
        same(values(m, "A"), [value])


@case("native")
def explain_says_which_variables_were_set(m):
    m.driver("a", simple("a"))
    path = m.config("env = A=1\nenv = B=1")
    (process,) = processes_in(m.run("clshim-run", "--explain", m.program("client"), "list", B=2))
    expected = [f"A=1 is set by {path}:1", f"B is already set, so {path}:2 does not change it"]
    same(process["env"], expected)


@case()
def the_report_shows_only_values_that_are_known_to_be_harmless(m):
    m.driver("a", simple("a"))
    m.config("env = RUSTICL_ENABLE=iris\n[app other]\nenv = SDK_LOGIN=hunter2")
    text = m.run("clshim-list", "--report", status=None).out
    report = json.loads(text)
    shown = [line["value"] for line in report["settings"]["lines"] if line["key"] == "env"]
    same(shown, ["SDK_LOGIN=<left out>", "RUSTICL_ENABLE=iris"])
    same(report["variables"]["RUSTICL_ENABLE"], "iris")
    assert "hunter2" not in text


@case("real")
def rusticl_is_turned_on_by_the_config(m):
    real(m)
    del m.environment["RUSTICL_ENABLE"]
    m.config("only = rusticl\nenv = RUSTICL_ENABLE=llvmpipe")
    (name,) = m.devices()
    assert name.startswith("llvmpipe"), name
    report = m.run("clshim-list", "--report", status=None, GALLIUM_DRIVER="llvmpipe").out
    assert name in report and "$GALLIUM_DRIVER" not in report, report
