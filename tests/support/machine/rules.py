"""Seeded play: a machine's rules, drawn by weight.

Hypothesis's own machines leave most rules out of most runs. These need them to meet.
"""

from collections.abc import Callable
from dataclasses import dataclass
from inspect import getmembers


@dataclass(frozen=True)
class _Rule:
    weight: float
    needs: Callable
    arguments: dict


def rule(weight=1, /, *, needs=lambda machine: True, **arguments):
    """Mark a method as a step. An argument is a sequence to pick from, or a function of chance."""

    def mark(method):
        method.rule = _Rule(weight, needs, arguments)
        return method

    return mark


def play(machine, random, steps):
    """Take steps, and audit after each. They are printed, for pytest to show on a failure."""
    methods = [each for _, each in getmembers(machine) if hasattr(each, "rule")]
    machine.audit()
    for _ in range(steps):
        method = _next(machine, methods, random)
        arguments = {
            name: source(random) if callable(source) else random.choice(source)
            for name, source in method.rule.arguments.items()
        }
        print(method.__name__, arguments)
        method(**arguments)
        machine.audit()


def _next(machine, methods, random):
    while True:
        [method] = random.choices(methods, [each.rule.weight for each in methods])
        if method.rule.needs(machine):
            return method
