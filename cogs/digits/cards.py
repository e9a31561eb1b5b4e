"""A challenge's card, pads and reveal."""

from collections.abc import Callable
from dataclasses import dataclass

from bot.core.messages import MessageKind, OutboxMessage
from bot.core.transaction import Transaction
from bot.delivery.cards import Card, Cards, of_subject
from bot.delivery.message import Button, Message
from bot.digits import challenges, exchanges
from bot.digits.challenges import ChallengeOptions, Duel, Thrown, damage_of
from bot.digits.corrections import Amending, Voiding
from bot.digits.exchanges import Exchange
from bot.i18n import N_, tr, tr_count
from bot.rounds.model import Participant, Round, Side, State
from bot.rules import digits
from cogs.digits import hits
from cogs.ui import figures, words
from cogs.ui import rounds as round_cards
from cogs.ui.controls import number_pad
from cogs.ui.pictures.ring import ring_picture
from cogs.ui.routes import Route
from cogs.ui.words import (
    bold,
    known_as,
    labelled,
    lines,
    mention,
    mentions,
    percent,
    sentence,
    tag,
    who,
)

# By whether it is a check, and whether it now succeeds.
_NOW = {
    (False, True): N_("#{number} is now a hit."),
    (False, False): N_("#{number} is now a miss."),
    (True, True): N_("#{number} is now a success."),
    (True, False): N_("#{number} is now a failure."),
}

# How a participant is named: in a DM it needs a name beside its mention.
Naming = Callable[[Side], str]
VIEW = hits.ThrowView(challenges.RULES, Route.THROW, Route.THROW_AS)


@dataclass(frozen=True)
class Pad:
    duel: Duel
    participant: Participant


def challenge_card(duel: Duel) -> Message:
    challenge = duel.challenge
    matchup, terms = _matchup(challenge), _terms(challenge)
    if not challenge.is_open:
        return Message(lines(matchup, _ending(duel.exchange)), terms, words.OVER)
    rows = number_pad(Route.THROW, challenge.id, beside=round_cards.resolve_and_cancel(challenge))
    content, embed = lines(matchup, _progress(challenge)), [*terms, *_unmoved(challenge)]
    return Message(content, embed, words.OPEN, rows=rows, repost_if_deleted=True)


def pad_card(pad: Pad) -> Message:
    challenge, exchange, own = pad.duel.challenge, pad.duel.exchange, pad.participant
    throw = own.throw if own.state is State.ANSWERED else None
    if exchange and not exchange.void:
        said = outcome(exchange, round_cards.named)
    elif not challenge.is_open:
        said = _ending(exchange)
    elif throw:
        said = tr("You threw **{throw}**. It stays secret until the reveal.", throw=throw)
    elif own.position:
        said = tr("You defend. Tap a number, here or on the card.")
    else:
        said = tr("You attack. Tap a number, here or on the card.")
    matchup = _matchup(challenge, round_cards.named)
    content = lines(matchup, said, round_cards.whereabouts(challenge))
    if not challenge.is_open:
        return Message(content, _terms(challenge), words.OVER)
    rows = number_pad(Route.THROW, challenge.id, chosen=throw)
    return Message(content, _terms(challenge), words.OPEN, rows=rows)


def nudge(pad: Pad) -> Message:
    said = tr(
        "{player}, it's your throw. I couldn't DM you, so tap a number on the card. "
        "Nobody will see which.",
        player=mention(pad.participant.player_id),
    )
    return Message(f"{tag(pad.duel.challenge.number)} {said}")


def confirmation(thrown: Thrown) -> Message:
    if thrown.repeated:
        said = N_("You threw **{throw}** in #{number}, and a first throw is final.")
    elif thrown.challenge.is_open:
        said = N_("You threw **{throw}** in #{number}. It stays secret until the reveal.")
    else:
        said = N_("You threw **{throw}** in #{number}. Here comes the reveal.")
    return Message(tr(said, throw=thrown.throw, number=thrown.challenge.number))


