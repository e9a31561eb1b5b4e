"""A fight's form, pads and summary's buttons."""

from collections.abc import Awaitable, Callable, Sequence
from typing import cast

from discord import ButtonStyle

from bot.characters.editing import Edit
from bot.characters.sheet import MAX_DAMAGE, MAX_POINTS
from bot.core.text import MAX_SUGGESTED, NAME_LIMIT, NOTE_LIMIT, whole_number
from bot.counters import editing
from bot.counters.counters import MAX_PER_GAME, Counter
from bot.counters.editing import Plan
from bot.delivery.message import Button, Field, Form, Menu, Message, TextBox
from bot.digits import fight_moves, fight_opening
from bot.digits.fight_moves import NeedsPoints
from bot.digits.fight_opening import FightForm, Lineup
from bot.digits.fight_rounds import FightRound
from bot.digits.fights import Acts
from bot.digits.throwing import Tap
from bot.i18n import tr, tr_count
from cogs.digits import fight_cards
from cogs.digits.buttons import is_on_public_card, keeping_the_number, redrawing_the_pad
from cogs.ui import forms, people
from cogs.ui.acting import act, act_anywhere
from cogs.ui.base import Click, Interaction
from cogs.ui.people import ask_for_party, party_of
from cogs.ui.places import require_reach, start_round
from cogs.ui.routes import Route

_GROUP = "group "  # before a member's id, in the value that picks all of its group


async def ask_who_fights(interaction: Interaction, form: FightForm) -> None:
    """Open the fight's form or, with no enemy standing, the one that adds the first."""
    if not form.standing:
        await _ask_for_enemy(interaction, form.party.form_id)
        return
    sides = {"both": tr("Both"), "party": tr("Party only"), "enemies": tr("Enemies only")}
    is_new = form.stakes is None
    who = tr("Who acts in the first round" if is_new else "Who acts in this round")
    fields: list[Field] = [_enemies(form), Menu(who, "acts", sides, chosen=["both"], as_radio=True)]
    if form.stakes is not None:
        fields.append(TextBox(tr("Stakes"), "stakes", form.stakes, NOTE_LIMIT, is_tall=True))
    await ask_for_party(
        interaction,
        tr("Who fights?" if is_new else "The next round"),
        Route.FIGHT if is_new else Route.FIGHT_CHANGED,
        form.party,
        *fields,
        forms.quiet_box(form.party.quiet),
    )


def _enemies(form: FightForm) -> Menu:
    """Each group as one choice, and its members as well if the menu has room for them."""
    bands: dict[object, list[Counter]] = {}
    for each in form.standing:
        bands.setdefault(each.group_name or each.id, []).append(each)
    has_room = len(form.standing) + sum(len(it) > 1 for it in bands.values()) <= MAX_SUGGESTED
    labels, chosen = {}, []
    for first, *others in bands.values():
        members = [first, *others]
        picked = [str(each.id) for each in members if each in form.chosen]
        if others:
            whole = f"{_GROUP}{first.id}"
            labels[whole] = tr_count(
                "{group}: all {count}", "{group}: all {count}", len(members), group=first.group_name
            )
            picked = [whole] if len(picked) == len(members) or (picked and not has_room) else picked
        if has_room or not others:
            labels |= {str(each.id): each.name for each in members}
        chosen += picked
    label = tr("Enemies" if has_room else "Enemies (whole groups only)")
    return Menu(label, "enemies", labels, most=len(labels), chosen=chosen)


def _lineup(interaction: Interaction) -> Lineup:
    picked = forms.picked(interaction, "enemies")
    return Lineup(
        party_of(interaction),
        enemy_ids=[int(each) for each in picked if each.isdigit()],
        group_ids=[int(each.removeprefix(_GROUP)) for each in picked if not each.isdigit()],
        acts=cast(Acts, forms.entered(interaction, "acts") or "both"),
        quiet=forms.ticked(interaction, "quiet"),
    )


async def _start(interaction: Interaction, form_id: int) -> None:
    lineup = _lineup(interaction)
    opening = act(interaction, fight_opening.start, form_id, lineup)
    await start_round(interaction, lineup.party, opening)


async def _next_round(interaction: Interaction, call_id: int) -> None:
    await require_reach(interaction)
    await act(interaction, fight_opening.next_round, call_id).post()


async def _ask_what_changes(interaction: Interaction, call_id: int) -> None:
    form = await act(interaction, fight_opening.begin_change, call_id).run()
    await ask_who_fights(interaction, form)


async def _change(interaction: Interaction, call_id: int) -> None:
    stakes = await people.as_seen(interaction, forms.entered(interaction, "stakes"))
    async with forms.losing_nothing(interaction, stakes):
        await require_reach(interaction)
        await act(interaction, fight_opening.change, call_id, _lineup(interaction), stakes).post()


async def _end(interaction: Interaction, call_id: int) -> None:
    await act(interaction, fight_opening.end, call_id).update()


