"""A fight from one round to the next: which round is its latest, and who its enemies are."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Literal

from bot.characters.sheet import COLUMNS as SHEETS
from bot.core.events import SheetsOrCountersChanged
from bot.core.transaction import Transaction
from bot.counters import counters
from bot.counters.counters import Counter
from bot.rounds import again, rounds
from bot.rounds.model import Options, Participant, Round, State

MAX_FIGHTERS = 15
MAX_COMPANIONS = 3  # for each player

Acts = Literal["both", "party", "enemies"]


@dataclass(frozen=True)
class FightOptions(Options):
    """One round's. Its counters are the enemies, fallen ones too, since they may rise."""

    rating: int
    enemy_rating: int | None = None
    acts: Acts = "both"
    round: int = 1
    groups: Sequence[str] = ()  # whose new members will join
    unpicked: Sequence[int] = ()  # members of those groups that stay out of it
    strikes: Sequence[Sequence[int]] = ()  # each enemy's id, and the position that it goes for
    pinned: Sequence[int] = ()  # the enemies that a GM has aimed, which stay on their fighter
    dismissed: Sequence[int] = ()  # the companions that a GM has taken out of the fight
    left_out: Sequence[int] = ()  # companions that are down, or lack their player or a place
    dealt_to: int = 0  # the position after which the next round's enemies are dealt

    @property
    def aims(self) -> dict[int, int]:
        return {each[0]: each[1] for each in self.strikes}

    def to_hit(self, enemy: Counter) -> int:
        """The rating of an attack on an enemy."""
        return enemy.rating or self.rating

    def to_be_hit(self, enemy: Counter) -> int:
        """The rating of an enemy's strike."""
        return enemy.attack_rating or self.enemy_rating or self.rating


async def latest_round(tx: Transaction, channel_id: int) -> Round | None:
    """The latest round of the fight that is going on in a channel, if there is one."""
    where = "id = (SELECT round_id FROM fights WHERE channel_id = ?)"
    found = await rounds.select(tx, where, channel_id)
    return next((each for each in found if not each.game_ended), None)


async def set_latest(tx: Transaction, round_: Round) -> None:
    row = {"channel_id": round_.channel_id, "guild_id": round_.guild_id, "round_id": round_.id}
    anew = "ON CONFLICT (channel_id) DO UPDATE SET round_id = excluded.round_id"
    await tx.db.insert("fights", row, then=anew)


async def delete(tx: Transaction, channel_id: int) -> None:
    await tx.db.write("DELETE FROM fights WHERE channel_id = ?", channel_id)


async def companions_of(
    tx: Transaction,
    game_id: int,
    options: FightOptions,
    players: Sequence[Participant],
    room: int,
    absent: Sequence[int] = (),
) -> tuple[list[Participant], list[int]]:
    """The companions that join these players, in `room` places, and the ids of those left out.

    That includes the companions of any `absent` players.
    """
    rows = await tx.db.all(
        f"""SELECT {SHEETS.selected()} FROM characters WHERE player_id IN ? AND companion
              AND +guild_id = (SELECT guild_id FROM games WHERE id = ?) ORDER BY +name_key""",
        *([*absent, *(each.player_id for each in players)], game_id),
    )
    sheets = [each for each in map(SHEETS.read, rows) if each.is_in(game_id)]
    sheets = [each for each in sheets if each.id not in options.dismissed]
    joining: list[Participant] = []
    # Everyone's first companion gets a place before anyone's second.
    for nth, player in product(range(MAX_COMPANIONS), players):
        theirs = [it for it in sheets if it.player_id == player.player_id and not it.is_down]
        if nth < len(theirs) and len(joining) < room:
            pet = replace(player, companion=True, state=State.ANSWERED, post_id=None)
            joining.append(pet.playing(theirs[nth]))
    return joining, [it.id for it in sheets if it.id not in (each.character_id for each in joining)]


