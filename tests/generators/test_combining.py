import pytest

from appsetctl.generators import dispatch
from tests.support.cli import run
from tests.support.gitops import appset, as_text


def generate(generator, *options, name="{{ .a }}-{{ .b }}"):
    template = {"spec": {"source": None, "destination": {"namespace": None}}}
    manifest = appset(generator=generator, app=name, template=template)
    return run("generate", "-", "--complete", *options, stdin=as_text(manifest))


def listed(*elements):
    return {"list": {"elements": list(elements)}}


def matrix(*children):
    return {"matrix": {"generators": list(children)}}


def test_matrix_beyond_the_limit_is_refused():
    numbers = [listed(*({key: str(n)} for n in range(300))) for key in "ab"]
    result = generate(matrix(*numbers))
    assert result.exit_code == 2
    assert f"{dispatch.MAX_PARAMETER_SETS:,} parameter sets" in result.stderr


def test_work_that_a_selector_throws_away_counts_too(monkeypatch):
    monkeypatch.setattr(dispatch, "MAX_PARAMETER_SETS_IN_ALL", 1000)
    first, second = (listed(*({key: str(n)} for n in range(40))) for key in "ab")
    result = generate(matrix(first, second | {"selector": {"matchLabels": {"b": "none"}}}))
    assert result.exit_code == 2
    assert "1,000 parameter sets" in result.stderr


def test_map_merged_into_values_is_argocds_crash():
    result = generate(matrix(listed({"values": {"x": "1"}}), {"clusters": {"values": {"y": "2"}}}))
    assert result.exit_code == 3
    assert "crashes" in result.stderr


@pytest.mark.parametrize(("overridden", "code"), [(["x"], "override-leaks"), (["x", "y"], "random-result")])
def test_override_of_a_shared_map_is_told(overridden, code):
    base = matrix(listed({"a": "a", "helm": {"size": "s"}}), listed({"b": "x"}, {"b": "y"}))
    overrides = listed(*({"b": b, "helm": {"size": b}} for b in overridden))
    result = generate(
        {"merge": {"mergeKeys": ["b"], "generators": [base, overrides]}}, name="{{ .b }}-{{ .helm.size }}"
    )
    assert result.exit_code == 0
    assert code in result.stderr


def test_error_in_the_second_generator_names_the_first_ones_element():
    result = generate(matrix(listed({"a": "["}), {"list": {"elementsYaml": "{{ .a }}"}}))
    assert result.exit_code == 3
    assert "element {a=[}" in result.stderr
