"""A fight's card, pads and summary. Each fighter has a few short lines, to suit a phone."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from discord import ButtonStyle

from bot.characters.sheet import Character
from bot.counters.counters import Counter
from bot.delivery.message import Button, Menu, Message
from bot.digits import fight_rounds
from bot.digits.exchanges import Exchange
from bot.digits.fight_rounds import FightRound
from bot.i18n import N_, tr, tr_count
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
        label = tr("Attack instead" if is_other else "Something else")
        other = Button(label, Route.FIGHT_OTHER.id(round_.id, not is_other))
        skip = Button(tr("Pass"), Route.FIGHT_PASS.id(round_.id))
        return number_pad(Route.FIGHT_ATTACK, round_.id, beside=[other, skip])


VIEW = FightView(fight_rounds.RULES, Route.FIGHT_ATTACK, Route.FIGHT_ATTACK, Route.FIGHT_AIM)


def _card(now: FightRound) -> Message:
    call, acts = now.call, now.options.acts
    called = [each for each in call.participants if acts != "enemies" or now.going_for(each)]
    players = mentions(dict.fromkeys(each.player_id for each in called) or call.player_ids)
    caller = mention(call.caller_id)
    said = tr(_CALLING[acts], round=now.options.round, caller=caller, players=players)
    embed = [*words.quoted(call.note), *_fighters(now)]
    odds = [_to_hit(now, now.targets)] if now.targets and acts != "enemies" else []
    odds += [_to_defend(now, now.strikers)] if now.strikers else []
    # The small print comes last, since that is what a card too long for Discord loses.
    notes = [*round_cards.deadline(call), *(f"-# {each}" for each in (*odds, *_notes(now)))]
    notes += _unmoved(now)
    rows: list[Sequence[Button | Menu]] = [*_controls(now, None), round_cards.steering(call)]
    if acts == "enemies":
        rows = [*number_pad(Route.FIGHT_DEFEND, call.id, beside=round_cards.steering(call))]
    content, below = f"{tag(call.number)} ⚔️ {said}", [*_enemies(now, embed + notes), *notes]
    return round_cards.call_card(
        call, content, embed, has_results=bool(now.exchanges), rows=rows, while_open=below
    )


def _notes(now: FightRound) -> Iterator[str]:
    """Which companions are missing, and whose sheet has become one or ceased to be one."""
    sheets = now.sheets
    if names := [_short(now, sheets[id_].name) for id_ in now.options.left_out if id_ in sheets]:
        yield tr("Companions left out: {names}.", names=listed(words.fitted(names, 200)))
    for each in now.call.participants:
        if (sheet := sheets.get(each.character_id)) and sheet.companion != each.companion:
            yield tr("{name} finishes this round as they began it.", name=_short(now, each.name))


def _unmoved(now: FightRound) -> list[str]:
    """What will move no points. A hidden enemy's damage stays secret."""
    awaited = now.call.awaited
    armed = [each for each in awaited if each.has_points and not each.has_attacked]
    return hits.unmoved(
        without_damage=[each for each in armed if not each.own_damage],
        without_points=[it for it in now.call.at_stake if now.strikers and it not in awaited],
        foes_without_damage=[it.name for it in now.strikers if not (it.damage or it.hidden)],
    )


def _controls(now: FightRound, fighter: Participant | None) -> list[Sequence[Button | Menu]]:
    may_aim = len(now.targets) > 1 and not (fighter and fighter.has_attacked)
    menu = [[hits.menu_of(Route.FIGHT_AIM.id(now.call.id), now.targets)]] * may_aim
    return [*menu, *VIEW.answer_rows(now.call, fighter)]


def pad(now: FightRound, fighter: Participant) -> Message:
    """A player's pad, by DM or in private: all that their next decision needs."""
    call = now.call
    name = bold(fighter.name) if fighter.name else mention(fighter.player_id)
    title = tr("Round {round}, for {name}.", round=now.options.round, name=name)
    heading, own = f"{tag(call.number)} ⚔️ {title}", _with_companions(now, fighter, on_pad=True)
    if fighter not in call.awaited:
        return Message(lines(heading, _when_done(now, fighter)), own, words.OVER)
    strikers, (to_do, *odds) = now.going_for(fighter), _next_throw(now, fighter)
    going = tr("Going for you: {foes}.", foes=_named(now, strikers)) if strikers else ""
    odds += [_to_defend(now, strikers)] if strikers else []
    embed = [*words.quoted(call.note), *own, *_enemies(now, own + odds), *odds]
    embed += round_cards.deadline(call)
    return Message(lines(heading, going, to_do), embed, words.OPEN, rows=_controls(now, fighter))


