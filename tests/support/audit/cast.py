"""The names and figures that play keeps to, so that an audit knows them without asking the bot."""

# Two hidden counters. Calls use the first. Nothing uses the second, so its name is secret too.
WRAITH, LURKER = "Wraith", "Lurker"
# Their total. No other figure in play is in the 8,000s or the 9,000s.
HIDDEN_TOTAL = 9000

_RENAMED = {"Mara": "Maja", "Bo": "Bruno", "Cy": "Cleo", "Ogre": "Orc"}


def own_damage(name):
    """What a character or a counter deals. A group's members deal the same."""
    return ord(name[0]) % 4 + 1


def other_name(name):
    """What play renames it to, or back to. It keeps its first letter, and so its damage."""
    return (_RENAMED | {now: was for was, now in _RENAMED.items()}).get(name)


def with_usual_names(text):
    for was, now in _RENAMED.items():
        text = text.replace(now, was)
    return text
