"""Starts the real server on a free port of this machine, and calls it."""

import base64
import http.client
import json
import re
import socket
import subprocess
import time
from collections import namedtuple

from program import PATIENCE, ProgramTest

PASSWORD = "the admin's password"
ADMIN = ("admin", PASSWORD)
QUERY = "/api/nqe?networkId=1"
EXECUTIONS = "/api/networks/1/nqe-executions"


class Reply(namedtuple("Reply", "status headers body")):
    @property
    def json(self):
        return json.loads(self.body)


def authorization(login):
    return "Basic " + base64.b64encode(":".join(login).encode()).decode()


def device(name, site="oslo", mtu=1500, result="completed"):
    return {
        "name": name,
        "locationName": site,
        "snapshotInfo": {"result": result},
        "interfaces": [{"name": "eth0", "mtu": mtu, "interfaceType": "IF_ETHERNET",
                        "adminStatus": "UP", "operStatus": "UP"}],
        "files": {"config": [{"text": f"hostname {name}"}]},
    }


class ServerTest(ProgramTest):
    """`serve` starts a server, which the other methods then call."""

    tls = None

    def serve(self, *arguments, env=None, **settings):
        """Returns what it printed before it listened. `__` in a setting's name stands for `.`."""
        sets = [f"--set={name.replace('__', '.')}={value}" for name, value in settings.items()]
        env = {"TRAWL_ADMIN_PASSWORD": PASSWORD} if env is None else env
        self.server = self.start("serve", "--port", "0", *arguments, *sets, env=env)
        printed = ""
        while not (found := re.search(r"Listening on (\w+://.*:(\d+))\n", printed)):
            line = self.server.stderr.readline().decode()
            self.assertTrue(line, printed)
            printed += line
        self.url, self.port = found[1], int(found[2])
        return printed

    def kill(self):
        self.server.kill()
        self.server.wait()

    def add_snapshot(self, name, *devices, store="store"):
        self.write(f"{name}/devices.jsonl", "\n".join(map(json.dumps, devices)))
        self.trawl("import", name, "--into", store, "--name", name)

    def make_certificate(self):
        subprocess.run("openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes "
                       "-keyout key.pem -out cert.pem -subj /CN=localhost "
                       "-addext subjectAltName=DNS:localhost".split(),
                       cwd=self.folder, check=True, capture_output=True)

    def connection(self):
        made = (http.client.HTTPSConnection("localhost", self.port, context=self.tls)
                if self.tls else http.client.HTTPConnection("127.0.0.1", self.port))
        made.timeout = PATIENCE
        self.addCleanup(made.close)
        return made

    def call(self, method, path, body=None, status=200, login=ADMIN, headers=None):
        """Checks the status unless it is None, and that an error has the usual members."""
        sent = {"Content-Type": "application/json"}
        if login:
            sent["Authorization"] = authorization(login)
        connection = self.connection()
        connection.request(method, path, json.dumps(body) if isinstance(body, dict) else body,
                           sent | (headers or {}))
        response = connection.getresponse()
        reply = Reply(response.status, response.headers, response.read())
        connection.close()
        if status is not None:
            self.assertEqual(reply.status, status, reply.body)
        if reply.status >= 400:
            self.assertEqual(reply.json["httpMethod"], method)
            self.assertEqual(reply.json["apiUrl"], path.partition("?")[0])
            self.assertTrue(reply.json["message"])
        return reply

    def get(self, path, **options):
        return self.call("GET", path, **options).json

    def post(self, path, body, **options):
        return self.call("POST", path, body, **options).json

    def query(self, text, path=QUERY, status=200, login=ADMIN, **members):
        return self.post(path, {"query": text, **members}, status=status, login=login)

    def column(self, text, **options):
        """The first column of a query's rows."""
        return [next(iter(row.values())) for row in self.query(text, **options)["items"]]

    def execute(self, text, login=ADMIN, **members):
        """Starts an execution, and returns its path."""
        started = self.query(text, EXECUTIONS, login=login, **members)
        return f"{EXECUTIONS}/{started['executionKey']}"

    def wait_until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not (value := condition()):
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.01)
        return value

    def wait_for_status(self, path, wanted="COMPLETED", login=ADMIN):
        self.wait_until(lambda: self.get(path, login=login)["status"] == wanted)
        return self.get(path, login=login)

    def add_user(self, name, role="viewer", **members):
        """Returns the login."""
        login = (name, f"{name}'s password")
        self.post("/api/users", {"username": name, "password": login[1], "role": role, **members},
                  status=201)
        return login

    def publish(self, sources, action="addQuery", **members):
        """Stages and commits queries, given by path. Returns the commit's id."""
        for path, source in sources.items():
            self.post(f"/api/users/current/nqe/changes?action={action}&path={path}",
                      {"sourceCode": source, **members})
        self.post("/api/nqe/repos/org/commits",
                  {"paths": list(sources), "accessSettings": [], "message": {"title": action}})
        return self.get("/api/nqe/repos/org/commits/head")["id"]

    def metric(self, name):
        text = self.call("GET", "/metrics").body.decode()
        return float(re.search(f"^{re.escape(name)} (.*)$", text, re.MULTILINE)[1])

    def socket(self, sent=b""):
        made = socket.create_connection(("127.0.0.1", self.port), PATIENCE)
        self.addCleanup(made.close)
        made.sendall(sent)
        return made


def request_bytes(body, path=QUERY, headers=""):
    text = json.dumps(body)
    return (f"POST {path} HTTP/1.1\r\nHost: test\r\nAuthorization: {authorization(ADMIN)}\r\n"
            f"{headers}Content-Length: {len(text)}\r\n\r\n{text}").encode()


def read_to_end(connection):
    with connection.makefile("rb") as stream:
        return stream.read()
