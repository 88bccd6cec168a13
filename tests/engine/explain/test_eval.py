import pytest

from tests.support.gitops import apps, appset


@pytest.fixture
def run(explain):
    return explain(appset(goTemplateOptions=["missingkey=error"]), apps("a", "b"))


@pytest.mark.parametrize("template", ["{{ .path.path | upper }}", "upper .path.path"])
def test_one_result_stands_alone(run, template):
    assert run("a", "--eval", template) == (0, "APPS/A\n", "")


def test_a_set_tries_each_parameter_set(run):
    results = run("apps", "--eval", "{{ .path.basename }}!", "-o", "json").json["eval"]
    assert [(each["application"], each["result"]) for each in results] == [("a", "a!"), ("b", "b!")]


def test_error_under_the_sets_own_options(run):
    result = run("a", "--eval", ".nothing")
    assert (result.exit_code, result.stdout) == (3, "")
    assert 'no entry for key "nothing"' in result.stderr


def test_empty_template_is_bad_usage(run):
    assert run("a", "--eval", "").exit_code == 2


def test_parameters_are_as_the_template_gets_them(explain):
    changing = appset(app='{{ $_ := set .path "path" "changed" }}{{ .path.basename }}')
    assert explain(changing, apps("a"))("a", "--eval", ".path.path").stdout == "apps/a\n"


def test_broken_template_can_be_tried_out(explain):
    result = explain(appset(app="{{ .path.basename "), apps("a"))("apps", "--eval", ".path.basename")
    assert (result.exit_code, result.stdout) == (3, "a\n")


def test_without_go_template(explain):
    run = explain(appset(app="{{path.basename}}", goTemplate=False), apps("a"))
    assert run("a", "--eval", "path").stdout == "apps/a\n"
    assert "no `goTemplate: true`" in run("a", "--eval", ".path.path").stderr
