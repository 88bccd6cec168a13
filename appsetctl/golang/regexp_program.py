"""A regular expression as a graph of instructions, and the search through it.

The search backtracks, but tries each fork at most once at each position, so its time is bounded by the size
of the program times the length of the text.
"""

from typing import Any

from appsetctl.golang.errors import BeyondReach
from appsetctl.golang.limits import Budget
from appsetctl.golang.regexp_classes import CharClass
from appsetctl.golang.regexp_syntax import Alternation, Anchor, Capture, Concatenation, Node, Repetition

MAX_INSTRUCTIONS = 20_000

_CHAR, _FORK, _SAVE, _ANCHOR, _MATCH = range(5)
_STEPS_PER_INSTRUCTION = 0.6
_STEPS_PER_CLASS_MEMBER = 3  # For a character that a class has not met yet.
_INSTRUCTIONS_PER_PAYMENT = 1000


class Program:
    def __init__(self, tree: Node, group_count: int) -> None:
        # Each is (operation, operand, next). A fork tries its operand first.
        self.instructions: list[tuple[int, Any, int]] = [(_MATCH, None, 0)]
        self.size = 0
        self._widest_class = 0
        self._slot_count = 2 * group_count
        self._entry = self._emit(Capture(tree, 0), 0)

    def _add(self, operation: int, operand: Any, following: int) -> int:
        self.instructions.append((operation, operand, following))
        return len(self.instructions) - 1

    def _emit(self, node: Node, following: int) -> int:
        """Add what matches the node and then goes on to `following`. Returns where that starts."""
        self.size += 1
        if self.size > MAX_INSTRUCTIONS:
            raise BeyondReach(
                f"a regular expression has more than {MAX_INSTRUCTIONS:,} parts, which is the limit"
            )
        if isinstance(node, CharClass):
            self._widest_class = max(self._widest_class, len(node.members))
            return self._add(_CHAR, node, following)
        if isinstance(node, Anchor):
            return self._add(_ANCHOR, node.kind, following)
        if isinstance(node, Capture):
            body = self._emit(node.body, self._add(_SAVE, 2 * node.number + 1, following))
            return self._add(_SAVE, 2 * node.number, body)
        if isinstance(node, Concatenation):
            for part in reversed(node.parts):
                following = self._emit(part, following)
            return following
        if isinstance(node, Alternation):
            start = self._emit(node.options[-1], following)
            for option in reversed(node.options[:-1]):
                start = self._add(_FORK, self._emit(option, following), start)
            return start
        return self._emit_repetition(node, following)

    def _emit_repetition(self, node: Repetition, following: int) -> int:
        def fork(again: int) -> tuple[int, int, int]:
            return (_FORK, again, following) if node.greedy else (_FORK, following, again)

        start, copies = following, node.least
        if node.most is None:
            loop = self._add(_FORK, None, 0)
            start = self._emit(node.body, loop)
            self.instructions[loop] = fork(start)
            copies -= 1
            if not node.least:
                # With its own fork, `(|a)*` prefers the empty match, as in Perl and Go.
                start = self._add(*fork(start)) if _can_be_empty(node.body) else loop
        else:
            for _ in range(node.most - node.least):
                start = self._add(*fork(self._emit(node.body, start)))
        for _ in range(copies):
            start = self._emit(node.body, start)
        return start

    def search(self, text: str, start: int, budget: Budget) -> list[int] | None:
        """Where each group of the leftmost match starts and ends; -1 for a group that took no part."""
        instructions, size, end = self.instructions, len(self.instructions), len(text)
        cost = _STEPS_PER_INSTRUCTION + (
            0 if text.isascii() else _STEPS_PER_CLASS_MEMBER * self._widest_class
        )
        slots, tried, done = [-1] * self._slot_count, set[int](), 0
        pending: list[tuple[int, int]] = []  # (instruction, position), or (~slot, its earlier value)
        budget.spend(2 + len(slots) / 10)
        while pending or start <= end:
            if not pending:
                pending.append((self._entry, start))
                start += 1
            at, position = pending.pop()
            if at < 0:
                slots[~at] = position
            while at >= 0:
                done += 1
                if done == _INSTRUCTIONS_PER_PAYMENT:
                    budget.spend(done * cost)
                    done = 0
                operation, operand, following = instructions[at]
                if operation == _CHAR:
                    at = following if position < end and operand[text[position]] else -1
                    position += 1
                elif operation == _FORK:
                    if (state := position * size + at) in tried:
                        break
                    tried.add(state)
                    pending.append((following, position))
                    at = operand
                elif operation == _SAVE:
                    pending.append((~operand, slots[operand]))
                    slots[operand], at = position, following
                elif operation == _ANCHOR:
                    at = following if _is_at(operand, text, position) else -1
                else:
                    budget.spend(done * cost)
                    return slots
        budget.spend(done * cost)
        return None


def _can_be_empty(node: Node) -> bool:
    if isinstance(node, Concatenation):
        return all(map(_can_be_empty, node.parts))
    if isinstance(node, Alternation):
        return any(map(_can_be_empty, node.options))
    if isinstance(node, Repetition):
        return not node.least or _can_be_empty(node.body)
    return _can_be_empty(node.body) if isinstance(node, Capture) else isinstance(node, Anchor)


def _is_at(anchor: str, text: str, position: int) -> bool:
    before, after = text[max(position - 1, 0) : position], text[position : position + 1]
    if anchor in "A^":
        return not before or (anchor == "^" and before == "\n")
    if anchor in "z$":
        return not after or (anchor == "$" and after == "\n")
    return (_is_word(before) != _is_word(after)) == (anchor == "b")


def _is_word(char: str) -> bool:
    return char == "_" or (char.isascii() and char.isalnum())
