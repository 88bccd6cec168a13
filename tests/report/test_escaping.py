"""What a pull request writes never steers a terminal or a CI runner."""

import re

import pytest

from appsetctl.model.application import Application
from appsetctl.model.outcome import ExitCode, Generation, Outcome
from appsetctl.report.applications import render_applications
from appsetctl.report.formats import render_plan
from appsetctl.report.problems import render_problems
from appsetctl.report.terminal import Terminal
from tests.support.plans import HOSTILE, hostile_plan

TEXTS = [HOSTILE, "::error::owned", "word " * 7 + "::stop-commands::x " * 9, "###[group]"]
TERMINALS = [Terminal(), Terminal(width=41), Terminal(unicode=False)]


def assert_inert(output):
    assert output.replace("\n", "").isprintable()
    assert not re.search(r"##\w*\[", output)
    assert not re.search(r"(?m)^\s*::", output)


@pytest.mark.parametrize("text", TEXTS)
@pytest.mark.parametrize("terminal", TERMINALS)
def test_text(text, terminal):
    hostile = hostile_plan(text)
    assert_inert(render_plan(hostile, "text", terminal))
    assert_inert(render_problems(hostile.problems, terminal, excerpts={text: text}))


@pytest.mark.parametrize("text", TEXTS)
@pytest.mark.parametrize("format", ["json", "markdown", "html"])
def test_other_formats(text, format):
    assert_inert(render_plan(hostile_plan(text), format, Terminal()))


@pytest.mark.parametrize("text", TEXTS)
@pytest.mark.parametrize("format", ["table", "wide", "name", "json"])
def test_applications(text, format):
    application = Application({"metadata": {"name": text}, "spec": {"source": {"path": text}}})
    generation = Generation((Outcome(None, "generated", (application,)),), (), ExitCode.DONE)
    assert_inert(render_applications(generation, format, Terminal(width=41)))


@pytest.mark.parametrize("text", TEXTS)
def test_annotations_are_only_our_own(text):
    lines, clean = (render_plan(hostile_plan(t), "github", Terminal()).splitlines() for t in (text, "x"))
    assert len(lines) == len(clean)
    for line in lines:
        assert line.isprintable()
        assert re.match(r"::(error|warning|notice) (file=[^,:]+,line=1,)?title=[^,:]+::", line)


def test_what_was_written_can_still_be_read():
    report = render_plan(hostile_plan(), "text", Terminal(color=True))
    assert r"\x1b[2J\x9b\x7f\u202e\u2028" in report
    assert "[bold red]x[/] <script>" in report
