"""Details: a private look at one player's part in a round, with a GM's corrections."""

from collections.abc import Sequence
from dataclasses import replace

from discord import ButtonStyle, utils

from bot.core.errors import UserError
from bot.core.text import shortened
from bot.delivery import answers
from bot.delivery.message import Button, Checkbox, Form, Menu, Message
from bot.digits.exchanges import Exchange
from bot.i18n import tr
from bot.results import details
from bot.results.corrections import Amendment
from bot.results.details import Details
from bot.rounds.model import Participant, State
from bot.rules.wid import Attribute
from bot.wid.tests import Gear, Test
from cogs.digits.cards import reveal
from cogs.ui import forms, options
from cogs.ui import rounds as round_cards
from cogs.ui.acting import act
from cogs.ui.base import Click, Interaction
from cogs.ui.routes import Route
from cogs.ui.words import bold, isolated, labelled, lines, listed, mention, tag
from cogs.wid.cards import gear_rows, hits_needed, result_card

_ROWS = 5  # Discord's limit, which is also that of buttons in a row


def _card(shown: Details) -> Message:
    card = _result(shown)
    is_theirs = shown.test and shown.reader_id in (shown.test.player_id, shown.test.proxy_id)
    gear = gear_rows(shown.test) if shown.test and is_theirs else []
    others = list(utils.as_chunks(iter([*_withdrawals(shown), *_corrections(shown)]), _ROWS))
    if len(gear) + len(others) >= _ROWS:
        gear = list(utils.as_chunks((each for row in gear for each in row), _ROWS))
    rows: list[Sequence[Button | Menu]] = [*_menu(shown), *_enemies(shown), *gear, *others]
    return replace(card, rows=rows[:_ROWS])


def _result(shown: Details) -> Message:
    if shown.test:
        return result_card(shown.test)
    assert shown.call is not None
    number, participant = shown.call.number, shown.participant
    if participant is None:
        return Message(f"{tag(number)} " + tr("Whose result do you want to see?"))
    reveals = [reveal(each, for_gm=shown.is_gm) for each in shown.exchanges]
    if len(reveals) == 1:
        return reveals[0]
    if reveals:
        return Message(
            f"{tag(number)} {round_cards.named(participant)}", [each.content for each in reveals]
        )
    if helped := [f"{bold(each.name)} (#{each.number})" for each in shown.helped]:
        said = labelled(
            f"🤝 {round_cards.named(participant)}", tr("assisted {names}", names=listed(helped))
        )
    elif participant.state is State.ASSISTED:
        said = labelled(f"🤝 {round_cards.named(participant)}", tr("offered to assist"))
    elif participant.has_attacked and participant.state in (State.ANSWERED, State.ABSENT):
        state = tr("no result yet") if shown.call.is_open else tr("passed")
        said = labelled(f"➖ {round_cards.named(participant)}", state)
    else:
        said = round_cards.unplayed(participant, tr("no result yet"))
    return Message(lines(f"{tag(number)} {said}"))


def _menu(shown: Details) -> list[list[Menu]]:
    chosen = [str(shown.participant.position)] if shown.participant else []
    names = {str(each.position): _label(each) for each in shown.participants}
    menu = Menu(tr("Choose a player"), Route.DETAILS.id(shown.id), names, chosen=chosen)
    return [[menu]] if len(names) > 1 else []


def _enemies(shown: Details) -> list[list[Menu]]:
    if not (shown.participant and shown.enemies):
        return []
    custom_id = Route.AIM_ENEMY.id(shown.id, shown.participant.position)
    names = {str(each.id): each.name for each in shown.enemies}
    return [[Menu(tr("Aim an enemy at this player"), custom_id, names)]]


def _label(participant: Participant) -> str:
    both = (
        f"{participant.name} ({participant.nickname})"
        if participant.name and participant.nickname
        else ""
    )
    return both or participant.name or participant.nickname or mention(participant.player_id)


def _withdrawals(shown: Details) -> list[Button]:
    participants = {each.player_id: each for each in shown.participants}
    return [
        Button(
            tr(
                "Withdraw: {helper} for {player}",
                helper=isolated(shortened(offer.helper_name, 16)),
                player=isolated(shortened(_label(participants[offer.player_id]), 16)),
            ),
            Route.WITHDRAW.id(offer.id),
        )
        for offer in shown.offers
    ]


