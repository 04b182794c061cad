#!/usr/bin/python3
"""Runs the commands of the tutorials. With --update it also writes their output and pictures anew.

Usage: tutorials.py [--update] [PAGE...]

A page's "console" blocks are run, and its "diff" blocks applied, in a copy of data/examples.
Comments before a block say what to do with the output of its last command:

    <!-- expect: PATTERN -->   it must match this regular expression
    <!-- show: A; B -->        the page shows only the sections with these headings
    <!-- picture: COMMAND -->  stands alone, and makes the picture that follows
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import List, Tuple

SOURCE = Path(__file__).resolve().parents[2]
TUTORIALS = SOURCE / "help" / "tutorials"
STEP = re.compile(
    r"<!-- picture: (?P<picture>[^\n]*) -->"
    r"|(?P<comments>(?:<!-- (?:expect|show): [^\n]* -->\n)*)"
    r"```(?P<kind>console|diff)\n(?P<body>.*?)```",
    re.DOTALL,
)

# The machine's own Python has numpy, and MPI must stay on this machine.
PRELUDE = """
shopt -s expand_aliases
alias mpicc=mpicc.openmpi
alias mpirun='mpirun.openmpi --allow-run-as-root --oversubscribe --host localhost:4 --bind-to none \
    --mca plm isolated --mca pml ob1 --mca btl self,vader --mca oob_tcp_if_include lo'
"""


def run(command: str, folder: Path) -> str:
    environment = dict(os.environ, PATH=f"{folder / 'bin'}:{os.environ['PATH']}")
    result = subprocess.run(
        ["bash", "-e", "-c", PRELUDE + command],
        cwd=folder,
        env=environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    if result.returncode != 0:
        sys.exit(f"{command}\nended with {result.returncode}:\n{result.stdout}")
    return result.stdout


def apply_change(body: str, folder: Path) -> None:
    header, *lines = body.splitlines(keepends=True)
    path = folder / header.split()[1]
    before = "".join(line[1:] for line in lines if line[0] != "+")
    after = "".join(line[1:] for line in lines if line[0] != "-")

    text = path.read_text()
    if text.count(before) != 1:
        sys.exit(f"{path.name} does not have this just once:\n{before}")
    path.write_text(text.replace(before, after))


def shorten(output: str, comments: List[Tuple[str, str]]) -> str:
    for word, value in comments:
        if word == "show":
            headings = tuple(value.split("; "))
            parts = [part for part in output.split("\n\n") if part.lstrip().startswith(headings)]
            output = "\n\n".join(parts).rstrip() + "\n"
    return output


def run_block(step: "re.Match[str]", folder: Path) -> str:
    """Returns the block with the output that it has now."""
    comments = re.findall(r"<!-- (\w+): (.*) -->", step["comments"])
    commands = [line[2:] for line in step["body"].splitlines() if line.startswith("$ ")]
    outputs = [run(command, folder) for command in commands]

    for word, pattern in comments:
        if word == "expect" and not re.search(pattern, " ".join(outputs[-1].split())):
            sys.exit(f"{commands[-1]}\ndid not print {pattern}, but:\n{outputs[-1]}")

    outputs[-1] = shorten(outputs[-1], comments)
    body = "".join(f"$ {command}\n{output}" for command, output in zip(commands, outputs))
    return f"{step['comments']}```console\n{body.replace(f'{folder}/', '')}```"


def make_picture(command: str, folder: Path, updates: bool) -> None:
    words = shlex.split(command)
    name = words[words.index("--export") + 1]
    run(command, folder)
    if updates:
        shutil.copyfile(folder / name, TUTORIALS / name)
    elif not (TUTORIALS / name).exists():
        sys.exit(f"The picture {name} is missing.")


def follow(page: Path, folder: Path, updates: bool) -> None:
    def take(step: "re.Match[str]") -> str:
        if step["picture"]:
            make_picture(step["picture"], folder, updates)
        elif step["kind"] == "diff":
            apply_change(step["body"], folder)
        else:
            return run_block(step, folder)
        return step[0]

    shutil.copytree(SOURCE / "data" / "examples", folder)
    (folder / "bin").mkdir()
    (folder / "bin" / "python3").symlink_to("/usr/bin/python3")
    text, step_count = STEP.subn(take, page.read_text())
    if step_count == 0:
        sys.exit(f"{page.name} has no commands.")
    if updates:
        page.write_text(text)


def main() -> None:
    updates = "--update" in sys.argv
    names = [name for name in sys.argv[1:] if name != "--update"]
    pages = [TUTORIALS / f"{name}.md" for name in names] or sorted(TUTORIALS.glob("*.md"))

    print(f"1..{len(pages)}")
    for number, page in enumerate(pages, 1):
        with tempfile.TemporaryDirectory() as scratch:
            follow(page, Path(scratch) / "examples", updates)
        print(f"ok {number} /tutorials/{page.stem}", flush=True)


if __name__ == "__main__":
    main()
