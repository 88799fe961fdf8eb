"""Tables whose values databases like to compare in their own ways, and queries on them."""

import json

TEXTS = ["a", "A", "a ", "b", "B", "ab", "", " ", "é", "Z", "o'x", '"\\', "10", "9", "core1"]
COLUMNS = {"id": int, "n": int, "m": int, "s": str, "t": str, "u": str, "x": float}
NEVER_NULL = ["id", "m", "u"]


def value(dice, kind):
    return dice.choice({int: range(-2, 6), str: TEXTS, float: [-1.5, 0.0, 0.1, 0.3, 2.0]}[kind])


def tables(dice, blind_collation):
    """SQL that makes `a`, with a key, and `b`, with none."""
    sql = ""
    for name, key in ("a", "PRIMARY KEY"), ("b", "NOT NULL"):
        sql += (f"CREATE TABLE {name} (id INTEGER {key}, n BIGINT, m INTEGER NOT NULL, s TEXT, "
                f"t TEXT COLLATE {blind_collation}, u VARCHAR(9) NOT NULL, x DOUBLE PRECISION);")
        for number in dice.sample(range(40), 40):
            cells = [str(number)]
            for column, kind in list(COLUMNS.items())[1:]:
                text = str(value(dice, kind)).replace("'", "''")
                is_null = column not in NEVER_NULL and dice.random() < 0.25
                cells.append("NULL" if is_null else f"'{text}'")
            sql += f"INSERT INTO {name} VALUES ({', '.join(cells)});"
    return sql


class Queries:
    """None can raise an error."""

    def __init__(self, dice):
        self.dice, self.pick = dice, dice.choice

    def column(self, rows, kind=None):
        names = [name for name, own in COLUMNS.items() if kind in (None, own)]
        return f"{self.pick(rows)}.{self.pick(names)}"

    def literal(self, kind):
        if self.dice.random() < 0.1:
            return f"(null : {({int: 'Integer', str: 'String', float: 'Float'})[kind]})"
        return json.dumps(value(self.dice, kind))

    def condition(self, rows, depth=2):
        kind = self.pick([int, int, str, str, float])
        column, row = self.column(rows, kind), self.pick(rows)
        op = self.pick(["==", "!=", "<", "<=", ">", ">="])
        forms = [
            f"{column} {op} {self.literal(kind)}",
            f"{self.literal(kind)} {op} {column}",
            f"{column} {op} {self.column(rows, kind)}",
            f"isPresent({column})",
            f"{column} {self.pick(['in', 'not in'])} [{self.literal(kind)}, {self.literal(kind)}]",
            f"{row}.m * 2 - {row}.id {op} {self.literal(int)}",
            f"(isPresent({row}.t) && {self.pick(['contains', 'startsWith'])}({row}.t, {row}.u))",
            f"toUpperCase({row}.u) {op} {self.literal(str)}",
        ]
        if depth > 0 and self.dice.random() < 0.5:
            a, b = self.condition(rows, depth - 1), self.condition(rows, depth - 1)
            forms = [f"({a} && {b})", f"({a} || {b})", f"!({a})", f"({a}) {op} ({b})",
                     f"(if {a} then {column} else {self.literal(kind)}) {op} {column}"]
        return self.pick(forms)

    def loops(self):
        first, second = (f"network.extensions.{self.pick('ab')}.value" for _ in range(2))
        kind = self.pick([int, str])
        link = f"where {self.column('r', kind)} == {self.column('q', kind)}"
        keys = f"foreach k in [{self.literal(kind)}, {self.literal(kind)}]"
        text, rows = self.pick([
            *[(f"foreach r in {first}", "r")] * 4,
            *[(f"foreach r in {first} foreach q in {second} {link}", "rq")] * 2,
            (f"{keys} foreach r in {first} where {self.column('r', kind)} == k", "r"),
            (f"foreach r in {first} {keys} where {self.column('r', kind)} == k", "r"),
            (f"foreach r in {first} where isEmpty(foreach q in {second} {link} select q)", "r"),
        ])
        for _ in range(self.dice.randrange(3)):
            text += f" where {self.condition(rows)}"
        return text, rows

    def order(self, *keys):
        chosen = self.dice.sample(keys, self.dice.randrange(len(keys) + 1))
        listed = ", ".join(key + self.pick(["", " desc"]) for key in chosen)
        limit = self.pick(["", f" limit {self.dice.randrange(9)}"])
        return f" order by {listed}{limit}" if chosen else ""

    def query(self):
        loops, rows = self.loops()
        a, b, c = (self.column(rows) for _ in range(3))
        number, extreme = self.column(rows, int), self.pick(["min", "max"])
        test = self.condition("g", 1)
        return self.pick([
            f"{loops} select {{a: {a}, b: {b}}}{self.order('a', 'b', c)}",
            f"{loops} select distinct {{a: {a}, b: {b}}}{self.order('a', 'b')}",
            f"{loops} select {{whole: {self.pick(rows)}}} limit 5",
            f"{loops} group r as rs by {{a: {a}, b: {b}}} as key select {{key.a, key.b, "
            f"n: length(rs), e: {extreme}(foreach g in rs select {self.column('g')})}}"
            f"{self.order('a', 'b', 'n')}",
            f"{loops} group r as rs by {a} as key select {{key, "
            f"total: sum(foreach g in rs where isPresent(g.n) select g.n), "
            f"some: any(foreach g in rs select {test})}}{self.order('key', 'total')}",
            f"{loops} group {b} as all by {a} as key select {{key, all}}",
            f"[{{n: length({loops} select r), e: {extreme}({loops} select {a}), "
            f"total: sum({loops} where isPresent({number}) select {number})}}]",
        ])
