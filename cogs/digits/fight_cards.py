"""A fight's card, pads and summary."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction

from discord import ButtonStyle

from bot.core.messages import MessageKind, OutboxMessage
from bot.core.transaction import Transaction
from bot.counters.counters import Counter
from bot.delivery.cards import Card, Cards
from bot.delivery.message import Button, Menu, Message
from bot.digits import fight_rounds, throwing
from bot.digits.exchanges import Exchange
from bot.digits.fight_moves import Part
from bot.digits.fight_rounds import FightRound
from bot.i18n import N_, tr
from bot.rounds.model import Participant, Round, State, Status
from bot.rules import digits
from cogs.digits import call_cards, hits
from cogs.ui import figures, words
from cogs.ui import rounds as round_cards
from cogs.ui.controls import number_pad
from cogs.ui.routes import Route
from cogs.ui.words import bold, labelled, lines, listed, mention, mentions, percent, tag

_CALLING = {
    "both": N_("Round {round}. {caller} calls on {players} to fight."),
    "party": N_("Round {round}. {caller} calls on {players} to attack."),
    "enemies": N_("Round {round}. {caller} calls on {players} to defend."),
}

_ROOM_FOR_ENEMIES = 3800  # less than one embed holds
_ROOM_FOR_ALL = 5800  # less than one message's embeds hold
_NAMED_BEFORE_THE_REST = 2
_LET_OFF = {
    State.EXCUSED: N_("excused"),
    State.SKIPPED: N_("skipped"),
    State.NO_FOE: N_("no target was left"),
    State.DOWN: N_("down"),
}
# By whether it is a strike, and whether it went well for the player.
_BLOWS = {
    (False, True): ("✅", N_("hits {foe}")),
    (False, False): ("❌", N_("misses {foe}")),
    (True, True): ("🛡️", N_("fends off {foe}")),
    (True, False): ("💥", N_("is hit by {foe}")),
}


class FightView(hits.ThrowView):
    def throw_as(self, thrower: Participant) -> Route:
        return Route.FIGHT_DEFEND if thrower.has_attacked else Route.FIGHT_ATTACK

    def answer_rows(self, round_: Round, participant: Participant | None) -> list[list[Button]]:
        if participant and participant.has_attacked:
            return number_pad(Route.FIGHT_DEFEND, round_.id)
        skip = Button(tr("Pass"), Route.FIGHT_PASS.id(round_.id))
        return number_pad(Route.FIGHT_ATTACK, round_.id, beside=[skip])


VIEW = FightView(fight_rounds.RULES, Route.FIGHT_ATTACK, Route.FIGHT_ATTACK, Route.FIGHT_AIM)


def _card(now: FightRound) -> Message:
    call, terms = now.call, now.options
    is_called = terms.aims.values() if terms.acts == "enemies" else range(len(call.participants))
    said = tr(
        _CALLING[terms.acts],
        round=terms.round,
        caller=mention(call.caller_id),
        players=mentions(
            each.player_id for each in call.participants if each.position in is_called
        ),
    )
    content = f"{tag(call.number)} ⚔️ {said}"
    stakes, left_out, deadline = (
        words.quoted(call.note),
        round_cards.sitting_out(call),
        round_cards.deadline(call),
    )
    embed = [*stakes, *_player_lines(now, stakes + left_out + deadline), *left_out]
    odds = [_to_hit(now)] * (terms.acts != "enemies") if now.targets else []
    odds += [_to_defend(now, now.targets)] * (terms.acts != "party") if now.targets else []
    # The small print comes last, since that is what a card too long for Discord loses.
    while_open = [
        *_enemy_lines(now, embed + deadline),
        *deadline,
        *(f"-# {it}" for it in odds),
        *_unmoved(now),
    ]
    rows = _controls(now, defends=terms.acts == "enemies", beside=round_cards.steering(call))
    return round_cards.call_card(
        call, content, embed, has_results=bool(now.exchanges), rows=rows, while_open=while_open
    )


def _unmoved(now: FightRound) -> list[str]:
    """Whether a hidden enemy has damage is a secret too."""
    strikers = now.targets if now.options.acts != "party" else []
    return hits.unmoved(
        without_damage=[it for it in now.call.awaited if not (it.has_attacked or it.own_damage)],
        without_points=now.call.at_stake if strikers else [],
        foes_without_damage=[each.name for each in strikers if not (each.damage or each.hidden)],
    )


def _controls(
    now: FightRound, *, defends: bool, beside: Sequence[Button] = ()
) -> list[Sequence[Button | Menu]]:
    call_id = now.call.id
    if defends:
        return [*number_pad(Route.FIGHT_DEFEND, call_id, beside=beside)]
    skip = Button(tr("Pass"), Route.FIGHT_PASS.id(call_id))
    pad = number_pad(Route.FIGHT_ATTACK, call_id, beside=[skip, *beside])
    menu = [[hits.menu_of(Route.FIGHT_AIM.id(call_id), now.targets)]] * (len(now.targets) > 1)
    return [*menu, *pad]


def pad(part: Part) -> Message:
    """A player's pad, by DM or in private: their attack, and then what they have yet to do."""
    now, fighter, call = part.round, part.fighter, part.round.call
    attack = now.attack_of(fighter)
    card = call_cards.thrown(attack) if attack else Message("")
    heading = f"{tag(call.number)} ⚔️ " + tr(
        "Round {round}, for {name}.",
        round=now.options.round,
        name=bold(fighter.name) if fighter.name else mention(fighter.player_id),
    )
    if fighter.state is not State.AWAITED or not call.is_open:
        return replace(card, content=lines(heading, card.content, _when_done(part)))
    embed = [] if attack else words.quoted(call.note)
    if not fighter.has_attacked:
        embed.append(_to_hit(now))
    if strikers := now.going_for(fighter):
        embed.append(_to_defend(now, strikers))
    return replace(
        card,
        content=lines(heading, card.content, *_to_do(part)),
        embed=[*embed, *round_cards.deadline(call)],
        colour=words.OPEN,
        picture=None,  # the attack's ring would sit above the numbers of the defence
        rows=_controls(now, defends=bool(fighter.has_attacked)),
    )


