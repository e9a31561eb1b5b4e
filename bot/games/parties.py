"""The form for picking players, and the parties that it remembers."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.core import pending_forms
from bot.core.transaction import Actor, Person, Transaction
from bot.games import contexts, members, permissions
from bot.games.contexts import Context

LARGEST = 10
_THE_GMS = 0  # in place of a caller's id: a place's GMs share one party


@dataclass(frozen=True)
class PartyForm:
    form_id: int
    last_party: list[int]
    quiet: bool = False


async def form(tx: Transaction, actor: Actor, options: object, *, whole: bool = False) -> PartyForm:
    """Keep a command's options while its form is open, and say whom the form opens with.

    `whole` is for what befalls every sheet, such as a rest, whether or not its player is away.
    """
    context = await contexts.of(tx, actor)
    form_id = await pending_forms.keep(tx, actor, options, game_id=context.game.id)
    party = await (_whole(tx, context) if whole else usual(tx, actor))
    return PartyForm(form_id, party, bool(context.game.quiet or not context.game.quiet_chosen))


async def remember(tx: Transaction, actor: Actor, party: Sequence[Person]) -> None:
    """Keep a party for the next form. Whoever was left out for being away keeps their place."""
    context = await contexts.of(tx, actor)
    caller_id = _THE_GMS if permissions.is_gm(context) else actor.id
    whose = {"channel_id": actor.channel_id, "caller_id": caller_id}
    away = [each for each in await _opening(tx, context) if each in context.game.away]
    await tx.db.write("DELETE FROM parties WHERE channel_id = ? AND caller_id = ?", *whose.values())
    rows = (
        whose | {"guild_id": actor.guild_id, "position": at, "player_id": player_id}
        for at, player_id in enumerate(dict.fromkeys([*(each.id for each in party), *away]))
    )
    await tx.db.insert("parties", *rows)


async def of_game(tx: Transaction, context: Context) -> list[int]:
    """The party of the context's game, as its actor is shown it."""
    gm_id = context.actor.id if permissions.is_gm(context) else None
    return await members.party(tx, context.game, gm_id=gm_id)


async def usual(tx: Transaction, actor: Actor) -> list[int]:
    context = await contexts.of(tx, actor)
    return [each for each in await _opening(tx, context) if context.game.is_present(each)][:LARGEST]


async def _whole(tx: Transaction, context: Context) -> list[int]:
    """Those of the game's party who have a sheet or, if they are too many, those last called."""
    with_sheets = await members.with_sheets(tx, context.game)
    party = [each for each in await of_game(tx, context) if each in with_sheets]
    if len(party) <= LARGEST:
        return party
    return [each for each in await _opening(tx, context) if each in party][:LARGEST]


async def _opening(tx: Transaction, context: Context) -> list[int]:
    """The party that a GM last called here, else the actor's own, else the game's if it fits."""
    actor = context.actor
    rows = await tx.db.all(
        """SELECT caller_id, player_id FROM parties WHERE channel_id = ? AND caller_id IN (?, ?)
           ORDER BY caller_id, position""",
        actor.channel_id,
        _THE_GMS,
        actor.id,
    )
    if rows:
        return [row["player_id"] for row in rows if row["caller_id"] == rows[0]["caller_id"]]
    party = await of_game(tx, context)
    return party if len(set(party) - set(context.game.away)) <= LARGEST else []
