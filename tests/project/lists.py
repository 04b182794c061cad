#!/usr/bin/python3
"""Holds the manual's lists of views, findings, warnings and JSON fields to the code.

It also checks the manual's links. No one run has every finding, warning and field, so those are
read from the source. Each comparison goes both ways, so a pattern that stops matching fails too.
"""

import json
import re
import subprocess
import unittest
from pathlib import Path
from typing import Iterator, List, Set, Tuple

SOURCE = Path(__file__).resolve().parents[2]
HELP = SOURCE / "help"
KIND = r'"([a-z]+(?:-[a-z]+)*)"'


def cprof(*arguments: str) -> str:
    return subprocess.run(["cprof", *arguments], check=True, capture_output=True, text=True).stdout


def sources(folder: str) -> Iterator[Tuple[Path, str]]:
    for path in sorted((SOURCE / folder).rglob("*.c")):
        yield path, path.read_text()


def reference(page: str) -> str:
    return (HELP / "reference" / page).read_text()


def section(text: str, heading: str) -> str:
    return text.split(f"\n## {heading}\n")[1].split("\n## ")[0]


def names_in(text: str) -> List[str]:
    return re.findall(r"`([^`]+)`", text)


def first_column(text: str) -> List[str]:
    return names_in(" ".join(re.findall(r"^\|([^|]*)\|", text, re.MULTILINE)))


def names_in_headings(text: str) -> List[str]:
    return names_in(" ".join(re.findall(r"^### (.*)", text, re.MULTILINE)))


def finding_kinds(text: str) -> Set[str]:
    """A kind is given by name, or comes just before its translated title in an initialiser."""
    by_name = " ".join(re.findall(r"(?:\.kind = )[^,;]*", text))
    return set(re.findall(KIND, by_name) + re.findall(r"\{\s*" + KIND + r",\s*N?_\(", text))


def warning_kinds(text: str) -> Set[str]:
    """A kind is profile_warn()'s second argument, or is named by a macro or a variable first."""
    arguments = re.findall(r"profile_warn\([^,]*,([^,]*),", text)
    definitions = re.findall(r"(?:#define \w+_KIND|\*kind =) .*", text)
    return set(re.findall(KIND, " ".join(arguments + definitions)))


def anchors(page: Path) -> Set[str]:
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page: Path) -> Iterator[Tuple[Path, str]]:
    for target in re.findall(r"\]\((?!https?:)([^)\s]+)\)", page.read_text()):
        name, _, anchor = target.partition("#")
        yield (page.parent / name).resolve() if name else page, anchor


class Lists(unittest.TestCase):
    maxDiff = None

    def test_views(self) -> None:
        listed = first_column(section(reference("commands.md"), "Views"))
        self.assertCountEqual(listed, cprof("--list-views").split())

    def test_findings(self) -> None:
        kinds: Set[str] = set()
        for path, text in sources("src/features"):
            makes_one = re.search(r"\bFinding \w+ = \{|\(Finding\)\{", text)
            names_verdicts = path.name == "verdict.c"
            if makes_one or names_verdicts:
                kinds |= finding_kinds(text)
            if makes_one and "verdict_kind(" not in text:
                self.assertTrue(finding_kinds(text), f"the kind of the finding in {path} is hidden")
        self.assertCountEqual(names_in_headings(reference("findings.md")), kinds)

    def test_each_finding_says_what_to_do(self) -> None:
        for entry in reference("findings.md").split("\n### ")[1:]:
            self.assertIn("What to do", entry.split("\n## ")[0])

    def test_warnings(self) -> None:
        kinds: Set[str] = set()
        for _, text in sources("src"):
            if "profile_warn(" in text:
                kinds |= warning_kinds(text)
        for header in (SOURCE / "src").rglob("*.h"):
            kinds.update(re.findall(r"#define \w+_WARNING_\w+ " + KIND, header.read_text()))
        self.assertCountEqual(first_column(reference("warnings.md")), kinds)

    def test_json_lists(self) -> None:
        report = json.loads(cprof("--format", "json", str(SOURCE / "tests/data/names-1")))
        self.assertCountEqual(names_in_headings(reference("json.md")) + ["schema"], report)

    def test_json_fields(self) -> None:
        """Each table of fields in the manual is one array of fields in the code."""
        tables = re.findall(r"^\| Field \|.*?\n\n", reference("json.md"), re.MULTILINE | re.DOTALL)
        arrays = [
            array
            for _, text in sources("src/features")
            for array in re.findall(r"Column \w*fields\[\] = \{(.*?)\};", text, re.DOTALL)
        ]
        self.assertCountEqual(
            [sorted(first_column(table)) for table in tables],
            [sorted(re.findall(r'\{"(\w+)"', array)) for array in arrays],
        )

    def test_links(self) -> None:
        for page in [*SOURCE.glob("*.md"), *HELP.rglob("*.md")]:
            for target, anchor in links(page):
                with self.subTest(page=page.name, target=target.name, anchor=anchor):
                    self.assertTrue(target.exists())
                    if anchor:
                        self.assertIn(anchor, anchors(target))

    def test_index_has_every_page(self) -> None:
        listed = {target for target, _ in links(HELP / "README.md")}
        self.assertEqual(listed, set(HELP.glob("*/*.md")))


if __name__ == "__main__":
    unittest.main()
