"""/character and its buttons."""

import asyncio

import discord
from discord import app_commands
from discord.app_commands import Range

from bot.characters import adjusting, editing, importing, roster, sheet_files
from bot.characters.editing import CLEAR, Edit
from bot.characters.sheet import MAX_DAMAGE, MAX_POINTS, Character
from bot.characters.sheet_files import BadFile
from bot.delivery import answers
from bot.delivery.message import Message
from bot.i18n import N_, tr, tr_count
from bot.manage import deleting
from cogs.characters import cards, files, import_cards
from cogs.ui import controls, options, words
from cogs.ui.acting import act, read_snapshot
from cogs.ui.base import Click, Interaction, TableBot, TableCog
from cogs.ui.controls import PAGE
from cogs.ui.people import person_of
from cogs.ui.routes import Route
from cogs.ui.words import labelled, mention, who

BEST = "We're in Danger: the attribute at rank 1, which fumbles least"
WORST = "We're in Danger: the attribute at rank 3, which fumbles most"
POINTS = "DIGITS: their hit points when unhurt, or 0 to keep none"
DAMAGE = "DIGITS: the damage that their attacks deal, or 0 for none"
COMPANION = "A pet or ally, who fights beside the character that their player plays"


class Characters(TableCog):
    group = app_commands.Group(name="character", description="Character sheets, kept per server")

    def __init__(self, bot: TableBot) -> None:
        super().__init__(bot)
        # Large files share these. A shard can send about 110 a minute before every look-up waits.
        self._lookups = app_commands.Cooldown(40, 60)

    @group.command(description="Make a character, and play them in this channel")
    @app_commands.describe(
        name="A name that nobody else in this server has",
        best=BEST,
        worst=WORST,
        expertise="What they are expert in. It adds a hit where it applies",
        item="Something they carry. It raises a die where it helps",
        second_item="Their other item",
        player="GM: whose character this is",
        points=POINTS,
        damage=DAMAGE,
        companion=COMPANION,
    )
    @app_commands.choices(best=options.ATTRIBUTES, worst=options.ATTRIBUTES)
    async def create(
        self,
        interaction: Interaction,
        name: str,
        best: str | None = None,
        worst: str | None = None,
        expertise: str | None = None,
        item: str | None = None,
        second_item: str | None = None,
        player: discord.User | None = None,
        points: Range[int, 0, MAX_POINTS] | None = None,
        damage: Range[int, 0, MAX_DAMAGE] | None = None,
        companion: bool | None = None,
    ) -> None:
        player_id = person_of(player).id if player else None
        ranks = options.attribute(best), options.attribute(worst)
        sheet = Edit(
            name, player_id, *ranks, expertise, item, second_item, points, damage, companion
        )
        await act(interaction, editing.create, sheet).post(then=cards.switched)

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
        points=POINTS,
        damage=DAMAGE,
        companion=COMPANION,
    )
    @app_commands.choices(best=options.ATTRIBUTES, worst=options.ATTRIBUTES)
    @app_commands.autocomplete(character=options.any_character)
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
        points: Range[int, 0, MAX_POINTS] | None = None,
        damage: Range[int, 0, MAX_DAMAGE] | None = None,
        companion: bool | None = None,
    ) -> None:
        player_id = person_of(player).id if player else None
        ranks = options.attribute(best), options.attribute(worst)
        edit = Edit(
            name, player_id, *ranks, expertise, item, second_item, points, damage, companion
        )
        await act(interaction, editing.change, character, edit).post()

    @group.command(description="Show a sheet: ranks, gear, strain, hit points and wounds")
    @app_commands.describe(character=options.CHARACTER, private="Show it to you alone")
    @app_commands.autocomplete(character=options.any_character)
    async def show(
        self, interaction: Interaction, character: str | None = None, private: bool = False
    ) -> None:
        opened = act(interaction, adjusting.open_sheet, character)
        await opened.show(cards.sheet_card, public=not private)

    @group.command(name="list", description="List this server's characters")
    @app_commands.describe(player="Only this player's")
    async def list_all(self, interaction: Interaction, player: discord.User | None = None) -> None:
        page = await list_page(interaction, player.id if player else 0, 0)
        await answers.ephemeral(interaction, page)

    @group.command(description="Choose who you play in this channel, or by default")
    @app_commands.describe(
        character="One of your characters",
        everywhere="Make them your default, for channels where you have chosen nobody",
    )
    @app_commands.autocomplete(character=options.own_character)
    async def use(self, interaction: Interaction, character: str, everywhere: bool = False) -> None:
        chosen, here = await act(interaction, roster.use, character, everywhere=everywhere).run()
        await answers.ephemeral(interaction, cards.now_playing(chosen, here, everywhere=everywhere))

    @group.command(description="Delete a character. I ask first, and hand the sheet back as a file")
    @app_commands.describe(character="The character to delete")
    @app_commands.autocomplete(character=options.any_character)
    async def delete(self, interaction: Interaction, character: str) -> None:
        await act(interaction, deleting.deletable, character).private(cards.really_delete)

    @group.command(description="Your sheets as a CSV file. A GM gets all that they may change")
    async def export(self, interaction: Interaction) -> None:
        await answers.defer(interaction)
        sheets = await read_snapshot(interaction, importing.exportable)
        await answers.ephemeral(interaction, await asyncio.to_thread(import_cards.export, sheets))

    @group.command(
        name="import", description="Make or change characters from a CSV file, after a preview"
    )
    @app_commands.describe(file="A CSV file like the one /character export gives")
    async def import_file(self, interaction: Interaction, file: discord.Attachment) -> None:
        sheet_files.require_small(file.size)
        await answers.defer(interaction)
        preview = await files.preview(interaction, await file.read(), self._lookups)
        await answers.ephemeral(interaction, preview)


