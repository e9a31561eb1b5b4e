"""/game stats: results beside what their odds expected, on one screen."""

from collections import Counter

from bot.delivery.message import Message
from bot.i18n import tr, tr_count
from bot.results.stats import Report
from bot.rules.stats import Comparison, Stats
from cogs.ui import words

_MARK = "❗"


def card(report: Report) -> Message:
    stats = report.stats
    who = words.bold(report.name) if report.name else words.mention(report.reader_id)
    if not stats.passed.trials and not stats.won.trials:
        return Message(
            "🎲 " + tr("{who} has no results in this game that I can show here.", who=who)
        )
    return Message(
        words.lines("🎲 " + tr("The luck of {who} in this game", who=who), _verdict(stats)),
        [*_tests(stats), *_faces(stats), *_exchanges(stats), *_throws(report.throws)],
        words.OPEN,
    )


def _verdict(stats: Stats) -> str:
    if stats.unusual:
        rarity = tr("Fair dice stray this far for fewer than 1 player in 20.")
        return f"{_MARK} **{_good_or_bad(stats)}** {rarity}"
    if stats.passed.trials or stats.won_by_chance.trials:
        return tr("**Ordinary luck.** Nothing here suggests that the dice are unfair.")
    return tr("Every throw was someone's own choice, so there is no luck to judge.")


def _good_or_bad(stats: Stats) -> str:
    """Which way unusual luck went. Unusual faces are judged by what they did to the tests."""
    odd_faces = any(_mark(stats, face) for face in stats.faces)
    gains = [
        worth * (each.total - each.expected)
        for each, worth in ((stats.passed, 1), (stats.strain, -1), (stats.won_by_chance, 1))
        if _mark(stats, each) or (odd_faces and each is not stats.won_by_chance)
    ]
    is_good, is_bad = max(gains) > 0, min(gains) < 0
    if is_good == is_bad:
        return tr("Unusual luck, both good and bad.")
    return tr("Unusually good luck.") if is_good else tr("Unusually bad luck.")


def _tests(stats: Stats) -> list[str]:
    passed, strain = stats.passed, stats.strain
    if not passed.trials:
        return []
    said = [
        _mark(stats, passed)
        + tr(
            "**Tests passed:** {passed} of {tests}, expected {expected}",
            passed=passed.total,
            tests=passed.trials,
            expected=_expected(passed),
        ),
        _mark(stats, strain)
        + tr(
            "**Strain from fumbles:** {strain}, expected {expected}",
            strain=strain.total,
            expected=_expected(strain),
        ),
    ]
    if stats.with_gear != (passed.total, strain.total):
        note = tr(
            "Gear picked after a roll isn't luck. With it: {passed} passed, {strain} strain.",
            passed=stats.with_gear[0],
            strain=stats.with_gear[1],
        )
        said.append(f"-# {note}")
    if stats.amended:
        note = tr_count(
            "A GM amended {count} test, which may explain a gap.",
            "A GM amended {count} tests, which may explain a gap.",
            stats.amended,
        )
        said.append(f"-# {note}")
    return said


def _faces(stats: Stats) -> list[str]:
    if not stats.passed.trials:
        return []
    counts = (
        _mark(stats, each) + _times(face, each.total) for face, each in enumerate(stats.faces, 1)
    )
    heading = tr("**Faces rolled**, expected {expected} each:", expected=_expected(stats.faces[0]))
    return [heading, " · ".join(counts)]


def _exchanges(stats: Stats) -> list[str]:
    won = stats.won
    if not won.trials:
        return []
    said = _mark(stats, stats.won_by_chance) + tr(
        "**Exchanges won:** {won} of {exchanges}, expected {expected}",
        won=won.total,
        exchanges=won.trials,
        expected=_expected(won),
    )
    if not (chosen := won.trials - stats.won_by_chance.trials):
        return [said]
    note = tr_count(
        "Both sides chose in {count} exchange, so I don't judge it as luck.",
        "Both sides chose in {count} exchanges, so I don't judge them as luck.",
        chosen,
    )
    return [said, f"-# {note}"]


def _throws(throws: Counter[int]) -> list[str]:
    if not throws:
        return []
    ranked = sorted(throws.items(), key=lambda each: (-each[1], each[0]))
    return [
        tr("**Your favourite throws**, shown only to you:"),
        " · ".join(_times(*each) for each in ranked),
    ]


def _mark(stats: Stats, comparison: Comparison) -> str:
    return _MARK if any(each is comparison for each in stats.unusual) else ""


def _expected(comparison: Comparison) -> str:
    return words.decimal(comparison.expected, 1)


def _times(number: int, count: int) -> str:
    return f"`{number}`×{count}"
