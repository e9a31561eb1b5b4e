"""What serves both games: /game, /waiting and /help."""

from cogs.table import _details, _posts
from cogs.table.buttons import CLICKS
from cogs.table.cards import CARDS
from cogs.table.comings import Comings
from cogs.table.commands import Table
from cogs.table.help import Help
from cogs.ui.base import Feature

FEATURE = Feature(
    [Table, Help, Comings, _posts.Posts], CARDS, CLICKS | _details.CLICKS | _posts.CLICKS
)
