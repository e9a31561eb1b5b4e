"""A sealed throw: a player throws as they post, and a GM then rates it without seeing it.

Its first two participants are the attacker and the defender. Any others are the GMs that it awaits.
"""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace

from bot.characters import roster
from bot.core import outbox, pending_forms, text
from bot.core.errors import UserError
from bot.core.messages import MessageKind
from bot.core.transaction import Actor, Transaction
from bot.counters import counters
from bot.counters.counters import Counter
from bot.digits import challenges, exchanges, fights, throwing
from bot.digits.exchanges import Exchange
from bot.games import contexts, members, permissions, servers
from bot.games.games import Game, Located
from bot.rounds import away, driver, opening, posts, rounds
from bot.rounds.model import Options, Participant, Round, State, Status
from bot.rules import digits

MAX_WAITING = 3

_CALLS_SEARCHED = 100


@dataclass(frozen=True)
class ThrowOptions:
    """What a throw is for."""

    stakes: str = ""
    npc: str = ""
    defend: bool = False
    post_id: int | None = None
    character_id: int = 0  # who throws, if a post's name or the player has said


@dataclass(frozen=True)
class SealedOptions(Options):
    is_check: bool
    call_id: int | None = None  # the round of a fight in which it takes the place of an attack
    call_number: int | None = None
    position: int | None = None  # its thrower's there


class SealedRules(challenges.ChallengeRules):
    card, pad = MessageKind.SEALED_THROW, None
    options = SealedOptions
    noun, command = "throw", "/digits throw"
    waits_for_gm = outlasts_answers = True

    async def resolve(self, tx: Transaction, round_: Round) -> None:
        raise UserError("#{number} needs a GM's rating. Tap one on its card.", number=round_.number)

    async def finish(self, tx: Transaction, round_: Round) -> None:
        """Even if it waits on no GM by name, any GM can still rate it."""
        await rounds.redraw(tx, round_)

    async def changed_participants(self, tx: Transaction, round_: Round) -> list[Participant]:
        """Let off GMs who have stepped down. If only absent ones are left, wait on others."""
        game = await roster.game_at(tx, round_)
        gone = [each for each in round_.awaited if each.player_id in game.gone]
        gone = [replace(each, state=State.EXCUSED) for each in gone]
        if any(game.is_present(each.player_id) for each in round_.awaited):
            return gone
        others = outbox.people(game.present_gms, but=round_.player_ids)
        others = await members.reachable(tx, round_, others)
        others = others or await _another_gm(tx, game, round_, but=round_.player_ids)
        return gone + await _as_raters(tx, round_.guild_id, others, len(round_.participants))

    def fallen_attacker(self, round_: Round, standing_ids: Sequence[int]) -> Participant | None:
        is_check = SealedOptions.of(round_).is_check
        return None if is_check else super().fallen_attacker(round_, standing_ids)

    async def after_cancel(self, tx: Transaction, round_: Round) -> None:
        """Give back the attack whose place it took, if that round is still open."""
        options = SealedOptions.of(round_)
        if (fight := await rounds.by_id(tx, options.call_id)) is None:
            return
        fighter = fight.participants[options.position or 0]
        is_in = fight.is_open and fighter in fight.at_stake
        if is_in and (again := fight.rules.after_void(fighter, was_defence=False)):
            tx.mark_stale(fight.id, dm=fighter.player_id)
            await driver.advance(tx, fight, [again])
        else:
            await _unseal(tx, options)


RULES = SealedRules()


async def _unseal(tx: Transaction, options: SealedOptions) -> None:
    """Have a fight's round stop saying "sealed", once the throw is rated or cancelled."""
    if fight := await rounds.by_id(tx, options.call_id):
        fighter = replace(fight.participants[options.position or 0], action="attack")
        await rounds.save_participants(tx, fight, [fighter])
        tx.mark_stale(fight.id, dm=fighter.player_id)


@dataclass(frozen=True)
class Sealed:
    """A throw as its card shows it, with the counter that it is against."""

    throw: Round
    foe: Counter | None


@dataclass(frozen=True)
class Begun:
    """A throw that has yet to be made. With a `question`, that comes before its pad."""

    form_id: int
    post_id: int
    question: roster.WhichCharacter | None = None


async def begin(tx: Transaction, actor: Actor, options: ThrowOptions) -> Begun:
    """Check all that can be checked before the pad, and keep what the throw is for."""
    options = replace(
        options,
        stakes=text.within(text.NOTE_LIMIT, "The stakes", options.stakes),
        npc=text.within(text.NAME_LIMIT, "An NPC's name", options.npc),
    )
    question = None
    try:
        await _sides(tx, actor, options)
    except roster.WhichCharacter as asked:
        question = asked
    game = await roster.game_at(tx, actor)
    form_id = await pending_forms.keep(tx, actor, asdict(options), game_id=game.id)
    return Begun(form_id, options.post_id or 0, question)


async def begin_as(tx: Transaction, actor: Actor, form_id: int, character_id: int) -> Begun:
    """Go on with the answer to "Which character?"."""
    options = ThrowOptions(**await pending_forms.take(tx, actor, form_id))
    return await begin(tx, actor, replace(options, character_id=character_id))


