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
from bot.digits import call_throws, fight_rounds
from bot.digits.exchanges import dealt, exchange_of, struck_id
from bot.digits.fight_moves import Part
from bot.digits.fight_rounds import FightRound, is_strike
from bot.i18n import N_, tr, tr_count
from bot.rounds.model import Participant, Round, State, Status
from bot.rules import digits
from cogs.digits import call_cards, hits
from cogs.ui import rounds as round_cards
from cogs.ui import words
from cogs.ui.controls import number_pad
from cogs.ui.figures import moved, noted, of_counter
from cogs.ui.routes import Route
from cogs.ui.words import bold, escape, labelled, lines, listed, mention, mentions, percent, tag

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
}
# By whether it is a strike, and whether it went well for the player.
_BLOWS = {
    (False, True): ("✅", N_("hits {foe}")),
    (False, False): ("❌", N_("misses {foe}")),
    (True, True): ("🛡️", N_("fends off {foe}")),
    (True, False): ("💥", N_("is hit by {foe}")),
}


def _card(now: FightRound) -> Message:
    call, terms = now.call, now.terms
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
    if not call.is_open:
        over = round_cards.when_over(call, has_results=bool(now.exchanges))
        return Message(lines(content, round_cards.ending(call)), embed, words.OVER, rows=over)
    odds = [_to_hit(now)] * (terms.acts != "enemies")
    odds += [_to_defend(now, now.targets)] * (terms.acts != "party")
    # The small print comes last, since that is what a card too long for Discord loses.
    embed += [*_enemy_lines(now, embed + deadline), *deadline]
    embed += [f"-# {each}" for each in odds]
    steering = [*round_cards.resolve_and_cancel(call), round_cards.details_button(call)]
    rows = _controls(now, defends=terms.acts == "enemies", beside=steering)
    return Message(content, [*embed, *_unmoved(now)], words.OPEN, rows=rows, repost_if_deleted=True)


def _unmoved(now: FightRound) -> list[str]:
    """Whether a hidden enemy has damage is a secret too."""
    strikers = now.targets if now.terms.acts != "party" else []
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
    now, participant, call = part.round, part.participant, part.round.call
    attack = now.attack_of(participant)
    card = call_cards.thrown(attack) if attack else Message("")
    heading = f"{tag(call.number)} ⚔️ " + tr(
        "Round {round}, for {name}.",
        round=now.terms.round,
        name=bold(participant.name) if participant.name else mention(participant.player_id),
    )
    if participant.state is not State.AWAITED or not call.is_open:
        return replace(card, content=lines(heading, card.content, _when_done(part)))
    embed = [] if attack else words.quoted(call.note)
    if not participant.has_attacked:
        embed.append(_to_hit(now))
    if strikers := now.going_for(participant):
        embed.append(_to_defend(now, strikers))
    return replace(
        card,
        content=lines(heading, card.content, *_to_do(part)),
        embed=[*embed, *round_cards.deadline(call)],
        colour=words.OPEN,
        picture=None,  # the attack's ring would sit above the numbers of the defence
        rows=_controls(now, defends=bool(participant.has_attacked)),
    )


def _to_do(part: Part) -> list[str]:
    now, participant = part.round, part.participant
    strikers = now.going_for(participant)
    said = [tr("Going for you: {foes}.", foes=_named(strikers))] if strikers else []
    if participant.has_attacked:
        return [*said, "🛡️ " + tr("**Tap a number to defend.**")]
    if target := call_throws.aimed_at(participant, now.targets):
        return [*said, tr("Tap a number to attack {foe}.", foe=bold(target.name))]
    return [*said, tr("Pick a target, then tap a number to attack.")]


def _when_done(part: Part) -> str:
    """It must stay true, since a pad is not redrawn for the strikes."""
    participant = part.participant
    if part.round.call.status is Status.CANCELLED:
        return round_cards.ending(part.round.call)
    if participant.state is State.NO_FOE:
        return tr("No target is left: you were excused.")
    if participant.state in (State.EXCUSED, State.SKIPPED):
        return tr("There is nothing to throw: you were excused.")
    if participant.throw:
        return tr(
            "You threw **{throw}** to defend. It is shown only with the enemies' strikes.",
            throw=participant.throw,
        )
    if participant.state is State.ABSENT:
        return tr("The round went on without you, so I made your missing throws.")
    return tr("You have nothing more to throw in this round.")


def _dm_pad(part: Part) -> Message:
    card = pad(part)
    return replace(card, content=lines(card.content, round_cards.whereabouts(part.round.call)))


