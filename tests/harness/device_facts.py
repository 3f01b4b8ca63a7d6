"""The list of facts about a device, as src/policy/inventory.h has it."""

import re

from . import ROOT

HEADER = (ROOT / "src/policy/inventory.h").read_text()
DEVICE_FACTS = re.findall(r"^    X\((.*?), (\w+)\)", HEADER, re.MULTILINE)  # (type, name)
