"""A call asks one player, or a party, for a test."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from bot.characters import roster
from bot.core import outbox, pending_forms, text, timers
from bot.core.durations import MINUTE
from bot.core.errors import UserError
from bot.core.messages import MessageKind
from bot.core.timers import TimerKind
from bot.core.transaction import FORGOTTEN, Actor, Person, Transaction
from bot.counters import counters
from bot.games import contexts, games, parties, permissions
from bot.games.parties import PartyForm
from bot.rounds import driver, opening, rounds, stalls, totals
from bot.rounds.model import Participant, Round, State
from bot.rounds.opening import Deadline
from bot.rounds.totals import Totals
from bot.rules.wid import Attribute
from bot.wid import assists, gear_buttons, tests
from bot.wid.assists import Assist
from bot.wid.tests import Test

# How long after the last roll a summary waits for failures that gear could still turn.
GEAR_WAIT = 10 * MINUTE
_OPEN_ASSISTS = "call_id = ? AND +status = 'open'"


@dataclass(frozen=True)
class TestOptions:
    """What a test is for."""

    attribute: Attribute | None  # None in a call that lets each player choose
    hits_needed: int
    harmless: bool
    reason: str

    @classmethod
    def typed(cls, attribute: str | None, hits_needed: int, harmless: bool, reason: str) -> Self:
        tidy = text.within(text.NOTE_LIMIT, "A reason", reason)
        return cls(Attribute(attribute) if attribute else None, hits_needed, harmless, tidy)

    @classmethod
    def of(cls, call: Round) -> Self:
        return cls.typed(**call.terms, reason=call.note)

    def has_terms_of(self, other: "TestOptions") -> bool:
        return (self.hits_needed, self.harmless) == (other.hits_needed, other.harmless)


@dataclass(frozen=True)
class RoundState:
    """A call and the results so far, by player."""

    call: Round
    results: dict[int | None, Test]
    of_forgotten: Sequence[Test] = ()  # they all have one id, so they cannot be keys
    totals: Totals | None = None  # for its summary
    offers: Sequence[Assist] = ()  # those still open, where its card tells of them

    @property
    def rolled(self) -> list[Test]:
        return [*self.results.values(), *self.of_forgotten]

    @property
    def hits(self) -> int:
        return sum(each.score.hits for each in self.rolled)

    @property
    def names(self) -> dict[int | None, str]:
        """The name of each character that has a part in it, by id."""
        seated = {each.character_id: each.name for each in self.call.participants}
        helpers = {each.helper_character_id: each.helper_name for each in self.rolled}
        return seated | helpers | {each.character_id: each.name for each in self.results.values()}

    @property
    def outside_helpers(self) -> list[int | None]:
        """The ids of the characters who helped with a test, and have no participant."""
        seated = {self.acting(each).character_id for each in self.call.participants}
        helpers = dict.fromkeys(each.helper_character_id for each in self.rolled)
        return [each for each in helpers if each and each not in seated]

    def helped_by(self, participant: Participant) -> list[Test]:
        """The tests that a participant's player helped with, if that is all that they did."""
        if (
            participant.state is State.AWAITED
            or not participant.player_id
            or self.result_of(participant)
        ):
            return []
        return [each for each in self.rolled if each.helper_id == participant.player_id]

    def acting(self, participant: Participant) -> Participant:
        """The participant as the character who rolled or helped, who need not be the one called."""
        if result := self.result_of(participant):
            return replace(participant, name=result.name, character_id=result.character_id)
        for test in self.helped_by(participant):
            return replace(
                participant, name=test.helper_name, character_id=test.helper_character_id
            )
        for offer in self.offers if participant.state is State.ASSISTED else ():
            if offer.helper_id == participant.player_id:
                return replace(participant, name=offer.helper_name, character_id=offer.character_id)
        return participant

    def result_of(self, participant: Participant) -> Test | None:
        """A participant's result. Forgotten people's are dealt out in order, since any fits any."""
        participants = (
            each
            for each in self.call.participants
            if each.player_id == FORGOTTEN and each.state in (State.ANSWERED, State.ABSENT)
        )
        dealt = dict(zip(participants, self.of_forgotten, strict=False))
        return dealt.get(participant) or self.results.get(participant.player_id)


