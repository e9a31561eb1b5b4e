"""The log, statistics and Details on Discord."""

from cogs.results import details, log
from cogs.ui.base import Feature
from cogs.ui.routes import Route

FEATURE = Feature([], {}, details.CLICKS | {Route.LOG: log.turn_log})
