import pytest

from appsetctl.golang.errors import BeyondReach
from appsetctl.gotemplate.template import compile_template

TEXT, LIST, STEPS, DEPTH = "4,194,304 characters", "1,000,000 items", "3,000,000 steps", "100 deep"
BIG = '$big := repeat 1000000 "x"'
DOUBLED = "{{ $l := list 1 }}{{ range 60 }}{{ $l = list $l $l }}{{ end }}"
CYCLE = '{{ $m := dict }}{{ $_ := set $m "self" $m }}'

REFUSED = {
    "long source": ("x" * 2**19 + "{{ 1 }}", "524,288 characters"),
    "nested blocks": ("{{ if 1 }}" * 101 + "{{ end }}" * 101, DEPTH),
    "nested parentheses": ("{{ " + "(" * 101 + "1" + ")" * 101 + " }}", DEPTH),
    "a template that calls itself": ('{{ define "t" }}{{ template "t" }}{{ end }}{{ template "t" }}', DEPTH),
    "blocks within calls": ("{{ if 1 }}" * 90 + '{{ template "base" }}' + "{{ end }}" * 90, "nested deeper"),
    "a map that contains itself": (CYCLE + "{{ $m }}", DEPTH),
    "a map that contains itself, as JSON": (CYCLE + "{{ toJson $m }}", DEPTH),
    "a long range": ("{{ range 1000000000 }}{{ if 0 }}" + "{{ 1 }}" * 1000 + "{{ end }}{{ end }}", STEPS),
    "much output": (f"{{{{ {BIG} }}}}{{{{ range 5 }}}}{{{{ $big }}}}{{{{ end }}}}", TEXT),
    "until": ("{{ until 2000000 }}", LIST),
    "seq": ("{{ seq 2000000 }}", LIST),
    "a counter that overflows": ("{{ untilStep 9223372036854775800 9223372036854775807 5 }}", LIST),
    "repeat": ('{{ repeat 9223372036854775807 "x" }}', TEXT),
    "indent": ('{{ indent 1000000 (repeat 1000000 "\\n") }}', TEXT),
    "replace": (f'{{{{ {BIG} }}}}{{{{ replace "" $big $big }}}}', TEXT),
    "join": (f"{{{{ {BIG} }}}}{{{{ join $big (until 1000) }}}}", TEXT),
    "wrapWith": (f'{{{{ {BIG} }}}}{{{{ wrapWith 1 $big (repeat 1000 "x") }}}}', TEXT),
    "regexReplaceAll": (f'{{{{ {BIG} }}}}{{{{ regexReplaceAll "" (repeat 1000 "x") $big }}}}', TEXT),
    "a doubling string": ('{{ $s := "x" }}{{ range 60 }}{{ $s = print $s $s }}{{ end }}', TEXT),
    "a doubling list": ("{{ $l := list 1 }}{{ range 60 }}{{ $l = concat $l $l }}{{ end }}", LIST),
    "a list that repeats its parts": (DOUBLED + "{{ toYaml $l }}", STEPS),
    "a search in no items": (DOUBLED + "{{ has $l (list) }}{{ has $l $l }}", STEPS),
    "a wide printf": ('{{ printf "%9999999d" 1 }}', TEXT),
    "a wide printf of a list": ('{{ printf "%1000000d" (until 10000) }}', TEXT),
    "a printf that repeats its value": (
        f'{{{{ {BIG} }}}}{{{{ printf (repeat 1000 "%.1[1]q") $big }}}}',
        STEPS,
    ),
    "random text": ("{{ randAlpha 1000000000 }}", STEPS),
    "a huge product": ("{{ mulf" + " 1e300" * 30 + " }}", "20,000 bits"),
    "a slice into unknown capacity": ("{{ slice (until 40) 0 70 }}", "room to spare"),
    "an address": ('{{ printf "%p" (list 1) }}', "address"),
    "the inside of a time": ('{{ printf "%d" now }}', "not modelled"),
    "a private key": ('{{ genPrivateKey "rsa" }}', "`genPrivateKey` is not computed: its result is random"),
    "bcrypt": ('{{ "secret" | bcrypt }}', "`bcrypt` is not computed"),
    "AES": ('{{ decryptAES "key" "text" }}', "`decryptAES` is not computed"),
}


@pytest.mark.parametrize(("source", "reason"), REFUSED.values(), ids=REFUSED)
def test_is_refused_with_the_reason(source, reason):
    with pytest.raises(BeyondReach, match=reason):
        compile_template(source).render({})


@pytest.mark.parametrize(
    ("source", "output"),
    [
        ("{{ if 1 }}" * 100 + "x" + "{{ end }}" * 100, "x"),
        ("{{ " + "(" * 100 + "1" + ")" * 100 + " }}", "1"),
        ("{{ if 0 }}" + "{{ else if 0 }}" * 2000 + "{{ else }}last{{ end }}", "last"),
        ('{{ "a"' + " | upper" * 2000 + " }}", "A"),
        ("{{ $l := list }}{{ range 3000 }}{{ $l = append $l . }}{{ end }}{{ len $l }}", "3000"),
        ('{{ if false }}{{ bcrypt "never reached" }}{{ end }}', ""),
    ],
    ids=["blocks", "parentheses", "else if", "pipes", "append", "refused function"],
)
def test_what_is_only_long_is_rendered(source, output):
    assert compile_template(source).render({}) == output


def test_each_rendering_has_its_own_budget():
    template = compile_template('{{ repeat 4000000 "x" | len }}')
    assert {template.render({}) for _ in range(20)} == {"4000000"}
