"""The settings of a server."""

from dataclasses import dataclass

from bot.db.columns import Columns
from bot.game.spans import DAY
from bot.game.turn import Actor
from bot.language import ENGLISH


@dataclass(frozen=True)
class Settings:
    gm_role_id: int | None = None
    remind_after: int | None = DAY
    deadline: int | None = None
    strain_alert: int | None = None
    language: str = ENGLISH

    def makes_gm(self, actor: Actor, home_id: int | None = None) -> bool:
        """Whether Discord's roles make the actor a GM of the server or, given one, that channel."""
        return (
            actor.manages_server
            or self.gm_role_id in actor.role_ids
            or (actor.manages_channel and actor.home_id == home_id)
        )


COLUMNS = Columns("servers", Settings)