def _posts(exchange: Exchange) -> str:
    """The post that it is for or, where each side of a duel threw for their own, both."""
    sides = exchange.attacker, exchange.defender
    links = [(it, link) for it in sides for link in round_cards.post_link(exchange, it.post_id)]
    both = " · ".join(labelled(round_cards.in_short(side), link) for side, link in links)
    return f"-# {both}" if len(links) > 1 else round_cards.post_line(exchange, exchange.post_id)


def reveal(exchange: Exchange, *, for_gm: bool = False) -> Message:
    """Against a hidden counter only a GM gets the rating, and the picture that shows its reach."""
    if exchange.void:
        struck = f"{tag(exchange.number)} ~~**{verdict(exchange)}**. {_throws(exchange, _who)}~~"
        return Message(lines(struck, _ending(exchange)))
    by = N_("Rated by {caller}" if exchange.was_sealed else "Called by {caller}")
    onlooker = exchange.stands_alone and exchange.caller_id not in exchange.player_ids
    content = lines(
        f"{tag(exchange.number)} {outcome(exchange, _who, for_gm=for_gm)}",
        f"-# {tr(by, caller=mention(exchange.caller_id))}" if onlooker else "",
        _posts(exchange),
    )
    again = Button(tr("Again"), Route.AGAIN.id(exchange.id, False))
    swap = Button(tr("Swap sides"), Route.AGAIN.id(exchange.id, True))
    details = Button(tr("Details"), Route.DETAILS.id(exchange.id))
    buttons = [details] if exchange.was_sealed else [again, swap, details]
    return Message(
        content,
        words.quoted(exchange.note) if exchange.stands_alone else [],
        _colour(exchange),
        ring_picture(exchange.throws, exchange.is_defence if exchange.is_check else None)
        if for_gm or not exchange.hidden
        else None,
        rows=[buttons] if exchange.stands_alone and not exchange.game_ended else [],
    )


def verdict(exchange: Exchange) -> str:
    """How it came out. A check succeeds, an attack in a round hits, and a duel is won."""
    throws = exchange.throws
    if exchange.is_check and exchange.went_well:
        return tr("Critical success" if throws.critical else "Success")
    if exchange.is_check:
        return tr("Critical failure" if throws.critical else "Failure")
    if not exchange.call_id:
        return figures.verdict(throws)
    return tr("Critical hit" if throws.critical else "Hit") if throws.attacker_wins else tr("Miss")


def with_damage(said: str, exchange: Exchange) -> str:
    if not (dealt := exchange.dealt):
        return said
    return tr_count("{verdict}, {count} damage", "{verdict}, {count} damage", dealt, verdict=said)


def outcome(exchange: Exchange, named: Naming, *, totals: bool = True, for_gm: bool = False) -> str:
    """Who won, what that cost, and the throws."""
    said = with_damage(f"**{verdict(exchange)}**", exchange)
    if exchange.is_check or exchange.call_id:
        acting = exchange.player if exchange.is_check else exchange.attacker
        said = labelled(_short(acting), f"{said}.")
    else:
        said = f"{said}. 🏆 " + tr("Won by {winner}.", winner=_short(_winner(exchange)))
    change = exchange.change if totals else None
    distance = tr(
        "Distance {distance} at rating {rating}."
        if for_gm or not exchange.hidden
        else "Distance {distance}.",
        distance=exchange.throws.distance,
        rating=exchange.rating,
    )
    absent = [each.player_id for each in exchange.sides if each.state is State.ABSENT]
    return lines(
        said,
        figures.points_change(change, exchange.defender.name) if change else "",
        f"{_throws(exchange, named)} {distance}",
        tr("I threw at random for {players}, who hadn't thrown.", players=mentions(absent))
        if absent
        else "",
    )


def _winner(exchange: Exchange) -> Side:
    return exchange.attacker if exchange.throws.attacker_wins else exchange.defender


