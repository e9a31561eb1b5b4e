"""Which sheets someone may change, delete or hand over."""

from collections.abc import Sequence

from bot.characters.roster import acting, playing_in_game
from bot.characters.sheet import Character
from bot.core.errors import Mention, UserError
from bot.core.transaction import Actor, Person, Transaction
from bot.games import contexts, permissions

# A roll made for the absent does not count, or a call would win any moderator any sheet.
_PLAYED_IN = """SELECT value FROM json_each(?1)
    WHERE EXISTS (SELECT 1 FROM in_use WHERE character_id = value AND parent_id = ?2)
       OR EXISTS (SELECT 1 FROM game_sheets WHERE character_id = value AND parent_id = ?2)
       OR EXISTS (SELECT 1 FROM tests
                  WHERE character_id = value AND parent_id = ?2 AND NOT absent)"""


async def changeable(tx: Transaction, actor: Actor, name: str | None) -> Character:
    character = await acting(tx, actor, name)
    await require_rights(tx, actor, character)
    return character


async def of_party(tx: Transaction, actor: Actor, party: Sequence[Person]) -> list[Character]:
    """The sheet that each of a party plays here. The actor must have rights over them all."""
    playing = await playing_in_game(tx, actor, (person.id for person in party))
    if unclear := [person.id for person in party if person.id not in playing]:
        raise UserError(
            "I can't tell who {players} would be playing here. Leave them out, "
            "or have them pick with `/character use`.",
            players=Mention.of(*unclear),
        )
    for character in playing.values():
        await require_rights(tx, actor, character)
    return [playing[person.id] for person in party]


async def require_rights(tx: Transaction, actor: Actor, character: Character) -> None:
    if await within_rights(tx, actor, [character]):
        return
    whose = {"name": character.name, "player": Mention(character.player_id)}
    if permissions.is_gm(await contexts.of(tx, actor)):
        raise UserError(
            "{name} is {player}'s character. Ask them, or a GM of their game. "
            "To GM them, have them `/character use` it here.",
            **whose,
        )
    raise UserError("{name} is {player}'s character. Ask them, or a GM of their game.", **whose)


async def within_rights(
    tx: Transaction, actor: Actor, characters: list[Character]
) -> list[Character]:
    """Those of the characters that the actor may change."""
    context = await contexts.of(tx, actor)
    others = [
        each for each in characters if not permissions.may_change(context, each, played_here=False)
    ]
    in_doubt = [
        each.id for each in others if permissions.may_change(context, each, played_here=True)
    ]
    here = await tx.db.all(_PLAYED_IN, in_doubt, actor.parent_id) if in_doubt else []
    denied = {each.id for each in others} - {row["value"] for row in here}
    return [each for each in characters if each.id not in denied]


async def beyond_disposal(
    tx: Transaction, actor: Actor, characters: Sequence[Character]
) -> set[int]:
    """The ids of the sheets that are played elsewhere, so not the actor's to delete or give."""
    context = await contexts.of(tx, actor)
    rows = await tx.db.all(
        """SELECT value FROM json_each(?1) WHERE EXISTS (
               SELECT 1 FROM tests WHERE character_id = value AND +game_id = ?2 AND NOT absent)""",
        [each.id for each in characters if each.named_game_ids],
        actor.guild_id,
    )
    # Rolling brings a sheet into no game, and only in the server's own can it roll from outside.
    visited = {row["value"]: {actor.guild_id} for row in rows}
    played = ((each, {*each.game_ids, *visited.get(each.id, ())}) for each in characters)
    return {each.id for each, ids in played if not permissions.may_dispose_of(context, each, ids)}


async def require_disposal(tx: Transaction, actor: Actor, character: Character) -> None:
    if await beyond_disposal(tx, actor, [character]):
        raise UserError(
            "{name} is also played outside this game, so only {player} or a GM of the whole server "
            "can delete them or hand them over. `/game edit remove_player` takes a player out.",
            name=character.name,
            player=Mention(character.player_id),
        )
