"""One small repository that uses every generator and every kind of input, and every command to run on it."""

from tests.support.gitops import (
    URL,
    application,
    apps,
    appset,
    clusters,
    config,
    directories,
    elements,
    on_clusters,
)

SETS, FIXTURES, EXPORT, CONFIG, DUMP = "set.yaml", "world.yaml", "live.yaml", "appsetctl.yaml", "dump.yaml"

COMMANDS = (
    ("generate", "-o", "wide"),
    ("diff", "--current", EXPORT),
    ("diff", "--base", "main", "-o", "json"),
    ("diff", "--base", "main", "--current", EXPORT, "-o", "markdown"),
    ("lint", "--notes"),
    ("explain", "app-a", "--why-not", "apps/b"),
    ("explain", "app-a"),
    ("explain", "apps"),
    ("fixtures", "scaffold"),
)
# For any repository with a branch `main` and a set `apps`.
READING_COMMANDS = (
    ("generate", "-o", "yaml"),
    ("diff", "--base", "main", "-o", "json"),
    ("lint", "--notes"),
    ("explain", "apps"),
    ("fixtures", "scaffold"),
)


def _own(kind, **fields):
    return {"apiVersion": "appsetctl/v1", "kind": kind, **fields}


def _resource(version, kind, name, labels=None, **fields):
    metadata = {"name": name, "namespace": "argocd"} | ({"labels": labels} if labels else {})
    return {"apiVersion": version, "kind": kind, "metadata": metadata, **fields}


def _naming(generator, name):
    """Gives each generator the parameter that the template reads."""
    [(kind, spec)] = generator.items()
    return {kind: {**spec, "values": {"id": name}}}


def rich_set():
    files = {"git": {"repoURL": URL, "revision": "main", "files": [{"path": "apps/*/workload.yaml"}]}}
    github = {"owner": "acme", "repo": "shop", "labels": ["preview"]}
    selector = {"matchExpressions": [{"key": "path.basename", "operator": "NotIn", "values": ["z"]}]}
    merged = {"list": {"elements": [{"k": 1, "values": {"id": "m"}}]}}
    scm = {"github": {"organization": "acme"}, "filters": [{"pathsExist": ["k8s"]}]}
    plugin = {"configMapRef": {"name": "tenants"}, "input": {"parameters": {"a": 1}}}
    generators = [
        _naming(directories(), "{{ .path.basename }}") | {"selector": selector},
        on_clusters(_naming(files, "file-{{ .path.basename }}"), env="prod"),
        {"merge": {"mergeKeys": ["k"], "generators": [merged, merged]}},
        _naming({"pullRequest": {"github": github, "filters": [{"branchMatch": "^c"}]}}, "pr"),
        _naming({"scmProvider": scm}, "scm"),
        _naming({"plugin": plugin}, "plug"),
        _naming({"clusterDecisionResource": {"configMapRef": "placement", "name": "web"}}, "duck"),
    ]
    template = {
        "metadata": {"labels": {"env": "prod"}, "annotations": {"note": "é {{ .values.id | upper }}"}},
        "spec": {
            "source": {"path": "apps/{{ .values.id }}", "helm": {"valuesObject": {"a": [1]}}},
            "destination": {"namespace": "{{ .values.id }}"},
            "syncPolicy": {"automated": {"prune": True}},
        },
    }
    step = {"matchExpressions": [{"key": "env", "operator": "In", "values": ["prod"]}], "maxUpdate": "50%"}
    return appset(
        app="app-{{ .values.id }}",
        template=template,
        metadata={"annotations": {"argocd.argoproj.io/sync-options": "Prune=true"}},
        generators=generators,
        goTemplateOptions=["missingkey=error"],
        templatePatch="spec: {revisionHistoryLimit: 3}",
        syncPolicy={"applicationsSync": "sync"},
        strategy={"type": "RollingSync", "rollingSync": {"steps": [step]}},
        preservedFields={"annotations": ["kept"]},
        ignoreApplicationDifferences=[
            {"jsonPointers": ["/spec/info"], "jqPathExpressions": [".spec.info[0]"]}
        ],
    )


