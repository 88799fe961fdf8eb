"""Archives, git revisions, router.db, the inventory and CVE files."""

import gzip
import io
import json
import shutil
import subprocess
import tarfile
import zipfile

from program import NAMES, TRAWL, ProgramTest

FILES = {
    "oslo/r1.cfg": "hostname r1\ninterface Gi1\n shutdown\n",
    "oslo/zürich/running-config.txt": "hostname other\ninterface Gi1\n shutdown\n",
    "oslo/zürich/show_clock.txt": "12:00\n",
    ".hidden/r9.cfg": "hostname r9\ninterface Gi1\n shutdown\n",
}
WHOLE = "foreach d in network.devices select {d}"


def config(name):
    return f"hostname {name}\ninterface Gi1\n shutdown\n"


class Sources(ProgramTest):
    def names(self, snapshot):
        return [row["name"] for row in self.rows("run", "-s", snapshot, "-e", NAMES)]

    def git(self, *arguments):
        subprocess.run(
            ["git", "-c", "user.name=t", "-c", "user.email=t@example.net", *arguments],
            cwd=self.folder,
            check=True,
            capture_output=True,
        )

    def test_an_archive_is_its_folder(self):
        for name, text in FILES.items():
            self.write("net/" + name, text)
        expected = self.rows("run", "-s", "net", "-e", WHOLE)
        self.assertEqual(len(expected), 2)
        for form in ["zip", "gztar", "xztar", "tar"]:
            for root, top in [(self.folder / "net", "."), (self.folder, "net")]:
                archive = shutil.make_archive(self.folder / "packed", form, root, top)
                self.assertEqual(self.rows("run", "-s", archive, "-e", WHOLE), expected, form)
        self.write_snapshot("json", "a", "b")
        self.assertEqual(
            self.names(shutil.make_archive(self.folder / "j", "zip", self.folder, "json")),
            ["a", "b"],
        )

    def test_entries_that_point_elsewhere_are_only_reported(self):
        with tarfile.open(self.folder / "odd.tgz", "w:gz") as archive:
            for name in ["r1.cfg", "../r2.cfg"]:
                entry = tarfile.TarInfo(name)
                entry.size = len(config("r1"))
                archive.addfile(entry, io.BytesIO(config("r1").encode()))
            link = tarfile.TarInfo("r3.cfg")
            link.type, link.linkname = tarfile.SYMTYPE, self.write("beside.cfg", config("r3"))
            archive.addfile(link)
        _, report = self.trawl("import", "odd.tgz", "--into", "store")
        self.assertRegex(report, r"(?s)r3.cfg: a link.*odd.tgz/\.\.: hidden")
        self.assertEqual(self.names("store"), ["r1"])

    def test_a_damaged_or_oversized_archive_is_refused(self):
        with zipfile.ZipFile(self.folder / "a.zip", "w") as archive:
            archive.writestr("r1.cfg", config("r1"))
        whole = (self.folder / "a.zip").read_bytes()
        self.write("net/r1.cfg", config("r1"))
        with open(shutil.make_archive(self.folder / "a", "tar", self.folder, "net"), "rb") as tar:
            stored = gzip.compress(tar.read() + bytes(1 << 20), compresslevel=0)
        self.assertEqual(self.names(self.write("whole.tgz", stored)), ["r1"])
        huge = tarfile.TarInfo("huge.cfg")
        huge.size = 3 << 30
        for name, content in [
            ("cut.zip", whole[:-30]),
            ("flipped.zip", whole.replace(b"Gi1", b"Gi2")),
            ("cut.tgz", stored[:-4]),
            ("flipped.tgz", stored.replace(b"Gi1", b"Gi2")),
            ("text.tar.gz", b"text"),
        ]:
            self.assertIn(
                f"cannot read {name}",
                self.failure(4, "run", "-s", self.write(name, content), "-e", NAMES),
            )
        self.assertIn(
            "more than 2 GB",
            self.failure(4, "run", "-s", self.write("huge.tar", huge.tobuf()), "-e", NAMES),
        )

    def test_a_revision_of_a_repository(self):
        self.git("init", "work")
        for name in ["r1", "r2"]:
            self.write(f"work/{name}s/{name}.cfg", config(name))
            self.git("-C", "work", "add", ".")
            self.git("-C", "work", "commit", "-m", name)
        self.git("clone", "--bare", "work", "backups.git")
        self.write("work/r3.cfg", config("r3"))
        for snapshot, names in [
            ("work", ["r1", "r2", "r3"]),
            ("work@HEAD", ["r1", "r2"]),
            ("work@HEAD@{1}", ["r1"]),
            ("backups.git", ["r1", "r2"]),
            ("backups.git@HEAD~1", ["r1"]),
            ("backups.git@HEAD:r2s", ["r2"]),
        ]:
            self.assertEqual(self.names(snapshot), names, snapshot)
        self.assertEqual(
            self.rows("diff", "-e", NAMES, "-s", "backups.git", "HEAD~1", "HEAD"),
            [{"change": "added", "name": "r2"}],
        )
        self.assertIn(
            "backups.git@HEAD~7", self.failure(4, "import", "backups.git@HEAD~7", "--into", "store")
        )

    def test_only_what_needs_a_module_misses_it(self):
        alone = shutil.copy(TRAWL, self.folder)
        self.write("a.zip", "")
        for arguments, status in [(["--demo"], 0), (["-s", "a.zip"], 4)]:
            done = subprocess.run(
                [alone, "run", "-e", NAMES, *arguments], cwd=self.folder, capture_output=True
            )
            self.assertEqual(done.returncode, status)
        self.assertIn(b"needs trawl_archive.so", done.stderr)

    def test_a_listed_device_without_a_backup_has_failed(self):
        self.write(
            "net/oslo/router.db",
            "# core\r\nR1.example.net;cisco;up\r\n192.0.2.2;cisco;up\r\n\r\n"
            "gone.example.net;cisco;up\r\n2001:db8::9;juniper;up\r\n",
        )
        self.write("net/oslo/configs/r1.example.net", config("r1"))
        self.write("net/oslo/configs/192.0.2.2", config("r2"))
        self.write("net/rome/router.db", "r2:ios:ann:Hush\n")
        query = NAMES.replace(
            "select", "where d.snapshotInfo.result != DeviceSnapshotResult.completed select"
        )
        out, err = self.trawl("run", "-s", "net", "-e", query, "-f", "csv")
        self.assertEqual(out.split(), ["name", "2001:db8::9", "gone.example.net", "rome/r2"])
        self.assertIn("net/oslo/router.db:5: gone.example.net failed", err)
        self.assertNotIn("Hush", err)


