import pytest

from appsetctl.golang.errors import BeyondReach
from appsetctl.gotemplate.errors import TemplateError
from appsetctl.render.legacy import compile_legacy, placeholders


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("{{env}}-{{ env }}}", "prod-prod}"),
        ("{{ absent }} {{port}} {{{env}}}", "{{ absent }} {{port}} {{{env}}}"),
        ("{{\nenv\n}}", "{{\nenv\n}}"),
        ("{{\nenv\n}} {{env}}", "prod prod"),
        ("{{env", "{{env"),
    ],
)
def test_render(text, expected):
    assert compile_legacy(text)({"env": "prod", "port": 80}) == expected


def test_an_unclosed_tag_after_a_whole_one_is_an_error():
    with pytest.raises(TemplateError) as caught:
        compile_legacy("{{env}}\n{{env")
    assert caught.value.line == 2


def test_output_is_limited():
    with pytest.raises(BeyondReach):
        compile_legacy("{{a}}" * 100)({"a": "x" * 100_000})


def test_placeholders():
    assert placeholders("{{ path.basename }}-{{.name}} {{open") == ["path.basename", ".name"]
