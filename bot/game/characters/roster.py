"""Finding characters: by name, by player, and the one who acts."""

import json
from collections.abc import Iterable
from typing import Protocol

from bot.game import permissions, scopes, text
from bot.game.characters.sheet import Character
from bot.game.characters.stored import COLUMNS, who_plays
from bot.game.outbox import Place
from bot.game.refusal import Mention, Refusal
from bot.game.turn import Actor, Turn


class Venue(Place, Protocol):
    @property
    def home_id(self) -> int: ...


class WhichCharacter(Refusal):
    """The player has several characters and has not said who plays here."""

    def __init__(self, characters: list[Character]) -> None:
        super().__init__(
            "Which character? You have {names}. "
            "Pick one for this channel with `/character use`, and try again.",
            names=text.shortened(", ".join(each.name for each in characters), 300),
        )
        self.characters = characters


async def _select(turn: Turn, where: str, *values: object) -> list[Character]:
    rows = await turn.db.all(f"SELECT {COLUMNS.selected()} FROM characters WHERE {where}", *values)
    return [COLUMNS.read(row) for row in rows]


async def by_id(turn: Turn, character_id: int | None) -> Character | None:
    return next(iter(await _select(turn, "id = ?", character_id)), None)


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


async def in_play(turn: Turn, venue: Venue, player_ids: Iterable[int]) -> dict[int, Character]:
    """Who each player plays here. Anyone without one clear character is left out."""
    rows = await turn.db.all(
        f"""SELECT {COLUMNS.selected()} FROM json_each(?4) AS player
            JOIN characters ON characters.id = {who_plays("player.value")}""",
        venue.guild_id,
        venue.channel_id,
        venue.home_id,
        json.dumps(list(player_ids)),
    )
    return {row["player_id"]: COLUMNS.read(row) for row in rows}


async def acting(turn: Turn, actor: Actor, name: str | None) -> Character:
    """The character named, else the one the actor plays here. It never guesses."""
    if name is not None:
        return await named(turn, actor.guild_id, name)
    if character := (await scopes.of(turn, actor)).playing:
        return character
    if several := await listed(turn, actor.guild_id, actor.id):
        raise WhichCharacter(several)
    raise Refusal("You have no character in this server yet. Make one with `/character create`.")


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


async def _played_in(turn: Turn, home_id: int, character_ids: list[int]) -> set[int]:
    # A roll made for the absent does not count, or a call would win any moderator any sheet.
    rows = await turn.db.all(
        """SELECT value FROM json_each(?1)
           WHERE EXISTS (SELECT 1 FROM in_use WHERE character_id = value AND home_id = ?2)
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
    character = await own(turn, actor, name)
    await put_in_use(turn, actor, character, everywhere=everywhere)
    return character, (await in_play(turn, actor, [actor.id]))[actor.id]