def kubernetes_dump():
    secret = {"name": "us", "server": "https://us.example.com", "config": "{}"}
    duck = {"apiVersion": "ocm.io/v1", "kind": "decisions", "statusListKey": "list", "matchKey": "cluster"}
    settings = {"applicationsetcontroller.enable.progressive.syncs": "true"}
    project = {"sourceRepos": ["*"], "destinations": [{"server": "*", "namespace": "*"}]}
    return [
        _resource("v1", "Secret", "us", {"argocd.argoproj.io/secret-type": "cluster"}, stringData=secret),
        _resource("v1", "ConfigMap", "placement", data=duck),
        _resource("v1", "ConfigMap", "argocd-cmd-params-cm", data=settings),
        _resource("ocm.io/v1", "Decision", "web", status={"list": [{"cluster": "us"}]}),
        _resource("argoproj.io/v1alpha1", "AppProject", "default", spec=project),
    ]


def fixtures():
    pull = {"number": 7, "title": "Café", "branch": "cart", "headSHA": "9fceb02d", "labels": ["preview"]}
    branch = {"name": "main", "sha": "1a410efb", "paths": ["k8s/app.yaml"]}
    repository = {"name": "shop", "sshURL": "git@git.example.com:acme/shop.git", "branches": [branch]}
    return [
        clusters("eu"),
        *kubernetes_dump(),
        _own("PullRequests", provider="github", repository="acme/shop", items=[pull]),
        _own("Repositories", provider="github", organization="acme", items=[repository]),
        _own(
            "PluginOutput", configMap="tenants", responses=[{"input": {"a": 1}, "parameters": [{"t": "a"}]}]
        ),
    ]


def dump():
    pull = {
        "number": 7,
        "title": "Café",
        "state": "open",
        "html_url": "https://github.com/acme/shop/pull/7",
        "head": {"ref": "cart", "sha": "9fceb02d"},
        "base": {"ref": "main", "repo": {"full_name": "acme/shop"}},
        "user": {"login": "dev"},
        "labels": [{"name": "preview"}],
    }
    repository = {
        "id": 1,
        "node_id": "R_1",
        "name": "shop",
        "full_name": "acme/shop",
        "owner": {"login": "acme"},
        "html_url": "https://github.com/acme/shop",
        "ssh_url": "git@github.com:acme/shop.git",
        "clone_url": "https://github.com/acme/shop.git",
        "default_branch": "main",
        "topics": ["deploy"],
    }
    listed = {"name": "eu", "server": "https://eu.example.com", "config": {}, "labels": {"env": "prod"}}
    return [*kubernetes_dump(), pull, repository, listed]


def export():
    owner = {
        "apiVersion": "argoproj.io/v1alpha1",
        "kind": "ApplicationSet",
        "name": "apps",
        "controller": True,
    }
    live = [application(name, "old", annotations={"kept": "é"}, automated={}) for name in ("app-a", "gone")]
    for each in live:
        each["metadata"] |= {"ownerReferences": [owner], "labels": {"env": "prod"}, "uid": "1"}
    resource = {"group": "argoproj.io", "kind": "ApplicationSet", "name": "apps", "namespace": "argocd"}
    root = application("root", ".", automated={"prune": True}) | {"status": {"resources": [resource]}}
    return [*live, root]


def configuration():
    return config(
        paths=["."],
        exclude=["docs/**"],
        repos={URL: "."},
        fixtures=[FIXTURES],
        complete=False,
        controller={
            "version": "3.4.3",
            "namespace": "argocd",
            "policy": "sync",
            "enablePolicyOverride": True,
        },
        protect=[{"name": "*-prod", "labels": {"tier": "data"}}],
        maxDeletes=5,
        lint={"ignore": []},
    )


def inputs():
    """Each file, as its list of documents."""
    return {
        SETS: [rich_set()],
        FIXTURES: fixtures(),
        EXPORT: export(),
        CONFIG: [configuration()],
        DUMP: dump(),
    }


def start(repo):
    """The change removes apps/b."""
    other = {"other.yaml": appset("other", elements("o"))}
    return repo.start({**inputs(), **other, **apps("a", "b")}).remove("apps/b")
