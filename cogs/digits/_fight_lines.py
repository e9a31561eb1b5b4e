"""The lines of a fight's card and summary: one for each player, and one for the enemies."""

from collections.abc import Callable, Sequence
from fractions import Fraction

from bot.game.counters.counter import Counter
from bot.game.digits.challenges import dealt, exchange_of, struck_id
from bot.game.digits.fights.standing import FightRound, is_strike
from bot.game.prompts import Prompt, Seat, SeatState
from bot.language import marked, tr, tr_count
from bot.rules import digits
from cogs.digits import _blows as blows
from cogs.ui import chase, points, posts, words
from cogs.ui.words import bold, escape, labelled, listed, percent

_ROOM_FOR_ENEMIES = 3800  # less than one embed holds
_ROOM_FOR_ALL = 5800  # less than one message's embeds hold
_NAMED_BEFORE_THE_REST = 2
_LET_OFF = {
    SeatState.EXCUSED: marked("excused"),
    SeatState.SKIPPED: marked("skipped"),
    SeatState.NO_FOE: marked("no target was left"),
}
# By whether it is a strike, and whether it went well for the player.
_BLOWS = {
    (False, True): ("✅", marked("hits {foe}")),
    (False, False): ("❌", marked("misses {foe}")),
    (True, True): ("🛡️", marked("fends off {foe}")),
    (True, False): ("💥", marked("is hit by {foe}")),
}


def players(now: FightRound, beside: Sequence[str] = ()) -> list[str]:
    """A line for each, with a link to their post if there is room, and then all their throws."""
    seats, throws = now.call.seats, _throws(now)
    plain = [_player(now, seat) for seat in seats]
    linked = [
        " · ".join([line, *posts.linked(now.call, seat.post_id)])
        for line, seat in zip(plain, seats, strict=True)
    ]
    has_room = sum(map(len, [*linked, *throws, *beside])) <= _ROOM_FOR_ALL
    return [*(linked if has_room else plain), *throws]


def _throws(now: FightRound) -> list[str]:
    """In small print, so that a GM can narrate without reading past them."""
    said = []
    for seat in now.call.seats:
        stood = [it for it in (now.attack_of(seat), *now.strikes_on(seat)) if it and not it.void]
        if stood:
            said.append(f"{_name(seat)} {', '.join(map(_both_throws, stood))}")
    return [f"-# {' · '.join(said)}"] if said else []


def _both_throws(exchange: Prompt) -> str:
    own, foe = _sides(exchange)
    return labelled(
        f"#{exchange.number}", tr("{own} against {other}", own=own.throw, other=foe.throw)
    )


def _sides(exchange: Prompt) -> Sequence[Seat]:
    """The player's, and then the enemy's."""
    return exchange.seats[:: -1 if is_strike(exchange) else 1]


def _name(seat: Seat) -> str:
    return blows.short(seat.name) if seat.name else chase.seated(seat)


def _player(now: FightRound, seat: Seat) -> str:
    """The name, the attack, what struck or is going to, and then the points."""
    attack, strikes = now.attack_of(seat), now.strikes_on(seat)
    parts = [_blow(each) for each in (attack, *strikes) if each]
    if not attack and seat.has_attacked and now.terms.acts != "enemies":
        parts.insert(0, tr("passed"))
    parts += _thrown_for(attack, strikes)
    if seat.state in _LET_OFF:
        parts.append(tr(_LET_OFF[seat.state]))
    elif now.call.is_open:
        parts += _to_come(now, seat)
    said = " · ".join(filter(None, [*(parts or [tr("not attacked")]), _points(now, seat)]))
    if seat.state is SeatState.AWAITED:
        return labelled(f"{'🌙' if seat.away else '⏳'} {chase.seated(seat)}", said)
    done = "☑️ " if now.call.is_open else ""
    return labelled(done + (bold(seat.name) if seat.name else chase.seated(seat)), said)


def _thrown_for(attack: Prompt | None, strikes: Sequence[Prompt]) -> list[str]:
    """Says once which of a player's throws the bot made."""
    if attack and attack.seats[0].state is SeatState.ABSENT:
        return [tr("thrown for them")]
    is_absent = any(each.seats[1].state is SeatState.ABSENT for each in strikes)
    return [tr("defence thrown for them")] * is_absent


