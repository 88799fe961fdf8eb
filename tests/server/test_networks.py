"""Networks, snapshots and uploads."""

import io
import json
import os
import tarfile
import zipfile

from program import NAMES
from served import ServerTest, device

SNAPSHOTS = "/api/networks/1/snapshots"


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return data.getvalue()


def fleet(*names):
    return zipped({"devices.jsonl": "\n".join(json.dumps(device(name)) for name in names)})


class NetworkTest(ServerTest):
    def listed(self, path=SNAPSHOTS):
        return [(each["id"], each["name"]) for each in self.get(path)["snapshots"]]

    def test_each_store_is_a_network_and_ids_last(self):
        self.add_snapshot("one", device("a"), store="lab.trawl")
        self.add_snapshot("two", device("b"), store="prod")
        arguments = ("--snapshot", "lab.trawl", "--snapshot", "prod")
        self.serve(*arguments)
        networks = self.get("/api/networks")
        self.assertEqual([(each["id"], each["name"]) for each in networks],
                         [("1", "lab"), ("2", "prod")])
        self.assertIsInstance(networks[0]["createdAt"], int)
        self.add_snapshot("three", device("c"), store="lab.trawl")
        self.assertEqual(self.column(NAMES), ["c"])
        self.assertEqual(self.column(NAMES, path="/api/nqe?snapshotId=2"), ["b"])
        self.query(NAMES, "/api/nqe?networkId=1&snapshotId=2", status=404)
        self.assertEqual(self.listed(), [("3", "three"), ("1", "one")])
        self.assertEqual(self.listed(SNAPSHOTS + "?limit=1&includeArchived=false"),
                         [("3", "three")])
        self.assertEqual(self.listed(SNAPSHOTS + "?state=FAILED"), [])

        next((self.folder / "lab.trawl").glob("*-one.trawl")).unlink()
        self.query(NAMES, "/api/nqe?snapshotId=1", status=404)
        self.kill()
        os.rename(self.folder / "lab.trawl", self.folder / "moved")
        self.serve("--snapshot", "moved", "--snapshot", "prod")
        self.assertEqual(self.listed(), [("3", "three")])
        self.assertEqual(self.listed("/api/networks/2/snapshots"), [("2", "two")])

    def test_a_snapshot_is_described(self):
        self.add_snapshot("one", device("a"), device("b"),
                          device("c", result={"collectionFailed": "IO_ERROR"}))
        self.serve("--snapshot", "store")
        latest = self.get(SNAPSHOTS + "/latestProcessed")
        self.assertEqual((latest["id"], latest["state"], latest["isDraft"]),
                         ("1", "PROCESSED", False))
        self.assertRegex(latest["processedAt"], r"^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$")
        self.assertIsInstance(latest["creationDateMillis"], int)
        metrics = self.get("/api/snapshots/1/metrics")
        self.assertEqual({name: count for name, count in metrics.items() if name.startswith("num")},
                         {"numSuccessfulDevices": 2, "numCollectionFailureDevices": 1,
                          "numProcessingFailureDevices": 0, "numSuccessfulEndpoints": 0,
                          "numCollectionFailureEndpoints": 0, "numProcessingFailureEndpoints": 0})
        self.assertEqual(self.get("/api/networks/1/data-files?view=snapshot&snapshotId=1"), [])
        for path in ("/api/snapshots/2/metrics", "/api/networks/2/snapshots",
                     "/api/networks/2/data-files"):
            self.get(path, status=404)

    def test_what_is_not_a_store_is_served_and_never_written_to(self):
        self.write_snapshot("json", "a")
        self.assertIn("kept in memory", self.serve("--snapshot", "json"))
        self.assertEqual(self.column(NAMES), ["a"])
        self.publish({"/names": NAMES})
        self.post(SNAPSHOTS, fleet("b"), status=409)
        self.assertEqual(os.listdir(self.folder / "json"), ["devices.jsonl"])

    def test_a_damaged_file_leaves_the_other_snapshots_served(self):
        self.add_snapshot("one", device("a"))
        self.serve("--snapshot", "store")
        self.write("store/000002-bad.trawl", "not a snapshot")
        self.assertEqual(self.column(NAMES), ["a"])
        self.assertIn(b"000002-bad.trawl", self.server.stderr.readline())


class UploadTest(ServerTest):
    def setUp(self):
        super().setUp()
        self.serve("--snapshot", "deep/store", max_upload="100K")

    def files(self):
        return sorted(str(path.relative_to(self.folder)) for path in self.folder.rglob("*")
                      if path.is_file() and not path.name.startswith("state.sqlite"))

    def test_a_new_store_takes_an_archive_or_a_form(self):
        self.get(SNAPSHOTS + "/latestProcessed", status=404)
        self.query(NAMES, status=404)
        added = self.post(SNAPSHOTS + "?name=first&note=before+work", fleet("a"))
        self.assertEqual((added["id"], added["name"], added["note"]), ("1", "first", "before work"))
        self.assertEqual(self.post(SNAPSHOTS + "?name=first", fleet("a"))["id"], "1")
        form = (b'--edge\r\nContent-Disposition: form-data; name="file"; filename="note"\r\n\r\n'
                + fleet("b") + b'\r\n--edge\r\nContent-Disposition: form-data; name="note"\r\n\r\n'
                b"after\r\n--edge--\r\n")
        headers = {"Content-Type": "multipart/form-data; boundary=edge"}
        self.assertEqual(self.post(SNAPSHOTS, form, headers=headers)["note"], "after")
        self.post(SNAPSHOTS, form.replace(b'"file"', b'"other"'), headers=headers, status=400)
        self.assertEqual(self.column(NAMES), ["b"])
        self.assertEqual(self.rows("run", "-s", "deep/store@first", "-e", NAMES), [{"name": "a"}])

    def test_an_archive_writes_nothing_but_its_snapshot(self):
        config = b"version 15.2\nhostname r1\ninterface GigabitEthernet0/0\n no shutdown\nend\n"
        data = io.BytesIO()
        with tarfile.open(fileobj=data, mode="w:gz") as archive:
            link = tarfile.TarInfo("link")
            link.type, link.linkname = tarfile.SYMTYPE, str(self.folder)
            archive.addfile(link)
            for name in ("r1.cfg", "../r2.cfg", "link/r3.cfg", str(self.folder / "r4.cfg")):
                entry = tarfile.TarInfo(name)
                entry.size = len(config)
                archive.addfile(entry, io.BytesIO(config))
        notes = self.post(SNAPSHOTS + "?name=n", data.getvalue())["importNotes"]
        self.assertTrue(any(note.startswith("upload") and "link" in note for note in notes), notes)
        self.assertEqual(self.files(), ["deep/store/000001-n.trawl"])
        # The name would be refused if the temporary file's had reached the content.
        self.post(SNAPSHOTS + "?name=n", data.getvalue())

    def test_what_is_refused_leaves_nothing(self):
        for path, body, status in ((SNAPSHOTS, b"not an archive", 400), (SNAPSHOTS, b"", 400),
                                   (SNAPSHOTS, fleet("a")[:-30], 400),
                                   (SNAPSHOTS + "?name=../up", fleet("a"), 400),
                                   (SNAPSHOTS, bytes(200_000), 413),
                                   (SNAPSHOTS, iter([bytes(60_000)] * 2), 413)):
            self.assertNotIn(str(self.folder), self.post(path, body, status=status)["message"])
        self.wait_until(lambda: not self.files())
        self.assertEqual(self.get(SNAPSHOTS)["snapshots"], [])
