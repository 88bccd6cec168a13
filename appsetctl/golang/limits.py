"""How much work one template or regular expression may cause. Go has no such limits."""

from typing import Any

from appsetctl.golang.allowance import allowance
from appsetctl.golang.errors import BeyondReach
from appsetctl.golang.values import RawJson, Struct

MAX_STEPS = 3_000_000  # A step is about a microsecond.
MAX_TEXT_LENGTH = 4 * 2**20
MAX_LIST_LENGTH = 1_000_000
MAX_DEPTH = 100

_ITEMS_PER_STRUCT = 40


def check_text_length(length: int) -> None:
    if length > MAX_TEXT_LENGTH:
        raise BeyondReach(f"it makes a text of more than {MAX_TEXT_LENGTH:,} characters, which is the limit")


def check_list_length(length: int) -> None:
    if length > MAX_LIST_LENGTH:
        raise BeyondReach(f"it makes a list of more than {MAX_LIST_LENGTH:,} items, which is the limit")


def check_depth(depth: int, what: str) -> None:
    if depth > MAX_DEPTH:
        raise BeyondReach(f"{what} are nested more than {MAX_DEPTH} deep, which is the limit")


class Budget:
    """The steps that are left."""

    steps: float = MAX_STEPS

    def spend(self, steps: float) -> None:
        self.steps -= steps
        if self.steps < 0:
            raise BeyondReach(f"it takes more than {MAX_STEPS:,} steps, which is the limit")
        allowance().spend(steps)

    def spend_on_walk(self, value: Any, per_item: float, per_character: float, depth: int = 0) -> None:
        """Pay for visiting all of a value, before doing so: it may repeat its parts, or contain itself."""
        if isinstance(value, str):
            self.spend(len(value) * per_character)
        elif isinstance(value, dict | list):
            check_depth(depth + 1, "lists and maps")
            self.spend(len(value) * (per_item + depth * per_character))  # Deep items are indented.
            if isinstance(value, dict):
                self.spend(sum(map(len, value)) * per_character)
            for item in value.values() if isinstance(value, dict) else value:
                self.spend_on_walk(item, per_item, per_character, depth + 1)
        elif isinstance(value, RawJson):
            self.spend_on_walk(value.decoded, per_item * 10, per_item, depth)
        elif isinstance(value, Struct):
            self.spend(per_item * _ITEMS_PER_STRUCT)
