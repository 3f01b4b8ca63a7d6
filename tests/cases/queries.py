"""After start-up: queries take no lock, follow the driver, and take no answer back."""

from harness import CPU, case, device, platform, same, simple

PROBING = ["on", "off"]
EVERY = "devices=0,0xffffffff"


def hotplugged(m, name, **more):
    """A device, and the client's commands that add and remove it."""
    path = m.text(m.folder / name)
    return device(name, more=[f"present-with {path}"], **more), f"create={path}", f"remove={path}"


@case(each=PROBING)
def an_error_is_passed_on_and_not_kept(m, probe):
    m.driver("a", "in-program devices-error -5 3", simple("a"))  # start-up meets two of them
    same(m.ask(EVERY, EVERY, CLSHIM_PROBE=probe).lines, ["error -5", "a"])


@case(each=PROBING)
def one_error_during_start_up_hides_nothing(m, probe):
    m.driver("a", "in-probe platforms-error -5", "devices-error -5 1", simple("a"))
    same(m.devices(CLSHIM_ONLY="gpu", CLSHIM_PROBE=probe), ["a"])


@case(each=PROBING)
def devices_come_and_go_under_the_rules(m, probe):
    card, add_card, remove_card = hotplugged(m, "card")
    secret, add_secret, _ = hotplugged(m, "secret")
    m.driver("a", platform("a", device("cpu", CPU), card, secret))
    commands = [EVERY, add_card, add_secret, EVERY, "select=gpu", remove_card, EVERY]
    result = m.ask(*commands, CLSHIM_HIDE="name:secret", CLSHIM_PROBE=probe)
    same(result.rows, [["cpu"], ["card", "cpu"], ["card"], ["cpu"]])


@case()
def a_device_once_given_stays_when_a_better_one_comes(m):
    card, add_card, _ = hotplugged(m, "card")
    m.driver("a", platform("a", device("cpu", CPU), card))
    same(m.ask(EVERY, add_card, EVERY, CLSHIM_ONLY="best").rows, [["cpu"], ["card", "cpu"]])


@case()
def a_device_once_hidden_stays_so_when_the_better_one_goes(m):
    card, add_card, remove_card = hotplugged(m, "card")
    m.driver("a", platform("a", device("cpu", CPU), card))
    result = m.ask(add_card, EVERY, remove_card, EVERY, CLSHIM_ONLY="best", CLSHIM_PROBE="off")
    same(result.lines, ["card", "error -1"])


@case("linux")
def a_new_device_and_hide_duplicate_take_nothing_back(m):
    late, add, _ = hotplugged(m, "through b", pci=3)
    m.driver("a", platform("a", device("through a", pci=3)))
    m.driver("b", platform("b", late, device("other", pci=4)))
    rules = dict(CLSHIM_HIDE="duplicate", CLSHIM_PREFER="name:through?b")
    first, _, again, selected = m.ask(EVERY, add, "devices=1,4", EVERY, "select=gpu", **rules).rows
    same((first, again, "through a" in selected), (["through a"], ["through a"], True))


@case("linux", "tsan")
def a_fork_while_another_thread_lists(m):
    m.driver("a", simple("a"))
    same(m.run("guest", "fork-while-listing").lines[0], "30 of 30 children have a device")


@case("glibc", "tsan")
def a_plugins_constructor_lists_while_a_thread_does(m):
    needs_the_linker = ["in-program on devices sleep 200", "in-program on devices open libm.so.6"]
    m.driver("a", *needs_the_linker, simple("a"))
    result = m.run("guest", "constructor", m.built("late_caller"), EARLY=1, SLOWLY=1, timeout=25)
    same((result.lines[0], result.lines[2]), ("the thread got 0", "old handle: a"))


@case("suite", "tsan")
def threads_list_while_devices_change(m):
    card, add_card, remove_card = hotplugged(m, "card", type=CPU)
    m.driver("a", platform("a", device("gpu"), card))
    same(m.ask("race", add_card, "race", remove_card, "race").rows, [["gpu"] * 64] * 3)


@case("linux", each=[("libpocl", "in-program"), ("other", "")])
def threads_wait_for_a_slow_first_listing(m, name, where):
    """If the driver is known to need that, or its probe was as slow."""
    m.driver(name, "fragile", f"{where} on devices sleep 2600".strip(), simple("a"))
    same(m.ask("race").rows, [["a"] * 64])
