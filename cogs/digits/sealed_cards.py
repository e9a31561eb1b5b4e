"""A sealed throw's pad and card. Nothing on the card depends on the number until it is rated."""

from discord import ButtonStyle

from bot.core import outbox
from bot.core.messages import MessageKind
from bot.delivery.cards import Card, Cards, of_subject
from bot.delivery.message import Button, Message
from bot.digits import sealed
from bot.digits.exchanges import Exchange
from bot.digits.sealed import Begun, Sealed, SealedOptions
from bot.i18n import N_, tr, tr_count
from bot.rounds.model import Participant, Round
from bot.rules import digits
from cogs.digits import cards, hits
from cogs.ui import controls, words
from cogs.ui import rounds as round_cards
from cogs.ui.controls import number_pad
from cogs.ui.rounds import RoundView, Wording
from cogs.ui.routes import Route
from cogs.ui.words import bold, escape, lines, mentions, percent, sentence, tag, who


class SealedView(RoundView):
    def wording(self, round_: Round) -> Wording:
        how, idle = tr("Tap a rating on its card."), tr("waits for a rating")
        return Wording(tr("sealed throw"), how, if_nobody_is_awaited=idle)

    def reminder(self, round_: Round, players: str, count: int) -> str:
        return tr_count(
            "{players}, a sealed throw is waiting for your rating.",
            "{players}, a sealed throw is waiting for your rating.",
            count,
            players=players,
        )

    def answer_rows(self, round_: Round, participant: Participant | None) -> list[list[Button]]:
        """Each rating with the player's chance. Three to a row, so a phone shows them whole."""
        buttons = []
        for rating in digits.RATINGS:
            wins = digits.odds(rating).attacker_wins
            chance = percent(1 - wins if _defends(round_) else wins)
            label = str(rating) if round_.is_against_hidden else f"{rating} · {chance}"
            buttons.append(Button(label, Route.RATE.id(round_.id, rating), ButtonStyle.primary))
        return [buttons[:3], [*buttons[3:], Button(tr("Cancel"), Route.CANCEL.id(round_.id))]]


VIEW = SealedView(sealed.RULES)


def _defends(made: Round) -> bool:
    return made.participants[0].player_id is None


def pad(begun: Begun) -> Message:
    form_id, post_id = begun.form_id, begun.post_id
    if begun.question:
        return controls.which_character(
            begun.question, "throws", Route.POST_THROW, post_id, form_id
        )
    content = tr("Tap a number. It stays sealed until a GM has set the rating.")
    return Message(content, rows=number_pad(Route.SEAL, form_id, then=[post_id]))


def thrown(participant: Participant) -> Message:
    said = N_("You threw **{throw}**. It stays sealed until a GM rates it.")
    return Message(tr(said, throw=participant.throw))


def _card(shown: Sealed | Exchange) -> Message:
    if isinstance(shown, Exchange):
        return cards.reveal(shown)
    made = shown.throw
    content = f"{tag(made.number)} ✉️ {_heading(shown)}"
    for_post = round_cards.post_line(made, _sides(made)[0].post_id)
    if not made.is_open:
        ending = tr("Cancelled. No throw was revealed.")
        return Message(lines(content, ending, for_post), words.quoted(made.note), words.OVER)
    if gm_ids := outbox.people(each.player_id for each in sealed.asked(made)):
        waiting = tr("{gms}, tap a rating.", gms=mentions(gm_ids))
    else:
        waiting = tr("It waits for a GM to tap a rating.")
    legend = tr("Beside each rating is the player's chance.")
    legend = hits.secret_rating() if made.is_against_hidden else legend
    embed = [*words.quoted(made.note), *_at_stake(shown), *_in_fight(made), f"-# {legend}"]
    embed += round_cards.deadline(made)
    content, rows = lines(f"{content} {waiting}", for_post), VIEW.answer_rows(made, None)
    return Message(content, embed, words.OPEN, rows=rows, repost_if_deleted=True)


def _sides(made: Round) -> tuple[Participant, Participant]:
    """The thrower, and then their foe."""
    attacker, defender = made.at_stake
    return (defender, attacker) if _defends(made) else (attacker, defender)


def _heading(shown: Sealed) -> str:
    made = shown.throw
    player, foe = _sides(made)
    if SealedOptions.of(made).is_check and _defends(made):
        said = N_("{player} has made a sealed throw, to defend.")
    elif SealedOptions.of(made).is_check:
        said = N_("{player} has made a sealed throw.")
    elif _defends(made):
        said = N_("{player} has made a sealed throw, to defend against {foe}.")
    else:
        said = N_("{player} has made a sealed throw, to attack {foe}.")
    name = shown.foe.name if shown.foe else foe.name
    return sentence(tr(said, player=who(player.name, player.player_id), foe=bold(name)))


def _in_fight(made: Round) -> list[str]:
    number = SealedOptions.of(made).call_number
    return [tr("It takes the place of their attack in #{number}.", number=number)] if number else []


def _at_stake(shown: Sealed) -> list[str]:
    """What a hit would move."""
    (player, foe), counter = _sides(shown.throw), shown.foe
    if SealedOptions.of(shown.throw).is_check:
        return []
    if counter is None:
        said = N_("Points move only if {name} is a counter when this is rated.")
        return ["-# " + tr(said, name=escape(foe.name))]
    if not counter.stands:
        return [tr("{name} is already down.", name=bold(counter.name))]
    if not _defends(shown.throw):
        if not player.own_damage:
            return hits.unmoved(without_damage=[player])
        return [_would_take(counter.name, player.own_damage)]
    if not player.has_points:
        return hits.unmoved(without_points=[player])
    if counter.hidden:
        return [tr("A hit takes its hidden damage off {name}.", name=bold(player.name))]
    if not counter.damage:
        return hits.unmoved(foes_without_damage=[counter.name])
    return [_would_take(player.name, counter.damage)]


def _would_take(name: str, damage: int) -> str:
    return tr(
        "A hit takes {damage} off {name}, doubled on a match.", damage=damage, name=bold(name)
    )


CARDS: Cards = {MessageKind.SEALED_THROW: Card(_card, of_subject(sealed.read))}
