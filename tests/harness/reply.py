"""The bytes of a probe's reply (src/probe/reply.h)."""

import re
import struct

from . import ROOT

VERSION = re.search(r'WIRE_VERSION "(.*)"', (ROOT / "src/probe/wire.h").read_text())[1]
GREETING = f"clshim-probe {VERSION}\n".encode()


def frame(letter, content=b""):
    return letter.encode() + struct.pack("=H", len(content)) + content
