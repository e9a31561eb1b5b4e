"""/wid"""

import asyncio

import discord
from discord import app_commands
from discord.app_commands import Range

from bot.characters import adjusting, editing, roster
from bot.characters.roster import WhichCharacter
from bot.characters.sheet import Sheet
from bot.core import pending_forms
from bot.core.text import NAME_LIMIT, one_line, shortened
from bot.core.transaction import Person
from bot.delivery import answers
from bot.delivery.message import Message
from bot.games import contexts
from bot.i18n import N_, tr, tr_count
from bot.results import corrections
from bot.rounds import opening
from bot.rules import wid
from bot.rules.wid import Attribute
from bot.wid import assisting, calls, dangers, rolling
from bot.wid.assisting import WhichCall
from bot.wid.tests import TestOptions
from cogs.ui import forms, options, words
from cogs.ui.acting import act
from cogs.ui.base import Interaction, TableCog
from cogs.ui.people import ask_for_party, person_of
from cogs.ui.places import require_reach, start_round
from cogs.ui.routes import Route
from cogs.ui.words import bold, labelled, percent
from cogs.wid import questions
from cogs.wid.buttons import danger_form
from cogs.wid.cards import assist_card, result_card

ATTRIBUTE = "The attribute to test"
HITS_NEEDED = "How many hits it takes to succeed (1 unless you say)"
HARMLESS = "Fumbles cost no strain"
REASON = "What the test is for"

# Assisted, expertise, items.
_WAYS = {
    N_("Alone"): (False, False, 0),
    N_("One item"): (False, False, 1),
    N_("Two items"): (False, False, 2),
    N_("Expertise"): (False, True, 0),
    N_("Assisted"): (True, False, 0),
    N_("Assisted, one item"): (True, False, 1),
    N_("Assisted, all gear"): (True, True, 2),
}


