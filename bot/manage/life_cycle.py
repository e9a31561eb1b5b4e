"""What each event means for open rounds, and the list of everything that listens to events."""

from collections.abc import Sequence
from typing import assert_never

from bot.characters import roster
from bot.core import events, outbox, pending_forms
from bot.core.messages import Kind
from bot.core.transaction import Turn
from bot.counters import counters
from bot.digits import call_throws, fight_rounds
from bot.games import games
from bot.manage import pausing
from bot.rounds import driver, rounds
from bot.rounds.model import Prompt, SeatState
from bot.waiting import excusing, reminders
from bot.wid import assists, gear

# Prompts to one piece of a forgetting, which goes on while any is left.
_MOST_SKIPPED = 10
_UNFINISHED = f"id IN ({rounds.UNFINISHED})"


async def on(turn: Turn, event: events.Event) -> None:
    match event:
        case events.GameEnded(game_id):
            await _drop_all(turn, game_id)
        case events.PauseChanged(game_id):
            game = await games.by_id(turn, game_id)
            await pausing.follow(turn, game, await rounds.open_in(turn, game_id))
        case events.PlayerLeft(game_id, player_id):
            await _excuse(turn, game_id, player_id)
        case events.PlayerForgotten(player_id):
            await _skip(turn, player_id)
        case events.SheetsDeleted(ids):
            await _excuse_sheets(turn, ids)
        case events.CountersChanged(game_id, ids):
            await _call_off_duels(turn, game_id, ids)
            await call_throws.review(turn, game_id, ids)
            await fight_rounds.review(turn, game_id, ids)
            await _rename_dangers(turn, game_id, ids)
        case events.PlaceLost(guild_id, place_id):
            await reminders.lose_channel(turn, place_id)
            await reminders.lose_home(turn, guild_id, place_id)
        case events.PlaceMoved():
            await _follow_move(turn, event)
        case events.PlayerExcused() | events.SheetsHandedOver() | events.SheetsReturned():
            pass  # the first comes from a call, and `roster.recast` seats each new sheet
        case _:
            assert_never(event)


async def _drop_all(turn: Turn, game_id: int) -> None:
    for prompt in await rounds.open_in(turn, game_id):
        await reminders.drop(turn, prompt)


async def _excuse(turn: Turn, game_id: int, player_id: int) -> None:
    for prompt in await rounds.select(turn, f"{_UNFINISHED} AND +game_id = ?2", player_id, game_id):
        await excusing.let_off(turn, prompt, player_id, by_id=turn.by_id)


async def _skip(turn: Turn, player_id: int) -> None:
    await outbox.close_dms(turn, player_id, Kind.CLOSED_PAD)
    for prompt in (await rounds.select(turn, _UNFINISHED, player_id))[:_MOST_SKIPPED]:
        await reminders.go_on_without(turn, prompt, player_id, SeatState.SKIPPED, by_id=None)


async def _excuse_sheets(turn: Turn, character_ids: Sequence[int]) -> None:
    for prompt in await rounds.needing(turn, character_ids):
        seat = next(each for each in prompt.at_stake if each.character_id in character_ids)
        if seat.player_id:
            await excusing.let_off(turn, prompt, seat.player_id, by_id=turn.by_id)


async def _call_off_duels(turn: Turn, game_id: int, counter_ids: Sequence[int]) -> None:
    """Cancel the challenges whose attacker has fallen or been removed, which can deal no blow."""
    where = "game_id = ? AND status = 'open' AND +kind IN ('challenge', 'sealed_throw')"
    for duel in await rounds.select(turn, where, game_id):
        attacker = duel.seats[0]
        if duel.kind == "sealed_throw" and any(it.counter_id in counter_ids for it in duel.seats):
            turn.touched(duel.id)  # which says what a hit would move
        if attacker.counter_id in counter_ids and not any(
            each.stands for each in await counters.by_ids(turn, [attacker.counter_id])
        ):
            await reminders.call_off(turn, duel, by_id=None, fallen=attacker.name)


async def _rename_dangers(turn: Turn, game_id: int, counter_ids: Sequence[int]) -> None:
    where = "game_id = ? AND status = 'open' AND +danger_id IN ?"
    turn.touched(*(each.id for each in await rounds.select(turn, where, game_id, counter_ids)))


async def _follow_move(turn: Turn, move: events.PlaceMoved) -> None:
    """Have the prompts that moved follow their new game's pause, absences and sheets."""
    source, game = await games.by_id(turn, move.from_id), await games.by_id(turn, move.game_id)
    moved: list[Prompt] = await rounds.select(turn, "id IN ?", move.subject_ids)
    await pausing.follow(turn, game, moved)
    differing = set(source.away) ^ set(game.away)
    turn.touched(*(each.id for each in moved if differing.intersection(each.player_ids)))
    await roster.recast(turn, game.guild_id, (id_ for each in moved for id_ in each.player_ids))


# Prompts go first, so that nobody who has gone is asked again. Clocks go last, since the others
# may start one, and compare what they show with how their clocks stood.
OPEN_THINGS = (on, assists.on, gear.on, driver.on, pending_forms.on, counters.on, pausing.on)
