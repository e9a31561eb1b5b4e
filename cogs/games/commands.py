"""/game start, edit, status, pause, away, excuse and end"""

import discord
from discord import app_commands

from bot.delivery import answers
from bot.delivery.message import Message
from bot.game import spans
from bot.game.games import away
from bot.game.running import ending, excusing, founding, pausing, status
from bot.language import tr_count
from cogs.games import cards, log_files
from cogs.games.status_card import status_card
from cogs.ui.acting import announce, announce_or, confirm, play, show
from cogs.ui.base import Interaction, TableCog
from cogs.ui.people import person_of
from cogs.ui.places import Picked, place_of, shared_sight, sight_of


class GameCommands(TableCog):
    """Half of the /game group. discord.py gives a group one cog, so `Table` inherits these."""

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
        await announce(interaction, founding.start, name, place_of(interaction, place))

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
        change = founding.Edit(
            name=name,
            add_place=place_of(interaction, add_place) if add_place else None,
            remove_place=remove_place.id if remove_place else None,
            add_gm=person_of(add_gm).id if add_gm else None,
            remove_gm=remove_gm.id if remove_gm else None,
            remove_player=remove_player.id if remove_player else None,
        )
        await announce(interaction, founding.edit, change)

    @group.command(
        name="status", description="The party, the counters and what is open, on one screen"
    )
    @app_commands.describe(public="Show it to everyone here")
    async def show_status(self, interaction: Interaction, public: bool = False) -> None:
        sight = shared_sight(interaction) if public else sight_of(interaction)
        await (show if public else confirm)(
            interaction, status_card, status.read, sight, public=public
        )

    @group.command(description="GM: hold this game's reminders and deadlines")
    @app_commands.describe(
        duration="For how long, such as 2 weeks, if not until Resume. off resumes"
    )
    async def pause(self, interaction: Interaction, duration: str | None = None) -> None:
        span = _span(duration)
        if duration is not None and span is None:
            await announce(interaction, pausing.resume)
        else:
            await announce(interaction, pausing.pause, span)

    @group.command(
        name="away", description="Say that you are away from this game, so nobody waits blind"
    )
    @app_commands.describe(
        duration="For how long, such as 5 days, if not until your next roll. off ends it"
    )
    async def go_away(self, interaction: Interaction, duration: str | None = None) -> None:
        span = _span(duration)
        if duration is not None and span is None:
            await announce(interaction, away.end)
        else:
            await announce(interaction, away.go, span)

    @group.command(description="Take a player out of open calls, at no cost")
    @app_commands.describe(player="Whom to excuse", number="Only from this call: 12 for #12")
    async def excuse(
        self, interaction: Interaction, player: discord.User, number: int | None = None
    ) -> None:
        await announce_or(interaction, _excused, excusing.excuse, player.id, number)

    @group.command(description="GM: end this game. I ask first, and hand over its log and sheets")
    async def end(self, interaction: Interaction) -> None:
        game = await play(interaction, ending.endable)
        gaps = await log_files.gaps(interaction, game.id)
        await answers.whisper(interaction, cards.really_end(game, gaps))


def _span(duration: str | None) -> int | None:
    return None if duration is None else spans.read(duration, longest=away.LONGEST)


def _excused(count: int) -> Message:
    return Message(
        tr_count(
            "Excused from {count} call. I'm saying so where each was made.",
            "Excused from {count} calls. I'm saying so where each was made.",
            count,
        )
    )