class Inventory(ProgramTest):
    QUERY = "foreach d in network.devices select {site: d.locationName, tags: d.tagNames}"

    def run_with(self, content, status=0):
        self.write_snapshot("net", "r1", "r2.example.net", "r3")
        return self.trawl(
            "run",
            "-s",
            "net",
            "--inventory",
            self.write("i.csv", content),
            "-e",
            self.QUERY,
            "-f",
            "json",
            status=status,
        )

    def test_reads_what_spreadsheets_save(self):
        plain = 'device,site,tags\nr1.example.net,Zürich,"edge, core"\nR2,Oslo,\n'
        saved = 'Devices, 2026;;\r\n;;\r\nTags;Host name;Site;\r\n'
        saved += '"core;edge";r1;Zürich\xa0;\r\n;;\r\n;r2;Oslo\r\n'
        for content in [
            plain,
            saved.encode("utf-8-sig"),
            saved.replace(";", "\t").replace("e\te", "e,e").encode("utf-16"),
        ]:
            out, err = self.run_with(content)
            self.assertEqual(
                (json.loads(out), err),
                (
                    [
                        {"site": "Zürich", "tags": ["core", "edge"]},
                        {"site": "Oslo", "tags": []},
                        {"site": None, "tags": []},
                    ],
                    "",
                ),
            )

    def test_reports_what_it_does_not_use(self):
        _, err = self.run_with(
            "name,site,owner\nr1,Oslo,ops\n\nr2.example.org,Rome,ops\n,Bern,ops\n"
        )
        for note in [
            "i.csv:4: r2.example.org matches no device",
            "i.csv:5: this row names no device",
            "not used: owner",
        ]:
            self.assertIn(note, err)

    def test_refuses_what_is_ambiguous(self):
        for content, message in [
            ("a,b\nr1,Oslo\n", "no header row"),
            ("name,site\nr1,Oslo\nr1,Rome\n", "i.csv:3: r1 is at Rome"),
            ("name,tags,site\nr1,a,b,Oslo\n", "i.csv:2: this row has more cells"),
            ('name,site\nr1,"Oslo\n', "i.csv:2: a quote"),
            ("name,site\nr1,Zürich\n".encode("cp1252"), "i.csv:2: this is not UTF-8"),
        ]:
            self.assertIn(message, self.run_with(content, status=4)[1])

    def test_a_store_takes_it_on_import(self):
        self.write("i.csv", "name,site\nleaf1,Oslo\n")
        self.trawl("import", "--demo", "--inventory", "i.csv", "--into", "store")
        self.assertEqual(
            self.rows("run", "-s", "store", "-e", "foreach l in network.locations select {l.name}"),
            [{"name": "Oslo"}],
        )
        self.assertIn(
            "trawl import",
            self.failure(2, "run", "-s", "store", "--inventory", "i.csv", "-e", NAMES),
        )


