"""Small networks and queries that the tests of the package share."""

import json
import os
import subprocess
import sys
import tempfile
import textwrap
import unittest
from pathlib import Path

import trawl

PATIENCE = 60  # Seconds after which a test has hung.

NAMES = "foreach d in network.devices select {d.name}"
PORTS = """foreach d in network.devices foreach i in d.interfaces
           select {d.name, port: i.name, i.mtu}"""
# No optimizer can finish it, and it gives no row meanwhile.
ENDLESS = """[{n: length(foreach a in fromTo(1, 1000000) foreach b in fromTo(1, 1000000)
                         where (a * b) % 1000003 == a + b select a)}]"""
MANY_ROWS = "foreach a in fromTo(1, 1000000) foreach b in fromTo(1, 1000000) select {a, b}"

# A value of each type, and then a row of nulls.
EVERY_TYPE = r"""
foreach n in [1, 2]
select {
  bool: if n == 1 then true else null : Bool,
  integer: if n == 1 then -9223372036854775807 else null : Integer,
  float: if n == 1 then -1.5 else null : Float,
  string: if n == 1 then "naïve ☃" else null : String,
  v4: if n == 1 then ipAddress("192.0.2.1") else null : IpAddress,
  v6: if n == 1 then ipAddress("2001:db8::1") else null : IpAddress,
  subnet: if n == 1 then ipSubnet("192.0.2.1/24") else null : IpSubnet,
  mac: if n == 1 then macAddress("02:00:00:00:00:0a") else null : MacAddress,
  date: if n == 1 then date("1969-12-30") else null : Date,
  timestamp: if n == 1 then timestamp("2031-05-06T07:08:09Z") else null : Timestamp,
  duration: if n == 1 then seconds(-90061) else null : Duration,
  os: if n == 1 then OS.NXOS else null : OS,
  list: if n == 1 then [[1, null : Integer], []] else null : List<List<Integer>>,
  record: if n == 1 then {os: [OS.IOS], at: "x"} else null : {os: List<OS>, at: String},
  vlan: if n == 1 then VlanIdOrRange.ID(7) else null : VlanIdOrRange,
  set: ipAddressSet(if n == 1 then [ipSubnet("10.0.0.0/9"), ipSubnet("10.128.0.0/9")] else []),
  regex: re`a+`,
  nothing: []
}"""


def device(number, mtu=1500):
    ports = [{"name": f"e{n}", "adminStatus": "UP", "mtu": mtu + (number * 7 + n) % 5}
             for n in range(number % 4)]
    return {"name": f"dev{number:04}", "snapshotInfo": {"result": "completed"},
            "platform": {"os": ["IOS", "NXOS", "JUNOS"][number % 3]}, "interfaces": ports}


class FolderTest(unittest.TestCase):
    """Each test has an empty folder of its own."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.store = self.folder / "store"

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def write_fleet(self, name, devices, mtu=1500):
        lines = (json.dumps(device(number, mtu)) for number in range(devices))
        return self.write(f"{name}/devices.jsonl", "\n".join(lines)).parent

    def import_fleet(self, name, devices, mtu=1500):
        trawl.import_snapshot(self.write_fleet(name, devices, mtu), self.store, name)
        return trawl.open(self.store)

    def command(self, *arguments):
        """Runs the `trawl` program."""
        return subprocess.run([os.environ["TRAWL"], *map(str, arguments)], check=True,
                              capture_output=True, text=True, timeout=PATIENCE).stdout


def assert_interruptible(test, statement, raising, imports="trawl"):
    """Ctrl-C ends `statement` in another Python, once that has been at work on `result`."""
    script = textwrap.dedent(f"""
        import os, signal, threading, time, trawl, {imports}
        signal.signal(signal.SIGINT, signal.default_int_handler)
        result = trawl.run({ENDLESS!r})
        clock = time.pthread_getcpuclockid(threading.get_ident())

        def interrupt(start=time.clock_gettime(clock)):
            # This thread runs only if the query has released the GIL.
            while time.clock_gettime(clock) < start + 0.2:
                time.sleep(0.01)
            os.kill(os.getpid(), signal.SIGINT)

        threading.Thread(target=interrupt).start()
        {statement}
    """)
    ended = subprocess.run([sys.executable, "-B", "-c", script], capture_output=True, text=True,
                           timeout=PATIENCE)
    test.assertIn(raising, ended.stderr.splitlines()[-1])