def _colour(exchange: Exchange) -> int:
    """Green if the player beats the GM's side and red if not. Between players it takes no side."""
    npc_attacks, npc_defends = (_is_npc(exchange, each) for each in exchange.sides)
    if npc_attacks == npc_defends:
        return words.OPEN
    return words.GOOD if exchange.throws.attacker_wins == npc_defends else words.BAD


def _is_npc(exchange: Exchange, side: Side) -> bool:
    is_gms = exchange.by_gm and exchange.stands_alone and side.player_id == exchange.caller_id
    return side.player_id is None or (not side.character_id and bool(is_gms or side.name))


def voiding(facts: Voiding) -> Message:
    if "of_call" in facts:
        said = N_("{by} voided this exchange. The rest of #{call} stands.")
    elif facts.get("is_check"):
        said = N_("{by} voided this check. Its result no longer stands.")
    else:
        said = N_("{by} voided this challenge. Its result no longer stands.")
    heading = tr(said, call=facts.get("of_call"), by=mention(facts["by_id"]))
    told = [f"{tag(facts['number'])} {heading}", _given_back(facts)]
    if "again_in" in facts:
        told.append(tr("#{number} wants this throw again.", number=facts["again_in"]))
    return Message(lines(*told, *words.heads_up(facts["told"])))


def _given_back(facts: Voiding) -> str:
    change, name = facts["change"], facts["name"]
    if change is None:
        gone = tr("No points moved for {name}: what took the damage is gone.", name=bold(name))
        return gone if facts["had_change"] else ""
    moved = figures.points_change(change, name)
    if not facts.get("overridden"):
        return moved or tr("{name} gets the damage back.", name=bold(name))
    why = tr("{name} gets nothing back, because of a later change by hand.", name=bold(name))
    return lines(why, "" if change["hidden"] else moved)


def amendment(facts: Amending) -> Message:
    by, ratings = mention(facts["by_id"]), facts["ratings"]
    heading = tr("{by} amended the rating.", by=by)
    if ratings:
        said = N_("{by} amended the rating: {before} → {after}.")
        heading = tr(said, by=by, before=ratings[0], after=ratings[1])
    turned = [tr(_NOW[is_check, good], number=number) for number, is_check, good in facts["turned"]]
    content = lines(
        f"{tag(facts['number'])} {heading}",
        tr("It also holds for this round's others, and for later rounds.") * facts["widely"],
        " ".join(turned) or tr("No outcome has changed."),
        *map(figures.points_change, facts["changes"]),
        tr("Whoever is up again joins the next round, or now by Add players.") * facts["sits_out"],
    )
    return Message(lines(content, *words.heads_up(facts["told"])))


def odds_table() -> Message:
    row, rows = N_("**Rating {rating}**: attacker {wins}, defender {loses}"), []
    for rating in digits.RATINGS:
        wins = digits.odds(rating).attacker_wins
        rows.append(tr(row, rating=rating, wins=percent(wins), loses=percent(1 - wins)))
    critical = percent(digits.odds(digits.RATINGS[0]).critical)
    note = tr("At every rating, {chance} of throws match: a critical success.", chance=critical)
    content = tr("**DIGITS odds.** A higher rating is easier for the attacker.")
    return Message(content, [*rows, f"-# {note}"], words.OPEN)


def _who(side: Side) -> str:
    return who(side.name, side.player_id)


def _matchup(challenge: Round, named: Naming = _who) -> str:
    attacker, defender = map(named, challenge.participants)
    said = tr(
        "{attacker} attacks {defender}."
        if challenge.is_against_hidden
        else "{attacker} attacks {defender} at rating {rating}.",
        attacker=attacker,
        defender=defender,
        rating=ChallengeOptions.of(challenge).rating,
    )
    return f"{tag(challenge.number)} ⚔️ {sentence(said)}"


def _short(side: Side) -> str:
    return bold(side.name) if side.name else mention(side.player_id)


