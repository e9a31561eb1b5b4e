"""A challenge between two sides: opening it, throwing in it, and revealing it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from bot.characters import roster
from bot.core import outbox, text
from bot.core.errors import UserError
from bot.core.messages import MessageKind
from bot.core.transaction import FORGOTTEN, Actor, Transaction
from bot.counters import counters
from bot.digits import exchanges, throwing
from bot.digits.exchanges import Exchange
from bot.games import contexts, games, permissions
from bot.i18n import N_
from bot.rounds import driver, opening, rounds
from bot.rounds.again import continuable
from bot.rounds.model import Options, Participant, Round, RoundRules, State, Status
from bot.rounds.opening import Deadline
from bot.rules import digits


@dataclass(frozen=True)
class ChallengeOptions(Options):
    rating: int
    damage: int | None
    swapped: bool = False  # whether its sides are the other way round from the first duel's


class ChallengeRules(RoundRules):
    """Its participants are the attacker and then the defender."""

    card = MessageKind.CHALLENGE
    pad: MessageKind | None = MessageKind.PAD
    options: type[Options] = ChallengeOptions
    noun, command = "challenge", "/digits challenge"

    async def resolve(self, tx: Transaction, round_: Round) -> None:
        await driver.advance(tx, round_, [*map(throwing.unanswered, round_.awaited)])

    async def finish(self, tx: Transaction, round_: Round) -> None:
        """Throw at random for the bot and for anyone absent, and reveal both throws."""
        unthrown = (each for each in round_.participants if not each.throw)
        thrown = [replace(each, throw=tx.roll(digits.RING)) for each in unthrown]
        duel = await rounds.end(tx, await rounds.save_participants(tx, round_, thrown), Status.DONE)
        rating, hidden = ChallengeOptions.of(duel).rating, duel.is_against_hidden
        made = await exchanges.record(
            tx, duel, *duel.participants, rating=rating, damage=damage_of(duel), hidden=hidden
        )
        callers = (await games.by_id(tx, duel.game_id)).on_behalf_of(duel.caller_id)
        pings = [*opening.to_alert(tx, duel, duel.participants), *callers]
        outbox.post_card(tx, MessageKind.REVEAL, made, pings=pings)

    def at_stake(self, round_: Round) -> Sequence[Participant]:
        return round_.participants[:2]

    def needs(self, round_: Round, player_id: int) -> bool:
        return any(each.player_id == player_id for each in round_.at_stake)

    def fallen_attacker(self, round_: Round, standing_ids: Sequence[int]) -> Participant | None:
        attacker = round_.participants[0]
        has_fallen = attacker.counter_id and attacker.counter_id not in standing_ids
        return attacker if has_fallen or attacker.is_down else None

    def stale_pads(self, round_: Round, changed_ids: Sequence[int]) -> Sequence[Participant]:
        return round_.participants


RULES = ChallengeRules()


def damage_of(duel: Round) -> int:
    """What a win deals, before any doubling. 0 if nobody said."""
    attacker = duel.participants[0]
    return attacker.damage or ChallengeOptions.of(duel).damage or attacker.own_damage


async def start(
    tx: Transaction,
    actor: Actor,
    sides: tuple[int | None, int | None],
    options: ChallengeOptions,
    npc: str,
    stakes: str,
    deadline: Deadline,
) -> None:
    """`sides` is the attacker, then the defender. None is the bot."""
    if sides[0] == sides[1]:
        raise UserError("Nobody can play both sides. Choose a different attacker or defender.")
    npc = text.within(text.NAME_LIMIT, "An NPC's name", npc)
    stakes = text.within(text.NOTE_LIMIT, "The stakes", stakes)
    npc_side = None if None in sides else actor.id
    if npc and npc_side not in sides:
        raise UserError("`npc` names my side or yours, and neither of us is in this. Leave it out.")
    participants = await _participants(tx, actor, sides, npc, npc_side)
    strikes_npc = npc and npc_side == sides[1] and (options.damage or participants[0].damage)
    if npc and permissions.is_gm(await contexts.of(tx, actor)):
        usable = await counters.usable(tx, actor)
        if strikes_npc:
            counters.refuse_unknown(npc, usable)
        elif not options.damage or "," in npc:  # a list is never just a name
            counters.refuse_misspelt(npc, usable)
    await _open(tx, actor, participants, options, stakes, deadline)


async def _participants(
    tx: Transaction, actor: Actor, sides: Sequence[int | None], npc: str, npc_side: int | None
) -> list[Participant]:
    """Each side as the NPC, its player's character, or just its player."""
    context = await contexts.of(tx, actor)
    playing = await roster.playing_in_game(tx, actor, filter(None, sides))
    participants = []
    for player_id in sides:
        side = Participant(position=0, player_id=player_id, nickname=actor.nickname_of(player_id))
        character = playing.get(player_id or 0)
        if npc and player_id == npc_side:
            side = await as_npc(tx, actor, side, npc)
        elif character and not permissions.merely_keeps(context, character):
            side = replace(side.playing(character), damage=character.damage)
        participants.append(side)
    return participants


