"""examples/capacity, with its orders in SQLite and in PostgreSQL."""

import shutil
import subprocess
from pathlib import Path

from postgres import Postgres
from program import ENVIRONMENT, TRAWL, ProgramTest

EXAMPLE = Path(__file__).parents[2] / "examples/capacity"
ROWS = """Region,Month,Used,Ordered,Quota,Headroom
California,2026-01,4,4,,
California,2026-02,7,,6,-1
California,2026-03,8,1,8,0
California,2026-04,,2,10,
Holland,2026-01,5,3,,
Holland,2026-02,8,,10,2
Holland,2026-03,9,3,10,1
Holland,2026-04,,,12,
"""


class CapacityTest(ProgramTest):
    def check(self, example):
        def run(*options):
            return subprocess.check_output([example / "run", *options], text=True,
                                           env=ENVIRONMENT | {"TRAWL": TRAWL})

        self.assertEqual(run("--format", "csv"), ROWS)
        self.assertRegex(run("--explain"), r"(?i)Sent to the source:\n.*sum\(.*GROUP BY")

    def test_sqlite(self):
        self.check(EXAMPLE)

    def test_postgresql(self):
        postgres = Postgres()
        self.addCleanup(postgres.stop)
        postgres.sql((EXAMPLE / "orders.sql").read_text())
        copy = shutil.copytree(EXAMPLE, self.folder / "examples/capacity")
        sources = copy / "sources.toml"
        sources.write_text(sources.read_text().replace(
            'kind = "sqlite", path = "orders.db"',
            f'kind = "postgresql", connection = "{postgres.connection()}"'))
        self.check(copy)
