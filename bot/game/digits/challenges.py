"""A DIGITS challenge, from its card to its reveal."""

from dataclasses import dataclass, replace
from typing import Self

from bot.game import calling, outbox, permissions, prompts, scopes, text, users
from bot.game.calling import Deadline
from bot.game.characters import roster
from bot.game.owed import Kind
from bot.game.prompts import Prompt, Seat, SeatState, Status
from bot.game.refusal import Refusal
from bot.game.turn import FORGOTTEN, Actor, Turn
from bot.rules import digits
from bot.rules.digits import Exchange


@dataclass(frozen=True)
class Terms:
    rating: int
    damage: int | None

    @classmethod
    def of(cls, challenge: Prompt) -> Self:
        return cls(**challenge.terms)


@dataclass(frozen=True)
class Thrown:
    challenge: Prompt
    seat: Seat
    repeated: bool


def exchange_of(challenge: Prompt) -> Exchange | None:
    """The two throws, once they may be seen."""
    attack, defence = (seat.throw for seat in challenge.seats)
    if challenge.is_open or attack is None or defence is None:
        return None
    return Exchange(Terms.of(challenge).rating, attack, defence)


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
    seats = await _seats(turn, actor, {side: npc if side == npc_side else "" for side in sides})
    await _open(turn, actor, seats, terms, stakes, deadline)


async def again(turn: Turn, actor: Actor, challenge_id: int, *, swap: bool) -> None:
    """Go on with a fight: a new challenge with the same sides, rating and stakes."""
    last = await prompts.clicked(turn, challenge_id, actor.guild_id)
    if not permissions.may_steer(await scopes.of(turn, actor), last):
        raise Refusal(
            "Only the caller or a GM can carry on this fight. "
            "Start your own with `/digits challenge`."
        )
    if any(seat.player_id == FORGOTTEN for seat in last.seats):
        raise Refusal("One of its players has left. Start afresh with `/digits challenge`.")
    if (sequel := await prompts.by_id(turn, last.sequel_id)) and sequel.is_open:
        raise Refusal(f"This fight has already gone on as #{sequel.number}. Finish or cancel that.")
    sides = last.seats[::-1] if swap else last.seats
    npcs = {seat.player_id: "" if seat.character_id else seat.name for seat in sides}
    seats = await _seats(turn, actor, npcs)
    sequel = await _open(turn, actor, seats, Terms.of(last), last.note, last.span)
    await turn.db.update("prompts", last.id, sequel_id=sequel.id)
    if last.note:
        await turn.db.update("prompts", sequel.id, note_by=last.note_by or last.caller_id)


async def _seats(turn: Turn, actor: Actor, npcs: dict[int | None, str]) -> list[Seat]:
    """Seat each side in order, as its NPC if it has one, or else as whom it plays here."""
    playing = await roster.in_play(turn, actor, filter(None, npcs))
    seats = []
    for position, (player_id, npc) in enumerate(npcs.items()):
        seat = Seat(position=position, player_id=player_id, name=npc)
        if player_id is None:
            # The bot is always ready. It throws at the reveal: one secret fewer to keep.
            seat = replace(seat, state=SeatState.ANSWERED)
        elif not npc and (character := playing.get(player_id)):
            seat = replace(seat, name=character.name, character_id=character.id)
        seats.append(seat)
    return seats


async def _open(
    turn: Turn, actor: Actor, seats: list[Seat], terms: Terms, stakes: str, deadline: Deadline
) -> Prompt:
    challenge = await calling.open_prompt(
        turn, actor, "challenge", seats=seats, terms=vars(terms), note=stakes, deadline=deadline
    )
    alerted = calling.to_alert(turn, challenge, challenge.seats)
    without_dms = await users.refusing_dms(turn, alerted)
    outbox.post_card(turn, Kind.CHALLENGE, challenge, pings=without_dms, state=challenge)
    for player_id in alerted:
        if player_id not in without_dms:
            outbox.post_card(turn, Kind.PAD, challenge, dm=player_id)
    return challenge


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
    if challenge.awaited:
        # A pad is edited only where the click's own answer can do it, which costs no request.
        await prompts.redraw(turn, challenge, dm=None if guild_id else player_id)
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
    pings = [*calling.to_alert(turn, challenge, challenge.seats), challenge.caller_id]
    outbox.post_card(turn, Kind.REVEAL, challenge, pings=pings)
    return challenge
