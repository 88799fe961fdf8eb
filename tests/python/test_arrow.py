"""The Arrow C stream, as pyarrow, Polars and pandas read it."""

import gc
import json
import subprocess
import sys
import unittest
from concurrent.futures import ThreadPoolExecutor
from datetime import date, datetime, timedelta, timezone

import pandas
import polars
import pyarrow as pa

import trawl
from fixtures import EVERY_TYPE, MANY_ROWS, PORTS, assert_interruptible

TEXT = pa.large_string()
ENUM = pa.dictionary(pa.int32(), TEXT)
PAIR = pa.struct([("from", pa.int64()), ("to", pa.int64())])
COLUMNS = {
    "bool": (pa.bool_(), True),
    "integer": (pa.int64(), -9223372036854775807),
    "float": (pa.float64(), -1.5),
    "string": (TEXT, "naïve ☃"),
    "v4": (TEXT, "192.0.2.1"),
    "v6": (TEXT, "2001:db8::1"),
    "subnet": (TEXT, "192.0.2.1/24"),
    "mac": (TEXT, "02:00:00:00:00:0a"),
    "date": (pa.date32(), date(1969, 12, 30)),
    "timestamp": (pa.timestamp("s", "UTC"), datetime(2031, 5, 6, 7, 8, 9, tzinfo=timezone.utc)),
    "duration": (pa.duration("s"), timedelta(seconds=-90061)),
    "os": (ENUM, "NXOS"),
    "list": (pa.large_list(pa.large_list(pa.int64())), [[1, None], []]),
    "record": (pa.struct([("os", pa.large_list(ENUM)), ("at", TEXT)]), {"os": ["IOS"], "at": "x"}),
    "vlan": (pa.struct([("alternative", ENUM), ("ID", pa.int64()), ("RANGE", PAIR)]),
             {"alternative": "ID", "ID": 7, "RANGE": None}),
    "set": (pa.large_list(TEXT), ["10.0.0.0/8"]),
    "regex": (TEXT, "re`a+`"),
    "nothing": (pa.large_list(pa.null()), []),
}
ROWS = [{name: value for name, (_, value) in COLUMNS.items()},
        dict.fromkeys(COLUMNS) | {"set": [], "regex": "re`a+`", "nothing": []}]
FAILS_LATE = "foreach n in fromTo(1, 300000) select {x: 1 / (n - 250000)}"


class Types(unittest.TestCase):
    def test_pyarrow(self):
        result = trawl.run(EVERY_TYPE)
        schema = pa.schema((name, kind) for name, (kind, _) in COLUMNS.items())
        self.assertEqual(pa.schema(result), schema)
        for table in (result.to_arrow(), pa.table(result)):
            table.validate(full=True)
            self.assertEqual((table.schema, table.to_pylist()), (schema, ROWS))

    def test_polars(self):
        result = trawl.run(EVERY_TYPE)
        self.assertEqual(result.to_polars().to_dicts(), ROWS)
        self.assertEqual(polars.DataFrame(result).to_dicts(), ROWS)

    def test_pandas(self):
        result = trawl.demo().run(PORTS)
        self.assertEqual(list(pandas.DataFrame.from_arrow(result)["port"]),
                         [row["port"] for row in result])

    def test_the_whole_data_model(self):
        result = trawl.demo().run("[{network}]")
        table = result.to_arrow()
        table.validate(full=True)
        self.assertEqual(result.to_polars().to_dicts(), table.to_pylist())

    def test_a_type_within_itself_is_json(self):
        result = trawl.demo().run("foreach d in network.devices foreach line in d.files.config "
                                  "select {line}")
        children = [json.loads(row["line"]["children"]) for row in result.to_arrow().to_pylist()]
        self.assertTrue(any(children))
        self.assertEqual(children, [row["line"]["children"] for row in result])

    def test_no_rows_keep_their_columns(self):
        result = trawl.run(EVERY_TYPE.replace("select", "where n > 2 select"))
        self.assertEqual((result.to_arrow().shape, result.to_polars().shape), ((0, 18), (0, 18)))


class Streams(unittest.TestCase):
    def test_batches_come_as_they_are_asked_for_and_outlive_all_else(self):
        reader = pa.RecordBatchReader.from_stream(trawl.run(MANY_ROWS))
        first = reader.read_next_batch()
        with ThreadPoolExecutor() as pool:
            second = pool.submit(reader.read_next_batch).result()
        del reader
        gc.collect()
        self.assertLess(len(first), 100_000)
        self.assertEqual(second["b"][0].as_py(), len(first) + 1)

    def test_nulls_and_lists_across_batches(self):
        result = trawl.run("""foreach n in fromTo(1, 150000) select {
            odd: if n % 70001 == 0 then null : Bool else n % 2 == 1, some: fromTo(1, n % 3),
            os: if n % 5 == 0 then OS.IOS else OS.NXOS}""")
        table = result.to_arrow()
        table.validate(full=True)
        self.assertGreater(table["odd"].num_chunks, 1)
        self.assertTrue(table.to_pylist() == list(result) == result.to_polars().to_dicts())

    def test_a_failure_is_never_taken_for_the_end(self):
        result = trawl.run(FAILS_LATE)
        for export in (result.to_arrow, result.to_polars):
            with self.assertRaisesRegex(trawl.RunError, "zero"):
                export()
        for consumer in (pa.table, polars.DataFrame):
            with self.assertRaisesRegex(Exception, "<query>:1:"):
                consumer(result)

    def test_ctrl_c_gets_through_a_consumer(self):
        imports = "pyarrow, pandas"  # Or pyarrow would be interrupted as it imports pandas.
        assert_interruptible(self, "result.to_arrow()", "KeyboardInterrupt", imports)
        assert_interruptible(self, "pyarrow.table(result)", "interrupted", imports)

    def test_the_export_needs_no_pyarrow(self):
        script = ("import sys; sys.modules['pyarrow'] = None; import trawl;"
                  "print(trawl.run('[{a: 1}]').to_polars().item())")
        self.assertEqual(subprocess.check_output([sys.executable, "-B", "-c", script]), b"1\n")
