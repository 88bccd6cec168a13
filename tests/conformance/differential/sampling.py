"""Draws independent examples from a strategy, outside any test."""

import itertools

import hypothesis


def examples(strategy, seed):
    """Without end, and with repeats only by chance."""
    return (_example(strategy, f"{seed}-{number}") for number in itertools.count())


def distinct(drawn):
    seen = set()
    for example in drawn:
        if (text := repr(example)) not in seen:
            seen.add(text)
            yield example


def _example(strategy, seed):
    """A run of its own: Hypothesis opens with the simplest example, and follows one with near copies."""
    drawn = []

    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=2,
        phases=[hypothesis.Phase.generate],
        database=None,
        deadline=None,
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    @hypothesis.given(strategy)
    def collect(example):
        drawn.append(example)

    collect()
    return drawn[-1]
