"""Runs fresh random templates and ApplicationSets through both real Argo CD and appsetctl."""

import argparse
import random
import sys
from collections import Counter
from itertools import islice
from pathlib import Path

from tests.conformance.differential import mix, sets, templates, trials
from tests.conformance.differential.sampling import distinct, examples
from tests.conformance.differential.trials import Verdict
from tests.conformance.recorder import servers
from tests.conformance.recorder.processes import LabError

SETS_PER_RESTART = 20  # New controller settings cost a restart of Argo CD.
TEMPLATES_PER_BATCH = 100
FAILURES = (Verdict.DIFFERS, Verdict.UNANSWERED)


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.conformance.differential", description=__doc__)
    parser.add_argument("--templates", type=int, default=0, metavar="N")
    parser.add_argument("--sets", type=int, default=0, metavar="N")
    parser.add_argument("--seed", type=int, default=random.randrange(10**6), help="default: a fresh one")
    parser.add_argument("--out", type=Path, default=Path("differences"), help="where differences are saved")
    options = parser.parse_args()
    if options.templates <= 0 and options.sets <= 0:
        parser.error("give --templates N, --sets N or both")
    servers.enter()
    print(f"seed {options.seed}", flush=True)
    failures = 0
    if options.templates > 0:
        failures += _report("templates", _template_trials(options.templates, options.seed, options.out))
    if options.sets > 0:
        failures += _report("ApplicationSets", _set_trials(options.sets, options.seed, options.out))
    return 1 if failures else 0


def _template_trials(count, seed, folder):
    drawn = distinct(filter(trials.fits_a_case, examples(templates.templates(), seed)))
    for start in range(0, count, TEMPLATES_PER_BATCH):
        batch = list(islice(drawn, min(TEMPLATES_PER_BATCH, count - start)))
        yield from trials.try_templates(batch, templates.PARAMS_YAML, folder / f"template-{seed}-{start}.txt")


def _set_trials(count, seed, folder):
    all_settings = examples(sets.controller_settings(), seed)
    for index, draft in enumerate(islice(distinct(examples(sets.application_sets(), seed)), count)):
        if index % SETS_PER_RESTART == 0:
            settings = next(all_settings)
        yield trials.try_set(trials.case_for(draft, settings, folder / f"set-{seed}-{index}.txt"))


def _report(subject, tried):
    """Prints and saves each failure as it comes, then the totals. Returns the number of failures."""
    verdicts, traits = Counter(), Counter()
    for verdict, case, details in tried:
        verdicts[verdict] += 1
        if verdict is Verdict.AGREES:
            traits.update(mix.traits(case))
        elif verdict in FAILURES:
            case.description = f"{details}\n\n"
            case.path.parent.mkdir(parents=True, exist_ok=True)
            case.write()
            print(f"{case.path}: {details}", flush=True)
    print(f"{verdicts.total()} {subject}")
    for verdict in filter(verdicts.get, Verdict):
        print(f"{verdicts[verdict]:7} {verdict}")
    print("Of those that agree")
    for trait, count in sorted(traits.items()):
        print(f"{count:7} {trait}", flush=True)
    return sum(verdicts[verdict] for verdict in FAILURES)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except LabError as error:
        sys.exit(f"error: {error}")
