"""Starting a fight, calling its next round, and ending it."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace

from bot.characters import roster
from bot.core import pending_forms, text
from bot.core.errors import UserError
from bot.core.messages import MessageKind
from bot.core.transaction import Actor, Person, Transaction
from bot.counters import counters
from bot.counters import editing as counter_editing
from bot.counters.counters import Counter
from bot.counters.editing import CounterChange, Plan
from bot.digits import fight_rounds, fights, throwing
from bot.digits.fight_rounds import RULES
from bot.digits.fights import Acts, FightOptions
from bot.games import contexts, parties, permissions
from bot.games.parties import PartyForm
from bot.i18n import N_
from bot.rounds import again, driver, opening, rounds
from bot.rounds.model import Absentee, Participant, Round, State
from bot.rounds.opening import Deadline
from bot.rules import digits

_NO_ENEMY = N_(
    "No enemy in this fight is standing. `/counter add` brings on another, "
    "which you can then pick in the form."
)


@dataclass(frozen=True)
class FightForm:
    party: PartyForm
    standing: list[Counter]  # to pick the enemies from
    chosen: list[Counter]
    stakes: str | None = None  # None unless it changes a fight that has begun


@dataclass(frozen=True)
class Lineup:
    """What a fight's form says. Each of `group_ids` stands for the whole of its group."""

    party: Sequence[Person]
    enemy_ids: Sequence[int]
    group_ids: Sequence[int]
    acts: Acts
    quiet: bool | None


async def begin(
    tx: Transaction, actor: Actor, terms: FightOptions, stakes: str, deadline: Deadline
) -> FightForm:
    """Check what can be checked before the form, and keep the options until it comes back."""
    stakes = text.within(text.NOTE_LIMIT, "The stakes", stakes)
    standing, game = await _standing(tx, actor), await roster.game_at(tx, actor)
    await opening.require_room(tx, actor)
    await _last_round(tx, actor)
    options = {"terms": asdict(terms), "stakes": stakes, "deadline": deadline}
    party = replace(await parties.form(tx, actor, options), quiet=True)
    busy = await fights.fighting_elsewhere(tx, actor.guild_id, actor.channel_id)
    # One that the table has not heard of may be a surprise, so it is never ticked unasked.
    chosen = [it for it in standing if it.is_at_table(game, actor) and it.id not in busy]
    return FightForm(party, standing, [it for it in chosen if it.damage and not it.left_over])


async def resume(tx: Transaction, actor: Actor, form_id: int) -> FightForm:
    """The form of a fight that began with no enemy, with all that were since added ticked."""
    await pending_forms.read(tx, actor.id, form_id)
    party, standing = await parties.usual(tx, actor), await _standing(tx, actor)
    return FightForm(PartyForm(form_id, party, quiet=True), standing, standing)


async def add_enemies(
    tx: Transaction, actor: Actor, plan: Plan
) -> tuple[CounterChange, bool | None]:
    """Add counters, and say whether they join this channel's fight by themselves, if it has one."""
    added = await counter_editing.add(tx, actor, plan)
    if (last := await fights.latest_round(tx, actor.channel_id)) is None:
        return added, None
    return added, any(each.name in added["names"] for each in await fights.next_enemies(tx, last))


async def start(tx: Transaction, actor: Actor, form_id: int, lineup: Lineup) -> None:
    kept = await pending_forms.take(tx, actor, form_id)
    terms = _picked(FightOptions(**kept["terms"]), lineup, await _standing(tx, actor))
    if last := await _last_round(tx, actor):
        await _finish(tx, last)
    await _open(tx, actor, lineup.party, terms, kept["stakes"], kept["deadline"], lineup.quiet)
    await parties.remember(tx, actor, lineup.party)


async def next_round(tx: Transaction, actor: Actor, call_id: int) -> None:
    usable = await _usable(tx, actor)
    last, party = await again.go_on(tx, actor, call_id)
    terms = await fights.reinforced(tx, last, usable)
    await _open(tx, actor, party, terms, last.note, last.duration, None, last)


