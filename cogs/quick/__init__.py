"""/quick, which speaks only by answering interactions, and so works where the bot is not."""

from cogs.quick.commands import CLICKS, Quick
from cogs.ui.base import Feature

FEATURE = Feature([Quick], {}, CLICKS)
