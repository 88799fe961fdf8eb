"""Values as dicts hold them, and as parameters."""

import json
from datetime import date, datetime, timedelta, timezone
from ipaddress import ip_address, ip_interface, ip_network

import trawl
from fixtures import EVERY_TYPE, FolderTest

VALUES = {
    "bool": True,
    "integer": -9223372036854775807,
    "float": -1.5,
    "string": "naïve ☃",
    "v4": ip_address("192.0.2.1"),
    "v6": ip_address("2001:db8::1"),
    "subnet": ip_interface("192.0.2.1/24"),
    "mac": "02:00:00:00:00:0a",
    "date": date(1969, 12, 30),
    "timestamp": datetime(2031, 5, 6, 7, 8, 9, tzinfo=timezone.utc),
    "duration": timedelta(seconds=-90061),
    "os": "NXOS",
    "list": [[1, None], []],
    "record": {"os": ["IOS"], "at": "x"},
    "vlan": {"alternative": "ID", "value": 7},
    "set": [ip_interface("10.0.0.0/8")],
    "regex": "re`a+`",
    "nothing": [],
}


def as_in_json(value):
    if isinstance(value, list):
        return [as_in_json(item) for item in value]
    if isinstance(value, dict):
        if value.keys() == {"alternative", "value"} and value["value"] is None:
            return value["alternative"]
        return {name: as_in_json(field) for name, field in value.items()}
    if isinstance(value, datetime):
        return value.isoformat().replace("+00:00", "Z")
    return value if isinstance(value, int | float | None) else str(value)


class Results(FolderTest):
    def test_every_type(self):
        first, second = trawl.run(EVERY_TYPE)
        self.assertEqual(repr(first), repr(VALUES))
        self.assertEqual(second,
                         dict.fromkeys(VALUES) | {"set": [], "regex": "re`a+`", "nothing": []})

    def test_addresses_as_text(self):
        row = next(trawl.run(EVERY_TYPE).dicts(addresses_as_text=True))
        self.assertEqual((row["v6"], row["set"]), ("2001:db8::1", ["10.0.0.0/8"]))

    def test_stored_records_are_those_of_the_command_line(self):
        query = """foreach d in network.devices
                   select {d.interfaces, d.files, d.networkInstances, d.snapshotInfo.result}"""
        printed = json.loads(self.command("run", "--demo", "-e", query, "-f", "json"))
        self.assertEqual(as_in_json(list(trawl.demo().run(query))), printed)

    def test_nulls_and_texts_across_batches(self):
        rows = trawl.run("""foreach n in fromTo(0, 99999) select
            {x: if n > 9000 && n < 20000 && n % 3 == 0 then null : String
                else toString(n % 30011)}""")
        wanted = [None if 9000 < n < 20000 and n % 3 == 0 else str(n % 30011)
                  for n in range(100000)]
        self.assertTrue([row["x"] for row in rows] == wanted)

    def test_a_time_that_python_cannot_hold(self):
        with self.assertRaisesRegex(trawl.RunError, "`far` has a Date beyond"):
            list(trawl.run('[{far: date("+10000-01-01")}]'))
        with self.assertRaisesRegex(trawl.RunError, "so far from 1970"):
            list(trawl.run('[{far: date("+999999999-01-01")}]'))
        with self.assertRaisesRegex(trawl.RunError, "292 million years"):
            trawl.run("[{far: seconds(-9223372036854775807)}]").to_pandas()


class Parameters(FolderTest):
    def echo(self, kind, value):
        (row,) = trawl.run(f"@query q(x: {kind}) = [{{x}}];", {"x": value})
        return row["x"]

    def test_values_go_in_as_they_come_out(self):
        kinds = trawl.run(EVERY_TYPE).columns
        for name in VALUES.keys() - {"regex", "nothing"}:
            with self.subTest(name):
                self.assertEqual(self.echo(kinds[name], VALUES[name]), VALUES[name])

    def test_other_forms(self):
        self.assertEqual(self.echo("IpSubnet", ip_network("10.0.0.0/8")), VALUES["set"][0])
        self.assertEqual(self.echo("List<Integer>", range(2)), [0, 1])
        self.assertEqual(self.echo("String", "null"), "null")
        self.assertIsNone(self.echo("String", None))

    def test_wrong_ones(self):
        with self.assertRaisesRegex(trawl.QueryError, "`x` is no"):
            self.echo("Integer", "one")
        with self.assertRaisesRegex(trawl.UsageError, "time zone"):
            self.echo("Timestamp", datetime(2031, 5, 6))
        with self.assertRaisesRegex(trawl.UsageError, "no type for object"):
            self.echo("String", object())