def _summary(now: FightRound) -> Message:
    call, totals = now.call, now.totals
    assert totals is not None
    if totals.superseded:
        return round_cards.superseded(call)
    heading = [
        tr(
            "{caller}, round {round} is over.",
            caller=mention(call.caller_id),
            round=now.terms.round,
        ),
        hits.fallen(now.exchanges, totals),
        _state_of_the_fight(now),
    ]
    left_out = round_cards.sitting_out(call)
    players = _player_lines(now, left_out)
    return Message(
        f"{tag(call.number)} 📜 {' '.join(filter(None, heading))}",
        [*players, *_enemy_lines(now, players + left_out), *left_out],
        words.OVER if call.is_finale else words.OPEN,
        rows=[] if call.game_ended else [[*_onward(now), round_cards.details_button(call)]],
        repost_if_deleted=round_cards.is_vital(call),
    )


def _state_of_the_fight(now: FightRound) -> str:
    is_over = now.call.is_finale
    if now.terms.outcome == "won":
        return tr("**The fight is won.**" if is_over else "**No enemy is left standing.**")
    if now.terms.outcome == "lost":
        return tr("**The fight is lost.**" if is_over else "**The whole party is down.**")
    return tr("**The fight ended with both sides standing.**") if is_over else ""


def _onward(now: FightRound) -> list[Button]:
    call = now.call
    if call.next_id:
        return []
    again = Button(tr("Next round"), Route.FIGHT_NEXT.id(call.id), ButtonStyle.primary)
    return [
        *([] if now.terms.outcome else [again]),
        Button(tr("Change…"), Route.FIGHT_CHANGE.id(call.id)),
        Button(tr("End fight"), Route.FIGHT_END.id(call.id)),
    ]


async def _load(tx: Transaction, outgoing: OutboxMessage) -> FightRound | None:
    return await tx.once(fight_rounds.read, outgoing.subject_id)


async def _load_pad(tx: Transaction, outgoing: OutboxMessage) -> Part | None:
    now = await _load(tx, outgoing)
    participant = now.call.participant_of(outgoing.user_id) if now and outgoing.user_id else None
    return Part(now, participant) if now and participant else None


async def _load_summary(tx: Transaction, outgoing: OutboxMessage) -> FightRound | None:
    return await fight_rounds.summary(tx, outgoing.subject_id, outgoing.facts)


def _player_lines(now: FightRound, beside: Sequence[str] = ()) -> list[str]:
    """A line for each, with a link to their post if there is room, and then all their throws."""
    participants, throws = now.call.participants, _throws(now)
    plain = [_player(now, each) for each in participants]
    linked = [
        " · ".join([line, *round_cards.post_link(now.call, participant.post_id)])
        for line, participant in zip(plain, participants, strict=True)
    ]
    has_room = sum(map(len, [*linked, *throws, *beside])) <= _ROOM_FOR_ALL
    return [*(linked if has_room else plain), *throws]


def _throws(now: FightRound) -> list[str]:
    """In small print, so that a GM can narrate without reading past them."""
    said = []
    for participant in now.call.participants:
        stood = [
            it
            for it in (now.attack_of(participant), *now.strikes_on(participant))
            if it and not it.void
        ]
        if stood:
            said.append(f"{_name(participant)} {', '.join(map(_both_throws, stood))}")
    return [f"-# {' · '.join(said)}"] if said else []


def _both_throws(exchange: Round) -> str:
    own, foe = _sides(exchange)
    return labelled(
        f"#{exchange.number}", tr("{own} against {other}", own=own.throw, other=foe.throw)
    )


def _sides(exchange: Round) -> Sequence[Participant]:
    """The player's, and then the enemy's."""
    return exchange.participants[:: -1 if is_strike(exchange) else 1]


def _name(participant: Participant) -> str:
    return hits.short(participant.name) if participant.name else round_cards.seated(participant)


def _player(now: FightRound, participant: Participant) -> str:
    """The name, the attack, what struck or is going to, and then the points."""
    attack, strikes = now.attack_of(participant), now.strikes_on(participant)
    parts = [_blow(each) for each in (attack, *strikes) if each]
    if not attack and participant.has_attacked and now.terms.acts != "enemies":
        parts.insert(0, tr("passed"))
    parts += _thrown_for(attack, strikes)
    if participant.state in _LET_OFF:
        parts.append(tr(_LET_OFF[participant.state]))
    elif now.call.is_open:
        parts += _to_come(now, participant)
    said = " · ".join(filter(None, [*(parts or [tr("not attacked")]), _points(now, participant)]))
    if participant.state is State.AWAITED:
        return labelled(
            f"{'🌙' if participant.away else '⏳'} {round_cards.seated(participant)}", said
        )
    done = "☑️ " if now.call.is_open else ""
    return labelled(
        done + (bold(participant.name) if participant.name else round_cards.seated(participant)),
        said,
    )


