import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.github import run_action
from tests.support.pipelines import PROGRAMS, ROOT, git, read_yaml, shallow_checkout
from tests.support.programs import require

# Stands for Python where it would use the network: `pip` is only noted, and gives the appsetctl under test.
OFFLINE_PYTHON = f"""\
#!/bin/sh
case "$3" in
  venv) mkdir "$4/bin" && cp "$0" "$4/bin/python" ;;
  pip) echo "$*" > "$RUNNER_TEMP/pip" && ln -s "{PROGRAMS}/appsetctl" "$(dirname "$0")/appsetctl" ;;
  *) exec "{sys.executable}" "$@" ;;
esac
"""


@pytest.fixture
def job(tmp_path, api):
    python = tmp_path / "python"
    python.write_text(OFFLINE_PYTHON)
    python.chmod(0o755)
    return lambda checkout, **event: run_action(checkout, tmp_path, api, python, **event)


def test_a_destructive_pull_request_fails_until_it_is_labelled(job, api, tmp_path):
    checkout = shallow_checkout(tmp_path, remove=["apps/payments"])
    failed = job(checkout, labels=["allow-delete-later"])
    assert (failed.exit_code, failed.outputs["exit-code"]) == (1, "1"), failed.log
    assert failed.summary.startswith("## 🛑 Deletes 1 Application, with its workloads")
    assert re.search(r"(?m)^::error file=.*DESTROY payments", failed.log)
    assert [comment["body"] for comment in api.comments] == [f"<!-- appsetctl: plan -->\n{failed.summary}"]
    plan = json.loads(Path(failed.outputs["reports"], "plan.json").read_text())
    assert [(change["action"], change["name"]) for change in plan["changes"]] == [("delete", "payments")]
    assert (tmp_path / "pip").read_text().endswith(f" {ROOT}\n")

    allowed = job(checkout, labels=["allow-delete"])
    assert allowed.exit_code == 0, allowed.log
    assert ["--allow-delete permits" in comment["body"] for comment in api.comments] == [True]


def test_a_create_passes_unless_it_is_asked_to_fail(job, api, tmp_path):
    checkout = shallow_checkout(tmp_path, add=["apps/search/a.txt"], ref="head")
    passed = job(checkout, pull_request="")
    assert (passed.exit_code, "1 to create" in passed.summary) == (0, True), passed.log
    assert job(checkout, inputs={"fail-on": "any", "comment": "false"}).exit_code == 1
    assert api.comments == []


def test_on_a_fork_the_summary_and_the_verdict_stand(job, api, tmp_path):
    api.may_write = False
    result = job(shallow_checkout(tmp_path, remove=["apps/payments"]))
    assert (result.exit_code, api.comments) == (1, [])
    assert "`payments`" in result.summary
    assert "Could not comment (HTTP 403)" in result.log


def test_without_a_plan_the_comment_says_so_and_inputs_are_not_shell_code(job, api, tmp_path):
    checkout = shallow_checkout(tmp_path)
    result = job(checkout, inputs={"arguments": "--no-such-option $(touch>ran) *", "base": "$(touch ran)"})
    assert result.exit_code == 2
    assert "No plan" in api.comments[0]["body"]
    assert not (checkout / "ran").exists()


def test_history_that_cannot_be_fetched_fails_the_job(job, tmp_path):
    checkout = shallow_checkout(tmp_path, remove=["apps/payments"])
    shutil.rmtree(tmp_path / "origin")
    result = job(checkout)
    assert result.exit_code == 2
    assert "fetch-depth: 0" in result.log


def test_no_script_holds_an_expression():
    scripts = [step["run"] for step in read_yaml("action.yml")["runs"]["steps"] if "run" in step]
    assert scripts
    assert not any("${{" in script for script in scripts)


def test_the_documented_workflow_and_the_steps_pass_actionlint(tmp_path):
    workflows = tmp_path / ".github" / "workflows"
    workflows.mkdir(parents=True)
    git(tmp_path, "init")
    shutil.copy(ROOT / "action.yml", tmp_path)
    documented = re.search(r"(?s)```yaml\n(.*?)```", (ROOT / "docs" / "ci.md").read_text(encoding="utf-8"))[1]
    (workflows / "documented.yml").write_text(documented.replace("OWNER/appsetctl@main", "./"))
    # actionlint does not read a composite action's steps, so they are put in a workflow too.
    action = read_yaml("action.yml")
    steps = {
        "on": {"workflow_call": {"inputs": {name: {"type": "string"} for name in action["inputs"]}}},
        "jobs": {"steps": {"runs-on": "ubuntu-latest", "steps": action["runs"]["steps"]}},
    }
    (workflows / "steps.yml").write_text(json.dumps(steps, indent=2))
    result = subprocess.run([require("actionlint")], cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr


def test_the_scripts_pass_shellcheck():
    scripts = (ROOT / "integrations" / "github").glob("*.sh")
    result = subprocess.run([require("shellcheck"), *scripts], capture_output=True, text=True)
    assert result.returncode == 0, result.stdout
