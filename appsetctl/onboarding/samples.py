"""Made-up pull requests, repositories and plugin results that a generator accepts."""

from collections.abc import Collection, Mapping
from itertools import product
from typing import Any

from appsetctl.generators import pull_request, scm_provider
from appsetctl.generators.stand_in_labels import satisfying
from appsetctl.generators.walk import Node
from appsetctl.golang.slug import normalize_name
from appsetctl.model.application_set import ApplicationSet
from appsetctl.model.cluster import LOCAL_SERVER
from appsetctl.model.parameters import Json
from appsetctl.onboarding.cluster_demands import entry_requirements
from appsetctl.onboarding.regexp_samples import matching_sample
from appsetctl.onboarding.template_reads import parameter_paths, ranged_paths

NAME = "stand-in"

_SHA = "abcdef0123456789abcdef0123456789abcdef01"
_KNOWN_VALUES = {"server": LOCAL_SERVER, "project": "default"}


def sample_value(key: str, number: int) -> str:
    """Fit for a name and a label, and different for each number."""
    return f"{normalize_name(key.rpartition('/')[2][:50]) or 'value'}-{number}"


def sample_pull_request(node: Node, provider: str, number: int) -> Json:
    settings = node.spec[provider]
    preferred = {"branch": f"{NAME}-{number}", "target_branch": "main", "title": "A stand-in", "author": NAME}
    preferred |= _selected(node)
    for rule in node.spec.get("filters", ()):
        found = {
            attribute: matching_sample(_patterns([rule], field), preferred[attribute])
            for field, attribute in pull_request.CONDITIONS.items()
        }
        if all(found.values()):
            preferred |= {attribute: str(text) for attribute, text in found.items()}
            break
    item: Json = {
        "number": number,
        "title": preferred["title"],
        "branch": preferred["branch"],
        "targetBranch": preferred["target_branch"],
        "headSHA": _SHA,
        "author": preferred["author"],
        "labels": pull_request.required_labels(provider, settings),
    }
    state = pull_request.GITLAB_STATES.get(settings.get("pullRequestState", ""), "open")
    return item | ({} if state == "open" else {"state": state}) | {"standIn": True}


def sample_repository(node: Node, provider: str, organization: str, number: int) -> Json:
    settings = node.spec[provider]
    name, branch, topics, paths = _passing_filters(node, number)
    item: Json = {
        "name": name,
        "id": number,
        "sshURL": f"git@git.example.com:{organization}/{name}.git",
        "httpsURL": f"https://git.example.com/{organization}/{name}.git",
        "topics": [*topics, *filter(None, settings.get("topic", "").split(","))],
        "defaultBranch": branch,
        "branches": [{"name": branch, "sha": _SHA, "paths": paths}],
    }
    if tag_filters := settings.get("tagFilters"):
        item["tags"] = {rule.get("key", ""): rule.get("value", "") for rule in tag_filters}
    return item | {"standIn": True}


def sample_parameters(
    node: Node, application_set: ApplicationSet, taken: Collection[str], number: int
) -> Json:
    """A value for each parameter that the set reads or selects on, unless its first key is `taken`."""
    lists = ranged_paths(application_set)
    values: dict[tuple[str, ...], Any] = {
        path: [] if path in lists else _KNOWN_VALUES.get(path[-1], sample_value(path[-1], number))
        for path in parameter_paths(application_set)
    }
    values |= {tuple(key.split(".")): value for key, value in _selected(node).items()}
    parameters: Json = {}
    # Shorter paths first: a longer one turns their text into a map.
    for path in sorted((path for path in values if path[0] not in taken), key=len):
        parent = parameters
        for key in path[:-1]:
            if not isinstance(parent.get(key), dict):
                parent[key] = {}
            parent = parent[key]
        parent[path[-1]] = values[path]
    return parameters


def _selected(node: Node) -> dict[str, str]:
    """The parameters that the entry's `selector` asks for."""
    return satisfying(entry_requirements(node), sample=lambda key: sample_value(key, 1)) or {}


def _patterns(rules: list[Json], field: str) -> list[str]:
    return [rule[field] for rule in rules if rule.get(field) is not None]


def _passing_filters(node: Node, number: int) -> tuple[str, str, list[str], list[str]]:
    """A name, a branch, topics and paths that pass one filter of each group."""
    preferred: Mapping[str, str] = {"repository": f"{NAME}-{number}", "branch": "main"} | _selected(node)
    filters = [rule for rule in node.spec.get("filters", ()) if rule]
    on_branches = [rule for rule in filters if scm_provider.tests_branches(rule)]
    on_repositories = [rule for rule in filters if rule not in on_branches]
    for pair in product(on_repositories or [{}], on_branches or [{}]):
        rules = list(pair)
        name = matching_sample(_patterns(rules, "repositoryMatch"), preferred["repository"])
        branch = matching_sample(_patterns(rules, "branchMatch"), preferred["branch"])
        topics = [matching_sample([pattern], NAME) or "" for pattern in _patterns(rules, "labelMatch")]
        if name and branch and all(topics):
            return name, branch, topics, [path.strip("/") for path in pair[1].get("pathsExist", ())]
    return preferred["repository"], preferred["branch"], [], []