def _to_do(part: Part) -> list[str]:
    now, fighter = part.round, part.fighter
    strikers = now.going_for(fighter)
    said = [tr("Going for you: {foes}.", foes=_named(strikers))] if strikers else []
    if fighter.has_attacked:
        return [*said, "🛡️ " + tr("**Tap a number to defend.**")]
    if target := throwing.aimed_at(fighter, now.targets):
        return [*said, tr("Tap a number to attack {foe}.", foe=bold(target.name))]
    return [*said, tr("Pick a target, then tap a number to attack.")]


def _when_done(part: Part) -> str:
    """It must stay true, since a pad is not redrawn for the strikes."""
    fighter = part.fighter
    if part.round.call.status is Status.CANCELLED:
        return round_cards.ending(part.round.call)
    if fighter.state is State.DOWN:
        return tr("{name} is down.", name=bold(fighter.name))
    if fighter.state is State.NO_FOE:
        return tr("No target is left: you were excused.")
    if fighter.state in (State.EXCUSED, State.SKIPPED):
        return tr("There is nothing to throw: you were excused.")
    if fighter.throw:
        return tr(
            "You threw **{throw}** to defend. It is shown only with the enemies' strikes.",
            throw=fighter.throw,
        )
    if fighter.state is State.ABSENT:
        return tr("The round went on without you, so I made your missing throws.")
    return tr("You have nothing more to throw in this round.")


def _dm_pad(part: Part) -> Message:
    card = pad(part)
    return replace(card, content=lines(card.content, round_cards.whereabouts(part.round.call)))