def _enemy_form(form_id: int, typed: Sequence[str] = ("", "1", "", "")) -> Form:
    boxes = [
        TextBox(tr("Name, such as Goblin"), "name", typed[0], NAME_LIMIT, required=True),
        TextBox(tr("How many"), "count", typed[1], 10),
        TextBox(tr("Hit points of each"), "points", typed[2], 10, required=True),
        TextBox(tr("Damage of its hits"), "damage", typed[3], 10),
    ]
    return Form(tr("Whom does the party fight?"), Route.FIGHT_ADDED.id(form_id), boxes)


async def _ask_for_enemy(interaction: Interaction, form_id: int) -> None:
    await forms.open_form(interaction, _enemy_form(form_id))


async def _add_enemy(interaction: Interaction, form_id: int) -> None:
    typed = [forms.entered(interaction, each) for each in ("name", "count", "points", "damage")]
    name, count, points, damage = typed
    buttons = [
        Button(tr("Pick the party"), Route.FIGHT_PARTY.id(form_id), ButtonStyle.primary),
        Button(tr("Add another"), Route.FIGHT_ADD.id(form_id)),
    ]
    ready = Message(tr("That enemy is ready. Add another, or pick who fights."), rows=[buttons])
    async with forms.losing_nothing(interaction, _enemy_form(form_id, typed)):
        total, many = whole_number(points, 1, MAX_POINTS), whole_number(count, 1, MAX_PER_GAME)
        plan = Plan(name, total, whole_number(damage, 0, MAX_DAMAGE), many or 1)
        await act(interaction, editing.add, plan).private(lambda _: ready)


async def _pick_party(interaction: Interaction, form_id: int) -> None:
    await ask_who_fights(interaction, await act(interaction, fight_opening.resume, form_id).run())


async def _move(
    interaction: Interaction,
    move: Callable[..., Awaitable[FightRound | None]],
    call_id: int,
    *more: object,
) -> None:
    """A tap on the card redraws it and brings a private pad. Any other pad is redrawn in place."""

    def pad(now: FightRound | None) -> Message:
        if now and (fighter := now.call.participant_of(interaction.user.id)):
            return fight_cards.pad(now, fighter)
        return Message(tr("Your sheet is saved, but that throw is no longer due."))

    moving = act_anywhere(interaction, move, interaction.guild_id, call_id, *more)
    on_card = is_on_public_card(interaction)
    await (moving.update(then=pad) if on_card else moving.update(otherwise=pad))


def _throwing(*, defends: bool) -> Click:
    move = fight_moves.defend if defends else fight_moves.attack

    async def throw(
        interaction: Interaction, call_id: int, number: int, target_id: int = 0, *chosen: int
    ) -> None:
        try:
            async with keeping_the_number(interaction, number):
                await _move(interaction, move, call_id, Tap.of(number, target_id, chosen))
        except NeedsPoints as need:
            form = _sheet_form(call_id, defends, [need.thrower.name, "", ""])
            await forms.open_form(interaction, form)

    return throw


def _sheet_form(call_id: int, defends: bool, typed: Sequence[str]) -> Form:
    boxes = [
        TextBox(tr("Your character's name"), "name", typed[0], NAME_LIMIT, required=True),
        TextBox(tr("Hit points, such as 10"), "points", typed[1], 10),
        TextBox(tr("Damage of your hits, such as 3"), "damage", typed[2], 10),
    ]
    return Form(tr("Before your first throw"), Route.FIGHT_SHEET.id(call_id, defends), boxes)


async def _throw_first(interaction: Interaction, call_id: int, defends: int) -> None:
    typed = [forms.entered(interaction, each) for each in ("name", "points", "damage")]
    name, points, damage = typed
    async with forms.losing_nothing(interaction, _sheet_form(call_id, bool(defends), typed)):
        total = whole_number(points, 0, MAX_POINTS)
        sheet = Edit(name, total_points=total, damage=whole_number(damage, 0, MAX_DAMAGE))
        await _move(interaction, fight_moves.throw_first, call_id, sheet, bool(defends))


async def _aim(interaction: Interaction, call_id: int, target_id: int) -> None:
    async with redrawing_the_pad(interaction):
        await _move(interaction, fight_moves.aim, call_id, target_id)


async def _choose_action(interaction: Interaction, call_id: int, is_other: int) -> None:
    async with redrawing_the_pad(interaction):
        await _move(interaction, fight_moves.choose_action, call_id, bool(is_other))


async def _pass(interaction: Interaction, call_id: int) -> None:
    async with redrawing_the_pad(interaction):
        await _move(interaction, fight_moves.attack, call_id, None)


CLICKS: dict[Route, Click] = {
    Route.FIGHT: _start,
    Route.FIGHT_AIM: _aim,
    Route.FIGHT_ATTACK: _throwing(defends=False),
    Route.FIGHT_DEFEND: _throwing(defends=True),
    Route.FIGHT_PASS: _pass,
    Route.FIGHT_OTHER: _choose_action,
    Route.FIGHT_SHEET: _throw_first,
    Route.FIGHT_ADD: _ask_for_enemy,
    Route.FIGHT_ADDED: _add_enemy,
    Route.FIGHT_PARTY: _pick_party,
    Route.FIGHT_NEXT: _next_round,
    Route.FIGHT_CHANGE: _ask_what_changes,
    Route.FIGHT_CHANGED: _change,
    Route.FIGHT_END: _end,
}
