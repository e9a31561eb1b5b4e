"""Starting a fight, calling its next round, and ending it."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace

from bot.characters import roster
from bot.core import pending_forms, text
from bot.core.errors import UserError
from bot.core.messages import MessageKind
from bot.core.transaction import Actor, Person, Transaction
from bot.counters import counters
from bot.counters.counters import Counter
from bot.digits import fights
from bot.digits.fight_rounds import RULES, FightRound
from bot.digits.fights import Acts, FightOptions
from bot.games import contexts, parties, permissions
from bot.games.parties import PartyForm
from bot.i18n import N_
from bot.rounds import again, driver, opening, rounds
from bot.rounds.model import Absentee, Participant, Round, State
from bot.rounds.opening import Deadline
from bot.rules import digits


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
    # One that the table has not heard of may be a surprise, so it is never chosen unasked.
    chosen = [it for it in standing if it.is_at_table(game, actor) and it.id not in busy]
    return FightForm(party, standing, chosen)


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
    standing = await _standing(tx, actor)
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
        raise UserError(
            "No enemy in this fight is standing. `/counter add` brings on another, "
            "which you can then pick in the form."
        )
    participants, down = await _participants(tx, actor, party)
    terms = _dealt(terms, standing, participants, after)
    if terms.acts == "enemies":
        participants = [_defending(each, terms) for each in participants]
    made = await driver.open_call(
        tx,
        actor,
        RULES,
        participants,
        terms,
        after=after,
        quiet=quiet,
        note=stakes,
        deadline=deadline,
        sitting_out=down,
    )
    await fights.set_latest(tx, made)
    await counters.make_known(tx, actor, standing)
    await opening.post_cards(tx, made, FightRound(made, targets=standing, enemies=enemies))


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
    terms: FightOptions,
    standing: list[Counter],
    participants: list[Participant],
    last: Round | None,
) -> FightOptions:
    """Give each enemy a fighter to go for, going on from where the last round stopped."""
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


def _defending(participant: Participant, terms: FightOptions) -> Participant:
    is_faced = participant.position in terms.aims.values()
    return replace(
        participant, has_attacked=True, state=participant.state if is_faced else State.SPARED
    )
