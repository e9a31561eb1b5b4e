"""Running a game on Discord: /game, Roll for this, and servers that come and go."""

from cogs.help import Help
from cogs.manage import cards, commands, posts
from cogs.manage.guild_events import GuildEvents
from cogs.ui.base import Feature

FEATURE = Feature(
    [commands.GameCommands, Help, GuildEvents, posts.Posts],
    cards.CARDS,
    commands.CLICKS | posts.CLICKS,
)
