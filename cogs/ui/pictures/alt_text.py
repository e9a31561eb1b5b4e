"""What each picture shows, for those who cannot see it."""

from bot.rules.digits import Exchange
from bot.rules.wid import Score
from cogs.ui.pictures.layout import Die, dice_of, seats_in_reach


def describe_ring(exchange: Exchange) -> str:
    reach = ", ".join(map(str, seats_in_reach(exchange)))
    where = "within reach" if exchange.attacker_wins else "out of reach"
    critical = ": equal throws, a critical success" if exchange.critical else ""
    return (
        f"A ring of the numbers 1 to 10, on which the attacker's {exchange.attack} reaches "
        f"{reach} at rating {exchange.rating}. The defender's {exchange.defence} is {where}, "
        f"at distance {exchange.distance}{critical}."
    )


def describe_dice(score: Score) -> str:
    dice = ", ".join(map(_describe_die, dice_of(score)))
    expertise = " Expertise adds one hit." if score.terms.expertise else ""
    return f"{len(score.dice)} dice: {dice}.{expertise}"


def _describe_die(die: Die) -> str:
    face = f"{die.rolled} raised to {die.face}" if die.raised else str(die.face)
    return f"{face} ({'cancelled fumble' if die.cancelled else die.reading})"
