"""Arithmetic at the ends of the 64-bit range, where Integers are boxed, against Python's."""

import itertools
import operator

from program import ProgramTest

MOST = 2**63 - 1
BOXED = -(2**63) + 2**56  # The least Integer that is not boxed.
NUMBERS = [0, 1, -1, 2, -2, 2**62, -(2**62), MOST, -MOST, -MOST - 1, BOXED, BOXED - 1, 1 - BOXED]


def literal(number):
    return str(number) if number >= 0 else f"(-{-number - 1} - 1)"


def divide(a, b):
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


OPERATIONS = {
    "a + b": operator.add,
    "a - b": operator.sub,
    "a * b": operator.mul,
    "a / b": divide,
    "a % b": lambda a, b: a - divide(a, b) * b,
    "-a": lambda a, b: -a,
    "abs(a)": lambda a, b: abs(a),
    "a ^ 1": lambda a, b: a,
    "sum([a, b])": operator.add,
    "sum(foreach n in [a, b] select n)": operator.add,
    "min(foreach n in [a, b] select n)": min,
    "toInteger(toString(a))": lambda a, b: a,
}
DURATIONS = {"seconds(a) + seconds(b)": operator.add, "seconds(a) - seconds(b)": operator.sub,
             "-seconds(a)": lambda a, b: -a, "sum([seconds(a), seconds(b)])": operator.add}


class ExtremeNumberTest(ProgramTest):
    def check(self, condition, function, least):
        """`condition` must hold wherever the operands and their result `c` are in range."""
        triples = [(a, b, function(a, b)) for a, b in itertools.product(NUMBERS, repeat=2) if b]
        rows = [f"{{a: {literal(a)}, b: {literal(b)}, c: {literal(c)}}}" for a, b, c in triples
                if all(least <= number <= MOST for number in (a, b, c))]
        query = f"""foreach row in [{", ".join(rows)}] let a = row.a let b = row.b let c = row.c
                    select {{holds: {condition}}}"""
        self.assertEqual(self.rows("run", "-e", query), [{"holds": True}] * len(rows))

    def test_integers(self):
        for text, function in OPERATIONS.items():
            with self.subTest(text):
                self.check(f"toString({text}) == toString(c) && ({text}) == c", function, -MOST - 1)

    def test_durations(self):
        for text, function in DURATIONS.items():
            with self.subTest(text):
                self.check(f"{text} == seconds(c)", function, -MOST)
