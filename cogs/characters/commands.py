"""/character"""

import asyncio

import discord
from discord import app_commands

from bot.delivery import answers
from bot.game.characters import editing, importing, roster, sheet_files, strain
from bot.game.characters.editing import CLEAR, Edit
from bot.game.characters.sheet_files import BadFile
from bot.rules.wid import Attribute
from cogs.characters import cards, import_cards, listing
from cogs.ui import options
from cogs.ui.base import Interaction, TableCog
from cogs.ui.guard import guarded
from cogs.ui.people import actor_of, person_of

BEST = "The attribute at rank 1, which fumbles least"
WORST = "The attribute at rank 3, which fumbles most"


class Characters(TableCog):
    group = app_commands.Group(name="character", description="Character sheets, kept per server")

    @group.command(description="Make a character, and play them in this channel")
    @app_commands.describe(
        name="A name that nobody else in this server has",
        best=BEST,
        worst=WORST,
        expertise="What they are expert in. It adds a hit where it applies",
        item="Something they carry. It raises a die where it helps",
        second_item="Their other item",
        player="GM: whose character this is",
    )
    @app_commands.choices(best=options.ATTRIBUTES, worst=options.ATTRIBUTES)
    @guarded
    async def create(
        self,
        interaction: Interaction,
        name: str,
        best: str,
        worst: str,
        expertise: str | None = None,
        item: str | None = None,
        second_item: str | None = None,
        player: discord.User | None = None,
    ) -> None:
        actor, player_id = actor_of(interaction), person_of(player).id if player else None
        sheet = Edit(
            name, player_id, Attribute(best), Attribute(worst), expertise, item, second_item
        )
        await self.dealer.announce(interaction, lambda turn: editing.create(turn, actor, sheet))

    @group.command(description="Change a sheet, or hand it to another player")
    @app_commands.describe(
        character=options.CHARACTER,
        name="A new name",
        best=BEST,
        worst=WORST,
        expertise=f"A new expertise, or {CLEAR} for none",
        item=f"A new item, or {CLEAR} for none",
        second_item=f"A new second item, or {CLEAR} for none",
        player="Hand the character to this player",
    )
    @app_commands.choices(best=options.ATTRIBUTES, worst=options.ATTRIBUTES)
    @app_commands.autocomplete(character=options.any_character)
    @guarded
    async def edit(
        self,
        interaction: Interaction,
        character: str | None = None,
        name: str | None = None,
        best: str | None = None,
        worst: str | None = None,
        expertise: str | None = None,
        item: str | None = None,
        second_item: str | None = None,
        player: discord.User | None = None,
    ) -> None:
        actor, player_id = actor_of(interaction), person_of(player).id if player else None
        ranks = options.attribute(best), options.attribute(worst)
        edit = Edit(name, player_id, *ranks, expertise, item, second_item)
        await self.dealer.announce(
            interaction, lambda turn: editing.change(turn, actor, character, edit)
        )

    @group.command(description="Show a sheet: ranks, gear, strain and wounds")
    @app_commands.describe(character=options.CHARACTER)
    @app_commands.autocomplete(character=options.any_character)
    @guarded
    async def show(self, interaction: Interaction, character: str | None = None) -> None:
        actor = actor_of(interaction)
        open_sheet = await self.dealer.play(lambda turn: strain.open_sheet(turn, actor, character))
        await answers.show(interaction, cards.sheet_card(open_sheet))

    @group.command(name="list", description="List this server's characters")
    @app_commands.describe(player="Only this player's")
    @guarded
    async def list_all(self, interaction: Interaction, player: discord.User | None = None) -> None:
        await answers.whisper(
            interaction, await listing.page(interaction, player.id if player else 0, 0)
        )

    @group.command(description="Choose who you play in this channel, or by default")
    @app_commands.describe(
        character="One of your characters",
        everywhere="Make them your default, for channels where you have chosen nobody",
    )
    @app_commands.autocomplete(character=options.own_character)
    @guarded
    async def use(self, interaction: Interaction, character: str, everywhere: bool = False) -> None:
        actor = actor_of(interaction)
        chosen, here = await self.dealer.play(
            lambda turn: roster.use(turn, actor, character, everywhere=everywhere)
        )
        await answers.whisper(interaction, cards.now_playing(chosen, here, everywhere=everywhere))

    @group.command(description="Delete a character. I ask first, and hand the sheet back as a file")
    @app_commands.describe(character="The character to delete")
    @app_commands.autocomplete(character=options.any_character)
    @guarded
    async def delete(self, interaction: Interaction, character: str) -> None:
        actor = actor_of(interaction)
        doomed = await self.dealer.play(lambda turn: roster.changeable(turn, actor, character))
        await answers.whisper(interaction, cards.really_delete(doomed))

    @group.command(description="Your sheets as a CSV file. A GM gets all that they may change")
    @guarded
    async def export(self, interaction: Interaction) -> None:
        actor = actor_of(interaction)
        sheets = await self.dealer.play(lambda turn: importing.exportable(turn, actor))
        await answers.whisper(interaction, import_cards.export(sheets))

    @group.command(
        name="import", description="Make or change characters from a CSV file, after a preview"
    )
    @app_commands.describe(file="A CSV file like the one /character export gives")
    @guarded
    async def import_file(self, interaction: Interaction, file: discord.Attachment) -> None:
        actor = actor_of(interaction)
        sheet_files.require_small(file.size)
        await interaction.response.defer(ephemeral=True)
        try:
            read = await asyncio.to_thread(sheet_files.read, await file.read())
            preview = await self.dealer.play(lambda turn: importing.preview(turn, actor, read.rows))
        except BadFile as bad:
            await answers.whisper(interaction, import_cards.problems(bad))
        else:
            await answers.whisper(interaction, import_cards.preview(preview, read.ignored))
