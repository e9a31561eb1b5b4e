"""The odds of a test, counted from the rules."""

import asyncio

from bot.delivery.message import Message
from bot.game import scopes
from bot.game.characters import roster
from bot.game.characters.sheet import Sheet
from bot.language import marked, tr, tr_count
from bot.rules import wid
from bot.rules.wid import Attribute
from cogs.ui import words
from cogs.ui.acting import (
    for_server,
    play,
)
from cogs.ui.base import Interaction
from cogs.ui.words import bold, labelled, percent

# Assisted, expertise, items.
_WAYS = {
    marked("Alone"): (False, False, 0),
    marked("One item"): (False, False, 1),
    marked("Two items"): (False, False, 2),
    marked("Expertise"): (False, True, 0),
    marked("Assisted"): (True, False, 0),
    marked("Assisted, one item"): (True, False, 1),
    marked("Assisted, all gear"): (True, True, 2),
}


async def sheet_for(interaction: Interaction, name: str | None) -> Sheet | None:
    """Odds need no character, so none is asked for."""
    if interaction.guild_id is None and name is None:
        return None
    if name is not None:
        named = await for_server.play(interaction, roster.named, name)
        named.require_ranks()
        return named
    playing = (await play(interaction, scopes.of)).playing
    return playing if playing and playing.ranked else None


async def table_in_pieces(
    sheet: Sheet | None, attribute: Attribute | None, hits_needed: int
) -> Message:
    """Counts a row at a time, with other players' answers in between. `wid.odds` keeps each."""
    for way in _WAYS:
        _row(way, _ranks(sheet, attribute), hits_needed)
        await asyncio.sleep(0)
    return table(sheet, attribute, hits_needed)


def table(sheet: Sheet | None, attribute: Attribute | None, hits_needed: int) -> Message:
    ranks, hits = _ranks(sheet, attribute), tr_count("{count} hit", "{count} hits", hits_needed)
    story = tr("**Odds** of success, needing {hits}.", hits=hits)
    if sheet and attribute:
        story = tr(
            "**Odds** for {name} in {attribute} (rank {rank}), needing {hits}.",
            name=bold(sheet.name),
            attribute=words.attribute(attribute),
            rank=ranks[0],
            hits=hits,
        )
    elif sheet:
        ranked = ", ".join(f"{words.attribute(each)} {sheet.rank(each)}" for each in Attribute)
        story += "\n-# " + tr("The ranks of {name}: {ranks}.", name=bold(sheet.name), ranks=ranked)
    key = tr(
        "Strain is an average, at ranks 1 / 2 / 3. A helper always takes 1."
        if len(ranks) > 1
        else "Strain is an average. A helper always takes 1."
    )
    return Message(story, [*(_row(way, ranks, hits_needed) for way in _WAYS), "", key], words.OPEN)


def _ranks(sheet: Sheet | None, attribute: Attribute | None) -> list[int]:
    return [sheet.rank(attribute)] if sheet and attribute else [1, 2, 3]


def _row(way: str, ranks: list[int], hits_needed: int) -> str:
    assisted, expertise, items = _WAYS[way]
    odds = [wid.odds(wid.Terms(rank, hits_needed, assisted, expertise), items) for rank in ranks]
    strain = " / ".join(words.decimal(each.mean_strain, 2) for each in odds)
    # A rank decides fumbles and never hits, so the chance of success is the same at each.
    chance = labelled(tr(way), f"**{percent(odds[0].success, 1)}**")
    return f"{chance}\n-# " + tr("strain {means}", means=strain)
