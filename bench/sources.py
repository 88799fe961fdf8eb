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
MODEL = """
physical.orders.source = "orders"
dimensions.Site.levels = [{ name = "Name", size = 200 }]
facts.Orders.measures = { Count = "count", Ports = "sum" }
facts.Orders.sources = [
  { table = "orders", columns = { "Site.Name" = "site", Count = "1", Ports = "ports" } },
]
areas.Sales.tables = { Site = "Site", Orders = "Orders" }
"""


def compare(trawl: str, server: Postgres, repeats: int) -> None:
    sources = server.folder / "sources.toml"
    sources.write_text(
        f'[orders]\nkind = "postgresql"\nconnection = "{server.connection()}"\ntable = "orders"')
    table = Table("Groups", "psql, ms", "Trawl, ms", "Ratio", "Trawl, MB")
    model = server.folder / "model.toml"
    model.write_text(MODEL)
    logical = ["sql", "--demo", "--model", str(model), "-e", "SELECT * FROM Sales"]
    by_site = " order by site"
    for name, order, command in [("Sorted", by_site, ["run", "-e", QUERY + by_site]),
                                 ("As they first appear", "", ["run", "-e", QUERY]),
                                 ("In logical SQL", by_site, logical)]:
        own = [str(server.programs / "psql"), "-X", server.connection(), "-c", SQL + order]
        through = [trawl, *command, "--sources", str(sources)]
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
