"""Holds everything that players were ever shown against what the database stores."""

import json
from collections import Counter, defaultdict

from tests.soak import reading
from tests.soak.report import Flaw
from tests.standin.stored import rows

_THROWS = """SELECT number, player_id, throw FROM seats JOIN prompts ON id = prompt_id
             ORDER BY position"""
# Each query gives the channel and number of every message of its kind that the table is owed.
_OWED = {
    "challenge": "SELECT channel_id, number FROM prompts WHERE kind = 'challenge'",
    "reveal": """SELECT channel_id, number FROM prompts
                 WHERE kind = 'challenge' AND status IN ('done', 'void')""",
    "call": "SELECT channel_id, number FROM prompts WHERE kind = 'call'",
    "result": "SELECT channel_id, number FROM tests",
    "offer": "SELECT channel_id, NULL AS number FROM offers",
    "correction": """SELECT tests.channel_id, number FROM ledger JOIN tests
                     USING (character_id, number) WHERE operation = 'correct'
                     UNION ALL SELECT channel_id, number FROM prompts WHERE status = 'void'""",
    # A call of one player ends with each roll, since a void reopens it.
    "all in": "SELECT channel_id, call_number AS number FROM tests WHERE call_id IS NOT NULL",
}


def audit(world, bot, report):
    posted = defaultdict(list)
    for channel in world.channels.values():
        for message in channel.messages if channel.guild else ():
            posted[reading.kind(message)].append(message)
    _confirmed_throws_are_stored(world, bot, report)
    for kind, sql in _OWED.items():
        owed = Counter((row["channel_id"], row["number"]) for row in rows(bot, sql))
        seen = Counter((each.channel.id, reading.number(each.content)) for each in posted[kind])
        _each_once(kind, owed, seen, report)
    _each_player_has_one_pad(world, bot, report)
    _reveals_show_the_stored_throws(posted["reveal"], bot, report)
    _results_show_the_stored_dice(posted["result"], bot, report)
    _strain_adds_up(posted["result"], bot, report)
    _cards_are_current(posted, bot, report)
    for row in rows(bot, "SELECT kind, lane FROM messages WHERE owed"):
        report.require(False, Flaw.LOST, f"still owed: {row}")
    for line in bot.log().splitlines():
        report.require(" ERROR " not in line, Flaw.ERROR, line)


def _each_once(kind, owed, seen, report):
    report.counts[f"messages: {kind}"] = owed.total()
    for flaw, odd in ((Flaw.LOST, owed - seen), (Flaw.DOUBLED, seen - owed)):
        report.findings += [(flaw, f"{kind} #{n} in {place}") for place, n in odd.elements()]


def _private_texts(world):
    for interaction in world.interactions.values():
        yield from ((interaction.user, each.text) for each in interaction.replies if each.ephemeral)
    for user in world.users.values():
        for message in user.dm.messages if user.dm else ():
            yield from ((user, text) for text in message.versions)


def _confirmed_throws_are_stored(world, bot, report):
    stored = {(row["number"], row["player_id"], row["throw"]) for row in rows(bot, _THROWS)}
    confirmed = {
        (reading.number(text), user.id, throw)
        for user, text in _private_texts(world)
        if (throw := reading.own_throw(text))
    }
    report.counts["throws confirmed"] = len(confirmed)
    for number, player_id, throw in confirmed - stored:
        report.require(False, Flaw.LOST, f"{player_id}'s throw of {throw} in #{number}")


def _each_player_has_one_pad(world, bot, report):
    reachable = {user.id: user for user in world.users.values() if user.dms_open}
    seats = rows(
        bot, "SELECT player_id, number FROM seats JOIN prompts ON id = prompt_id AND kind <> 'call'"
    )
    owed = Counter(tuple(row.values()) for row in seats if row["player_id"] in reachable)
    seen = Counter(
        (user.id, reading.number(message.content))
        for user in reachable.values()
        for message in (user.dm.messages if user.dm else ())
    )
    _each_once("pad", owed, seen, report)


def _reveals_show_the_stored_throws(reveals, bot, report):
    stored = defaultdict(list)
    for row in rows(bot, _THROWS):
        stored[row["number"]].append(row["throw"])
    for text in (text for message in reveals for text in message.versions):
        report.require(reading.throws(text) == stored[reading.number(text)], Flaw.REROLLED, text)


def _results_show_the_stored_dice(results, bot, report):
    stored = {row["number"]: json.loads(row["dice"]) for row in rows(bot, "SELECT * FROM tests")}
    for text in (text for message in results for text in message.versions):
        report.require(reading.dice(text) == stored.get(reading.number(text)), Flaw.REROLLED, text)


def _strain_adds_up(results, bot, report):
    """Nobody rests here, so a sheet's strain is the sum of what its standing results say."""
    shown = {reading.number(each.content): reading.strain(each.content) for each in results}
    by_results, by_ledger = Counter(), Counter()
    for test in rows(bot, "SELECT * FROM tests WHERE NOT void"):
        by_results[test["character_id"]] += shown.get(test["number"], 0)
        by_results[test["helper_character_id"]] += 1
    for entry in rows(bot, "SELECT * FROM ledger"):
        by_ledger[entry["character_id"]] += entry["delta"]
        report.counts[f"ledger entries: {entry['cause']}"] += 1
    for sheet in rows(bot, "SELECT * FROM characters"):
        three = sheet["strain"], by_ledger[sheet["id"]], by_results[sheet["id"]]
        said = f"{sheet['name']}'s sheet, ledger and results say {three}"
        report.require(len(set(three)) == 1, Flaw.STRAIN, said)


def _cards_are_current(posted, bot, report):
    status = {row["number"]: row["status"] for row in rows(bot, "SELECT * FROM prompts")}
    status |= {row["number"]: "void" for row in rows(bot, "SELECT number FROM tests WHERE void")}
    for card in posted["challenge"] + posted["call"]:
        is_open = status.get(reading.number(card.content)) == "open"
        report.require(bool(card.buttons) == is_open, Flaw.STALE, card.content)
    for card in posted["result"] + posted["reveal"]:
        is_void = status.get(reading.number(card.content)) == "void"
        report.require(reading.is_struck_out(card.content) == is_void, Flaw.STALE, card.content)