async def begin_change(tx: Transaction, actor: Actor, call_id: int) -> FightForm:
    await _require_gm(tx, actor)
    last, party = await again.prepare(tx, actor, call_id)
    if not (standing := await _standing(tx, actor)):
        raise UserError(_NO_ENEMY)
    ids = (await fights.reinforced(tx, last, standing)).counter_ids
    form = PartyForm(last.id, [each.id for each in party], bool(last.quiet))
    return FightForm(form, standing, [each for each in standing if each.id in ids], last.note)


async def change(tx: Transaction, actor: Actor, call_id: int, lineup: Lineup, stakes: str) -> None:
    stakes = text.within(text.NOTE_LIMIT, "The stakes", stakes)
    last, party = await again.go_on(tx, actor, call_id, lineup.party)
    usable = await _usable(tx, actor)
    terms = _picked(await fights.reinforced(tx, last, usable), lineup, usable)
    await _open(tx, actor, party, terms, stakes, last.duration, lineup.quiet, last)


async def end(tx: Transaction, actor: Actor, call_id: int) -> None:
    await _require_gm(tx, actor)
    await _finish(tx, await again.continuable(tx, actor, call_id))


async def _finish(tx: Transaction, last: Round) -> None:
    """End a fight after its last round, and clear away its fallen."""
    await rounds.change(tx, last, is_last=True)
    await fights.delete(tx, last.channel_id)
    tx.mark_stale(last.id, kind=MessageKind.FIGHT_SUMMARY)
    enemies = await counters.by_ids(tx, last.options.counter_ids)
    await counters.remove(tx, [each for each in enemies if not each.stands])
    await tx.db.write("UPDATE counters SET left_over = 1 WHERE id IN ?", last.options.counter_ids)


async def _require_gm(tx: Transaction, actor: Actor) -> None:
    refusal = N_("Only a GM can run a fight. `/digits challenge` starts a duel.")
    permissions.require_gm(await contexts.of(tx, actor), refusal)


async def _usable(tx: Transaction, actor: Actor) -> list[Counter]:
    """The counters that a GM may bring into a fight. Anyone else is refused."""
    await _require_gm(tx, actor)
    return await counters.usable(tx, actor)


async def _standing(tx: Transaction, actor: Actor) -> list[Counter]:
    return [each for each in await _usable(tx, actor) if each.stands]


async def _last_round(tx: Transaction, actor: Actor) -> Round | None:
    """The last round of this channel's fight, if it has one. Refuses while that is open."""
    last = await fights.latest_round(tx, actor.channel_id)
    if last and last.is_open:
        raise UserError(
            "A place has one fight, and round #{number} of this one's is open. "
            "Tap Resolve now or Cancel on its card first.",
            number=last.number,
        )
    return last


def _picked(terms: FightOptions, lineup: Lineup, usable: list[Counter]) -> FightOptions:
    """The terms with a form's enemies. Those that have already fallen stay in the fight."""
    whole = {each.group_name for each in usable if each.id in lineup.group_ids} - {""}
    enemies = [
        each
        for each in usable
        if each.id in (*lineup.enemy_ids, *lineup.group_ids)
        or each.group_name in whole
        or (each.id in terms.counter_ids and not each.stands)
    ]
    groups = sorted({each.group_name for each in enemies if each.stands} - {""})
    return replace(
        terms,
        acts=lineup.acts,
        counter_ids=[each.id for each in enemies],
        groups=groups,
        unpicked=[it.id for it in usable if it.group_name in groups and it not in enemies],
    )


