"""A challenge's card, pads and reveal."""

from dataclasses import dataclass

from bot.delivery.cards import Card, Cards
from bot.delivery.message import Button, Message
from bot.game.digits.challenges import Terms, Thrown, exchange_of, verdict
from bot.game.owed import Kind, Owed
from bot.game.prompts import Prompt, Seat, SeatState, Status
from bot.game.turn import Turn
from bot.rules import digits
from bot.rules.digits import Exchange
from cogs.ui import chase, scores, words
from cogs.ui.pad import number_pad
from cogs.ui.pictures import ring_picture
from cogs.ui.routes import Route
from cogs.ui.words import bold, lines, listed, mention, mentions, percent, sentence, tag, who


@dataclass(frozen=True)
class Pad:
    challenge: Prompt
    seat: Seat


def challenge_card(challenge: Prompt) -> Message:
    if not challenge.is_open:
        return Message(
            lines(_matchup(challenge), _ending(challenge)), _terms(challenge), words.OVER
        )
    return Message(
        lines(_matchup(challenge), _progress(challenge)),
        _terms(challenge),
        words.OPEN,
        rows=number_pad(Route.THROW, challenge.id, beside=chase.buttons(challenge)),
        vital=True,
    )


def pad_card(pad: Pad) -> Message:
    challenge, throw = pad.challenge, pad.seat.throw
    if not challenge.is_open:
        exchange = exchange_of(challenge) if challenge.status is Status.DONE else None
        ending = (
            f"**{verdict(exchange)}**. {_throws(challenge)}" if exchange else _ending(challenge)
        )
        return Message(lines(_matchup(challenge), ending), _terms(challenge), words.OVER)
    if throw:
        prompt = f"You threw **{throw}**. It stays secret until the reveal."
    else:
        prompt = (
            f"You {'defend' if pad.seat.position else 'attack'}. Tap a number, here or on the card."
        )
    return Message(
        lines(_matchup(challenge), prompt),
        _terms(challenge),
        words.OPEN,
        rows=number_pad(Route.THROW, challenge.id, chosen=throw),
    )


def nudge(pad: Pad) -> Message:
    return Message(
        f"{tag(pad.challenge.number)} {mention(pad.seat.player_id)}, it's your throw. "
        "I couldn't DM you, so tap a number on the card. Nobody will see which."
    )


def confirmation(thrown: Thrown) -> Message:
    challenge, throw = thrown.challenge, f"**{thrown.seat.throw}**"
    if thrown.repeated:
        return Message(f"You threw {throw} in #{challenge.number}, and a first throw is final.")
    then = "It stays secret until the reveal." if challenge.is_open else "Here comes the reveal."
    return Message(f"You threw {throw} in #{challenge.number}. {then}")


def reveal(challenge: Prompt) -> Message:
    exchange = exchange_of(challenge)
    assert exchange is not None
    if challenge.status is Status.VOID:
        struck = f"{tag(challenge.number)} ~~**{verdict(exchange)}**. {_throws(challenge)}~~"
        return Message(lines(struck, _ending(challenge)))
    absent = [seat.player_id for seat in challenge.seats if seat.state is SeatState.ABSENT]
    onlooker = challenge.caller_id not in challenge.player_ids
    story = lines(
        f"{tag(challenge.number)} **{verdict(exchange)}**{_damage(challenge, exchange)}.",
        f"{_throws(challenge)} Distance {exchange.distance} at rating {exchange.rating}.",
        f"I threw at random for {mentions(absent)}, who hadn't thrown." if absent else "",
        f"-# Called by {mention(challenge.caller_id)}" if onlooker else "",
    )
    return Message(
        story,
        words.quoted(challenge.note),
        words.GOOD if exchange.attacker_wins else words.BAD,
        ring_picture(exchange),
        rows=[
            [
                Button("Again", Route.AGAIN.id(challenge.id, False)),
                Button("Swap sides", Route.AGAIN.id(challenge.id, True)),
            ]
        ],
    )


def odds_table() -> Message:
    odds = {rating: digits.odds(rating) for rating in digits.RATINGS}
    rows = [
        f"**Rating {rating}**: attacker {percent(each.attacker_wins)}, "
        f"defender {percent(1 - each.attacker_wins)}"
        for rating, each in odds.items()
    ]
    critical = percent(odds[digits.RATINGS[0]].critical)
    note = f"-# At every rating, {critical} of throws match: a critical success."
    return Message(
        "**DIGITS odds.** A higher rating is easier for the attacker.", [*rows, note], words.OPEN
    )


def _matchup(challenge: Prompt) -> str:
    attacker, defender = (who(seat.name, seat.player_id) for seat in challenge.seats)
    rating = Terms.of(challenge).rating
    return f"{tag(challenge.number)} ⚔️ {sentence(attacker)} attacks {defender} at rating {rating}."


def _short(seat: Seat) -> str:
    return bold(seat.name) if seat.name else mention(seat.player_id)


def _progress(challenge: Prompt) -> str:
    thrown = [_short(seat) for seat in challenge.seats if seat not in challenge.awaited]
    waiting = f"⏳ Waiting for {mentions(seat.player_id for seat in challenge.awaited)} to throw."
    return lines(f"✅ {sentence(listed(thrown))} has thrown." if thrown else "", waiting)


def _ending(challenge: Prompt) -> str:
    exchange = exchange_of(challenge)
    if challenge.status is Status.VOID:
        return f"Voided by {mention(challenge.voided_by)}."
    if exchange is None:
        return "Cancelled. No throw was revealed."
    winner = challenge.seats[0 if exchange.attacker_wins else 1]
    return f"Won by {_short(winner)}: attack {exchange.attack}, defence {exchange.defence}."


def _damage(challenge: Prompt, exchange: Exchange) -> str:
    damage = exchange.damage(Terms.of(challenge).damage or 0)
    return f", {damage} damage" if damage else ""


def _throws(challenge: Prompt) -> str:
    attack, defence = (
        f"{who(seat.name, seat.player_id)} threw **{seat.throw}**" for seat in challenge.seats
    )
    return f"{sentence(attack)} and {defence}."


def _terms(challenge: Prompt) -> list[str]:
    terms = Terms.of(challenge)
    return [
        *words.quoted(challenge.note),
        f"**Rating {terms.rating}**, set by {mention(challenge.caller_id)}",
        scores.odds(terms.rating),
        *([f"Damage: {terms.damage}, doubled on a match"] if terms.damage else []),
        *chase.deadline(challenge),
    ]


async def _load_pad(turn: Turn, owed: Owed) -> Pad | None:
    challenge = await chase.load_prompt(turn, owed)
    seat = challenge.seat_of(owed.user_id or owed.pings[0]) if challenge else None
    return Pad(challenge, seat) if challenge and seat else None


async def _load_nudge(turn: Turn, owed: Owed) -> Pad | None:
    pad = await _load_pad(turn, owed) if owed.pings else None
    return pad if pad and pad.seat.state is SeatState.AWAITED else None


CARDS: Cards = {
    Kind.CHALLENGE: Card(challenge_card, chase.load_prompt),
    Kind.PAD: Card(pad_card, _load_pad),
    Kind.NUDGE: Card(nudge, _load_nudge),
    Kind.REVEAL: Card(reveal, chase.load_prompt),
}
