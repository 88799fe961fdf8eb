"""`trawl.dask` on a real cluster, whose workers are processes on loopback."""

import json
import logging
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest import mock

import dask
import distributed
from distributed.diagnostics.plugin import SchedulerPlugin

import trawl
from fixtures import NAMES, PATIENCE, PORTS, FolderTest, device
from trawl.dask import Duration, SharedStore

LOOP = "foreach d in network.devices foreach i in d.interfaces "
GROUPS = LOOP + """group d.name as names by {d.platform.os, i.mtu} as key
                   select {key.os, key.mtu, names, count: length(names)}"""
SPLIT = [
    PORTS,
    GROUPS,
    LOOP + "group i.mtu as mtus by d.platform.os as os select {os, sum: sum(mtus), max: max(mtus)}",
    LOOP + "select distinct {i.name, i.mtu}",
    LOOP + "select {d.name, i.mtu} order by mtu desc",
    LOOP + "select {d.name, i.mtu} order by mtu asc limit 17",
    "foreach d in network.devices select {d.interfaces, all: length(network.devices)}",
    LOOP + "where i.mtu < 0 select {d.name}",
]
WHOLE = ["[{devices: length(network.devices)}]", NAMES + " limit 5", "[{one: 1}]"]
LIMITS = trawl.Limits(timeout=PATIENCE)


class Finishers(SchedulerPlugin):
    """The process of each task that has ended, well or not."""

    def __init__(self, scheduler):
        self.scheduler = scheduler
        self.processes = []

    def transition(self, key, start, finish, *arguments, worker=None, **details):
        if start == "processing" and finish in ("memory", "erred"):
            known = self.scheduler.workers.get(worker)
            self.processes.append(known and known.name)


class Cluster:
    def __init__(self, cleanup):
        self.cleanup = cleanup
        with dask.config.set({"temporary-directory": self.new_folder()}):
            cluster = distributed.LocalCluster(
                n_workers=0, host="127.0.0.1", dashboard_address="127.0.0.1:0",
                scheduler_kwargs={"dashboard": False}, silence_logs=logging.CRITICAL)
        cleanup(cluster.close)
        self.client = distributed.Client(cluster, set_as_default=False)
        cleanup(self.client.close)
        self.finishers = Finishers(cluster.scheduler)
        cluster.scheduler.add_plugin(self.finishers)

    def new_folder(self):
        folder = tempfile.TemporaryDirectory()
        self.cleanup(folder.cleanup)
        return folder.name

    def add_worker(self, *fate):
        script = Path(__file__).with_name("dask_worker.py")
        command = [sys.executable, "-B", script, self.client.scheduler.address, *fate]
        environment = os.environ | {"DASK_TEMPORARY_DIRECTORY": self.new_folder()}
        worker = subprocess.Popen(command, env=environment)
        self.cleanup(worker.wait)
        self.cleanup(worker.kill)
        return worker


class TwoWorkers(FolderTest):
    cluster = None

    def setUp(self):
        super().setUp()
        if TwoWorkers.cluster is None:
            TwoWorkers.cluster = Cluster(unittest.addModuleCleanup)
            self.cluster.add_worker()
            self.cluster.add_worker()
            self.cluster.client.wait_for_workers(2, PATIENCE)
        self.tasks = self.cluster.finishers.processes
        self.tasks.clear()

    def shared(self, **options):
        return SharedStore(self.cluster.client, self.store, **options)


