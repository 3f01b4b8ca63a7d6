"""Reads what `clshim-list --report` wrote. The file is a stranger's, so each value is checked."""

import json
import re

FORMAT = 1
MOST_BYTES, MOST_TEXT, MOST_ITEMS = 16 << 20, 30000, 512


class BadReport(Exception):
    """The argument says what is wrong with it."""


class Optional:
    def __init__(self, shape):
        self.shape = shape


def hex_digits(least, most):
    return re.compile(f"[0-9a-f]{{{least},{most}}}")


# A shape is a type, a range, a pattern, a list of one shape, or an object's keys with theirs.
# Other keys are passed over, since a later release may add some to the same format.
UINT = range(1 << 32)
ADDRESS = re.compile(r"([0-9a-f]{4,8}:)?[0-9a-f]{2,8}:[0-9a-f]{2,8}\.[0-9a-f]{1,8}")
IDENTITY = dict(
    vendor_id=hex_digits(4, 8),
    device_id=hex_digits(4, 8),
    pci=Optional(ADDRESS),
    luid=Optional(hex_digits(16, 16)),
)
GPU = dict(
    IDENTITY,
    product=Optional(str),
    isa=Optional(re.compile(r"gfx[0-9]{1,4}[0-9a-f]{2}")),
    render_node=UINT,
    drives_screen=bool,
    nodes=Optional([str]),
    drm_position=Optional(UINT),
)
DEVICE = dict(
    IDENTITY,
    **dict.fromkeys(["name", "board_name", "vendor", "driver_version", "extensions"], str),
    **dict.fromkeys(["unified_memory", "double_precision", "available", "outside_type_all"], bool),
    type=UINT,
    compute_units=Optional(UINT),
    clock_mhz=Optional(UINT),
    uuid=Optional(re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")),
    memory_bytes=range(1 << 64),
)
PLATFORM = dict(name=str, vendor=str, version=str, suffix=str, devices=[DEVICE])
REGISTRATION = dict(
    type=str,
    name=str,
    library=str,
    vendor_id=Optional(IDENTITY["vendor_id"]),
    device_id=Optional(IDENTITY["device_id"]),
    luid=IDENTITY["luid"],
)
DRIVER = dict(
    path=Optional(str),
    registrations=[REGISTRATION],
    disabled=bool,
    priority=range(-(1 << 31) + 1, 1 << 31),
    filenames_entry=UINT,
    programs_own=bool,
    answers=dict(status=str, reason=str, soname=str, platforms=[PLATFORM]),
    messages=str,
)
REPORT = dict(
    system=dict(os=re.compile("linux|windows"), gpu_preference=UINT),
    settings=dict(lines=[dict(key=str, value=str, state=str)]),
    variables=dict,
    gpus=[GPU],
    drivers=[DRIVER],
    platforms=[dict(name=str, devices=[dict(name=str, kind=str, pci=Optional(str))])],
)


def is_text(value):
    """Such as C can hold, and UTF-8 can spell."""
    fits = type(value) is str and len(value) <= MOST_TEXT
    return fits and not re.search("[\0\ud800-\udfff]", value)


def fits(value, shape):
    if isinstance(shape, re.Pattern):
        return type(value) is str and shape.fullmatch(value)
    if isinstance(shape, range):
        return type(value) is int and value in shape
    if isinstance(shape, list):
        return type(value) is list and len(value) <= MOST_ITEMS
    if shape is str:
        return is_text(value)
    return type(value) is (dict if isinstance(shape, dict) else shape)


def check(value, shape, where):
    if isinstance(shape, Optional):
        if value is not None:
            check(value, shape.shape, where)
    elif value is None:
        raise BadReport(f"it is damaged: {where} is missing")
    elif not fits(value, shape):
        raise BadReport(f"it is damaged: {where} cannot be {json.dumps(value):.60}")
    elif isinstance(shape, list):
        for index, item in enumerate(value):
            check(item, shape[0], f"{where}[{index}]")
    elif isinstance(shape, dict):
        for key, inner in shape.items():
            check(value.setdefault(key, None), inner, f"{where}.{key}".lstrip("."))


def parse(content):
    """Takes bytes in UTF-8, or in the UTF-16 that PowerShell's > writes."""
    if len(content) > MOST_BYTES:
        raise BadReport(f"it is larger than {MOST_BYTES >> 20} MiB")
    try:
        report = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise BadReport(f"it is damaged, or is not JSON: {error}") from None
    number = report.get("format") if type(report) is dict else None
    if type(number) is not int or number < 1:
        raise BadReport("it has no format number, so it is not from `clshim-list --report`")
    if number > FORMAT:
        raise BadReport(f"its format is {number}, and this clshim knows up to {FORMAT}; update it")
    check(report, REPORT, "")
    for index, driver in enumerate(report["drivers"]):
        if not driver["registrations"]:
            raise BadReport(f"it is damaged: drivers[{index}] has no registration")
    if not all(map(is_text, report["variables"].values())):
        raise BadReport("it is damaged: a variable's value is not text")
    return report


def read(path):
    try:
        with open(path, "rb") as file:
            return parse(file.read(MOST_BYTES + 1))
    except OSError as error:
        raise BadReport(error.strerror) from None


def order_in(listing):
    """Of a report or of `clshim-list --json`: each platform, with its devices."""
    return [
        (platform["name"], [(d["name"], d["kind"], d["pci"]) for d in platform["devices"]])
        for platform in listing["platforms"]
    ]
