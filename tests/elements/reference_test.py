# SPDX-License-Identifier: LGPL-2.1-or-later
"""The docs' reference of each element says what gst-inspect-1.0 and the header of names say."""

import os
import re
import subprocess
import unittest
from pathlib import Path

SOURCE = Path(os.environ["LDOSCENE_SOURCE"])
INHERITED = {"name", "parent", "qos"}
TYPES = {
    "Boolean": "boolean",
    "Integer": "int",
    "Unsigned Integer": "uint",
    "Unsigned Integer64": "uint64",
    "Double": "double",
    "String": "string",
    "Enum": "enum",
    "Flags": "flags",
    "Fraction": "fraction",
    "Boxed pointer of type": "structure",
}


def run(*command):
    environment = dict(os.environ, LC_ALL="C", GST_INSPECT_NO_COLORS="1")
    return subprocess.run(command, env=environment, check=True, capture_output=True,
                          text=True).stdout


def inspected_properties(text):
    """Maps each name to its type, its default as the docs write it, and its enum nicks."""
    properties = {}
    entry = r"^ +([a-z][\w-]*) *: .*\n +flags: (.*)\n +(.*)\n((?: +\(\w+\): .*\n)*)"
    for name, flags, kind, values in re.findall(entry, text, re.M):
        if name in INHERITED:
            continue
        default = kind.partition("Default:")[2].strip()
        quoted = re.search(r'"(.*)"', default)
        if "writable" not in flags:
            default = "read-only"
        elif default == "null":
            default = "none"
        else:
            default = f"`{quoted[1] if quoted else default}`"
        type_name = re.match(r"[\w ]+", kind)[0].strip()
        properties[name] = (TYPES[type_name], default, re.findall(r"\): (\S+)", values))
    return properties


def table(text, heading):
    """The rows of the table whose first column has that heading, by the names in that column."""
    found = re.search(rf"^\| {heading} \|.*\n\|[-| ]+\n((?:\|.*\n)*)", text, re.M)
    rows = [[cell.strip() for cell in line.split("|")[1:-1]]
            for line in (found[1].splitlines() if found else [])]
    return {name: row[1:] for row in rows for name in re.findall(r"`(.*?)`", row[0])}


def section(element):
    pages = "".join((SOURCE / "docs" / page).read_text(encoding="utf-8")
                    for page in ("elements.md", "switching.md"))
    return re.search(rf"^## `{element}`\n(.*?)(?=^##? (?!\S+\.ini)|\Z)", pages, re.M | re.S)[1]


class Reference(unittest.TestCase):
    maxDiff = None

    def assert_same_properties(self, documented, inspected):
        self.assertEqual({name: tuple(row[:2]) for name, row in documented.items()},
                         {name: entry[:2] for name, entry in inspected.items()})
        for name, (_, _, nicks) in inspected.items():
            for nick in nicks:
                self.assertIn(f"`{nick}`", " ".join(documented[name]))

    def test_properties_and_signals_of_every_element(self):
        elements = re.findall(r"^  (ldoscene\w*): ", run("gst-inspect-1.0", "--plugin", "ldoscene"),
                              re.M)
        self.assertGreaterEqual(len(elements), 4)
        for element in elements:
            with self.subTest(element):
                docs = section(element)
                pads, _, rest = run("gst-inspect-1.0", element).partition("Element Properties:")
                self.assert_same_properties(table(docs, "Property"), inspected_properties(rest))
                self.assert_same_properties(table(docs, "Pad property"), inspected_properties(pads))
                signals = set(re.findall(r'^ +"([\w-]+)" +(?::|->)', rest, re.M))
                self.assertEqual(set(table(docs, "Signal")),
                                 signals - {"pad-added", "pad-removed", "no-more-pads"})

    def test_statistics(self):
        stats = run("gst-inspect-1.0", "ldoscene").partition("  stats  ")[2].partition("\n\n")[0]
        self.assertEqual(set(table(section("ldoscene"), "Statistic")),
                         set(re.findall(r"([\w-]+): 0\b", stats)))

    def test_message_fields(self):
        command = "gst-launch-1.0 -m videotestsrc num-buffers=1 ! ldoscene ! fakesink"
        output = run(*command.split())
        message = re.search(r"\(element\): ldoscene, (.*)", output)[1]
        documented = table(section("ldoscene"), "Message field")
        self.assertEqual({name: row[0] for name, row in documented.items()},
                         dict(re.findall(r"([\w-]+)=\(g?(\w+)\)", message)))

    def test_meta_fields(self):
        header = (SOURCE / "gst/plugin/meta_names.h").read_text()
        documented = {"model"}  # the message's
        for heading in ("Meta field", "Model field", "Orientation field"):
            documented |= set(table(section("ldoscene"), heading))
        defined = re.findall(r'#define LDOSCENE_FIELD_\w+ +"(.*?)"', header)
        self.assertEqual(documented, set(defined))

    def test_the_plugin_exports_only_its_entry_points(self):
        plugin = re.search(r"Filename +(.*)", run("gst-inspect-1.0", "ldoscene"))[1]
        symbols = run("nm", "--dynamic", "--defined-only", "--format=just-symbols", plugin)
        self.assertEqual(symbols.split(),
                         ["gst_plugin_ldoscene_get_desc", "gst_plugin_ldoscene_register"])


if __name__ == "__main__":
    unittest.main()
