"""/game log: a page of results, or all of them as a file."""

from functools import partial

from bot.delivery.message import Message
from bot.game import permissions, scopes
from bot.game.refusal import Refusal
from bot.game.table import log
from bot.game.turn import Turn
from bot.language import tr, tr_count
from cogs.games import log_files
from cogs.table import log_lines
from cogs.ui import paging, words
from cogs.ui.acting import play
from cogs.ui.base import Interaction
from cogs.ui.people import actor_of
from cogs.ui.places import sight_of
from cogs.ui.routes import Route

# Fewer than in other lists, since one result can take six rows of a phone's screen.
PAGE = 5


async def page(
    interaction: Interaction, character_id: int, number: int, *, whole_game: bool = False
) -> Message:
    """A page of the log. `character_id` is 0 for everyone's results."""
    channel_id = readable_channel(interaction)
    game = await _game_here(interaction) if whole_game else None

    async def read(turn: Turn) -> list[log.Line]:
        found = await log.entries(
            turn, channel_id, character_id or None, most=PAGE + 1, skip=number * PAGE, game=game
        )
        return await log.lines(turn, found)

    found = await interaction.client.dealer.play(read)
    if not found and not number:
        return Message(_empty(character_id, whole_game))
    more = len(found) > PAGE
    return Message(
        paging.heading(_title(whole_game), number, more=more),
        [log_lines.worded(each) for each in found[:PAGE]],
        words.OPEN,
        rows=[paging.turners(Route.LOG, character_id, page=number, more=more, then=[whole_game])],
    )


async def whole(
    interaction: Interaction, character_id: int, *, whole_game: bool = False
) -> Message:
    """The log as a file."""
    channel_id = readable_channel(interaction)
    game = await _game_here(interaction) if whole_game else None
    scope = await play(interaction, scopes.of)
    if log_files.is_writing(interaction.user.id):
        raise Refusal("I'm still writing your last log. Ask again once you have it.")
    selection = log.Selection(channel_id, game, character_id or None)
    written = await log_files.write(interaction, selection, partial(permissions.is_gm_of, scope))
    if not written.count:
        return Message(_empty(character_id, whole_game))
    return Message(_file_story(written.count, whole_game), document=written.document)


def _title(whole_game: bool) -> str:
    if whole_game:
        return tr("**Results** in this game's places that I can show you here, newest first")
    return tr("**Results** in this channel, newest first")


def _file_story(count: int, whole_game: bool) -> str:
    if whole_game:
        return tr_count(
            "{count} result from this game's places that I can show you here, oldest first.",
            "{count} results from this game's places that I can show you here, oldest first.",
            count,
        )
    return tr_count(
        "{count} result from this channel, oldest first.",
        "{count} results from this channel, oldest first.",
        count,
    )


def _empty(character_id: int, whole_game: bool) -> str:
    if character_id and whole_game:
        return tr(
            "That character has no results in this game's places that I can show you here yet."
        )
    if character_id:
        return tr("That character has no results in this channel yet.")
    if whole_game:
        return tr(
            "No results in this game's places that I can show you here yet. "
            "`/wid test` or `/digits challenge` makes one."
        )
    return tr("No results in this channel yet. `/wid test` or `/digits challenge` makes one.")


def readable_channel(interaction: Interaction) -> int:
    """This channel's id, if the user may read its past."""
    channel_id = actor_of(interaction).channel_id
    if not interaction.permissions.read_message_history:
        raise Refusal(
            "The log is this channel's past, so it needs Read Message History. Ask an admin."
        )
    return channel_id


async def _game_here(interaction: Interaction) -> log.WholeGame:
    return log.WholeGame((await play(interaction, scopes.of)).game.id, sight_of(interaction))