def _corrections(shown: Details) -> list[Button]:
    if not (shown.is_gm and shown.participant):
        return []
    where, test, buttons = (shown.id, shown.participant.position), shown.test, []
    if test and test.void:
        return []
    if test:
        buttons.append(Button(tr("Amend…"), Route.AMEND.id(*where)))
    if test and (test.gear or test.gear_is_open):
        buttons.append(Button(tr("Disallow gear"), Route.DISALLOW.id(*where, test.number)))
    standing: list[Test | Exchange] = (
        [test] if test else [it for it in shown.exchanges if not it.void]
    )
    for each in standing:
        label = tr("Void #{number}" if len(shown.exchanges) > 1 else "Void", number=each.number)
        buttons.append(Button(label, Route.VOID.id(*where, each.number), ButtonStyle.danger))
    if shown.call and shown.call.is_open and shown.participant.state is State.AWAITED:
        buttons.append(Button(tr("Excuse"), Route.EXCUSE.id(*where)))
    return buttons


async def _show(interaction: Interaction, call_id: int, position: int | None = None) -> None:
    card = _card(await act(interaction, details.read, call_id, position).run())
    await (answers.replace if answers.is_on_private_message(interaction) else answers.ephemeral)(
        interaction, card
    )


async def _void(interaction: Interaction, call_id: int, position: int, number: int) -> None:
    await act(interaction, details.void, call_id, position, number).private(_card)


async def _disallow(interaction: Interaction, call_id: int, position: int, number: int) -> None:
    await act(interaction, details.amend, call_id, position, number, details.NO_GEAR).private(_card)


async def _excuse(interaction: Interaction, call_id: int, position: int) -> None:
    await act(interaction, details.excuse, call_id, position).private(_card)


async def _aim(interaction: Interaction, call_id: int, position: int, enemy_id: int) -> None:
    await act(interaction, details.aim, call_id, position, enemy_id).private(_card)


async def _ask_how_to_amend(interaction: Interaction, call_id: int, position: int) -> None:
    test = (await act(interaction, details.as_gm, call_id, position).run()).test
    if test is None:
        raise UserError("That test has been voided, so there is nothing to amend.")
    await forms.open_form(interaction, _amending(test, call_id, position))


def _amending(test: Test, call_id: int, position: int) -> Form:
    """Its id keeps the terms that it showed, so that only what the GM changes is ruled on."""
    expertise, harmless = Gear.EXPERTISE in test.gear, bool(test.harmless)
    shown = list(Attribute).index(test.attribute), test.hits_needed, test.gear.items
    hits = {str(each): hits_needed(each) for each in options.HITS}
    items = {str(each): str(each) for each in range(3)}
    return Form(
        tr("Amend #{number}", number=test.number),
        Route.AMENDED.id(call_id, position, test.number, *shown, expertise, harmless),
        [
            Menu(
                tr("Attribute"),
                "attribute",
                options.attributes(),
                chosen=[test.attribute],
                as_radio=True,
            ),
            Menu(tr("Hits needed"), "hits", hits, chosen=[str(test.hits_needed)]),
            Menu(
                tr("Items that apply"), "items", items, chosen=[str(test.gear.items)], as_radio=True
            ),
            Checkbox(tr("Expertise applies"), "expertise", expertise),
            Checkbox(tr("Harmless"), "harmless", harmless),
        ],
    )


async def _amend(
    interaction: Interaction, call_id: int, position: int, number: int, *shown: int
) -> None:
    attribute = Attribute(forms.entered(interaction, "attribute"))
    hits, items = (
        int(forms.picked(interaction, "hits")[0]),
        int(forms.entered(interaction, "items")),
    )
    expertise, harmless = (forms.ticked(interaction, name) for name in ("expertise", "harmless"))
    change = Amendment(
        attribute=None if attribute is list(Attribute)[shown[0]] else attribute,
        hits_needed=None if hits == shown[1] else hits,
        item_count=None if items == shown[2] else items,
        expertise=None if expertise == shown[3] else expertise,
        harmless=None if harmless == shown[4] else harmless,
    )
    await act(interaction, details.amend, call_id, position, number, change).private(_card)


CLICKS: dict[Route, Click] = {
    Route.DETAILS: _show,
    Route.VOID: _void,
    Route.DISALLOW: _disallow,
    Route.AMEND: _ask_how_to_amend,
    Route.AMENDED: _amend,
    Route.EXCUSE: _excuse,
    Route.AIM_ENEMY: _aim,
}
