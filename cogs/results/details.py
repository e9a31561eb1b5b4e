"""Details: a private look at one player's part in a round, with a GM's corrections."""

from collections.abc import Callable, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import replace
from functools import partial

from discord import ButtonStyle, utils

from bot.characters.adjusting import Adjustment
from bot.characters.sheet import MAX_POINTS
from bot.core.errors import UserError
from bot.core.text import MAX_SUGGESTED, whole_number
from bot.delivery.message import Button, Checkbox, Field, Form, Menu, Message, PeopleMenu, TextBox
from bot.digits.corrections import require_anothers
from bot.digits.exchanges import Exchange
from bot.digits.fight_rounds import aim_enemy
from bot.games.parties import LARGEST
from bot.i18n import tr
from bot.ledger import Operation
from bot.results import details
from bot.results.corrections import NO_GEAR, Amendment, IsVoid, amend, rerate, void
from bot.results.details import Correction, Details, View
from bot.rounds.model import Participant, Round, State
from bot.rules.wid import Attribute
from bot.waiting import excusing
from bot.wid.tests import Gear, Test
from cogs.digits.cards import reveal
from cogs.ui import controls, figures, forms, options
from cogs.ui import rounds as round_cards
from cogs.ui.acting import act
from cogs.ui.base import Click, Interaction
from cogs.ui.controls import redrawn_if_refused
from cogs.ui.people import party_of
from cogs.ui.routes import Route
from cogs.ui.words import bold, fitted, isolated, labelled, listed, mention, tag
from cogs.wid.cards import gear_rows, hits_needed, result_card

_ROWS = 5  # Discord's limit, which is also that of buttons in a row
_ROOM_FOR_RESULTS = 3800


def _card(shown: Details) -> Message:
    is_theirs = shown.test and shown.reader_id in (shown.test.player_id, shown.test.proxy_id)
    gear = gear_rows(shown.test) if shown.test and is_theirs else []
    menus = [[each] for each in (*_players(shown), *_results(shown), *_enemies(shown))]
    buttons = [*_withdrawals(shown), *(_for_a_gm(shown) if shown.is_gm else ())]
    others = list(utils.as_chunks(iter(buttons), _ROWS))
    if len(menus) + len(gear) + len(others) > _ROWS:
        gear = list(utils.as_chunks((each for row in gear for each in row), _ROWS))
    rows: list[Sequence[Button | Menu]] = [*menus, *gear, *others]
    return replace(_result(shown), rows=rows[:_ROWS])


def _result(shown: Details) -> Message:
    if shown.test:
        return result_card(shown.test)
    if shown.chosen:
        return reveal(shown.chosen, for_gm=shown.is_gm)
    assert shown.call
    number, who = tag(shown.call.number), shown.participant
    if who is None:
        return Message(f"{number} " + tr("Whose result do you want to see?"))
    if shown.exchanges:
        reveals = [reveal(each, for_gm=shown.is_gm).content for each in shown.exchanges]
        return Message(f"{number} {round_cards.named(who)}", fitted(reveals, _ROOM_FOR_RESULTS))
    return Message(f"{number} {_without_result(shown.call, who, shown.helped)}")


def _without_result(call: Round, who: Participant, helped: Sequence[Test]) -> str:
    name = round_cards.named(who)
    if names := [f"{bold(each.name)} (#{each.number})" for each in helped]:
        return labelled(f"🤝 {name}", tr("assisted {names}", names=listed(names)))
    if who.state is State.ASSISTED:
        return labelled(f"🤝 {name}", tr("offered to assist"))
    if who.action == "sealed":
        return labelled(f"✉️ {name}", tr("sealed"))
    if (who.has_attacked or who.companion) and who.state in (State.ANSWERED, State.ABSENT):
        return labelled(f"➖ {name}", tr("no result yet" if call.is_open else "passed"))
    return round_cards.unplayed(who, tr("no result yet"))


def _players(shown: Details) -> list[Menu]:
    chosen = [str(shown.participant.position)] if shown.participant else []
    names = {str(each.position): _label(each) for each in shown.participants}
    menu = Menu(tr("Choose a player"), Route.DETAILS.id(shown.id), names, chosen=chosen)
    return [menu] if len(names) > 1 else []


def _results(shown: Details) -> list[Menu]:
    """An attack and 25 strikes take two menus, whose ids differ in a number that means nothing."""
    stood = [each for each in shown.exchanges if not each.void]
    menus = []
    for at, some in enumerate(utils.as_chunks(iter(stood), MAX_SUGGESTED)):
        names = {str(it.number): _versus(it) for it in some}
        chosen = [str(each.number) for each in some if each == shown.chosen]
        custom_id = Route.DETAILS.id(*shown.where, at)
        menus.append(Menu(tr("Choose a result"), custom_id, names, chosen=chosen))
    return menus if len(stood) > 1 else []