async def call(
    tx: Transaction,
    actor: Actor,
    party: Sequence[Person],
    ask: TestOptions,
    deadline: Deadline,
    *,
    after: Round | None = None,
    quiet: bool | None = None,
    danger_id: int | None = None,
) -> None:
    # There is none if it has since been removed or overcome.
    danger = [each for each in await counters.by_ids(tx, [danger_id]) if each.stands]
    await counters.make_known(tx, actor, danger)
    made = await driver.open_round(
        tx,
        actor,
        "call",
        await driver.participants_for(tx, actor, party),
        after=after,
        quiet=quiet,
        terms={
            "attribute": ask.attribute,
            "hits_needed": ask.hits_needed,
            "harmless": ask.harmless,
        },
        note=ask.reason,
        deadline=deadline,
        danger_id=danger[0].id if danger else None,
        danger_name=danger[0].name if danger else "",
    )
    pings = opening.to_alert(tx, made, made.participants)
    outbox.post_card(tx, MessageKind.CALL, made, pings=pings, state=RoundState(made, {}))
    await stalls.check(tx, made)


async def again(
    tx: Transaction,
    actor: Actor,
    call_id: int,
    party: Sequence[Person] = (),
    ask: TestOptions | None = None,
    quiet: bool | None = None,
) -> None:
    """Settle a round and call the next. Whatever a form has not changed stays as it was."""
    last, party = await driver.go_again(tx, actor, call_id, MessageKind.ALL_IN, "/wid call", party)
    await gear_buttons.settle(tx, last.id)
    ask = ask or TestOptions.of(last)
    await call(
        tx, actor, party, ask, last.duration, after=last, quiet=quiet, danger_id=last.danger_id
    )


async def settle(tx: Transaction, actor: Actor, call_id: int) -> None:
    """End a round's gear buttons, so that what the GM narrates stays true."""
    made = await rounds.clicked(tx, call_id, actor.guild_id)
    context = await contexts.of(tx, actor)
    if not permissions.may_steer(context, made):
        raise permissions.only_a_gm(
            context, "Only a GM or its caller can settle #{number}.", number=made.number
        )
    made.require_live_game()
    if made.is_open:
        raise UserError(
            "#{number} is open again. Settle it from its next summary.", number=made.number
        )
    await gear_buttons.settle(tx, made.id)
    tx.mark_stale(made.id, kind=MessageKind.ALL_IN)


async def begin_for_party(
    tx: Transaction,
    actor: Actor,
    ask: TestOptions,
    deadline: Deadline,
    danger_id: int | None = None,
) -> PartyForm:
    await opening.require_room(tx, actor)
    options = {"ask": vars(ask), "deadline": deadline, "danger_id": danger_id}
    return await parties.form(tx, actor, options)


async def call_party(
    tx: Transaction, actor: Actor, form_id: int, party: Sequence[Person], quiet: bool | None = None
) -> None:
    options = await pending_forms.take(tx, actor, form_id)
    await call(tx, actor, party, TestOptions.typed(**options.pop("ask")), quiet=quiet, **options)
    await parties.remember(tx, actor, party)


async def standing(tx: Transaction, call_id: int | None) -> RoundState | None:
    made = await rounds.by_id(tx, call_id)
    if made is None:
        return None
    rolled = await _rolled(tx, made)
    is_offered = made.is_open and (
        made.quiet or any(each.state is State.ASSISTED for each in made.participants)
    )
    return RoundState(
        made,
        {each.player_id: each for each in rolled if each.player_id != FORGOTTEN},
        [each for each in rolled if each.player_id == FORGOTTEN],
        offers=await assists.select(tx, _OPEN_ASSISTS, made.id) if is_offered else (),
    )


