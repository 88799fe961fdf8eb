"""PostgreSQL's protocol, message by message, for what real clients cannot be made to send."""

import socket
import struct

from program import PATIENCE


def text(*parts):
    return b"".join(part.encode() + b"\0" for part in parts)


def framed(body):
    return struct.pack("!i", len(body) + 4) + body


def shorts(numbers):
    return struct.pack(f"!H{len(numbers)}h", len(numbers), *numbers)


def parse(sql, name="", types=()):
    return b"P" + framed(text(name, sql) + struct.pack(f"!H{len(types)}i", len(types), *types))


def bind(values=(), name="", portal="", formats=(), results=()):
    fields = b"".join(struct.pack("!i", len(value)) + value for value in values)
    return b"B" + framed(text(portal, name) + shorts(formats) + struct.pack("!H", len(values))
                         + fields + shorts(results))


def describe(kind, name=""):
    return b"D" + framed(text(kind + name))


def execute(portal="", rows=0):
    return b"E" + framed(text(portal) + struct.pack("!i", rows))


def query(sql):
    return b"Q" + framed(text(sql))


SYNC = b"S" + framed(b"")


class Replies(list):
    """Pairs of a type and a body."""

    @property
    def types(self):
        return "".join(kind for kind, _ in self)

    @property
    def error(self):
        return {field[:1].decode(): field[1:].decode() for field in dict(self)["E"].split(b"\0")}

    @property
    def rows(self):
        return [cells(body[2:]) for kind, body in self if kind == "D"]


def cells(body):
    found = []
    while body:
        size = struct.unpack("!i", body[:4])[0]
        found.append(body[4:4 + size] if size >= 0 else None)
        body = body[4 + max(size, 0):]
    return found


class WireClient:
    def __init__(self, port):
        self.socket = socket.create_connection(("127.0.0.1", port), PATIENCE)
        self.stream = self.socket.makefile("rb")

    def close(self):
        self.stream.close()
        self.socket.close()

    def log_in(self, login, minor_version=0):
        startup = struct.pack("!hh", 3, minor_version) + text("user", login[0], "")
        return self.ask(framed(startup), b"p" + framed(text(login[1])))

    def ask(self, *messages):
        """Reads until the server is ready again, or has closed the connection."""
        self.socket.sendall(b"".join(messages))
        replies = Replies()
        while head := self.stream.read(5):
            replies.append((chr(head[0]), self.stream.read(struct.unpack("!i", head[1:])[0] - 4)))
            if head.startswith(b"Z"):
                break
        return replies
