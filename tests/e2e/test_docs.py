"""Runs the manual's examples: each page's `sh` blocks in order, in one empty folder."""

import os
import re
import subprocess

import pytest
from conftest import BIN, ROOT

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
BLOCK = re.compile(r'^```(\w+)(?: title="(.+?)")?\n(.*?)^```', re.MULTILINE | re.DOTALL)


@pytest.mark.release
@pytest.mark.parametrize(
    "page", [page for page in PAGES if "```sh" in page.read_text()], ids=lambda page: page.name
)
def test_the_examples_run(skewlab, page):
    skewlab.env["PATH"] = f"{BIN}{os.pathsep}{os.environ['PATH']}"
    for language, title, text in BLOCK.findall(page.read_text()):
        if language == "yaml":
            (skewlab.folder / (title or "example.yaml")).write_text(text)
            skewlab("sim", title or "example.yaml", "--set=duration=1s")
        elif language == "sh":
            done = subprocess.run(
                ["bash", "-euo", "pipefail", "-c", text],
                cwd=skewlab.folder,
                env=skewlab.env,
                capture_output=True,
                text=True,
                timeout=300,
                check=False,
            )
            assert done.returncode == 0, text + done.stderr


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