async def as_npc(tx: Transaction, actor: Actor, participant: Participant, name: str) -> Participant:
    """Make a side an NPC: the counter of that name, if there is one."""
    found = counters.called(name, await counters.usable(tx, actor))
    if not found:
        return replace(participant, name=name)
    counter = next((each for each in found if each.stands), found[0])
    if text.key(counter.name) != text.key(name):
        raise UserError(
            "{name} is a group. Name one of it, such as {one}, or use `/digits call`.",
            name=counter.group_name,
            one=counter.name,
        )
    if not counter.stands:
        raise UserError("{name} is down. `/counter change` can raise it.", name=counter.name)
    await counters.make_known(tx, actor, [counter])
    damage = counter.damage_for(await contexts.of(tx, actor))
    return replace(
        participant, name=counter.name, counter_id=counter.id, hidden=counter.hidden, damage=damage
    )


async def again(tx: Transaction, actor: Actor, challenge_id: int, *, swap: bool) -> None:
    """A new challenge with the same characters, rating and stakes."""
    last = await continuable(tx, actor, challenge_id)
    participants = [await _once_more(tx, actor, each) for each in last.participants]
    options = replace(ChallengeOptions.of(last), swapped=ChallengeOptions.of(last).swapped != swap)
    sides = participants[::-1] if swap else participants
    await _open(tx, actor, sides, options, last.note, last.duration, last)


async def _once_more(tx: Transaction, actor: Actor, last: Participant) -> Participant:
    """A side as it was, with its character's or counter's present name and damage."""
    game = await roster.game_at(tx, actor)
    if last.player_id == FORGOTTEN or (last.player_id in game.gone and last.player_id != actor.id):
        raise UserError("One of its players has left. Start afresh with `/digits challenge`.")
    side = Participant(position=0, player_id=last.player_id, nickname=last.nickname, name=last.name)
    if last.character_id:
        sheet = await roster.by_id(tx, last.character_id)
        if sheet and sheet.player_id == last.player_id and roster.may_act_in(game, sheet):
            if sheet.is_down:
                raise throwing.IsDown(sheet.name)
            return replace(side.playing(sheet), damage=sheet.damage)
    elif not last.counter_id or counters.called(last.name, await counters.usable(tx, actor)):
        return await as_npc(tx, actor, side, last.name) if last.name else side
    raise UserError(
        "{name} is deleted, has changed hands or has left. Start afresh with `/digits challenge`.",
        name=last.name,
    )


async def _open(
    tx: Transaction,
    actor: Actor,
    sides: list[Participant],
    options: ChallengeOptions,
    stakes: str,
    deadline: Deadline,
    after: Round | None = None,
) -> None:
    """`sides` is the attacker, then the defender, each with its own damage."""
    attacker, defender = sides
    if attacker.is_down:
        raise throwing.IsDown(attacker.name)
    own, typed = attacker.damage, options.damage
    attacker = replace(attacker, damage=(own or typed) if options.swapped else (typed or own))
    # The bot is always ready. It throws at the reveal: one secret fewer to keep.
    sides = [
        each if each.player_id else replace(each, state=State.ANSWERED)
        for each in (attacker, replace(defender, damage=None))
    ]
    options = replace(options, hidden=attacker.hidden or defender.hidden)
    duel = await opening.start(
        tx, actor, RULES, sides, options, note=stakes, deadline=deadline, after=after
    )
    await opening.post_cards(tx, duel, Duel(duel, None))


@dataclass(frozen=True)
class Duel:
    """A challenge, and its exchange once that is revealed."""

    challenge: Round
    exchange: Exchange | None


@dataclass(frozen=True)
class Thrown:
    challenge: Round
    throw: int | None
    repeated: bool


async def read(tx: Transaction, round_id: int | None) -> Duel | None:
    if (found := await rounds.by_id(tx, round_id)) is None:
        return None
    return Duel(found, None if found.is_open else await exchanges.by_id(tx, found.id))


async def throw(
    tx: Transaction, player_id: int, guild_id: int | None, challenge_id: int, tap: throwing.Tap
) -> Thrown:
    """`guild_id` is None for a throw on the DM's pad."""
    challenge = await rounds.clicked(tx, challenge_id, guild_id)
    if (thrower := challenge.participant_of(player_id)) is None:
        said = N_("You're not in #{number}. Start your own with `/digits challenge`.")
        raise UserError(said, number=challenge.number)
    challenge.require_open()
    if thrower.state is State.ANSWERED:
        return Thrown(challenge, thrower.throw, repeated=True)
    await rounds.note_nickname(tx, challenge, thrower)
    if await _may_have_a_sheet(tx, challenge, thrower):
        thrower = await throwing.choose_character(tx, challenge, thrower, tap)
        if thrower.is_down and not thrower.position:
            raise throwing.IsDown(thrower.name)
    thrower = throwing.in_secret(tx, thrower, tap.number)
    return Thrown(await driver.advance(tx, challenge, [thrower]), thrower.throw, repeated=False)


async def _may_have_a_sheet(tx: Transaction, challenge: Round, participant: Participant) -> bool:
    """Whether a side has no character only because none was clear. A GM's own needs none."""
    if participant.name or not challenge.by_gm or participant.player_id == challenge.caller_id:
        return False
    return participant.player_id not in (await games.by_id(tx, challenge.game_id)).gm_ids
