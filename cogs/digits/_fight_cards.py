"""A fight's card, pads and summary."""

from collections.abc import Sequence
from dataclasses import replace

from discord import ButtonStyle

from bot.delivery.cards import Card, Cards
from bot.delivery.message import Button, Menu, Message
from bot.game.digits import targets
from bot.game.digits.fights import standing
from bot.game.digits.fights.moves import Part
from bot.game.digits.fights.standing import FightRound
from bot.game.owed import Kind, Owed
from bot.game.prompts import SeatState, Status
from bot.game.turn import Turn
from bot.language import marked, tr
from cogs.digits import _blows as blows
from cogs.digits import _fight_lines as fight_lines
from cogs.digits import call_cards
from cogs.ui import chase, summaries, words
from cogs.ui.pad import number_pad
from cogs.ui.routes import Route
from cogs.ui.words import bold, lines, mention, mentions, tag

_CALLING = {
    "both": marked("Round {round}. {caller} calls on {players} to fight."),
    "party": marked("Round {round}. {caller} calls on {players} to attack."),
    "enemies": marked("Round {round}. {caller} calls on {players} to defend."),
}


def _card(now: FightRound) -> Message:
    call, terms = now.call, now.terms
    is_called = terms.aims.values() if terms.acts == "enemies" else range(len(call.seats))
    said = tr(
        _CALLING[terms.acts],
        round=terms.round,
        caller=mention(call.caller_id),
        players=mentions(seat.player_id for seat in call.seats if seat.position in is_called),
    )
    story = f"{tag(call.number)} ⚔️ {said}"
    stakes, left_out, deadline = (
        words.quoted(call.note),
        chase.sitting_out(call),
        chase.deadline(call),
    )
    detail = [*stakes, *fight_lines.players(now, stakes + left_out + deadline), *left_out]
    if not call.is_open:
        over = summaries.when_over(call, has_results=bool(now.exchanges))
        return Message(lines(story, chase.ending(call)), detail, words.OVER, rows=over)
    odds = [fight_lines.to_hit(now)] * (terms.acts != "enemies")
    odds += [fight_lines.to_defend(now, now.targets)] * (terms.acts != "party")
    # The small print comes last, since that is what a card too long for Discord loses.
    detail += [*fight_lines.enemies(now, detail + deadline), *deadline]
    detail += [f"-# {each}" for each in odds]
    steering = [*chase.buttons(call), summaries.details(call)]
    rows = _controls(now, defends=terms.acts == "enemies", beside=steering)
    return Message(story, [*detail, *_unmoved(now)], words.OPEN, rows=rows, vital=True)


def _unmoved(now: FightRound) -> list[str]:
    """Whether a hidden enemy has damage is a secret too."""
    strikers = now.targets if now.terms.acts != "party" else []
    return blows.unmoved(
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
    menu = [[blows.menu_of(Route.FIGHT_AIM.id(call_id), now.targets)]] * (len(now.targets) > 1)
    return [*menu, *pad]


def pad(part: Part) -> Message:
    """A player's pad, by DM or in private: their attack, and then what they have yet to do."""
    now, seat, call = part.round, part.seat, part.round.call
    attack = now.attack_of(seat)
    card = call_cards.thrown(attack) if attack else Message("")
    heading = f"{tag(call.number)} ⚔️ " + tr(
        "Round {round}, for {name}.",
        round=now.terms.round,
        name=bold(seat.name) if seat.name else mention(seat.player_id),
    )
    if seat.state is not SeatState.AWAITED or not call.is_open:
        return replace(card, story=lines(heading, card.story, _when_done(part)))
    detail = [] if attack else words.quoted(call.note)
    if not seat.has_attacked:
        detail.append(fight_lines.to_hit(now))
    if strikers := now.going_for(seat):
        detail.append(fight_lines.to_defend(now, strikers))
    return replace(
        card,
        story=lines(heading, card.story, *_to_do(part)),
        detail=[*detail, *chase.deadline(call)],
        colour=words.OPEN,
        picture=None,  # the attack's ring would sit above the numbers of the defence
        rows=_controls(now, defends=bool(seat.has_attacked)),
    )


def _to_do(part: Part) -> list[str]:
    now, seat = part.round, part.seat
    strikers = now.going_for(seat)
    said = [tr("Going for you: {foes}.", foes=fight_lines.named(strikers))] if strikers else []
    if seat.has_attacked:
        return [*said, "🛡️ " + tr("**Tap a number to defend.**")]
    if target := targets.aimed_at(seat, now.targets):
        return [*said, tr("Tap a number to attack {foe}.", foe=bold(target.name))]
    return [*said, tr("Pick a target, then tap a number to attack.")]


def _when_done(part: Part) -> str:
    """It must stay true, since a pad is not redrawn for the strikes."""
    seat = part.seat
    if part.round.call.status is Status.CANCELLED:
        return chase.ending(part.round.call)
    if seat.state is SeatState.NO_FOE:
        return tr("No target is left: you were excused.")
    if seat.state in (SeatState.EXCUSED, SeatState.SKIPPED):
        return tr("There is nothing to throw: you were excused.")
    if seat.throw:
        return tr(
            "You threw **{throw}** to defend. It is shown only with the enemies' strikes.",
            throw=seat.throw,
        )
    if seat.state is SeatState.ABSENT:
        return tr("The round went on without you, so I made your missing throws.")
    return tr("You have nothing more to throw in this round.")


def _dm_pad(part: Part) -> Message:
    card = pad(part)
    return replace(card, story=lines(card.story, chase.whereabouts(part.round.call)))


def _summary(now: FightRound) -> Message:
    call, totals = now.call, now.totals
    assert totals is not None
    if totals.superseded:
        return summaries.superseded(call)
    heading = [
        tr(
            "{caller}, round {round} is over.",
            caller=mention(call.caller_id),
            round=now.terms.round,
        ),
        blows.fallen(now.exchanges, totals),
        _state_of_the_fight(now),
    ]
    left_out = chase.sitting_out(call)
    players = fight_lines.players(now, left_out)
    return Message(
        f"{tag(call.number)} 📜 {' '.join(filter(None, heading))}",
        [*players, *fight_lines.enemies(now, players + left_out), *left_out],
        words.OVER if call.is_finale else words.OPEN,
        rows=[] if call.game_ended else [[*_onward(now), summaries.details(call)]],
        vital=summaries.is_vital(call),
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
    if call.sequel_id:
        return []
    again = Button(tr("Next round"), Route.FIGHT_NEXT.id(call.id), ButtonStyle.primary)
    return [
        *([] if now.terms.outcome else [again]),
        Button(tr("Change…"), Route.FIGHT_CHANGE.id(call.id)),
        Button(tr("End fight"), Route.FIGHT_END.id(call.id)),
    ]


async def _load(turn: Turn, owed: Owed) -> FightRound | None:
    return await turn.once(standing.read, owed.subject_id)


async def _load_pad(turn: Turn, owed: Owed) -> Part | None:
    now = await _load(turn, owed)
    seat = now.call.seat_of(owed.user_id) if now and owed.user_id else None
    return Part(now, seat) if now and seat else None


async def _load_summary(turn: Turn, owed: Owed) -> FightRound | None:
    return await standing.summary(turn, owed.subject_id, owed.facts)


CARDS: Cards = {
    Kind.FIGHT_CALL: replace(summaries.shrinking(_card, _load), names_its_readers=True),
    Kind.FIGHT_PAD: Card(_dm_pad, _load_pad),
    Kind.FIGHT_SUMMARY: Card(_summary, _load_summary, names_its_readers=True),
}
