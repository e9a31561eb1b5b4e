"""A fight's card, pads and summary. Each fighter has a few short lines, to suit a phone."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction

from discord import ButtonStyle

from bot.core.messages import MessageKind, OutboxMessage
from bot.core.transaction import Transaction
from bot.counters.counters import Counter
from bot.delivery.cards import Card, Cards
from bot.delivery.message import Button, Menu, Message
from bot.digits import fight_rounds
from bot.digits.exchanges import Exchange
from bot.digits.fight_moves import Part
from bot.digits.fight_rounds import FightRound
from bot.i18n import N_, tr, tr_count
from bot.ledger import Change
from bot.rounds.model import Participant, Round, State, Status
from bot.rules import digits
from cogs.digits import hits
from cogs.ui import figures, words
from cogs.ui import rounds as round_cards
from cogs.ui.controls import number_pad
from cogs.ui.routes import Route
from cogs.ui.words import bold, lines, listed, mention, mentions, percent, tag

_ROOM_FOR_ALL = 5800  # less than one message's embeds hold
_MAX_NAMED = 3

_CALLING = {
    "both": N_("Round {round}. {caller} calls on {players} to fight."),
    "party": N_("Round {round}. {caller} calls on {players} to attack."),
    "enemies": N_("Round {round}. {caller} calls on {players} to defend."),
}
_LET_OFF = {
    State.EXCUSED: N_("Excused"),
    State.SKIPPED: N_("Skipped"),
    State.NO_FOE: N_("No target was left"),
}
# By whether it is a strike: a miss, a hit without damage, and one with.
_RESULTS = {
    False: (N_("❌ Misses {foe}"), N_("✅ Hits {foe}"), N_("✅ Hits {foe} for {damage}")),
    True: (N_("🛡️ {foe} misses"), N_("💥 {foe} hits"), N_("💥 {foe} hits for {damage}")),
}


class FightView(hits.ThrowView):
    def throw_as(self, thrower: Participant) -> Route:
        return Route.FIGHT_DEFEND if thrower.has_attacked else Route.FIGHT_ATTACK

    def answer_rows(self, round_: Round, participant: Participant | None) -> list[list[Button]]:
        if participant and participant.has_attacked:
            return number_pad(Route.FIGHT_DEFEND, round_.id)
        is_other = bool(participant and participant.action == "other")
        other = Button(
            tr("Attack instead" if is_other else "Something else"),
            Route.FIGHT_OTHER.id(round_.id, not is_other),
        )
        skip = Button(tr("Pass"), Route.FIGHT_PASS.id(round_.id))
        return number_pad(Route.FIGHT_ATTACK, round_.id, beside=[other, skip])


VIEW = FightView(fight_rounds.RULES, Route.FIGHT_ATTACK, Route.FIGHT_ATTACK, Route.FIGHT_AIM)


def _card(now: FightRound) -> Message:
    call, acts = now.call, now.options.acts
    called = (it for it in call.participants if acts != "enemies" or now.going_for(it))
    players = mentions(dict.fromkeys(each.player_id for each in called) or call.player_ids)
    said = tr(
        _CALLING[acts], round=now.options.round, caller=mention(call.caller_id), players=players
    )
    embed = [*words.quoted(call.note), *_fighters(now), *round_cards.sitting_out(call)]
    odds = [_to_hit(now, now.targets)] * (acts != "enemies") if now.targets else []
    odds += [_to_defend(now, now.targets)] * (acts != "party") if now.targets else []
    # The small print comes last, since that is what a card too long for Discord loses.
    notes = [*round_cards.deadline(call), *(f"-# {each}" for each in odds), *_notes(now)]
    rows: list[Sequence[Button | Menu]] = [*_controls(now, None), round_cards.steering(call)]
    if acts == "enemies":
        rows = [*number_pad(Route.FIGHT_DEFEND, call.id, beside=round_cards.steering(call))]
    while_open = [*_enemies(now, embed + notes), *notes]
    return round_cards.call_card(
        call,
        f"{tag(call.number)} ⚔️ {said}",
        embed,
        has_results=bool(now.exchanges),
        rows=rows,
        while_open=while_open,
    )


def _notes(now: FightRound) -> list[str]:
    """Who is missing or has changed, and what will move no points. Hidden damage stays secret."""
    sheets, notes = now.sheets, []
    if left_out := [_short(now, sheets[id_].name) for id_ in now.options.left_out if id_ in sheets]:
        notes.append(
            "-# " + tr("Companions left out: {names}.", names=listed(words.fitted(left_out, 200)))
        )
    for each in now.call.participants:
        if (sheet := sheets.get(each.character_id)) and bool(sheet.companion) != bool(
            each.companion
        ):
            notes.append(
                "-# "
                + tr("{name} finishes this round as they began it.", name=_short(now, each.name))
            )
    strikers = now.targets if now.options.acts != "party" else []
    return notes + hits.unmoved(
        without_damage=[
            it
            for it in now.call.awaited
            if it.has_points and not (it.has_attacked or it.own_damage)
        ],
        without_points=[it for it in now.call.at_stake if strikers and it not in now.call.awaited],
        foes_without_damage=[each.name for each in strikers if not (each.damage or each.hidden)],
    )


def _controls(now: FightRound, fighter: Participant | None) -> list[Sequence[Button | Menu]]:
    may_aim = len(now.targets) > 1 and not (fighter and fighter.has_attacked)
    menu = [[hits.menu_of(Route.FIGHT_AIM.id(now.call.id), now.targets)]] * may_aim
    return [*menu, *VIEW.answer_rows(now.call, fighter)]


def pad(part: Part) -> Message:
    """A player's pad, by DM or in private: all that their next decision needs."""
    now, fighter, call = part.round, part.fighter, part.round.call
    name = bold(fighter.name) if fighter.name else mention(fighter.player_id)
    heading = f"{tag(call.number)} ⚔️ " + tr(
        "Round {round}, for {name}.", round=now.options.round, name=name
    )
    own = [
        line
        for each in (fighter, *now.companions_of(fighter))
        for line in _block(now, each, on_pad=True)
    ]
    if fighter not in call.awaited:
        return Message(lines(heading, _when_done(part)), own, words.OVER)
    strikers, target = now.going_for(fighter), now.target_of(fighter)
    if fighter.has_attacked:
        to_do, odds = "🛡️ " + tr("**Tap a number to defend.**"), []
    elif fighter.action == "other":
        chance = percent(digits.odds(now.options.rating).attacker_wins)
        to_do, odds = (
            tr("Tap a number to try something else."),
            [tr("Chance to succeed: {chance}", chance=chance)],
        )
    elif target:
        to_do, odds = (
            tr("Tap a number to attack {foe}.", foe=bold(target.name)),
            [_to_hit(now, [target])],
        )
    else:
        to_do, odds = tr("Pick a target, then tap a number to attack."), [_to_hit(now, now.targets)]
    going = tr("Going for you: {foes}.", foes=_named(now, strikers)) if strikers else ""
    odds += [_to_defend(now, strikers)] if strikers else []
    embed = [
        *words.quoted(call.note),
        *own,
        *_enemies(now, own + odds),
        *odds,
        *round_cards.deadline(call),
    ]
    return Message(lines(heading, going, to_do), embed, words.OPEN, rows=_controls(now, fighter))