async def _rolled(tx: Transaction, made: Round) -> list[Test]:
    return await tests.select(tx, "call_id = ? AND NOT void", made.id)


async def summary(tx: Transaction, call_id: int | None, ending: int | None) -> RoundState | None:
    """A call's standing, with the totals that its round left."""
    found = await standing(tx, call_id)
    return found and replace(found, totals=totals.read_record(found.call, ending, found.names))


async def fill(tx: Transaction, made: Round, participants: Sequence[Participant]) -> None:
    """Note who is in. When that is everyone, the caller is told."""
    await review(tx, await driver.answer(tx, made, participants))


async def review(tx: Transaction, made: Round) -> None:
    """Sum up an open call, unless it still waits on someone or, briefly, on their gear."""
    if made.awaited:
        await stalls.wait_on(tx, made)
        return
    rolled = await _rolled(tx, made)
    if any(each.is_provisional for each in rolled) and await _waits_for_gear(tx, made, rolled):
        await rounds.redraw(tx, made)
    else:
        await sum_up(tx, made, rolled)


async def _waits_for_gear(tx: Transaction, made: Round, rolled: list[Test]) -> bool:
    """Start the wait from the last roll, unless that is too long ago. True while it lasts."""
    now = made.held_at or tx.now  # a paused game's time stands still
    due = min(now, max(each.created_at for each in rolled)) + GEAR_WAIT
    if due > now:
        await timers.start(tx, made.timer(TimerKind.SUM_UP, due))
    return due > now or await timers.is_set(tx, made.id, TimerKind.SUM_UP)


async def stop_waiting_for_gear(tx: Transaction, call_id: int) -> None:
    """Sum up a call whose wait for gear has run out, or that has no gear left to wait for."""
    made = await rounds.by_id(tx, call_id)
    if made and made.is_open and not made.awaited:
        await review(tx, made)


async def sum_up(tx: Transaction, made: Round, rolled: Sequence[Test] = ()) -> None:
    rolled = rolled or await _rolled(tx, made)
    await driver.sum_up(
        tx,
        made,
        MessageKind.ALL_IN,
        others=[each.helper_character_id for each in rolled],
        counter_ids=[made.danger_id] if made.danger_id else [],
        # With no result of their own to alert them, the absent would not know to use their gear.
        pings=[it.player_id for it in rolled if made.quiet and it.absent and it.is_provisional],
    )
    await assists.lapse_with(tx, made)


async def reopen_place(tx: Transaction, voided: Test) -> bool:
    """Ask again for a voided test, unless its call or its player has gone."""
    made = await rounds.by_id(tx, voided.call_id)
    participant = (
        made.participant_of(voided.player_id) if made and voided.player_id != FORGOTTEN else None
    )
    if made is None or participant is None or not (made.is_open or made.may_reopen):
        return False
    game = await games.by_id(tx, made.game_id)
    if participant.player_id in game.gone:
        return False
    participants = [participant]
    if voided.helper_id not in game.gone and (helper := await _only_helped(tx, made, voided)):
        participants.append(helper)
    await rounds.save_participants(
        tx, made, [replace(each, state=State.AWAITED) for each in participants]
    )
    if not made.is_open:
        await opening.reopen(tx, made)
    await roster.refresh_characters(
        tx, made.guild_id, outbox.people(each.player_id for each in participants)
    )
    return True


async def _only_helped(tx: Transaction, made: Round, voided: Test) -> Participant | None:
    """The participant of a test's helper, if helping with it was their whole answer to the call."""
    participant = made.participant_of(voided.helper_id) if voided.helper_id else None
    if participant is None or participant.state is not State.ASSISTED:
        return None
    return (
        None
        if await assists.is_helping(tx, made, participant.player_id, but=voided.id)
        else participant
    )
