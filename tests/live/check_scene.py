"""Before the login: a game in SimCord supplies the cards that will be sent."""

from tests.live import cards


def check_every_kind_was_drawn(samples):
    """A rehearsal on this machine draws every kind of card in each language.

    Playing a game on this machine, to collect the cards.
    """
    missing = cards.missing(samples)
    assert not missing, f"Add these to tests/live/scene.py: {', '.join(missing)}"
