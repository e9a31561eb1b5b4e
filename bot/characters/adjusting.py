"""Changing strain or points by hand, for one character or for a party."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Literal, TypedDict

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
from bot.ledger import Cause, Entry, Operation, Shift, Toll

CHANGES_SHOWN = 5

Tally = Literal["strain", "points"]  # what an adjustment changes
_ONLY_A_GM: dict[Tally, str] = {
    "strain": N_("Only a GM can change a party's strain. Leave out `party` to change your own."),
    "points": N_("Only a GM can change a party's points. Leave out `party` to change your own."),
}


@dataclass(frozen=True)
class Adjustment:
    operation: Operation
    amount: int
    reason: str


class StrainChange(TypedDict):
    by_id: int
    reason: str
    shifts: list[Shift]
    strain_alert: int | None
    told: list[int]


@dataclass(frozen=True)
class OpenSheet:
    character: Character
    latest: list[Entry]
    strain_alert: int | None
    names: Mapping[int, str] = field(default_factory=dict)  # of those who made the entries


async def open_sheet(tx: Transaction, actor: Actor, name: str | None) -> OpenSheet:
    character = await roster.acting(tx, actor, name)
    # A reason stays in the channel where it was given, which may be a private one.
    latest = [
        each if each.channel_id == actor.channel_id else replace(each, reason="")
        for each in await ledger.latest(tx, character, CHANGES_SHOWN)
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


async def adjust_strain(
    tx: Transaction, actor: Actor, name: str | None, change: Adjustment
) -> None:
    await _apply_strain(tx, actor, [await rights.changeable(tx, actor, name)], change)


async def begin_strain_for_party(tx: Transaction, actor: Actor, change: Adjustment) -> PartyForm:
    return await party_form(tx, actor, change, "strain")


async def adjust_party_strain(
    tx: Transaction, actor: Actor, form_id: int, party: Sequence[Person]
) -> None:
    change = await pending_adjustment(tx, actor, form_id, "strain")
    await _apply_strain(tx, actor, await rights.of_party(tx, actor, party), change)


async def party_form(tx: Transaction, actor: Actor, change: Adjustment, tally: Tally) -> PartyForm:
    """The form that asks a GM whom to adjust. The adjustment is kept until it comes back."""
    await _require_gm(tx, actor, tally)
    return await parties.form(tx, actor, asdict(change), whole=True)


async def pending_adjustment(
    tx: Transaction, actor: Actor, form_id: int, tally: Tally
) -> Adjustment:
    """The adjustment that a party's form was opened for, if its sender is still a GM."""
    await _require_gm(tx, actor, tally)
    options = await pending_forms.take(tx, actor, form_id)
    return Adjustment(Operation(options["operation"]), options["amount"], options["reason"])


async def _require_gm(tx: Transaction, actor: Actor, tally: Tally) -> None:
    permissions.require_gm(await contexts.of(tx, actor), _ONLY_A_GM[tally])


def entry(
    tx: Transaction, actor: Actor, character: Character, change: Adjustment, cause: Cause
) -> Entry:
    return Entry(
        character_id=character.id,
        operation=change.operation,
        amount=change.amount,
        delta=change.operation.applied(character.strain, change.amount) - character.strain,
        cause=cause,
        reason=change.reason,
        channel_id=actor.channel_id,
        by_id=actor.id,
        created_at=tx.now,
    )


async def _apply_strain(
    tx: Transaction, actor: Actor, characters: list[Character], change: Adjustment
) -> None:
    game = (await contexts.of(tx, actor)).game
    entries = {each: entry(tx, actor, each, change, Cause.BY_HAND) for each in characters}
    await ledger.record(tx, *entries.values())
    await contexts.note_names(tx, actor)
    shifts = [ledger.shift(character, made.delta) for character, made in entries.items()]
    warned = [gm for each in shifts for gm in game.to_warn(each["before"], each["after"])]
    told = await members.reachable(tx, actor, [*(it.player_id for it in characters), *warned])
    facts = StrainChange(
        by_id=actor.id,
        reason=change.reason,
        shifts=shifts,
        strain_alert=game.settings.strain_alert,
        told=outbox.people(told, but=[actor.id]),
    )
    outbox.announce(tx, MessageKind.STRAIN, actor, facts, pings=facts["told"])


class PointsChange(TypedDict):
    by_id: int
    reason: str
    tolls: dict[str, Toll]  # by the character's name
    told: list[int]


async def adjust_points(
    tx: Transaction, actor: Actor, name: str | None, change: Adjustment
) -> None:
    await _apply_points(tx, actor, [await rights.changeable(tx, actor, name)], change)


async def begin_points_for_party(tx: Transaction, actor: Actor, change: Adjustment) -> PartyForm:
    return await party_form(tx, actor, change, "points")


async def adjust_party_points(
    tx: Transaction, actor: Actor, form_id: int, party: Sequence[Person]
) -> None:
    change = await pending_adjustment(tx, actor, form_id, "points")
    await _apply_points(tx, actor, await rights.of_party(tx, actor, party), change)


async def _apply_points(
    tx: Transaction, actor: Actor, characters: list[Character], change: Adjustment
) -> None:
    tolls = {}
    for each in characters:
        if not each.total_points:
            raise UserError(
                "{name} has no points. Give them a total with `/digits character`.", name=each.name
            )
        after = await ledger.move_points(tx, "characters", each, change.operation, change.amount)
        tolls[each.name] = ledger.toll("characters", each, after)
    players = outbox.people((each.player_id for each in characters), but=[actor.id])
    told = await members.reachable(tx, actor, players)
    facts = PointsChange(by_id=actor.id, reason=change.reason, tolls=tolls, told=told)
    outbox.announce(tx, MessageKind.POINTS, actor, facts, pings=told)