def _next_throw(now: FightRound, fighter: Participant) -> list[str]:
    """What a number will do and, unless it defends, its chance."""
    if fighter.has_attacked:
        return ["🛡️ " + tr("**Tap a number to defend.**")]
    if fighter.action == "other":
        chance = percent(digits.odds(now.options.rating).attacker_wins)
        odds = tr("Chance to succeed: {chance}", chance=chance)
        return [tr("Tap a number to try something else."), odds]
    if target := now.target_of(fighter):
        return [tr("Tap a number to attack {foe}.", foe=bold(target.name)), _to_hit(now, [target])]
    return [tr("Pick a target, then tap a number to attack."), _to_hit(now, now.targets)]


def _when_done(now: FightRound, fighter: Participant) -> str:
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
        said = N_("You threw **{throw}** to defend. It is shown only with the enemies' strikes.")
        return tr(said, throw=fighter.throw)
    return tr("You have nothing more to throw in this round.")


def _dm_pad(now: FightRound, fighter: Participant) -> Message:
    card = pad(now, fighter)
    return replace(card, content=lines(card.content, round_cards.whereabouts(now.call)))


def _summary(now: FightRound) -> Message:
    call, caller, fighters = now.call, mention(now.call.caller_id), _fighters(now)
    assert now.totals is not None
    over = tr("Round {round} is over, {caller}.", caller=caller, round=now.options.round)
    heading = " ".join(filter(None, [over, _felled(now), _state_of_the_fight(now)]))
    onward = [
        Button(tr("Change…"), Route.FIGHT_CHANGE.id(call.id)),
        Button(tr("End fight"), Route.FIGHT_END.id(call.id)),
    ]
    if now.can_go_on:
        go_on = Button(tr("Next round"), Route.FIGHT_NEXT.id(call.id), ButtonStyle.primary)
        onward.insert(0, go_on)
    # A player who was absent from their first round has had no chance to give their damage.
    sheetless = (each for each in call.participants if each.player_id and not each.character_id)
    unarmed = [each for each in sheetless if each.action == "attack" and now.attack_of(each)]
    embed = [*fighters, *_enemies(now, fighters), *hits.unmoved(without_damage=unarmed)]
    buttons = onward if call.is_latest else []
    return round_cards.summary_card(call, now.totals, heading, embed, buttons)


def _felled(now: FightRound) -> str:
    """A player is mentioned beside their character, since the summary pings them."""
    pets = [each.character_id for each in now.companions]
    sides = (
        (it.name, None if it.character_id in pets else it.player_id) for it in hits.felled(now)
    )
    names = [words.who(*each) for each in dict.fromkeys(sides)]
    shown = listed(words.fitted(names, 1200)) if names else ""
    return shown and tr_count("{names} is down.", "{names} are down.", len(names), names=shown)


def _state_of_the_fight(now: FightRound) -> str:
    is_over = now.call.is_last
    if now.outcome == "won":
        return tr("**The fight is won.**" if is_over else "**No enemy is left standing.**")
    if now.outcome == "lost":
        return tr("**The fight is lost.**" if is_over else "**The whole party is down.**")
    return tr("**The GM ended the fight.**") if is_over else ""


def _fighters(now: FightRound) -> list[str]:
    players = (each for each in now.call.participants if not each.companion)
    blocks = [line for each in players for line in _with_companions(now, each)]
    return blocks + round_cards.sitting_out(now.call)


def _with_companions(now: FightRound, player: Participant, *, on_pad: bool = False) -> list[str]:
    # Forgotten players share one id, so only the first of them lists their companions.
    is_first = now.call.participant_of(player.player_id or 0) == player
    pets = now.companions_of(player) if is_first else []
    return [line for it in (player, *pets) for line in _block(now, it, on_pad)]


def _block(now: FightRound, fighter: Participant, on_pad: bool) -> list[str]:
    """A fighter's name and points, and then a line for each result and for what is to come."""
    name = f"**{_short(now, fighter.name)}**" if fighter.name else round_cards.named(fighter)
    if sheet := now.sheets.get(fighter.character_id):
        name += f"  {_points(now, sheet)}"
    awaited = now.call.awaited
    is_awaited = fighter in awaited and not on_pad
    mark = "🐾 " if fighter.companion else ("🌙 " if fighter.away else "⏳ ") * is_awaited
    attack, strikes = now.attack_of(fighter), now.strikes_on(fighter)
    said = [" · ".join([mark + name.rstrip(), *round_cards.post_link(now.call, fighter.post_id)])]
    said += [_result(now, attack)] if attack else []
    if fighter.action == "sealed":
        said.append("✉️ " + tr("Sealed"))
    elif now.options.acts != "enemies" and fighter.has_attacked:
        said += ["➖ " + tr("Passed")] if fighter.action == "pass" else []
        said += ["➖ " + tr("Throw cancelled")] if fighter.action == "attack" and not attack else []
    said += (_result(now, each) for each in strikes)
    # A pad is no longer kept up to date once its player is done.
    is_kept = fighter.companion and any(it.player_id == fighter.player_id for it in awaited)
    if fighter.state in _LET_OFF:
        said.append("➖ " + tr(_LET_OFF[fighter.state]))
    elif now.call.is_open and not fighter.is_down and (is_kept or not on_pad):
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
        elif target:
            said.append(tr("to attack {foe}", foe=_short(now, target.name)))
        else:
            said.append(tr("to attack"))
    if enemies := now.going_for(fighter):
        must_throw = fighter.has_attacked and fighter.state is State.AWAITED
        foes = _named(now, enemies)
        said.append(tr("to defend against {foes}" if must_throw else "faces {foes}", foes=foes))
    return [f"-# {' · '.join(said)}"] if said else []