def _when_done(part: Part) -> str:
    now, fighter = part.round, part.fighter
    sheet = now.sheets.get(fighter.character_id)
    if now.call.status is Status.CANCELLED:
        return round_cards.ending(now.call)
    if sheet and sheet.is_down:
        return tr("**You are down**, and sit out until you are healed.")
    if fighter.state is State.NO_FOE:
        return tr("No target is left: you were excused.")
    if fighter.state in (State.EXCUSED, State.SKIPPED):
        return tr("There is nothing to throw: you were excused.")
    if fighter.state is State.ABSENT:
        return tr("The round went on without you, so I made your missing throws.")
    if now.strikes_on(fighter):
        return tr("The round is over.")
    if fighter.throw:
        return tr(
            "You threw **{throw}** to defend. It is shown only with the enemies' strikes.",
            throw=fighter.throw,
        )
    return tr("You have nothing more to throw in this round.")


def _dm_pad(part: Part) -> Message:
    card = pad(part)
    return replace(card, content=lines(card.content, round_cards.whereabouts(part.round.call)))


def _summary(now: FightRound) -> Message:
    call = now.call
    assert now.totals is not None
    over = tr(
        "Round {round} is over, {caller}.", caller=mention(call.caller_id), round=now.options.round
    )
    fighters = [*_fighters(now), *round_cards.sitting_out(call)]
    heading = " ".join(filter(None, [over, _felled(now), _state_of_the_fight(now)]))
    onward = [
        *[Button(tr("Next round"), Route.FIGHT_NEXT.id(call.id), ButtonStyle.primary)]
        * now.can_go_on,
        Button(tr("Change…"), Route.FIGHT_CHANGE.id(call.id)),
        Button(tr("End fight"), Route.FIGHT_END.id(call.id)),
    ]
    return round_cards.summary_card(
        call,
        now.totals,
        heading,
        [*fighters, *_enemies(now, fighters)],
        onward if call.is_latest else [],
    )


