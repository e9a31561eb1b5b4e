"""A call asks one player, or a party, for a test."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from bot.characters import roster
from bot.characters.sheet import Character
from bot.core import outbox, pending_forms, timers
from bot.core.durations import MINUTE
from bot.core.errors import UserError
from bot.core.messages import MessageKind
from bot.core.timers import TimerKind
from bot.core.transaction import FORGOTTEN, Actor, Person, Transaction
from bot.counters import counters
from bot.counters.counters import Counter
from bot.games import contexts, games, parties, permissions
from bot.games.parties import PartyForm
from bot.rounds import driver, opening, rounds, totals
from bot.rounds.again import go_on
from bot.rounds.model import Participant, Round, RoundRules, State
from bot.rounds.opening import Deadline
from bot.rounds.totals import Movements, Totals
from bot.wid import assists, attempts, gear_buttons, tests
from bot.wid.assists import Assist
from bot.wid.tests import CallOptions, Test, TestOptions

# How long after the last roll a summary waits for failures that gear could still turn.
GEAR_WAIT = 10 * MINUTE


@dataclass(frozen=True)
class RoundState:
    """A call and the results so far."""

    call: Round
    rolled: Sequence[Test] = ()
    totals: Totals | None = None  # for its summary
    offers: Sequence[Assist] = ()  # those still open, where its card tells of them
    danger: Counter | None = None  # as it is now
    moved: Movements = field(default_factory=Movements)

    @property
    def attribute(self) -> str | None:
        return CallOptions.of(self.call).attribute

    @property
    def hits(self) -> int:
        return sum(each.score.hits for each in self.rolled)

    @property
    def names(self) -> dict[int | None, str]:
        """The name of each character that has a part in it, by id."""
        called = {each.character_id: each.name for each in self.call.participants}
        helpers = {each.helper_character_id: each.helper_name for each in self.rolled}
        rollers = {it.character_id: it.name for it in self.rolled if it.player_id != FORGOTTEN}
        return called | helpers | rollers

    @property
    def outside_helpers(self) -> list[int | None]:
        """The ids of the characters who helped with a test, and were not called."""
        called = {self.acting(each).character_id for each in self.call.participants}
        helpers = dict.fromkeys(each.helper_character_id for each in self.rolled)
        return [each for each in helpers if each and each not in called]

    def helped_by(self, participant: Participant) -> list[Test]:
        """The tests that a participant's player helped with, if that is all that they did."""
        if participant.state is State.AWAITED or self.result_of(participant):
            return []
        return [it for it in self.rolled if it.helper_id and it.helper_id == participant.player_id]

    def acting(self, participant: Participant) -> Participant:
        """The participant as the character who rolled or helped, who need not be the one called."""
        if result := self.result_of(participant):
            return replace(participant, name=result.name, character_id=result.character_id)
        for it in self.helped_by(participant):
            return replace(participant, name=it.helper_name, character_id=it.helper_character_id)
        for offer in self.offers if participant.state is State.ASSISTED else ():
            if offer.helper_id == participant.player_id:
                return replace(participant, name=offer.helper_name, character_id=offer.character_id)
        return participant

    def result_of(self, participant: Participant) -> Test | None:
        """A participant's result. Forgotten people share one id, so theirs are matched in order."""
        theirs = (each for each in self.rolled if each.player_id == participant.player_id)
        if participant.player_id != FORGOTTEN:
            return next(theirs, None)
        rolled = (it for it in self.call.participants if it.state in (State.ANSWERED, State.ABSENT))
        forgotten = (each for each in rolled if each.player_id == FORGOTTEN)
        return dict(zip(forgotten, theirs, strict=False)).get(participant)


class CallRules(RoundRules):
    card, summary = MessageKind.CALL, MessageKind.ALL_IN
    options = CallOptions
    command = "/wid call"
    fixes_characters = False

    async def resolve(self, tx: Transaction, round_: Round) -> None:
        """Only a GM's call may cost the absent strain, and only on a set attribute."""
        playing = await roster.in_play(tx, round_, round_.player_ids) if round_.by_gm else {}
        absent = [await _act_for(tx, round_, each, playing) for each in round_.awaited]
        round_ = await rounds.save_participants(tx, round_, absent)
        await _sum_up(tx, round_, await _rolled(tx, round_))

    async def finish(self, tx: Transaction, round_: Round) -> None:
        """Sum up, unless it is worth waiting a little for someone's gear."""
        rolled = await _rolled(tx, round_)
        if any(it.is_provisional for it in rolled) and await _waits_for_gear(tx, round_, rolled):
            await rounds.redraw(tx, round_)
        else:
            await _sum_up(tx, round_, rolled)

    def shows_totals(self, round_: Round) -> bool:
        return round_.quiet

    async def after_cancel(self, tx: Transaction, round_: Round) -> None:
        await assists.lapse(tx, "call_id = ?", round_.id)


RULES = CallRules()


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
    # One that is overcome is kept, since a void can raise it.
    danger = await counters.by_ids(tx, [danger_id])
    await counters.make_known(tx, actor, (each for each in danger if each.stands))
    options = CallOptions(
        ask.attribute, ask.hits_needed, ask.harmless, counter_ids=[each.id for each in danger]
    )
    called = await driver.participants_for(tx, actor, party)
    made = await driver.open_call(
        tx,
        actor,
        RULES,
        called,
        options,
        after=after,
        quiet=quiet,
        note=ask.reason,
        deadline=deadline,
    )
    await opening.post_cards(tx, made, RoundState(made, danger=next(iter(danger), None)))


