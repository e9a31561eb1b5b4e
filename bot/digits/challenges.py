"""A challenge between two sides: opening it, throwing in it, and revealing it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from bot.characters import roster
from bot.core import outbox, text
from bot.core.errors import UserError
from bot.core.events import CountersChanged
from bot.core.messages import MessageKind
from bot.core.transaction import FORGOTTEN, Actor, Transaction
from bot.counters import counters
from bot.digits import exchanges, pads
from bot.digits.exchanges import Terms, dealt
from bot.games import contexts, games, permissions
from bot.rounds import away, opening, rounds, stalls
from bot.rounds.model import Participant, Round, State, Status
from bot.rounds.opening import Deadline
from bot.rules import digits


async def start(
    tx: Transaction,
    actor: Actor,
    sides: tuple[int | None, int | None],
    terms: Terms,
    *,
    npc: str,
    stakes: str,
    deadline: Deadline,
) -> None:
    """`sides` is the attacker, then the defender. None is the bot."""
    if sides[0] == sides[1]:
        raise UserError("Nobody can play both sides. Choose a different attacker or defender.")
    npc = text.within(text.NAME_LIMIT, "An NPC's name", npc)
    stakes = text.within(text.NOTE_LIMIT, "The stakes", stakes)
    npc_side = None if None in sides else actor.id
    if npc and npc_side not in sides:
        raise UserError("`npc` names my side or yours, and neither of us is in this. Leave it out.")
    participants = await _participants(tx, actor, sides, npc, npc_side)
    strikes_npc = npc and npc_side == sides[1] and (terms.damage or participants[0].damage)
    if npc and permissions.is_gm(await contexts.of(tx, actor)):
        usable = await counters.usable(tx, actor)
        if strikes_npc:
            counters.refuse_unknown(npc, usable)
        elif not terms.damage or "," in npc:  # a list is never just a name
            counters.refuse_misspelt(npc, usable)
    await _open(tx, actor, participants, terms, stakes, deadline)


async def _participants(
    tx: Transaction, actor: Actor, sides: Sequence[int | None], npc: str, npc_side: int | None
) -> list[Participant]:
    """Each side as the NPC, its player's character, or just its player."""
    context = await contexts.of(tx, actor)
    playing = await roster.cast(tx, actor, filter(None, sides))
    participants = []
    for player_id in sides:
        participant = Participant(
            position=0, player_id=player_id, nickname=actor.nickname_of(player_id)
        )
        character = playing.get(player_id or 0)
        if npc and player_id == npc_side:
            participant = await as_npc(tx, actor, participant, npc)
        elif character and not permissions.merely_keeps(context, character):
            participant = replace(participant.taken_by(character), damage=character.damage)
        participants.append(participant)
    return participants


async def as_npc(tx: Transaction, actor: Actor, participant: Participant, name: str) -> Participant:
    """Seat an NPC, as the counter of that name if there is one."""
    found = counters.called(name, await counters.usable(tx, actor))
    if not found:
        return replace(participant, name=name)
    counter = next((each for each in found if each.stands), found[0])
    if text.key(counter.name) != text.key(name):
        raise UserError(
            "{name} is a group. Name one of it, such as {one}, or use `/digits call`.",
            name=counter.group_name,
            one=counter.name,
        )
    if not counter.stands:
        raise UserError("{name} is down. `/counter change` can raise it.", name=counter.name)
    await counters.make_known(tx, actor, [counter])
    damage = counter.damage_for(await contexts.of(tx, actor))
    return replace(
        participant, name=counter.name, counter_id=counter.id, hidden=counter.hidden, damage=damage
    )


async def again(tx: Transaction, actor: Actor, challenge_id: int, *, swap: bool) -> None:
    """Go on with a fight: a new challenge with the same characters, rating and stakes."""
    last = await rounds.clicked(tx, challenge_id, actor.guild_id)
    await opening.require_may_continue(tx, actor, last, "/digits challenge")
    participants = [await _once_more(tx, actor, each) for each in last.participants]
    terms = replace(Terms.of(last), swapped=Terms.of(last).swapped != swap)
    await _open(
        tx,
        actor,
        participants[::-1] if swap else participants,
        terms,
        last.note,
        last.duration,
        last,
    )


async def _once_more(tx: Transaction, actor: Actor, last: Participant) -> Participant:
    """A side as it was, with its character's or counter's present name and damage."""
    game = await roster.game_at(tx, actor)
    if last.player_id == FORGOTTEN or (last.player_id in game.gone and last.player_id != actor.id):
        raise UserError("One of its players has left. Start afresh with `/digits challenge`.")
    participant = Participant(
        position=0, player_id=last.player_id, nickname=last.nickname, name=last.name
    )
    if last.character_id:
        character = await roster.by_id(tx, last.character_id)
        if (
            character
            and character.player_id == last.player_id
            and roster.may_act_in(game, character)
        ):
            if character.is_down:
                raise UserError(
                    "{name} is down. `/digits points` can heal them.", name=character.name
                )
            return replace(participant.taken_by(character), damage=character.damage)
    elif not last.counter_id or counters.called(last.name, await counters.usable(tx, actor)):
        return await as_npc(tx, actor, participant, last.name) if last.name else participant
    raise UserError(
        "{name} is deleted, has changed hands or has left. Start afresh with `/digits challenge`.",
        name=last.name,
    )


