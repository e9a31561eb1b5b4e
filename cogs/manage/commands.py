"""/game and its buttons."""

import asyncio
from typing import Any

import discord
from discord import app_commands
from discord.app_commands import Range

from bot.characters import roster
from bot.core import deliveries, durations, pending_forms
from bot.core.errors import UserError
from bot.delivery import answers
from bot.delivery.message import Message
from bot.i18n import names, tr, tr_count
from bot.manage import editing, ending, forgetting, joining, pausing, status
from bot.results import corrections
from bot.results import stats as results_stats
from bot.rounds import away
from bot.waiting import excusing
from cogs import waiting
from cogs.manage import cards
from cogs.manage.status import status_card
from cogs.results import log, stats
from cogs.ui import controls, options
from cogs.ui.acting import act, act_anywhere, read_snapshot
from cogs.ui.base import Click, Interaction, TableCog
from cogs.ui.people import actor_of, person_of
from cogs.ui.places import Picked, place_of, visibility_of
from cogs.ui.routes import Route


class GameCommands(TableCog):
    group = app_commands.Group(
        name="game", description="Your table's game: its party, pace, log and settings"
    )

    @group.command(
        description="Start a game with its own GMs, party and pace, or add a place to yours"
    )
    @app_commands.describe(
        name="A new name, or that of a game that you run",
        place="The thread, channel, forum or category that it is played in, if not here",
    )
    async def start(self, interaction: Interaction, name: str, place: Picked | None = None) -> None:
        await act(interaction, editing.start, name, place_of(interaction, place)).post()

    @group.command(description="GM: change this game's name, places, GMs or party")
    @app_commands.describe(
        name="A new name for it",
        add_place="A thread, channel, forum or category to add",
        remove_place="One of its places to free",
        add_gm="Someone to make a GM of this game",
        remove_gm="A GM who is to step down",
        remove_player="A player to take out, and excuse from every call",
    )
    async def edit(
        self,
        interaction: Interaction,
        name: str | None = None,
        add_place: Picked | None = None,
        remove_place: Picked | None = None,
        add_gm: discord.User | None = None,
        remove_gm: discord.User | None = None,
        remove_player: discord.User | None = None,
    ) -> None:
        change = editing.Edit(
            name=name,
            add_place=place_of(interaction, add_place) if add_place else None,
            remove_place=remove_place.id if remove_place else None,
            add_gm=person_of(add_gm).id if add_gm else None,
            remove_gm=remove_gm.id if remove_gm else None,
            remove_player=remove_player.id if remove_player else None,
        )
        await act(interaction, editing.edit, change).post()

    @group.command(
        name="status", description="The party, the counters and what is open, on one screen"
    )
    @app_commands.describe(public="Show it to everyone here")
    async def show_status(self, interaction: Interaction, public: bool = False) -> None:
        visibility = visibility_of(interaction, public=public)
        await act(interaction, status.read, visibility, public=public).show(
            status_card, public=public
        )

    @group.command(description="GM: hold this game's reminders and deadlines")
    @app_commands.describe(
        duration="For how long, such as 2 weeks, if not until Resume. off resumes"
    )
    @app_commands.autocomplete(duration=options.duration)
    async def pause(self, interaction: Interaction, duration: str | None = None) -> None:
        seconds = None if duration is None else durations.read(duration, longest=away.LONGEST)
        if duration is not None and seconds is None:
            await act(interaction, pausing.resume).post()
        else:
            await act(interaction, pausing.pause, seconds).post()

    @group.command(
        name="away", description="Say that you are away from this game, so nobody waits blind"
    )
    @app_commands.describe(
        duration="For how long, such as 5 days, if not until your next roll. off ends it"
    )
    @app_commands.autocomplete(duration=options.duration)
    async def go_away(self, interaction: Interaction, duration: str | None = None) -> None:
        seconds = None if duration is None else durations.read(duration, longest=away.LONGEST)
        if duration is not None and seconds is None:
            await act(interaction, away.end).post()
        else:
            await act(interaction, away.go, seconds).post()

    @group.command(description="Take a player out of open calls, at no cost")
    @app_commands.describe(player="Whom to excuse", number="Only from this call: 12 for #12")
    async def excuse(
        self, interaction: Interaction, player: discord.User, number: int | None = None
    ) -> None:
        await act(interaction, excusing.excuse, player.id, number).post(otherwise=_excused)

    @group.command(description="GM: end this game. I ask first, and hand over its log and sheets")
    async def end(self, interaction: Interaction) -> None:
        game = await act(interaction, ending.endable).run()
        gaps = await log.gaps(interaction, game.id)
        await answers.ephemeral(interaction, cards.really_end(game, gaps))

    @app_commands.command(
        name="waiting", description="What waits on you, and whom your calls wait on"
    )
    async def show_waiting(self, interaction: Interaction) -> None:
        await answers.ephemeral(interaction, await waiting.waiting_page(interaction, 0))

    @group.command(description="GM: strike out a result and return its strain or damage")
    @app_commands.describe(number="The result's number: 12 for #12")
    async def void(self, interaction: Interaction, number: int) -> None:
        await act(interaction, corrections.void, number).post()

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
            character_id = (await act(interaction, roster.named, character).run()).id
        if file:
            await answers.defer(interaction)
            shown = await log.whole(interaction, character_id, whole_game=whole_game)
        else:
            shown = await log.log_page(interaction, character_id, 0, whole_game=whole_game)
        await answers.ephemeral(interaction, shown)

    @group.command(name="stats", description="Are your dice cursed? Your results beside the odds")
    @app_commands.describe(
        character="This character's, in place of your own", public="Show it to everyone here"
    )
    @app_commands.autocomplete(character=options.any_character)
    async def show_stats(
        self, interaction: Interaction, character: str | None = None, public: bool = False
    ) -> None:
        log.readable_channel(interaction)
        visibility = visibility_of(interaction, public=public)
        report = await read_snapshot(
            interaction, results_stats.read, visibility, character, public=public
        )
        await (answers.show if public else answers.ephemeral)(interaction, stats.card(report))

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
    @app_commands.autocomplete(remind_after=options.duration, deadline=options.duration)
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
            name: durations.read(text) for name, text in typed.items() if text is not None
        }
        if gm_role is not None:
            changes["gm_role_id"] = None if gm_role.is_default() else gm_role.id
        if strain_alert is not None:
            changes["strain_alert"] = strain_alert or None
        if language is not None:
            changes["language"] = language
            self.bot.languages.may_change(actor_of(interaction).guild_id)
        if changes or reset:
            await act(interaction, editing.change_settings, changes, reset=reset).post()
        else:
            await act(interaction, roster.game_at).private(cards.settings)

    @group.command(description="Turn my DMs to you off or on")
    @app_commands.describe(dms="False stops them, and I mention you in the channel instead")
    async def notifications(self, interaction: Interaction, dms: bool) -> None:
        await act_anywhere(interaction, deliveries.set_dms, wanted=dms).run()
        await answers.ephemeral(interaction, cards.notifications(dms))

    @group.command(description="Delete what I hold about you, in every server. I ask first")
    async def forget(self, interaction: Interaction) -> None:
        await answers.ephemeral(interaction, cards.really_forget(interaction.user.id))