async def _open(
    tx: Transaction,
    actor: Actor,
    party: Sequence[Person],
    terms: FightOptions,
    stakes: str,
    deadline: Deadline,
    quiet: bool | None,
    after: Round | None = None,
) -> None:
    enemies = await counters.by_ids(tx, terms.counter_ids)
    standing = [each for each in enemies if each.stands]
    if not standing:
        raise UserError(_NO_ENEMY)
    players, down = await _participants(tx, actor, party)
    game, room = await roster.game_at(tx, actor), fights.MAX_FIGHTERS - len(players)
    before: list[Participant | Absentee] = (
        [*after.participants, *after.sitting_out] if after else []
    )
    absent = [each.player_id or 0 for each in (*down, *before)]
    pets, left_out = await fights.companions_of(tx, game.id, terms, players, room, absent)
    participants = [
        _with_last_target(replace(each, position=at), standing, after)
        for at, each in enumerate([*players, *pets])
    ]
    terms = _dealt(replace(terms, left_out=left_out), standing, participants, after)
    if terms.acts == "enemies":
        participants = [_defending(each, terms) for each in participants]
    fields = {"note": stakes, "deadline": deadline, "sitting_out": down}
    made = await driver.open_call(
        tx, actor, RULES, participants, terms, after=after, quiet=quiet, **fields
    )
    await fights.set_latest(tx, made)
    await counters.make_known(tx, actor, standing)
    await opening.post_cards(tx, made, await fight_rounds.read(tx, made.id))
    if not made.awaited:  # only the enemies act, and only against companions
        await driver.advance(tx, made)


async def _participants(
    tx: Transaction, actor: Actor, party: Sequence[Person]
) -> tuple[list[Participant], tuple[Absentee, ...]]:
    """Those of a party who fight, and those who are down."""
    called = await driver.participants_for(tx, actor, party)
    down = [Absentee(each.player_id or 0, each.nickname, "down") for each in called if each.is_down]
    if len(down) == len(party):
        raise UserError("Everyone picked is down. `/digits points` heals them, or pick others.")
    return [each for each in called if not each.is_down], tuple(sorted(down))


def _with_last_target(
    fighter: Participant, standing: list[Counter], last: Round | None
) -> Participant:
    was = last.participant_of(fighter.player_id or 0) if last and not fighter.companion else None
    target = next((each for each in standing if was and each.id == was.foe_id), None)
    return throwing.facing(fighter, target) if target else fighter


def _who(fighter: Participant) -> tuple[int, int]:
    """The same in each round, though a form or an absence can change the positions."""
    return fighter.player_id or 0, (fighter.character_id or 0) if fighter.companion else 0


def _dealt(
    terms: FightOptions, standing: list[Counter], fighters: list[Participant], last: Round | None
) -> FightOptions:
    """Give each enemy a fighter to go for, going on from where the last round stopped.

    One that a GM has aimed stays on its fighter, as long as they are in the round.
    """
    ring, positions = sorted(fighters, key=_who), {_who(each): each.position for each in fighters}
    first, pinned = ring.index(fighters[0]), {}
    if last:
        first = sum(_who(each) <= _who(last.participants[terms.dealt_to]) for each in ring)
        aimed = {id_: _who(last.participants[at]) for id_, at in terms.aims.items()}
        kept = (each.id for each in standing if each.id in terms.pinned)
        pinned = {id_: positions[aimed[id_]] for id_ in kept if aimed.get(id_) in positions}
    free = [] if terms.acts == "party" else [each.id for each in standing if each.id not in pinned]
    aims = [ring[at].position for at in digits.deal(len(free), len(ring), first)]
    strikes = [list(each) for each in (*pinned.items(), *zip(free, aims, strict=True))]
    dealt_to = aims[-1] if aims else ring[first - 1].position
    return replace(terms, strikes=strikes, pinned=list(pinned), dealt_to=dealt_to)


def _defending(fighter: Participant, terms: FightOptions) -> Participant:
    is_faced = fighter.companion or fighter.position in terms.aims.values()
    return replace(fighter, has_attacked=True, state=fighter.state if is_faced else State.SPARED)
