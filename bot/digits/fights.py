"""Starting a fight, calling its next round, and ending it."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace

from bot.characters import roster
from bot.core import pending_forms, text
from bot.core.errors import UserError
from bot.core.events import CountersChanged
from bot.core.messages import MessageKind
from bot.core.transaction import Actor, Person, Transaction
from bot.counters import counters
from bot.counters.counters import Counter
from bot.digits import pads
from bot.digits.fight_rounds import Acts, FightRound, FightTerms, judge, unfollowed
from bot.games import contexts, parties, permissions
from bot.games.parties import PartyForm
from bot.i18n import N_
from bot.rounds import driver, opening, rounds
from bot.rounds.model import Absentee, Participant, Round, State
from bot.rounds.opening import Deadline
from bot.rules import digits

_COMMAND = "/digits fight"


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
    tx: Transaction, actor: Actor, terms: FightTerms, stakes: str, deadline: Deadline
) -> FightForm:
    """Check what can be checked before the form, and keep the options until it comes back."""
    stakes = text.within(text.NOTE_LIMIT, "The stakes", stakes)
    standing, game = await _standing(tx, actor), await roster.game_at(tx, actor)
    await opening.require_room(tx, actor)
    await _last_rounds(tx, actor)
    options = {"terms": asdict(terms), "stakes": stakes, "deadline": deadline}
    party = replace(await parties.form(tx, actor, options), quiet=True)
    busy = await _fighting_elsewhere(tx, game.id, actor.channel_id)
    # One that the table has not heard of may be a surprise, so it is never chosen unasked.
    chosen = [it for it in standing if it.is_at_table(game, actor) and it.id not in busy]
    return FightForm(party, standing, chosen)


async def start(tx: Transaction, actor: Actor, form_id: int, lineup: Lineup) -> None:
    kept = await pending_forms.take(tx, actor, form_id)
    terms = _picked(FightTerms(**kept["terms"]), lineup, await _standing(tx, actor))
    for last in await _last_rounds(tx, actor):
        await _finish(tx, last)
    await _open(tx, actor, lineup.party, terms, kept["stakes"], kept["deadline"], lineup.quiet)
    await parties.remember(tx, actor, lineup.party)


async def next_round(tx: Transaction, actor: Actor, call_id: int) -> None:
    usable = await _usable(tx, actor)
    last, party = await driver.go_again(tx, actor, call_id, MessageKind.FIGHT_SUMMARY, _COMMAND)
    terms = await _reinforced(tx, last, usable)
    await _open(tx, actor, party, terms, last.note, last.duration, None, last)


async def begin_change(tx: Transaction, actor: Actor, call_id: int) -> FightForm:
    await _require_gm(tx, actor)
    last, party = await driver.to_change(tx, actor, call_id, _COMMAND)
    standing = await _standing(tx, actor)
    ids = (await _reinforced(tx, last, standing)).counter_ids
    form = PartyForm(last.id, [each.id for each in party], bool(last.quiet))
    return FightForm(form, standing, [each for each in standing if each.id in ids], last.note)


async def change(tx: Transaction, actor: Actor, call_id: int, lineup: Lineup, stakes: str) -> None:
    stakes = text.within(text.NOTE_LIMIT, "The stakes", stakes)
    last, party = await driver.go_again(
        tx, actor, call_id, MessageKind.FIGHT_SUMMARY, _COMMAND, lineup.party
    )
    usable = await _usable(tx, actor)
    terms = _picked(await _reinforced(tx, last, usable), lineup, usable)
    await _open(tx, actor, party, terms, stakes, last.duration, lineup.quiet, last)


async def end(tx: Transaction, actor: Actor, call_id: int) -> None:
    last = await rounds.clicked(tx, call_id, actor.guild_id)
    await _require_gm(tx, actor)
    await opening.require_may_continue(tx, actor, last, _COMMAND)
    await _finish(tx, last)


async def _finish(tx: Transaction, last: Round) -> None:
    await rounds.change(tx, await judge(tx, last), next_id=last.id)
    tx.mark_stale(last.id, kind=MessageKind.FIGHT_SUMMARY)
    enemies = await counters.by_ids(tx, FightTerms.of(last).counter_ids)
    if fallen := [each.id for each in enemies if not each.stands]:
        await counters.delete(tx, fallen)
        await tx.emit(CountersChanged(last.game_id, fallen))


async def _require_gm(tx: Transaction, actor: Actor) -> None:
    permissions.require_gm(
        await contexts.of(tx, actor),
        N_("Only a GM can run a fight. `/digits challenge` starts a duel."),
    )


async def _usable(tx: Transaction, actor: Actor) -> list[Counter]:
    """The counters that a GM may bring into a fight. Anyone else is refused."""
    await _require_gm(tx, actor)
    return await counters.usable(tx, actor)


async def _standing(tx: Transaction, actor: Actor) -> list[Counter]:
    if standing := [each for each in await _usable(tx, actor) if each.stands]:
        return standing
    raise UserError(
        "No counter is standing, so there is nobody to fight. Add an enemy first, such as "
        "`/counter add name:Goblin total:5 damage:2 count:3`."
    )


async def _last_rounds(tx: Transaction, actor: Actor) -> list[Round]:
    """The last round of this place's fight, if it has one. Refuses while that is open."""
    found = await unfollowed(tx, actor.channel_id)
    for each in found:
        if each.is_open:
            raise UserError(
                "A place has one fight, and round #{number} of this one's is open. "
                "Tap Resolve now or Cancel on its card first.",
                number=each.number,
            )
    return found


