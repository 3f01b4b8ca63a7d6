"""Makes a scratch machine into the one that a report describes, with the mock for each driver.

Nothing in the report is taken as a path, a command or a line of a script or config. Its text goes
into answers as hex, into file names through plain_name, and into the few variables named here.
"""

import re
import struct
from collections import Counter

from .hardware import answer, plug_in
from .machine import Machine, same
from .reports import BadReport, parse

RULES = ("prefer", "only", "hide")
HARMLESS_VARIABLES = (
    "DRI_PRIME",
    "CUDA_VISIBLE_DEVICES",
    "ROCR_VISIBLE_DEVICES",
    "GPU_DEVICE_ORDINAL",
    "ZE_AFFINITY_MASK",
    "__NV_PRIME_RENDER_OFFLOAD",
    "OCL_ICD_PLATFORM_SORT",
    "OCL_ICD_DEFAULT_PLATFORM",
)
RANK_VARIABLE = re.compile(r"\w*LOCAL_?(RANK|RANKID|ID)")
# From tests/mock/script.[ch] and tests/windows/fake.h.
MOCK_BYTES, MOCK_ITEMS, MOCK_MESSAGES, FAKE_RECORDS = 1000000, 1200, 20, 32


def target_for(report):
    return "win64" if report["system"]["os"] == "windows" else "native"


def plain_name(text):
    """One step of a path, with nothing that a path, a list or the dynamic linker would act on."""
    return re.sub(r"[^\w.+@ -]", "_", text)[:60].strip(" .") or "_"


def steps_of(path):
    return [plain_name(step) for step in re.split(r"[/\\]+", path.lstrip("/"))[-12:]]


def address_answers(pci):
    """Each vendor's query, since the library picks one by the device's extensions."""
    numbers = [int(field, 16) for field in re.split("[:.]", pci)]
    if len(numbers) == 3:
        return {0x4037: struct.pack("<I17x3B", 1, *(number & 0xFF for number in numbers))}
    domain, bus, slot, _ = numbers
    return {0x410F: struct.pack("<4I", *numbers), 0x4008: bus, 0x4009: slot, 0x400A: domain}


def device_lines(device):
    answers = {
        0x1000: struct.pack("<Q", device["type"]),
        0x1001: int(device["vendor_id"], 16),
        0x1002: device["compute_units"] or 0,
        0x100C: device["clock_mhz"] or 0,
        0x101F: struct.pack("<Q", device["memory_bytes"]),
        0x1027: int(device["available"]),
        0x102B: device["name"],
        0x102C: device["vendor"],
        0x102D: device["driver_version"],
        0x1030: device["extensions"],
        0x1032: struct.pack("<Q", device["double_precision"]),
        0x1035: int(device["unified_memory"]),
        0x4034: int(device["device_id"], 16),
        0x4038: device["board_name"],
        0x4251: int(device["device_id"], 16),
    }
    if device["pci"]:
        answers.update(address_answers(device["pci"]))
    if device["uuid"]:
        answers[0x106A] = bytes.fromhex(device["uuid"].replace("-", ""))
    if device["luid"]:
        answers.update({0x106C: 1, 0x106D: bytes.fromhex(device["luid"])})
    custom = ["custom"] * device["outside_type_all"]
    return ["device", *custom, *(answer(query, value) for query, value in answers.items())]


def platform_lines(platform):
    keys = {0x901: "version", 0x902: "name", 0x903: "vendor", 0x920: "suffix"}
    own = [answer(query, platform[key]) for query, key in keys.items()]
    devices = [line for device in platform["devices"] for line in device_lines(device)]
    return ["platform", answer(0x904, "cl_khr_icd"), *own, *devices]


def script_of(driver):
    answers = driver["answers"]
    lines = [f"on load say {line}" for line in driver["messages"].splitlines()[:MOCK_MESSAGES]]
    if action := {"crashed": "crash", "hung": "hang"}.get(answers["status"]):
        lines.append(f"on platforms {action}")
    if code := re.search(r"it answers (-[0-9]{1,9})", answers["reason"]):
        lines.append(f"platforms-error {code[1]}")
    lines += [line for platform in answers["platforms"] for line in platform_lines(platform)]
    items = lines.count("platform") + lines.count("device")
    if items > MOCK_ITEMS or len("\n".join(lines).encode()) > MOCK_BYTES:
        raise BadReport("a driver in it has more to say than the mock can hold")
    return lines


