"""/game and /waiting"""

from typing import Any

import discord
from discord import app_commands
from discord.app_commands import Range

from bot.delivery import answers
from bot.game import spans, users
from bot.game.characters import roster
from bot.game.running import own_settings
from bot.game.table import corrections, stats
from bot.language import names, tr
from cogs.games.commands import GameCommands
from cogs.table import _stats_card, cards, log, waiting
from cogs.ui import options
from cogs.ui.acting import (
    announce,
    anywhere,
    confirm,
    for_server,
    show,
)
from cogs.ui.base import Interaction
from cogs.ui.people import actor_of
from cogs.ui.places import shared_sight, sight_of


class Table(GameCommands):
    group = GameCommands.group

    @app_commands.command(
        name="waiting", description="What waits on you, and whom your calls wait on"
    )
    async def show_waiting(self, interaction: Interaction) -> None:
        await answers.whisper(interaction, await waiting.page(interaction, 0))

    @group.command(description="GM: strike out a result and return its strain or damage")
    @app_commands.describe(number="The result's number: 12 for #12")
    async def void(self, interaction: Interaction, number: int) -> None:
        await announce(interaction, corrections.void, number)

    @group.command(name="log", description="This channel's results, or the whole game's")
    @app_commands.describe(
        character="Only this character's",
        file="Attach them all as a CSV file",
        whole_game="Add the game's other places that you can read",
    )
    @app_commands.autocomplete(character=options.any_character)
    async def show_log(
        self,
        interaction: Interaction,
        character: str | None = None,
        file: bool = False,
        whole_game: bool = False,
    ) -> None:
        character_id = 0
        if character is not None:
            character_id = (await for_server.play(interaction, roster.named, character)).id
        if file:
            await answers.defer(interaction)
            shown = await log.whole(interaction, character_id, whole_game=whole_game)
        else:
            shown = await log.page(interaction, character_id, 0, whole_game=whole_game)
        await answers.whisper(interaction, shown)

    @group.command(name="stats", description="Are your dice cursed? Your results beside the odds")
    @app_commands.describe(
        character="This character's, in place of your own", public="Show it to everyone here"
    )
    @app_commands.autocomplete(character=options.any_character)
    async def show_stats(
        self, interaction: Interaction, character: str | None = None, public: bool = False
    ) -> None:
        log.readable_channel(interaction)
        if public:
            sight = shared_sight(interaction)
            await show(interaction, _stats_card.public, stats.read, sight, character, public=True)
        else:
            sight = sight_of(interaction)
            await confirm(
                interaction, _stats_card.private, stats.read, sight, character, public=False
            )

    @group.command(description="Show the settings here, or change this game's or the server's")
    @app_commands.describe(
        gm_role="The role that makes a GM. Choose @everyone to have none",
        remind_after="When to remind those still awaited: 90m, 36 hours, 2d or off",
        deadline="The usual deadline of challenges and calls: 90m, 36 hours, 2d or off",
        strain_alert="Flag a character whose strain reaches this. 0 turns it off",
        reset="In a named game: follow the server's settings again",
        language="The language that I speak here",
    )
    @app_commands.choices(
        language=[app_commands.Choice(name=name, value=code) for code, name in names().items()]
    )
    async def settings(
        self,
        interaction: Interaction,
        gm_role: discord.Role | None = None,
        remind_after: str | None = None,
        deadline: str | None = None,
        strain_alert: Range[int, 0, 999] | None = None,
        reset: bool = False,
        language: str | None = None,
    ) -> None:
        typed = {"remind_after": remind_after, "deadline": deadline}
        changes: dict[str, Any] = {
            name: spans.read(span) for name, span in typed.items() if span is not None
        }
        if gm_role is not None:
            changes["gm_role_id"] = None if gm_role.is_default() else gm_role.id
        if strain_alert is not None:
            changes["strain_alert"] = strain_alert or None
        if language is not None:
            changes["language"] = language
            self.bot.languages.may_change(actor_of(interaction).guild_id)
        if changes or reset:
            await announce(interaction, own_settings.change, changes, reset=reset)
        else:
            await confirm(interaction, cards.settings_in, own_settings.shown)

    @group.command(description="Turn my DMs to you off or on")
    @app_commands.describe(dms="False stops them, and I mention you in the channel instead")
    async def notifications(self, interaction: Interaction, dms: bool) -> None:
        await anywhere.play(interaction, users.set_dms, wanted=dms)
        await answers.whisper(interaction, tr(cards.DMS_ON if dms else cards.DMS_OFF))

    @group.command(description="Delete what I hold about you, in every server. I ask first")
    async def forget(self, interaction: Interaction) -> None:
        await answers.whisper(interaction, cards.really_forget(interaction.user.id))
