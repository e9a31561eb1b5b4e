"""The names and figures that play keeps to, so that an audit knows them without asking the bot."""

# Two hidden counters. Calls use the first. Nothing uses the second, so its name is secret too.
WRAITH, LURKER = "Wraith", "Lurker"
# Their total. No other figure in play is in the 8,000s or the 9,000s.
HIDDEN_TOTAL = 9000


def own_damage(name):
    """What a character or a counter deals. A group's members deal the same."""
    return ord(name[0]) % 4 + 1