def _result(now: FightRound, exchange: Exchange) -> str:
    """Such as "✅ Hits Ogre for 3 (2 v 10)". The player's throw comes first."""
    throws, succeeds = exchange.throws, exchange.went_well
    if exchange.is_check:
        said = tr("✅ Something else: success" if succeeds else "❌ Something else: failure")
    else:
        template = _RESULTS[exchange.is_defence][throws.attacker_wins + bool(exchange.dealt)]
        said = tr(template, foe=_short(now, exchange.foe.name), damage=exchange.dealt)
    both = N_("{result} (critical {own})" if throws.critical else "{result} ({own} v {other})")
    said = tr(both, result=said, own=exchange.player.throw, other=exchange.foe.throw)
    return tr("~~{result}~~ void", result=said.partition(" ")[2]) if exchange.void else said


def _points(now: FightRound, owner: Character | Counter) -> str:
    """Such as "10 → 5 of 10", or nothing for a sheet that keeps no points."""
    before = points = owner.points
    if (change := now.moved.overall.get((owner.id, "points"))) and not change["hidden"]:
        # A pad or card of a finished round is redrawn by a correction, maybe rounds later.
        before, points = change["before"], points if now.call.is_open else change["after"]
    shown = str(points) if before == points else f"{before} → {points}"
    said = N_("{points} of {total}" if points else "{points} of {total}, down")
    return tr(said, points=shown, total=owner.total_points) if owner.total_points else ""


def _enemies(now: FightRound, beside: Sequence[str]) -> list[str]:
    """Those that stand or fell in this round, in the room that the lines `beside` them leave."""
    attacked, shown = {each.defender.counter_id for each in now.exchanges}, []
    for each in (it for it in now.enemies if it.stands or it.id in attacked):
        secret = tr("standing" if each.stands else "down")
        said = secret if each.hidden else figures.noted(_points(now, each), each.note)
        shown.append(f"🎯 {_short(now, each.name)}  {said}")
    return words.fitted(shown, _ROOM_FOR_ALL - len(shown) - sum(len(each) + 1 for each in beside))


def _short(now: FightRound, name: str) -> str:
    foes = [*(each.name for each in now.enemies), *(each.foe.name for each in now.exchanges)]
    return figures.short(name, [*foes, *(each.name for each in now.call.participants)])


def _named(now: FightRound, some: Sequence[Counter]) -> str:
    names = [_short(now, each.name) for each in some]
    if len(names) > _MAX_NAMED:
        rest = len(names) - _MAX_NAMED + 1
        names[-rest:] = [tr_count("{count} more", "{count} more", rest)]
    return listed(names)


def _to_hit(now: FightRound, targets: Sequence[Counter]) -> str:
    wins = {each: digits.odds(now.options.to_hit(each)).attacker_wins for each in targets}
    return tr("Chance to hit: {chances}", chances=_chances(now, wins))


def _to_defend(now: FightRound, strikers: Sequence[Counter]) -> str:
    wins = {each: 1 - digits.odds(now.options.to_be_hit(each)).attacker_wins for each in strikers}
    return tr("Chance to defend: {chances}", chances=_chances(now, wins))


def _chances(now: FightRound, chances: dict[Counter, Fraction]) -> str:
    """One figure if it holds for all, and otherwise each with its enemies."""
    alike: dict[str, list[Counter]] = {}
    for each, chance in chances.items():
        alike.setdefault(tr("unknown") if each.hidden else percent(chance), []).append(each)
    if len(alike) == 1:
        return next(iter(alike))
    *few, (usual, most) = sorted(alike.items(), key=lambda each: len(each[1]))
    rest = tr("the rest") if len(most) >= _MAX_NAMED else _named(now, most)
    return " · ".join([*(f"{it} ({_named(now, some)})" for it, some in few), f"{usual} ({rest})"])


CARDS = hits.cards_of(
    fight_rounds.RULES, fight_rounds.read, fight_rounds.summary, _card, _dm_pad, _summary
)
