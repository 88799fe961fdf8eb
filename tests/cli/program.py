"""Runs the program that the environment variable TRAWL names."""

import fcntl
import json
import os
import pty
import struct
import subprocess
import tempfile
import termios
import unittest
from pathlib import Path

TRAWL = os.path.abspath(os.environ.get("TRAWL", Path(__file__).parents[2] / "build/trawl"))
ENVIRONMENT = {
    name: value for name, value in os.environ.items() if name not in ("TRAWL_SNAPSHOT", "NO_COLOR")
} | {"TERM": "xterm"}
PATIENCE = 60  # Seconds after which a test has hung.

NAMES = "foreach d in network.devices select {d.name}"
# No optimizer can finish it, and it holds no rows in memory.
ENDLESS = """foreach a in fromTo(1, 1000000) foreach b in fromTo(1, 1000000)
             where (a * b) % 7 == 8 select {a, b}"""
MANY_ROWS = "foreach a in fromTo(1, 1000000) foreach b in fromTo(1, 1000000) select {a, b}"


class ProgramTest(unittest.TestCase):
    """Each test runs in an empty folder of its own."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return name

    def write_snapshot(self, name, *devices):
        lines = (json.dumps({"name": d, "snapshotInfo": {"result": "completed"}}) for d in devices)
        self.write(f"{name}/devices.jsonl", "\n".join(lines))
        return name

    def start(self, *arguments, env=None, **streams):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        process = subprocess.Popen([TRAWL, *arguments], cwd=self.folder,
                                   env=ENVIRONMENT | (env or {}), **(pipes | streams))
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def trawl(self, *arguments, status=0, stdin=b"", **options):
        """Runs to the end, checks the exit status, and returns standard output and error."""
        process = self.start(*arguments, **options)
        out, err = process.communicate(stdin, timeout=PATIENCE)
        self.assertEqual(process.returncode, status, err)
        return (out or b"").decode(), (err or b"").decode()

    def rows(self, *arguments, **options):
        return json.loads(self.trawl(*arguments, "--format", "json", **options)[0])

    def failure(self, status, *arguments, **options):
        """The message of a command that must fail before it prints anything."""
        out, err = self.trawl(*arguments, status=status, **options)
        self.assertEqual(out, "")
        return err

    def start_on_terminal(self, *arguments, columns=80, env=None):
        """Returns the process, and the screen that both its outputs go to."""
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", 24, columns, 0, 0))
        process = self.start(*arguments, env=env, stdout=terminal, stderr=terminal)
        os.close(terminal)
        return process, screen


def read_screen(screen, until=None):
    """What appears up to the text `until`, or until the program ends."""
    shown = b""
    while until is None or until.encode() not in shown:
        try:
            shown += os.read(screen, 65536)
        except OSError:
            break
    return shown.decode()
