"""Queries near the limits of the language run, and those past them are refused."""

from program import ProgramTest

LOOP = "foreach x in [1, 2] "


def chain(count, link, start="x"):
    """`link` applied to `start` so many times."""
    for _ in range(count):
        start = link.replace("@", start)
    return start


def select(value, qualifiers=""):
    return f"{LOOP}{qualifiers} select {{v: {value}}}"


def lets(count, value):
    return "let y = x " + f"let y = {value} " * count


def functions(count, body):
    calls = (f"f{n + 1}(x) = {body.replace('f(', f'f{n}(')};" for n in range(count))
    return "f0(x) = x;" + "".join(calls) + select(f"f{count}(x)")


def sizes(n):
    """Queries that grow with `n`, and the value of each for x = 1."""
    return {
        "sum": (select(chain(n, "@ + 1")), n + 1),
        "strings": (select("length(%s)" % chain(n, '@ + "a"', "toString(x)")), n + 1),
        "ifs": (select("".join(f"if x == {-i} then 0 else " for i in range(n)) + "7"), 7),
        "conjuncts": (select("x", "where " + " && ".join(f"x > {-i}" for i in range(n))), 1),
        "filters": (select("x", "foreach z in [0] " + "where isPresent(x) " * n), 1),
        "lets": (select("y", lets(n // 2, "y + 1")), n // 2 + 1),
        "doubling lets": (select("y", lets(n // 4, "y * y")[:-1] + " where x == 1"), 1),
        "loops": (select("x", "foreach z in [x] " * n), 1),
        "joins": (select("x", "foreach z in [1, 2] where z == x " * (n // 4)), 1),
        "groups": (select("x", "group x as xs by x as x " * (n // 2)), 1),
        "nesting": (select(chain(n // 8, "max(foreach z in [x] where z > 0 select @)")), 1),
        "searches": (select(chain(n // 8, "any(foreach z in [x] select @)", "x > 0")), True),
        "calls": (functions(n // 2, "f(x) + 1"), n // 2 + 1),
        "calls of calls": (functions(12, "f(f(x + 1))"), 2**12),
        "deep arguments": (f"g(x) = {chain(n, '@ + 1')};" + select(chain(50, "g(@)")), 50 * n + 1),
    }


class LargeQueryTest(ProgramTest):
    def test_near_the_limits(self):
        for name, (query, value) in sizes(900).items():
            with self.subTest(name):
                self.write("large.nqe", query)
                self.assertEqual(self.rows("run", "large.nqe")[0], {"v": value})
                self.trawl("explain", "large.nqe")
                self.trawl("lint", "large.nqe")

    def test_far_past_them(self):
        for name, (query, _) in sizes(20_000).items():
            if name == "calls of calls":
                continue
            with self.subTest(name):
                self.write("large.nqe", query)
                self.assertIn("error[L", self.failure(2, "run", "large.nqe"))
