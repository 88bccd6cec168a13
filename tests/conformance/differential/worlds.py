"""What random generators read. Each part is drawn when a generator first asks for it."""

from functools import cached_property

from tests.conformance.differential.git_trees import GitRepository

CLUSTER_NAMES = ("dev", "prod-eu", "prod-us", "Edge_1", "arn:aws:eks/main")
LOCAL_SERVER = "https://kubernetes.default.svc"
BRANCHES = ("feature/cart", "fix_123", "Release-1.2", "renovate/a@b&c", "größe", "dev", "-odd--name-")
REPOSITORY_PATHS = ("k8s/kustomization.yaml", "chart/Chart.yaml", "README.md", "skip")
DECISIONS_API = "cluster.open-cluster-management.io/v1beta1"


class World:
    def __init__(self, choose):
        self._choose = choose
        self._served = {}
        self._objects = []

    def case_files(self):
        files = self.git.case_files() if "git" in vars(self) else {}
        if fixtures := [*self._objects, *self._served.values()]:
            # The recorder's YAML reader, not Go's, takes these to Argo CD: no odd spellings here.
            files["fixtures/world.yaml"] = self._choose.yaml(*fixtures)
        return files

    @cached_property
    def git(self):
        return GitRepository(self._choose)

    @cached_property
    def clusters(self):
        """Their servers, by name."""
        choose = self._choose
        names = choose.some(CLUSTER_NAMES, 1, 3)
        servers = {name: f"https://c{index}.example.com" for index, name in enumerate(names)}
        if choose.chance(15):
            servers[choose.one("in-cluster", "local")] = LOCAL_SERVER
        for index, (name, server) in enumerate(servers.items()):
            labels = {"argocd.argoproj.io/secret-type": "cluster", "id": f"c{index}", "env": choose.word()}
            labels |= choose.fields(50, tier=choose.word(), **{"example.com/zone": choose.one("a", "")})
            annotations = choose.fields(40, note=choose.text(), **{"example.com/team": choose.text()})
            data = {"name": name, "server": choose.mostly(server, f"{server}/"), "config": "{}"}
            secret = self._add("v1", "Secret", f"cluster-{index}", labels=labels, annotations=annotations)
            secret["stringData"] = data | choose.fields(15, project=choose.one("default", "team"))
        return servers

    @cached_property
    def project(self):
        project = self._add("argoproj.io/v1alpha1", "AppProject", "team")
        project["spec"] = {"sourceRepos": ["*"], "destinations": [{"server": "*", "namespace": "*"}]}
        return "team"

    @cached_property
    def placement(self):
        """The name of a ConfigMap that leads to the decisions `web-0` and `web-1`."""
        choose = self._choose
        list_key = choose.one("decisions", "clusters")
        data = {"apiVersion": DECISIONS_API, "kind": "placementdecisions", "matchKey": "clusterName"}
        data |= {} if list_key == "clusters" and choose.chance(50) else {"statusListKey": list_key}
        self._add("v1", "ConfigMap", "placement")["data"] = data
        names = choose.some([*self.clusters, "in-cluster", "unknown"], 2, 5)
        for index in range(2):
            decision = self._add(DECISIONS_API, "PlacementDecision", f"web-{index}", labels={"app": "web"})
            decided = [
                {"clusterName": name} | choose.fields(30, reason=choose.text()) for name in names[index::2]
            ]
            decision["status"] = {list_key: decided}
        return "placement"

    def pull_requests(self, provider):
        items = [self._pull_request(number) for number in self._choose.some((1, 7, 42, 1234567), 1, 4)]
        return self._serve("PullRequests", provider, provider=provider, repository="acme/shop", items=items)

    def repositories(self, provider):
        names = self._choose.some(("shop", "pay", "web-ui", "docs.site"), 1, 4)
        items = [self._repository(number, name) for number, name in enumerate(names, 101)]
        return self._serve("Repositories", provider, provider=provider, organization="acme", items=items)

    @property
    def has_pointers(self):
        """GitHub's `repository_id` prints as a memory address."""
        return ("Repositories", "github") in self._served

    def plugin(self, name):
        choose = self._choose
        values = (1, 2.5, 12345678, True, None, "text", [], ["a", 1], {}, {"a": {"b": False}, "env": "eu"})
        parameters = [
            {name: tenant, "env": choose.word()}
            | choose.fields(40, size=choose.one(*values), config=choose.one(*values))
            | choose.fields(5, values={"a": "own"}, generator="own")
            for tenant in choose.some(("red", "green", "blue"), 1, 3)
        ]
        return self._serve("PluginOutput", name, configMap=name, responses=[{"parameters": parameters}])

    def _add(self, api_version, kind, name, **metadata):
        metadata = {"name": name, "namespace": "argocd"} | metadata
        self._objects.append({"apiVersion": api_version, "kind": kind, "metadata": metadata})
        return self._objects[-1]

    def _serve(self, kind, key, **fields):
        return self._served.setdefault((kind, key), {"apiVersion": "appsetctl/v1", "kind": kind} | fields)

    def _pull_request(self, number):
        choose = self._choose
        return {
            "number": number,
            "title": choose.mostly("Add a cart", "WIP: fix", choose.text(), percent=50),
            "branch": choose.one(*BRANCHES),
            "targetBranch": choose.one("main", "main", "release/1_x"),
            "headSHA": self._sha(),
            "author": choose.one("dev", "bot[bot]"),
            "labels": choose.some(("preview", "Preview", "needs review")),
            "state": choose.mostly("open", "closed", "merged", percent=15),
        }

    def _repository(self, number, name):
        choose = self._choose
        default = choose.one("main", "master")
        branches = [
            {"name": branch, "sha": self._sha(), "paths": choose.some(REPOSITORY_PATHS)}
            for branch in [default, *choose.some(BRANCHES, most=2)]
        ]
        return {
            "name": name,
            "id": number,
            "sshURL": f"git@git.example.com:acme/{name}.git",
            "httpsURL": f"https://git.example.com/acme/{name}.git",
            "topics": choose.some(("deploy", "deployed", "web")),
            "defaultBranch": choose.mostly(default, "gone", percent=3),
            "branches": branches,
        }

    def _sha(self):
        return self._choose.one("9fceb02d", "12345678", "1e234567", "00c0ffee") * 5