def for_another_processor(image):
    field = 18 if image.startswith(b"\x7fELF") else struct.unpack_from("<I", image, 0x3C)[0] + 4
    return image[:field] + b"\x08\x00" + image[field + 2 :]


class Replay:
    def __init__(self, m, report):
        self.m, self.report = m, report
        self.records, self.sections, self.filenames, self.icd_names = [], [], {}, Counter()
        sonames = Counter(driver["answers"]["soname"] for driver in report["drivers"])
        self.shared_sonames = [name for name, count in sonames.items() if name and count > 1]
        # Their paths break the last ties, so the folders are numbered in that order.
        for number, driver in enumerate(sorted(report["drivers"], key=lambda d: d["path"] or "")):
            self.add_driver(m.mkdir(f"drivers/{number:03}"), driver)
        self.add_windows_gpus() if m.windows else self.add_linux_gpus()
        m.config("".join(self.sections))
        self.set_variables()

    def image_for(self, answers):
        soname = answers["soname"]
        if self.m.windows or soname not in self.shared_sonames or soname.startswith("libOpenCL"):
            return self.m.built("mock").read_bytes()
        own = b"libmock.%04d" % self.shared_sonames.index(soname)
        return self.m.built("mock-with-soname").read_bytes().replace(b"libmock.so.1", own)

    def add_driver(self, folder, driver):
        m, answers = self.m, driver["answers"]
        path = driver["path"] or driver["registrations"][0]["library"]
        library = folder.joinpath("at", *steps_of(path))
        if answers["status"] == "not-a-driver":
            library.mkdir(parents=True)
        elif answers["status"] == "wrong-architecture":
            m.write(library, for_another_processor(self.image_for(answers)))
        elif answers["status"] not in ("missing-library", "bad-registration"):
            m.write(library, self.image_for(answers))
            m.script(library, *script_of(driver))
        for registration in driver["registrations"]:
            link = m.mkdir(folder / "as") / steps_of(registration["library"])[-1]
            if not link.is_symlink():
                link.symlink_to(library)
            self.register(driver, registration, library if m.windows else link)
        self.sections.append(f"[driver {m.text(folder)}]\n")
        self.sections += [f"priority = {driver['priority']}\n"] * bool(driver["priority"])
        self.sections += ["enabled = no\n"] * driver["disabled"]

    def register(self, driver, registration, library):
        vendor, id = registration["vendor_id"] or "0000", registration["device_id"] or "0000"
        if registration["type"] == "filenames":
            self.filenames[library] = driver["filenames_entry"]
        elif self.m.windows and registration["luid"]:
            self.records.append(["adapter", luid_number(registration["luid"]), "sz", library])
        elif self.m.windows and id != "0000":
            instance = f"PCI\\VEN_{vendor}&DEV_{id}&{len(self.records)}"
            self.records.append(["display", instance, "sz", library])
        else:
            name = plain_name(registration["name"].removesuffix(".icd"))
            folder = f"vendors-{self.icd_names[name.lower()]}"
            self.icd_names[name.lower()] += 1
            is_bad = driver["answers"]["status"] == "bad-registration"
            self.m.write(f"{folder}/{name}.icd", "" if is_bad else self.m.text(library))

    def add_linux_gpus(self):
        m = self.m
        sys, dev, share = m.mount("/sys"), m.mount("/dev"), m.mount("/usr/share")
        m.write(dev / "null", "")
        products = {}
        for number, gpu in enumerate(gpu for gpu in self.report["gpus"] if gpu["pci"]):
            vendor, id, node = gpu["vendor_id"], gpu["device_id"], gpu["render_node"]
            folder = plug_in(m, gpu["pci"], int(vendor, 16), int(id, 16))
            m.write(folder / "boot_vga", f"{gpu['drives_screen']:d}\n")
            # A plain file has no device number, so its name must be the kernel's. A GPU whose node
            # is closed or absent gets a number that no name has.
            minor = node or (1 << 19) + number
            if node or gpu.get("render_minor"):
                m.mkdir(folder / f"drm/renderD{minor}")
            if node:
                m.write(dev / f"dri/renderD{node}", "")
            for card in filter(re.compile(r"card\d{1,5}").fullmatch, gpu["nodes"] or []):
                m.mkdir(folder / "drm" / card)
                m.write(dev / "dri" / card, "")
            if isa := gpu["isa"]:
                version = int(isa[3:-2]) * 10000 + int(isa[-2], 16) * 100 + int(isa[-1], 16)
                properties = f"gfx_target_version {version}\ndrm_render_minor {minor}\n"
                m.write(sys / f"class/kfd/kfd/topology/nodes/{number}/properties", properties)
            if gpu["product"]:
                name = gpu["product"].replace("\n", " ")
                products[vendor] = products.get(vendor, "") + f"\t{id}  [{name}]\n"
        ids = "".join(f"{vendor}  \n{lines}" for vendor, lines in products.items())
        m.write(share / "misc/pci.ids", "\n" + ids)

    def add_windows_gpus(self):
        for gpu in self.report["gpus"]:
            luid = luid_number(gpu["luid"] or "00")
            self.records.append(["dxgi", luid, gpu["vendor_id"], gpu["device_id"]])
        if len(self.records) > FAKE_RECORDS:
            raise BadReport("it has more adapters than the stand-in for Windows can hold")
        self.records.sort(key=lambda record: record[0])  # the displays must be together
        lines = ["\t".join(map(self.m.text, record)) + "\n" for record in self.records]
        self.m.environment["FAKE_SYSTEM"] = self.m.write("system", "".join(lines))

    def gpu_for_dri_prime(self, number):
        """By its address, since the order in which a folder lists its files cannot be replayed."""
        gpus = [gpu for gpu in self.report["gpus"] if gpu["pci"] and gpu["render_node"]]
        others = [gpu for gpu in gpus if not gpu["drives_screen"]]
        if len(others) in (0, len(gpus)):
            return None
        others.sort(key=lambda gpu: gpu["drm_position"] or gpu["render_node"])
        return "pci-" + re.sub("[:.]", "_", others[:number][-1]["pci"])

    def set_variables(self):
        environment = self.m.environment
        for name, value in self.report["variables"].items():
            if name in HARMLESS_VARIABLES:
                environment[name] = value
            elif RANK_VARIABLE.fullmatch(name):
                environment["LOCAL_RANK"] = value
        if number := re.fullmatch(r"([1-9]\d{0,3})!?", environment.get("DRI_PRIME", "")):
            environment["DRI_PRIME"] = self.gpu_for_dri_prime(int(number[1])) or number[1]
        environment["CLSHIM_SEARCH"] = sorted(self.m.folder.glob("vendors-*"))
        environment["OCL_ICD_FILENAMES"] = sorted(self.filenames, key=self.filenames.get)
        if any(driver["answers"]["status"] == "hung" for driver in self.report["drivers"]):
            environment["CLSHIM_PROBE_TIMEOUT"] = 2
        environment.update(self.rules())

    def in_force(self, key):
        lines = [line for line in self.report["settings"]["lines"] if line["state"] == "in-force"]
        return [line["value"] for line in lines if line["key"] == key]

    def rules(self, rank=None, **given):
        """The variables for the report's rules, or for those given instead. `hide +=` stays."""
        lists = {key: [given.pop(key)] if key in given else self.in_force(key) for key in RULES}
        assert not given, f"there is no such rule: {given}"
        lists["hide"] += self.in_force("hide +")
        variables = {
            f"CLSHIM_{key.upper()}": ", ".join(v for v in values if v.lower() not in ("", "none"))
            for key, values in lists.items()
        }
        return variables if rank is None else {**variables, "LOCAL_RANK": rank}

    def not_replayed(self):
        """What may have borne on the order there, and cannot here."""
        if self.report["system"]["gpu_preference"]:
            yield "Windows' graphics setting for the program"
        if any(driver["programs_own"] for driver in self.report["drivers"]):
            yield "that a driver came with the program, which wins it a tie"


def luid_number(luid):
    """A report has its bytes in memory order."""
    return bytes.fromhex(luid)[::-1].hex()


def check_against_live(live, *rules):
    """A replay of the live machine's report must give what that machine gives, under each rule."""

    def view(m, variables):
        listing = m.report(**variables)
        for entry in [*listing["hidden"], *(d for p in listing["platforms"] for d in p["devices"])]:
            del entry["why"]  # it names the rule's file
        statuses = sorted((driver["name"], driver["status"]) for driver in listing["drivers"])
        program = m.run("client", "list", **variables).rows
        return listing["platforms"], listing["hidden"], statuses, program

    report = parse(live.run("clshim-list", "--report").out.encode())
    replay = Replay(Machine(live.target, live.mkdir("replay")), report)
    for rule in ({}, *rules):
        variables = {f"CLSHIM_{key.upper()}": value for key, value in rule.items()}
        same(view(replay.m, replay.rules(**rule)), view(live, variables))
    return report
