#!/usr/bin/python3
"""Times `trawl import` of show output against TextFSM, and on ever larger routing tables.

Trawl's time is that of the whole program, from start-up to a synced store. TextFSM's
is that of parsing alone, of text that is already in memory. Each is the best of a few runs.
"""

import argparse
import io
import ipaddress
import json
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import textfsm

from timing import Table


def routes(count: int) -> Iterator[str]:
    yield "Gateway of last resort is not set\n\n"
    for i in range(count):
        prefix = ipaddress.ip_address((11 << 24) + (i << 8))
        if i % 4:
            yield f"B        {prefix}/24 [20/0] via 192.0.2.{i % 50 + 1}, 3w2d\n"
            continue
        yield f"O E2     {prefix}/24 [110/20] via 192.0.2.1, 1d04h, GigabitEthernet0/1\n"
        yield "                     [110/20] via 192.0.2.5, 1d04h, GigabitEthernet0/2\n"


def mac(number: int) -> str:
    return f"0200.{number >> 16:04x}.{number & 0xffff:04x}"


def interfaces(count: int) -> Iterator[str]:
    for i in range(count):
        yield f"""GigabitEthernet{i // 48}/0/{i % 48} is up, line protocol is up (connected)
  Hardware is Gigabit Ethernet, address is {mac(i)} (bia {mac(i)})
  Description: link {i}
  Internet address is {ipaddress.ip_address((10 << 24) + 4 * i + 1)}/30
  MTU 1500 bytes, BW 1000000 Kbit/sec, DLY 10 usec,
     reliability 255/255, txload 1/255, rxload 1/255
  Encapsulation ARPA, loopback not set
  Keepalive set (10 sec)
  Full-duplex, 1000Mb/s, media type is 10/100/1000BaseTX
  input flow-control is off, output flow-control is unsupported
  ARP type: ARPA, ARP Timeout 04:00:00
  Last input 00:00:01, output 00:00:00, output hang never
  Last clearing of "show interface" counters never
  Input queue: 0/75/0/0 (size/max/drops/flushes); Total output drops: 0
  Queueing strategy: fifo
  Output queue: 0/40 (size/max)
  5 minute input rate {i * 7} bits/sec, 2 packets/sec
  5 minute output rate {i * 9} bits/sec, 3 packets/sec
     {i * 131} packets input, {i * 9173} bytes, 0 no buffer
     Received {i} broadcasts ({i} multicasts)
     0 runts, 0 giants, 0 throttles
     0 input errors, 0 CRC, 0 frame, 0 overrun, 0 ignored
     0 watchdog, {i} multicast, 0 pause input
     {i * 171} packets output, {i * 7919} bytes, 0 underruns
     0 output errors, 0 collisions, 1 interface resets
     0 babbles, 0 late collision, 0 deferred
     0 lost carrier, 0 no carrier, 0 pause output
     0 output buffer failures, 0 output buffers swapped out
"""


def macs(count: int) -> Iterator[str]:
    yield "Vlan    Mac Address       Type        Ports\n"
    for i in range(count):
        yield f"{i % 100 + 1:4}    {mac(i)}    DYNAMIC     Gi1/0/{i % 48 + 1}\n"


def arp(count: int) -> Iterator[str]:
    yield "Protocol  Address          Age (min)  Hardware Addr   Type   Interface\n"
    for i in range(count):
        address = str(ipaddress.ip_address((10 << 24) + i))
        yield f"Internet  {address:16} {i % 240:9}   {mac(i)}  ARPA   Vlan{i // 250 + 1}\n"


# Each takes just what the model holds.
ROUTES = r"""Value Filldown VRF (\S+)
Value Filldown CODE (\w\S*(?: \w{1,2})?)
Value Filldown NETWORK (\d+\.\d+\.\d+\.\d+)
Value Filldown LENGTH (\d+)
Value NEXT_HOP (\d+\.\d+\.\d+\.\d+)
Value INTERFACE ([A-Z][\w./-]+)

Start
  ^Routing Table: ${VRF}
  ^\s+[\d.]+/${LENGTH} is subnetted
  ^${CODE}\s+${NETWORK}(?:/${LENGTH})? is directly connected, ${INTERFACE} -> Record
  ^${CODE}\s+${NETWORK}(?:/${LENGTH})? \S+ via ${NEXT_HOP}(?:, \d\S*)?(?:, ${INTERFACE})? -> Record
  ^${CODE}\s+${NETWORK}(?:/${LENGTH})?\s*$$
  ^\s+\[\S+\] via ${NEXT_HOP}(?:, \d\S*)?(?:, ${INTERFACE})?$$ -> Record

EOF
"""
INTERFACES = r"""Value Required NAME (\S+)
Value ADMIN (.+?)
Value OPER (\w+)
Value MAC (\S+)
Value DESCRIPTION (.+)
Value ADDRESS (\S+)
Value MTU (\d+)
Value BANDWIDTH (\d+)
Value VLAN (\d+)
Value DUPLEX (\w+)
Value SPEED ([^,]+)
Value MEMBERS (.+)

Start
  ^\S+ is .+, line protocol -> Continue.Record
  ^${NAME} is ${ADMIN}, line protocol is ${OPER}
  ^\s+Hardware is .+, address is ${MAC}
  ^\s+Description: ${DESCRIPTION}
  ^\s+Internet address is ${ADDRESS}
  ^\s+MTU ${MTU} bytes, BW ${BANDWIDTH}
  ^\s+Encapsulation .+Vlan ID\s+${VLAN}
  ^\s+${DUPLEX}[- ][dD]uplex, ${SPEED}
  ^\s+Members in this channel: ${MEMBERS}
"""
MACS = r"""Value VLAN (\S+)
Value MAC (\w{4}\.\w{4}\.\w{4})
Value TYPE (\w+)
Value PORTS (.+)

Start
  ^\s*${VLAN}\s+${MAC}\s+${TYPE}\s+${PORTS} -> Record
"""
ARP = r"""Value ADDRESS (\S+)
Value MAC (\S+)
Value INTERFACE (\S+)

Start
  ^Internet\s+${ADDRESS}\s+\S+\s+${MAC}\s+\S+\s+${INTERFACE} -> Record
"""


