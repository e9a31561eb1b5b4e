"""Gathers all that the stand-in's players were ever shown, and audits it."""

from tests.support.audit import checks, reading
from tests.support.audit.books import Books
from tests.support.audit.evidence import Evidence, Shown
from tests.support.audit.report import Flaw
from tools.soak.party import BY_HAND


def audit(world, bot, gms, report):
    evidence = Evidence(
        list(_shown(world)),
        bot.database,
        gm_ids={each.id for each in gms},
        closed_dms={each.id for each in world.users.values() if not each.dms_open},
    )
    checks.run(evidence, _books(evidence), report)
    _each_game_has_one_card(evidence, report)
    for kind in ("pause", "excusal", "counter", "points", "amendment"):
        report.counts[f"messages: {kind}"] = len(evidence.posted[kind])
    for line in bot.log().splitlines():
        report.require(" ERROR " not in line, Flaw.ERROR, line)


def _shown(world):
    for channel in world.channels.values():
        reader = channel.recipient
        yield from (_as_shown(each, reader, is_dm=bool(reader)) for each in channel.messages)
    private = {  # several interactions can answer in one message
        each: interaction.user
        for interaction in world.interactions.values()
        for each in (*interaction.replies, *interaction.followups)
        if each.ephemeral
    }
    yield from (_as_shown(each, reader) for each, reader in private.items())


def _as_shown(message, reader, *, is_dm=False):
    return Shown(
        message.channel.id,
        message.versions or [""],
        message.controls,
        has_file=bool(message.attachments),
        reader_id=reader.id if reader else None,
        is_dm=is_dm,
    )


def _books(evidence):
    """Nothing heals here, so the order in which things were said does not matter."""
    books = Books()
    owners = "SELECT id, name, total_points FROM counters UNION ALL"
    owners = evidence.rows(f"{owners} SELECT id, name, total_points FROM characters")
    for owner in owners:
        books.points[owner["id"]].fill(owner["total_points"])
    ids = {owner["name"]: owner["id"] for owner in owners}
    for card in (*evidence.posted["counter"], *evidence.posted["points"]):
        if reading.is_a_change(card.text):
            (name,) = reading.points(card.text)
            books.points[ids.get(name)].change("remove", BY_HAND)
    return books


def _each_game_has_one_card(evidence, report):
    games = sum(bool(game["name"]) for game in evidence.games.values())
    cards = report.counts["messages: game"] = len(evidence.posted["game"])
    flaw = Flaw.LOST if cards < games else Flaw.DOUBLED
    report.require(cards == games, flaw, f"{cards} cards for {games} games")