class Wid(TableCog):
    group = app_commands.Group(name="wid", description="We're in Danger: tests, assists and strain")
    wound = app_commands.Group(name="wound", description="A character's wounds", parent=group)

    @group.command(description="Roll a test now")
    @app_commands.describe(
        attribute=ATTRIBUTE,
        hits_needed=HITS_NEEDED,
        expertise="Your expertise applies, and adds a hit",
        item="An item that helps: it raises a die by 1",
        second_item="Your other item, if that helps too",
        harmless=HARMLESS,
        reason=REASON,
        character=options.CHARACTER,
    )
    @app_commands.choices(attribute=options.ATTRIBUTES)
    @app_commands.autocomplete(
        item=options.carried_item, second_item=options.carried_item, character=options.any_character
    )
    async def test(
        self,
        interaction: Interaction,
        attribute: str,
        hits_needed: Range[int, 1, 6] = 1,
        expertise: bool = False,
        item: str | None = None,
        second_item: str | None = None,
        harmless: bool = False,
        reason: str = "",
        character: str | None = None,
    ) -> None:
        ask = TestOptions.typed(attribute, hits_needed, harmless, reason)
        items = [each for each in (item, second_item) if each]
        taken = act(interaction, rolling.take_test, character, ask, expertise, items)
        try:
            await taken.post_unless_quiet(result_card)
        except (WhichCharacter, WhichCall) as question:
            typed = {"character": character, "reason": ask.reason, "items": items}
            keeping = act(interaction, pending_forms.keep, typed)
            form_id = await keeping.run() if any(typed.values()) else 0
            at = list(Attribute).index(Attribute(attribute))
            numbers = [at, hits_needed, harmless, expertise, form_id]
            await answers.ephemeral(interaction, questions.draw(question, Route.TEST, numbers))

    @group.command(
        description="Help with a player's next test here. You take 1 strain when they roll"
    )
    @app_commands.describe(player="Whom to help", character=options.CHARACTER)
    @app_commands.autocomplete(character=options.own_character)
    async def assist(
        self, interaction: Interaction, player: discord.User, character: str | None = None
    ) -> None:
        roller = person_of(player)
        offering = act(interaction, assisting.offer, roller.id, character)
        try:
            await offering.post_unless_quiet(assist_card)
        except (WhichCharacter, WhichCall) as question:
            await answers.ephemeral(interaction, questions.draw(question, Route.OFFER, [roller.id]))

    @group.command(description="Ask one player, or a party, to roll")
    @app_commands.describe(
        attribute="The attribute to test. Leave this out and each player chooses how to act",
        player="Who rolls. Leave this out to pick a party",
        hits_needed=HITS_NEEDED,
        harmless=HARMLESS,
        reason=REASON,
        deadline=options.DEADLINE,
        danger="GM: the Danger that the hits wear down. Type a new name to make one",
    )
    @app_commands.choices(attribute=options.ATTRIBUTES)
    @app_commands.autocomplete(deadline=options.duration, danger=options.standing_foe)
    async def call(
        self,
        interaction: Interaction,
        attribute: str | None = None,
        player: discord.User | None = None,
        hits_needed: Range[int, 1, 6] = 1,
        harmless: bool = False,
        reason: str = "",
        deadline: str | None = None,
        danger: str | None = None,
    ) -> None:
        ask = TestOptions.typed(attribute, hits_needed, harmless, reason)
        duration = opening.read_deadline(deadline)
        party = [person_of(player)] if player else []
        if danger is None:
            await _call(interaction, party, ask, duration)
            return
        async with forms.losing_nothing(interaction, reason):
            danger_id = await act(interaction, dangers.named, danger).run()
            await _call(interaction, party, ask, duration, danger_id, None if danger_id else danger)

    @group.command(name="strain", description="Add, remove or set strain")
    @app_commands.rename(set_to="set")
    @app_commands.describe(
        add="Strain to add",
        remove="Strain to remove. It never goes below 0",
        set_to="The new total",
        character=options.CHARACTER,
        reason="Why, such as a night's rest",
        party="GM: pick several players in a form",
    )
    @app_commands.autocomplete(character=options.any_character)
    async def change_strain(
        self,
        interaction: Interaction,
        add: Range[int, 1, 999] | None = None,
        remove: Range[int, 1, 999] | None = None,
        set_to: Range[int, 0, 999] | None = None,
        character: str | None = None,
        reason: str = "",
        party: bool = False,
    ) -> None:
        change = adjusting.adjustment(add, remove, set_to, reason)
        options.require_one_of(character, party=party)
        if party:
            form = await act(interaction, adjusting.begin_for_party, "strain", change).run()
            await ask_for_party(interaction, tr("Whose strain changes?"), Route.STRAIN_PARTY, form)
        else:
            await act(interaction, adjusting.adjust, "strain", character, change).post()

    @wound.command(name="add", description="Note a wound on a sheet")
    @app_commands.describe(text="The wound, such as: twisted ankle", character=options.CHARACTER)
    @app_commands.autocomplete(character=options.any_character)
    async def add_wound(
        self, interaction: Interaction, text: str, character: str | None = None
    ) -> None:
        await act(interaction, editing.add_wound, character, text).post()

    @wound.command(name="remove", description="Take a wound off a sheet")
    @app_commands.describe(wound="The wound that has healed", character=options.CHARACTER)
    @app_commands.autocomplete(wound=options.noted_wound, character=options.any_character)
    async def remove_wound(
        self, interaction: Interaction, wound: str, character: str | None = None
    ) -> None:
        await act(interaction, editing.remove_wound, character, wound).post()

    @group.command(description="GM: score a test's dice again on other terms")
    @app_commands.describe(
        number="The test's number: 12 for #12",
        attribute="The attribute it should have tested",
        hits_needed="How many hits it should have needed",
        expertise="Whether expertise applies",
        item_count="How many items apply",
        harmless="Whether its fumbles cost nothing",
    )
    @app_commands.choices(attribute=options.ATTRIBUTES)
    async def amend(
        self,
        interaction: Interaction,
        number: int,
        attribute: str | None = None,
        hits_needed: Range[int, 1, 6] | None = None,
        expertise: bool | None = None,
        item_count: Range[int, 0, 2] | None = None,
        harmless: bool | None = None,
    ) -> None:
        change = corrections.Amendment(
            options.attribute(attribute), hits_needed, expertise, item_count, harmless
        )
        await act(interaction, corrections.amend, number, change).post()

    @group.command(name="odds", description="Exact odds alone, with gear and with help")
    @app_commands.describe(
        attribute="Use your character's rank in this attribute",
        hits_needed=HITS_NEEDED,
        character=options.CHARACTER,
    )
    @app_commands.choices(attribute=options.ATTRIBUTES)
    @app_commands.autocomplete(character=options.any_character)
    async def show_odds(
        self,
        interaction: Interaction,
        attribute: str | None = None,
        hits_needed: Range[int, 1, 6] = 1,
        character: str | None = None,
    ) -> None:
        sheet = await _sheet_for(interaction, character)
        table = await _odds_table(sheet, options.attribute(attribute), hits_needed)
        await answers.ephemeral(interaction, table)


