"""The post that a roll is for. Only its id is kept, and each player has one roll for each."""

from dataclasses import replace

from bot.core.errors import Mention, UserError
from bot.core.transaction import Actor, Transaction
from bot.rounds import rounds
from bot.rounds.model import Round, call_kinds


async def require_unrolled(
    tx: Transaction, player_id: int, post_id: int, *, or_called: bool = True
) -> None:
    """Refuse a post whose roll stands or is sealed or, with `or_called`, has been asked for."""
    row = await tx.db.one(
        """SELECT number, 0 AS is_called FROM tests
           WHERE post_id = ?1 AND +player_id = ?2 AND NOT void
           UNION ALL SELECT number, 0 FROM participants CROSS JOIN exchanges USING (round_id)
           WHERE post_id = ?1 AND +player_id = ?2 AND NOT void
             AND ?1 IN (attacker_post_id, defender_post_id)
             AND ?2 IN (attacker_player_id, defender_player_id)
           UNION ALL SELECT number, state = 'awaited' FROM participants JOIN rounds ON id = round_id
           WHERE post_id = ?1 AND +player_id = ?2 AND +status = 'open'
             AND iif(state = 'awaited', ?3, kind NOT IN ?4)
           ORDER BY is_called""",
        *(post_id, player_id, or_called, call_kinds()),
    )
    if row and row["is_called"]:
        raise UserError(
            "#{number} already calls on {player} for that post. "
            "There can be another roll once that is cancelled.",
            number=row["number"],
            player=Mention(player_id),
        )
    if row:
        raise UserError(
            "#{number} is already {player}'s roll for that post. "
            "There can be another once that is voided or cancelled.",
            number=row["number"],
            player=Mention(player_id),
        )


async def waiting_on(tx: Transaction, actor: Actor, post_id: int) -> list[Round]:
    """The calls and challenges that a post of the actor's here could answer.

    One that was made for this post is the only one.
    """
    await require_unrolled(tx, actor.id, post_id, or_called=False)
    found = await rounds.awaiting(tx, actor.id, "+channel_id = ?", actor.channel_id)
    waiting = [each for each in found if not each.rules.waits_for_gm]
    return [each for each in waiting if _post_of(each, actor) == post_id] or waiting


def _post_of(round_: Round, actor: Actor) -> int | None:
    participant = round_.participant_of(actor.id)
    return participant.post_id if participant else None


async def attach(tx: Transaction, actor: Actor, post_id: int, round_id: int) -> None:
    """Have the actor's answer to a round be for a post."""
    round_ = await rounds.clicked(tx, round_id, actor.guild_id)
    await require_unrolled(tx, actor.id, post_id, or_called=_post_of(round_, actor) != post_id)
    participant = round_.participant_of(actor.id)
    # In a fight, the link stays with the post that the attack was made for.
    if (
        round_.is_open
        and participant
        and participant.may_answer
        and not (participant.post_id and participant.has_attacked)
    ):
        await rounds.save_participants(tx, round_, [replace(participant, post_id=post_id)])
