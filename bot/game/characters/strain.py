"""Looking at strain and changing it by hand, for one character or a party."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import TypedDict

from bot.game import drafts, outbox, parties, scopes, servers, text
from bot.game.characters import ledger, roster
from bot.game.characters.ledger import Cause, Entry, Operation, Shift
from bot.game.characters.sheet import Character
from bot.game.owed import Kind
from bot.game.parties import PartyForm
from bot.game.refusal import Mention, Refusal
from bot.game.turn import Actor, Person, Turn

CHANGES_SHOWN = 5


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


async def open_sheet(turn: Turn, actor: Actor, name: str | None) -> OpenSheet:
    character = await roster.acting(turn, actor, name)
    # A reason stays in the channel where it was given, which may be a private one.
    latest = [
        each if each.channel_id == actor.channel_id else replace(each, reason="")
        for each in await ledger.latest(turn, character, CHANGES_SHOWN)
    ]
    return OpenSheet(character, latest, (await scopes.of(turn, actor)).settings.strain_alert)


def adjustment(add: int | None, remove: int | None, set_to: int | None, reason: str) -> Adjustment:
    amounts = {Operation.ADD: add, Operation.REMOVE: remove, Operation.SET: set_to}
    given = [(operation, amount) for operation, amount in amounts.items() if amount is not None]
    if len(given) != 1:
        raise Refusal(
            "Give exactly one of `add`, `remove` and `set`. To see strain, use `/character show`."
        )
    return Adjustment(*given[0], text.within(text.NOTE_LIMIT, "A reason", reason))


async def adjust(turn: Turn, actor: Actor, name: str | None, change: Adjustment) -> None:
    await _apply(turn, actor, [await roster.changeable(turn, actor, name)], change)


async def begin_for_party(turn: Turn, actor: Actor, change: Adjustment) -> PartyForm:
    await _require_gm(turn, actor)
    return await parties.form(turn, actor, asdict(change))


async def adjust_party(turn: Turn, actor: Actor, draft_id: int, party: Sequence[Person]) -> None:
    await _require_gm(turn, actor)
    options = await drafts.take(turn, actor, draft_id)
    playing = await roster.in_play(turn, actor, (person.id for person in party))
    if unclear := [person.id for person in party if person.id not in playing]:
        raise Refusal(
            "I can't tell who {players} would be playing here. Leave them out, "
            "or have them pick with `/character use`.",
            players=Mention.of(*unclear),
        )
    for character in playing.values():
        await roster.require_rights(turn, actor, character)
    change = Adjustment(Operation(options["operation"]), options["amount"], options["reason"])
    await _apply(turn, actor, [playing[person.id] for person in party], change)


async def _require_gm(turn: Turn, actor: Actor) -> None:
    if not await servers.is_gm(turn, actor, actor.home_id):
        raise Refusal(
            "Only a GM can change a party's strain. Leave out `party` to change your own."
        )


def entry(
    turn: Turn, actor: Actor, character: Character, change: Adjustment, cause: Cause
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
        created_at=turn.now,
    )


async def _apply(turn: Turn, actor: Actor, characters: list[Character], change: Adjustment) -> None:
    entries = {each: entry(turn, actor, each, change, Cause.BY_HAND) for each in characters}
    await ledger.record(turn, *entries.values())
    facts = StrainChange(
        by_id=actor.id,
        reason=change.reason,
        shifts=[ledger.shift(character, made.delta) for character, made in entries.items()],
        strain_alert=(await scopes.of(turn, actor)).settings.strain_alert,
        told=[each.player_id for each in characters if each.player_id != actor.id],
    )
    outbox.announce(turn, Kind.STRAIN, actor, facts, pings=facts["told"])
