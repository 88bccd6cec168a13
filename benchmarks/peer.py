"""`argocd appset generate`, on the servers of the lab in tests/conformance/."""

import json
from collections.abc import Iterator
from contextlib import contextmanager

from benchmarks.fleet import APPLICATION_SET, Fleet
from benchmarks.measuring import Work
from tests.conformance.casefile import Case
from tests.conformance.recorder import api, cluster, processes, servers


def enter_lab() -> None:
    """Starts the lab if need be, and runs this program anew inside it."""
    try:
        servers.enter()
    except processes.LabError as error:
        raise SystemExit(f"error: {error}") from None


@contextmanager
def argocd_generate(fleet: Fleet) -> Iterator[Work]:
    application_set = APPLICATION_SET.replace("GENERATOR_URL", fleet.clone.as_uri())
    (fleet.folder / "for-argocd.yaml").write_text(application_set)
    secrets = {"fixtures/clusters.json": json.dumps({"kind": "List", "items": fleet.secrets})}
    command = [str(processes.PROGRAMS / "bin/argocd"), "appset", "generate", "for-argocd.yaml", "-o", "json"]
    command += [f"--server=127.0.0.1:{api.ARGOCD}", "--plaintext"]
    with processes.exclusive(), cluster.holding(Case(fleet.folder, "", secrets)):
        yield Work(command, fleet.folder, fleet.check_generated)
