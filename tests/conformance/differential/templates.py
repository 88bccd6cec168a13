"""Random Go templates, grown from the grammar in `template_grammar`."""

import re

from hypothesis import strategies as st

from appsetctl.golang.errors import BeyondReach
from appsetctl.golang.json import as_floats
from appsetctl.golang.yaml_reader import load_first
from appsetctl.gotemplate.errors import TemplateError
from appsetctl.gotemplate.template import compile_template
from tests.conformance.differential.template_grammar import CALLS, PIECES, RULES

PARAMS_YAML = """\
name: Billing_API-v2
env: prod
blank: ""
text: "  Grüße aus der  Welt, ǆ 世界!\\n\\tsecond line "
image: registry.example.com:5000/acme/billing:v1.8.2
port: 8080
zero: 0
ratio: -2.75
big: 12345678
enabled: true
disabled: false
nothing: null
none: []
tags: [web, api, db, api, ""]
mixed: [1, two, null, [3], {k: v}, false]
labels: {team: payments, tier: backend, app.kubernetes.io/name: billing, a10: "yes", a9: "0417"}
helm: {image: {tag: "1.10"}, replicas: 0, hosts: [a.example.com], resources: null, extra: {}}
services: [{name: web, port: 80}, {name: worker, port: 9000}, {name: cron}]
"""

_PARAMETERS = load_first(PARAMS_YAML)
_SYMBOL = re.compile("«(\\w+)»")
_TYPOS = (*" .|()$\"`'-,:=\\{}_0é\n", "{{", "}}", " -", "- ", "/*", "*/", "end", "else", "nil", "")
_MAX_OUTPUT = 5000


def templates():
    return st.randoms(use_true_random=True).map(grow_template).filter(has_one_answer)


def grow_template(random):
    source = _grow(random, "template", 0)
    if random.random() < 0.06:
        at = random.randrange(len(source) + 1)
        source = source[:at] + random.choice(_TYPOS) + source[at + random.randrange(2) :]
    return source


def has_one_answer(source):
    """Leaves out what reads the clock or a map's order, and what could exhaust or crash the lab."""
    notices = set()
    try:
        is_small = len(compile_template(source).render(as_floats(_PARAMETERS), notices)) <= _MAX_OUTPUT
    except TemplateError:
        return True
    except BeyondReach:
        return False
    return is_small and not notices


def _grow(random, symbol, depth):
    if symbol in PIECES:
        most, pieces = PIECES[symbol]
        production = "".join(random.choices(pieces, k=random.randint(0, most)))
    elif symbol == "call":
        return _call(random, random.choice([call for calls in CALLS.values() for call in calls]), depth)
    elif symbol in CALLS and random.random() < 0.02:
        production = "«any»"  # Often of the wrong type.
    elif symbol in CALLS and random.random() < 0.7 / (depth + 1):
        return f"({_call(random, random.choice(CALLS[symbol]), depth)})"
    else:
        # The first production of each rule leads to an end soonest.
        production = random.choice(RULES[symbol]) if depth < 9 else RULES[symbol][0]
    return _fill(random, production, depth + (symbol not in CALLS) / 2)


def _call(random, production, depth):
    """`f/g a b` becomes `f a b`, `b | g a` or the like."""
    names, *arguments = production.split(" ")
    name = random.choice(names.split("/"))
    if arguments and "|" not in arguments and name.isalnum() and random.random() < 0.3:
        return _fill(random, " ".join([arguments[-1], "|", name, *arguments[:-1]]), depth + 1)
    return _fill(random, " ".join([name, *arguments]), depth + 1)


def _fill(random, production, depth):
    return _SYMBOL.sub(lambda found: _grow(random, found[1], depth), production)
