"""Details: a private look at one player's part in a round, with a GM's corrections."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from discord import ButtonStyle, utils

from bot.characters.adjusting import Adjustment
from bot.characters.sheet import MAX_POINTS
from bot.core.errors import UserError
from bot.core.text import MAX_SUGGESTED, shortened, whole_number
from bot.delivery.message import Button, Checkbox, Field, Form, Menu, Message, TextBox
from bot.digits.fight_rounds import aim_enemy
from bot.games.parties import PartyForm
from bot.i18n import tr
from bot.ledger import Operation
from bot.results import corrections, details
from bot.results.corrections import Amendment
from bot.results.details import Correction, Details
from bot.rounds.model import Participant, State
from bot.rules import digits
from bot.rules.wid import Attribute
from bot.waiting.excusing import mark_away
from bot.wid.tests import Gear, Test
from cogs.digits.cards import reveal
from cogs.ui import figures, forms, options
from cogs.ui import rounds as round_cards
from cogs.ui.acting import act
from cogs.ui.base import Click, Interaction
from cogs.ui.people import ask_for_party, party_of
from cogs.ui.routes import Route
from cogs.ui.words import bold, isolated, labelled, lines, listed, mention, tag
from cogs.wid.cards import gear_rows, hits_needed, result_card

_ROWS = 5  # Discord's limit, which is also that of buttons in a row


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
    assert shown.call is not None
    number, participant = shown.call.number, shown.participant
    if participant is None:
        return Message(f"{tag(number)} " + tr("Whose result do you want to see?"))
    if shown.chosen:
        return reveal(shown.chosen, for_gm=shown.is_gm)
    if shown.exchanges:
        reveals = [reveal(each, for_gm=shown.is_gm).content for each in shown.exchanges]
        return Message(f"{tag(number)} {round_cards.named(participant)}", reveals)
    if helped := [f"{bold(each.name)} (#{each.number})" for each in shown.helped]:
        said = labelled(
            f"🤝 {round_cards.named(participant)}", tr("assisted {names}", names=listed(helped))
        )
    elif participant.state is State.ASSISTED:
        said = labelled(f"🤝 {round_cards.named(participant)}", tr("offered to assist"))
    elif participant.action == "sealed":
        said = labelled(f"✉️ {round_cards.named(participant)}", tr("sealed"))
    elif (participant.has_attacked or participant.companion) and participant.state in (
        State.ANSWERED,
        State.ABSENT,
    ):
        state = tr("no result yet") if shown.call.is_open else tr("passed")
        said = labelled(f"➖ {round_cards.named(participant)}", state)
    else:
        said = round_cards.unplayed(participant, tr("no result yet"))
    return Message(lines(f"{tag(number)} {said}"))


def _players(shown: Details) -> list[Menu]:
    chosen = [str(shown.participant.position)] if shown.participant else []
    names = {str(each.position): _label(each) for each in shown.participants}
    menu = Menu(tr("Choose a player"), Route.DETAILS.id(shown.id), names, chosen=chosen)
    return [menu] if len(names) > 1 else []


def _results(shown: Details) -> list[Menu]:
    """An attack and 25 strikes take two menus, whose ids differ in a number that means nothing."""
    stood = [each for each in shown.exchanges if not each.void]
    if len(stood) < 2 or not shown.participant:
        return []
    return [
        Menu(
            tr("Choose a result"),
            Route.DETAILS.id(shown.id, shown.participant.position, at),
            {
                str(it.number): f"#{it.number} {it.attacker.name} → {it.defender.name}"[:100]
                for it in some
            },
            chosen=[str(each.number) for each in some if each == shown.chosen],
        )
        for at, some in enumerate(utils.as_chunks(iter(stood), MAX_SUGGESTED))
    ]


def _enemies(shown: Details) -> list[Menu]:
    if not (shown.participant and shown.enemies):
        return []
    custom_id = Route.AIM_ENEMY.id(shown.id, shown.participant.position)
    names = {str(each.id): each.name for each in shown.enemies}
    return [Menu(tr("Aim an enemy at this player"), custom_id, names)]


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


def _for_a_gm(shown: Details) -> list[Button]:
    call, who, buttons = shown.call, shown.participant, _corrections(shown)
    where = shown.id, who.position if who else 0
    if who and who.has_points:
        buttons.append(Button(tr("Points…"), Route.POINTS.id(*where)))
    if not (call and shown.participants):
        return buttons
    is_fighting = who and who.companion and who.state is not State.EXCUSED and call.is_latest
    if is_fighting or who in call.awaited:
        buttons.append(Button(tr("Excuse"), Route.EXCUSE.id(*where)))
    if who and who.player_id and not (who.companion or who.away) and call.is_latest:
        buttons.append(Button(tr("Mark away"), Route.MARK_AWAY.id(*where)))
    return buttons + [Button(tr("Add players"), Route.ADD_PLAYERS.id(call.id))] * call.is_open


def _corrections(shown: Details) -> list[Button]:
    test, result = shown.test, shown.test or shown.chosen
    if result is None or result.void or shown.participant is None:
        return []
    where = shown.id, shown.participant.position
    amend = Route.AMEND.id(*where) if test else Route.RERATE.id(*where, result.number)
    buttons = [Button(tr("Amend…"), amend)]
    if test and (test.gear or test.gear_is_open):
        buttons.append(Button(tr("Disallow gear"), Route.DISALLOW.id(*where, test.number)))
    return [*buttons, Button(tr("Void"), Route.VOID.id(*where, result.number), ButtonStyle.danger)]


async def _show(
    interaction: Interaction, call_id: int, position: int | None = None, *chosen: int
) -> None:
    await act(interaction, details.read, call_id, position, *chosen[-1:]).private(_card)


async def _correct(
    interaction: Interaction, call_id: int, position: int | None, action: Correction
) -> None:
    await act(interaction, details.correct, call_id, position, action).private(_card)


async def _void(interaction: Interaction, call_id: int, position: int, number: int) -> None:
    await _correct(
        interaction, call_id, position, lambda tx, gm, _: corrections.void(tx, gm, number)
    )


async def _disallow(interaction: Interaction, call_id: int, position: int, number: int) -> None:
    await _correct(
        interaction,
        call_id,
        position,
        lambda tx, gm, _: corrections.amend(tx, gm, number, details.NO_GEAR),
    )


async def _excuse(interaction: Interaction, call_id: int, position: int) -> None:
    await _correct(interaction, call_id, position, details.excuse)


async def _aim(interaction: Interaction, call_id: int, position: int, enemy_id: int) -> None:
    await _correct(
        interaction,
        call_id,
        position,
        lambda tx, _, it: aim_enemy(tx, it.part[0], enemy_id, position),
    )


async def _mark_away(interaction: Interaction, call_id: int, position: int | None = None) -> None:
    if position is None:
        await act(interaction, mark_away, call_id).update()
    else:
        await _correct(
            interaction,
            call_id,
            position,
            lambda tx, gm, it: mark_away(tx, gm, call_id, it.part[1].player_id),
        )


async def _ask_whom_to_add(interaction: Interaction, call_id: int) -> None:
    await act(interaction, details.as_gm, call_id).run()
    await ask_for_party(interaction, tr("Add players"), Route.PLAYERS_ADDED, PartyForm(call_id, []))


async def _add_players(interaction: Interaction, call_id: int) -> None:
    await _correct(
        interaction, call_id, None, partial(details.add_players, party=party_of(interaction))
    )


def _points_form(call_id: int, position: int, how: str = "add", amount: str = "") -> Form:
    ways = {"add": tr("Heal by"), "remove": tr("Hurt by"), "set": tr("Set to")}
    fields: list[Field] = [
        Menu(tr("Hit points"), "how", ways, chosen=[how], as_radio=True),
        TextBox(tr("How many"), "amount", amount, 10, required=True),
    ]
    return Form(tr("Change hit points"), Route.POINTS_CHANGED.id(call_id, position), fields)


async def _ask_for_points(interaction: Interaction, call_id: int, position: int) -> None:
    await act(interaction, details.as_gm, call_id, position).run()
    await forms.open_form(interaction, _points_form(call_id, position))


async def _change_points(interaction: Interaction, call_id: int, position: int) -> None:
    how, typed = forms.entered(interaction, "how"), forms.entered(interaction, "amount")
    async with forms.losing_nothing(interaction, _points_form(call_id, position, how, typed)):
        change = Adjustment(Operation(how), whole_number(typed, 0, MAX_POINTS) or 0, "")
        await _correct(
            interaction, call_id, position, partial(details.change_points, change=change)
        )


async def _ask_for_rating(
    interaction: Interaction, call_id: int, position: int, number: int
) -> None:
    exchange = (await act(interaction, details.as_gm, call_id, position, number).run()).chosen
    if exchange is None or exchange.void or exchange.number != number:
        raise UserError(
            "#{number} is already void, which is final. Roll or throw it afresh.", number=number
        )
    ratings = {str(each): figures.rating(each) for each in digits.RATINGS}
    fields: list[Field] = [
        Menu(tr("Rating"), "rating", ratings, chosen=[str(exchange.rating)], as_radio=True)
    ]
    if not exchange.stands_alone:
        fields.append(Checkbox(tr("Also this round's others, and later rounds"), "widely", False))
    custom_id = Route.RERATED.id(call_id, position, number)
    await forms.open_form(
        interaction, Form(tr("Amend #{number}", number=number), custom_id, fields)
    )


async def _rerate(interaction: Interaction, call_id: int, position: int, number: int) -> None:
    rating, widely = (
        int(forms.entered(interaction, "rating")),
        bool(forms.ticked(interaction, "widely")),
    )
    await _correct(
        interaction,
        call_id,
        position,
        lambda tx, gm, _: corrections.amend_rating(tx, gm, number, rating, widely=widely),
    )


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
    await _correct(
        interaction, call_id, position, lambda tx, gm, _: corrections.amend(tx, gm, number, change)
    )


CLICKS: dict[Route, Click] = {
    Route.DETAILS: _show,
    Route.VOID: _void,
    Route.DISALLOW: _disallow,
    Route.AMEND: _ask_how_to_amend,
    Route.AMENDED: _amend,
    Route.EXCUSE: _excuse,
    Route.AIM_ENEMY: _aim,
    Route.RERATE: _ask_for_rating,
    Route.RERATED: _rerate,
    Route.POINTS: _ask_for_points,
    Route.POINTS_CHANGED: _change_points,
    Route.MARK_AWAY: _mark_away,
    Route.ADD_PLAYERS: _ask_whom_to_add,
    Route.PLAYERS_ADDED: _add_players,
}