async def throw(
    tx: Transaction, actor: Actor, form_id: int, number: int | None, owner_id: int | None
) -> Participant:
    """Seal `number`, or one at random, and post the card. Returns the thrower's participant.

    `owner_id` is the server's owner, who is pinged if no GM is known.
    """
    options = ThrowOptions(**await pending_forms.take(tx, actor, form_id))
    player, foe = await _sides(tx, actor, options)
    player = throwing.in_secret(tx, player, number)
    gms = await _raters(tx, actor, owner_id)
    sides = (foe, player) if options.defend else (player, foe)
    stored = SealedOptions(is_check=not options.npc, hidden=foe.hidden)
    fight = None if options.defend else await fights.latest_round(tx, actor.channel_id)
    due = [each for each in fight.awaited if not each.has_attacked] if fight else []
    own = (each for each in due if each.character_id in (None, player.character_id))
    fighter = next((each for each in own if each.player_id == actor.id), None)
    if fight and fighter:
        at = fighter.position
        stored = replace(stored, call_id=fight.id, call_number=fight.number, position=at)
    made = await opening.start(
        tx, actor, RULES, [*sides, *gms], stored, note=options.stakes, deadline=None, by_gm=False
    )
    pings = opening.to_alert(tx, made, asked(made))
    outbox.post_card(tx, MessageKind.SEALED_THROW, made, pings=pings)
    if pings and not made.awaited:
        await tx.db.update("games", made.game_id, owner_told=True)
    await away.come_back(tx, await roster.game_at(tx, actor), actor.id)
    if fight and fighter:
        tx.mark_stale(fight.id, dm=actor.id)
        if foe.counter_id in fight.options.counter_ids:
            fighter = replace(fighter, foe_id=foe.counter_id, foe=foe.name)
        fighter = replace(fighter, action="sealed", has_attacked=True, held=None, away=False)
        await driver.advance(tx, fight, [fighter])
    return player


async def _sides(
    tx: Transaction, actor: Actor, options: ThrowOptions
) -> tuple[Participant, Participant]:
    """The thrower's side and the bot's, if they may throw now."""
    await opening.require_room(tx, actor)
    await _require_room(tx, actor)
    if options.post_id:
        await posts.require_unrolled(tx, actor.id, options.post_id)
    participant = Participant(position=0, player_id=None, state=State.ANSWERED)
    nickname = actor.nickname_of(actor.id)
    player = replace(participant, player_id=actor.id, nickname=nickname, post_id=options.post_id)
    if options.npc:
        counters.refuse_misspelt(options.npc, await counters.usable(tx, actor))
        participant = await challenges.as_npc(tx, actor, participant, options.npc)
    character = (await roster.playing_in_game(tx, actor, [actor.id])).get(actor.id)
    if options.character_id:
        character = await roster.answer(tx, actor, options.character_id)
    sheets = [] if character else await roster.playable(tx, actor.guild_id, actor.id)
    if any(each.total_points or each.damage for each in sheets):
        character = await roster.own(tx, actor, None)  # which asks, since it is not clear
        await roster.require_in_game(tx, actor, character)
    if character and character.is_down and options.npc and not options.defend:
        raise throwing.IsDown(character.name)
    return player.playing(character), replace(participant, damage=None)


async def _require_room(tx: Transaction, actor: Actor) -> None:
    waiting = await tx.db.count(
        """SELECT count(*) FROM rounds WHERE caller_id = ? AND guild_id = ? AND status = 'open'
             AND +kind = ? AND +game_id = ?""",
        *(actor.id, actor.guild_id, RULES.card, (await roster.game_at(tx, actor)).id),
    )
    if waiting >= MAX_WAITING:
        raise UserError(
            "You already have {most} throws waiting for a rating in this game, which is the limit. "
            "`/waiting` lists them, and can cancel one.",
            most=MAX_WAITING,
        )


async def read(tx: Transaction, round_id: int | None) -> Sealed | Exchange | None:
    """A throw while it waits or if it was cancelled, and its exchange once it is rated."""
    if (made := await rounds.by_id(tx, round_id)) is None:
        return None
    if not made.is_open:
        return await exchanges.by_id(tx, made.id) or Sealed(made, None)
    foes = await counters.by_ids(tx, [each.counter_id for each in made.participants])
    return Sealed(made, next(iter(foes), None))