# Both answer by replacing their question, so that its other button cannot be tapped afterwards.


async def delete(interaction: Interaction, character_id: int) -> None:
    await act(interaction, deleting.delete, character_id).private(cards.handed_back)


async def confirm_import(interaction: Interaction, form_id: int) -> None:
    plan = await read_snapshot(interaction, importing.plan_preview, form_id)
    try:
        await act(interaction, importing.confirm, form_id, plan).run()
    except BadFile as bad:
        await answers.replace(interaction, import_cards.problems(bad))
    else:
        await answers.replace(interaction, Message(tr("Imported.")))


async def turn_page(interaction: Interaction, player_id: int, page: int) -> None:
    await answers.replace(interaction, await list_page(interaction, player_id, page))


async def use(interaction: Interaction, menu: int, character_id: int) -> None:
    def told(chosen: Character) -> Message:
        if menu == cards.SWITCH_BACK or chosen.companion:
            return Message(cards.now_playing(chosen, chosen, everywhere=False))
        said = tr("You now play {name} here. Use your command again.", name=words.bold(chosen.name))
        return Message(said)

    await act(interaction, roster.answer, character_id).private(told)


async def list_page(interaction: Interaction, player_id: int, number: int) -> Message:
    """`player_id` is 0 for everyone's characters."""
    found = await act(interaction, roster.page, player_id, number * PAGE, PAGE + 1).run()
    if not found and not number:
        said = N_(
            "{player} has no characters yet. `/character create` makes one."
            if player_id
            else "This server has no characters yet. `/character create` makes one."
        )
        return Message(tr(said, player=mention(player_id)))
    more = len(found) > PAGE
    here = await act(interaction, roster.playing_in_game, {each.player_id for each in found}).run()
    title = tr("**Characters** in this server")
    if player_id:
        title = tr("**Characters** of {player}", player=mention(player_id))
    return Message(
        controls.page_heading(title, number, more=more),
        [_line(each, in_use=each in here.values()) for each in found[:PAGE]],
        words.OPEN,
        rows=[controls.page_buttons(Route.LIST, player_id, page=number, more=more)],
    )


def _line(character: Character, *, in_use: bool) -> str:
    notes = [tr("companion")] if character.companion else []
    if character.ranked or character.strain:
        notes.append(tr("strain {strain}", strain=character.strain))
    figures = {"points": character.points, "total": character.total_points}
    if character.is_down:
        notes.append(tr("points {points}/{total}, down", **figures))
    elif character.total_points:
        notes.append(tr("points {points}/{total}", **figures))
    if character.wounds:
        notes.append(tr_count("{count} wound", "{count} wounds", len(character.wounds)))
    named = who(character.name, character.player_id)
    mark = " · ▶️ " + tr("in use here") if in_use else ""
    return (labelled(named, ", ".join(notes)) if notes else named) + mark


CLICKS: dict[Route, Click] = {
    Route.USE: use,
    Route.DELETE: delete,
    Route.IMPORT: confirm_import,
    Route.LIST: turn_page,
}
