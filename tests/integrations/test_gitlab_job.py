import pytest

from tests.support.pipelines import read_yaml, run_script, shallow_checkout
from tests.support.programs import require

JOB = read_yaml("integrations/gitlab-ci.yml")["appsetctl"]
MERGE_REQUEST = {"CI_DEFAULT_BRANCH": "main", "CI_MERGE_REQUEST_TARGET_BRANCH_NAME": "main"}


def run(lines, folder, **variables):
    return run_script([require("sh"), "-e"], "\n".join(lines), folder, JOB["variables"] | variables)


@pytest.mark.parametrize(
    ("variables", "exit_code"),
    [
        ({"CI_MERGE_REQUEST_LABELS": "do-not-allow-delete"}, 1),
        ({"CI_MERGE_REQUEST_LABELS": "team a,allow-delete"}, 0),
        ({"APPSETCTL_ARGUMENTS": "--allow-delete pay*"}, 0),
        ({"APPSETCTL_FAIL_ON": "create"}, 0),
    ],
)
def test_a_destructive_merge_request(tmp_path, variables, exit_code):
    checkout = shallow_checkout(tmp_path, remove=["apps/payments"], add=["payload.txt"], ref="head")
    result = run(JOB["script"], checkout, **MERGE_REQUEST, **variables)
    assert result.returncode == exit_code, result.stdout
    assert "0 to create, 0 to update, 1 to delete (1 with its workloads)" in result.stdout
    assert all("payments" in (checkout / name).read_text("utf-8") for name in JOB["artifacts"]["paths"])


def test_the_package_must_be_named(tmp_path):
    lines = ['pip() { echo "pip $*"; }', *JOB["before_script"]]
    assert run(lines, tmp_path, APPSETCTL_PACKAGE="./a.whl").stdout == "pip install --quiet ./a.whl\n"
    unnamed = run(lines, tmp_path)
    assert unnamed.returncode != 0
    assert "where pip finds appsetctl" in unnamed.stdout
