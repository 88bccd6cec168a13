"""An ApplicationSet as the API server stores it."""

from collections.abc import Callable
from dataclasses import dataclass

from appsetctl.model.parameters import Json
from appsetctl.model.policy import Policy
from appsetctl.model.problem import KeyPath, Location

TEMPLATE_PATH: KeyPath = ("spec", "template")
PATCH_PATH: KeyPath = ("spec", "templatePatch")
IGNORE_RULES_PATH = ("spec", "ignoreApplicationDifferences")


@dataclass(frozen=True, slots=True)
class ApplicationSet:
    name: str
    namespace: str
    manifest: Json  # Admitted: unknown fields and nulls are gone, and the types are right.
    file: str
    locate: Callable[[KeyPath, int], Location]  # A key path, and a line within its value.

    @property
    def spec(self) -> Json:
        spec: Json = self.manifest.get("spec", {})
        return spec

    @property
    def go_template(self) -> bool:
        return bool(self.spec.get("goTemplate"))

    @property
    def own_policy(self) -> Policy | None:
        asked = self.spec.get("syncPolicy", {}).get("applicationsSync")
        return Policy(asked) if asked in tuple(Policy) else None

    @property
    def location(self) -> Location:
        return self.locate(("metadata", "name"), 0)
