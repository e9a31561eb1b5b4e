"""A challenge's card, pads and reveal."""

from collections.abc import Callable
from dataclasses import dataclass

from bot.delivery.cards import Card, Cards
from bot.delivery.message import Button, Message
from bot.game.digits.challenges import Terms, damage_of, dealt, exchange_of, verdict
from bot.game.digits.throwing import Thrown
from bot.game.digits.voiding import Voiding
from bot.game.owed import Kind, Owed
from bot.game.prompts import Prompt, Seat, SeatState, Status
from bot.game.turn import FORGOTTEN_NAME, Turn
from bot.language import tr
from bot.rules import digits
from bot.rules.digits import Exchange
from cogs.ui import chase, points, scores, words
from cogs.ui.pad import number_pad
from cogs.ui.pictures import ring_picture
from cogs.ui.routes import Route
from cogs.ui.words import (
    bold,
    known_as,
    lines,
    listed,
    mention,
    mentions,
    percent,
    sentence,
    tag,
    who,
)

# How a seat is named: in a DM it needs a name beside its mention.
Naming = Callable[[Seat], str]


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
    matchup = _matchup(challenge, chase.seated)
    if not challenge.is_open:
        ending = (
            outcome(challenge, chase.seated)
            if challenge.status is Status.DONE
            else _ending(challenge)
        )
        return Message(lines(matchup, ending), _terms(challenge), words.OVER)
    if throw:
        prompt = f"You threw **{throw}**. It stays secret until the reveal."
    else:
        prompt = (
            f"You {'defend' if pad.seat.position else 'attack'}. Tap a number, here or on the card."
        )
    return Message(
        lines(matchup, prompt),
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
        struck = f"{tag(challenge.number)} ~~**{verdict(exchange)}**. {_throws(challenge, _who)}~~"
        return Message(lines(struck, _ending(challenge)))
    onlooker = challenge.caller_id not in challenge.player_ids and not challenge.call_id
    story = lines(
        f"{tag(challenge.number)} {outcome(challenge, _who)}",
        f"-# Called by {mention(challenge.caller_id)}" if onlooker else "",
    )
    buttons = [
        Button("Again", Route.AGAIN.id(challenge.id, False)),
        Button("Swap sides", Route.AGAIN.id(challenge.id, True)),
    ]
    return Message(
        story,
        [] if challenge.call_id else words.quoted(challenge.note),
        _colour(challenge, exchange),
        ring_picture(exchange),
        rows=[] if challenge.call_id or challenge.game_ended else [buttons],
    )


def outcome(challenge: Prompt, named: Naming, *, totals: bool = True) -> str:
    """Who won a revealed challenge, what that cost, and the throws."""
    exchange, damage = exchange_of(challenge), dealt(challenge)
    assert exchange is not None
    winner, defender = challenge.seats[0 if exchange.attacker_wins else 1], challenge.seats[1]
    absent = [seat.player_id for seat in challenge.seats if seat.state is SeatState.ABSENT]
    return lines(
        f"**{verdict(exchange)}**{f', {damage} damage' if damage else ''}. "
        f"🏆 Won by {_short(winner)}.",
        points.shift(defender.name or FORGOTTEN_NAME, challenge.toll)
        if challenge.toll and totals
        else "",
        f"{_throws(challenge, named)} Distance {exchange.distance} at rating {exchange.rating}.",
        f"I threw at random for {mentions(absent)}, who hadn't thrown." if absent else "",
    )


def _colour(challenge: Prompt, exchange: Exchange) -> int:
    """Green if the player beats the GM's side and red if not. Between players it takes no side."""
    npc_attacks, npc_defends = (_is_npc(challenge, seat) for seat in challenge.seats)
    if npc_attacks == npc_defends:
        return words.OPEN
    return words.GOOD if exchange.attacker_wins == npc_defends else words.BAD


def _is_npc(challenge: Prompt, seat: Seat) -> bool:
    is_gms = (
        bool(challenge.by_gm) and seat.player_id == challenge.caller_id and not challenge.call_id
    )
    return seat.player_id is None or (not seat.character_id and (is_gms or bool(seat.name)))


def voiding(facts: Voiding) -> Message:
    toll, name = facts["toll"], facts["name"] or FORGOTTEN_NAME
    back = points.shift(name, toll) or f"{bold(name)} gets the damage back." if toll else ""
    if facts.get("overridden"):
        why = tr("{name} gets nothing back, because of a later change by hand.", name=bold(name))
        back = lines(why, back if toll and toll["figures"] else "")
    gone = f"No points moved for {bold(name)}: what took the damage is gone."
    return Message(
        lines(
            f"{tag(facts['number'])} {mention(facts['by_id'])} voided this challenge. "
            "Its result no longer stands.",
            gone if facts["had_toll"] and not toll else back,
            *words.heads_up(facts["told"]),
        )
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


def _who(seat: Seat) -> str:
    return who(seat.name, seat.player_id)


def _matchup(challenge: Prompt, named: Naming = _who) -> str:
    attacker, defender = map(named, challenge.seats)
    rating = Terms.of(challenge).rating
    attacker = attacker if challenge.seats[0].player_id else sentence(attacker)
    return f"{tag(challenge.number)} ⚔️ {attacker} attacks {defender} at rating {rating}."


def _short(seat: Seat) -> str:
    return bold(seat.name) if seat.name else mention(seat.player_id)


def _progress(challenge: Prompt) -> str:
    thrown = [_short(seat) for seat in challenge.seats if seat not in challenge.awaited]
    waiting = f"⏳ Waiting for {mentions(seat.player_id for seat in challenge.awaited)} to throw."
    away = [f"🌙 {mention(seat.player_id)} is away." for seat in challenge.awaited if seat.away]
    return lines(f"✅ {sentence(listed(thrown))} has thrown." if thrown else "", waiting, *away)


def _ending(challenge: Prompt) -> str:
    exchange = exchange_of(challenge)
    if challenge.status is Status.VOID:
        return f"Voided by {mention(challenge.voided_by)}."
    if exchange is None:
        return "Cancelled. No throw was revealed."
    winner = challenge.seats[0 if exchange.attacker_wins else 1]
    return f"Won by {_short(winner)}: attack {exchange.attack}, defence {exchange.defence}."


def _throws(challenge: Prompt, named: Naming) -> str:
    attack, defence = (f"{named(seat)} threw **{seat.throw}**" for seat in challenge.seats)
    return f"{attack if challenge.seats[0].player_id else sentence(attack)} and {defence}."


def _terms(challenge: Prompt) -> list[str]:
    terms, damage = Terms.of(challenge), damage_of(challenge)
    if challenge.seats[0].counter_id and damage != terms.damage:
        damage = 0  # a counter's own may be a hidden figure
    return [
        *words.quoted(challenge.note),
        f"**Rating {terms.rating}**, set by {known_as(challenge.caller_name, challenge.caller_id)}",
        scores.odds(terms.rating),
        *([f"Damage: {damage}, doubled on a match"] if damage else []),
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
    Kind.REVEAL: Card(reveal, chase.load_prompt, names_its_readers=True),
    Kind.VOIDING: Card(voiding, follows=Kind.REVEAL),
}
