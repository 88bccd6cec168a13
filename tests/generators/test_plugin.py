from functools import partial

import pytest

from appsetctl.generators import plugin
from appsetctl.golang.json import marshal
from appsetctl.model.errors import ArgoCDError, MissingData
from tests.support.fixture_worlds import Trial, config_map, own

trial = partial(Trial, plugin, "plugin")


def asking(**parameters):
    return {"configMapRef": {"name": "tenants"}, "input": {"parameters": parameters}}


def answers(*responses):
    return own("PluginOutput", configMap="tenants", responses=list(responses))


def test_input_is_compared_as_json_across_fixtures():
    fixtures = [answers({"input": {"a": value}, "parameters": [{"got": str(value)}]}) for value in (True, 1)]
    assert trial(asking(a=1.0), *fixtures).each("got") == ["1"]
    with pytest.raises(MissingData) as caught:
        trial(asking(a="1"), *fixtures).parameters()
    assert '{"parameters": {"a": "1"}}' in caught.value.fix


def test_empty_input_is_not_null():
    (generator,) = trial(asking(), answers({"parameters": [{}]})).each("generator")
    assert marshal(generator) == '{"input":{"parameters":{}}}'


def test_each_run_has_its_own_parameters():
    run = trial(asking(), answers({"parameters": [{"plan": {"a": 1}}]}))
    run.each("plan")[0].clear()
    assert run.each("plan") == [{"a": 1.0}]


@pytest.mark.parametrize(
    ("data", "words"),
    [
        ({"token": "$t"}, "no baseUrl"),
        ({"baseUrl": "u", "token": "plain"}, "does not refer to a Secret"),
        ({"baseUrl": "u", "token": "$t", "requestTimeout": "5s"}, "requestTimeout"),
    ],
)
def test_a_bad_config_map_is_an_error(data, words):
    with pytest.raises(ArgoCDError, match=words):
        trial(asking(), config_map("tenants", data), answers({"parameters": []})).parameters()
