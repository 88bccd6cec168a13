"""Small GitOps repositories, and plans of changes to them."""

import copy

from appsetctl.manifests.merge_patch import apply_merge_patch
from appsetctl.manifests.writer import dump_yaml_stream
from tests.support.cli import run
from tests.support.repositories import URL, Repository

FINALIZER = "resources-finalizer.argocd.argoproj.io"
WORKLOAD = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: %s}\n"


def directories(pattern="apps/*", url=URL, revision="main"):
    return {"git": {"repoURL": url, "revision": revision, "directories": [{"path": pattern}]}}


def elements(*names):
    return {"list": {"elements": [{"path": {"basename": name, "path": f"apps/{name}"}} for name in names]}}


def on_clusters(generator, **labels):
    return {"matrix": {"generators": [generator, {"clusters": {"selector": {"matchLabels": labels}}}]}}


def appset(name="apps", generator=None, *, app="{{ .path.basename }}", template=None, metadata=None, **spec):
    """One Application for each folder of apps/. `template` is a merge patch."""
    base = {
        "metadata": {"name": app},
        "spec": {
            "project": "default",
            "source": {"repoURL": URL, "targetRevision": "main", "path": "{{ .path.path }}"},
            "destination": {"name": "in-cluster", "namespace": "{{ .path.basename }}"},
        },
    }
    return {
        "apiVersion": "argoproj.io/v1alpha1",
        "kind": "ApplicationSet",
        "metadata": {"name": name, "namespace": "argocd", **(metadata or {})},
        "spec": {
            "goTemplate": True,
            "generators": [generator or directories()],
            "template": apply_merge_patch(base, template or {}),
            **spec,
        },
    }


def fleet_set(**spec):
    """Each folder of apps/ on each cluster with env=prod."""
    destination = {"spec": {"destination": {"name": "{{ .name }}"}}}
    generator = on_clusters(directories(), env="prod")
    return appset(generator=generator, app="{{ .path.basename }}-{{ .name }}", template=destination, **spec)


def application(name, path, *, finalizer=True, source=None, annotations=None, **sync_policy):
    metadata = {"name": name, "namespace": "argocd"}
    metadata |= {"finalizers": [FINALIZER]} if finalizer else {}
    metadata |= {"annotations": annotations} if annotations else {}
    spec = {
        "project": "default",
        "source": {"repoURL": URL, "targetRevision": "main", "path": path, **(source or {})},
        "destination": {"name": "in-cluster", "namespace": name},
    }
    spec |= {"syncPolicy": sync_policy} if sync_policy else {}
    return {"apiVersion": "argoproj.io/v1alpha1", "kind": "Application", "metadata": metadata, "spec": spec}


def clusters(*names, env="prod"):
    items = [
        {"name": name, "server": f"https://{name}.example.com", "labels": {"env": env}} for name in names
    ]
    return {"apiVersion": "appsetctl/v1", "kind": "Clusters", "items": items}


def config(**fields):
    return {"apiVersion": "appsetctl/v1", "kind": "Config", **fields}


def apps(*names, folder="apps"):
    return {f"{folder}/{name}/workload.yaml": WORKLOAD % name for name in names}


def as_text(content):
    if isinstance(content, str | bytes):
        return content
    return dump_yaml_stream(copy.deepcopy(content if isinstance(content, list) else [content]))


class GitOps(Repository):
    """Its files may be given as manifests."""

    def write(self, files):
        return super().write({name: as_text(content) for name, content in files.items()})

    def start(self, files):
        """Commits the files on main, and moves to a branch for the change."""
        self.write(files).commit()
        return self.switch("change")

    def run(self, *arguments, **options):
        return run(*arguments, cwd=self.path, **options)

    def diff(self, *arguments, base="main"):
        return Planned(self.run("diff", *(("--base", base) if base else ()), *arguments, "-o", "json"))

    def export(self, file, *arguments):
        """Writes what the working tree generates to a file, as the live Applications."""
        file.write_text(self.run("generate", *arguments, "-o", "json").stdout, encoding="utf-8")
        return file


class Planned:
    def __init__(self, result):
        assert result.stdout, result.stderr
        self.exit_code = result.exit_code
        self.json = result.json
        self.changes, self.withheld, self.races = (
            sorted(map(_brief, self.json[key])) for key in ("changes", "withheld", "races")
        )
        self.statuses = {entry["name"]: entry["status"] for entry in self.json["applicationSets"]}
        mildest_first = sorted(self.json["problems"], key=lambda p: "nwe".index(p["severity"][0]))
        self.codes = {problem["code"]: problem["severity"] for problem in mildest_first}

    def change(self, name, action=None):
        [found] = [c for c in self.json["changes"] if c["name"] == name and action in (None, c["action"])]
        return found

    def problem(self, code):
        return next(problem for problem in self.json["problems"] if problem["code"] == code)


def _brief(change):
    return f"{'destroy' if change['cascade'] else change['action']} {change['name']}"
