import json
import subprocess
import sys

import pytest
from ruamel.yaml import YAML

from appsetctl.model.application import Application, owner_reference
from appsetctl.model.outcome import ExitCode, Generation, Outcome
from appsetctl.model.parameters import Origin, ParameterSet
from appsetctl.report.applications import render_applications
from appsetctl.report.terminal import Terminal

REPOSITORY = "https://git.example.com/gitops.git"


def application(name, stand_in=False, **spec):
    manifest = {"metadata": {"name": name, "ownerReferences": [owner_reference("apps")]}, "spec": spec}
    return Application(manifest, ParameterSet({}, (Origin("cluster", "prod", (), {}, stand_in),)))


WEB = application(
    "web",
    project="shop",
    destination={"name": "prod", "namespace": "shop"},
    source={"repoURL": REPOSITORY, "path": "apps/web", "targetRevision": "main"},
    syncPolicy={"automated": {"prune": True}},
)
CHART = application(
    "日本",
    destination={"server": "https://eu"},
    sources=[{"chart": "redis", "targetRevision": "1.2"}, {"ref": "values", "targetRevision": "main"}],
)


def printed(format, *applications, **terminal):
    generation = Generation((Outcome(None, "generated", applications),), (), ExitCode.DONE)
    return render_applications(generation, format, Terminal(**terminal))


def test_table():
    assert printed("table", WEB, CHART).splitlines() == [
        "NAME  SET   CLUSTER     NAMESPACE  SOURCE    REVISION",
        "web   apps  prod        shop       apps/web  main",
        "日本  apps  https://eu  -          redis     1.2,main",
    ]


def test_wide():
    header, row = printed("wide", WEB).splitlines()
    assert header.split()[6:] == ["PROJECT", "SYNC", "REPOSITORY", "FROM"]
    assert row.split()[6:] == ["shop", "auto,prune", REPOSITORY, "cluster", "prod"]


def test_columns_that_do_not_fit_go_on_a_further_line():
    assert printed("table", WEB, width=32).splitlines() == [
        "NAME  SET   CLUSTER  NAMESPACE",
        "    SOURCE    REVISION",
        "web   apps  prod     shop",
        "    apps/web  main",
    ]


def test_a_row_that_rests_on_a_stand_in_says_so():
    rows = printed("table", WEB, application("guess", stand_in=True)).splitlines()
    assert [row.split()[-1] for row in rows] == ["NOTE", "-", "stand-in"]


def test_names_and_manifests():
    manifests = [WEB.manifest, CHART.manifest]
    assert printed("name", WEB, CHART) == "web\n日本\n"
    assert json.loads(printed("json", WEB, CHART)) == manifests
    assert list(YAML(typ="safe").load_all(printed("yaml", WEB, CHART))) == manifests


def test_no_applications():
    assert [printed(format) for format in ("table", "name", "json")] == ["", "", "[]\n"]


@pytest.mark.parametrize("format", ["table", "wide", "name", "json", "yaml"])
def test_invalid_utf8_becomes_the_replacement_character(format):
    output = printed(format, application("a\udcffb")).encode().decode()
    assert "a\ufffdb" in output or r"a\ufffdb" in output.lower()


def test_plain_output_loads_no_heavy_library(pytestconfig):
    program = """
import sys
from appsetctl.model.application import Application
from appsetctl.model.outcome import Generation, Outcome
from appsetctl.report.applications import render_applications
from appsetctl.report.formats import render_plan
from appsetctl.report.problems import render_problems
from appsetctl.report.terminal import Terminal
from tests.support.plans import manifest, plan_with_everything

plan, terminal = plan_with_everything(), Terminal(width=20)
generation = Generation((Outcome(None, "generated", (Application(manifest("é")),)),), (), 0)
render_plan(plan, "json", terminal)
render_plan(plan, "text", Terminal())
render_problems(plan.problems, terminal)
for format in ("json", "yaml", "name"):
    render_applications(generation, format, terminal)
print([name for name in ("rich", "jinja2") if name in sys.modules])
"""
    loaded = subprocess.check_output([sys.executable, "-c", program], cwd=pytestconfig.rootpath, text=True)
    assert loaded.strip() == "[]"
