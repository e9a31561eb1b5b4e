"""What every DIGITS throw shares: who throws it, whom it is against, and meeting the bot's."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from bot.characters import roster
from bot.characters.roster import WhichCharacter
from bot.core.errors import UserError
from bot.core.messages import MessageKind
from bot.core.transaction import Actor, Person, Transaction
from bot.counters.counters import Counter
from bot.digits import exchanges
from bot.digits.exchanges import Exchange
from bot.i18n import N_, tr
from bot.rounds import driver, rounds
from bot.rounds.model import Participant, Round, Side, State
from bot.rules import digits

NOBODY = 0  # the answer to `WhoThrows` of someone who throws with no character

NOT_CALLED = N_("You weren't called in #{number}. A GM can add you from **Details**.")


@dataclass(frozen=True)
class Tap:
    """A throw of `number`, or at random. The ids answer `WhichTarget` and `WhoThrows`."""

    number: int | None
    target_id: int | None = None
    character_id: int | None = None

    @classmethod
    def of(cls, number: int, target_id: int, chosen: Sequence[int]) -> "Tap":
        """From the numbers in a button's id. `chosen` ends with any character."""
        return cls(number or None, target_id or None, chosen[-1] if chosen else None)


class WhoThrows(UserError):
    """Asks which character throws `number`, which is 0 for Random."""

    def __init__(
        self, call: Round, thrower: Participant, number: int, which: WhichCharacter
    ) -> None:
        super().__init__(which.template, **which.typed)
        self.call, self.thrower, self.number, self.which = call, thrower, number, which


class WhichTarget(UserError):
    """Asks whom a player attacks. `number` is what they tried to throw, or 0 for Random."""

    def __init__(
        self, call: Round, thrower: Participant, among: Sequence[Counter], number: int | None
    ) -> None:
        super().__init__(
            "{name} is down. Whom do you attack in #{number}?"
            if thrower.foe_id
            else "Whom do you attack in #{number}?",
            name=thrower.foe,
            number=call.number,
        )
        self.call, self.thrower, self.among, self.number = call, thrower, among, number


class IsDown(UserError):
    def __init__(self, name: str) -> None:
        super().__init__("{name} is down. `/digits points` can heal them.", name=name)


async def own_part(
    tx: Transaction, player_id: int, guild_id: int | None, call_id: int
) -> tuple[Round, Participant]:
    """A call that awaits a player's throw, and their part in it. `guild_id` is None in a DM."""
    call = await driver.rejoin(tx, await rounds.clicked(tx, call_id, guild_id), player_id)
    if (thrower := call.participant_of(player_id)) is None:
        raise UserError(NOT_CALLED, number=call.number)
    call.require_open()
    if thrower.state is State.DOWN:
        raise IsDown(thrower.name)
    if thrower.state is not State.AWAITED:
        raise UserError(_why_not(thrower), number=call.number)
    await rounds.note_nickname(tx, call, thrower)
    return call, thrower


def _why_not(thrower: Participant) -> str:
    if thrower.state is State.SPARED:
        return N_("You were not attacked in #{number}, so there is nothing to throw.")
    if thrower.state is not State.ANSWERED:
        return N_("You were excused in #{number}, so there is nothing to throw.")
    if thrower.has_attacked:
        return N_("You have nothing more to throw in #{number}.")
    return N_("You've already thrown in #{number}, and a first throw is final.")


async def hold(
    tx: Transaction, player_id: int, round_id: int, thrower: Participant, number: int
) -> None:
    """Keep a number that met with a question, to be thrown if no answer comes. 0 is Random."""
    round_ = await driver.rejoin(tx, await rounds.clicked(tx, round_id, None), player_id)
    now = round_.participant_of(player_id)
    # In a fight, another tap may since have made the attack that it was for.
    if now and now in round_.awaited and now.has_attacked == thrower.has_attacked:
        holding = replace(now, held=number or None, foe_id=thrower.foe_id)
        await rounds.save_participants(tx, round_, [holding])
        if holding.foe_id != now.foe_id:  # the card and the pad name their target
            tx.mark_stale(round_.id, dm=player_id)


