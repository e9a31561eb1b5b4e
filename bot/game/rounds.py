"""A round is one call to a party. Each ends in a summary, whose Again begins the next."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from bot.game import calling, outbox, prompts
from bot.game.characters import roster
from bot.game.characters.sheet import Character
from bot.game.counters import counter as counters
from bot.game.counters.counter import Counter
from bot.game.games import game as games
from bot.game.owed import Kind
from bot.game.prompts import Prompt, Status
from bot.game.refusal import Refusal
from bot.game.turn import Actor, Person, Turn


@dataclass(frozen=True)
class Totals:
    sheets: dict[int | None, Character]  # by id
    counters: list[Counter]
    strain_alert: int | None
    read_at: int
    superseded: bool  # whether a void has reopened the call since


async def sum_up(turn: Turn, call: Prompt, kind: Kind) -> None:
    """End a call, and ping its caller with the summary, a card that knows which ending it is."""
    call = await prompts.end(turn, call, Status.DONE, dms=False)
    game = await games.by_id(turn, call.game_id)
    outbox.post_card(turn, kind, call, pings=game.on_behalf_of(call.caller_id), facts=call.endings)


async def totals(
    turn: Turn,
    call: Prompt,
    ending: int | None,
    character_ids: Iterable[int | None],
    counter_ids: Sequence[int] = (),
) -> Totals:
    """What the summary of one of a call's endings shows beside its results.

    The counters are the call's own, and then its table's others that stand.
    """
    game = await games.by_id(turn, call.game_id)
    standing = [
        each
        for each in await counters.of_game(turn, game.id)
        if each.stands and each.is_at_table(game, call)
    ]
    shown = dict.fromkeys([*await counters.by_ids(turn, counter_ids), *standing])
    return Totals(
        sheets=await roster.by_ids(turn, character_ids),
        counters=[each for each in shown if each.shows_in(call.channel_id)],
        strain_alert=game.settings.strain_alert,
        read_at=turn.now,
        superseded=call.is_open or (ending or 0) != call.endings,
    )


async def go_again(
    turn: Turn, actor: Actor, call_id: int, summary: Kind, command: str
) -> tuple[Prompt, list[Person]]:
    """The round that Again carries on, and who is in the next. `command` starts one afresh."""
    last = await prompts.clicked(turn, call_id, actor.guild_id)
    await calling.require_sequel_rights(turn, actor, last, command)
    if last.is_open:
        raise Refusal(f"#{last.number} is open again. Its next summary will have Again.")
    if sequel := await prompts.by_id(turn, last.sequel_id):
        raise Refusal(f"This round has already gone on as #{sequel.number}, and Again works once.")
    party = await _able(turn, actor, await prompts.by_id(turn, last.origin_id) or last)
    if not party:
        raise Refusal(
            f"Everyone in this round is down, away or gone. Call others with `{command}`."
        )
    turn.touched(last.id, kind=summary)
    return last, party


async def _able(turn: Turn, actor: Actor, first: Prompt) -> list[Person]:
    """The first round's party, so that whoever was left out for a while comes back."""
    game = await games.by_id(turn, first.game_id)
    playing = await roster.cast(turn, actor, first.player_ids)
    down = {player_id for player_id, character in playing.items() if character.is_down}
    return [
        Person(seat.player_id, seat.nickname)
        for seat in first.seats
        if seat.player_id and game.is_present(seat.player_id) and seat.player_id not in down
    ]
