"""The words for one exchange in a round, and for damage that will move nothing."""

from collections.abc import Iterable

from bot.core.text import shortened
from bot.counters.counters import Counter
from bot.delivery.message import Menu
from bot.digits.exchanges import Terms, dealt, exchange_of, struck_id
from bot.i18n import N_, tr, tr_count
from bot.rounds.model import Participant, Round, State
from bot.rounds.totals import Totals
from cogs.ui.figures import moved
from cogs.ui.words import bold, escape, fitted, listed, mention

_NAME_SHOWN = 20
# By whether the player defends, whether it went well for them, and whether the foe has a name.
_DEEDS = {
    (False, True, True): N_("{player} hits {foe}"),
    (False, True, False): N_("{player} hits"),
    (False, False, True): N_("{player} misses {foe}"),
    (False, False, False): N_("{player} misses"),
    (True, True, True): N_("{player} fends off {foe}"),
    (True, True, False): N_("{player} fends off the attack"),
    (True, False, True): N_("{player} is hit by {foe}"),
    (True, False, False): N_("{player} is hit"),
}


def defends(exchange: Round) -> bool:
    """Whether the player is the one attacked, in an exchange against the bot."""
    return exchange.participants[0].player_id is None


def went_well(exchange: Round) -> bool:
    throws = exchange_of(exchange)
    return throws is not None and throws.attacker_wins != defends(exchange)


def told(exchange: Round, player: str) -> str:
    """Such as "Mara hits Ogre for 6 damage, critical"."""
    foe, throws = exchange.participants[not defends(exchange)].name, exchange_of(exchange)
    if Terms.of(exchange).is_check:
        said = tr("{player} succeeds" if went_well(exchange) else "{player} fails", player=player)
    else:
        deed = _DEEDS[defends(exchange), went_well(exchange), bool(foe)]
        said = tr(deed, player=player, foe=escape(foe))
    if damage := dealt(exchange):
        said = tr_count("{blow} for {count} damage", "{blow} for {count} damage", damage, blow=said)
    return tr("{blow}, critical", blow=said) if throws and throws.critical else said


def figures(exchange: Round, among: Iterable[Round]) -> str:
    """Both throws, the player's first, and what they moved: "2 against 10 · 20 → 17"."""
    player, foe = exchange.participants[:: -1 if defends(exchange) else 1]
    said = [tr("{own} against {other}", own=player.throw, other=foe.throw)]
    said += [tr("thrown for them")] * (player.state is State.ABSENT)
    toll = None if _is_outdated(exchange, among) else exchange.toll
    if toll and toll["figures"]:
        before, after, total = toll["figures"]
        said.append(moved((before, total), (after, total)))
    elif toll and toll["down"]:
        said.append(tr("down"))
    return " · ".join(said)


def _is_outdated(exchange: Round, among: Iterable[Round]) -> bool:
    """Whether the void of an earlier blow on the same target has made this one's figures untrue."""
    earlier = (each for each in among if each.number < exchange.number and each.toll)
    return any(each.void and struck_id(each) == struck_id(exchange) for each in earlier)


def fallen(exchanges: Iterable[Round], totals: Totals) -> str:
    """Those whom a round felled, less any that were raised within it or by a void."""
    tolls = [(each, each.toll) for each in exchanges if each.toll]
    found_up = {struck_id(it) for it, toll in tolls if not toll["figures"] or toll["figures"][0]}
    up = {each.id for each in totals.counters if each.stands}
    up |= {each.id for each in totals.sheets.values() if not each.is_down}
    felling = (each for each, toll in tolls if toll["down"] and not each.void)
    down = (each.participants[1].name for each in felling if struck_id(each) in found_up - up)
    names = [bold(name) for name in dict.fromkeys(down) if name]
    return tr("Brought down: {names}.", names=", ".join(fitted(names, 400))) if names else ""


def menu_of(custom_id: str, among: Iterable[Counter]) -> Menu:
    return Menu(tr("Pick your target"), custom_id, {str(each.id): each.name for each in among})


def damage_line(damage: int | None) -> list[str]:
    return [tr("Damage: {damage}, doubled on a match", damage=damage)] if damage else []


def secret_rating() -> str:
    return tr("Only GMs see the rating against a hidden counter.")


def may_deal_damage(round_: Round, participant: Participant) -> bool:
    """As far as players can tell: whether a hidden counter has damage is a secret too."""
    is_secret = round_.is_against_hidden and participant.counter_id
    return bool(participant.damage or round_.terms.get("damage") or is_secret)


def unmoved(
    *,
    without_damage: Iterable[Participant] = (),
    without_points: Iterable[Participant] = (),
    foes_without_damage: Iterable[str] = (),
) -> list[str]:
    """A note on each kind of fighter whose hits move nothing. Seats with points are passed over."""
    notes = (
        (
            N_("No damage is set for {names}. `/digits character` sets it."),
            [_named(each) for each in without_damage],
        ),
        (
            N_("No points are set for {names} to lose. `/digits character` sets them."),
            [_named(each) for each in without_points if not each.has_points],
        ),
        (
            N_("No damage is set for {names}. `/counter change` sets a counter's."),
            [short(name) for name in dict.fromkeys(foes_without_damage) if name],
        ),
    )
    return ["-# ⚠️ " + tr(note, names=listed(names)) for note, names in notes if names]


def not_a_counter(name: str) -> list[str]:
    said = tr(
        "{name} is no counter, so the damage is only told. `/counter add` makes one."
        if name
        else "Nothing here has points to lose, so the damage is only told.",
        name=short(name),
    )
    return [f"-# ⚠️ {said}"]


def only_told(damage: int | None) -> list[str]:
    """The note on a player's own call or challenge, if it names damage."""
    said = tr("Only a GM's call or challenge moves points, so the damage is only told.")
    return [f"-# ⚠️ {said}"] if damage else []


def _named(participant: Participant) -> str:
    return short(participant.name or participant.nickname) or mention(participant.player_id)


def short(name: str) -> str:
    """A long name loses its middle, since its end tells Goblin 1 from Goblin 2."""
    return escape(
        name if len(name) <= _NAME_SHOWN else shortened(name, _NAME_SHOWN - 3) + name[-3:]
    )
