"""What the two sides of the sample check have in common: facts, and one spelling for each value."""

import ipaddress
import re
from typing import Any

Json = dict[str, Any]
# A thing, such as ("route", "default", "192.0.2.0/24"), and what is said of it.
Facts = dict[tuple[object, ...], Json]

SECONDS = {"y": 365 * 86400, "w": 7 * 86400, "d": 86400, "h": 3600, "m": 60, "s": 1}


def port(name: str) -> str:
    """The same text for `Gi0/1`, `Gig 0/1` and `GigabitEthernet0/1`."""
    return re.sub(r"^([a-z]{2})[a-z-]* ?(?=\d)", r"\1", name.lower().rstrip("*"))


def part_name(name: str) -> str:
    return name.replace("PEM", "Power Supply")


def mac(text: str | None) -> str | None:
    digits = re.sub(r"[.:]", "", (text or "").lower())
    return digits if digits.strip("0") else None


def address(text: str) -> str:
    try:
        return str(ipaddress.ip_address(text))
    except ValueError:
        return text


def as_number(text: str) -> int:
    high, _, low = text.rpartition(".")
    return int(high or 0) * 65536 + int(low)


def seconds(text: str) -> int:
    parts = re.findall(r"(\d+) ?([ywdhms])", text)
    total = sum(int(count) * SECONDS[unit] for count, unit in parts)
    if clock := re.search(r"(\d+):(\d+):(\d+)", text):
        total += int(clock[1]) * 3600 + int(clock[2]) * 60 + int(clock[3])
    return total


def megabits(text: str) -> int | None:
    speed = re.match(r"(\d+) ?([MG])", text)
    return int(speed[1]) * (1000 if speed[2] == "G" else 1) if speed else None
