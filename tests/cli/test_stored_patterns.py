"""Patterns and collections on stored data, which take other paths than on computed values."""

import itertools
import json
import random
import re

from program import ProgramTest

WORDS = ["ip", "ipv6", "ip!", "mtu", "1", "2"]
BLANKS = [" "] * 12 + ["  ", "\t"]

# Each line is its words, where None captures a token, and its children.
PATTERNS = [
    [(["ip", "mtu", None], [])],
    [(["ip", None], [(["mtu", "1"], []), ([None, "2"], [(["ipv6"], [])])])],
    [(["mtu"], [(["ip", "ip", "1"], [])]), (["ipv6", "1", None], [])],
    [(["absent"], [([None], [])])],
]


def random_lines(rng, count, depth, blanks):
    def text():
        words = rng.choices(WORDS, k=rng.randint(1, 3))
        return rng.choice(blanks)[1:] + "".join(word + rng.choice(blanks) for word in words)

    return [{"text": text(), "children": random_lines(rng, rng.randrange(5 * depth + 1),
                                                      max(depth - 1, 0), blanks)}
            for _ in range(count)]


def source(pattern, names, indent=""):
    return "".join(
        indent + " ".join(word or f"{{f{next(names)}:string}}" for word in words) + "\n"
        + source(children, names, indent + " ") for words, children in pattern)


def hits(words, lines):
    """Each line that starts with the words, and what it captures."""
    for line in lines:
        tokens = line["text"].split()
        if len(tokens) >= len(words) and all(w in (None, t) for w, t in zip(words, tokens)):
            yield line, [token for word, token in zip(words, tokens) if word is None]


def matches(pattern, lines):
    ways = [[captures + below for line, captures in hits(words, lines)
             for below in matches(children, line["children"])] for words, children in pattern]
    return [sum(choice, []) for choice in itertools.product(*ways)]


def differences(pattern, lines):
    return sum(min((differences(children, line["children"]) for line, _ in hits(words, lines)),
                   default=1 + differences(children, [])) for words, children in pattern)


class StoredPatterns(ProgramTest):
    def fleet(self, blanks):
        """Its configs range from empty to more lines than are read at once."""
        rng = random.Random(7)
        sizes = [rng.choice([0, 1, 9, 70]) for _ in range(80)] + [2500]
        configs = [random_lines(rng, size, 2 if size < 100 else 1, blanks) for size in sizes]
        self.write("fleet/devices.jsonl", "\n".join(
            json.dumps({"name": f"d{i:02}", "snapshotInfo": {"result": "completed"},
                        "files": {"config": config}}) for i, config in enumerate(configs)))
        return configs

    def query(self, text, snapshot="fleet", *options):
        return self.rows("run", "--snapshot", snapshot, "-e", text, *options)

    def test_block_patterns_agree_with_a_plain_search(self):
        for blanks in ([" "], BLANKS):
            configs = self.fleet(blanks)
            for pattern in PATTERNS:
                rows = self.query(f"""p = ```\n{source(pattern, itertools.count())}```;
                    foreach d in network.devices
                    let lines = d.files.config
                    select {{found: (foreach m in blockMatches(lines, p) select m.data),
                             any: hasBlockMatch(lines, p),
                             missing: blockDiff(lines, p).diffCount}}""")
                self.assertEqual(len(rows), len(configs))
                for row, config in zip(rows, configs):
                    expected = matches(pattern, config)
                    self.assertEqual([list(data.values()) for data in row["found"]], expected)
                    self.assertEqual(row["any"], bool(expected))
                    self.assertEqual(row["missing"], differences(pattern, config))

    def test_patterns_made_at_run_time_may_alternate(self):
        configs = self.fleet(BLANKS)
        rows = self.query(f"""foreach d in network.devices foreach word in {json.dumps(WORDS)}
            select {{count: length(blockMatches(d.files.config, blockPattern(word + " 1")))}}""")
        self.assertEqual([row["count"] for row in rows],
                         [len(list(hits([word, "1"], c))) for c in configs for word in WORDS])

    def test_lists_of_lines_may_be_sparse_or_computed(self):
        configs = self.fleet(BLANKS)
        rows = self.query("""foreach d in network.devices
            foreach outer in patternMatches(d.files.config, `ipv6 2`)
            let lines = outer.line.children
            select {stored: (foreach m in patternMatches(lines, `ip {string}`) select m.data),
                    doubled: length(patternMatches(lines + lines, `ip {string}`))}""")
        expected = [[captures[0] for _, captures in hits(["ip", None], line["children"])]
                    for config in configs for line, _ in hits(["ipv6", "2"], config)]
        self.assertEqual(rows, [{"stored": each, "doubled": 2 * len(each)} for each in expected])

    def test_regexes_agree_with_pythons(self):
        texts = [line["text"] for config in self.fleet(BLANKS) for line in config]
        for regex in (r"[1-9] (\w+) ", r"(ip|mtu)\s+", r"\s(.*)", r"[a-j](.*)", r"(z)"):
            rows = self.query(f"""foreach d in network.devices foreach line in d.files.config
                select {{group: match(line.text, re`{regex}`)?."1"}}""")
            found = (re.fullmatch(regex, text) for text in texts)
            self.assertEqual([row["group"] for row in rows], [m and m[1] for m in found])

    def test_membership_in_stored_lists(self):
        rng = random.Random(8)
        tags = [[f"t{rng.randrange(300)}" for _ in range(rng.choice([0, 2, 40, 400]))]
                for _ in range(50)]
        self.write("fleet/devices.jsonl", "\n".join(
            json.dumps({"name": f"d{i:02}", "snapshotInfo": {"result": "completed"},
                        "tagNames": names}) for i, names in enumerate(tags)))
        rows = self.query("""foreach d in network.devices foreach n in fromTo(1, 20)
            select {has: "t" + toString(n) in d.tagNames, size: length(d.tagNames)}""")
        self.assertEqual(rows, [{"has": f"t{n}" in names, "size": len(names)}
                                for names in tags for n in range(1, 21)])

    def test_a_line_links_to_its_file(self):
        self.write("site/backups/r1.cfg", "hostname r1\nrouter bgp 1\n address-family ipv4\n"
                                          "    network 10.0.0.0\n exit\n")
        rows = self.query("""foreach d in network.devices
            let line = d.files.config[1].children[0]
            select {line: sourceConfigText(line), field: sourceConfigText(line.text),
                    computed: sourceConfigText({line})}""", "site", "--os", "IOS")
        text = "<r1,r1.cfg>\n  address-family ipv4\n    network 10.0.0.0"
        self.assertEqual(rows, [{"line": text, "field": text, "computed": ""}])
