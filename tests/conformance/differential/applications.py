"""Random Application templates, and patches for them."""

from tests.conformance.casefile import GIT_HOST
from tests.conformance.differential.choices import verbatim
from tests.conformance.differential.slips import with_slip
from tests.conformance.differential.worlds import LOCAL_SERVER

RESOURCES_FINALIZER = "resources-finalizer.argocd.argoproj.io"
FINALIZERS = (RESOURCES_FINALIZER, f"{RESOURCES_FINALIZER}/background", "example.com/keep")
REPOSITORY = f"{GIT_HOST}/deploy.git"
DIRECTIVES = (
    {"$patch": "replace"},
    {"$patch": "delete"},
    {"$retainKeys": ["source", "labels", "automated", "repoURL", "path", "project"]},
    {"$deleteFromPrimitiveList/finalizers": [RESOURCES_FINALIZER]},
)
GO_DUMPS = (
    "{{ toJson . }}",
    "{{ . }}",
    '{{ range $key, $value := . }}{{ $key }}={{ printf "%T" $value }} {{ end }}',
    "{{ toYaml . }}",
)
# What a legacy template may find, besides the parameters that the generator is known to give.
LEGACY_NAMES = (
    *("env", "size", "size.0", "size.a", "config", "config.a", "config.b.0", "config.a.b", "config.env"),
    *("values.a", "values.b", "values.x.y", "path[0]", "path[1]", "labels", "reason", "clusterName"),
    *("metadata.labels.tier", "metadata.annotations.note", "metadata.labels.example.com/zone"),
)


