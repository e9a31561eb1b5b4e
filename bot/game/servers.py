"""A server's settings, its count of challenges, calls and tests, and who is a GM in it."""

from dataclasses import asdict, dataclass, replace
from typing import Any, TypedDict

from bot.game import outbox
from bot.game.owed import Kind
from bot.game.refusal import Refusal
from bot.game.spans import DAY
from bot.game.turn import Actor, Turn

_SETTINGS = "gm_role_id, remind_after, deadline, strain_alert"


@dataclass(frozen=True)
class Settings:
    gm_role_id: int | None = None
    remind_after: int | None = DAY
    deadline: int | None = None
    strain_alert: int | None = None

    def makes_gm(self, actor: Actor, home_id: int | None = None) -> bool:
        """Whether the actor is a GM of the whole server or, given one, of that channel."""
        return (
            actor.manages_server
            or self.gm_role_id in actor.role_ids
            or (actor.manages_channel and actor.home_id == home_id)
        )


class SettingsChange(TypedDict):
    by_id: int
    before: dict[str, Any]
    after: dict[str, Any]


async def settings(turn: Turn, guild_id: int) -> Settings:
    row = await turn.db.one(f"SELECT {_SETTINGS} FROM servers WHERE id = ?", guild_id)
    return Settings(**row or {})


async def is_gm(turn: Turn, actor: Actor, home_id: int | None = None) -> bool:
    return (await settings(turn, actor.guild_id)).makes_gm(actor, home_id)


async def enrol(turn: Turn, guild_id: int) -> None:
    await turn.db.write("INSERT OR IGNORE INTO servers (id) VALUES (?)", guild_id)


async def take_number(turn: Turn, guild_id: int) -> tuple[int, Settings]:
    """The server's next number, and its settings, which whatever is numbered also needs."""
    (row,) = await turn.db.write(
        f"""INSERT INTO servers (id, last_number) VALUES (?, 1)
            ON CONFLICT DO UPDATE SET last_number = last_number + 1
            RETURNING last_number, {_SETTINGS}""",
        guild_id,
    )
    return row.pop("last_number"), Settings(**row)


def require_manager(actor: Actor) -> None:
    if not actor.manages_server:
        raise Refusal("The settings need the Manage Server permission. Ask someone who has it.")


async def change(turn: Turn, actor: Actor, changes: dict[str, int | None]) -> None:
    require_manager(actor)
    before = await settings(turn, actor.guild_id)
    after = replace(before, **changes)
    await enrol(turn, actor.guild_id)
    await turn.db.update("servers", actor.guild_id, **asdict(after))
    facts = SettingsChange(by_id=actor.id, before=asdict(before), after=asdict(after))
    outbox.announce(turn, Kind.SETTINGS, actor, facts)
