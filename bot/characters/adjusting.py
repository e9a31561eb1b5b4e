"""Changing strain or points by hand, for one character or for a party."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any, TypedDict

from bot import ledger
from bot.characters import rights, roster
from bot.characters.sheet import Character
from bot.core import outbox, pending_forms, text
from bot.core.errors import UserError
from bot.core.messages import MessageKind
from bot.core.transaction import Actor, Person, Transaction
from bot.games import contexts, members, parties, permissions
from bot.games.parties import PartyForm
from bot.i18n import N_
from bot.ledger import Cause, Change, Entry, Move, Operation, Tally

CHANGES_SHOWN = 5

_ONLY_A_GM: dict[Tally, str] = {
    "strain": N_("Only a GM can change a party's strain. Leave out `party` to change your own."),
    "points": N_("Only a GM can change a party's points. Leave out `party` to change your own."),
}


@dataclass(frozen=True)
class Adjustment:
    operation: Operation
    amount: int
    reason: str


class Adjusted(TypedDict):
    """The announcement of a change by hand."""

    by_id: int
    reason: str
    changes: list[Change]
    strain_alert: int | None
    told: list[int]


@dataclass(frozen=True)
class OpenSheet:
    character: Character
    latest: list[Entry]
    strain_alert: int | None
    names: Mapping[int, str]  # of those who made the entries


async def open_sheet(tx: Transaction, actor: Actor, name: str | None) -> OpenSheet:
    character = await roster.acting(tx, actor, name)
    # A reason stays in the channel where it was given, which may be a private one.
    latest = [
        each if each.channel_id == actor.channel_id else replace(each, reason="")
        for each in await ledger.latest(tx, character.account("strain"), CHANGES_SHOWN)
    ]
    alert = (await contexts.of(tx, actor)).settings.strain_alert
    authors = await contexts.names_of(tx, actor.guild_id, (each.by_id for each in latest))
    return OpenSheet(character, latest, alert, authors)


def adjustment(add: int | None, remove: int | None, set_to: int | None, reason: str) -> Adjustment:
    amounts = {Operation.ADD: add, Operation.REMOVE: remove, Operation.SET: set_to}
    given = [(operation, amount) for operation, amount in amounts.items() if amount is not None]
    if len(given) != 1:
        raise UserError(
            "Give exactly one of `add`, `remove` and `set`. `/game status` shows how things stand."
        )
    return Adjustment(*given[0], text.within(text.NOTE_LIMIT, N_("A reason"), reason))


async def adjust(
    tx: Transaction, actor: Actor, tally: Tally, name: str | None, change: Adjustment
) -> None:
    await _apply(tx, actor, tally, [await rights.changeable(tx, actor, name)], change)


async def begin_for_party(
    tx: Transaction, actor: Actor, tally: Tally, change: Adjustment
) -> PartyForm:
    """The form that asks a GM whom to adjust. The adjustment is kept until it comes back."""
    permissions.require_gm(await contexts.of(tx, actor), _ONLY_A_GM[tally])
    return await parties.form(tx, actor, asdict(change), whole=True)


async def adjust_party(
    tx: Transaction, actor: Actor, tally: Tally, form_id: int, party: Sequence[Person]
) -> None:
    permissions.require_gm(await contexts.of(tx, actor), _ONLY_A_GM[tally])
    kept = await pending_forms.take(tx, actor, form_id)
    change = Adjustment(Operation(kept["operation"]), kept["amount"], kept["reason"])
    await _apply(tx, actor, tally, await rights.of_party(tx, actor, party), change)


async def _apply(
    tx: Transaction, actor: Actor, tally: Tally, characters: list[Character], change: Adjustment
) -> None:
    for each in characters:
        if tally == "points" and not each.total_points:
            raise UserError(
                "{name} has no points. Give them a total with `/character edit`.", name=each.name
            )
    given: dict[str, Any] = vars(change) | {"channel_id": actor.channel_id, "by_id": actor.id}
    moves = (Move(each.account(tally), cause=Cause.BY_HAND, **given) for each in characters)
    changes = await ledger.record(tx, *moves)
    await contexts.note_names(tx, actor)
    game, readers = (await contexts.of(tx, actor)).game, [each.player_id for each in characters]
    if tally == "strain":
        readers += (gm for each in changes for gm in game.to_warn(each["before"], each["after"]))
    told = outbox.people(await members.reachable(tx, actor, readers), but=[actor.id])
    alert = game.settings.strain_alert
    facts = Adjusted(
        by_id=actor.id, reason=change.reason, changes=changes, strain_alert=alert, told=told
    )
    outbox.announce(tx, MessageKind(tally), actor, facts, pings=told)
