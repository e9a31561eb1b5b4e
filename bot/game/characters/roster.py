"""Finding characters: by name, by player, and the one who acts."""

import json
from collections.abc import Iterable, Sequence
from typing import Protocol

from bot.game import permissions, prompts, scopes, text
from bot.game.characters.sheet import Character
from bot.game.characters.stored import COLUMNS, who_plays
from bot.game.games import game as games
from bot.game.games import members
from bot.game.games.game import Game
from bot.game.outbox import Place
from bot.game.refusal import Mention, Refusal
from bot.game.turn import Actor, Person, Turn


class Venue(Place, Protocol):
    @property
    def home_id(self) -> int: ...


class WhichCharacter(Refusal):
    """Asks who plays here: the player has several characters, or theirs is not in this game.

    `outsider` is the one that would have acted, had it been in the `game` of that name.
    """

    def __init__(
        self, characters: list[Character], *, outsider: Character | None = None, game: str = ""
    ) -> None:
        if outsider:
            asking = "{name} isn't in {game} yet. `/character use` brings them in."
            super().__init__(asking, name=outsider.name, game=game)
        else:
            super().__init__(
                "Which character? You have {names}. "
                "Pick one for this channel with `/character use`, and try again.",
                names=text.shortened(", ".join(each.name for each in characters), 300),
            )
        self.characters, self.outsider, self.game = characters, outsider, game


async def _select(turn: Turn, where: str, *values: object) -> list[Character]:
    rows = await turn.db.all(f"SELECT {COLUMNS.selected()} FROM characters WHERE {where}", *values)
    return [COLUMNS.read(row) for row in rows]


async def by_id(turn: Turn, character_id: int | None) -> Character | None:
    return next(iter(await _select(turn, "id = ?", character_id)), None)


async def by_ids(turn: Turn, character_ids: Iterable[int | None]) -> dict[int | None, Character]:
    found = await _select(
        turn, "id IN (SELECT value FROM json_each(?))", json.dumps(list(character_ids))
    )
    return {each.id: each for each in found}


async def of_game(turn: Turn, game: Game, *, wounded: bool = False) -> list[Character]:
    """A named game's sheets, or all of the server's for its own game."""
    theirs = "id IN (SELECT character_id FROM game_sheets WHERE game_id = ?1)"
    where = theirs if game.is_named else "guild_id = ?1"
    return await _select(
        turn, f"{where} AND (wounds <> '[]' OR NOT ?2) ORDER BY +name_key", game.id, wounded
    )


async def find(turn: Turn, guild_id: int, name: str) -> Character | None:
    found = await _select(turn, "guild_id = ? AND name_key = ?", guild_id, text.key(name))
    return next(iter(found), None)


async def named(turn: Turn, guild_id: int, name: str) -> Character:
    if character := await find(turn, guild_id, name):
        return character
    raise Refusal(
        "No character in this server is called “{name}”. `/character list` shows them all.",
        name=text.shortened(text.one_line(name)),
    )


async def listed(
    turn: Turn, guild_id: int, player_id: int | None = None, *, skip: int = 0, most: int = -1
) -> list[Character]:
    """The server's characters or one player's, by name."""
    if player_id is None:
        return await _select(
            turn, "guild_id = ? ORDER BY name_key LIMIT ? OFFSET ?", guild_id, most, skip
        )
    # The + keeps SQLite from walking the whole server's names to save itself a small sort.
    where = "player_id = ? AND guild_id = ? ORDER BY +name_key LIMIT ? OFFSET ?"
    return await _select(turn, where, player_id, guild_id, most, skip)


async def suggest(turn: Turn, actor: Actor, typed: str, *, own: bool) -> list[str]:
    """Names that contain what was typed, the actor's own first."""
    rows = await turn.db.all(
        """SELECT name, player_id = ?2 AS mine FROM characters
           WHERE guild_id = ?1 AND (player_id = ?2 OR NOT ?3) ORDER BY name_key""",
        actor.guild_id,
        actor.id,
        own,
    )
    mine = text.suggestions(typed, (row["name"] for row in rows if row["mine"]))
    others = text.suggestions(typed, (row["name"] for row in rows if not row["mine"]))
    return (mine + others)[: text.MOST_SUGGESTED]


