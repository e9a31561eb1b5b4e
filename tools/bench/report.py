"""The printed table."""

from statistics import quantiles

MS, SECONDS, MIB, COUNT = (1e-3, ".2f", "ms"), (1, ".2f", "s"), (2**20, ".1f", "MiB"), (1, "g", "")


def p99(values):
    return quantiles(values, n=100, method="inclusive")[-1]


def shown(value, unit):
    size, digits, name = unit
    return f"{value / size:{digits}} {name}".strip()


def heading(title, measured="bot", against="baseline"):
    print(f"\n{title}")
    _row("", measured, against, "ratio", "limit", "")


def compare(name, value, against, unit, *, at_most=None):
    """`at_most` is a ratio. A figure without one is there to explain the others."""
    ratio = value / against
    verdict = (f"≤ {at_most:g}×", _verdict(ratio <= at_most)) if at_most else ("", "")
    _row(name, shown(value, unit), shown(against, unit), f"{ratio:.2f}×", *verdict)


def bound(name, value, against, unit, *, at_most):
    """`at_most` is in the figure's own unit."""
    ratio = f"{value / against:.2f}×" if against else ""
    limit, verdict = f"≤ {shown(at_most, unit)}", _verdict(value <= at_most)
    _row(name, shown(value, unit), shown(against, unit), ratio, limit, verdict)


def note(text):
    print(f"  · {text}", flush=True)


def _verdict(met):
    return "met" if met else "MISSED"


def _row(name, value, against, ratio, limit, verdict):
    line = f"  {name:<44}{value:>11}{against:>11}{ratio:>8}{limit:>11}  {verdict}"
    print(line.rstrip(), flush=True)