def _felled(now: FightRound) -> str:
    """A player is mentioned beside their character, since the summary pings them."""
    pets = [each.character_id for each in now.call.participants if each.companion]
    names = [
        words.who(it.name, None if it.character_id in pets else it.player_id)
        for it in hits.felled(now)
    ]
    if not (names := list(dict.fromkeys(names))):
        return ""
    return tr_count(
        "{names} is down.", "{names} are down.", len(names), names=listed(words.fitted(names, 1200))
    )


def _state_of_the_fight(now: FightRound) -> str:
    is_over = now.call.is_last
    if now.outcome == "won":
        return tr("**The fight is won.**" if is_over else "**No enemy is left standing.**")
    if now.outcome == "lost":
        return tr("**The fight is lost.**" if is_over else "**The whole party is down.**")
    return tr("**The GM ended the fight.**") if is_over else ""


def _fighters(now: FightRound) -> list[str]:
    """Each player, followed by their companions."""
    players = (each for each in now.call.participants if not each.companion)
    return [
        line
        for it in players
        for each in (it, *now.companions_of(it))
        for line in _block(now, each)
    ]


def _block(now: FightRound, fighter: Participant, *, on_pad: bool = False) -> list[str]:
    """A fighter's name and points, and then a line for each result and for what is to come."""
    name = f"**{_short(now, fighter.name)}**" if fighter.name else round_cards.named(fighter)
    if sheet := now.sheets.get(fighter.character_id):
        change = now.moved.overall.get((sheet.id, "points"))
        name += f"  {_points(sheet.points, sheet.total_points, change)}"
    is_awaited = fighter in now.call.awaited and not on_pad
    mark = "🐾 " if fighter.companion else ("🌙 " if fighter.away else "⏳ ") * is_awaited
    attack, strikes = now.attack_of(fighter), now.strikes_on(fighter)
    said = [" · ".join([mark + name.rstrip(), *round_cards.post_link(now.call, fighter.post_id)])]
    said += [_result(now, attack)] if attack else []
    if (
        fighter.has_attacked
        and fighter.action == "sealed"
        and (not attack or not attack.was_sealed)
    ):
        said.append("✉️ " + tr("Sealed"))
    elif fighter.action == "pass" and now.options.acts != "enemies":
        said.append("➖ " + tr("Passed"))
    said += (_result(now, each) for each in strikes)
    if fighter.state in _LET_OFF:
        said.append("➖ " + tr(_LET_OFF[fighter.state]))
    elif now.call.is_open and not fighter.is_down and (fighter.companion or not on_pad):
        said += _to_come(now, fighter)
    if attack and attack.player.state is State.ABSENT:
        said.append("-# " + tr("thrown for them"))
    elif any(each.player.state is State.ABSENT for each in strikes):
        said.append("-# " + tr("defence thrown for them"))
    return said


def _to_come(now: FightRound, fighter: Participant) -> list[str]:
    said, target = [], now.target_of(fighter)
    if not (fighter.has_attacked or fighter.companion):
        if fighter.action == "other":
            said.append(tr("to try something else"))
        else:
            said.append(
                tr("to attack {foe}", foe=_short(now, target.name)) if target else tr("to attack")
            )
    if enemies := now.going_for(fighter):
        must_throw = fighter.has_attacked and fighter.state is State.AWAITED
        said.append(
            tr(
                "to defend against {foes}" if must_throw else "faces {foes}",
                foes=_named(now, enemies),
            )
        )
    return [f"-# {' · '.join(said)}"] if said else []


