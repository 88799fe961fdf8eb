"""A store of a few devices, for the tests of what lies on top of snapshots."""

import json

from program import ProgramTest


def device(name, os="IOS", tags=(), location=None, ports=()):
    return {"name": name, "snapshotInfo": {"result": "completed"}, "platform": {"os": os},
            "tagNames": list(tags), "locationName": location,
            "interfaces": [{"name": f"e{n}", "adminStatus": "UP"} | port
                           for n, port in enumerate(ports)]}


class StoreTest(ProgramTest):
    """Its commands are for the store `s`."""

    def import_devices(self, devices, name="first", network=None):
        self.write(f"{name}/devices.jsonl", "\n".join(map(json.dumps, devices)))
        self.write(f"{name}/network.json", json.dumps(network or {}))
        return self.trawl("import", name, "--into", "s", "--name", name)

    def do(self, *arguments, **options):
        return self.trawl(*arguments, "--snapshot", "s", **options)

    def refusal(self, status, *arguments):
        return self.failure(status, *arguments, "--snapshot", "s")

    def ask(self, query, snapshot="s"):
        return self.rows("run", "--snapshot", snapshot, "-e", query)

    def of_devices(self, expression, snapshot="s"):
        query = f"foreach d in network.devices select {{d.name, x: {expression}}}"
        return {row["name"]: row["x"] for row in self.ask(query, snapshot)}