class Templates:
    def __init__(self, choose, world, go_template, tag):
        self._choose = choose
        self._world = world
        self._go = go_template
        self._tag = tag

    def main(self, drawn):
        names = drawn.parameters
        metadata = {"name": self._name("app", drawn), "annotations": self._dumps(names)}
        metadata |= self._metadata(drawn)
        spec = {"project": self._project(), "destination": self._destination(drawn)}
        return {"metadata": metadata, "spec": spec | self._sources(names) | self._options(names)}

    def override(self, prefix, drawn):
        """A generator's own template. It always names the Application."""
        choose, names = self._choose, drawn.parameters
        metadata = {"name": self._name(prefix, drawn), "annotations": self._dumps(names)}
        spec = {"project": choose.mostly("", self._project(), percent=30), "destination": {}}
        if choose.chance(50):
            metadata |= self._metadata(drawn)
            spec |= self._sources(names) | self._options(names)
            spec["destination"] = choose.fields(50, namespace=choose.word())
        return {"metadata": metadata, "spec": spec}

    def patch(self, drawn):
        choose, names = self._choose, drawn.parameters
        spec = self._options(names) | (self._sources(names) if choose.chance(50) else {})
        patch = {"metadata": self._metadata(drawn), "spec": spec | choose.fields(10, project="other")}
        if choose.chance(40):
            patch = with_slip(choose, patch, DIRECTIVES)
        text = choose.yaml(patch)
        if self._go and names and choose.chance(40):
            condition = choose.one(f".{names[0]}", f'ne (toString .{names[0]}) "dev"', f"not .{names[-1]}")
            return f"{{{{- if {condition} }}}}\n{text}{{{{- end }}}}\n"
        return text

    def _name(self, prefix, drawn):
        if not self._go:
            return "-".join([prefix, *map(self._tag, drawn.identity)])
        if self._choose.chance(35):
            return f"{prefix}-{{{{ toJson . | sha1sum | trunc 8 }}}}"
        return "-".join([prefix, *(f"{{{{ .{name} | toString | normalize }}}}" for name in drawn.identity)])

    def _dumps(self, names):
        """Annotations that show every parameter."""
        if self._go and self._world.has_pointers:
            return {"dump0": GO_DUMPS[0]}
        if self._go:
            return {
                f"dump{at}": dump for at, dump in enumerate(GO_DUMPS) if not at or self._choose.chance(40)
            }
        return {"dump0": "|".join(f"{{{{{name}}}}}" for name in dict.fromkeys((*names, *LEGACY_NAMES)))}

    def _metadata(self, drawn):
        choose = self._choose
        label = choose.mostly(choose.word(), "", self._text(drawn.identity), percent=30)
        metadata = choose.fields(50, labels={"team": label} | choose.fields(30, tier="gold"))
        metadata |= choose.fields(20, finalizers=choose.some(FINALIZERS, most=2))
        return metadata | choose.fields(5, namespace="elsewhere")

    def _project(self):
        if self._choose.chance(15):
            return self._world.project
        return self._choose.mostly("default", "unknown", self._tag("absent"), percent=2)

    def _destination(self, drawn):
        choose = self._choose
        if "server" in drawn.names and choose.chance(70):
            key = choose.one("server", "name")
            cluster = {key: self._tag(key)}
        else:
            local = choose.one({"server": LOCAL_SERVER}, {"server": LOCAL_SERVER}, {"name": "in-cluster"})
            cluster = choose.mostly(
                local, {}, {"name": "gone"}, {"name": "in-cluster", "server": LOCAL_SERVER}
            )
        return cluster | choose.fields(80, namespace=self._text(drawn.parameters))

    def _sources(self, names):
        if self._choose.chance(5):
            dry = {"repoURL": REPOSITORY, "targetRevision": "main", "path": self._text(names)}
            return {
                "sourceHydrator": {"drySource": dry, "syncSource": {"targetBranch": "env", "path": "out"}}
            }
        if self._choose.chance(25):
            return {"sources": [self._source(names) for _ in range(self._choose.number(1, 2))]}
        return {"source": self._source(names)}

    def _source(self, names):
        choose = self._choose
        source = {"repoURL": REPOSITORY} | choose.fields(75, path=self._text(names), targetRevision="main")
        tool = choose.one(None, "helm", "helm", "kustomize", "directory", "plugin")
        return source | ({tool: choose.fields(40, **self._tool_fields(tool, names))} if tool else {})

    def _tool_fields(self, tool, names):
        choose, text = self._choose, self._text(names)
        if tool == "helm":
            parameters = [{"name": "image.tag", "value": text}, {"name": "replicas", "value": "2"}]
            return {
                "parameters": choose.some(parameters),
                "valuesObject": choose.mapping() | {choose.mostly("name", text, percent=20): text},
                "valueFiles": choose.some(("values.yaml", text)),
                "skipCrds": self._flag(),
            }
        if tool == "kustomize":
            return {
                "images": choose.some(("web:1", text)),
                "replicas": [{"name": "web", "count": choose.one(0, 2, "3", text)}],
                "commonLabels": choose.fields(70, app=text),
                "forceCommonLabels": self._flag(),
            }
        if tool == "directory":
            jsonnet = choose.fields(50, extVars=[{"name": "a", "value": text, "code": self._flag()}])
            return {"recurse": self._flag(), "include": text, "jsonnet": jsonnet}
        parameter = {"name": "p"} | choose.fields(40, string=text, array=[text], map={"k": text})
        return {"name": text, "env": [{"name": "A", "value": text}], "parameters": [parameter]}

    def _options(self, names):
        choose = self._choose
        automated = choose.fields(40, prune=self._flag(), selfHeal=self._flag(), enabled=self._flag())
        backoff = choose.fields(50, duration="5s", factor=choose.one(0, 2))
        policy = choose.fields(60, automated=automated) | choose.fields(
            25,
            syncOptions=choose.some(("CreateNamespace=true", "Prune=false")),
            retry=choose.fields(60, limit=choose.one(0, 3, -1), backoff=backoff),
            managedNamespaceMetadata=choose.fields(70, labels={"team": self._text(names)}),
        )
        return choose.fields(55, syncPolicy=policy) | choose.fields(
            12,
            revisionHistoryLimit=choose.one(0, 3),
            info=[{"name": "about", "value": self._text(names)}],
            ignoreDifferences=[{"kind": "Deployment", "group": "", "jsonPointers": ["/spec/replicas"]}],
        )

    def _flag(self):
        return self._choose.mostly(self._choose.one(True, False), verbatim("yes"), verbatim("off"), None)

    def _text(self, names):
        choose = self._choose
        if names and choose.chance(60):
            return choose.one("", "", "x/") + self._tag(choose.one(*names))
        return choose.mostly(choose.word(), "", "a b", self._tag("absent"), percent=15)
