"""The words for one exchange in a round, and for damage that will move nothing."""

from collections.abc import Awaitable, Callable, Iterable
from dataclasses import replace
from typing import TypeVar

from bot.core.messages import OutboxMessage
from bot.core.transaction import Transaction
from bot.counters.counters import Counter
from bot.delivery.cards import Card, Cards
from bot.delivery.message import Button, Menu, Message
from bot.digits.calls import RoundState
from bot.digits.exchanges import Exchange
from bot.digits.throwing import NOBODY, WhichTarget, WhoThrows
from bot.i18n import N_, tr, tr_count
from bot.rounds.model import Participant, Round, RoundRules, Side, State
from bot.rounds.totals import Movements
from cogs.ui import figures
from cogs.ui.controls import number_pad, which_character
from cogs.ui.figures import short
from cogs.ui.rounds import RoundView, Wording, shrinking, view_of
from cogs.ui.routes import Route
from cogs.ui.words import bold, escape, filled_in, fitted, listed, mention

Shown = TypeVar("Shown", bound=RoundState)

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


def told(exchange: Exchange, player: str) -> str:
    """Such as "Mara hits Ogre for 6 damage, critical"."""
    if exchange.is_check:
        said = tr("{player} succeeds" if exchange.went_well else "{player} fails", player=player)
    else:
        deed = _DEEDS[exchange.is_defence, exchange.went_well, bool(exchange.foe.name)]
        said = tr(deed, player=player, foe=escape(exchange.foe.name))
    if damage := exchange.dealt:
        said = tr_count("{blow} for {count} damage", "{blow} for {count} damage", damage, blow=said)
    return tr("{blow}, critical", blow=said) if exchange.throws.critical else said


def throws_and_points(exchange: Exchange, moved: Movements) -> str:
    """Both throws, the player's first, and what they moved: "2 against 10 · 20 → 17"."""
    said = [tr("{own} against {other}", own=exchange.player.throw, other=exchange.foe.throw)]
    said += [tr("thrown for them")] * (exchange.player.state is State.ABSENT)
    change = moved.by_result.get(exchange.number)
    if change and exchange.dealt and not change["hidden"]:
        said.append(figures.before_and_after(change))
    elif change and exchange.dealt and not change["after"]:
        said.append(tr("down"))
    return " · ".join(said)


def felled(state: RoundState) -> list[Side]:
    """Those whom a round's hits brought down, and who were still so at its end."""
    hits = ((each, state.moved.by_result.get(each.number)) for each in state.exchanges)
    return [
        each.defender
        for each, change in hits
        if change and change["before"] and not change["after"] and each.defender.name
        if not state.moved.overall[each.struck_id, "points"]["after"]
    ]


def fallen(state: RoundState) -> str:
    names = [bold(name) for name in dict.fromkeys(each.name for each in felled(state))]
    return tr("Brought down: {names}.", names=", ".join(fitted(names, 400))) if names else ""


class ThrowView(RoundView):
    """A round that awaits DIGITS throws, with the routes of its pad and of its questions."""

    def __init__(
        self, rules: RoundRules, throw: Route, throw_as: Route, aim: Route = Route.AIM
    ) -> None:
        super().__init__(rules)
        self.throw, self.aim, self._throw_as = throw, aim, throw_as

    def throw_as(self, thrower: Participant) -> Route:
        """The route that carries the answer to "Which character?"."""
        return self._throw_as

    def wording(self, round_: Round) -> Wording:
        absent = tr("Then I throw for anyone absent."), tr("Resolve now, and I throw for them.")
        return Wording(tr("DIGITS throw"), tr("Tap a number on the card."), *absent)

    def reminder(self, round_: Round, players: str, count: int) -> str:
        return tr_count(
            "{players}, the table is waiting for your DIGITS throw.",
            "{players}, the table is waiting for your DIGITS throw.",
            count,
            players=players,
        )

    def answer_rows(self, round_: Round, participant: Participant | None) -> list[list[Button]]:
        """A number that needs a target asks for one, so no menu is needed."""
        return number_pad(self.throw, round_.id)


