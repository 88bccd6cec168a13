"""What a `clusters` generator asks of a cluster, and a cluster that meets it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from appsetctl.generators.clusters import cluster_selector
from appsetctl.generators.selector import Requirement, Selector, parse_selector
from appsetctl.generators.stand_in_labels import satisfying
from appsetctl.generators.walk import Node
from appsetctl.model.cluster import Cluster
from appsetctl.model.errors import ArgoCDError
from appsetctl.model.parameters import Json
from appsetctl.world.fixtures.fixtures import SECRET_TYPE

_LABEL = "metadata.labels."
_ANNOTATION = "metadata.annotations."
_FIELDS = ("name", "server", "project")
_OPPOSITES = {"In": "NotIn", "NotIn": "In", "Exists": "DoesNotExist", "DoesNotExist": "Exists"}


class Demand(NamedTuple):
    """Requirements on a cluster's flat parameters, from its selector and from its entry's."""

    requirements: tuple[Requirement, ...]
    is_templated: bool = False  # A matrix fills in further requirements.

    def is_met_by(self, cluster: Cluster) -> bool:
        flat = {field: getattr(cluster, field) for field in _FIELDS}
        flat |= {_LABEL + key: value for key, value in cluster.labels.items()}
        flat |= {_ANNOTATION + key: value for key, value in cluster.annotations.items()}
        return Selector(self.requirements).matches(flat)

    def without(self, other: "Demand") -> "Demand":
        """Narrowed to clusters that do not meet the other, where the two overlap in part."""
        if satisfying([*self.requirements, *other.requirements]) is not None:
            for requirement in other.requirements:
                narrower = (
                    *self.requirements,
                    requirement._replace(operator=_OPPOSITES[requirement.operator]),
                )
                if satisfying(narrower) is not None:
                    return self._replace(requirements=narrower)
        return self

    def cluster(
        self, base: Cluster, labels: Sequence[str], annotations: Sequence[str], sample: Callable[[str], str]
    ) -> Cluster | None:
        """`base`, changed to meet the demand, and with these keys. None if no cluster can meet it."""
        wanted = [*_FIELDS, *(_LABEL + key for key in labels), *(_ANNOTATION + key for key in annotations)]
        flat = satisfying(
            self.requirements,
            wanted,
            lambda key: getattr(base, key) if key in _FIELDS else sample(_short(key)),
        )
        if flat is None or not flat.keys() >= set(_FIELDS):
            return None
        return base._replace(
            name=flat["name"],
            server=flat["server"],
            project=flat["project"],
            labels=_under(_LABEL, flat) | {SECRET_TYPE: "cluster"},
            annotations=_under(_ANNOTATION, flat),
        )

    def __str__(self) -> str:
        return ", ".join(str(each._replace(key=_short(each.key))) for each in self.requirements)


def demand_of(node: Node) -> Demand:
    """An invalid selector demands nothing: the generator reports it."""
    written = node.spec.get("selector", {})
    fixed: Json = {
        "matchLabels": dict(pair for pair in written.get("matchLabels", {}).items() if "{{" not in str(pair)),
        "matchExpressions": [each for each in written.get("matchExpressions", ()) if "{{" not in str(each)],
    }
    try:
        own = cluster_selector({"selector": fixed}, node.path).requirements
    except ArgoCDError:
        own = ()
    requirements = [each._replace(key=_LABEL + each.key) for each in own if each.key != SECRET_TYPE]
    requirements += [
        each for each in entry_requirements(node) if each.key in _FIELDS or each.key.startswith("metadata.")
    ]
    return Demand(tuple(sorted(set(requirements))), "{{" in str(written))


def entry_requirements(node: Node) -> tuple[Requirement, ...]:
    try:
        return parse_selector(
            node.entry.get("selector") or {}, node.path, values_are_labels=False
        ).requirements
    except ArgoCDError:
        return ()


def _short(key: str) -> str:
    return key.removeprefix(_LABEL).removeprefix(_ANNOTATION)


def _under(prefix: str, flat: dict[str, str]) -> dict[str, str]:
    return {key.removeprefix(prefix): value for key, value in flat.items() if key.startswith(prefix)}