def answering(thrower: Participant, number: int | None) -> Participant:
    """The participant throwing a number, or with None leaving it to the bot."""
    return replace(thrower, state=State.ANSWERED, throw=number, at_random=not number, held=None)


def in_secret(tx: Transaction, thrower: Participant, number: int | None) -> Participant:
    """As `answering`, for a throw that is kept until later. A random one is made now."""
    return replace(answering(thrower, number), throw=number or tx.roll(digits.RING))


def unanswered(thrower: Participant) -> Participant:
    """The participant when time is up. A number that they tapped counts, if there is one."""
    state = State.ANSWERED if thrower.held else State.ABSENT
    return replace(thrower, state=state, throw=thrower.held, held=None)


async def with_character(tx: Transaction, call: Round, thrower: Participant) -> Participant:
    """Someone who had no character when the round opened plays whichever they have now."""
    if thrower.name or not thrower.player_id:
        return thrower
    playing = await roster.playing_in_game(tx, call, [thrower.player_id])
    return thrower.playing(playing.get(thrower.player_id))


async def choose_character(
    tx: Transaction, call: Round, thrower: Participant, tap: Tap
) -> Participant:
    """As `with_character`, but ask before a sheet's figures go unused."""
    if thrower.name or tap.character_id == NOBODY:
        return thrower
    actor = at_the_table(call, thrower)
    if tap.character_id:
        return thrower.playing(await roster.answer(tx, actor, tap.character_id))
    thrower = await with_character(tx, call, thrower)
    sheets = [] if thrower.name else await roster.playable(tx, call.guild_id, actor.id)
    if any(each.total_points or each.damage for each in sheets):
        outsider = (await roster.in_play(tx, call, [actor.id])).get(actor.id)
        game = await roster.game_at(tx, call)
        which = WhichCharacter(sheets, outsider=outsider, game=game.name)
        raise WhoThrows(call, thrower, tap.number or 0, which)
    return thrower


def at_the_table(call: Round, thrower: Participant) -> Actor:
    """A player in the call's channel, with no rights, since they may be tapping in a DM."""
    assert thrower.player_id
    return Actor(
        id=thrower.player_id,
        guild_id=call.guild_id,
        channel_id=call.channel_id,
        parent_id=call.parent_id,
        role_ids=frozenset(),
        manages_server=False,
        manages_channel=False,
        private=call.private,
        seen=(Person(thrower.player_id, thrower.nickname),),
        game_id=call.game_id,
    )


def aimed_at(thrower: Participant, among: Sequence[Counter]) -> Counter | None:
    """Whom a throw would go against: the player's pick if it stands, or the only one who does."""
    if len(among) == 1:
        return among[0]
    return next((each for each in among if each.id == thrower.foe_id), None)


def choose_target(
    call: Round,
    thrower: Participant,
    among: Sequence[Counter],
    target_id: int | None,
    number: int | None,
) -> Counter:
    """The target picked now, or else before. A pad's menu outlasts targets, so each is checked."""
    if target_id is not None:
        thrower = replace(thrower, foe_id=target_id, foe=tr("That target"))
    picked = next((each for each in among if each.id == target_id), None)
    if target := aimed_at(thrower, among) if target_id is None else picked:
        return target
    if not among:
        raise UserError("#{number} has no targets to pick from. Tap a number.", number=call.number)
    raise WhichTarget(call, thrower, among, number)


def facing(thrower: Participant, foe: Counter) -> Participant:
    return replace(thrower, foe_id=foe.id, foe=foe.name, hidden=foe.hidden)


async def against_bot(
    tx: Transaction, call: Round, thrower: Participant, *, defends: bool = False, **details: Any
) -> Exchange:
    """Meet a player's throw, or one at random, with the bot's for their foe. Show the result."""
    player = replace(thrower, throw=thrower.throw or tx.roll(digits.RING))
    foe = Side(player_id=None, name=player.foe, counter_id=player.foe_id, state=State.ANSWERED)
    foe = replace(foe, throw=tx.roll(digits.RING))
    sides = (foe, player) if defends else (player, foe)
    details["hidden"] = call.options.hidden or player.hidden
    made = await exchanges.record(tx, call, *sides, position=player.position, **details)
    driver.publish(tx, call, MessageKind.REVEAL, made)
    return made
