"""Values on their way out of a query, for the extension, and on their way in."""

import enum
import json
from collections.abc import Iterable, Mapping
from datetime import date, datetime, timedelta, timezone
from ipaddress import (
    IPv4Address,
    IPv4Interface,
    IPv4Network,
    IPv6Address,
    IPv6Interface,
    IPv6Network,
)
from socket import AF_INET6, inet_aton, inet_pton

from ._errors import UsageError

FIRST_DATE = date(1970, 1, 1)
FIRST_TIMESTAMP = datetime(1970, 1, 1, tzinfo=timezone.utc)
tree = json.loads


# The ipaddress module takes bytes several times as fast as text.
def address(text: str) -> IPv4Address | IPv6Address:
    return IPv6Address(inet_pton(AF_INET6, text)) if ":" in text else IPv4Address(inet_aton(text))


def subnet(text: str) -> IPv4Interface | IPv6Interface:
    host, _, length = text.partition("/")
    if ":" in host:
        return IPv6Interface((inet_pton(AF_INET6, host), int(length)))
    return IPv4Interface((inet_aton(host), int(length)))


def _as_json(value: object) -> object:
    if isinstance(value, datetime):
        if value.utcoffset() is None:
            raise TypeError(f"{value} has no time zone")
        return value.astimezone(timezone.utc).replace(tzinfo=None).isoformat() + "Z"
    if isinstance(value, timedelta):
        return f"PT{value.total_seconds():f}S"
    if isinstance(value, (date, IPv4Address, IPv6Address, IPv4Network, IPv6Network)):
        return str(value)
    if isinstance(value, enum.Enum):
        return value.name
    if hasattr(value, "tolist"):  # NumPy's and pandas' numbers and arrays.
        return value.tolist()
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, Iterable) and not isinstance(value, (bytes, bytearray)):
        return list(value)
    raise TypeError(f"NQE has no type for {type(value).__name__}")


_ENCODER = json.JSONEncoder(default=_as_json, allow_nan=False)


def arguments_json(params: Mapping[str, object] | None) -> str:
    try:
        return _ENCODER.encode(params) if params else ""
    except (TypeError, ValueError) as error:
        raise UsageError(f"a parameter cannot be passed: {error}") from None