async def _open(
    tx: Transaction,
    actor: Actor,
    sides: list[Participant],
    terms: Terms,
    stakes: str,
    deadline: Deadline,
    after: Round | None = None,
) -> None:
    """`sides` is the attacker, then the defender, each with its own damage."""
    own, typed = sides[0].damage, terms.damage
    damage = (own or typed) if terms.swapped else (typed or own)
    participants = [
        replace(
            participant,
            position=position,
            damage=None if position else damage,
            # The bot is always ready. It throws at the reveal: one secret fewer to keep.
            state=State.AWAITED if participant.player_id else State.ANSWERED,
        )
        for position, participant in enumerate(sides)
    ]
    challenge = await opening.open_and_store(
        tx,
        actor,
        "challenge",
        participants=participants,
        terms=vars(replace(terms, hidden=any(each.hidden for each in participants))),
        note=stakes,
        deadline=deadline,
        after=after,
    )
    await pads.send(tx, challenge, MessageKind.PAD, challenge)


@dataclass(frozen=True)
class Thrown:
    challenge: Round
    participant: Participant
    repeated: bool


async def throw(
    tx: Transaction,
    player_id: int,
    guild_id: int | None,
    challenge_id: int,
    number: int | None,
    character_id: int | None = None,
) -> Thrown:
    """Throw `number`, or at random. `character_id` answers `WhoThrows`.

    `guild_id` is None for a throw on the DM's pad.
    """
    challenge = await rounds.clicked(tx, challenge_id, guild_id)
    participant = challenge.participant_of(player_id)
    if participant is None:
        raise UserError(
            "You're not in #{number}. Start your own with `/digits challenge`.",
            number=challenge.number,
        )
    challenge.require_open()
    if participant.state is State.ANSWERED:
        return Thrown(challenge, participant, repeated=True)
    await rounds.note_nickname(tx, challenge, participant)
    if await _may_have_a_sheet(tx, challenge, participant):
        participant = await pads.asked(tx, challenge, participant, number or 0, character_id)
    thrown = number or tx.roll(digits.RING)
    participant = replace(participant, state=State.ANSWERED, throw=thrown, at_random=not number)
    challenge = await rounds.save_participants(tx, challenge, [participant])
    if participant.away:
        await away.come_back(tx, await games.by_id(tx, challenge.game_id), player_id)
    if challenge.awaited:
        await stalls.wait_on(tx, challenge, dm=player_id)
    else:
        challenge = await reveal(tx, challenge)
    return Thrown(challenge, participant, repeated=False)


async def _may_have_a_sheet(tx: Transaction, challenge: Round, participant: Participant) -> bool:
    """Whether a participant is empty for want of a clear character. A GM's own side is nobody's."""
    if participant.name or not challenge.by_gm or participant.player_id == challenge.caller_id:
        return False
    return participant.player_id not in (await games.by_id(tx, challenge.game_id)).gm_ids


async def hold(tx: Transaction, player_id: int, round_id: int, number: int) -> None:
    """Keep a number that met with a question, to be thrown if no answer comes. 0 is Random."""
    round_ = await rounds.clicked(tx, round_id, None)
    participants = (each for each in round_.awaited if each.player_id == player_id)
    await rounds.save_participants(
        tx, round_, [replace(each, throw=number or None) for each in participants]
    )


async def reveal(tx: Transaction, challenge: Round) -> Round:
    """Throw at random for the bot and for anyone absent, and show both throws."""
    thrown_for = [
        replace(
            each,
            throw=each.throw or tx.roll(digits.RING),
            state=State.ABSENT if each.player_id and not each.throw else State.ANSWERED,
        )
        for each in challenge.participants
        if each.throw is None or each.state is State.AWAITED
    ]
    challenge = await rounds.save_participants(tx, challenge, thrown_for)
    challenge = await rounds.end(tx, challenge, Status.DONE)
    game = await games.by_id(tx, challenge.game_id)
    pings = [
        *opening.to_alert(tx, challenge, challenge.participants),
        *game.on_behalf_of(challenge.caller_id),
    ]
    challenge = await show(tx, challenge, pings)
    if (
        challenge.toll
        and challenge.toll["down"]
        and (counter_id := challenge.participants[1].counter_id)
    ):
        await tx.emit(CountersChanged(challenge.game_id, [counter_id]))
    return challenge


async def show(tx: Transaction, challenge: Round, pings: Iterable[int] = ()) -> Round:
    """Deal the damage of a challenge that has its throws, and post its reveal."""
    if toll := await exchanges.land(tx, challenge, dealt(challenge)):
        challenge = await rounds.change(tx, challenge, toll=toll)
    outbox.post_card(tx, MessageKind.REVEAL, challenge, pings=pings)
    return challenge