def _picked(terms: FightTerms, lineup: Lineup, usable: list[Counter]) -> FightTerms:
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


async def _reinforced(tx: Transaction, last: Round, usable: list[Counter]) -> FightTerms:
    """The next round's terms: both sides act, and its groups' new members have joined."""
    terms = FightTerms.of(last)
    theirs = (each.group_name for each in usable if each.id in terms.counter_ids and each.stands)
    groups = sorted({*terms.groups, *theirs} - {""})
    here = [each for each in usable if each.thread_id in (None, last.channel_id)]
    new = {each.id for group in groups for each in counters.called(group, here)}
    new -= {*terms.counter_ids, *terms.unpicked}
    busy = new & await _fighting_elsewhere(tx, last.game_id, last.channel_id) if new else set()
    ids = {*terms.counter_ids, *(new - busy)}
    return replace(
        terms,
        acts="both",
        round=terms.round + 1,
        outcome=None,
        counter_ids=[each.id for each in usable if each.id in ids],
        groups=groups,
        unpicked=[*terms.unpicked, *sorted(busy)],
    )


async def _fighting_elsewhere(tx: Transaction, game_id: int, channel_id: int) -> set[int]:
    """The enemies in the fights of a game's other places, as when its party has split."""
    theirs = "game_id = ? AND +channel_id <> ? AND +kind = 'fight_call' AND +next_id IS NULL"
    found = []
    for status in ("status = 'open'", "status <> 'open' AND call_id IS NULL AND +status = 'done'"):
        found += await rounds.select(tx, f"{theirs} AND {status}", game_id, channel_id)
    return {enemy_id for each in found for enemy_id in FightTerms.of(each).counter_ids}


async def _open(
    tx: Transaction,
    actor: Actor,
    party: Sequence[Person],
    terms: FightTerms,
    stakes: str,
    deadline: Deadline,
    quiet: bool | None,
    after: Round | None = None,
) -> None:
    enemies = await counters.by_ids(tx, terms.counter_ids)
    standing = [each for each in enemies if each.stands]
    if not standing:
        raise UserError(
            "No enemy in this fight is standing. `/counter add` brings on another, "
            "which you can then pick in the form."
        )
    participants, down = await _participants(tx, actor, party)
    terms = _dealt(terms, standing, participants, after)
    if terms.acts == "enemies":
        participants = [_defending(each, terms) for each in participants]
    made = await driver.open_round(
        tx,
        actor,
        "fight_call",
        participants,
        after=after,
        quiet=quiet,
        terms=asdict(terms),
        note=stakes,
        deadline=deadline,
        sitting_out=down,
    )
    await counters.make_known(tx, actor, standing)
    await pads.send(
        tx, made, MessageKind.FIGHT_PAD, FightRound(made, [], standing, enemies=enemies)
    )


async def _participants(
    tx: Transaction, actor: Actor, party: Sequence[Person]
) -> tuple[list[Participant], tuple[Absentee, ...]]:
    """Seat the party, but for those who are down."""
    playing = await roster.cast(tx, actor, (each.id for each in party))
    down = [each for each in party if each.id in playing and playing[each.id].is_down]
    if len(down) == len(party):
        raise UserError("Everyone picked is down. `/digits points` heals them, or pick others.")
    participants = await driver.participants_for(
        tx, actor, [each for each in party if each not in down]
    )
    return participants, tuple(sorted(Absentee(each.id, each.nickname, "down") for each in down))


def _dealt(
    terms: FightTerms, standing: list[Counter], participants: list[Participant], last: Round | None
) -> FightTerms:
    """The terms with each enemy going for a participant, from where the last round's deal stopped."""
    # The deal goes round by players' ids, since a form or an absence can reorder the participants.
    ring = sorted(participants, key=lambda participant: participant.player_id or 0)
    first = ring.index(participants[0])
    if last:
        stopped_at = last.participants[terms.dealt_to].player_id or 0
        first = sum((each.player_id or 0) <= stopped_at for each in ring)
    strikers = [] if terms.acts == "party" else standing
    aims = [ring[at].position for at in digits.deal(len(strikers), len(ring), first)]
    strikes = [[enemy.id, position] for enemy, position in zip(strikers, aims, strict=True)]
    return replace(terms, strikes=strikes, dealt_to=aims[-1] if aims else ring[first - 1].position)


def _defending(participant: Participant, terms: FightTerms) -> Participant:
    is_faced = participant.position in terms.aims.values()
    return replace(
        participant, has_attacked=True, state=participant.state if is_faced else State.SPARED
    )