def _to_come(now: FightRound, seat: Seat) -> list[str]:
    said = [tr("away")] * (seat.away and seat.state is SeatState.AWAITED)
    said += [tr("to attack")] * (not seat.has_attacked)
    if enemies := now.going_for(seat):
        must_throw = seat.has_attacked and seat.state is SeatState.AWAITED
        template = marked("to defend against {foes}" if must_throw else "faces {foes}")
        said.append(tr(template, foes=named(enemies)))
    return said


def _blow(exchange: Prompt) -> str:
    """Such as "✅ hits Ogre for 3 damage"."""
    _, foe = _sides(exchange)
    mark, deed = _BLOWS[is_strike(exchange), blows.went_well(exchange)]
    said, throws = tr(deed, foe=blows.short(foe.name)), exchange_of(exchange)
    if damage := dealt(exchange):
        said = tr_count("{blow} for {count} damage", "{blow} for {count} damage", damage, blow=said)
    if throws and throws.critical:
        said = tr("{blow}, critical", blow=said)
    if exchange.void:
        return f"~~{said}~~ " + tr("(#{number}, void)", number=exchange.number)
    return f"{mark} {said}"


def _points(now: FightRound, seat: Seat) -> str:
    sheet = now.totals.sheets.get(seat.character_id) if now.totals else None
    if sheet is None or not sheet.total_points:
        return ""
    after = sheet.points, sheet.total_points
    return tr("Points: {figures}", figures=points.moved(_before(now, sheet.id) or after, after))


def _before(now: FightRound, holder_id: int) -> tuple[int, int] | None:
    """The points and total that the round's first blow on someone found."""
    for each in now.exchanges:
        if struck_id(each) == holder_id and each.toll:
            figures = each.toll["figures"]
            return (figures[0], figures[2]) if figures else None
    return None


def enemies(now: FightRound, beside: Sequence[str]) -> list[str]:
    """Those that stand or fell in this round, in the room that the lines `beside` them leave."""
    room = min(_ROOM_FOR_ENEMIES, _ROOM_FOR_ALL - sum(map(len, beside)))
    attacked = {each.seats[1].counter_id for each in now.exchanges}
    shown = [_enemy(now, each) for each in now.enemies if each.stands or each.id in attacked]
    return [f"🎯 {' · '.join(words.fitted(shown, room))}"] if shown else []


def _enemy(now: FightRound, enemy: Counter) -> str:
    before = None if enemy.hidden else _before(now, enemy.id)
    if before is None:
        return points.of_counter(enemy)
    figures = points.moved(before, (enemy.points, enemy.total_points))
    return points.noted(labelled(escape(enemy.name), figures), enemy.note)


def named(some: Sequence[Counter]) -> str:
    return listed(blows.short(each.name) for each in some)


def to_hit(now: FightRound) -> str:
    chances = _chances(now.targets, lambda it: digits.odds(now.terms.to_hit(it)).attacker_wins)
    return tr("Chance to hit: {chances}", chances=chances)


def to_defend(now: FightRound, strikers: Sequence[Counter]) -> str:
    chances = _chances(strikers, lambda it: 1 - digits.odds(now.terms.to_be_hit(it)).attacker_wins)
    return tr("Chance to defend: {chances}", chances=chances)


def _chances(among: Sequence[Counter], chance: Callable[[Counter], Fraction]) -> str:
    """One figure if it holds for all, and otherwise each with its enemies."""
    alike: dict[str, list[Counter]] = {}
    for each in among:
        alike.setdefault(tr("unknown") if each.hidden else percent(chance(each)), []).append(each)
    if len(alike) == 1:
        return next(iter(alike))
    *few, (usual, most) = sorted(alike.items(), key=lambda each: len(each[1]))
    rest = tr("the rest") if len(most) > _NAMED_BEFORE_THE_REST else named(most)
    return " · ".join([*(f"{figure} ({named(some)})" for figure, some in few), f"{usual} ({rest})"])
