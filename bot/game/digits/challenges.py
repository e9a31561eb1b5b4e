"""A DIGITS challenge, from its card to its reveal."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self, TypedDict

from bot.game import calling, outbox, permissions, prompts, scopes, stalls, text
from bot.game.calling import Deadline
from bot.game.characters import roster
from bot.game.characters.sheet import Character
from bot.game.counters import counter as counters
from bot.game.digits import blows, pads, targets
from bot.game.games import away
from bot.game.games import game as games
from bot.game.owed import Kind
from bot.game.points import Toll
from bot.game.prompts import Prompt, Seat, SeatState, Status
from bot.game.refusal import Refusal
from bot.game.scopes import Scope
from bot.game.turn import FORGOTTEN, Actor, Turn
from bot.rules import digits
from bot.rules.digits import Exchange

# How many cancelled or voided sequels in a row Again looks past.
_LONGEST_DEAD_END = 20


@dataclass(frozen=True)
class Terms:
    rating: int
    damage: int | None
    swapped: bool = False  # whether its sides are the other way round from its fight's first
    seat: int | None = None  # in an exchange of a call, the position there of its player's seat

    @classmethod
    def of(cls, challenge: Prompt) -> Self:
        return cls(**challenge.terms)


@dataclass(frozen=True)
class Thrown:
    challenge: Prompt
    seat: Seat
    repeated: bool


class Voiding(TypedDict):
    """The announcement that a challenge was voided. `toll` is what its defender got back."""

    by_id: int
    number: int
    name: str
    had_toll: bool
    toll: Toll | None
    told: list[int]


def exchange_of(challenge: Prompt) -> Exchange | None:
    """The two throws, once they may be seen."""
    attack, defence = (seat.throw for seat in challenge.seats)
    if challenge.is_open or attack is None or defence is None:
        return None
    return Exchange(Terms.of(challenge).rating, attack, defence)


def damage_of(challenge: Prompt) -> int:
    """What a win deals, before any doubling. 0 if nobody said."""
    return challenge.seats[0].damage or Terms.of(challenge).damage or 0


def dealt(challenge: Prompt) -> int:
    """The damage of a challenge that has been revealed."""
    exchange = exchange_of(challenge)
    return exchange.damage(damage_of(challenge)) if exchange else 0


def verdict(exchange: Exchange) -> str:
    winner = "Attacker wins" if exchange.attacker_wins else "Defender wins"
    return f"{winner}: Critical success" if exchange.critical else winner


async def start(
    turn: Turn,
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
        raise Refusal("Nobody can play both sides. Choose a different attacker or defender.")
    npc = text.within(text.NAME_LIMIT, "An NPC's name", npc)
    stakes = text.within(text.NOTE_LIMIT, "The stakes", stakes)
    npc_side = None if None in sides else actor.id
    if npc and npc_side not in sides:
        raise Refusal("`npc` names my side or yours, and neither of us is in this. Leave it out.")
    scope = await scopes.of(turn, actor)
    playing = await roster.cast(turn, actor, filter(None, sides))
    seats = []
    for player_id in sides:
        seat = Seat(position=0, player_id=player_id, nickname=actor.nickname_of(player_id))
        character = playing.get(player_id or 0)
        if npc and player_id == npc_side:
            seat = await _as_npc(turn, actor, seat, npc)
        elif character and not _merely_keeps(scope, character):
            seat = replace(seat.taken_by(character), damage=character.damage)
        seats.append(seat)
    await _open(turn, actor, seats, terms, stakes, deadline)


def _merely_keeps(scope: Scope, character: Character) -> bool:
    """Whether a sheet was only handed to a GM, who is then not playing it."""
    is_actor = character.player_id == scope.actor.id
    is_gm = character.player_id in scope.game.gm_ids or (is_actor and permissions.is_gm(scope))
    return is_gm and bool(character.given)


async def _as_npc(turn: Turn, actor: Actor, seat: Seat, name: str) -> Seat:
    """Seat an NPC, as the counter of that name if there is one."""
    found = counters.called(name, await counters.usable(turn, actor))
    if not found:
        return replace(seat, name=name)
    counter = next((each for each in found if each.stands), found[0])
    if text.key(counter.name) != text.key(name):
        raise Refusal(
            "{name} is a group. Name one of it, such as {one}, or use `/digits call`.",
            name=counter.group_name,
            one=counter.name,
        )
    if not counter.stands:
        raise Refusal("{name} is down. `/counter change` can raise it.", name=counter.name)
    await counters.make_known(turn, [counter])
    return replace(seat, name=counter.name, counter_id=counter.id, damage=counter.damage)


async def again(turn: Turn, actor: Actor, challenge_id: int, *, swap: bool) -> None:
    """Go on with a fight: a new challenge with the same characters, rating and stakes."""
    last = await prompts.clicked(turn, challenge_id, actor.guild_id)
    await calling.require_sequel_rights(turn, actor, last, "/digits challenge")
    await _require_latest(turn, last)
    seats = [await _once_more(turn, actor, seat) for seat in last.seats]
    terms = replace(Terms.of(last), swapped=Terms.of(last).swapped != swap)
    await _open(turn, actor, seats[::-1] if swap else seats, terms, last.note, last.span, last)


async def _require_latest(turn: Turn, challenge: Prompt) -> None:
    """Refuse to fork a fight. A sequel that was cancelled or voided does not count."""
    sequel: Prompt | None = challenge
    for _ in range(_LONGEST_DEAD_END):
        sequel = await prompts.by_id(turn, sequel.sequel_id) if sequel else None
        if sequel is None:
            return
        if sequel.status not in (Status.CANCELLED, Status.VOID):
            break
    assert sequel is not None
    advice = "Finish or cancel that" if sequel.is_open else "Use the buttons on its latest reveal"
    raise Refusal(f"This fight has already gone on as #{sequel.number}. {advice}.")


async def _once_more(turn: Turn, actor: Actor, last: Seat) -> Seat:
    """A side as it was, with its character's or counter's present name and damage."""
    gone = "Start afresh with `/digits challenge`."
    game = await roster.game_at(turn, actor)
    if last.player_id == FORGOTTEN or (last.player_id in game.gone and last.player_id != actor.id):
        raise Refusal(f"One of its players has left. {gone}")
    seat = Seat(position=0, player_id=last.player_id, nickname=last.nickname, name=last.name)
    if last.character_id:
        character = await roster.by_id(turn, last.character_id)
        if (
            character
            and character.player_id == last.player_id
            and roster.may_act_in(game, character)
        ):
            return replace(seat.taken_by(character), damage=character.damage)
    elif not last.counter_id or counters.called(last.name, await counters.usable(turn, actor)):
        return await _as_npc(turn, actor, seat, last.name) if last.name else seat
    raise Refusal(f"{{name}} is deleted, has changed hands or has left. {gone}", name=last.name)


async def _open(
    turn: Turn,
    actor: Actor,
    sides: list[Seat],
    terms: Terms,
    stakes: str,
    deadline: Deadline,
    after: Prompt | None = None,
) -> None:
    """`sides` is the attacker, then the defender, each with its own damage."""
    own, typed = sides[0].damage, terms.damage
    damage = (own or typed) if terms.swapped else (typed or own)
    seats = [
        replace(
            seat,
            position=position,
            damage=None if position else damage,
            # The bot is always ready. It throws at the reveal: one secret fewer to keep.
            state=SeatState.AWAITED if seat.player_id else SeatState.ANSWERED,
        )
        for position, seat in enumerate(sides)
    ]
    challenge = await calling.open_prompt(
        turn,
        actor,
        "challenge",
        seats=seats,
        terms=vars(terms),
        note=stakes,
        deadline=deadline,
        after=after,
    )
    await pads.deal(turn, challenge, Kind.PAD, challenge)


async def throw(
    turn: Turn, player_id: int, guild_id: int | None, challenge_id: int, number: int | None
) -> Thrown:
    """Throw `number`, or at random. `guild_id` is None for a throw on the DM's pad."""
    challenge = await prompts.clicked(turn, challenge_id, guild_id)
    seat = challenge.seat_of(player_id)
    if seat is None:
        raise Refusal(
            f"You're not in #{challenge.number}. Start your own with `/digits challenge`."
        )
    challenge.require_open()
    if seat.throw is not None:
        return Thrown(challenge, seat, repeated=True)
    seat = replace(seat, state=SeatState.ANSWERED, throw=number or turn.roll(digits.RING))
    challenge = await prompts.reseat(turn, challenge, [seat])
    if seat.away:
        await away.come_back(turn, await games.by_id(turn, challenge.game_id), player_id)
    if challenge.awaited:
        await stalls.wait_on(turn, challenge, dm=player_id)
    else:
        challenge = await reveal(turn, challenge)
    return Thrown(challenge, seat, repeated=False)


