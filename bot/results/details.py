"""Details: one player's part in a round in full, and what a GM can do about it from there."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from bot.characters import adjusting, roster
from bot.characters.adjusting import Adjustment
from bot.core import deliveries, outbox
from bot.core.errors import UserError
from bot.core.messages import MessageKind
from bot.core.transaction import Actor, Person, Transaction
from bot.counters.counters import Counter
from bot.digits import exchanges, fight_rounds
from bot.digits.exchanges import Exchange
from bot.games import contexts, games, permissions
from bot.rounds import driver, opening, rounds
from bot.rounds.model import GameIsOver, Participant, Round
from bot.waiting import excusing
from bot.wid import assists, calls, tests
from bot.wid.assists import Assist
from bot.wid.tests import Test


@dataclass(frozen=True)
class Details:
    id: int  # the round's or, for a test that is looked at alone, the test's
    call: Round | None
    reader_id: int
    is_gm: bool
    participant: Participant | None = None  # None until one is chosen
    participants: Sequence[Participant] = ()  # those who can be chosen
    test: Test | None = None
    helped: Sequence[Test] = ()
    exchanges: Sequence[Exchange] = ()
    chosen: Exchange | None = None  # which of them is shown in full, and is corrected
    offers: Sequence[Assist] = ()  # those open that the reader may withdraw
    enemies: Sequence[Counter] = ()  # in a fight, those that a GM can aim at the participant

    @property
    def where(self) -> tuple[int, int]:
        """The numbers that begin the id of each of its controls."""
        return self.id, self.participant.position if self.participant else 0

    @property
    def part(self) -> tuple[Round, Participant]:
        """The round and the participant, for a control that is offered only with both."""
        assert self.call
        assert self.participant
        return self.call, self.participant


class View(NamedTuple):
    """What Details is asked to show: a round, one of its participants, and one of their results."""

    call_id: int
    position: int | None = None
    number: int | None = None


Correction = Callable[[Transaction, Actor, Details], Awaitable[object]]


async def read(tx: Transaction, actor: Actor, view: View) -> Details:
    """Unless a participant is chosen, it opens on the reader's own, or the only one."""
    await tx.report_changes()  # a correction that comes first may reopen the round
    if not await rounds.by_id(tx, view.call_id) and (test := await tests.by_id(tx, view.call_id)):
        return await _of_test(tx, actor, test)
    call = await rounds.clicked(tx, view.call_id, actor.guild_id)
    call.require_live_game()
    is_gm, everyone = permissions.is_gm_of(await contexts.of(tx, actor), call), call.participants
    who = None if view.position is None else everyone[view.position]
    if alone := await exchanges.by_id(tx, call.id):  # of a duel or a sealed throw
        with_points = [each for each in everyone if each.has_points and is_gm]
        who = who or (with_points or everyone)[-1]
        return Details(call.id, call, actor.id, is_gm, who, with_points, chosen=alone)
    who = who or call.participant_of(actor.id) or (everyone[0] if len(everyone) == 1 else None)
    details = await _with_tests(tx, call, Details(call.id, call, actor.id, is_gm, who, everyone))
    if who is None:
        return details
    theirs = [it for it in await exchanges.of_call(tx, call.id) if it.position == who.position]
    enemies = await fight_rounds.aimable(tx, call, who) if is_gm else []
    stood = [each for each in theirs if not each.void] or theirs
    chosen = next((it for it in stood if len(stood) == 1 or it.number == view.number), None)
    return replace(details, exchanges=theirs, chosen=chosen, enemies=enemies)


async def _of_test(tx: Transaction, actor: Actor, test: Test) -> Details:
    if (await games.by_id(tx, test.game_id)).ended:
        raise GameIsOver(test.number)
    is_gm = permissions.is_gm_of(await contexts.of(tx, actor), test)
    who = Participant(position=0, player_id=test.player_id)
    return Details(test.id, None, actor.id, is_gm, who, test=test)


async def _with_tests(tx: Transaction, call: Round, details: Details) -> Details:
    who = details.participant
    whose = {details.reader_id, who.player_id if who and details.is_gm else None}
    made = await assists.select(tx, "call_id = ? AND +status = 'open'", call.id)
    details = replace(details, offers=[it for it in made if whose & {it.helper_id, it.player_id}])
    if who and (rolled := await calls.read(tx, call.id)):
        return replace(details, test=rolled.result_of(who), helped=rolled.helped_by(who))
    return details


async def as_gm(tx: Transaction, actor: Actor, view: View) -> Details:
    """As `read`, for one of a GM's controls."""
    details = await read(tx, actor, view)
    if not details.is_gm:
        raise permissions.only_a_gm(await contexts.of(tx, actor), excusing.ONLY_A_GM)
    return details


async def correct(tx: Transaction, actor: Actor, view: View, action: Correction) -> Details:
    """Do what one of a GM's controls does, and return Details as it then is."""
    await action(tx, actor, await as_gm(tx, actor, view))
    return await read(tx, actor, view)


async def excuse(tx: Transaction, actor: Actor, shown: Details) -> None:
    call, participant = shown.part
    if participant.companion:
        await fight_rounds.dismiss(tx, call, participant)
    else:
        await excusing.excuse(tx, actor, participant.player_id or 0, call.number)


async def mark_away(tx: Transaction, actor: Actor, shown: Details) -> None:
    await excusing.mark_away(tx, actor, shown.id, shown.part[1].player_id)


async def change_points(tx: Transaction, actor: Actor, shown: Details, change: Adjustment) -> None:
    character = await roster.by_id(tx, shown.part[1].character_id)
    if character is None:
        raise UserError("That character is already deleted. `/character list` shows who is left.")
    await adjusting.adjust(tx, actor, "points", character.name, change)


async def add_players(tx: Transaction, actor: Actor, shown: Details, party: list[Person]) -> None:
    """Bring players into an open call. Each gets their pad, or else a ping."""
    assert shown.call
    muted = await opening.tired_of(tx, actor)
    added = await driver.add_players(tx, shown.call, party)
    alerted = outbox.people((each.player_id for each in added), but=muted)
    await contexts.note_names(tx, actor)
    pings = await deliveries.refusing_dms(tx, alerted) if shown.call.rules.pad else set(alerted)
    pings |= set(alerted) & await outbox.dm_cards(tx, shown.id)  # an edit of a pad alerts nobody
    opening.send_pads(tx, shown.call, outbox.people(alerted, but=pings))
    if pings:
        outbox.reply(tx, MessageKind.REMINDER, shown.call, None, pings=sorted(pings))