def which_target(question: WhichTarget) -> Message:
    call_id, number, view = question.call.id, question.number, _view(question.call)
    if number is None:
        menu = menu_of(view.aim.id(call_id), question.among)
        return Message(question.worded(filled_in), rows=[[menu]])
    menu = menu_of(view.throw.id(call_id, number), question.among)
    then = tr(
        "Pick one, and you throw **{number}**." if number else "Pick one, and you throw at random.",
        number=number,
    )
    return Message(f"{question.worded(filled_in)} {then}", rows=[[menu]])


def who_throws(question: WhoThrows) -> Message:
    route = _view(question.call).throw_as(question.thrower)
    numbers = question.call.id, question.number, question.thrower.foe_id or 0
    asked = which_character(question.which, "throws", route, *numbers)
    alone = Button(tr("Throw with no character"), route.id(*numbers, 0, NOBODY))
    return replace(asked, rows=[*asked.rows, [alone]])


def _view(round_: Round) -> ThrowView:
    view = view_of(round_)
    assert isinstance(view, ThrowView)
    return view


def menu_of(custom_id: str, among: Iterable[Counter]) -> Menu:
    return Menu(tr("Pick your target"), custom_id, {str(each.id): each.name for each in among})


def damage_line(damage: int | None) -> list[str]:
    return [tr("Damage: {damage}, doubled on a match", damage=damage)] if damage else []


def secret_rating() -> str:
    return tr("Only GMs see the rating against a hidden counter.")


def may_deal_damage(round_: Round, each: Participant) -> bool:
    """As far as players can tell: whether a hidden counter has damage is a secret too."""
    return bool(each.damage or (round_.is_against_hidden and (each.counter_id or each.foe_id)))


def unmoved(
    *,
    without_damage: Iterable[Participant] = (),
    without_points: Iterable[Participant] = (),
    foes_without_damage: Iterable[str] = (),
) -> list[str]:
    """A note on each kind of fighter whose hits move nothing. Those with points are passed over."""
    unarmed = _named(list(without_damage))
    unhurt = _named([each for each in without_points if not each.has_points])
    foes = list(dict.fromkeys(foes_without_damage))
    harmless = [short(name, foes) for name in foes if name]
    notes = (
        (N_("No damage is set for {names}. `/character edit` sets it."), unarmed),
        (N_("No points are set for {names} to lose. `/character edit` sets them."), unhurt),
        (N_("No damage is set for {names}. `/counter change` sets a counter's."), harmless),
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


def _named(some: list[Participant]) -> list[str]:
    names = [each.name or each.nickname for each in some]
    return [short(it.name or it.nickname, names) or mention(it.player_id) for it in some]


def cards_of(
    rules: RoundRules,
    read: Callable[[Transaction, int | None], Awaitable[Shown | None]],
    read_summary: Callable[[Transaction, int | None, int | None], Awaitable[Shown | None]],
    card: Callable[[Shown], Message],
    pad: Callable[[Shown, Participant], Message],
    summary: Callable[[Shown], Message],
) -> Cards:
    """How a call's or a fight's card, pads and summary are loaded and drawn."""

    async def load(tx: Transaction, outgoing: OutboxMessage) -> Shown | None:
        return await tx.once(read, outgoing.subject_id)  # a pad goes with its card

    async def load_pad(tx: Transaction, dm: OutboxMessage) -> tuple[Shown, Participant] | None:
        state = await load(tx, dm)
        own = state.call.participant_of(dm.user_id) if state and dm.user_id else None
        return (state, own) if state and own else None

    ending = Card(summary, lambda tx, it: read_summary(tx, it.subject_id, it.facts))
    assert rules.pad
    assert rules.summary
    return {
        rules.card: replace(shrinking(card, load), names_its_readers=True),
        rules.pad: Card(lambda loaded: pad(*loaded), load_pad),
        rules.summary: replace(ending, names_its_readers=True),
    }
