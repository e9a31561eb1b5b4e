"""/quick, which speaks only by answering interactions, and so works where the bot is not."""

from cogs.quick.buttons import CLICKS
from cogs.quick.commands import Quick
from cogs.ui.base import Feature

FEATURE = Feature([Quick], {}, CLICKS)