class Queries(TwoWorkers):
    def test_any_split_gives_the_rows_of_one_machine(self):
        snapshot = self.import_fleet("a", 300)
        for query in SPLIT + WHOLE:
            for parts in (None, 1, 7):
                with self.subTest(query=query, parts=parts):
                    self.tasks.clear()
                    rows = self.shared().run(query, parts=parts, limits=LIMITS)
                    self.assertEqual(list(rows), list(snapshot.run(query)))
                    self.assertEqual(len(self.tasks), 1 if query in WHOLE else parts or 4)

    def test_parameters_modules_and_tags_reach_the_workers(self):
        self.import_fleet("a", 30)
        self.command("update", "-s", self.store, "--key", "dev0011", "--add-tag", "x")
        self.write("Tags.nqe", "export has(d: Device, tag: String) = tag in d.tagNames;")
        query = self.write("q.nqe", """import "Tags"; @query q(tag: String) =
            foreach d in network.devices where has(d, tag) select {d.name};""")
        frame = self.shared().run(query, {"tag": "x"}).to_pandas()
        self.assertEqual(list(frame["name"]), ["dev0011"])

    def test_history(self):
        wanted = {f"day{n}": list(self.import_fleet(f"day{n}", 20 + n, 1000 + n).run(GROUPS))
                  for n in (3, 1, 2, 5, 4)}
        for parts in (None, 3):
            history = self.shared().run_history(GROUPS, parts=parts)
            self.assertEqual([(name, list(rows)) for name, rows in history.items()],
                             list(wanted.items()))
        self.assertEqual(list(self.shared().run_history(NAMES, snapshots=["day4", "day1"])),
                         ["day4", "day1"])
        self.assertEqual(list(self.shared().run(GROUPS, snapshot="day1")), wanted["day1"])

    def test_mistakes_are_not_retried(self):
        self.import_fleet("a", 4)
        with mock.patch("trawl._rounds.Deadline.sleep") as pause:
            with self.assertRaises(trawl.QueryError):
                self.shared().run("foreach d in network.devices select {d.nmae}")
            with self.assertRaisesRegex(trawl.UsageError, "no snapshot named b"):
                self.shared().run(NAMES, snapshot="b")
            self.assertEqual(self.tasks, [])
            with self.assertRaisesRegex(trawl.RunError, "zero") as raised:
                self.shared().run("foreach d in network.devices\n"
                                  "select {x: 1 / (length(d.interfaces) - 2)}")
        self.assertEqual((raised.exception.line, raised.exception.device), (2, "dev0002"))
        pause.assert_not_called()


class Unavailable(TwoWorkers):
    """The store opens, but one device's port cannot be read."""

    QUERY = LOOP + "select {d.name, i.description}"

    def setUp(self):
        super().setUp()
        devices = [device(number) for number in range(40)]
        # Far enough into a long text to be in a block that nothing else is in.
        devices[1]["interfaces"][0]["description"] = "~" * 5000 + "fragile" + "~" * 5000
        source = self.write("a/devices.jsonl", "\n".join(map(json.dumps, devices)))
        trawl.import_snapshot(source, self.store, "a")
        self.wanted = list(trawl.open(self.store).run(self.QUERY))
        self.copy = shutil.copytree(self.store, self.folder / "copy")
        self.replace(self.store, b"fragile", b"damaged")
        self.pause = self.enterContext(mock.patch("trawl._rounds.Deadline.sleep"))

    def replace(self, store, old, new):
        (file,) = store.glob("*-a.trawl")
        self.write("new", "").write_bytes(file.read_bytes().replace(old, new))
        (self.folder / "new").replace(file)

    def rows(self, **options):
        return list(self.shared(**options).run(self.QUERY, parts=8, limits=LIMITS))

    def test_long_retries_five_times_and_then_fails(self):
        with self.assertRaisesRegex(trawl.PartitionUnavailable, "^PARTITION_UNAVAILABLE") as raised:
            self.rows(copies=self.copy)
        self.assertEqual(self.pause.call_args_list, [mock.call(1.0)] * 5)
        for label, reason in raised.exception.reasons.items():
            self.assertRegex(f"{label}: {reason}", r"partitions \d+-\d+ of .*damaged")
        self.assertEqual(len(self.tasks), 8 + 5 * len(raised.exception.reasons))

    def test_the_retries_and_the_pause_can_be_set(self):
        with self.assertRaisesRegex(trawl.PartitionUnavailable, "in 3 rounds"):
            self.rows(retries=2, pause=0.25)
        self.assertEqual(self.pause.call_args_list, [mock.call(0.25)] * 2)

    def test_a_later_round_finishes_on_the_same_snapshot(self):
        def repair(seconds):
            self.replace(self.store, b"damaged", b"fragile")
            self.import_fleet("newer", 3)

        self.pause.side_effect = repair
        self.assertEqual(self.rows(), self.wanted)
        self.pause.assert_called_once()

    def test_other_durations_read_a_copy_without_waiting(self):
        for duration in (Duration.LONG_RELAXED, Duration.SHORT):
            copies = [self.folder / "absent", self.copy]
            self.assertEqual(self.rows(duration=duration, copies=copies), self.wanted)
        shutil.rmtree(self.store)
        self.assertEqual(self.rows(duration=Duration.SHORT, copies=self.copy), self.wanted)
        self.pause.assert_not_called()

    def test_without_a_copy_short_fails_at_once_and_relaxed_waits(self):
        with self.assertRaises(trawl.PartitionUnavailable):
            self.rows(duration=Duration.SHORT)
        self.pause.assert_not_called()
        with self.assertRaises(trawl.PartitionUnavailable):
            self.rows(duration=Duration.LONG_RELAXED)
        self.assertEqual(self.pause.call_count, 5)

    def test_a_copy_with_other_tags_is_not_read(self):
        self.command("update", "-s", self.copy, "--key", "dev0002", "--add-tag", "x")
        query = LOOP + "select {d.tagNames, i.description}"
        for parts in (1, 8):
            with self.assertRaisesRegex(trawl.PartitionUnavailable, "copy has other tags"):
                self.shared(duration=Duration.SHORT, copies=self.copy).run(query, parts=parts)


