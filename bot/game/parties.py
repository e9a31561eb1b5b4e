"""The party last called in each channel, which the form for picking players remembers."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.game import drafts
from bot.game.turn import Actor, Person, Turn

LARGEST = 10


@dataclass(frozen=True)
class PartyForm:
    draft_id: int
    last_party: list[int]


async def form(turn: Turn, actor: Actor, options: object) -> PartyForm:
    rows = await turn.db.all(
        "SELECT player_id FROM parties WHERE channel_id = ? ORDER BY position", actor.channel_id
    )
    return PartyForm(await drafts.keep(turn, actor, options), [row["player_id"] for row in rows])


async def remember(turn: Turn, actor: Actor, party: Sequence[Person]) -> None:
    await turn.db.write("DELETE FROM parties WHERE channel_id = ?", actor.channel_id)
    here = {"channel_id": actor.channel_id, "guild_id": actor.guild_id}
    rows = (here | {"position": at, "player_id": person.id} for at, person in enumerate(party))
    await turn.db.insert("parties", *rows)
