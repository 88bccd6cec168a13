"""Labels that satisfy a selector, for clusters that stand in for a fleet."""

from collections.abc import Callable, Iterable

from appsetctl.generators.selector import Requirement

# A stand-in with this label takes the labels that a selector asks for once a matrix has rendered it.
ADAPTS = "‹adapts›"


def marked(key: str) -> str:
    return f"‹{key.rpartition('/')[2]}›"


def satisfying(
    requirements: Iterable[Requirement], wanted: Iterable[str] = (), sample: Callable[[str], str] = marked
) -> dict[str, str] | None:
    """Labels that meet every requirement, with the `wanted` keys where allowed. None if there are none."""
    by_key: dict[str, list[Requirement]] = {key: [] for key in wanted}
    optional = set(by_key)
    for requirement in requirements:
        by_key.setdefault(requirement.key, []).append(requirement)
    labels: dict[str, str] = {}
    for key, rules in by_key.items():
        values = [value for rule in rules if rule.operator == "In" for value in rule.values]
        present = [{key: value} for value in (*values, sample(key))]
        choices = [*present, {}] if key in optional else [{}, *present]
        choice = next((each for each in choices if all(rule.holds(each) for rule in rules)), None)
        if choice is None:
            return None
        labels |= choice
    return labels
