"""Runs the examples of docs/optimizer.md."""

import json
import re
import sqlite3
from pathlib import Path

from program import ProgramTest

PAGE = (Path(__file__).parents[2] / "docs/optimizer.md").read_text()
EXAMPLES = re.findall(r"### `([a-z-]+)`.*?```nqe\n(.*?)```\n\n```plan\n(.*?)```", PAGE, re.S)


class OptimizerPageTest(ProgramTest):
    def test_every_pass_has_an_example(self):
        message = self.failure(2, "explain", "--disable", "nonsense", "-e", "[]")
        passes = re.search(r"takes (.*) or all", message)[1].split(", ")
        self.assertCountEqual([name for name, _, _ in EXAMPLES], passes)

    def test_each_example_has_the_plan_shown(self):
        self.trawl("import", "--demo", "--into", "s")
        self.trawl("index", "create", "-s", "s", "devices.interfaces.mtu")
        orders = sqlite3.connect(self.folder / "orders.db")
        orders.executescript("CREATE TABLE orders (site TEXT, ports INTEGER);"
                             "INSERT INTO orders VALUES ('ams', 48), ('osl', 8)")
        orders.close()
        for name, query, plan in EXAMPLES:
            given = ("-e", query, "-s", "s") if name == "indexes" else ("-e", query, "--demo")
            given += ("--data", "orders=orders.db")
            with self.subTest(name):
                explained = self.trawl("explain", "--plain", *given)[0]
                self.assertTrue(explained.startswith(plan), explained)
                self.assertIn(f"\n  {name} at ", explained)
                without = self.trawl("explain", "--plain", "--disable", name, *given)[0]
                self.assertFalse(without.startswith(plan))
                self.assertEqual(self.rows("run", *given),
                                 self.rows("run", "--disable", "all", *given))

    def test_the_profile_shows_what_a_count_skips(self):
        query = "[{v: length(foreach n in fromTo(1, 100000) where n > 5 select n) > 0}]"

        def visited(*options):
            profile = json.loads(self.trawl("run", "--profile=json", "-e", query, *options)[1])
            return next(step["rowsOut"] for step in profile["steps"] if "fromTo" in step["step"])

        self.assertEqual(visited("--disable", "limit-counts"), 100000)
        self.assertLess(visited(), 100)
