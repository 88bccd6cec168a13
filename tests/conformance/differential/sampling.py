"""Draws many distinct examples from a strategy, outside any test."""

import random

import hypothesis

# Hypothesis starts with small examples, and follows each new one with several near copies.
SURPLUS = 5


def sample(strategy, count, seed):
    found = {}

    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=count * SURPLUS + 50,
        phases=[hypothesis.Phase.generate],
        database=None,
        deadline=None,
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    @hypothesis.given(strategy)
    def collect(example):
        found[repr(example)] = example

    collect()
    return random.Random(seed).sample(list(found.values()), min(count, len(found)))