@dataclass
class Case:
    command: str
    lines: Callable[[int], Iterator[str]]
    count: int  # On each device.
    template: str
    rows: str  # The comprehension that gives a row for each of TextFSM's.


FLEETS = [100, 1_000]  # Devices. On the smaller, a good part of the time is starting and syncing.
THREADS: list[list[str]] = [["--threads", "1"], []]
INSTANCES = "foreach n in d.networkInstances "
CASES = [
    Case("show_ip_route", routes, 2_000, ROUTES,
         INSTANCES + "foreach e in n.afts.ipv4Unicast.ipEntries foreach h in e.nextHops"),
    Case("show_interfaces", interfaces, 100, INTERFACES, "foreach i in d.interfaces"),
    Case("show_mac_address-table", macs, 2_000, MACS, INSTANCES + "foreach e in n.fdb.macEntries"),
    Case("show_ip_arp", arp, 2_000, ARP,
         "foreach i in d.interfaces foreach e in i.routedVlan.ipv4.neighbors"),
]


def write_devices(folder: str, case: Case, text: str, devices: int) -> None:
    for device in range(devices):
        Path(folder, f"in/r{device}").mkdir(parents=True)
        Path(folder, f"in/r{device}", case.command + ".txt").write_text(text)


def time_import(trawl: str, folder: str, *options: str) -> tuple[float, int]:
    """Seconds, and peak memory in MB. Leaves a store in the folder."""
    memory, times = Path(folder, "memory"), []
    for _ in range(5):
        shutil.rmtree(f"{folder}/store", ignore_errors=True)
        start = time.perf_counter()
        subprocess.run(["/usr/bin/time", "-f%M", "-o", memory, trawl, "import", f"{folder}/in",
                        "--into", f"{folder}/store", "--os", "ios", *options],
                       check=True, capture_output=True)
        times.append(time.perf_counter() - start)
    return min(times), int(memory.read_text()) // 1024


def stored_rows(trawl: str, folder: str, case: Case) -> int:
    query = f"foreach d in network.devices select {{rows: length({case.rows} select 1)}}"
    answer = subprocess.check_output(
        [trawl, "run", "--snapshot", f"{folder}/store", "--format", "json", "-e", query])
    return sum(device["rows"] for device in json.loads(answer))


def time_textfsm(case: Case, text: str, devices: int) -> tuple[float, int]:
    """Seconds and rows, for all devices."""
    times = []
    for _ in range(2):
        parsers = [textfsm.TextFSM(io.StringIO(case.template)) for _ in range(devices)]
        start = time.perf_counter()
        rows = sum(len(parsers.pop().ParseText(text)) for _ in range(devices))
        times.append(time.perf_counter() - start)
    return min(times), rows


def compare(trawl: str, case: Case, devices: int, table: Table) -> None:
    text = "".join(case.lines(case.count))
    theirs, rows = time_textfsm(case, text, devices)
    with tempfile.TemporaryDirectory() as folder:
        write_devices(folder, case, text, devices)
        ours = [time_import(trawl, folder, *options)[0] for options in THREADS]
        if stored_rows(trawl, folder, case) != rows:
            raise SystemExit(f"{case.command}: Trawl and TextFSM read different rows")
    alone, together = ours
    table.row(f"`{case.command.replace('_', ' ')}`", f"{devices:,}", f"{rows:,}",
              f"{theirs * 1000:,.0f}", f"{together * 1000:.0f}", f"{theirs / together:.1f}x",
              f"{theirs / alone:.1f}x")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trawl", default="build/trawl")
    trawl = parser.parse_args().trawl

    table = Table("Command", "Devices", "Rows", "TextFSM, ms", "Trawl, ms", "Ratio", "One thread")
    for devices in FLEETS:
        for case in CASES:
            compare(trawl, case, devices, table)

    table = Table("Routes in one table", "Text, MB", "Import, ms", "Peak memory, MB")
    for count in (100_000, 1_000_000):
        text = "".join(routes(count))
        with tempfile.TemporaryDirectory() as folder:
            write_devices(folder, CASES[0], text, 1)
            seconds, megabytes = time_import(trawl, folder)
        table.row(f"{count:,}", str(len(text) >> 20), f"{seconds * 1000:.0f}", str(megabytes))


if __name__ == "__main__":
    main()