def _versus(exchange: Exchange) -> str:
    names = (isolated(each.name or each.nickname) for each in exchange.sides)
    return f"#{exchange.number} {' → '.join(filter(None, names))}"


def _enemies(shown: Details) -> list[Menu]:
    names = {str(each.id): each.name for each in shown.enemies}
    menu = Menu(tr("Aim an enemy at this player"), Route.AIM_ENEMY.id(*shown.where), names)
    return [menu] if names else []


def _label(who: Participant) -> str:
    both = f"{who.name} ({who.nickname})" if who.name and who.nickname else ""
    return both or who.name or who.nickname or mention(who.player_id)


def _withdrawals(shown: Details) -> list[Button]:
    players = {each.player_id: _label(each) for each in shown.participants}
    buttons = []
    for offer in shown.offers:
        player = isolated(figures.abbreviated(players[offer.player_id], players.values()))
        label = tr(
            "Withdraw: {helper} for {player}", helper=isolated(offer.helper_name), player=player
        )
        buttons.append(Button(label, Route.WITHDRAW.id(offer.id)))
    return buttons


def _for_a_gm(shown: Details) -> list[Button]:
    call, who, where, buttons = shown.call, shown.participant, shown.where, _corrections(shown)
    if who and who.has_points:
        buttons.append(Button(tr("Points…"), Route.POINTS.id(*where)))
    if not (call and call.rules.summary):
        return buttons
    is_fighting = who and who.companion and who.state is not State.EXCUSED and call.is_latest
    if is_fighting or who in call.awaited:
        buttons.append(Button(tr("Excuse"), Route.EXCUSE.id(*where)))
    if who and who.player_id and not (who.companion or who.away) and call.is_latest:
        buttons.append(Button(tr("Mark away"), Route.MARK_AWAY.id(*where)))
    return buttons + [Button(tr("Add players"), Route.ADD_PLAYERS.id(call.id))] * call.is_open


def _corrections(shown: Details) -> list[Button]:
    test, result, where = shown.test, shown.test or shown.chosen, shown.where
    if result is None or result.void:
        return []
    amend = Route.AMEND.id(*where) if test else Route.RERATE.id(*where, result.number)
    buttons = [Button(tr("Amend…"), amend)]
    if test and (test.gear or test.has_buttons):
        buttons.append(Button(tr("Disallow gear"), Route.DISALLOW.id(*where, test.number)))
    return [*buttons, Button(tr("Void"), Route.VOID.id(*where, result.number), ButtonStyle.danger)]


def _redrawn(interaction: Interaction, view: View) -> AbstractAsyncContextManager[None]:
    async def as_it_is() -> Message:
        return _card(await act(interaction, details.read, view).run())

    return redrawn_if_refused(interaction, as_it_is)


async def _show(
    interaction: Interaction, call_id: int, position: int | None = None, *chosen: int
) -> None:
    view = View(call_id, position, *chosen[-1:])
    async with _redrawn(interaction, view):
        await act(interaction, details.read, view).private(_card)


async def _correct(interaction: Interaction, view: View, action: Correction) -> None:
    async with _redrawn(interaction, view):
        await act(interaction, details.correct, view, action).private(_card)


def _asking(form: Callable[[Details, View], Form]) -> Click:
    """The handler of a GM's button that opens a form."""

    async def click(
        interaction: Interaction,
        call_id: int,
        position: int | None = None,
        number: int | None = None,
    ) -> None:
        view = View(call_id, position, number)
        async with _redrawn(interaction, view):
            shown = await act(interaction, details.as_gm, view).run()
            await forms.open_form(interaction, form(shown, view))

    return click


async def _void(interaction: Interaction, call_id: int, position: int, number: int) -> None:
    await _correct(interaction, View(call_id, position), lambda tx, gm, _: void(tx, gm, number))


async def _disallow(interaction: Interaction, call_id: int, position: int, number: int) -> None:
    view = View(call_id, position)
    await _correct(interaction, view, lambda tx, gm, _: amend(tx, gm, number, NO_GEAR))


async def _excuse(interaction: Interaction, call_id: int, position: int) -> None:
    await _correct(interaction, View(call_id, position), details.excuse)


async def _aim(interaction: Interaction, call_id: int, position: int, enemy_id: int) -> None:
    view = View(call_id, position)
    await _correct(
        interaction, view, lambda tx, _, it: aim_enemy(tx, it.part[0], enemy_id, position)
    )


async def _mark_away(interaction: Interaction, call_id: int, position: int | None = None) -> None:
    if position is None:
        await act(interaction, excusing.mark_away, call_id).update()
    else:
        await _correct(interaction, View(call_id, position), details.mark_away)


def _players_form(shown: Details, _: View) -> Form:
    assert shown.call
    shown.call.require_open()
    players = PeopleMenu(tr("Players (up to {most})", most=LARGEST), "party", most=LARGEST)
    return Form(tr("Add players"), Route.PLAYERS_ADDED.id(shown.id), [players])


