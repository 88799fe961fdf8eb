"""A DataFrame from a result's Arrow buffers. Pandas itself reads Arrow only through pyarrow."""

from typing import Any

import numpy
import pandas

from . import _native
from ._errors import RunError

# By Arrow's name for the type.
_DTYPES = {
    "b": "bool",
    "l": "int64",
    "g": "float64",
    "i": "int32",
    "tdD": "int32",
    "tss:UTC": "datetime64[s]",
    "tDs": "timedelta64[s]",
}


def _array(kind: str, data: bytearray, present: bytearray, objects: list[Any]) -> Any:
    if kind not in _DTYPES:
        return numpy.fromiter(objects, object, len(objects))
    values = numpy.frombuffer(data, _DTYPES[kind])
    absent = ~numpy.frombuffer(present, bool) if present else numpy.zeros(len(values), bool)
    if kind == "b":
        return pandas.arrays.BooleanArray(values, absent)
    if kind == "l":
        return pandas.arrays.IntegerArray(values, absent)
    if kind == "i":
        values[absent] = -1
        return pandas.Categorical.from_codes(values, objects)
    if kind == "tdD":
        values = values.astype("datetime64[D]")
    values[absent] = None
    if kind == "g":
        return values
    if kind == "tDs":
        return pandas.TimedeltaIndex(values)
    return pandas.DatetimeIndex(values, tz="UTC" if kind == "tss:UTC" else None)


def data_frame(rows: _native.Rows) -> pandas.DataFrame:
    size, arrays = rows.arrays()
    columns = {}
    for name, kind, data, present, objects in arrays:
        try:
            columns[name] = _array(kind, data, present, objects)
        except (pandas.errors.OutOfBoundsDatetime, pandas.errors.OutOfBoundsTimedelta) as error:
            raise RunError(f"`{name}` has a time beyond the range of pandas: {error}") from None
    return pandas.DataFrame(columns, index=pandas.RangeIndex(size), copy=False)
