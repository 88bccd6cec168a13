"""Asks real Argo CD what it does with each case, and writes the answer into the case."""

import argparse
import sys
from pathlib import Path

from ruamel.yaml import YAMLError

from tests.conformance.casefile import find_cases
from tests.conformance.recorder import servers
from tests.conformance.recorder.answers import record, without_messages
from tests.conformance.recorder.processes import LabError


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.conformance.record", description=__doc__)
    parser.add_argument("paths", metavar="PATH", nargs="+", type=Path, help="a case, or a folder of cases")
    parser.add_argument("--verify", action="store_true", help="write nothing; fail if an answer differs")
    options = parser.parse_args()
    if empty := [path for path in options.paths if not path.exists() or not find_cases([path])]:
        parser.error(f"no case at {empty[0]}")
    servers.enter()
    failures = 0
    for case in find_cases(options.paths):
        try:
            (_verify if options.verify else _record)(case)
            print(f"{case.path}: {_summary(case.expected)}", flush=True)
        except (LabError, KeyError, YAMLError) as error:
            failures += 1
            print(f"{case.path}: FAILED: {error!r}", flush=True)
    return 1 if failures else 0


def _record(case):
    record(case)
    case.write()


def _verify(case):
    recorded = without_messages(case.expected)
    record(case)
    if without_messages(case.expected) != recorded:
        raise LabError("the answer differs from the recorded one")


def _summary(answer):
    if "templates" in answer:
        results = answer["templates"]
        return f"{len(results)} templates, {sum('error' in result for result in results)} errors"
    if "refused" in answer:
        return f"refused: {answer['refused'][:200]}"
    done = answer["reconcile"]
    counts = [f"{action} {len(done[action])}" for action in ("create", "update", "delete") if action in done]
    notes = [*answer.get("warnings", []), done.get("error") or answer["generate"].get("error")]
    return "; ".join([", ".join(counts) or "no change", *(note[:200] for note in notes if note)])


if __name__ == "__main__":
    try:
        sys.exit(main())
    except LabError as error:
        sys.exit(f"error: {error}")
