"""A PostgreSQL server of our own, on a socket in a temporary folder."""

import glob
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

PASSWORD = "s3cret {of} the; 'reader'"


class Postgres:
    """`owner` needs no password, and `reader`, who may do as much, needs PASSWORD."""

    def __init__(self) -> None:
        self.programs = Path(max(glob.glob("/usr/lib/postgresql/*/bin")))
        self.folder = Path(tempfile.mkdtemp())
        # It refuses to run as root.
        self.user = "postgres" if os.geteuid() == 0 else None
        if self.user:
            shutil.chown(self.folder, self.user)
        self.call("initdb", "-D", "data", "-U", "owner", "-A", "trust", "-E", "UTF8", "--no-sync",
                  "--locale=C", "--locale-provider=icu", "--icu-locale=en")
        (self.folder / "data/pg_hba.conf").write_text(
            "local all owner trust\nlocal all all scram-sha-256\n")
        self.call("pg_ctl", "start", "-D", "data", "-l", "log", "-o",
                  f"-c listen_addresses= -c fsync=off -c port=5432 -k {self.folder}")
        self.sql(f"CREATE USER reader SUPERUSER PASSWORD $${PASSWORD}$$")

    def call(self, program: str, *arguments: str, text: str = "") -> str:
        return subprocess.run([self.programs / program, *arguments], cwd=self.folder, input=text,
                              user=self.user, check=True, text=True, stdout=subprocess.PIPE).stdout

    def connection(self, user: str = "owner") -> str:
        return f"host={self.folder} port=5432 dbname=postgres user={user}"

    def sql(self, text: str) -> str:
        return self.call("psql", "-XqAt", "-vON_ERROR_STOP=1", self.connection(), text=text).strip()

    def stop(self) -> None:
        self.call("pg_ctl", "stop", "-D", "data", "-m", "immediate")
        shutil.rmtree(self.folder)