def _excused(count: int) -> Message:
    return Message(
        tr_count(
            "Excused from {count} call. I'm saying so where each was made.",
            "Excused from {count} calls. I'm saying so where each was made.",
            count,
        )
    )


async def join(interaction: Interaction, game_id: int, *chosen: int) -> None:
    await act(interaction, joining.join, game_id, controls.chosen_character(chosen)).post(
        then=cards.which_to_bring
    )


async def leave(interaction: Interaction, game_id: int) -> None:
    await act(interaction, joining.leave, game_id).post()


async def resume(interaction: Interaction, pause_id: int) -> None:
    await act(interaction, pausing.resume, pause_id).update()


async def end(interaction: Interaction, game_id: int) -> None:
    game = await act(interaction, ending.end, game_id).run()
    sheets = await interaction.client.responder.snapshot(lambda tx: roster.all_of(tx, game))
    await answers.replace(interaction, await asyncio.to_thread(cards.handed_over, game, sheets))
    await log.hand_over(interaction, game_id)  # last: a long log is slow, and may not fit


async def forget(interaction: Interaction, user_id: int) -> None:
    if user_id != interaction.user.id:
        raise UserError("That button is someone else's. Use `/game forget` yourself.")
    await act_anywhere(interaction, forgetting.forget).private(cards.forgotten)


async def dismiss(interaction: Interaction, form_id: int = 0) -> None:
    if form_id:
        await act_anywhere(interaction, pending_forms.discard, form_id).run()
    await answers.replace(interaction, Message(tr("All right. I've left everything as it is.")))


CLICKS: dict[Route, Click] = {
    Route.JOIN: join,
    Route.LEAVE: leave,
    Route.RESUME: resume,
    Route.END: end,
    Route.FORGET: forget,
    Route.DISMISS: dismiss,
}
