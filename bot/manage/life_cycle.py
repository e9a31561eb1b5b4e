"""What each event means for open rounds, and the list of everything that listens to events."""

from collections.abc import Sequence
from dataclasses import replace
from typing import assert_never

from bot.characters import roster
from bot.core import events, outbox, pending_forms
from bot.core.messages import MessageKind
from bot.core.transaction import Transaction
from bot.counters import counters
from bot.digits import calls as digits_calls
from bot.digits import challenges, fight_rounds, fights, sealed
from bot.games import games
from bot.manage import pausing
from bot.rounds import again, driver, rounds
from bot.rounds.model import KINDS, Round, State
from bot.waiting import excusing, reminders
from bot.wid import assists, gear
from bot.wid import calls as wid_calls

# Rounds to one piece of a forgetting, which goes on while any is left.
_MAX_SKIPPED = 10
# Every kind of round.
_RULES = (challenges.RULES, sealed.RULES, digits_calls.RULES, fight_rounds.RULES, wid_calls.RULES)
KINDS.update((rules.card, rules) for rules in _RULES)
_OUTLASTING = ", ".join(f"'{name}'" for name, rules in KINDS.items() if rules.outlasts_answers)
# SQL for the open rounds in which player ?1 may yet answer, or has a throw still to be met.
UNFINISHED = f"""SELECT id FROM participants JOIN rounds ON id = round_id
    WHERE player_id = ?1 AND +status = 'open'
      AND (+state IN ('awaited', 'passed', 'assisted', 'no_foe', 'down')
           OR +kind IN ({_OUTLASTING}) AND +state = 'answered')"""


async def on(tx: Transaction, event: events.Event) -> None:  # noqa: C901  (a case for each event)
    match event:
        case events.GameEnded(game_id):
            for round_ in await rounds.open_in(tx, game_id):
                await driver.drop(tx, round_)
        case events.PauseChanged(game_id):
            game = await games.by_id(tx, game_id)
            await pausing.follow(tx, game, await rounds.open_in(tx, game_id))
        case events.PlayerLeft(game_id, player_id):
            await _excuse(tx, game_id, player_id)
            await fights.review_all(tx, game_id, [player_id])
        case events.PlayerForgotten(player_id):
            await _skip(tx, player_id)
        case events.SheetsDeleted(ids):
            await _excuse_sheets(tx, ids, await rounds.needing(tx, ids))
        case events.SheetsHandedOver(ids):
            needing = await rounds.needing(tx, ids)
            await _excuse_sheets(tx, ids, [it for it in needing if it.rules.fixes_characters])
        case events.CharacterChoiceChanged(guild_id, player_ids):
            await wid_calls.follow_choice(tx, guild_id, player_ids)
            await fights.review_all(tx, guild_id, player_ids)
        case events.SheetsOrCountersChanged():
            await driver.follow_change(tx, event)
            await fights.follow_change(tx, event)
        case events.PlaceLost(guild_id, place_id):
            await reminders.lose_place(tx, guild_id, place_id)
        case events.PlaceMoved():
            await _follow_move(tx, event)
        case events.PlayerExcused() | events.SheetsReturned():
            pass  # the first comes from a round, and the second with a change of choice
        case _:
            assert_never(event)


async def _excuse(tx: Transaction, game_id: int, player_id: int) -> None:
    where = f"id IN ({UNFINISHED}) AND +game_id = ?2"
    for round_ in await rounds.select(tx, where, player_id, game_id):
        await excusing.let_off(tx, round_, player_id, by_id=tx.by_id)


async def _skip(tx: Transaction, player_id: int) -> None:
    await outbox.close_dms(tx, player_id, MessageKind.CLOSED_PAD)
    for round_ in (await rounds.select(tx, f"id IN ({UNFINISHED})", player_id))[:_MAX_SKIPPED]:
        await driver.go_on_without(tx, round_, player_id, State.SKIPPED, by_id=None)


async def _excuse_sheets(
    tx: Transaction, character_ids: Sequence[int], needing: Sequence[Round]
) -> None:
    for round_ in needing:
        for each in (it for it in round_.at_stake if it.character_id in character_ids):
            now = await rounds.current(tx, round_)
            if now.is_open and each.companion:
                await driver.advance(tx, now, [replace(each, state=State.EXCUSED)])
            elif now.is_open and each.player_id:
                await excusing.let_off(tx, now, each.player_id, by_id=tx.by_id)


async def _follow_move(tx: Transaction, move: events.PlaceMoved) -> None:
    """Have the rounds that moved follow their new game's pause, absences and sheets."""
    source, game = await games.by_id(tx, move.from_id), await games.by_id(tx, move.game_id)
    moved: list[Round] = await rounds.select(tx, "id IN ?", move.subject_ids)
    await pausing.follow(tx, game, moved)
    differing = set(source.away) ^ set(game.away)
    tx.mark_stale(*(each.id for each in moved if differing.intersection(each.player_ids)))
    await roster.choice_changed(tx, game.guild_id, (id_ for it in moved for id_ in it.player_ids))


# Rounds go first, so that nobody who has gone is asked again. Clocks go last, since the others
# may start one, and compare what they show with how their clocks stood.
OPEN_THINGS = (on, assists.on, gear.on, again.on, pending_forms.on, counters.on, pausing.on)