# For each OS and CPE match: versions that are affected, that are not, and that cannot be told.
VERSIONS = [
    (
        "IOS",
        r"cisco:ios:15.2\(4\)m3",
        {},
        ["15.2(4)M3"],
        ["15.2(4)M30", "15.2(4)S3", "15.1"],
        ["15.2", "odd", None],
    ),
    (
        "IOS",
        "cisco:ios:*",
        {"StartIncluding": "15.0", "EndExcluding": "15.2(4)m10"},
        ["15.2(4)M9", "15.1(2)SY", "15.0"],
        ["15.2(4)M10", "12.4(24)T", "15.9(3)M"],
        ["15.2(4)E1"],
    ),
    ("IOS", "cisco:ios:12.2sx", {}, [], ["15.2(4)M3"], ["12.2(33)SXI"]),
    (
        "IOS_XE",
        "cisco:ios_xe:*",
        {"StartIncluding": "17.3", "EndExcluding": "17.9.4a"},
        ["17.03.01", "17.9.4", "17.6"],
        ["17.09.04a", "17.10.1", "16.12.8"],
        ["17.9", "15.5(3)S5"],
    ),
    ("IOS_XE", "cisco:ios_xe:3.16.5s", {}, ["03.16.05.S"], ["3.16.5aS"], []),
    ("IOS_XE", "cisco:ios:*", {}, [], ["17.9.4"], []),
    (
        "IOS_XR",
        "cisco:ios_xr:*",
        {"EndIncluding": "7.5"},
        ["7.5.2", "6.1.3[Default]"],
        ["7.10.1"],
        [],
    ),
    (
        "NXOS",
        "cisco:nx-os:*",
        {"StartIncluding": "9.2", "EndExcluding": r"9.3\(9\)"},
        ["9.3(8)"],
        ["9.3(9)", "10.2(3)"],
        [],
    ),
    (
        "NXOS",
        "cisco:nx-os:*",
        {"StartExcluding": "7.0(3)i7(2)", "EndIncluding": "10.2(5)"},
        ["7.0(3)I7(10)", "10.2(5)M", "9.3(11)"],
        ["7.0(3)I7(2)", "10.2(6)"],
        ["7.0(3)F3(1)"],
    ),
    (
        "ARISTA_EOS",
        "arista:eos:*",
        {"StartIncluding": "4.28.0", "EndIncluding": "4.28.9m"},
        ["4.28.0F", "4.28.9M-123.4289M (engineering build)"],
        ["4.28.10M", "4.9.0"],
        [],
    ),
    (
        "JUNOS",
        "juniper:junos:21.4:r3-s2",
        {},
        ["21.4R3-S2.11"],
        ["21.4R3.15", "21.4R3-S2.3-EVO"],
        ["21.4"],
    ),
    ("JUNOS", "juniper:junos:21.4:-", {}, [], ["21.4R3.15"], []),
    ("JUNOS", "juniper:junos:21.4:*", {}, ["21.4R3.15"], ["21.3R1"], []),
    ("JUNOS", "juniper:junos:15.1x49:d170", {}, ["15.1X49-D170.4"], ["15.1X49-D17"], []),
    (
        "JUNOS",
        "juniper:junos_os_evolved:*",
        {"EndExcluding": "21.2"},
        ["20.4R3-EVO"],
        ["21.2R1-EVO", "20.4R3"],
        [],
    ),
    (
        "ASA",
        "cisco:adaptive_security_appliance_software:*",
        {"EndExcluding": "9.12.4.18"},
        ["9.12(4)9"],
        ["9.12(4)18"],
        [],
    ),
    ("PAN_OS", "paloaltonetworks:pan-os:10.2.3:h4", {}, ["10.2.3-h4"], ["10.2.3"], []),
    ("FORTINET", "fortinet:fortios:*", {"EndExcluding": "soon"}, [], [], ["7.0.5"]),
    ("FORTINET", "fortinet:fortios:-", {}, [], [], ["7.0.5"]),
]


