"""Seeded play: a machine's rules, drawn by weight.

Hypothesis's own machines leave most rules out of most runs. These need them to meet.
"""

from collections.abc import Callable
from dataclasses import dataclass
from inspect import getmembers

# How much likelier a rule is while what it is for has yet to happen.
URGENCY = 12


@dataclass(frozen=True)
class _Rule:
    weight: float
    needs: Callable
    until: str | None
    arguments: dict


def rule(weight=1, /, *, needs=lambda machine: True, until=None, **arguments):
    """Mark a method as a step. An argument is a sequence to pick from, or a function of chance.

    `until` names a count in the machine's report, which a thorough machine must not leave at 0.
    """

    def mark(method):
        method.rule = _Rule(weight, needs, until, arguments)
        return method

    return mark


def play(machine, random, steps):
    """Take steps, and audit after each. They are printed, for pytest to show on a failure."""
    methods = [each for _, each in getmembers(machine) if hasattr(each, "rule")]
    machine.audit()
    for step in range(3 * steps):
        if step >= steps and not _unplayed(machine, methods):
            break
        method = _next(machine, methods, random)
        arguments = {
            name: source(random) if callable(source) else random.choice(source)
            for name, source in method.rule.arguments.items()
        }
        print(method.__name__, arguments)
        method(**arguments)
        machine.audit()
    unplayed = _unplayed(machine, methods)
    assert not unplayed, f"never played: {unplayed}"


def _unplayed(machine, methods):
    wanted = {each.rule.until for each in methods if each.rule.until and machine.is_thorough}
    return {each for each in wanted if not machine.report.counts[each]}


def _next(machine, methods, random):
    unplayed = _unplayed(machine, methods)
    weights = [e.rule.weight * (URGENCY if e.rule.until in unplayed else 1) for e in methods]
    while True:
        [method] = random.choices(methods, weights)
        if method.rule.needs(machine):
            return method
