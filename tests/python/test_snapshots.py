"""Opening, listing and importing."""

import ast
import contextlib
import shutil
import subprocess
from pathlib import Path

import trawl
from fixtures import NAMES, FolderTest

CONFIG = "hostname {}\ninterface Ethernet1\n mtu 9000\nend\n"


def names(snapshot):
    return [row["name"] for row in snapshot.run(NAMES)]


class Opening(FolderTest):
    def test_the_demo(self):
        self.assertEqual(trawl.demo().devices, 6)
        self.assertIn("leaf1", names(trawl.demo()))

    def test_device_files_with_options_and_notes(self):
        self.write("backups/r1.cfg", CONFIG.format("r1"))
        self.write("backups/photo.bin", "\0\1\2" * 100)
        inventory = self.write("sites.csv", "name,site\nr1,oslo\n")
        snapshot = trawl.open(self.folder / "backups", os="nxos", inventory=inventory)
        rows = snapshot.run("foreach d in network.devices select {d.platform.os, d.locationName}")
        self.assertEqual(list(rows), [{"os": "NXOS", "locationName": "oslo"}])
        self.assertIn(("skipped", "photo.bin"),
                      [(note.kind, Path(note.file).name) for note in snapshot.notes])

    def test_an_archive(self):
        self.write("backups/r1.cfg", CONFIG.format("r1"))
        archive = shutil.make_archive(self.folder / "all", "gztar", self.folder / "backups")
        self.assertEqual(names(trawl.open(archive)), ["r1"])

    def test_a_git_revision(self):
        git = ["git", "-C", self.folder, "-c", "user.name=t", "-c", "user.email=t@example.com"]
        subprocess.run([*git, "init", "-q"], check=True)
        for name in ("r1", "r2"):
            self.write(f"{name}.cfg", CONFIG.format(name))
            subprocess.run([*git, "add", "."], check=True)
            subprocess.run([*git, "commit", "-qm", name], check=True)
        self.assertEqual(names(trawl.open(f"{self.folder}@HEAD~1")), ["r1"])

    def test_an_oui_registry(self):
        registry = self.write("oui.csv", "Registry,Assignment,Organization Name,Organization "
                                         "Address\nMA-L,020000,Example,Nowhere\n")
        rows = trawl.demo(oui=registry).run('[{by: ouiAssignee(macAddress("02:00:00:00:00:01"))}]')
        self.assertEqual(list(rows), [{"by": "Example"}])

    def test_what_cannot_be_opened(self):
        with self.assertRaisesRegex(trawl.InputError, "absent: no such file"):
            trawl.open(self.folder / "absent")
        with self.assertRaises(trawl.UsageError):
            trawl.open("")


class Stores(FolderTest):
    def test_import_list_and_open_by_name_or_id(self):
        first = trawl.import_snapshot(self.write_fleet("a", 2), self.store, "monday").snapshot
        second = trawl.import_demo(self.store).snapshot
        self.assertEqual(trawl.snapshots(self.store), [first, second])
        self.assertEqual((first.name, first.devices, second.name), ("monday", 2, second.id))
        self.assertEqual(trawl.open(self.store).id, second.id)
        for name in ("monday", first.id):
            self.assertEqual(names(trawl.open(f"{self.store}@{name}")), ["dev0000", "dev0001"])

    def test_tags_and_tables_are_current_but_a_result_keeps_its_own(self):
        self.import_fleet("a", 2)
        with contextlib.chdir(self.folder):
            snapshot = trawl.open("store")
        query = 'foreach d in network.devices where "x" in d.tagNames select {d.name}'
        before = snapshot.run(query)
        self.command("update", "-s", self.store, "--key", "dev0001", "--add-tag", "x")
        self.assertEqual(list(snapshot.run(query)), [{"name": "dev0001"}])
        self.assertEqual(list(before), [])
        self.command("table", "create", "t", "-s", self.store, "--key", "k", "--columns", "k")
        self.command("table", "put", "t", "-s", self.store, '{"k": "one"}')
        rows = snapshot.run("foreach r in network.extensions.t.value select r")
        self.assertEqual(list(rows), [{"k": "one"}])


class Stubs(FolderTest):
    def test_they_name_just_what_the_extension_has(self):
        def declared(body):
            return {node.name: node for node in body if hasattr(node, "name")}

        def public(names):
            return {name for name in names if not name.startswith("_") and not name.isupper()}

        stubs = declared(ast.parse(Path(trawl.__file__).with_name("_native.pyi").read_text()).body)
        self.assertEqual(public(stubs), public(dir(trawl._native)))
        for name, node in stubs.items():
            if isinstance(node, ast.ClassDef):
                self.assertEqual(public(declared(node.body)),
                                 public(dir(getattr(trawl._native, name))))
