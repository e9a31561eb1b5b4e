"""/wid"""

import discord
from discord import app_commands
from discord.app_commands import Range

from bot.delivery import answers
from bot.game import calling, drafts
from bot.game.characters import editing, strain
from bot.game.characters.roster import WhichCharacter
from bot.game.table import corrections
from bot.game.wid import calls, dangers, offers, rolling
from bot.game.wid.calls import Ask
from bot.game.wid.offers import WhichCall
from bot.language import tr
from bot.rules.wid import Attribute
from cogs.ui import forms, options, words
from cogs.ui.acting import (
    announce,
    play,
    publish,
)
from cogs.ui.base import Interaction, TableCog
from cogs.ui.people import ask_for_party, person_of
from cogs.ui.places import point_out_stray_post, warn_of_borrowed_sheets
from cogs.ui.reach import require_reach
from cogs.ui.routes import Route
from cogs.wid import odds, questions
from cogs.wid.offer_cards import offer_card
from cogs.wid.result_cards import result_card

ATTRIBUTE = "The attribute to test"
HITS_NEEDED = "How many hits it takes to succeed (1 unless you say)"
HARMLESS = "Fumbles cost no strain"
REASON = "What the test is for"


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
        ask = Ask.typed(attribute, hits_needed, harmless, reason)
        items = [each for each in (item, second_item) if each]
        try:
            await publish(
                interaction,
                result_card,
                rolling.take_test,
                character,
                ask,
                expertise=expertise,
                items=items,
            )
        except (WhichCharacter, WhichCall) as question:
            typed = {"character": character, "reason": ask.reason, "items": items}
            draft_id = await play(interaction, drafts.keep, typed) if any(typed.values()) else 0
            at = list(Attribute).index(Attribute(attribute))
            numbers = [at, hits_needed, harmless, expertise, draft_id]
            await answers.whisper(interaction, questions.draw(question, Route.TEST, numbers))

    @group.command(
        description="Help with a player's next test here. You take 1 strain when they roll"
    )
    @app_commands.describe(player="Whom to help", character=options.CHARACTER)
    @app_commands.autocomplete(character=options.own_character)
    async def assist(
        self, interaction: Interaction, player: discord.User, character: str | None = None
    ) -> None:
        roller = person_of(player)
        try:
            await publish(interaction, offer_card, offers.offer, roller.id, character)
        except (WhichCharacter, WhichCall) as question:
            await answers.whisper(interaction, questions.draw(question, Route.OFFER, [roller.id]))

    @group.command(description="Ask one player, or a party, to roll")
    @app_commands.describe(
        attribute="The attribute to test. Leave this out and each player chooses how to act",
        player="Who rolls. Leave this out to pick a party",
        hits_needed=HITS_NEEDED,
        harmless=HARMLESS,
        reason=REASON,
        deadline=options.DEADLINE,
        danger="GM: the counter that the hits are for. The summary then has Apply",
    )
    @app_commands.choices(attribute=options.ATTRIBUTES)
    @app_commands.autocomplete(danger=options.standing_foe)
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
        ask = Ask.typed(attribute, hits_needed, harmless, reason)
        span = calling.read_deadline(deadline)
        await require_reach(interaction)
        danger_id = None
        if danger is not None:
            async with forms.losing_nothing(interaction, reason):
                danger_id = await play(interaction, dangers.named, danger)
            if danger_id is None:
                return
        if player:
            party = [person_of(player)]
            await warn_of_borrowed_sheets(interaction, party)
            await announce(interaction, calls.call, party, ask, span, danger_id=danger_id)
            await point_out_stray_post(interaction)
        else:
            form = await play(interaction, calls.begin_for_party, ask, span, danger_id)
            title = (
                tr("Who tests {attribute}?", attribute=words.attribute(attribute))
                if attribute
                else tr("Who acts?")
            )
            await ask_for_party(
                interaction, title, Route.CALL_PARTY, form, forms.quiet_box(form.quiet)
            )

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
        change = strain.adjustment(add, remove, set_to, reason)
        options.require_one_of(character, party=party)
        if party:
            form = await play(interaction, strain.begin_for_party, change)
            await ask_for_party(interaction, tr("Whose strain changes?"), Route.STRAIN_PARTY, form)
        else:
            await announce(interaction, strain.adjust, character, change)

    @wound.command(name="add", description="Note a wound on a sheet")
    @app_commands.describe(text="The wound, such as: twisted ankle", character=options.CHARACTER)
    @app_commands.autocomplete(character=options.any_character)
    async def add_wound(
        self, interaction: Interaction, text: str, character: str | None = None
    ) -> None:
        await announce(interaction, editing.add_wound, character, text)

    @wound.command(name="remove", description="Take a wound off a sheet")
    @app_commands.describe(wound="The wound that has healed", character=options.CHARACTER)
    @app_commands.autocomplete(wound=options.noted_wound, character=options.any_character)
    async def remove_wound(
        self, interaction: Interaction, wound: str, character: str | None = None
    ) -> None:
        await announce(interaction, editing.remove_wound, character, wound)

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
        await announce(interaction, corrections.amend, number, change)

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
        sheet = await odds.sheet_for(interaction, character)
        table = await odds.table_in_pieces(sheet, options.attribute(attribute), hits_needed)
        await answers.whisper(interaction, table)
