"""Counters on Discord."""

from cogs.counters.cards import CARDS
from cogs.counters.commands import Counters
from cogs.ui.base import Feature

FEATURE = Feature([Counters], CARDS, {})
