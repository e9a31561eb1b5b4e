"""Games on Discord. Their commands share the /game group, whose cog is `cogs.table`'s."""

from cogs.games.buttons import CLICKS
from cogs.games.cards import CARDS
from cogs.ui.base import Feature

FEATURE = Feature([], CARDS, CLICKS)