class Imports(TwoWorkers):
    def test_the_order_is_that_of_the_input(self):
        sizes = {"slow": 20000, "z": 1, "y": 2, "x": 3}
        added = self.shared().import_snapshots(
            {name: self.write_fleet(name, size) for name, size in sizes.items()})
        listed = trawl.snapshots(self.store)
        self.assertEqual([imported.snapshot for imported in added], listed)
        self.assertEqual([(it.name, it.devices) for it in listed], list(sizes.items()))
        self.assertEqual(len(os.listdir(self.store)), 4)

    def test_indexes_carry_over_and_leftovers_go(self):
        self.import_fleet("a", 3)
        self.command("index", "create", "-s", self.store, "devices.interfaces.mtu")
        leftover = self.write("store/.trawl-import-many-killed/part", "")
        self.shared().import_snapshots([self.write_fleet("b", 5)])
        self.assertEqual(len(list(self.store.glob("indexes/*/*"))), 2)
        self.assertFalse(leftover.parent.exists())

    def test_a_failure_leaves_just_those_before_it(self):
        sources = {"a": self.write_fleet("a", 5000), "b": self.folder / "absent",
                   "c": self.write_fleet("c", 1)}
        with self.assertRaisesRegex(trawl.InputError, "absent"):
            self.shared().import_snapshots(sources)
        self.assertEqual([it.name for it in trawl.snapshots(self.store)], ["a"])


class ChangingClusters(FolderTest):
    def setUp(self):
        super().setUp()
        self.snapshot = self.import_fleet("a", 500)
        self.cluster = Cluster(self.addCleanup)
        self.shared = SharedStore(self.cluster.client, self.store)

    def test_workers_die_leave_and_join_mid_query(self):
        # The first two cannot do all the parts between them, so the query needs the third.
        killed = self.cluster.add_worker("kill", "5")
        leaving = self.cluster.add_worker("leave", "9")
        with ThreadPoolExecutor() as pool:
            running = pool.submit(self.shared.run, GROUPS, parts=64, limits=LIMITS)
            self.assertEqual((killed.wait(PATIENCE), leaving.wait(PATIENCE)), (-signal.SIGKILL, 0))
            self.assertFalse(running.done())
            added = self.cluster.add_worker()
            self.assertEqual(list(running.result()), list(self.snapshot.run(GROUPS)))
        self.assertIn(added.pid, self.cluster.finishers.processes)

    def test_the_timeout_holds_without_workers(self):
        with self.assertRaisesRegex(trawl.RunError, "timeout"):
            self.shared.run(NAMES, limits=trawl.Limits(timeout=0.1))
