"""The post that a roll is for. Only its id is kept, and each player has one roll for each."""

from dataclasses import replace

from bot.characters import roster
from bot.characters.sheet import Character
from bot.core.errors import Mention, UserError
from bot.core.transaction import Actor, Transaction
from bot.db.sql import Row
from bot.rounds import rounds
from bot.rounds.model import Participant, Round, call_kinds


async def roll_for(tx: Transaction, player_id: int, post_id: int, *, or_called: bool) -> Row | None:
    """A post's roll that stands or is sealed or, with `or_called`, has been asked for."""
    return await tx.db.one(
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


async def require_unrolled(
    tx: Transaction, player_id: int, post_id: int, *, or_called: bool = True
) -> None:
    if row := await roll_for(tx, player_id, post_id, or_called=or_called):
        raise UserError(
            "#{number} already calls on {player} for that post. "
            "There can be another roll once that is cancelled."
            if row["is_called"]
            else "#{number} is already {player}'s roll for that post. "
            "There can be another once that is voided or cancelled.",
            number=row["number"],
            player=Mention(player_id),
        )


def called_on(round_: Round, player_id: int | None = None) -> int | None:
    """The post that a call on one player is for, however they answer it. It binds nobody added."""
    first, is_for_post = round_.participants[0], round_.rules.summary and round_.options.on_post
    return first.post_id if is_for_post and player_id in (None, first.player_id) else None


def fixed_in(round_: Round, player_id: int) -> Participant | None:
    """A player's participant, if the round has to stay with its character."""
    own = round_.participant_of(player_id)
    is_fixed = own and (round_.rules.fixes_characters or own.character_id == own.called_as)
    return own if own and own.character_id and is_fixed else None


async def waiting_on(
    tx: Transaction, actor: Actor, post_id: int, character: Character | None
) -> list[Round]:
    """The calls and challenges that a post of the actor's here could answer.

    One that was made for this post is the only one. If the post is a character's, one that has to
    stay with another character is left out.
    """
    await require_unrolled(tx, actor.id, post_id, or_called=False)
    for_this, others = [], []
    for each in await rounds.awaiting(tx, actor.id, "+channel_id = ?", actor.channel_id):
        own = each.participant_of(actor.id)
        if own is None or each.rules.waits_for_gm or (character and character.companion):
            continue
        if own.post_id == post_id:
            for_this.append(each)
        elif not (character and fixed_in(each, actor.id)) or own.character_id == character.id:
            others.append(each)
    return for_this or others


async def attach(
    tx: Transaction, actor: Actor, post_id: int, round_id: int, character_id: int
) -> None:
    """Have the actor's answer to a round be for a post, and by its character if it has one."""
    round_ = await rounds.clicked(tx, round_id, actor.guild_id)
    own = round_.participant_of(actor.id)
    await require_unrolled(tx, actor.id, post_id, or_called=not own or own.post_id != post_id)
    if not (round_.is_open and own and own.may_answer):
        return  # the answer that follows says why not
    # In a fight, the link stays with the post that the attack was made for.
    if not (called_on(round_, actor.id) or (own.post_id and own.has_attacked)):
        await rounds.save_participants(tx, round_, [replace(own, post_id=post_id)])
    if character_id:
        await roster.answer(tx, actor, character_id)
