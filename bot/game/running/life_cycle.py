"""Every kind of thing that can be open in a game, by the function that hears of each event."""

from bot.game import drafts, rounds
from bot.game.counters import life_cycle as counters
from bot.game.running import _open_prompts, pausing
from bot.game.wid import gear, offers

# Prompts go first, so that nobody who has gone is asked again. Clocks go last, since the others
# may start one, and compare what they show with how their clocks stood.
OPEN_THINGS = (_open_prompts.on, offers.on, gear.on, rounds.on, drafts.on, counters.on, pausing.on)
