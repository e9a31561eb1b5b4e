"""Finding a server's characters, and which of them a player plays in a channel."""

from collections.abc import Iterable, Sequence
from typing import Protocol

from bot.characters.sheet import COLUMNS, Character, who_plays
from bot.core import text
from bot.core.errors import Mention, UserError
from bot.core.events import CharacterChoiceChanged
from bot.core.outbox import Place
from bot.core.transaction import Actor, Person, Transaction
from bot.games import contexts, games, members, permissions
from bot.games.games import Game


async def _select(tx: Transaction, where: str, *values: object) -> list[Character]:
    rows = await tx.db.all(f"SELECT {COLUMNS.selected()} FROM characters WHERE {where}", *values)
    return [COLUMNS.read(row) for row in rows]


async def by_id(tx: Transaction, character_id: int | None) -> Character | None:
    return next(iter(await _select(tx, "id = ?", character_id)), None)


async def by_ids(
    tx: Transaction, character_ids: Iterable[int | None]
) -> dict[int | None, Character]:
    found = await _select(tx, "id IN ?", list(character_ids))
    return {each.id: each for each in found}


def _in(game: Game) -> str:
    """SQL for the sheets of the game ?1. The server's own has all of the server's."""
    if game.is_named:
        return "id IN (SELECT character_id FROM game_sheets WHERE game_id = ?1)"
    return "guild_id = ?1"


async def wounded_in(tx: Transaction, game: Game) -> list[Character]:
    return await _select(tx, f"{_in(game)} AND wounds <> '[]' ORDER BY +name_key", game.id)


async def all_of(tx: Transaction, game: Game) -> list[Character]:
    """A game's sheets by name, with any that it once had. They may be thousands: use a snapshot."""
    former = "id IN (SELECT character_id FROM former_sheets WHERE game_id = ?1)"
    sql = f"SELECT {COLUMNS.selected()} FROM characters WHERE {_in(game)} OR {former}"
    batches = tx.db.batches(f"{sql} ORDER BY name_key", game.id)
    return [COLUMNS.read(row) async for rows in batches for row in rows]


async def find(tx: Transaction, guild_id: int, name: str) -> Character | None:
    found = await _select(tx, "guild_id = ? AND name_key = ?", guild_id, text.key(name))
    return next(iter(found), None)


async def named(tx: Transaction, actor: Actor, name: str) -> Character:
    if character := await find(tx, actor.guild_id, name):
        return character
    raise UserError(
        "No character in this server is called “{name}”. `/character list` shows them all.",
        name=text.shortened(text.one_line(name)),
    )


async def listed(tx: Transaction, guild_id: int, player_id: int) -> list[Character]:
    """A player's characters, by name."""
    # The + keeps SQLite from walking the whole server's names to save itself a small sort.
    where = "player_id = ? AND guild_id = ? ORDER BY +name_key"
    return await _select(tx, where, player_id, guild_id)


async def page(
    tx: Transaction, actor: Actor, player_id: int, skip: int, most: int
) -> list[Character]:
    """Some of a player's characters or, for player 0, the server's."""
    if player_id:
        return (await listed(tx, actor.guild_id, player_id))[skip : skip + most]
    where = "guild_id = ? ORDER BY name_key LIMIT ? OFFSET ?"
    return await _select(tx, where, actor.guild_id, most, skip)


async def playable(tx: Transaction, guild_id: int, player_id: int) -> list[Character]:
    """A player's characters, without their companions."""
    return [each for each in await listed(tx, guild_id, player_id) if not each.companion]


async def suggest(tx: Transaction, actor: Actor, typed: str, *, own: bool) -> list[str]:
    """Names that contain what was typed, the actor's own first."""
    rows = await tx.db.all(
        """SELECT name, player_id = ?2 AS mine FROM characters
           WHERE guild_id = ?1 AND (player_id = ?2 OR NOT ?3) ORDER BY name_key""",
        actor.guild_id,
        actor.id,
        own,
    )
    mine = text.suggestions(typed, (row["name"] for row in rows if row["mine"]))
    others = text.suggestions(typed, (row["name"] for row in rows if not row["mine"]))
    return (mine + others)[: text.MAX_SUGGESTED]


class Location(Place, Protocol):
    @property
    def parent_id(self) -> int: ...


class WhichCharacter(UserError):
    """Asks who plays here: the player has several characters, or theirs is not in this game.

    `outsider` is the one that would have acted, had it been in the `game` of that name.
    """

    def __init__(
        self, characters: list[Character], *, outsider: Character | None = None, game: str = ""
    ) -> None:
        if outsider:
            super().__init__(
                "{name} isn't in {game} yet. `/character use` brings them in.",
                name=outsider.name,
                game=game,
            )
        else:
            super().__init__(
                "Which character? You have {names}. "
                "Pick one for this channel with `/character use`, and try again.",
                names=text.shortened(", ".join(each.name for each in characters), 300),
            )
        self.characters, self.outsider, self.game = characters, outsider, game


async def game_at(tx: Transaction, location: Location) -> Game:
    """The game that someone is acting in, or that a round belongs to."""
    if isinstance(location, Actor):
        return (await contexts.of(tx, location)).game
    return await games.by_id(tx, getattr(location, "game_id", location.guild_id))