def _thrown_for(attack: Round | None, strikes: Sequence[Round]) -> list[str]:
    """Says once which of a player's throws the bot made."""
    if attack and attack.participants[0].state is State.ABSENT:
        return [tr("thrown for them")]
    is_absent = any(each.participants[1].state is State.ABSENT for each in strikes)
    return [tr("defence thrown for them")] * is_absent


def _to_come(now: FightRound, participant: Participant) -> list[str]:
    said = [tr("away")] * (participant.away and participant.state is State.AWAITED)
    said += [tr("to attack")] * (not participant.has_attacked)
    if enemies := now.going_for(participant):
        must_throw = participant.has_attacked and participant.state is State.AWAITED
        template = N_("to defend against {foes}" if must_throw else "faces {foes}")
        said.append(tr(template, foes=_named(enemies)))
    return said


def _blow(exchange: Round) -> str:
    """Such as "✅ hits Ogre for 3 damage"."""
    _, foe = _sides(exchange)
    mark, deed = _BLOWS[is_strike(exchange), hits.went_well(exchange)]
    said, throws = tr(deed, foe=hits.short(foe.name)), exchange_of(exchange)
    if damage := dealt(exchange):
        said = tr_count("{blow} for {count} damage", "{blow} for {count} damage", damage, blow=said)
    if throws and throws.critical:
        said = tr("{blow}, critical", blow=said)
    if exchange.void:
        return f"~~{said}~~ " + tr("(#{number}, void)", number=exchange.number)
    return f"{mark} {said}"


def _points(now: FightRound, participant: Participant) -> str:
    sheet = now.totals.sheets.get(participant.character_id) if now.totals else None
    if sheet is None or not sheet.total_points:
        return ""
    after = sheet.points, sheet.total_points
    return tr("Points: {figures}", figures=moved(_before(now, sheet.id) or after, after))


def _before(now: FightRound, holder_id: int) -> tuple[int, int] | None:
    """The points and total that the round's first blow on someone found."""
    for each in now.exchanges:
        if struck_id(each) == holder_id and each.toll:
            figures = each.toll["figures"]
            return (figures[0], figures[2]) if figures else None
    return None


def _enemy_lines(now: FightRound, beside: Sequence[str]) -> list[str]:
    """Those that stand or fell in this round, in the room that the lines `beside` them leave."""
    room = min(_ROOM_FOR_ENEMIES, _ROOM_FOR_ALL - sum(map(len, beside)))
    attacked = {each.participants[1].counter_id for each in now.exchanges}
    shown = [_enemy(now, each) for each in now.enemies if each.stands or each.id in attacked]
    return [f"🎯 {' · '.join(words.fitted(shown, room))}"] if shown else []


def _enemy(now: FightRound, enemy: Counter) -> str:
    before = None if enemy.hidden else _before(now, enemy.id)
    if before is None:
        return of_counter(enemy)
    figures = moved(before, (enemy.points, enemy.total_points))
    return noted(labelled(escape(enemy.name), figures), enemy.note)


def _named(some: Sequence[Counter]) -> str:
    return listed(hits.short(each.name) for each in some)


def _to_hit(now: FightRound) -> str:
    chances = _chances(now.targets, lambda it: digits.odds(now.terms.to_hit(it)).attacker_wins)
    return tr("Chance to hit: {chances}", chances=chances)


def _to_defend(now: FightRound, strikers: Sequence[Counter]) -> str:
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
    rest = tr("the rest") if len(most) > _NAMED_BEFORE_THE_REST else _named(most)
    return " · ".join(
        [*(f"{figure} ({_named(some)})" for figure, some in few), f"{usual} ({rest})"]
    )


CARDS: Cards = {
    MessageKind.FIGHT_CALL: replace(round_cards.shrinking(_card, _load), names_its_readers=True),
    MessageKind.FIGHT_PAD: Card(_dm_pad, _load_pad),
    MessageKind.FIGHT_SUMMARY: Card(_summary, _load_summary, names_its_readers=True),
}
