"""What each event means for open rounds, and the list of everything that listens to events."""

from collections.abc import Sequence
from typing import assert_never

from bot.characters import roster
from bot.core import events, outbox, pending_forms
from bot.core.messages import MessageKind
from bot.core.transaction import Transaction
from bot.counters import counters
from bot.digits import call_throws, fight_rounds
from bot.games import games
from bot.manage import pausing
from bot.rounds import driver, rounds
from bot.rounds.model import Round, State
from bot.waiting import excusing, reminders
from bot.wid import assists, gear

# Rounds to one piece of a forgetting, which goes on while any is left.
_MAX_SKIPPED = 10
_UNFINISHED = f"id IN ({rounds.UNFINISHED})"


async def on(tx: Transaction, event: events.Event) -> None:
    match event:
        case events.GameEnded(game_id):
            await _drop_all(tx, game_id)
        case events.PauseChanged(game_id):
            game = await games.by_id(tx, game_id)
            await pausing.follow(tx, game, await rounds.open_in(tx, game_id))
        case events.PlayerLeft(game_id, player_id):
            await _excuse(tx, game_id, player_id)
        case events.PlayerForgotten(player_id):
            await _skip(tx, player_id)
        case events.SheetsDeleted(ids):
            await _excuse_sheets(tx, ids)
        case events.CountersChanged(game_id, ids):
            await _call_off_duels(tx, game_id, ids)
            await call_throws.review(tx, game_id, ids)
            await fight_rounds.review(tx, game_id, ids)
            await _rename_dangers(tx, game_id, ids)
        case events.PlaceLost(guild_id, place_id):
            await reminders.lose_channel(tx, place_id)
            await reminders.lose_parent(tx, guild_id, place_id)
        case events.PlaceMoved():
            await _follow_move(tx, event)
        case events.PlayerExcused() | events.SheetsHandedOver() | events.SheetsReturned():
            pass  # the first comes from a call, and `roster.recast` participants each new sheet
        case _:
            assert_never(event)


async def _drop_all(tx: Transaction, game_id: int) -> None:
    for round_ in await rounds.open_in(tx, game_id):
        await reminders.drop(tx, round_)


async def _excuse(tx: Transaction, game_id: int, player_id: int) -> None:
    for round_ in await rounds.select(tx, f"{_UNFINISHED} AND +game_id = ?2", player_id, game_id):
        await excusing.let_off(tx, round_, player_id, by_id=tx.by_id)


async def _skip(tx: Transaction, player_id: int) -> None:
    await outbox.close_dms(tx, player_id, MessageKind.CLOSED_PAD)
    for round_ in (await rounds.select(tx, _UNFINISHED, player_id))[:_MAX_SKIPPED]:
        await reminders.go_on_without(tx, round_, player_id, State.SKIPPED, by_id=None)


async def _excuse_sheets(tx: Transaction, character_ids: Sequence[int]) -> None:
    for round_ in await rounds.needing(tx, character_ids):
        participant = next(each for each in round_.at_stake if each.character_id in character_ids)
        if participant.player_id:
            await excusing.let_off(tx, round_, participant.player_id, by_id=tx.by_id)


async def _call_off_duels(tx: Transaction, game_id: int, counter_ids: Sequence[int]) -> None:
    """Cancel the challenges whose attacker has fallen or been removed, which can deal no blow."""
    where = "game_id = ? AND status = 'open' AND +kind IN ('challenge', 'sealed_throw')"
    for duel in await rounds.select(tx, where, game_id):
        attacker = duel.participants[0]
        if duel.kind == "sealed_throw" and any(
            it.counter_id in counter_ids for it in duel.participants
        ):
            tx.mark_stale(duel.id)  # which says what a hit would move
        if attacker.counter_id in counter_ids and not any(
            each.stands for each in await counters.by_ids(tx, [attacker.counter_id])
        ):
            await reminders.call_off(tx, duel, by_id=None, fallen=attacker.name)


async def _rename_dangers(tx: Transaction, game_id: int, counter_ids: Sequence[int]) -> None:
    where = "game_id = ? AND status = 'open' AND +danger_id IN ?"
    tx.mark_stale(*(each.id for each in await rounds.select(tx, where, game_id, counter_ids)))


async def _follow_move(tx: Transaction, move: events.PlaceMoved) -> None:
    """Have the rounds that moved follow their new game's pause, absences and sheets."""
    source, game = await games.by_id(tx, move.from_id), await games.by_id(tx, move.game_id)
    moved: list[Round] = await rounds.select(tx, "id IN ?", move.subject_ids)
    await pausing.follow(tx, game, moved)
    differing = set(source.away) ^ set(game.away)
    tx.mark_stale(*(each.id for each in moved if differing.intersection(each.player_ids)))
    await roster.refresh_characters(
        tx, game.guild_id, (id_ for each in moved for id_ in each.player_ids)
    )


# Rounds go first, so that nobody who has gone is asked again. Clocks go last, since the others
# may start one, and compare what they show with how their clocks stood.
OPEN_THINGS = (on, assists.on, gear.on, driver.on, pending_forms.on, counters.on, pausing.on)