def _summary(now: FightRound) -> Message:
    call, totals = now.call, now.totals
    assert totals is not None
    over = tr(
        "{caller}, round {round} is over.", caller=mention(call.caller_id), round=now.options.round
    )
    heading = " ".join(filter(None, [over, hits.fallen(now), _state_of_the_fight(now)]))
    left_out = round_cards.sitting_out(call)
    players = _player_lines(now, left_out)
    embed = [*players, *_enemy_lines(now, players + left_out), *left_out]
    return round_cards.summary_card(call, totals, heading, embed, _onward(now))


def _state_of_the_fight(now: FightRound) -> str:
    is_over = now.call.is_last
    if now.outcome == "won":
        return tr("**The fight is won.**" if is_over else "**No enemy is left standing.**")
    if now.outcome == "lost":
        return tr("**The fight is lost.**" if is_over else "**The whole party is down.**")
    return tr("**The GM ended the fight.**") if is_over else ""


def _onward(now: FightRound) -> list[Button]:
    call = now.call
    if not call.is_latest:
        return []
    again = Button(tr("Next round"), Route.FIGHT_NEXT.id(call.id), ButtonStyle.primary)
    return [
        *[again] * now.can_go_on,
        Button(tr("Change…"), Route.FIGHT_CHANGE.id(call.id)),
        Button(tr("End fight"), Route.FIGHT_END.id(call.id)),
    ]


async def _load(tx: Transaction, outgoing: OutboxMessage) -> FightRound | None:
    return await tx.once(fight_rounds.read, outgoing.subject_id)


async def _load_pad(tx: Transaction, outgoing: OutboxMessage) -> Part | None:
    now = await _load(tx, outgoing)
    fighter = now.call.participant_of(outgoing.user_id) if now and outgoing.user_id else None
    return Part(now, fighter) if now and fighter else None


async def _load_summary(tx: Transaction, outgoing: OutboxMessage) -> FightRound | None:
    return await fight_rounds.summary(tx, outgoing.subject_id, outgoing.facts)


def _player_lines(now: FightRound, beside: Sequence[str] = ()) -> list[str]:
    """A line for each, with a link to their post if there is room, and then all their throws."""
    participants, throws = now.call.participants, _throws(now)
    plain = [_player(now, each) for each in participants]
    linked = [
        " · ".join([line, *round_cards.post_link(now.call, fighter.post_id)])
        for line, fighter in zip(plain, participants, strict=True)
    ]
    has_room = sum(map(len, [*linked, *throws, *beside])) <= _ROOM_FOR_ALL
    return [*(linked if has_room else plain), *throws]


def _throws(now: FightRound) -> list[str]:
    """In small print, so that a GM can narrate without reading past them."""
    said = []
    for fighter in now.call.participants:
        stood = [
            it for it in (now.attack_of(fighter), *now.strikes_on(fighter)) if it and not it.void
        ]
        if stood:
            said.append(f"{_name(fighter)} {', '.join(map(_both_throws, stood))}")
    return [f"-# {' · '.join(said)}"] if said else []


def _both_throws(exchange: Exchange) -> str:
    return labelled(f"#{exchange.number}", hits.both_throws(exchange))


def _name(fighter: Participant) -> str:
    return hits.short(fighter.name) if fighter.name else round_cards.named(fighter)


def _player(now: FightRound, fighter: Participant) -> str:
    """The name, the attack, what struck or is going to, and then the points."""
    attack, strikes = now.attack_of(fighter), now.strikes_on(fighter)
    parts = [_blow(each) for each in (attack, *strikes) if each]
    if not attack and fighter.has_attacked and now.options.acts != "enemies":
        parts.insert(0, tr("passed"))
    parts += _thrown_for(attack, strikes)
    if fighter.state in _LET_OFF:
        parts.append(tr(_LET_OFF[fighter.state]))
    elif now.call.is_open:
        parts += _to_come(now, fighter)
    said = " · ".join(filter(None, [*(parts or [tr("not attacked")]), _points(now, fighter)]))
    if fighter.state is State.AWAITED:
        return labelled(f"{'🌙' if fighter.away else '⏳'} {round_cards.named(fighter)}", said)
    done = "☑️ " if now.call.is_open else ""
    return labelled(
        done + (bold(fighter.name) if fighter.name else round_cards.named(fighter)),
        said,
    )