async def game_at(turn: Turn, venue: Venue) -> Game:
    """The game that someone is acting in, or that a prompt belongs to."""
    if isinstance(venue, Actor):
        return (await scopes.of(turn, venue)).game
    return await games.by_id(turn, getattr(venue, "game_id", venue.guild_id))


async def in_play(turn: Turn, venue: Venue, player_ids: Iterable[int]) -> dict[int, Character]:
    """Who each player plays here. Anyone without one clear character is left out."""
    rows = await turn.db.all(
        f"""SELECT {COLUMNS.selected()} FROM json_each(?4) AS player
            JOIN characters ON characters.id = {who_plays("player.value", "?5")}""",
        venue.guild_id,
        venue.channel_id,
        venue.home_id,
        json.dumps(list(player_ids)),
        (await game_at(turn, venue)).id,
    )
    return {row["player_id"]: COLUMNS.read(row) for row in rows}


async def cast(turn: Turn, venue: Venue, player_ids: Iterable[int]) -> dict[int, Character]:
    """As `in_play`, less any sheet that its player has yet to bring into this game."""
    game, playing = await game_at(turn, venue), await in_play(turn, venue, player_ids)
    return {player_id: each for player_id, each in playing.items() if may_act_in(game, each)}


def may_act_in(game: Game, character: Character) -> bool:
    return not game.is_named or character.is_in(game.id)


async def require_in_game(
    turn: Turn, actor: Actor, character: Character, *, named: bool = False
) -> None:
    """Ask before a sheet acts in a named game that it is not in. Unless `named`, offer others."""
    game = await game_at(turn, actor)
    if may_act_in(game, character):
        return
    if character.player_id != actor.id:
        raise Refusal(
            "{name} isn't in {game}, and only {player} can bring them in, with `/character use`.",
            name=character.name,
            game=game.name,
            player=Mention(character.player_id),
        )
    choices = [character] if named else await listed(turn, actor.guild_id, actor.id)
    raise WhichCharacter(choices, outsider=character, game=game.name)


async def of_party(turn: Turn, actor: Actor, party: Sequence[Person]) -> list[Character]:
    """The sheet that each of a party plays here. The actor must have rights over them all."""
    playing = await cast(turn, actor, (person.id for person in party))
    if unclear := [person.id for person in party if person.id not in playing]:
        raise Refusal(
            "I can't tell who {players} would be playing here. Leave them out, "
            "or have them pick with `/character use`.",
            players=Mention.of(*unclear),
        )
    for character in playing.values():
        await require_rights(turn, actor, character)
    return [playing[person.id] for person in party]


async def acting(turn: Turn, actor: Actor, name: str | None) -> Character:
    """The character named, else the one the actor plays here. It never guesses."""
    if name is not None:
        return await named(turn, actor.guild_id, name)
    if character := (await scopes.of(turn, actor)).playing:
        return character
    if several := await listed(turn, actor.guild_id, actor.id):
        raise WhichCharacter(several)
    advice = "Make one with `/character create`."
    if permissions.is_gm(await scopes.of(turn, actor)):
        advice = "Name a player's in `character`, or make your own with `/character create`."
    raise Refusal(f"You have no character in this server yet. {advice}")


async def own(turn: Turn, actor: Actor, name: str | None) -> Character:
    character = await acting(turn, actor, name)
    if character.player_id != actor.id:
        raise Refusal(
            "{name} is {player}'s character. Choose one of your own.",
            name=character.name,
            player=Mention(character.player_id),
        )
    return character


async def changeable(turn: Turn, actor: Actor, name: str | None) -> Character:
    character = await acting(turn, actor, name)
    await require_rights(turn, actor, character)
    return character


