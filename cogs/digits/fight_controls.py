"""A fight's form, pads and summary's buttons."""

from collections.abc import Awaitable, Callable
from typing import cast

from bot.core.text import MAX_SUGGESTED, NOTE_LIMIT
from bot.core.transaction import Transaction
from bot.counters.counters import Counter
from bot.delivery.message import Field, Menu, TextBox
from bot.digits import fight_moves, fight_opening
from bot.digits.fight_moves import Part, Tap
from bot.digits.fight_opening import FightForm, Lineup
from bot.digits.fights import Acts
from bot.i18n import tr, tr_count
from cogs.digits import call_cards, fight_cards
from cogs.digits.buttons import is_on_public_card, keeping_the_number
from cogs.ui import controls, forms, people
from cogs.ui.acting import act, act_anywhere
from cogs.ui.base import Click, Interaction
from cogs.ui.people import ask_for_party, party_of
from cogs.ui.places import point_out_stray_post, require_reach, warn_of_borrowed_sheets
from cogs.ui.routes import Route

_GROUP = "group "  # before a member's id, in the value that picks all of its group


async def ask_who_fights(interaction: Interaction, form: FightForm) -> None:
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
    await warn_of_borrowed_sheets(interaction, lineup.party)
    await act(interaction, fight_opening.start, form_id, lineup).post()
    await point_out_stray_post(interaction)


async def _next_round(interaction: Interaction, call_id: int) -> None:
    await require_reach(interaction)
    await act(interaction, fight_opening.next_round, call_id).post()


async def _ask_what_changes(interaction: Interaction, call_id: int) -> None:
    await ask_who_fights(
        interaction, await act(interaction, fight_opening.begin_change, call_id).run()
    )


async def _change(interaction: Interaction, call_id: int) -> None:
    stakes = await people.as_seen(interaction, forms.entered(interaction, "stakes"))
    async with forms.losing_nothing(interaction, stakes):
        await require_reach(interaction)
        await act(interaction, fight_opening.change, call_id, _lineup(interaction), stakes).post()


async def _end(interaction: Interaction, call_id: int) -> None:
    await act(interaction, fight_opening.end, call_id).update()


async def _aim(interaction: Interaction, call_id: int, target_id: int) -> None:
    await act_anywhere(
        interaction, fight_moves.aim, interaction.guild_id, call_id, target_id
    ).update(otherwise=call_cards.aimed)


async def _answer(
    interaction: Interaction, move: Callable[[Transaction, int], Awaitable[Part]]
) -> None:
    """A tap on the card redraws it and brings a private pad. Any other pad is redrawn in place."""
    if is_on_public_card(interaction):
        await act_anywhere(interaction, move).update(then=fight_cards.pad)
    else:
        await act_anywhere(interaction, move).update(otherwise=fight_cards.pad)


def _throwing(*, defends: bool) -> Click:
    move = fight_moves.defend if defends else fight_moves.attack

    async def throw(
        interaction: Interaction, call_id: int, number: int, target_id: int = 0, *chosen: int
    ) -> None:
        tap = Tap(
            number or None, target_id or None, controls.chosen_character(chosen) if chosen else None
        )
        async with keeping_the_number(interaction, number):
            await _answer(
                interaction, lambda tx, who: move(tx, who, interaction.guild_id, call_id, tap)
            )

    return throw


async def _pass(interaction: Interaction, call_id: int) -> None:
    await _answer(
        interaction,
        lambda tx, who: fight_moves.attack(tx, who, interaction.guild_id, call_id, None),
    )


CLICKS: dict[Route, Click] = {
    Route.FIGHT: _start,
    Route.FIGHT_AIM: _aim,
    Route.FIGHT_ATTACK: _throwing(defends=False),
    Route.FIGHT_DEFEND: _throwing(defends=True),
    Route.FIGHT_PASS: _pass,
    Route.FIGHT_NEXT: _next_round,
    Route.FIGHT_CHANGE: _ask_what_changes,
    Route.FIGHT_CHANGED: _change,
    Route.FIGHT_END: _end,
}
