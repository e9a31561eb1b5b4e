"""Details: one player's part in a round in full, and what a GM can do about it from there."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from bot.core.transaction import Actor, Transaction
from bot.counters.counters import Counter
from bot.digits import exchanges, fight_rounds
from bot.digits.exchanges import Exchange
from bot.games import contexts, games, permissions
from bot.results import corrections
from bot.results.corrections import Amendment
from bot.rounds import rounds
from bot.rounds.model import GameIsOver, Participant, Round
from bot.waiting import excusing
from bot.wid import assists, calls, tests
from bot.wid.assists import Assist
from bot.wid.tests import Test

NO_GEAR = Amendment(None, None, expertise=False, item_count=0, harmless=None)


@dataclass(frozen=True)
class Details:
    id: int  # the call's or, for a test that is looked at alone, the test's
    call: Round | None
    reader_id: int
    is_gm: bool
    participant: Participant | None = None  # None until one is chosen
    test: Test | None = None
    helped: Sequence[Test] = ()
    exchanges: Sequence[Exchange] = ()
    offers: Sequence[Assist] = ()  # those open that the reader may withdraw
    enemies: Sequence[Counter] = ()  # in a fight, those that a GM can aim at the participant

    @property
    def participants(self) -> Sequence[Participant]:
        return self.call.participants if self.call else ()


async def read(tx: Transaction, actor: Actor, call_id: int, position: int | None = None) -> Details:
    """Unless a participant is chosen, it opens on the reader's own, or the only one."""
    await tx.report_changes()  # a correction that comes first may reopen the round
    if not await rounds.by_id(tx, call_id) and (test := await tests.by_id(tx, call_id)):
        return await _of_test(tx, actor, test)
    call = await rounds.clicked(tx, call_id, actor.guild_id)
    call.require_live_game()
    is_gm = permissions.is_gm_of(await contexts.of(tx, actor), call)
    participant = next(
        (each for each in call.participants if each.position == position),
        call.participant_of(actor.id),
    )
    participant = participant or (call.participants[0] if len(call.participants) == 1 else None)
    details = Details(call.id, call, actor.id, is_gm, participant)
    details = await _with_tests(tx, call, details)
    if participant is None:
        return details
    theirs = [
        it for it in await exchanges.of_call(tx, call.id) if it.position == participant.position
    ]
    enemies = await fight_rounds.aimable(tx, call, participant) if is_gm else []
    return replace(details, exchanges=theirs, enemies=enemies)


async def _of_test(tx: Transaction, actor: Actor, test: Test) -> Details:
    if (await games.by_id(tx, test.game_id)).ended:
        raise GameIsOver(test.number)
    is_gm = permissions.is_gm_of(await contexts.of(tx, actor), test)
    return Details(
        test.id, None, actor.id, is_gm, Participant(position=0, player_id=test.player_id), test
    )


async def _with_tests(tx: Transaction, call: Round, details: Details) -> Details:
    participant, reader_id = details.participant, details.reader_id
    whose = {reader_id, participant.player_id if participant and details.is_gm else None}
    made = await assists.select(tx, "call_id = ? AND +status = 'open'", call.id)
    details = replace(details, offers=[it for it in made if whose & {it.helper_id, it.player_id}])
    rolled = await calls.read(tx, call.id)
    if rolled is None or participant is None:
        return details
    return replace(
        details, test=rolled.result_of(participant), helped=rolled.helped_by(participant)
    )


async def as_gm(tx: Transaction, actor: Actor, call_id: int, position: int) -> Details:
    """As `read`, for one of a GM's controls."""
    details = await read(tx, actor, call_id, position)
    if not details.is_gm:
        raise permissions.only_a_gm(
            await contexts.of(tx, actor), "Only a GM can do that. Ask one of this game's."
        )
    return details


async def void(tx: Transaction, actor: Actor, call_id: int, position: int, number: int) -> Details:
    await as_gm(tx, actor, call_id, position)
    await corrections.void(tx, actor, number)
    return await read(tx, actor, call_id, position)


async def amend(
    tx: Transaction, actor: Actor, call_id: int, position: int, number: int, change: Amendment
) -> Details:
    await as_gm(tx, actor, call_id, position)
    await corrections.amend(tx, actor, number, change)
    return await read(tx, actor, call_id, position)


async def excuse(tx: Transaction, actor: Actor, call_id: int, position: int) -> Details:
    await as_gm(tx, actor, call_id, position)
    call = await rounds.clicked(tx, call_id, actor.guild_id)
    await excusing.excuse(tx, actor, call.participants[position].player_id or 0, call.number)
    return await read(tx, actor, call_id, position)


async def aim(tx: Transaction, actor: Actor, call_id: int, position: int, enemy_id: int) -> Details:
    await as_gm(tx, actor, call_id, position)
    call = await rounds.clicked(tx, call_id, actor.guild_id)
    await fight_rounds.aim_enemy(tx, call, enemy_id, position)
    return await read(tx, actor, call_id, position)