def feed(product, bounds, **more):
    match = {"vulnerable": True, "criteria": f"cpe:2.3:o:{product}:*:*"} | {
        "version" + k: v for k, v in bounds.items()
    }
    return json.dumps(
        {
            "vulnerabilities": [
                {
                    "cve": {
                        "id": "CVE-2099-1",
                        "configurations": [{"nodes": [{"cpeMatch": [match]}]}],
                    }
                    | more
                }
            ]
        }
    )


class Cves(ProgramTest):
    def test_matches_versions_by_their_vendors_rules(self):
        for os, product, bounds, affected, safe, unknown in VERSIONS:
            expected = (
                {version: ["PLATFORM"] for version in affected}
                | {version: [] for version in safe}
                | {version: [None] for version in unknown}
            )
            self.write(
                "net/devices.jsonl",
                "\n".join(
                    json.dumps(
                        {
                            "name": str(version),
                            "snapshotInfo": {"result": "completed"},
                            "platform": {"os": os, "osVersion": version},
                        }
                    )
                    for version in expected
                ),
            )
            out, err = self.trawl(
                "run",
                "-s",
                "net",
                "--cves",
                self.write("nvd.json", feed(product, bounds)),
                "-f",
                "json",
                "-e",
                """foreach d in network.devices select {d.platform.osVersion,
                                     found: (foreach f in d.cveFindings where f.isVulnerable
                                             select f.basis)}""",
            )
            with self.subTest(product):
                self.assertEqual(
                    {row["osVersion"]: row["found"] for row in json.loads(out)}, expected
                )
                self.assertEqual(err.count("cannot compare"), len(unknown))

    def test_fills_the_database(self):
        scores = [
            {"type": kind, "cvssData": {"baseScore": score}}
            for kind, score in [("Secondary", 5), ("Primary", 9.8)]
        ]
        self.write(
            "nvd.json",
            feed(
                "cisco:nx-os:*",
                {},
                published="2099-01-02T03:04:05.678",
                cisaExploitAdd="2099-02-01",
                metrics={"cvssMetricV31": scores},
                descriptions=[{"lang": "en", "value": "Bad."}],
                weaknesses=[{"description": [{"value": "CWE-20"}]}],
            ).encode("utf-8-sig"),
        )
        query = """foreach c in network.cveDatabase.cves foreach v in c.vendorInfos
                   select {row: toString({c.weaknesses, v.vendor, v.severity, v.baseScore,
                                          v.publicationDate, v.description, v.hasKnownExploit})}"""
        self.assertEqual(
            self.rows("run", "--demo", "--cves", "nvd.json", "-e", query),
            [
                {
                    "row": "{weaknesses: [CWE-20], vendor: Vendor.CISCO, "
                    "severity: Severity.CRITICAL, baseScore: 9.8, "
                    "publicationDate: 2099-01-02, description: Bad., hasKnownExploit: true}"
                }
            ],
        )

    def test_refuses_another_format(self):
        for content, message in [
            ('{"CVE_Items": []}', "not NVD 2.0"),
            ("{", "not NVD 2.0"),
            (feed("cisco:ios:*", {"EndExcluding": 15}), "vulnerabilities[0]"),
        ]:
            self.assertIn(
                message,
                self.failure(
                    4, "run", "--demo", "--cves", self.write("nvd.json", content), "-e", NAMES
                ),
            )
