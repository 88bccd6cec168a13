"""lint's findings for machines."""

from tests.support.gitops import apps, appset

SLIP = {"metadata": {"annotations": {"owner": "[x](y) {{ .owner }}"}}}


def linted(repo, output):
    repo.write({"my sets/a.yaml": appset(template=SLIP), **apps("cart")}).commit()
    result = repo.run("lint", "-o", output)
    assert result.exit_code == 1
    return result


def test_sarif_ties_each_result_to_its_rule_and_place(repo):
    log = linted(repo, "sarif").json
    [problem] = repo.run("lint", "-o", "json").json["problems"]
    [run] = log["runs"]
    [result] = run["results"]
    assert log["version"] == "2.1.0"
    assert run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"] == result["ruleId"] == problem["code"]
    assert (result["level"], problem["fix"] in result["message"]["text"]) == ("warning", True)
    place = {"artifactLocation": {"uri": "my%20sets/a.yaml"}, "region": {"startLine": problem["line"]}}
    assert result["locations"] == [{"physicalLocation": place}]


def test_annotations_are_one_line_each(repo):
    [line] = linted(repo, "github").stdout.splitlines()
    assert line.startswith("::warning file=my sets/a.yaml,line=")
    assert "unresolved-placeholder" in line