async def require_rights(turn: Turn, actor: Actor, character: Character) -> None:
    if not await may_change(turn, actor, character):
        advice = "Ask them, or a GM of their game."
        if permissions.is_gm(await scopes.of(turn, actor)):
            advice += " To GM them, have them `/character use` it here."
        raise Refusal(
            f"{{name}} is {{player}}'s character. {advice}",
            name=character.name,
            player=Mention(character.player_id),
        )


async def may_change(turn: Turn, actor: Actor, character: Character) -> bool:
    return bool(await within_rights(turn, actor, [character]))


async def within_rights(turn: Turn, actor: Actor, characters: list[Character]) -> list[Character]:
    """Those of the characters that the actor may change."""
    scope = await scopes.of(turn, actor)
    in_doubt = [
        each.id
        for each in characters
        if permissions.may_change(scope, each, played_here=True)
        and not permissions.may_change(scope, each, played_here=False)
    ]
    here = await _played_in(turn, actor.home_id, in_doubt) if in_doubt else set()
    return [
        each
        for each in characters
        if permissions.may_change(scope, each, played_here=each.id in here)
    ]


async def beyond_disposal(turn: Turn, actor: Actor, characters: Sequence[Character]) -> set[int]:
    """The ids of the sheets that are played elsewhere, so not the actor's to delete or give."""
    scope = await scopes.of(turn, actor)
    rows = await turn.db.all(
        """SELECT value FROM json_each(?1) WHERE EXISTS (
               SELECT 1 FROM tests WHERE character_id = value AND +game_id = ?2 AND NOT absent)""",
        json.dumps([each.id for each in characters if each.named_game_ids]),
        actor.guild_id,
    )
    # Rolling brings a sheet into no game, and only in the server's own can it roll from outside.
    visited = {row["value"]: {actor.guild_id} for row in rows}
    return {
        each.id
        for each in characters
        if not permissions.may_dispose_of(scope, each, {*each.game_ids, *visited.get(each.id, ())})
    }


async def require_disposal(turn: Turn, actor: Actor, character: Character) -> None:
    if await beyond_disposal(turn, actor, [character]):
        raise Refusal(
            "{name} is also played outside this game, so only {player} or a GM of the whole server "
            "can delete them or hand them over. `/game edit remove_player` takes a player out.",
            name=character.name,
            player=Mention(character.player_id),
        )


async def deletable(turn: Turn, actor: Actor, name: str) -> Character:
    character = await changeable(turn, actor, name)
    await require_disposal(turn, actor, character)
    return character


async def _played_in(turn: Turn, home_id: int, character_ids: list[int]) -> set[int]:
    # A roll made for the absent does not count, or a call would win any moderator any sheet.
    rows = await turn.db.all(
        """SELECT value FROM json_each(?1)
           WHERE EXISTS (SELECT 1 FROM in_use WHERE character_id = value AND home_id = ?2)
              OR EXISTS (SELECT 1 FROM game_sheets WHERE character_id = value AND home_id = ?2)
              OR EXISTS (SELECT 1 FROM tests
                         WHERE character_id = value AND home_id = ?2 AND NOT absent)""",
        json.dumps(character_ids),
        home_id,
    )
    return {row["value"] for row in rows}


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
                        WHERE player_id IN (SELECT value FROM json_each(?))
                          AND state IN ('awaited', 'passed', 'assisted'))
                 AND +status = 'open' AND +kind = 'call' AND +guild_id = ?"""
    for call in await prompts.select(turn, waiting, json.dumps(list(theirs)), guild_id):
        playing = await cast(turn, call, theirs.intersection(call.player_ids))
        seats = [
            seat.taken_by(playing.get(seat.player_id or 0))
            for seat in call.seats
            if seat.player_id in theirs and seat.may_answer
        ]
        if changed := [seat for seat in seats if seat not in call.seats]:
            await prompts.redraw(turn, await prompts.reseat(turn, call, changed))
