"""Looking at strain and changing it by hand, for one character or a party."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Literal, TypedDict

from bot.game import drafts, names, outbox, parties, permissions, scopes, text
from bot.game.characters import ledger, roster
from bot.game.characters.ledger import Cause, Entry, Operation, Shift
from bot.game.characters.sheet import Character
from bot.game.games import members
from bot.game.owed import Kind
from bot.game.parties import PartyForm
from bot.game.refusal import Refusal
from bot.game.turn import Actor, Person, Turn
from bot.language import marked

CHANGES_SHOWN = 5

Tally = Literal["strain", "points"]  # what an adjustment changes
_ONLY_A_GM: dict[Tally, str] = {
    "strain": marked(
        "Only a GM can change a party's strain. Leave out `party` to change your own."
    ),
    "points": marked(
        "Only a GM can change a party's points. Leave out `party` to change your own."
    ),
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


async def open_sheet(turn: Turn, actor: Actor, name: str | None) -> OpenSheet:
    character = await roster.acting(turn, actor, name)
    # A reason stays in the channel where it was given, which may be a private one.
    latest = [
        each if each.channel_id == actor.channel_id else replace(each, reason="")
        for each in await ledger.latest(turn, character, CHANGES_SHOWN)
    ]
    alert = (await scopes.of(turn, actor)).settings.strain_alert
    authors = await names.of(turn, actor.guild_id, (each.by_id for each in latest))
    return OpenSheet(character, latest, alert, authors)


def adjustment(add: int | None, remove: int | None, set_to: int | None, reason: str) -> Adjustment:
    amounts = {Operation.ADD: add, Operation.REMOVE: remove, Operation.SET: set_to}
    given = [(operation, amount) for operation, amount in amounts.items() if amount is not None]
    if len(given) != 1:
        raise Refusal(
            "Give exactly one of `add`, `remove` and `set`. `/game status` shows how things stand."
        )
    return Adjustment(*given[0], text.within(text.NOTE_LIMIT, marked("A reason"), reason))


async def adjust(turn: Turn, actor: Actor, name: str | None, change: Adjustment) -> None:
    await _apply(turn, actor, [await roster.changeable(turn, actor, name)], change)


async def begin_for_party(turn: Turn, actor: Actor, change: Adjustment) -> PartyForm:
    return await party_form(turn, actor, change, "strain")


async def adjust_party(turn: Turn, actor: Actor, draft_id: int, party: Sequence[Person]) -> None:
    change = await drafted(turn, actor, draft_id, "strain")
    await _apply(turn, actor, await roster.of_party(turn, actor, party), change)


async def party_form(turn: Turn, actor: Actor, change: Adjustment, tally: Tally) -> PartyForm:
    """The form that asks a GM whom to adjust. The adjustment is kept until it comes back."""
    await _require_gm(turn, actor, tally)
    return await parties.form(turn, actor, asdict(change), whole=True)


async def drafted(turn: Turn, actor: Actor, draft_id: int, tally: Tally) -> Adjustment:
    """The adjustment that a party's form was opened for, if its sender is still a GM."""
    await _require_gm(turn, actor, tally)
    options = await drafts.take(turn, actor, draft_id)
    return Adjustment(Operation(options["operation"]), options["amount"], options["reason"])


async def _require_gm(turn: Turn, actor: Actor, tally: Tally) -> None:
    permissions.require_gm(await scopes.of(turn, actor), _ONLY_A_GM[tally])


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
    game = (await scopes.of(turn, actor)).game
    entries = {each: entry(turn, actor, each, change, Cause.BY_HAND) for each in characters}
    await ledger.record(turn, *entries.values())
    await names.note(turn, actor)
    shifts = [ledger.shift(character, made.delta) for character, made in entries.items()]
    warned = [gm for each in shifts for gm in game.to_warn(each["before"], each["after"])]
    told = await members.reachable(turn, actor, [*(it.player_id for it in characters), *warned])
    facts = StrainChange(
        by_id=actor.id,
        reason=change.reason,
        shifts=shifts,
        strain_alert=game.settings.strain_alert,
        told=outbox.people(told, but=[actor.id]),
    )
    outbox.announce(turn, Kind.STRAIN, actor, facts, pings=facts["told"])
