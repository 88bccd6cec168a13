"""Semantic versions."""

from appsetctl.golang.semver import parse_constraints, parse_version
from appsetctl.gotemplate.functions.registry import SLOW, Cost, function

function("semver", SLOW)(parse_version)


@function("semverCompare", Cost(30, 8, 0))
def satisfies(constraints: str, version: str) -> bool:
    return parse_constraints(constraints).allows(parse_version(version))
