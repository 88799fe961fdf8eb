"""`textfsm`, against Google's implementation."""

import io
import json
import random

import textfsm
from program import ProgramTest

ROUTES = r"""Value Filldown VRF (\S+)
Value Required,Key PREFIX (\d+(\.\d+){3}/\d+)
Value List HOPS (\S+)
Value Fillup TOTAL (\d+)

# Hops follow their prefix.
Start
  ^VRF ${VRF}
  ^\d -> Continue.Record
  ^${PREFIX}
  ^\s+via $HOPS\s*$$
  ^Total ${TOTAL} -> Record
  ^Reset -> Clearall
  ^Bye -> End
"""
ROUTE_TEXT = (
    "VRF a\n10.0.0.0/8\n via x\n via y\n10.1.0.0/16\nTotal 2\nVRF b\r\n10.2.0.0/16\r\n via z"
)

CASES = [
    (ROUTES, ROUTE_TEXT),
    (ROUTES, ROUTE_TEXT + "\nBye"),
    (ROUTES, "VRF a\nReset\n10.0.0.0/8"),
    (ROUTES + "\nEOF\n", ROUTE_TEXT),
    (ROUTES, ""),
    ("Value List P ((?P<name>\\w+):(?P<age>\\d+)?)\n\nStart\n  ^${P}\n", "a:1\nb:\n"),
    ("Value A (\\w+)\n\nStart\n ^go -> In\n\nIn\n\t^stop -> EOF\n ^${A}\n", "x\ngo\nZoë\nstop\ny"),
    ("Value A (.*)\n\nStart\n ^${A} -> Record\n", "a\rb\x0bc\x0cd\x1ce\x85f\u2028g\n\nh"),
    ("Value A (a{,2})\nValue B ([x[:]+)\n\nStart\n ^${A}${B}\\Z -> Record\n", "aa[:x\naaax\n:"),
    (
        "Value A (\\w)\n\nStart\n ^${A}(?P=A)(?#twice)(?<!b)(?i:X)\\u00e9 -> Record\n",
        "aaxé\nbbXé\nabxé",
    ),
    ("Value A (<)\nValue B (\\d+)\n\nStart\n ^${A}?${B}(?(A)>|$$) -> Record\n", "<1>\n2\n<3\n4>"),
    ("Value A (\\d+ -> \\d+)\n\nStart\n ^${A} \\$$ -> Next.Record\n", "1 -> 2 $"),
]

OPTIONS = ["Filldown", "Fillup", "Required", "List", "Key"]
REGEXES = [r"(\d+)", r"(\d*)", r"([a-c]+)", r"(\S+)", r"(.*)", r"(a|bc?)", r"(\w+?\b)"]
ACTIONS = [
    "",
    "",
    "Record",
    "Continue",
    "Continue.Record",
    "Continue.Clear",
    "Clear",
    "Clearall",
    "Next.NoRecord",
    "Record Other",
    "Other",
    "Start",
    "Next.Record Start",
]


def random_template(chance):
    names = ["A", "B", "C"][: chance.randint(1, 3)]
    lines = []
    for name in names:
        options = chance.sample(OPTIONS, chance.choice([0, 0, 1, 1, 2, 3]))
        # Together, these make the original put text where a list belongs.
        if "List" in options and "Fillup" in options:
            options.remove("Fillup")
        lines.append(
            " ".join(filter(None, ["Value", ",".join(options), name, chance.choice(REGEXES)]))
        )
    for state in ["Start", "Other"]:
        lines += ["", state]
        for _ in range(chance.randint(1, 4)):
            used = chance.sample(names, chance.randint(0, min(2, len(names))))
            parts = [chance.choice(["${%s}", "${%s}", "(?:${%s})?"]) % name for name in used]
            action = chance.choice(ACTIONS if chance.random() < 0.95 else ["End", "Record EOF"])
            lines.append(
                "  ^"
                + chance.choice(["", "", "x ", r"\s*"])
                + r"\s*".join(parts)
                + chance.choice(["", "", "$$"])
                + (action and " -> " + action)
            )
    return "\n".join(lines + chance.choice([[], [], ["", "EOF"]])) + "\n"