async def _add_players(interaction: Interaction, call_id: int) -> None:
    adding = partial(details.add_players, party=party_of(interaction))
    await _correct(interaction, View(call_id), adding)


def _points_form(call_id: int, position: int, how: str = "add", amount: str = "") -> Form:
    ways = {"add": tr("Heal by"), "remove": tr("Hurt by"), "set": tr("Set to")}
    fields: list[Field] = [
        Menu(tr("Hit points"), "how", ways, chosen=[how], as_radio=True),
        TextBox(tr("How many"), "amount", amount, 10, required=True),
    ]
    return Form(tr("Change hit points"), Route.POINTS_CHANGED.id(call_id, position), fields)


async def _change_points(interaction: Interaction, call_id: int, position: int) -> None:
    how, typed = forms.entered(interaction, "how"), forms.entered(interaction, "amount")
    async with forms.losing_nothing(interaction, _points_form(call_id, position, how, typed)):
        if (amount := whole_number(typed, 0 if how == "set" else 1, MAX_POINTS)) is None:
            raise UserError("Type how many hit points, in digits.")
        changing = partial(details.change_points, change=Adjustment(Operation(how), amount, ""))
        await _correct(interaction, View(call_id, position), changing)


def _rating_form(shown: Details, view: View) -> Form:
    exchange = shown.chosen
    if exchange is None or exchange.void or exchange.number != view.number:
        raise IsVoid(view.number or 0)
    require_anothers(exchange, shown.reader_id)
    fields: list[Field] = [controls.rating_menu(exchange.rating)]
    if not exchange.stands_alone:
        fields.append(Checkbox(tr("Also this round's others, and later rounds"), "widely", False))
    custom_id = Route.RERATED.id(*shown.where, exchange.number)
    return Form(tr("Amend #{number}", number=exchange.number), custom_id, fields)


async def _rerate(interaction: Interaction, call_id: int, position: int, number: int) -> None:
    rating, widely = int(forms.entered(interaction, "rating")), forms.ticked(interaction, "widely")
    view = View(call_id, position, number)
    await _correct(
        interaction, view, lambda tx, gm, _: rerate(tx, gm, number, rating, bool(widely))
    )


def _test_form(shown: Details, _: View) -> Form:
    """Its id keeps the terms that it showed, so that only what the GM changes is ruled on."""
    if (test := shown.test) is None or test.void:
        raise UserError("That test has been voided, so there is nothing to amend.")
    expertise, harmless = Gear.EXPERTISE in test.gear, bool(test.harmless)
    terms = list(Attribute).index(test.attribute), test.hits_needed, test.gear.items
    attributes, hits = options.attributes(), {str(each): hits_needed(each) for each in options.HITS}
    items = {str(each): str(each) for each in range(3)}
    fields: list[Field] = [
        Menu(tr("Attribute"), "attribute", attributes, chosen=[test.attribute], as_radio=True),
        Menu(tr("Hits needed"), "hits", hits, chosen=[str(test.hits_needed)]),
        Menu(tr("Items that apply"), "items", items, chosen=[str(test.gear.items)], as_radio=True),
        Checkbox(tr("Expertise applies"), "expertise", expertise),
        Checkbox(tr("Harmless"), "harmless", harmless),
    ]
    custom_id = Route.AMENDED.id(*shown.where, test.number, *terms, expertise, harmless)
    return Form(tr("Amend #{number}", number=test.number), custom_id, fields)


async def _amend(
    interaction: Interaction, call_id: int, position: int, number: int, *shown: int
) -> None:
    attribute = Attribute(forms.entered(interaction, "attribute"))
    hits = int(forms.picked(interaction, "hits")[0])
    items = int(forms.entered(interaction, "items"))
    expertise, harmless = (forms.ticked(interaction, name) for name in ("expertise", "harmless"))
    change = Amendment(
        attribute=None if attribute is list(Attribute)[shown[0]] else attribute,
        hits_needed=None if hits == shown[1] else hits,
        item_count=None if items == shown[2] else items,
        expertise=None if expertise == shown[3] else expertise,
        harmless=None if harmless == shown[4] else harmless,
    )
    await _correct(
        interaction, View(call_id, position), lambda tx, gm, _: amend(tx, gm, number, change)
    )


CLICKS: dict[Route, Click] = {
    Route.DETAILS: _show,
    Route.VOID: _void,
    Route.DISALLOW: _disallow,
    Route.AMEND: _asking(_test_form),
    Route.AMENDED: _amend,
    Route.EXCUSE: _excuse,
    Route.AIM_ENEMY: _aim,
    Route.RERATE: _asking(_rating_form),
    Route.RERATED: _rerate,
    Route.POINTS: _asking(lambda shown, _: _points_form(*shown.where)),
    Route.POINTS_CHANGED: _change_points,
    Route.MARK_AWAY: _mark_away,
    Route.ADD_PLAYERS: _asking(_players_form),
    Route.PLAYERS_ADDED: _add_players,
}
