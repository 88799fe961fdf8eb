"""What outgrows --memory goes to disk, or else fails with a message."""

import os
import resource
import signal

from program import ProgramTest

# Each holds some 40 MB or more at once.
KEYS = "foreach n in fromTo(1, 700000) let k = toString(n * 7919 % 500009)"
QUERIES = {
    "group": f"{KEYS} group n as ns by k as key select {{key, ns, last: max(ns)}}",
    "distinct": f"{KEYS} select distinct {{k, odd: n % 2}}",
    "sort": f"{KEYS} select {{k, n}} order by k descending",
    "lookup": f"""rows = {KEYS} select {{k, n}};
                  foreach i in fromTo(1, 50000) foreach row in rows where row.k == toString(i)
                  select row""",
    "primary key": f"@primaryKey(k, n) {KEYS} select {{k, n}}",
}


class MemoryTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.spill = self.folder / "spill"
        self.spill.mkdir()
        self.small = ("run", "--format", "csv", "--memory", "4M")

    def test_a_small_budget_gives_the_same_rows(self):
        for name, query in QUERIES.items():
            with self.subTest(name):
                expected = self.trawl("run", "--format", "csv", "-e", query)[0]
                spilled = self.trawl(*self.small, "-e", query, env={"TMPDIR": str(self.spill)})[0]
                self.assertTrue(spilled == expected)
                self.assertEqual(list(self.spill.iterdir()), [])

    def test_each_of_those_needs_the_disk(self):
        for name, query in QUERIES.items():
            with self.subTest(name):
                _, message = self.trawl(*self.small, "-e", query, status=3,
                                        env={"TMPDIR": str(self.folder / "missing")})
                self.assertIn("outgrew its memory", message)
                self.assertIn("missing", message)

    def test_the_file_is_private_and_has_no_name(self):
        process = self.start(*self.small, "-e", QUERIES["sort"], env={"TMPDIR": str(self.spill)})
        process.stdout.read(1)  # It now waits on the pipe, with its sorted rows on disk.
        held = [f"/proc/{process.pid}/fd/{n}" for n in os.listdir(f"/proc/{process.pid}/fd")]
        spilled = [os.stat(path) for path in held if os.readlink(path).startswith(str(self.spill))]
        self.assertEqual({(file.st_mode & 0o777, file.st_nlink) for file in spilled}, {(0o600, 0)})

    def test_a_full_disk_is_an_error(self):
        def allow_little():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 20, 1 << 20))

        _, message = self.trawl(*self.small, "-e", QUERIES["sort"], status=3,
                                env={"TMPDIR": str(self.spill)}, preexec_fn=allow_little)
        self.assertIn("outgrew its memory", message)

    def test_one_huge_value_is_refused(self):
        message = self.failure(3, *self.small, "-e", "[{v: order(fromTo(1, 100000000))}]")
        self.assertIn("cannot go to disk", message)
