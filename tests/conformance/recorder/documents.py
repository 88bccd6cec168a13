"""YAML for the recorder. It shares no code with the product, whose answers it judges."""

import io
import re
import warnings

from ruamel.yaml import YAML
from ruamel.yaml.error import MantissaNoDotYAML1_1Warning
from ruamel.yaml.representer import SafeRepresenter
from ruamel.yaml.resolver import VersionedResolver

warnings.simplefilter("ignore", MantissaNoDotYAML1_1Warning)  # Go reads 1e-07 as a float too.


class _Resolver(VersionedResolver):
    """Kubernetes reads YAML 1.1, where `yes` is true."""

    processing_version = (1, 1)


class _Representer(SafeRepresenter):
    def ignore_aliases(self, data):
        return True

    def represent_str(self, data):
        # Go takes more spellings for numbers than YAML 1.1 does, and is stricter about `?` and `:`.
        style = "'" if re.fullmatch(r"[-+.\d][\w+.-]*|:.*|.*\?.*", data) else None
        return self.represent_scalar("tag:yaml.org,2002:str", data, style=style)


_Representer.add_representer(str, _Representer.represent_str)


def load_all(text):
    return [document for document in _yaml().load_all(text) if document]


def dump_all(documents, *, inline_leaves=False):
    stream, yaml = io.StringIO(), _yaml()
    yaml.default_flow_style = None if inline_leaves else False
    yaml.dump_all(documents, stream)
    return stream.getvalue()


def resources_in(files):
    """The objects in the files, with each `List` unpacked."""
    found = [document for text in files.values() for document in load_all(text)]
    return [item for each in found for item in (each["items"] if each["kind"] == "List" else [each])]


def merge_patch(target, patch):
    if not isinstance(patch, dict):
        return patch
    merged = dict(target) if isinstance(target, dict) else {}
    merged |= {key: merge_patch(merged.get(key), value) for key, value in patch.items()}
    return {key: value for key, value in merged.items() if patch.get(key, True) is not None}


def _yaml():
    yaml = YAML(typ="safe", pure=True)
    yaml.Resolver, yaml.Representer = _Resolver, _Representer
    yaml.width = 10_000
    return yaml
