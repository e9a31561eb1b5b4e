"""Going on from a finished round to the next: who may, and who is in it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import assert_never

from bot.characters import roster
from bot.core import events, outbox
from bot.core.errors import UserError
from bot.core.transaction import Actor, Person, Transaction
from bot.games import contexts, games, permissions
from bot.i18n import N_
from bot.rounds import rounds
from bot.rounds.model import Absentee, Round, Status

# How many finished rounds lose their buttons as their game ends. Older ones keep them, and refuse.
_MAX_REDRAWN = 50


async def continuable(tx: Transaction, actor: Actor, round_id: int) -> Round:
    """The round that the actor may carry on. Again is its caller's or a GM's, and works once."""
    last = await rounds.clicked(tx, round_id, actor.guild_id)
    context, command = await contexts.of(tx, actor), last.rules.command
    if not permissions.may_steer(context, last):
        only = N_("Only the caller or a GM can carry this on. Start your own with `{command}`.")
        raise permissions.only_a_gm(context, only, command=command)
    if context.game.id != last.game_id:
        said = N_("#{number}'s game has ended or left this place. Start afresh with `{command}`.")
    elif last.is_open:
        said = N_("#{number} is open again. Its next summary will have Again.")
    elif last.status is not Status.DONE:
        said = N_("#{number} no longer stands. Start afresh with `{command}`.")
    elif last.is_last:
        said = N_("This fight is over. Start another with `{command}`.")
    elif following := await rounds.by_id(tx, last.next_id):
        raise UserError(
            "This has already gone on as #{number}, and Again works once. Carry on from there.",
            number=following.number,
        )
    else:
        return last
    raise UserError(said, number=last.number, command=command)


async def prepare(tx: Transaction, actor: Actor, call_id: int) -> tuple[Round, list[Person]]:
    """A call that the actor may carry on, and those of its party who can play."""
    last = await continuable(tx, actor, call_id)
    able, _ = await next_party(tx, last)
    return last, able


async def go_on(
    tx: Transaction, actor: Actor, call_id: int, party: Sequence[Person] = ()
) -> tuple[Round, list[Person]]:
    """The call that is carried on, and who is in the next, unless a form gave the `party`."""
    last, able = await prepare(tx, actor, call_id)
    if not (party or able):
        raise UserError(
            "Everyone in this round is down, away or gone. Call others with `{command}`.",
            command=last.rules.command,
        )
    tx.mark_stale(last.id, kind=last.rules.summary)
    called_as = {each.id: each.character_id for each in able}
    return last, [replace(each, character_id=called_as.get(each.id)) for each in party or able]


async def next_party(tx: Transaction, last: Round) -> tuple[list[Person], tuple[Absentee, ...]]:
    """Who can play the round after `last`, and who cannot.

    It goes by the first round's party, so that whoever was left out for a while comes back.
    """
    first = await rounds.by_id(tx, last.first_id) or last
    game = await games.by_id(tx, first.game_id)
    nicknames = {each.player_id: each.nickname for each in first.participants}
    nicknames |= {each.player_id: each.nickname for each in first.sitting_out}
    called_as = {each.player_id: each.called_as for each in first.participants}
    ids = outbox.people(nicknames)
    party = [Person(each, nicknames[each], character_id=called_as.get(each)) for each in ids]
    playing = await roster.called(tx, last, party)
    able, absent = [], []
    for each in party:
        if each.id in game.gone:
            absent.append(Absentee(each.id, each.nickname, "gone"))
        elif each.id in game.away:
            absent.append(Absentee(each.id, each.nickname, "away"))
        elif each.id in playing and playing[each.id].is_down:
            absent.append(Absentee(each.id, each.nickname, "down"))
        else:
            able.append(each)
    return able, tuple(sorted(absent))


async def unlink(
    tx: Transaction, following: Round, *, despite_results: bool = False
) -> Round | None:
    """Give Again back to the round before one that came to nothing, and return that round."""
    if following.first_id is None:
        return None
    has_results = """EXISTS (SELECT 1 FROM tests WHERE call_id = ?1 AND NOT void)
        OR EXISTS (SELECT 1 FROM exchanges WHERE call_id = ?1 AND NOT void)"""
    where = f"next_id = ?1 AND (?2 OR NOT ({has_results}))"
    for last in await rounds.select(tx, where, following.id, despite_results):
        if last.rules.summary:  # a duel's reveal never lost its buttons
            tx.mark_stale(last.id)
        return await rounds.change(tx, last, next_id=following.next_id)
    return None


async def on(tx: Transaction, event: events.Event) -> None:
    """The life cycle of the buttons on summaries and reveals."""
    match event:
        case events.GameEnded(game_id):
            latest = await tx.db.all(
                """SELECT id FROM rounds WHERE game_id = ? AND status <> 'open'
                   ORDER BY number DESC LIMIT ?""",
                *(game_id, _MAX_REDRAWN),
            )
            tx.mark_stale(*(row["id"] for row in latest))
        case (
            events.PauseChanged()
            | events.PlayerLeft()
            | events.PlayerExcused()
            | events.PlayerForgotten()
            | events.SheetsDeleted()
            | events.SheetsHandedOver()
            | events.SheetsReturned()
            | events.SheetsOrCountersChanged()
            | events.CharacterChoiceChanged()
            | events.PlaceLost()
            | events.PlaceMoved()
        ):
            pass  # they run no clock, and each tap finds out afresh who and what can go on
        case _:
            assert_never(event)
