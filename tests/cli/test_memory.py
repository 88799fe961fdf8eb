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
    "prefix lookup": """nets = foreach n in fromTo(1, 300000)
                               select {n, net: ipSubnet(ipv4Address(n * 7919), 16 + n % 17)};
                        foreach i in fromTo(1, 2000) let ip = ipv4Address(i * 1000003)
                        select {around: (foreach x in nets where ip in x.net select x.n),
                                within: (foreach x in nets where x.net in ipSubnet(ip, 15)
                                         select x.n)}""",
    "a few large groups": f"""{KEYS} group k as ks by n % 3 as key
                              select {{key, different: length(distinct(foreach k in ks
                                                                     select length(k)))}}""",
    "one key with most rows": f"""{KEYS} group n as ns by if n % 9 == 0 then k else "" as key
                                  select {{key, kinds: length(distinct(foreach n in ns
                                                                     select n % 7))}}""",
    "a set for each group": """foreach n in fromTo(1, 3000000)
                               group n % 1009 as ns by n % 100 as key
                               select {key, different: length(distinct(ns))}""",
    "a set larger than the budget": f"""{KEYS} group k as ks by n % 2 as key
                                        select {{key, different: length(distinct(ks))}}""",
    "a sort for each row": """foreach size in [3, 400000, 0, 5]
                              let sorted = (foreach n in fromTo(1, size) select {n, k: toString(n)}
                                            order by k descending)
                              select {size, first: limit(sorted, 3), count: length(sorted)}""",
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

    def test_errors_are_those_of_a_large_budget(self):
        for query, wanted in [
            (f"@primaryKey(k) {KEYS} select {{k}}", "two rows have the primary key {k: 7919}"),
            (f"{KEYS} group 9000000000000000000 as ns by k as key select {{all: sum(ns)}}",
             "overflow"),
        ]:
            with self.subTest(wanted):
                self.assertIn(wanted, self.trawl(*self.small, "-e", query, status=3)[1])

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
