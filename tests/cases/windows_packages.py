"""What `make dist-windows` makes: the zips, and the MSI as a file."""

import re
import struct
import zipfile
from xml.etree import ElementTree

from harness import ROOT, case, needs, same
from harness.installed import ELSEWHERE, SAMPLE, VERSION, make_for_windows

MSI = f"build/clshim-{VERSION}-win64.msi"
MACHINES = {"win64": 0x8664, "win32": 0x14C}
PROGRAMS = [f"clshim-{tool}.exe" for tool in ("enable", "list", "probe", "run", "set")]


def zips(m, **more):
    packages = make_for_windows(m, **more)
    return {target: packages / f"clshim-{VERSION}-{target}.zip" for target in MACHINES}


def machines_in(archive):
    def machine(image):
        return struct.unpack_from("<H", image, struct.unpack_from("<I", image, 0x3C)[0] + 4)[0]

    names = [name for name in archive.namelist() if name.endswith((".dll", ".exe"))]
    return {name: machine(archive.read(name)) for name in names}


@case("native")
def each_windows_zip_holds_its_own_architecture(m):
    others = ["OpenCL.lib", "clshim.h", "clshim.conf.sample", "clshim-readme.txt"]
    others += ["clshim-config.cmake", "clshim-config-version.cmake", "clshim.props"]
    for target, path in zips(m).items():
        binaries = dict.fromkeys(["OpenCL.dll", "clshim-layer.dll", *PROGRAMS], MACHINES[target])
        if target == "win64":
            binaries["clshim-layer-win32.dll"] = MACHINES["win32"]
            binaries["clshim-probe-win32.exe"] = MACHINES["win32"]
        with zipfile.ZipFile(path) as archive:
            same(archive.namelist(), sorted([*binaries, *others]))
            same(machines_in(archive), binaries)
            same(archive.read("clshim.conf.sample").decode(), SAMPLE.replace("\n", "\r\n"))
            readme = archive.read("clshim-readme.txt").decode()
            assert readme.startswith(f"clshim {VERSION}:")
            same([name for name in binaries if name not in readme], [])
            sheet = archive.read("clshim.props").decode()
            check = ElementTree.fromstring(sheet).find("{*}Target[@Name='ClshimCheckPlatform']")
            same(check.get("Condition").split("'")[-2], {"win64": "x64", "win32": "Win32"}[target])
            named = re.findall(r"\$\(MSBuildThisFileDirectory\)([\w.-]+)", sheet)
            same(sorted(named), ["OpenCL.dll", "OpenCL.lib", "clshim-probe.exe"])


@case("native")
def they_tell_neither_where_nor_when_they_were_made(m):
    first = [path.read_bytes() for path in zips(m, SOURCE_DATE_EPOCH=1000000000).values()]
    installer = (m.folder / MSI).read_bytes()
    second = zips(m, SOURCE_DATE_EPOCH=1000000000, through=ELSEWHERE).values()
    assert first == [path.read_bytes() for path in second]
    assert installer == (m.folder / MSI).read_bytes()
    same(m.run("msiinfo", "suminfo", MSI, TZ="UTC0").out.count("Sep  9 01:46:40 2001"), 2)
    for path in second:
        with zipfile.ZipFile(path) as archive:
            same({entry.date_time for entry in archive.infolist()}, {(2001, 9, 9, 1, 46, 40)})
            for name in machines_in(archive):
                image = archive.read(name)
                (header,) = struct.unpack_from("<I", image, 0x3C)
                same(struct.unpack_from("<I", image, header + 8), (0,))  # the time of linking
                assert bytes(ROOT) not in image, name


@case("native")
def the_installers_steps_are_in_an_order_that_windows_takes(m):
    """Wine takes any."""
    zips(m, WINDOWS_ZIPS="win64")
    rows = m.run("msiinfo", "export", MSI, "InstallExecuteSequence").rows[3:]
    order = ["InstallInitialize", "RemoveShortcuts", "RemoveEnvironmentStrings", "TurnOff"]
    order += ["RemoveFiles", "InstallFiles", "CreateShortcuts", "WriteEnvironmentStrings"]
    order += ["Unregister64", "Enable", "Prefer", "InstallFinalize", "RemoveExistingProducts"]
    same([row[0] for row in sorted(rows, key=lambda row: int(row[2])) if row[0] in order], order)
    properties = m.run("msiinfo", "export", MSI, "Property").rows
    assert ["REBOOT", "ReallySuppress"] in map(list, properties)
    assert ["SecureCustomProperties", "ENABLE;PREFER;REPLACED"] in map(list, properties)


@case("native")
def the_signing_hook_signs_every_binary(m):
    needs("openssl", "osslsigncode")
    key, certificate = m.folder / "key.pem", m.folder / "a certificate.pem"
    request = ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=throw-away"]
    request += ["-addext", "extendedKeyUsage=codeSigning", "-keyout", key, "-out", certificate]
    m.run("openssl", *request)
    verify = ["osslsigncode", "verify", "-CAfile", certificate]
    for target, path in zips(
        m, WINDOWS_SIGN=f"osslsigncode sign -key {key} -certs '{certificate}'"
    ).items():
        with zipfile.ZipFile(path) as archive:
            for name in machines_in(archive):
                m.run(*verify, archive.extract(name, m.folder / target))
    m.run(*verify, m.target.folder / "win64/OpenCL.dll", status=1)
    m.run(*verify, MSI)
    m.run("msiextract", "-C", "installed", MSI)
    m.run(*verify, next(m.folder.glob("installed/**/clshim-layer-win32.dll")))


@case("native", each=["false", "true", "sh -c 'case $$1 in *.msi) ;; *) cp $$1 $$2 ;; esac' -"])
def a_hook_that_leaves_a_file_unsigned_gives_no_package(m, hook):
    for older in (MSI, MSI.replace(".msi", ".zip")):
        m.write(older, "")
    zips(m, WINDOWS_SIGN=hook, status=2)
    same(list(m.folder.glob("build/clshim-*")), [])