async def reinforced(tx: Transaction, last: Round, usable: Sequence[Counter]) -> FightOptions:
    """The next round's options. New members of its groups join, and namesakes of its fallen."""
    options = FightOptions.of(last)
    enemies = await counters.by_ids(tx, options.counter_ids, removed_too=True)
    standing = [each for each in usable if each.id in options.counter_ids and each.stands]
    groups = sorted({*options.groups, *(each.group_name for each in standing)} - {""})
    here = [each for each in usable if each.thread_id in (None, last.channel_id)]
    names = [*groups, *(each.name for each in enemies if each not in standing)]
    new = {each.id for name in names for each in counters.called(name, here)}
    new -= {*options.counter_ids, *options.unpicked}
    busy = new & await fighting_elsewhere(tx, last.guild_id, last.channel_id) if new else set()
    ids = {*options.counter_ids, *(new - busy)}
    return replace(
        options,
        acts="both",
        round=options.round + 1,
        counter_ids=[each.id for each in usable if each.id in ids],
        groups=groups,
        unpicked=[*options.unpicked, *sorted(busy)],
    )


async def fighting_elsewhere(tx: Transaction, guild_id: int, channel_id: int) -> set[int]:
    """The enemies in the fights of other channels, as when a party has split."""
    rows = await tx.db.all(
        """SELECT value FROM fights CROSS JOIN rounds ON rounds.id = round_id,
               json_each(options, '$.counter_ids')
           WHERE fights.guild_id = ? AND fights.channel_id <> ?""",
        *(guild_id, channel_id),
    )
    return {row["value"] for row in rows}


async def next_enemies(tx: Transaction, last: Round) -> list[Counter]:
    """Those that would stand in the next round, if a GM tapped Next round now."""
    kept = await counters.of_game(tx, last.game_id)
    if last.game_id == last.guild_id:  # other tables may share the server's own game
        theirs = last.options.counter_ids
        kept = [each for each in kept if each.parent_id == last.parent_id or each.id in theirs]
    ids = (await reinforced(tx, last, kept)).counter_ids
    return [each for each in kept if each.id in ids and each.stands]


async def can_go_on(tx: Transaction, last: Round) -> bool:
    return bool(await tx.db.one("SELECT 1 FROM fights WHERE round_id = ? AND can_go_on", last.id))


async def review(tx: Transaction, last: Round) -> None:
    """Note whether each side has someone up, and redraw the summary's buttons if that changed."""
    able, absent = await again.next_party(tx, last)
    party_is_up = able or any(each.why == "away" for each in absent)
    sql = "UPDATE fights SET can_go_on = ?2 WHERE round_id = ?1 AND can_go_on <> ?2 RETURNING 1"
    if await tx.db.write(sql, last.id, bool(party_is_up and await next_enemies(tx, last))):
        tx.mark_stale(last.id, kind=last.rules.summary)


async def follow_change(tx: Transaction, change: SheetsOrCountersChanged) -> None:
    """Review the fights that are between rounds, and that these sheets or counters could be in."""
    if not change.totals_only:
        rows = await tx.db.all("SELECT player_id FROM characters WHERE id IN ?", change.ids)
        player_ids = [row["player_id"] for row in rows]
        await review_all(tx, change.game_id, player_ids, whole_game=len(rows) < len(change.ids))


async def review_all(
    tx: Transaction, game_id: int, player_ids: Sequence[int], *, whole_game: bool = False
) -> None:
    """Review these players' fights in a game's server and, with `whole_game`, all of the game's."""
    where = """id IN (SELECT round_id FROM fights
                      WHERE guild_id = (SELECT guild_id FROM games WHERE id = ?1))
        AND +status = 'done' AND (?3 AND +game_id = ?1
          OR EXISTS (SELECT 1 FROM participants WHERE round_id = rounds.id AND +player_id IN ?2)
          OR EXISTS (SELECT 1 FROM sitting_out WHERE round_id = rounds.id AND +player_id IN ?2))"""
    for last in await rounds.select(tx, where, game_id, player_ids, whole_game):
        await review(tx, last)
