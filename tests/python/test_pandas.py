"""DataFrames, with Debian's pandas and with a recent one."""

import unittest

import pandas

import trawl
from fixtures import EVERY_TYPE, PORTS


class DataFrames(unittest.TestCase):
    def test_every_type(self):
        frame = trawl.run(EVERY_TYPE).to_pandas()
        kinds = {name: str(frame[name].dtype) for name in ("bool", "integer", "float", "os")}
        self.assertEqual(kinds, {"bool": "boolean", "integer": "Int64", "float": "float64",
                                 "os": "category"})
        wanted = {
            "bool": True, "integer": -9223372036854775807, "float": -1.5, "string": "naïve ☃",
            "v6": "2001:db8::1", "subnet": "192.0.2.1/24", "os": "NXOS",
            "date": pandas.Timestamp("1969-12-30"),
            "timestamp": pandas.Timestamp("2031-05-06T07:08:09Z"),
            "duration": pandas.Timedelta(seconds=-90061),
            "list": [[1, None], []], "record": {"os": ["IOS"], "at": "x"},
            "vlan": {"alternative": "ID", "value": 7},
        }
        self.assertEqual({name: frame[name][0] for name in wanted}, wanted)
        for name in wanted:
            self.assertEqual(list(frame[name].isna()), [False, True], name)

    def test_the_rows_are_those_of_the_dicts(self):
        result = trawl.demo().run(PORTS.replace("select", "where isPresent(i.mtu) select"))
        self.assertEqual(result.to_pandas().to_dict("records"), list(result))

    def test_no_rows_keep_their_columns(self):
        frame = trawl.run(EVERY_TYPE.replace("select", "where n > 2 select")).to_pandas()
        self.assertEqual((frame.shape, str(frame["integer"].dtype)), ((0, 18), "Int64"))

    def test_a_frame_can_be_changed_and_give_parameters(self):
        frame = trawl.run("foreach n in fromTo(1, 100000) select {n}").to_pandas()
        frame.loc[0, "n"] = 5
        self.assertEqual(frame["n"].sum(), 5_000_050_004)
        rows = trawl.run("@query q(xs: List<Integer>) = [{xs}];", {"xs": frame["n"][:2]})
        self.assertEqual(list(rows), [{"xs": [5, 2]}])
