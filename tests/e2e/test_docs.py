"""Runs the manual's examples: a page's `sh` blocks in order, in one shell and an empty folder."""

import os
import re
import shutil

import pytest
from conftest import BIN, ROOT

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
BLOCK = re.compile(r'^```(\w+)(?: title="(.+?)")?\n(.*?)^```', re.MULTILINE | re.DOTALL)


@pytest.mark.release
@pytest.mark.parametrize(
    "page", [page for page in PAGES if "```sh" in page.read_text()], ids=lambda page: page.name
)
def test_the_examples_run(skewlab, start, page):
    skewlab.env["PATH"] = f"{BIN}{os.pathsep}{os.environ['PATH']}"
    script = "trap 'jobs -p | xargs -r kill' EXIT\n"
    for language, title, text in BLOCK.findall(page.read_text()):
        if language == "yaml":
            name = title or "example.yaml"
            script += f"cat >{name} <<'END'\n{text}END\nskewlab sim {name} --set=duration=1s\n"
        elif language == "sh":
            script += text
    start(shutil.which("bash"), "-euxo", "pipefail", "-c", script).wait()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    prose = BLOCK.sub("", page.read_text())
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", prose):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(), re.MULTILINE)
            slugs = [re.sub(r"[^\w\- ]", "", each.lower()).replace(" ", "-") for each in headings]
            assert anchor in slugs, f"{target}#{anchor}"


def test_the_command_reference_has_every_option(skewlab):
    manual = "".join(page.read_text() for page in PAGES)
    commands = re.findall(r"^  (\w+)  ", skewlab("--help").stdout, re.MULTILINE)
    assert len(commands) >= 10
    for command in commands:
        help_text = skewlab(command, "--help").stdout
        assert "Examples:" in help_text, command
        for option in set(re.findall(r"--[a-z][a-z-]+", help_text)):
            assert option in manual, f"{command} {option}"