def _result(now: FightRound, exchange: Exchange) -> str:
    """Such as "✅ Hits Ogre for 3 (2 v 10)". The player's throw comes first."""
    throws = exchange.throws
    if exchange.is_check:
        said = tr(
            "✅ Something else: success" if exchange.went_well else "❌ Something else: failure"
        )
    else:
        template = _RESULTS[exchange.is_defence][throws.attacker_wins + bool(exchange.dealt)]
        said = tr(template, foe=_short(now, exchange.foe.name), damage=exchange.dealt)
    both = N_("{result} (critical {own})" if throws.critical else "{result} ({own} v {other})")
    said = tr(both, result=said, own=exchange.player.throw, other=exchange.foe.throw)
    return tr("~~{result}~~ void", result=said.partition(" ")[2]) if exchange.void else said


def _points(points: int, total: int, change: Change | None) -> str:
    """Such as "10 → 5 of 10", or nothing for a sheet that keeps no points."""
    before = change["before"] if change and not change["hidden"] else points
    shown = str(points) if before == points else f"{before} → {points}"
    said = tr(
        "{points} of {total}" if points else "{points} of {total}, down", points=shown, total=total
    )
    return said if total else ""


def _enemies(now: FightRound, beside: Sequence[str]) -> list[str]:
    """Those that stand or fell in this round, in the room that the lines `beside` them leave."""
    attacked, shown = {each.defender.counter_id for each in now.exchanges}, []
    for each in (it for it in now.enemies if it.stands or it.id in attacked):
        said = _points(each.points, each.total_points, now.moved.overall.get((each.id, "points")))
        said = (
            tr("standing" if each.stands else "down")
            if each.hidden
            else figures.noted(said, each.note)
        )
        shown.append(f"🎯 {_short(now, each.name)}  {said}")
    return words.fitted(shown, _ROOM_FOR_ALL - len(shown) - sum(len(each) + 1 for each in beside))


def _short(now: FightRound, name: str) -> str:
    foes = [*(each.name for each in now.enemies), *(each.foe.name for each in now.exchanges)]
    return figures.short(name, [*foes, *(each.name for each in now.call.participants)])


def _named(now: FightRound, some: Sequence[Counter]) -> str:
    names = [_short(now, each.name) for each in some]
    if len(names) > _MAX_NAMED:
        names[_MAX_NAMED - 1 :] = [
            tr_count("{count} more", "{count} more", len(names) - _MAX_NAMED + 1)
        ]
    return listed(names)


def _to_hit(now: FightRound, targets: Sequence[Counter]) -> str:
    chances = _chances(now, targets, lambda it: digits.odds(now.options.to_hit(it)).attacker_wins)
    return tr("Chance to hit: {chances}", chances=chances)


def _to_defend(now: FightRound, strikers: Sequence[Counter]) -> str:
    chances = _chances(
        now, strikers, lambda it: 1 - digits.odds(now.options.to_be_hit(it)).attacker_wins
    )
    return tr("Chance to defend: {chances}", chances=chances)


def _chances(
    now: FightRound, among: Sequence[Counter], chance: Callable[[Counter], Fraction]
) -> str:
    """One figure if it holds for all, and otherwise each with its enemies."""
    alike: dict[str, list[Counter]] = {}
    for each in among:
        alike.setdefault(tr("unknown") if each.hidden else percent(chance(each)), []).append(each)
    if len(alike) == 1:
        return next(iter(alike))
    *few, (usual, most) = sorted(alike.items(), key=lambda each: len(each[1]))
    rest = tr("the rest") if len(most) >= _MAX_NAMED else _named(now, most)
    return " · ".join([*(f"{it} ({_named(now, some)})" for it, some in few), f"{usual} ({rest})"])


async def _load(tx: Transaction, outgoing: OutboxMessage) -> FightRound | None:
    return await tx.once(fight_rounds.read, outgoing.subject_id)


async def _load_pad(tx: Transaction, outgoing: OutboxMessage) -> Part | None:
    now = await _load(tx, outgoing)
    fighter = now.call.participant_of(outgoing.user_id) if now and outgoing.user_id else None
    return Part(now, fighter) if now and fighter else None


async def _load_summary(tx: Transaction, outgoing: OutboxMessage) -> FightRound | None:
    return await fight_rounds.summary(tx, outgoing.subject_id, outgoing.facts)


CARDS: Cards = {
    MessageKind.FIGHT_CALL: replace(round_cards.shrinking(_card, _load), names_its_readers=True),
    MessageKind.FIGHT_PAD: Card(_dm_pad, _load_pad),
    MessageKind.FIGHT_SUMMARY: Card(_summary, _load_summary, names_its_readers=True),
}
