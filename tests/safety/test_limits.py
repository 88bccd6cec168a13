"""Each limit ends a command with exit 2 and its name. `measure.py` tries them at full size."""

import json

import pytest

from tests.support import excesses as x
from tests.support.cli import run
from tests.support.folders import write_files

SET = "kind: ApplicationSet\n"
LAUGHS = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(12))
LONG_LIST = json.dumps([{}] * 5000)


def exporting(text):
    return {**x.noting("x"), "live.json": text}


# What to say, the files, and the limit that is lowered so that the test is quick.
EXCESSES = {
    "a file in git": ("for one file", x.reading({"data/a": "#" * (32 * x.MB + 1)}), None),
    "a named file": ("larger than", exporting(LONG_LIST), ("manifests.documents.MAX_FILE_SIZE", 5000)),
    "values in a file": ("values", x.reading({"data/a": "- 0\n" * 1_000_001}), None),
    "values in an export": ("values", exporting(LONG_LIST), ("manifests.documents.MAX_EXPORT_VALUES", 1000)),
    "YAML depth": ("100 levels", x.beside_a_set(SET + "a: " + "[" * 1000), None),
    "YAML aliases": ("aliases", x.beside_a_set(SET + LAUGHS), None),
    "a template": ("1,000,000 items", x.noting("{{ until 1000000000 }}"), None),
    "a regular expression": ("10,000", x.noting('{{ regexMatch (repeat 10001 "a") "a" }}'), None),
    "a glob": ("4,096", x.reading({"data/a": "{}"}, "*a" * 3000), None),
    "jq that never ends": ("without end", x.ignoring("recurse(.)"), None),
    "jq steps": ("steps", x.ignoring(x.spinning_jq(12)), ("manifests.jq.MAX_STEPS", 10_000)),
    "a matrix": ("50,000", x.many_sets(1, x.matrix(x.numbers(1000), x.numbers(1000, "m"))), None),
    "steps of a run": (
        "spare steps",
        x.noting(x.looping(20_000), 20),
        ("golang.allowance.MAX_RESERVE", 50_000),
    ),
    "size of a run": ("1 MB of", x.noting("x" * 100_000, 20), ("golang.allowance.MAX_SIZE", x.MB)),
}


def command(folder):
    arguments = (
        ["diff", "set.json", "--current", "live.json"] if (folder / "live.json").exists() else ["generate"]
    )
    return run(*arguments, cwd=folder)


@pytest.mark.parametrize("name", EXCESSES)
def test_is_refused(name, tmp_path, monkeypatch):
    said, files, lowered = EXCESSES[name]
    if lowered:
        monkeypatch.setattr(f"appsetctl.{lowered[0]}", lowered[1])
    result = command(write_files(tmp_path, files))
    assert (result.exit_code, said in result.stderr, "No changes" in result.stdout) == (2, True, False)


def test_the_budget_of_a_run_can_be_raised(tmp_path, monkeypatch):
    monkeypatch.setattr("appsetctl.golang.allowance.MAX_SIZE", x.MB)
    monkeypatch.setenv("APPSETCTL_BUDGET", "4")
    assert command(write_files(tmp_path, EXCESSES["size of a run"][1])).exit_code == 0


@pytest.mark.parametrize(
    "files",
    [
        x.noting('{{ regexMatch "^(a+)+$" (print (repeat 500 "a") "!") }}'),
        x.reading({"data/" + "a" * 200: "{}"}, "*a" * 100 + "b"),
    ],
    ids=["regular expression", "glob"],
)
def test_what_would_backtrack_elsewhere_is_simply_answered(files, tmp_path):
    assert command(write_files(tmp_path, files)).exit_code == 0
