"""Pictures of results, legible at a phone's width and never by colour alone.

They are made on the event loop while a player waits, so each is pasted from cached parts.
"""

from bot.delivery.message import Picture
from cogs.ui.pictures.dice import dice_picture
from cogs.ui.pictures.ring import ring_picture

__all__ = ["Picture", "dice_picture", "ring_picture"]
