"""JSON and YAML. The JSON functions without `must` swallow errors."""

from typing import Any

from appsetctl.golang.errors import GoError
from appsetctl.golang.json import NumberOutOfRange, as_floats, marshal, unmarshal
from appsetctl.golang.utf8 import to_bytes
from appsetctl.gotemplate.functions.registry import Cost, function
from appsetctl.gotemplate.run import Run

_JSON = Cost(10, 0.5, 4)
_YAML = Cost(100, 2, 25)
_STEPS_PER_YAML_MARK = 40


@function("mustToJson", _JSON)
def must_to_json(value: Any) -> str:
    return marshal(value)


@function("mustToPrettyJson", _JSON)
def must_to_pretty_json(value: Any) -> str:
    return marshal(value, indent="  ")


@function("toRawJson mustToRawJson", _JSON)
def to_raw_json(value: Any) -> str:
    return marshal(value, escape_html=False)


@function("toJson", _JSON)
def to_json(value: Any) -> str:
    try:
        return must_to_json(value)
    except GoError:
        return ""


@function("toPrettyJson", _JSON)
def to_pretty_json(value: Any) -> str:
    try:
        return must_to_pretty_json(value)
    except GoError:
        return ""


function("mustFromJson", _JSON)(unmarshal)


@function("fromJson", _JSON)
def from_json(text: str) -> Any:
    try:
        return unmarshal(text)
    except NumberOutOfRange as error:
        return error.partial
    except GoError:
        return None


@function("toYaml", _YAML)
def to_yaml(value: Any) -> str:
    from appsetctl.golang.yaml_marshal import marshal_yaml

    return marshal_yaml(value).removesuffix("\n")


@function("fromYaml", _YAML)
def from_yaml(run: Run, text: str) -> Any:
    return _read_yaml(run, text, dict)


@function("fromYamlArray", _YAML)
def from_yaml_array(run: Run, text: str) -> Any:
    return _read_yaml(run, text, list)


def _read_yaml(run: Run, text: str, wanted: type) -> Any:
    from appsetctl.golang.yaml_reader import load_first

    run.spend(sum(map(text.count, ":,-[{?")) * _STEPS_PER_YAML_MARK)
    value = load_first(to_bytes(text))
    if value is None:
        return wanted()
    if not isinstance(value, wanted):
        raise GoError(f"the YAML is not a {'map' if wanted is dict else 'list'}")
    run.spend_on_walk(value, 2, 0)  # Aliases make much of little text.
    return as_floats(value)