def _progress(challenge: Round) -> str:
    awaited, defender = [each.player_id for each in challenge.awaited], challenge.participants[1]
    thrown = [_short(each) for each in challenge.participants if each not in challenge.awaited]
    away = [mention(each.player_id) for each in challenge.awaited if each.away]
    return lines(
        *("✅ " + sentence(tr("{player} has thrown.", player=each)) for each in thrown),
        "⏳ " + tr("Waiting for {players} to throw.", players=mentions(awaited)),
        *("🌙 " + tr("{player} is away.", player=each) for each in away),
        tr("{name} is down.", name=bold(defender.name)) if defender.is_down else "",
    )


def _ending(exchange: Exchange | None) -> str:
    if exchange is None:
        return tr("Cancelled. No throw was revealed.")
    if exchange.void:
        return tr("Voided by {person}.", person=mention(exchange.corrected_by))
    attack, defence = (each.throw for each in exchange.sides)
    said = N_("Won by {winner}: attack {attack}, defence {defence}.")
    return tr(said, winner=_short(_winner(exchange)), attack=attack, defence=defence)


def _throws(exchange: Exchange, named: Naming) -> str:
    attacker, defender = map(named, exchange.sides)
    attack, defence = (each.throw for each in exchange.sides)
    said = N_("{attacker} threw **{attack}** and {defender} threw **{defence}**.")
    return sentence(tr(said, attacker=attacker, attack=attack, defender=defender, defence=defence))


def _terms(challenge: Round) -> list[str]:
    terms, damage = ChallengeOptions.of(challenge), damage_of(challenge)
    if challenge.participants[0].counter_id and damage != terms.damage:
        damage = 0  # a counter's own may be a hidden figure
    caller = known_as(challenge.caller_name, challenge.caller_id)
    odds = [
        tr("**Rating {rating}**, set by {caller}", rating=terms.rating, caller=caller),
        figures.odds(terms.rating),
    ]
    return [
        *words.quoted(challenge.note),
        *([hits.secret_rating()] if challenge.is_against_hidden else odds),
        *hits.damage_line(damage),
        *round_cards.deadline(challenge),
    ]


def _unmoved(challenge: Round) -> list[str]:
    """What a challenge will not move, said while its caller can still cancel it."""
    if not challenge.by_gm:
        return hits.only_told(damage_of(challenge))
    attacker, defender = challenge.participants
    has_points = defender.has_points or defender.counter_id
    has_damage = hits.may_deal_damage(challenge, attacker) or damage_of(challenge)
    if bool(has_damage) == bool(has_points):
        return []
    if has_points:
        return ["-# ⚠️ " + tr("No damage is set, so no points will move. `damage` sets it.")]
    if defender.character_id:
        return hits.unmoved(without_points=[defender])
    return hits.not_a_counter(defender.name)


async def _load_pad(tx: Transaction, outgoing: OutboxMessage) -> Pad | None:
    duel = await challenges.read(tx, outgoing.subject_id)
    own = duel.challenge.participant_of(outgoing.user_id or outgoing.pings[0]) if duel else None
    return Pad(duel, own) if duel and own else None


async def _load_nudge(tx: Transaction, outgoing: OutboxMessage) -> Pad | None:
    pad = await _load_pad(tx, outgoing) if outgoing.pings else None
    return pad if pad and pad.participant.state is State.AWAITED else None


CARDS: Cards = {
    MessageKind.CHALLENGE: Card(challenge_card, of_subject(challenges.read)),
    MessageKind.PAD: Card(pad_card, _load_pad),
    MessageKind.NUDGE: Card(nudge, _load_nudge),
    MessageKind.REVEAL: Card(reveal, of_subject(exchanges.by_id), names_its_readers=True),
    MessageKind.AMENDMENT: Card(amendment, follows=MessageKind.REVEAL),
    MessageKind.VOIDING: Card(voiding, follows=MessageKind.REVEAL),
}
