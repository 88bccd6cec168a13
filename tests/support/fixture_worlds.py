"""Small fixtures, and sets that read them."""

import base64
import json

from appsetctl.generators.context import Context
from appsetctl.manifests.admission import admit
from appsetctl.manifests.documents import read_documents
from appsetctl.manifests.writer import dump_yaml_stream
from appsetctl.model.releases import MODELLED, Release
from appsetctl.world.fixtures.controller import read_settings
from appsetctl.world.fixtures.fixtures import SECRET_TYPE
from appsetctl.world.fixtures.loading import load_fixtures
from appsetctl.world.world import World


def documents(*values):
    return read_documents(dump_yaml_stream(values).encode(), "world.yaml")


def load(*values, namespace=None):
    return load_fixtures(documents(*values), namespace=namespace)


def world(*values, complete=False, release=MODELLED):
    fixtures = load(*values)
    settings = read_settings(fixtures, release=release, policy=None, enable_policy_override=None)
    return World(None, fixtures, settings, complete)


def own(kind, **fields):
    return {"apiVersion": "appsetctl/v1", "kind": kind, **fields}


def encoded(text):
    return base64.b64encode(text.encode()).decode()


def secret(name, *, namespace="argocd", labels=None, annotations=None, **data):
    data = {"name": name, "server": f"https://{name}.example.com", **data}
    labels = {SECRET_TYPE: "cluster", **(labels or {})}
    return {
        "apiVersion": "v1",
        "kind": "Secret",
        "metadata": {"name": name, "namespace": namespace, "labels": labels, "annotations": annotations},
        "data": {
            key: encoded(text if isinstance(text, str) else json.dumps(text)) for key, text in data.items()
        },
    }


def config_map(name, data, namespace="argocd"):
    metadata = {"name": name, "namespace": namespace}
    return {"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": data}


def controller(**settings):
    data = {f"applicationsetcontroller.{key.replace('_', '.')}": text for key, text in settings.items()}
    return config_map("argocd-cmd-params-cm", data)


PLACEMENT = config_map(
    "placement", {"apiVersion": "example.com/v1", "kind": "placements", "matchKey": "clusterName"}
)


def placement(status, name="web"):
    return {"apiVersion": "example.com/v1", "kind": "Placement", "metadata": {"name": name}, "status": status}


def manifest(*generators, name="{{ .name }}", out="", go_template=True):
    template = {
        "metadata": {"name": name, "annotations": {"out": out}},
        "spec": {
            "project": "default",
            "source": {"repoURL": "https://git.example.com/acme/deploy.git", "path": "app"},
            "destination": {"name": "in-cluster"},
        },
    }
    spec = {"goTemplate": go_template, "goTemplateOptions": ["missingkey=error"], "template": template}
    return {
        "apiVersion": "argoproj.io/v1alpha1",
        "kind": "ApplicationSet",
        "metadata": {"name": "demo"},
        "spec": {**spec, "generators": list(generators)},
    }


def matrix(*generators):
    return {"matrix": {"generators": list(generators)}}


def application_set(*generators, **options):
    (document,) = documents(manifest(*generators, **options))
    release = Release(3, 5, 0)  # It knows the fields of every release.
    return admit(document, default_namespace="argocd", release=release).application_set


class Trial:
    """One generator in a world."""

    def __init__(self, module, kind, spec, *fixtures, out="", **options):
        self._module = module
        context = Context(application_set({kind: spec}, out=out), world(*fixtures, **options))
        self._arguments = spec, ("spec", "generators", 0, kind), context

    def parameters(self):
        return [row.values for row in self._module.generate(*self._arguments)]

    def each(self, key):
        return [values[key] for values in self.parameters()]

    def rejections(self):
        return self._module.rejections(*self._arguments)

    def notices(self):
        self.parameters()
        return [problem.code for problem in self._arguments[2].problems]