def _thrown_for(attack: Exchange | None, strikes: Sequence[Exchange]) -> list[str]:
    """Says once which of a player's throws the bot made."""
    if attack and attack.player.state is State.ABSENT:
        return [tr("thrown for them")]
    return [tr("defence thrown for them")] * any(it.player.state is State.ABSENT for it in strikes)


def _to_come(now: FightRound, fighter: Participant) -> list[str]:
    said = [tr("away")] * (fighter.away and fighter.state is State.AWAITED)
    said += [tr("to attack")] * (not fighter.has_attacked)
    if enemies := now.going_for(fighter):
        must_throw = fighter.has_attacked and fighter.state is State.AWAITED
        template = N_("to defend against {foes}" if must_throw else "faces {foes}")
        said.append(tr(template, foes=_named(enemies)))
    return said


def _blow(exchange: Exchange) -> str:
    """Such as "✅ hits Ogre for 3 damage"."""
    mark, deed = _BLOWS[exchange.is_defence, exchange.went_well]
    said = hits.with_damage(exchange, tr(deed, foe=hits.short(exchange.foe.name)))
    if exchange.void:
        return f"~~{said}~~ " + tr("(#{number}, void)", number=exchange.number)
    return f"{mark} {said}"


def _points(now: FightRound, fighter: Participant) -> str:
    sheet = now.totals.sheets.get(fighter.character_id) if now.totals else None
    if sheet is None or not (sheet.total_points and sheet.name):
        return ""
    change, after = now.moved.overall.get((sheet.id, "points")), (sheet.points, sheet.total_points)
    before = (change["before"], change["total"] or 0) if change else after
    return tr("Points: {figures}", figures=figures.moved(before, after))


def _enemy_lines(now: FightRound, beside: Sequence[str]) -> list[str]:
    """Those that stand or fell in this round, in the room that the lines `beside` them leave."""
    room = min(_ROOM_FOR_ENEMIES, _ROOM_FOR_ALL - sum(map(len, beside)))
    attacked = {each.defender.counter_id for each in now.exchanges}
    shown = [
        figures.counter_over_round(each, now.moved.overall.get((each.id, "points")))
        for each in now.enemies
        if each.stands or each.id in attacked
    ]
    return [f"🎯 {' · '.join(words.fitted(shown, room))}"] if shown else []


def _named(some: Sequence[Counter]) -> str:
    return listed(hits.short(each.name) for each in some)


def _to_hit(now: FightRound) -> str:
    chances = _chances(now.targets, lambda it: digits.odds(now.options.to_hit(it)).attacker_wins)
    return tr("Chance to hit: {chances}", chances=chances)


def _to_defend(now: FightRound, strikers: Sequence[Counter]) -> str:
    chances = _chances(
        strikers, lambda it: 1 - digits.odds(now.options.to_be_hit(it)).attacker_wins
    )
    return tr("Chance to defend: {chances}", chances=chances)


def _chances(among: Sequence[Counter], chance: Callable[[Counter], Fraction]) -> str:
    """One figure if it holds for all, and otherwise each with its enemies."""
    alike: dict[str, list[Counter]] = {}
    for each in among:
        alike.setdefault(tr("unknown") if each.hidden else percent(chance(each)), []).append(each)
    if len(alike) == 1:
        return next(iter(alike))
    *few, (usual, most) = sorted(alike.items(), key=lambda each: len(each[1]))
    rest = tr("the rest") if len(most) > _NAMED_BEFORE_THE_REST else _named(most)
    return " · ".join(
        [*(f"{figure} ({_named(some)})" for figure, some in few), f"{usual} ({rest})"]
    )


CARDS: Cards = {
    MessageKind.FIGHT_CALL: replace(round_cards.shrinking(_card, _load), names_its_readers=True),
    MessageKind.FIGHT_PAD: Card(_dm_pad, _load_pad),
    MessageKind.FIGHT_SUMMARY: Card(_summary, _load_summary, names_its_readers=True),
}
