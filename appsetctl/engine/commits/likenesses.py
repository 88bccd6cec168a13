"""What only the two sides of a change can tell about a rename."""

from collections.abc import Hashable, Iterable

from appsetctl.engine.commits.delivery import folder_of, follows_change
from appsetctl.engine.commits.evolution import Evolution
from appsetctl.engine.commits.sides import Sides
from appsetctl.model.plan import Change
from appsetctl.planning.moves import Likeness, subject_of
from appsetctl.world.git.tree import FILE


def likenesses(sides: Sides, evolutions: Iterable[Evolution]) -> list[Likeness]:
    origins = {
        (evolution.application_set.name, application.name, is_old): tuple(
            map(str, application.parameters.origins)
        )
        for evolution in evolutions
        if not evolution.left_alone
        for is_old, outcome in ((True, evolution.running), (False, evolution.coming))
        for application in (outcome.applications if outcome else ())
        if application.parameters
    }

    def same_origins(change: Change) -> Hashable | None:
        found = origins.get((change.application_set or "", change.name, change.action == "delete"))
        return (change.application_set, found) if found else None

    def same_files(change: Change) -> Hashable | None:
        """A folder that was moved as it is."""
        tree, verb = (sides.base.tree, "removed") if change.action == "delete" else (sides.head.tree, "added")
        folders = [
            folder_of(source) for source in subject_of(change).sources if follows_change(sides, source)
        ]
        files = [
            (path[len(folder) :], path)
            for folder in folders
            if sides.span.edits.get(folder) == verb
            for path, kind in tree.walk(start=folder)
            if kind is FILE
        ]
        are_empty = not any(tree.stored(path) for _, path in files)  # Then they prove little alone.
        place = change.cluster, change.destination_namespace if are_empty else None
        return (place, frozenset((inner, tree.content_id(path)) for inner, path in files)) if files else None

    return [same_origins, same_files]