async def again(
    tx: Transaction,
    actor: Actor,
    call_id: int,
    party: Sequence[Person] = (),
    ask: TestOptions | None = None,
    quiet: bool | None = None,
) -> None:
    """Settle a round and call the next. Without a form, only its reason is not repeated."""
    last, party = await go_on(tx, actor, call_id, party)
    await gear_buttons.settle(tx, last.id)
    ask = ask or replace(TestOptions.of(last), reason="")
    danger_id = next(iter(last.options.counter_ids), None)
    await call(tx, actor, party, ask, last.duration, after=last, quiet=quiet, danger_id=danger_id)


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


async def begin(
    tx: Transaction, actor: Actor, ask: TestOptions, deadline: Deadline, danger_id: int | None
) -> PartyForm:
    """Keep a call's options while its form is open."""
    await opening.require_room(tx, actor)
    options = {"ask": vars(ask), "deadline": deadline, "danger_id": danger_id}
    return await parties.form(tx, actor, options)


async def call_party(
    tx: Transaction, actor: Actor, /, form_id: int, party: Sequence[Person], **entered: Any
) -> None:
    """Make the call that `begin` kept, with any of its options that were `entered` in the form."""
    options = await pending_forms.take(tx, actor, form_id) | entered
    await call(tx, actor, party, TestOptions.typed(**options.pop("ask")), **options)
    if options["quiet"] is not None:  # only the form for a party has that box
        await parties.remember(tx, actor, party)


async def read(tx: Transaction, call_id: int | None) -> RoundState | None:
    made = await rounds.by_id(tx, call_id)
    if made is None:
        return None
    rolled = await _rolled(tx, made)
    shows_offers = made.quiet or any(each.state is State.ASSISTED for each in made.participants)
    where = "call_id = ? AND +status = 'open'"
    return RoundState(
        made,
        rolled,
        offers=await assists.select(tx, where, made.id) if made.is_open and shows_offers else (),
        danger=next(iter(await counters.by_ids(tx, made.options.counter_ids)), None),
        moved=await totals.movements(tx, made) if made.quiet and rolled else Movements(),
    )


async def _rolled(tx: Transaction, made: Round) -> list[Test]:
    return await tests.select(tx, "call_id = ? AND NOT void", made.id)


async def summary(tx: Transaction, call_id: int | None, ending: int | None) -> RoundState | None:
    """A call with the totals that its round left."""
    found = await read(tx, call_id)
    return found and replace(found, totals=await totals.read(tx, found.call, ending, found.names))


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
        await driver.advance(tx, made)


async def _sum_up(tx: Transaction, made: Round, rolled: Sequence[Test]) -> None:
    # With no result of their own to alert them, the absent would not know to use their gear.
    pings = [it.player_id for it in rolled if made.quiet and it.absent and it.is_provisional]
    await driver.sum_up(tx, made, others=[each.helper_character_id for each in rolled], pings=pings)
    await assists.lapse(tx, "call_id = ?", made.id)


async def reopen_place(tx: Transaction, voided: Test) -> bool:
    """Ask again for a voided test, unless its call or its player has gone.

    Its helper is asked again too, if helping with it was their whole answer to the call.
    """
    call = await rounds.by_id(tx, voided.call_id)
    if call is None or not (call.is_open or call.may_reopen):
        return False
    gone = (FORGOTTEN, *(await games.by_id(tx, call.game_id)).gone)
    here = {each.player_id: each for each in call.participants if each.player_id not in gone}
    if voided.player_id not in here:
        return False
    asked, helper = [here[voided.player_id]], here.get(voided.helper_id)
    if (
        helper
        and helper.state is State.ASSISTED
        and not await assists.is_helping(tx, call, helper.player_id, but=voided.id)
    ):
        asked.append(helper)
    await rounds.save_participants(tx, call, [replace(it, state=State.AWAITED) for it in asked])
    if not call.is_open:
        await opening.reopen(tx, call)
    await roster.choice_changed(tx, call.guild_id, outbox.people(it.player_id for it in asked))
    return True


async def _act_for(
    tx: Transaction, call: Round, absent: Participant, playing: dict[int, Character]
) -> Participant:
    """Pass for someone, roll for them or, where that is not allowed, skip them."""
    ask, usual = TestOptions.of(call), playing.get(absent.player_id or 0)
    if not ask.attribute:
        return replace(absent, state=State.PASSED)
    # Read afresh: helping with the last roll may have changed this one's strain.
    sheet = await roster.by_id(tx, absent.character_id or (usual.id if usual else None))
    is_theirs = sheet and sheet.player_id == absent.player_id
    if not (call.by_gm and sheet and is_theirs and sheet.ranked and sheet.is_in(call.game_id)):
        return replace(absent, state=State.SKIPPED)
    await attempts.roll(tx, call, sheet, ask, call, absent=True)
    return replace(absent.playing(sheet), state=State.ABSENT)


async def follow_choice(tx: Transaction, guild_id: int, player_ids: Sequence[int]) -> None:
    """Have the calls that await these players name whom each now plays."""
    for made in RULES.among(await rounds.answerable(tx, player_ids, "+guild_id = ?", guild_id)):
        theirs = [it for it in made.participants if it.player_id in player_ids and it.may_answer]
        # For want of a clearer choice, a player keeps the sheet that the call names.
        named = {each.player_id: each.character_id for each in theirs}
        playing = await roster.still_theirs(tx, made, named)
        party = [Person(each.player_id or 0, "", character_id=each.called_as) for each in theirs]
        playing |= await roster.called(tx, made, party)
        now = (each.playing(playing.get(each.player_id or 0)) for each in theirs)
        if changed := [each for each in now if each not in theirs]:
            await rounds.redraw(tx, await rounds.save_participants(tx, made, changed))