async def in_play(
    tx: Transaction, location: Location, player_ids: Iterable[int]
) -> dict[int, Character]:
    """Who each player plays here. Anyone without one clear character is left out."""
    rows = await tx.db.all(
        f"""SELECT {COLUMNS.selected()} FROM json_each(?4) AS player
            JOIN characters ON characters.id = {who_plays("player.value", "?5")}""",
        location.guild_id,
        location.channel_id,
        location.parent_id,
        list(player_ids),
        (await game_at(tx, location)).id,
    )
    return {row["player_id"]: COLUMNS.read(row) for row in rows}


async def playing_in_game(
    tx: Transaction, location: Location, player_ids: Iterable[int]
) -> dict[int, Character]:
    """As `in_play`, less any sheet that its player has yet to bring into this game."""
    game, playing = await game_at(tx, location), await in_play(tx, location, player_ids)
    return {player_id: each for player_id, each in playing.items() if may_act_in(game, each)}


async def called(
    tx: Transaction, location: Location, party: Sequence[Person]
) -> dict[int, Character]:
    """As `playing_in_game`, but whoever is called as one of their characters has that one."""
    playing = await playing_in_game(tx, location, (each.id for each in party))
    return playing | await still_theirs(tx, location, {it.id: it.character_id for it in party})


async def still_theirs(
    tx: Transaction, location: Location, named: dict[int | None, int | None]
) -> dict[int, Character]:
    """Of the sheet that is `named` for each player, those that they can play in this game."""
    found = await by_ids(tx, named.values()) if any(named.values()) else {}
    own = (it for it in found.values() if named.get(it.player_id) == it.id and not it.companion)
    return {it.player_id: it for it in own if may_act_in(await game_at(tx, location), it)}


def may_act_in(game: Game, character: Character) -> bool:
    return not game.is_named or character.is_in(game.id)


async def require_in_game(
    tx: Transaction, actor: Actor, character: Character, *, named: bool = False
) -> None:
    """Ask before a sheet acts in a named game that it is not in. Unless `named`, offer others."""
    game = await game_at(tx, actor)
    if may_act_in(game, character):
        return
    if character.player_id != actor.id:
        raise UserError(
            "{name} isn't in {game}, and only {player} can bring them in, with `/character use`.",
            name=character.name,
            game=game.name,
            player=Mention(character.player_id),
        )
    choices = [character] if named else await playable(tx, actor.guild_id, actor.id)
    raise WhichCharacter(choices, outsider=character, game=game.name)


async def acting(tx: Transaction, actor: Actor, name: str | None) -> Character:
    """The character named, else the one the actor plays here. It never guesses."""
    if name is not None:
        return await named(tx, actor, name)
    if character := (await contexts.of(tx, actor)).playing:
        return character
    if several := await playable(tx, actor.guild_id, actor.id):
        raise WhichCharacter(several)
    if permissions.is_gm(await contexts.of(tx, actor)):
        raise UserError(
            "You have no character in this server yet. "
            "Name a player's in `character`, or make your own with `/character create`."
        )
    raise UserError("You have no character in this server yet. Make one with `/character create`.")


async def own(tx: Transaction, actor: Actor, name: str | None) -> Character:
    character = await acting(tx, actor, name)
    if character.player_id != actor.id:
        raise UserError(
            "{name} is {player}'s character. Choose one of your own.",
            name=character.name,
            player=Mention(character.player_id),
        )
    return character


async def put_in_use(
    tx: Transaction, actor: Actor, *characters: Character, everywhere: bool = False
) -> None:
    where = {
        "place_id": actor.guild_id if everywhere else actor.channel_id,
        "parent_id": None if everywhere else actor.parent_id,
        "is_default": everywhere,
    }
    played = (each for each in characters if not each.companion)
    await tx.db.insert(
        "in_use",
        *(where | {"player_id": each.player_id, "character_id": each.id} for each in played),
        then="ON CONFLICT DO UPDATE SET character_id = excluded.character_id",
    )


async def use(
    tx: Transaction, actor: Actor, name: str, *, everywhere: bool
) -> tuple[Character, Character]:
    """Return the character chosen and who now plays here: a channel's choice outranks a default."""
    character = await choose(tx, actor, await own(tx, actor, name), everywhere=everywhere)
    return character, (await in_play(tx, actor, [actor.id])).get(actor.id, character)


async def choose(
    tx: Transaction, actor: Actor, character: Character, *, everywhere: bool = False
) -> Character:
    """A player's own choice of whom they play. For a place, it brings the sheet into its game."""
    await put_in_use(tx, actor, character, everywhere=everywhere)
    await tx.db.update("characters", character.id, given=0)
    if not everywhere:
        await members.bring_in(tx, await game_at(tx, actor), actor.parent_id, [character])
    await choice_changed(tx, actor.guild_id, [actor.id])
    return await by_id(tx, character.id) or character


async def answer(tx: Transaction, actor: Actor, character_id: int) -> Character:
    """Take a player's answer to `WhichCharacter`."""
    character = await by_id(tx, character_id)
    if character is None or character.guild_id != actor.guild_id:
        raise UserError("That character has been deleted. Try again, and choose another.")
    return await choose(tx, actor, await own(tx, actor, character.name))


async def choice_changed(tx: Transaction, guild_id: int, player_ids: Iterable[int]) -> None:
    """Say that these players may now play other characters, for open calls to follow."""
    tx.clear_cache()
    await tx.emit(CharacterChoiceChanged(guild_id, sorted(set(player_ids))))
