"""What a cautious policy kept from earlier commits is not in git, and can make a change cost more."""

from collections.abc import Iterator

from appsetctl.engine.commits.simulation import SetRun
from appsetctl.model.problem import Problem
from appsetctl.model.settings import ControllerSettings


def policy_doubts(run: SetRun, base_settings: ControllerSettings) -> Iterator[Problem]:
    evolution = run.evolution
    if evolution.running is None:
        return
    application_set, name = evolution.application_set, evolution.application_set.name
    old, _ = base_settings.policy_for(evolution.running.application_set)
    new, _ = evolution.controller.settings.policy_for(application_set)
    deletes = [change for change in run.result.changes if change.action == "delete"]

    def doubt(code: str, message: str) -> Problem:
        location = application_set.locate(("spec", "syncPolicy", "applicationsSync"), 0)
        fix = "Give the live Applications with --current to see them."
        return Problem("warning", code, message, location, fix, name)

    abandoned = (
        "every Application that it abandoned earlier is deleted too, and git cannot tell which those are"
    )
    if not old.deletes and evolution.coming and new.deletes:
        yield doubt("gains-delete", f"{name} goes from {old} to {new}: {abandoned}")
    elif not old.deletes and deletes:
        yield doubt("gains-delete", f"{name} is deleted, whatever its policy {old}: {abandoned}")
    if not old.updates and not all(change.cascade for change in deletes):
        message = (
            f"under {old}, {name} has never updated its Applications: one that was created with a "
            "resources finalizer still has it, and takes its workloads"
        )
        yield doubt("never-updated", message)
