"""Each parser under libFuzzer: a short seeded run, or FUZZ_SECONDS of it."""

import os
import re
import struct

from harness import ROOT, case
from harness.device_facts import DEVICE_FACTS
from harness.reply import GREETING, frame

SECONDS = int(os.environ.get("FUZZ_SECONDS", 0))


def words(*numbers):
    return struct.pack(f"<{len(numbers)}I", *numbers)


SAMPLE_VALUES = {
    "const char *": b"text\0",
    "bool": words(1),
    "uint32_t": words(4),
    "uint64_t": words(0, 2),
    "struct pci_address": words(1, 0, 0, 3, 0, 0),
    "uuid_bytes": bytes(16),
    "luid_bytes": bytes(8),
}
DEVICE = b"".join(SAMPLE_VALUES[kind] for kind, _ in DEVICE_FACTS)
FACTS = words(1) + b"\0soname\0" + words(5, 1) + b"p\0v\0v\0S\0" + words(1) + DEVICE
SAMPLE = re.sub(rb"(?m)^#(?=\S)|^#.*\n|^\n", b"", (ROOT / "config/clshim.conf").read_bytes())
SEEDS = {
    "config": [
        SAMPLE,
        b'\xef\xbb\xbf[app "ff*"] # c\r\nsearch = ~/a, "${S}/b" ; c\r\n',
        b"hide += cpu\nlayer = off\nhide = igfx\n[app *]\nhide+='dgfx+nth:0'\nonly += all\n+=\n",
    ],
    "selectors": [
        b"not:cpu+memory:7.5 GiB+local-rank,ext:cl_khr_fp16+fp64\0gpu+nth:1,not:best\0not:nth:0",
        b"intel-dgfx,name:a*b?+gpu,pci:0000:01:00.0,id:8086:4905\0best+system,index:0.1,adapter:1",
        b"uuid:0123456789abcdef0123456789abcdef,luid:0123456789abcdef\0\0duplicate,empty,driver:/1",
        b"all+not:id:8086,uuid:MIG-01234567-8\0uuid:GPU-01234567,all+best\0id:0x10de,memory:12G",
        b"best,screen,node:/dev/dri/card1\0[8086:56a0],03:00.0\0node:renderD129,renderD128",
    ],
    "icd": [b"\xef\xbb\xbf 'libpocl.so.2' \r\n", b"\xff\xfel\0"],
    "wire": [
        FACTS,
        GREETING + frame("S", b"x") + frame("V", b"A") + frame("B", FACTS) + frame("E"),
    ],
}


@case("fuzz", each=list(SEEDS), seconds=SECONDS + 240)
def parser(m, name):
    for number, seed in enumerate(SEEDS[name]):
        m.write(f"corpus/{number}", seed)
    length = [f"-max_total_time={SECONDS}"] if SECONDS else ["-runs=15000", "-seed=1"]
    crashes = f"-artifact_prefix={m.target.folder}/"
    result = m.run(f"fuzz-{name}", *length, "-timeout=10", crashes, "corpus", timeout=SECONDS + 200)
    done = re.search(r"Done (\d+) runs.*", result.err)
    assert int(done.group(1)) > 1000
    if SECONDS:
        print(f"{name}: {done.group()}", flush=True)