def random_text(chance):
    words = ["x", "a", "bc", "1", "22", "", "é"]
    return "\n".join(" ".join(chance.choices(words, k=chance.randint(0, 3))) for _ in range(12))


class TextFsm(ProgramTest):
    def assert_agrees(self, cases):
        fields = (
            f"c{i}: textfsm({json.dumps(template)}, {json.dumps(text)})"
            for i, (template, text) in enumerate(cases)
        )
        [found] = self.rows("run", self.write("q.nqe", "[{" + ",\n".join(fields) + "}]"))
        for (template, text), rows in zip(cases, found.values(), strict=True):
            expected = textfsm.TextFSM(io.StringIO(template)).ParseTextToDicts(text)
            self.assertEqual(rows, expected, f"\n{template}\n{text!r}")
        return list(found.values())

    def test_agrees_on_written_templates(self):
        self.assertEqual(
            self.assert_agrees(CASES)[0][0],
            {"VRF": "a", "PREFIX": "10.0.0.0/8", "HOPS": ["x", "y"], "TOTAL": "2"},
        )

    def test_agrees_on_random_templates(self):
        chance = random.Random(1)
        results = self.assert_agrees(
            [(random_template(chance), random_text(chance)) for _ in range(1500)]
        )
        self.assertGreater(sum(len(rows) > 1 for rows in results), 200)

    def test_types_the_rows_of_a_constant_from_a_module(self):
        self.write("templates.nqe", f'export routes = """\n{ROUTES}""";')
        query = """import "templates"; foreach d in network.devices foreach c in d.outputs.commands
                   foreach r in textfsm(routes, c.response) select {r.PREFIX, hops: length(r.%s)}"""
        self.write("net/r1/show_routes.txt", ROUTE_TEXT)
        self.assertEqual(
            [row["hops"] for row in self.rows("run", "-s", "net", "-e", query % "HOPS")], [2, 0, 1]
        )
        self.assertIn("did you mean `HOPS`", self.failure(2, "lint", "-e", query % "HOP"))

    def test_a_mistake_in_a_template_has_its_place(self):
        head = "Value A (a)\n\nStart\n"
        for template, place, message in [
            ("Value Requird A (a)\n\nStart\n", "2:7", "the options are"),
            ("Value A (a)\nValue A (b)\n\nStart\n", "3:7", "declared twice"),
            ("Value A a\n\nStart\n", "2:1", "write a value as"),
            ("Value A (a)\nStart\n", "3:1", "an empty line"),
            ("Value List A (a\\p{L})\n\nStart\n", "2:16", "not an escape"),
            ("Value A (a)\n\nBegin\n", "2:1", "`Start`"),
            (head + "  ^x ${B}\n", "5:6", "no value `B`"),
            (head + "  ^x$\n", "5:5", "`$$`"),
            (head + "  ^${A}${A}\n", "5:3", "captured twice"),
            (head + "  ^(x\n", "5:3", "never closed"),
            (head + "    ^x\n", "5:5", "one or two spaces"),
            (head + "  ^x -> Continue Start\n", "5:6", "cannot change"),
            (head + "  ^x -> Record.Next\n", "5:6", "write an action"),
            (head + "  ^x -> Nowhere\n", "5:3", "no state `Nowhere`"),
            (head + "\nEnd\n  ^x\n", "7:3", "no rules"),
        ]:
            with self.subTest(template):
                self.assertRaises(
                    textfsm.TextFSMTemplateError, textfsm.TextFSM, io.StringIO(template)
                )
                error = self.failure(2, "run", "-e", f'textfsm("""\n{template}""", "")')
                self.assertIn(f"<query>:{place}\n", error)
                self.assertIn(message, error)

    def test_a_template_must_be_known_when_compiling(self):
        self.assertIn(
            "must be a String literal", self.failure(2, "run", "-e", 'textfsm("a" + "b", "")')
        )

    def test_the_error_action_fails_the_query(self):
        query = r'textfsm("Value A (a)\n\nStart\n ^$A\n ^. -> Error \"odd\"", "a\nzz")'
        self.assertIn('"odd" at line 2 of the text: zz', self.failure(3, "run", "-e", query))