async def reveal(turn: Turn, challenge: Prompt) -> Prompt:
    """Throw at random for the bot and for anyone absent, and show both throws."""
    thrown_for = [
        replace(
            seat,
            throw=turn.roll(digits.RING),
            state=SeatState.ABSENT if seat.player_id else seat.state,
        )
        for seat in challenge.seats
        if seat.throw is None
    ]
    challenge = await prompts.reseat(turn, challenge, thrown_for)
    challenge = await prompts.end(turn, challenge, Status.DONE)
    game = await games.by_id(turn, challenge.game_id)
    pings = [
        *calling.to_alert(turn, challenge, challenge.seats),
        *game.on_behalf_of(challenge.caller_id),
    ]
    challenge = await show(turn, challenge, pings)
    if challenge.toll and challenge.toll["down"]:
        await targets.review(turn, challenge.game_id, [challenge.seats[1].counter_id])
    return challenge


async def show(turn: Turn, challenge: Prompt, pings: Iterable[int] = ()) -> Prompt:
    """Deal the damage of a challenge that has its throws, and post its reveal."""
    if toll := await blows.land(turn, challenge, dealt(challenge)):
        await turn.db.update("prompts", challenge.id, toll=json.dumps(toll))
    outbox.post_card(turn, Kind.REVEAL, challenge, pings=pings)
    return replace(challenge, toll=toll)


async def void(turn: Turn, actor: Actor, challenge: Prompt) -> None:
    """Strike out a revealed challenge, and give back its damage."""
    toll, defender = await blows.take_back(turn, challenge), challenge.seats[1]
    await turn.db.update("prompts", challenge.id, status=Status.VOID, voided_by=actor.id)
    await outbox.refresh(turn, challenge.id)
    if challenge.call_id:
        thrower_id = next(iter(challenge.player_ids), None)
        await outbox.refresh(turn, challenge.call_id, dms=False, dm=thrower_id)
    game = await games.by_id(turn, challenge.game_id)
    callers = game.on_behalf_of(challenge.caller_id)
    facts = Voiding(
        by_id=actor.id,
        number=challenge.number,
        name=defender.name,
        had_toll=challenge.toll is not None,
        toll=toll,
        told=outbox.people([*callers, *challenge.player_ids], but=[actor.id]),
    )
    outbox.reply(turn, Kind.VOIDING, challenge, facts, pings=facts["told"])
    if toll and defender.counter_id:
        await targets.review(turn, challenge.game_id, [defender.counter_id])
