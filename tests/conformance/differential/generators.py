"""Random trees of all nine generators."""

import itertools
import posixpath
from typing import NamedTuple

from tests.conformance.casefile import GIT_HOST
from tests.conformance.differential.choices import WORDS
from tests.conformance.differential.git_trees import pattern_for
from tests.conformance.recorder.forge import PROVIDERS

PATH_PARAMETERS = ("basename", "basenameNormalized")
FILE_PARAMETERS = ("filename", "filenameNormalized")
EXPRESSIONS = (".*", "e", "^[a-z]", "(?i)^F|^r", r"\d", "a|o", r"^\pL+$", "[[:punct:]]", "^main$", "")
OPERATORS = ("In", "NotIn", "NotIn", "NotIn", "Exists", "Exists", "DoesNotExist")


class Drawn(NamedTuple):
    entry: dict  # An item of `generators`.
    identity: tuple[str, ...]  # Parameters that tell its sets apart.
    names: tuple[str, ...]  # Further parameters that its sets have.
    merge_key: str
    merge_values: tuple = ()

    @property
    def parameters(self):
        return (*self.identity, *self.names)


class Generators:
    """`outer` is always the parameters with which a matrix renders the generator."""

    def __init__(self, choose, world, go_template):
        self._choose = choose
        self._world = world
        self._go = go_template
        self._serial = itertools.count()

    def tag(self, name):
        return f"{{{{ .{name} }}}}" if self._go else self._choose.one(f"{{{{{name}}}}}", f"{{{{ {name} }}}}")

    def any(self, depth=2, outer=()):
        choose = self._choose
        if depth and choose.chance(45 if depth == 2 else 20):
            drawn = choose.one(self._matrix, self._merge)(depth - 1, outer)
        else:
            leaves = (self._list, self._clusters, self._directories, self._files, self._files)
            rarer = (self._pull_requests, self._scm_provider, self._plugin, self._decisions)
            drawn = choose.one(*leaves, *leaves[:3], *rarer)(outer)
        if choose.chance(15):
            keys = (*drawn.parameters, "env", "env", "size", "config.a", "path.segments", "labels")
            drawn.entry["selector"] = self._selector(keys, (*WORDS, "true", "1", "<nil>", ""))
        return drawn

    def _matrix(self, depth, outer):
        first = self.any(depth, outer)
        second = self.any(depth, first.parameters)
        entry = {"matrix": {"generators": [first.entry, second.entry]}}
        identity, names = first.identity + second.identity, first.names + second.names
        return Drawn(entry, identity, names, first.merge_key, first.merge_values)

    def _merge(self, depth, outer):
        choose = self._choose
        base = self.any(depth, outer)
        # A matrix repeats its first generator's key.
        keys = list(base.identity) if "matrix" in base.entry else [base.merge_key]
        overrides = [self._override(base, outer) for _ in range(choose.one(1, 1, 2))]
        keys = choose.mostly(keys, [*keys, "env"], ["env"], [])
        return base._replace(entry={"merge": {"mergeKeys": keys, "generators": [base.entry, *overrides]}})

    def _override(self, base, outer):
        choose = self._choose
        [(kind, spec), *_] = base.entry.items()
        if kind not in ("list", "matrix", "merge") and choose.chance(40):
            selector = choose.fields(40, selector=self._selector(base.parameters, WORDS))
            return {kind: spec | {"values": self._values(base.parameters)}} | selector
        values = choose.some([*base.merge_values, "unmatched"], 1, 3)
        return {"list": {"elements": [{base.merge_key: value} | self._extras(outer) for value in values]}}

    def _list(self, outer):
        choose, key = self._choose, f"item{next(self._serial)}"
        values = choose.some(WORDS, choose.mostly(1, 0), 3)
        elements = [{key: value} | self._extras(outer) for value in values]
        spec = {"elements": elements}
        if choose.chance(15):
            spec = {"elements": elements[1:], "elementsYaml": choose.yaml(elements[:1])}
        elif outer and self._go and choose.chance(25):
            spec["elementsYaml"] = f"[{{{key}: copy, from: {{{{ toJson .{choose.one(*outer)} }}}} }}]"
        return Drawn({"list": spec}, (key,), (), key, tuple(values))

    def _extras(self, outer):
        choose = self._choose
        if self._go or choose.chance(3):
            extras = choose.fields(40, env=self._text(outer), size=choose.value(), config=choose.mapping())
        else:
            extras = choose.fields(30, env=self._text(outer), size=self._text(outer))
        return extras | choose.fields(10, values={"a": choose.text()})

    def _clusters(self, outer):
        choose, names = self._choose, ("name", "server", "project")
        servers = self._world.clusters
        spec = self._optional_values((*names, "metadata.labels.env", *outer))
        if choose.chance(8):  # Of one cluster, since Argo CD orders several at random.
            spec |= {"flatList": True, "selector": {"matchLabels": {"id": choose.one("c0", "c9")}}}
            return Drawn({"clusters": spec}, (), ("clusters",), "name")
        if choose.chance(50):
            values = (*WORDS, "c0", "", *map(self.tag, outer[:1]))
            spec["selector"] = self._selector(("env", "tier", "id", "example.com/zone"), values)
            names += ("metadata.labels.env",)
        return Drawn({"clusters": spec}, ("nameNormalized",), names, "name", (*servers, "in-cluster"))

    def _directories(self, outer):
        spec, path, paths = self._git("directories", outer, lambda file: posixpath.dirname(file) or "apps")
        names = (f"{path}.basename", f"{path}.path" if self._go else path)
        spec |= self._optional_values((*names, *outer))
        key = path.partition(".")[0] if self._go else f"{path}.basename"
        values = () if self._go else tuple(dict.fromkeys(map(posixpath.basename, paths)))
        return Drawn({"git": spec}, (f"{path}.basenameNormalized",), names, key, values)

    def _files(self, outer):
        spec, path, _ = self._git("files", outer, lambda file: file)
        names = ("env", *(f"{path}.{name}" for name in PATH_PARAMETERS + FILE_PARAMETERS))
        spec |= self._optional_values((*names, *outer))
        return Drawn({"git": spec}, ("id",), names, "id", tuple(self._world.git.ids))

    def _git(self, kind, outer, subject_of):
        choose = self._choose
        revision, files = self._world.git.revision()
        paths = [subject_of(file) for file in files]
        patterns = [{"path": pattern_for(choose, choose.one(*paths))} for _ in range(choose.one(1, 2, 2))]
        if choose.chance(25):
            excluded = choose.one(*paths)
            exclude = {"path": choose.one(excluded, pattern_for(choose, excluded)), "exclude": True}
            patterns.insert(choose.number(0, len(patterns)), exclude)
        if outer and choose.chance(15):
            patterns.append({"path": f"envs/{self.tag(choose.one(*outer))}/*"})
        spec = {"repoURL": f"{GIT_HOST}/deploy.git", "revision": revision, kind: patterns}
        if not choose.chance(70 if outer else 15):
            return spec, "path", paths
        prefix = f"git{next(self._serial)}"
        return spec | {"pathParamPrefix": prefix}, f"{prefix}.path", paths

    def _pull_requests(self, outer):
        choose = self._choose
        provider = choose.one(*PROVIDERS)
        numbers = tuple(str(item["number"]) for item in self._world.pull_requests(provider)["items"])
        repository = choose.mostly("shop", "gone")
        if provider == "gitlab":
            state = choose.one("opened", "merged", "closed", "")
            source = {"project": f"acme/{repository}"} | choose.fields(30, pullRequestState=state)
        else:
            source = {"owner": "acme", "repo": repository, "api": "https://git.example.com"}
        source |= choose.fields(25, labels=choose.some(("preview", "needs review"), most=2))
        names = (
            *("branch", "branch_slug", "target_branch", "target_branch_slug", "title", "author"),
            *("head_sha", "head_short_sha", "head_short_sha_7"),
        )
        spec = {provider: source} | self._optional_values((*names, *outer))
        spec |= choose.fields(30, continueOnRepoNotFoundError=True)
        spec |= self._optional_filters(branchMatch=None, targetBranchMatch=None, titleMatch=None)
        return Drawn({"pullRequest": spec}, ("number",), names, "number", numbers)

    def _scm_provider(self, outer):
        choose = self._choose
        provider = choose.one(*PROVIDERS)
        repositories = tuple(item["name"] for item in self._world.repositories(provider)["items"])
        source = {
            "github": {"organization": "acme"},
            "gitlab": {"group": "acme"} | choose.fields(25, topic="deploy"),
            "gitea": {"owner": "acme", "api": "https://git.example.com"},
        }[provider] | choose.fields(30, allBranches=True)
        names = (
            "organization",
            "url",
            "branch",
            "sha",
            "short_sha",
            "short_sha_7",
            "labels",
        )
        names += () if provider == "github" else ("repository_id",)
        spec = {provider: source} | self._optional_values((*names, *outer))
        spec |= choose.fields(30, cloneProtocol=choose.one("https", "ssh", ""))
        paths = ("k8s", "k8s/kustomization.yaml", "chart/", "skip")
        spec |= self._optional_filters(
            repositoryMatch=None, labelMatch=None, branchMatch=None, pathsExist=paths, pathsDoNotExist=paths
        )
        identity = ("repository", "branchNormalized")
        return Drawn({"scmProvider": spec}, identity, names, "repository", repositories)

    def _plugin(self, outer):
        choose, name = self._choose, f"tenant{next(self._serial)}"
        tenants = tuple(each[name] for each in self._world.plugin(name)["responses"][0]["parameters"])
        given = choose.fields(65, region=self._text(outer), limit=choose.value())
        spec = {"configMapRef": {"name": name}} | choose.fields(50, input={"parameters": given})
        spec |= self._optional_values((name, "env", *outer))
        return Drawn({"plugin": spec}, (name,), ("env",), name, tenants)

    def _decisions(self, outer):
        choose = self._choose
        spec = {"configMapRef": self._world.placement} | self._optional_values(("name", *outer))
        named, selected = {"name": "web-0"}, {"labelSelector": {"matchLabels": {"app": "web"}}}
        empty = {"labelSelector": choose.one({}, {"matchLabels": {}})}
        spec |= choose.mostly(choose.one(named, selected, selected), named | empty, empty, percent=10)
        entry = {"clusterDecisionResource": spec}
        return Drawn(entry, ("clusterName",), ("name", "server"), "name", tuple(self._world.clusters))

    def _optional_filters(self, **conditions):
        """A condition takes some of its options, or without options a regular expression."""
        choose = self._choose

        def condition(options):
            if options:
                return choose.some(options, most=2)
            return choose.mostly(choose.one(*EXPRESSIONS), "(", "(?=a)", percent=3)

        filters = [
            {name: condition(conditions[name]) for name in choose.some(conditions, most=2)}
            for _ in range(choose.number(1, 2))
        ]
        return choose.fields(45, filters=filters)

    def _optional_values(self, names):
        return {"values": self._values(names)} if self._choose.chance(35) else {}

    def _values(self, names):
        return {key: self._text(names) for key in self._choose.some(("a", "b", "x.y"), most=2)}

    def _text(self, names):
        choose = self._choose
        if names and choose.chance(50):
            return choose.one("", "x-") + self.tag(choose.one(*names))
        return choose.text()

    def _selector(self, keys, values):
        choose = self._choose
        if choose.chance(15):
            return {"matchLabels": {key: choose.one(*values) for key in choose.some(keys, most=1)}}
        expressions = []
        for key in choose.some(keys, 1, choose.one(1, 1, 2)):
            operator = choose.mostly(choose.one(*OPERATORS), "in", percent=2)
            needs_values = operator.endswith("In") != choose.chance(2)
            listed = choose.some(values, 4 if operator == "In" else 1, 6 if operator == "In" else 2)
            expressions.append(
                {"key": key, "operator": operator} | ({"values": listed} if needs_values else {})
            )
        return {"matchExpressions": expressions}
