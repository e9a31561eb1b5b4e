"""Sending the number pads, and asking which character throws where that is unclear."""

from dataclasses import replace

from bot.characters import roster
from bot.characters.roster import WhichCharacter
from bot.characters.sheet import Character
from bot.core import deliveries, outbox
from bot.core.errors import UserError
from bot.core.messages import MessageKind
from bot.core.transaction import Actor, Transaction
from bot.digits.exchanges import CallTerms
from bot.rounds import opening, stalls
from bot.rounds.model import Participant, Round

NOBODY = 0  # the answer to `WhoThrows` of someone who throws with no character


async def send(tx: Transaction, round_: Round, pad: MessageKind, state: object) -> None:
    """Post its card, drawn from `state`. DM each player a pad, or else ping them on the card."""
    alerted = opening.to_alert(tx, round_, round_.awaited)
    without_dms = await deliveries.refusing_dms(tx, alerted)
    outbox.post_card(tx, MessageKind(round_.kind), round_, pings=without_dms, state=state)
    for player_id in alerted:
        if player_id not in without_dms:
            outbox.post_card(tx, pad, round_, dm=player_id, silent=player_id == round_.caller_id)
    await stalls.check(tx, round_)


class WhoThrows(UserError):
    """Asks which character throws `number`, which is 0 for Random, from this participant."""

    def __init__(
        self, call: Round, participant: Participant, number: int, which: WhichCharacter
    ) -> None:
        super().__init__(which.template, **which.typed)
        self.call, self.participant, self.number, self.which = call, participant, number, which


def taken_by(
    participant: Participant, character: Character | None, terms: CallTerms
) -> Participant:
    """The participant with its character, whose own damage counts in an attack that names none."""
    participant = participant.taken_by(character)
    if terms.defend:
        return participant
    return replace(participant, damage=terms.damage or (character.damage if character else None))


def _terms(round_: Round, participant: Participant) -> CallTerms:
    """A round's terms for one participant, as a call would give them."""
    defends = (
        bool(participant.position)
        if round_.kind == "challenge"
        else round_.terms.get("defend", False)
    )
    return CallTerms(round_.terms["rating"], round_.terms.get("damage"), defends)


async def filled(tx: Transaction, call: Round, participant: Participant) -> Participant:
    """The participant or, if it is empty, the participant with whomever its player has since put in play."""
    if participant.name or not participant.player_id:
        return participant
    playing = await roster.cast(tx, call, [participant.player_id])
    return taken_by(participant, playing.get(participant.player_id), _terms(call, participant))


async def asked(
    tx: Transaction, call: Round, participant: Participant, number: int, chosen_id: int | None
) -> Participant:
    """As `filled`, but ask before points or damage on a sheet go unused. `chosen_id` answers."""
    if participant.name or chosen_id == NOBODY:
        return participant
    actor = _at_the_table(call, participant)
    if chosen_id:
        return taken_by(
            participant, await roster.answer(tx, actor, chosen_id), _terms(call, participant)
        )
    participant = await filled(tx, call, participant)
    sheets = [] if participant.name else await roster.listed(tx, call.guild_id, actor.id)
    if any(each.total_points or each.damage for each in sheets):
        outsider = (await roster.in_play(tx, call, [actor.id])).get(actor.id)
        game = await roster.game_at(tx, call)
        which = WhichCharacter(sheets, outsider=outsider, game=game.name)
        raise WhoThrows(call, participant, number, which)
    return participant


def _at_the_table(call: Round, participant: Participant) -> Actor:
    """A participant's player in the call's place, with no rights, since they may be tapping in a DM."""
    assert participant.player_id
    return Actor(
        id=participant.player_id,
        guild_id=call.guild_id,
        channel_id=call.channel_id,
        parent_id=call.parent_id,
        role_ids=frozenset(),
        manages_server=False,
        manages_channel=False,
        private=call.private,
        game_id=call.game_id,
    )