async def rate(tx: Transaction, actor: Actor, round_id: int, rating: int) -> None:
    """Set the rating, throw for the bot, and make the card the reveal."""
    made = await rounds.clicked(tx, round_id, actor.guild_id)
    await _require_rater(tx, actor, made)
    (bot,) = (each for each in made.at_stake if not each.player_id)
    foe = await _foe(tx, actor, bot)
    if foe:
        bot = replace(bot, name=foe.name, counter_id=foe.id, hidden=foe.hidden)
    bot = replace(bot, throw=tx.roll(digits.RING))
    attacker, defender = (each if each.player_id else bot for each in made.at_stake)
    damage = (foe.damage if foe else 0) if attacker is bot else attacker.own_damage
    await tx.db.write("DELETE FROM participants WHERE round_id = ? AND position > 1", made.id)
    tx.clear_cache()
    made = await rounds.save_participants(tx, replace(made, participants=()), [attacker, defender])
    made = await rounds.end(
        tx, made, Status.DONE, by_gm=True, caller_id=actor.id, note_by=made.caller_id
    )
    options = SealedOptions.of(made)
    await _unseal(tx, options)
    exchange = await exchanges.record(
        tx,
        made,
        attacker,
        defender,
        rating=rating,
        damage=0 if options.is_check else damage or 0,
        is_check=options.is_check,
        was_sealed=True,
        call_id=options.call_id,
        position=options.position,
        hidden=made.is_against_hidden,
    )
    if not await outbox.first_card(tx, made.id):  # Discord refused it, so it was rated in /waiting
        outbox.post_card(tx, MessageKind.REVEAL, exchange, pings=[made.note_by])
    await contexts.note_names(tx, actor)
    await servers.note_gm(tx, await contexts.of(tx, actor))


async def _foe(tx: Transaction, gm: Actor, participant: Participant) -> Counter | None:
    """The counter of the bot's side, which may have been renamed, or only now added."""
    found = await counters.by_ids(tx, [participant.counter_id])
    if not found and participant.name:
        usable = await counters.usable(tx, gm)
        found = [each for each in usable if text.key(each.name) == text.key(participant.name)][:1]
        await counters.make_known(tx, gm, found)
    return next(iter(found), None)


async def _require_rater(tx: Transaction, actor: Actor, made: Round) -> None:
    if made.status in (Status.DONE, Status.VOID):
        raise UserError(
            "#{number} has already been rated. Its card has the result.", number=made.number
        )
    made.require_open()
    context = await contexts.of(tx, actor)
    if actor.id == made.caller_id:
        raise UserError("Nobody rates their own throw. Wait for a GM, or Cancel it.")
    if not permissions.is_gm_of(context, made):
        raise permissions.only_a_gm(context, "Only a GM can rate a throw. Leave it to one.")


async def _raters(tx: Transaction, actor: Actor, owner_id: int | None) -> list[Participant]:
    """The GM who last called here, else the named game's, else another, else the server's owner."""
    game = await roster.game_at(tx, actor)
    latest = await tx.db.all(
        """SELECT caller_id, game_id FROM rounds WHERE channel_id = ? AND by_gm
           ORDER BY number DESC LIMIT 1""",
        actor.channel_id,
    )
    callers = [row["caller_id"] for row in latest if row["game_id"] == game.id]
    gm_ids = [each for each in callers if each != actor.id and game.is_present(each)]
    if not gm_ids and game.is_named:
        gm_ids = outbox.people(game.present_gms or game.gm_ids, but=[actor.id])
        gm_ids = await members.reachable(tx, actor, gm_ids)
    if gm_ids := gm_ids or await _another_gm(tx, game, actor, but=[actor.id]):
        return await _as_raters(tx, actor.guild_id, gm_ids)
    if actor.private or game.owner_told or owner_id == actor.id or not game.is_present(owner_id):
        return []
    # The owner may have no part in the game, so they are not awaited, and get no reminder.
    return [Participant(position=0, player_id=owner_id, state=State.SPARED)]


def asked(made: Round) -> list[Participant]:
    """The GMs that it waits on, or else the server's owner, if they were pinged."""
    return made.awaited or [each for each in made.participants if each.state is State.SPARED]


async def _another_gm(
    tx: Transaction, game: Game, place: Located, *, but: Sequence[int]
) -> list[int]:
    """At most one GM who has acted in the game or was added to it: its latest caller first."""
    calls = await tx.db.all(
        """SELECT caller_id, parent_id, number FROM rounds
           WHERE game_id = ?1 AND status = 'open' AND +by_gm
           UNION ALL SELECT caller_id, parent_id, number FROM rounds
           WHERE game_id = ?1 AND status <> 'open' AND +by_gm
           ORDER BY number DESC LIMIT ?2""",
        *(game.id, _CALLS_SEARCHED),
    )
    of_whole_game = (*game.acting_gms, *game.gm_ids)
    here = [row["caller_id"] for row in calls if row["parent_id"] == place.parent_id]
    # Any other caller may be the moderator of another channel, who is no GM in this one.
    elsewhere = [row["caller_id"] for row in calls if row["caller_id"] in of_whole_game]
    known = outbox.people([*here, *elsewhere, *of_whole_game], but=but)
    return (await members.reachable(tx, place, list(filter(game.is_present, known))))[:1]


async def _as_raters(
    tx: Transaction, guild_id: int, gm_ids: Sequence[int], first: int = 0
) -> list[Participant]:
    known = await contexts.names_of(tx, guild_id, gm_ids)
    return [
        Participant(position=at, player_id=each, nickname=known.get(each, ""))
        for at, each in enumerate(gm_ids, first)
    ]