async def _call(
    interaction: Interaction,
    party: list[Person],
    ask: TestOptions,
    deadline: opening.Deadline,
    danger_id: int | None = None,
    new_danger: str | None = None,
) -> None:
    """Call on the player who was named, or else ask for the party and any new Danger's hits."""
    if party and new_danger is None:
        opened = act(interaction, calls.call, party, ask, deadline, danger_id=danger_id)
        await start_round(interaction, party, opened)
        return
    await require_reach(interaction)
    form = await act(interaction, calls.begin, ask, deadline, danger_id).run()
    if new_danger is not None:
        called, quiet = ([party[0].id], None) if party else (form.last_party, form.quiet)
        name = shortened(one_line(new_danger), NAME_LIMIT)
        await forms.open_form(interaction, danger_form(form.form_id, called, name, "", quiet))
        return
    title = tr("Who acts?")
    if ask.attribute:
        title = tr("Who tests {attribute}?", attribute=words.attribute(ask.attribute))
    await ask_for_party(interaction, title, Route.CALL_PARTY, form, forms.quiet_box(form.quiet))


async def _sheet_for(interaction: Interaction, name: str | None) -> Sheet | None:
    """Odds need no character, so none is asked for."""
    if interaction.guild_id is None and name is None:
        return None
    if name is not None:
        named = await act(interaction, roster.named, name).run()
        named.require_ranks()
        return named
    playing = (await act(interaction, contexts.of).run()).playing
    return playing if playing and playing.ranked else None


async def _odds_table(
    sheet: Sheet | None, attribute: Attribute | None, hits_needed: int
) -> Message:
    ranks = [sheet.rank(attribute)] if sheet and attribute else [1, 2, 3]
    hits = tr_count("{count} hit", "{count} hits", hits_needed)
    content = tr("**Odds** of success, needing {hits}.", hits=hits)
    if sheet and attribute:
        content = tr(
            "**Odds** for {name} in {attribute} (rank {rank}), needing {hits}.",
            name=bold(sheet.name),
            attribute=words.attribute(attribute),
            rank=ranks[0],
            hits=hits,
        )
    elif sheet:
        ranked = ", ".join(f"{words.attribute(each)} {sheet.rank(each)}" for each in Attribute)
        content += "\n-# " + tr(
            "The ranks of {name}: {ranks}.", name=bold(sheet.name), ranks=ranked
        )
    key = tr(
        "Strain is an average, at ranks 1 / 2 / 3. A helper always takes 1."
        if len(ranks) > 1
        else "Strain is an average. A helper always takes 1."
    )
    rows = [await _row(way, ranks, hits_needed) for way in _WAYS]
    return Message(content, [*rows, "", key], words.OPEN)


async def _row(way: str, ranks: list[int], hits_needed: int) -> str:
    await asyncio.sleep(0)  # counting is slow, so other players are answered between rows
    assisted, expertise, items = _WAYS[way]
    odds = [wid.odds(wid.Terms(rank, hits_needed, assisted, expertise), items) for rank in ranks]
    strain = " / ".join(words.decimal(each.mean_strain, 2) for each in odds)
    # A rank decides fumbles and never hits, so the chance of success is the same at each.
    chance = labelled(tr(way), f"**{percent(odds[0].success, 1)}**")
    return f"{chance}\n-# " + tr("strain {means}", means=strain)
