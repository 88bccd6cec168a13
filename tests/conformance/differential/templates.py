"""Random Go templates, grown from the grammar in `template_grammar`."""

import re
from random import Random

from hypothesis import strategies as st

from appsetctl.golang.errors import BeyondReach
from appsetctl.golang.json import as_floats
from appsetctl.golang.yaml_reader import load_first
from appsetctl.gotemplate.errors import TemplateError
from appsetctl.gotemplate.functions.catalog import FAMILY_OF, FUNCTION_NAMES, UNSTABLE_FUNCTIONS
from appsetctl.gotemplate.functions.registry import find_function
from appsetctl.gotemplate.template import compile_template
from tests.conformance.differential.template_grammar import CALLS, ODD_VALUES, PIECES, RULES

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

OPTIONS = ((), ("missingkey=error",), (), ("missingkey=zero",), ("missingkey=error",))  # Batches take turns.

_PARAMETERS = load_first(PARAMS_YAML)
_SYMBOL = re.compile("«(\\w+)»")
_STRING = r'"(?:[^"\\]|\\.)*"|`[^`]*`'
_TYPOS = (*" .|()$\"`'-,:=\\{}_0é\n", "{{", "}}", " -", "- ", "/*", "*/", "end", "else", "nil", "")
_MAX_OUTPUT = 5000


def templates():
    """Hypothesis favours small seeds for its own `randoms`, which would repeat from run to run."""
    return st.binary(min_size=16, max_size=16).map(Random).map(grow_template)


def grow_template(random):
    source = _grow(random, "template", 0)
    if random.random() < 0.06:
        at = random.randrange(len(source) + 1)
        source = source[:at] + random.choice(_TYPOS) + source[at + random.randrange(2) :]
    return source


def why_not_asked(source, options=()):
    """A reason if Argo CD has no one answer to compare, or if appsetctl declines to give one."""
    notices = set()
    try:
        output = compile_template(source, options).render(as_floats(_PARAMETERS), notices)
    except TemplateError:
        return None
    except BeyondReach as refusal:
        return f"appsetctl declines: {re.sub('`.*?`', 'a function', str(refusal))}"
    if notices - UNSTABLE_FUNCTIONS:
        return "appsetctl warns that the clock or a map's order shows"
    return "the output is too long for the lab" if len(output) > _MAX_OUTPUT else None


def functions_in(source):
    return FUNCTION_NAMES.intersection(re.findall(r"(?<![.$\w])\w+", re.sub(_STRING, " ", source)))


def _grow(random, symbol, depth):
    if symbol in PIECES:
        most, pieces = PIECES[symbol]
        production = "".join(random.choices(pieces, k=random.randint(0, most)))
    elif symbol == "call":
        return _call(random, random.choice([call for calls in CALLS.values() for call in calls]), depth)
    elif symbol == "oddCall":
        production = _odd_call(random)
    elif symbol in CALLS and random.random() < 0.02:
        production = "«any»"  # Often of the wrong type.
    elif symbol in CALLS and random.random() < 0.7 / (depth + 1):
        return f"({_call(random, random.choice(CALLS[symbol]), depth)})"
    else:
        # The first production of each rule leads to an end soonest.
        production = random.choice(RULES[symbol]) if depth < 9 else RULES[symbol][0]
    return _fill(random, production, depth + (symbol not in CALLS) / 2)


def _odd_call(random):
    """Any function with a steady result, given odd values that mostly have the types that it takes."""
    name = random.choice(sorted(FAMILY_OF.keys() - UNSTABLE_FUNCTIONS))
    function = find_function(name)
    parameters = [*function.parameters, *[function.rest] * (random.randrange(4) if function.rest else 0)]
    kinds = [
        parameter.go_type
        if parameter.go_type in ODD_VALUES and random.random() < 0.95
        else random.choice([*ODD_VALUES, *["list"] * (20 if FAMILY_OF[name] == "lists" else 0)])
        for parameter in parameters
    ]
    return " ".join([name, *(random.choice(ODD_VALUES[kind]) for kind in kinds)])


def _call(random, production, depth):
    """`f/g a b` becomes `f a b`, `b | g a` or the like."""
    names, *arguments = production.split(" ")
    name = random.choice(names.split("/"))
    if arguments and "|" not in arguments and name.isalnum() and random.random() < 0.3:
        return _fill(random, " ".join([arguments[-1], "|", name, *arguments[:-1]]), depth + 1)
    return _fill(random, " ".join([name, *arguments]), depth + 1)


def _fill(random, production, depth):
    return _SYMBOL.sub(lambda found: _grow(random, found[1], depth), production)
