#!/usr/bin/env python3
"""Times an aggregation of a large PostgreSQL table through Trawl, and in PostgreSQL alone."""

import argparse
import sys

from timing import HERE, Table, absolute, measure

sys.path.append(str(HERE.parent / "tests/sources"))
from postgres import Postgres  # noqa: E402

QUERY = """foreach o in network.extensions.orders.value group o.ports as ports by o.site as site
           select {site, orders: length(ports), ports: sum(ports)}"""
SQL = "SELECT site, count(*), sum(ports) FROM orders GROUP BY site"


def compare(trawl: str, server: Postgres, repeats: int) -> None:
    sources = server.folder / "sources.toml"
    sources.write_text(
        f'[orders]\nkind = "postgresql"\nconnection = "{server.connection()}"\ntable = "orders"')
    table = Table("Groups", "psql, ms", "Trawl, ms", "Ratio", "Trawl, MB")
    for name, order in ("Sorted", " order by site"), ("As they first appear", ""):
        own = [str(server.programs / "psql"), "-X", server.connection(), "-c", SQL + order]
        through = [trawl, "run", "--sources", str(sources), "-e", QUERY + order]
        pairs = [(measure(own), measure(through)) for _ in range(repeats)]
        alone, _ = min(pair[0] for pair in pairs)
        seconds, memory = min(pair[1] for pair in pairs)
        table.row(name, f"{alone * 1000:.0f}", f"{seconds * 1000:.0f}", f"{seconds / alone:.2f}",
                  f"{memory:.0f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trawl", type=absolute, default=str(HERE.parent / "build/trawl"))
    parser.add_argument("--rows", type=int, default=5_000_000)
    parser.add_argument("--repeats", type=int, default=5)
    options = parser.parse_args()
    server = Postgres()
    try:
        server.sql(f"""CREATE UNLOGGED TABLE orders AS
                       SELECT n AS id, 'site' || n % 200 AS site, n % 48 AS ports
                       FROM generate_series(1, {options.rows}) n;
                       ALTER TABLE orders ADD PRIMARY KEY (id), ALTER ports SET NOT NULL;
                       VACUUM ANALYZE orders""")
        compare(options.trawl, server, options.repeats)
    finally:
        server.stop()


if __name__ == "__main__":
    main()
