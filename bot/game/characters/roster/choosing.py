"""A player's choice of whom they play, and the open calls that follow it."""

from collections.abc import Iterable

from bot.game import prompts
from bot.game.characters.roster.finding import by_id, by_ids
from bot.game.characters.roster.playing import (
    cast,
    game_at,
    in_play,
    may_act_in,
    own,
)
from bot.game.characters.sheet import Character
from bot.game.games import game as games
from bot.game.games import members
from bot.game.prompts import Prompt
from bot.game.refusal import Refusal
from bot.game.turn import Actor, Turn


async def put_in_use(
    turn: Turn, actor: Actor, *characters: Character, everywhere: bool = False
) -> None:
    where = {
        "place_id": actor.guild_id if everywhere else actor.channel_id,
        "home_id": None if everywhere else actor.home_id,
        "is_default": everywhere,
    }
    await turn.db.insert(
        "in_use",
        *(where | {"player_id": each.player_id, "character_id": each.id} for each in characters),
        then="ON CONFLICT DO UPDATE SET character_id = excluded.character_id",
    )


async def use(
    turn: Turn, actor: Actor, name: str, *, everywhere: bool
) -> tuple[Character, Character]:
    """Return the character chosen and who now plays here: a channel's choice outranks a default."""
    character = await choose(turn, actor, await own(turn, actor, name), everywhere=everywhere)
    return character, (await in_play(turn, actor, [actor.id]))[actor.id]


async def choose(
    turn: Turn, actor: Actor, character: Character, *, everywhere: bool = False
) -> Character:
    """A player's own choice of whom they play. For a place, it brings the sheet into its game."""
    await put_in_use(turn, actor, character, everywhere=everywhere)
    await turn.db.update("characters", character.id, given=0)
    if not everywhere:
        await members.bring_in(turn, await game_at(turn, actor), actor.home_id, [character])
    await recast(turn, actor.guild_id, [actor.id])
    return await by_id(turn, character.id) or character


async def answer(turn: Turn, actor: Actor, character_id: int) -> Character:
    """Take a player's answer to `WhichCharacter`."""
    character = await by_id(turn, character_id)
    if character is None or character.guild_id != actor.guild_id:
        raise Refusal("That character has been deleted. Try again, and choose another.")
    return await choose(turn, actor, await own(turn, actor, character.name))


async def recast(turn: Turn, guild_id: int, player_ids: Iterable[int]) -> None:
    """Have the WiD calls that await these players name whom each now plays."""
    games.changed(turn)
    theirs = set(player_ids)
    waiting = """id IN (SELECT prompt_id FROM seats
                        WHERE player_id IN ?
                          AND state IN ('awaited', 'passed', 'assisted'))
                 AND +status = 'open' AND +kind = 'call' AND +guild_id = ?"""
    for call in await prompts.select(turn, waiting, list(theirs), guild_id):
        playing = await _still_seated(turn, call)
        playing |= await cast(turn, call, theirs.intersection(call.player_ids))
        seats = [
            seat.taken_by(playing.get(seat.player_id or 0))
            for seat in call.seats
            if seat.player_id in theirs and seat.may_answer
        ]
        if changed := [seat for seat in seats if seat not in call.seats]:
            await prompts.redraw(turn, await prompts.reseat(turn, call, changed))


async def _still_seated(turn: Turn, call: Prompt) -> dict[int, Character]:
    """The sheets that a call names and that may still answer it, for want of a clearer choice."""
    game = await game_at(turn, call)
    named = await by_ids(turn, (seat.character_id for seat in call.seats))
    return {
        sheet.player_id: sheet
        for seat in call.seats
        if (sheet := named.get(seat.character_id))
        and seat.player_id == sheet.player_id
        and may_act_in(game, sheet)
    }
