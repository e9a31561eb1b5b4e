"""A DIGITS call, in which each of a party throws against the bot."""

import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace

from bot.core import pending_forms, text
from bot.core.errors import UserError
from bot.core.messages import MessageKind
from bot.core.transaction import Actor, Person, Transaction
from bot.counters import counters
from bot.counters.counters import Counter
from bot.digits import exchanges, throwing
from bot.digits.exchanges import Exchange
from bot.digits.throwing import Tap, facing
from bot.games import contexts, parties, permissions
from bot.games.parties import PartyForm
from bot.rounds import driver, opening, rounds, totals
from bot.rounds.again import go_on
from bot.rounds.model import Options, Participant, Round, RoundRules, State
from bot.rounds.opening import Deadline
from bot.rounds.totals import Movements, Totals

_JOINER = re.compile(r"[,;&+/]| and ")  # a list of counters is never just a name


@dataclass(frozen=True)
class CallOptions(Options):
    """Its counters are the targets or, if the party defends, the attackers."""

    rating: int
    damage: int | None = None
    defend: bool = False
    npc: str = ""  # empty if the GM's form picked the targets, or there is no name

    @property
    def is_check(self) -> bool:
        """Whether it is a test of skill, such as a climb, with nobody to hit and no damage."""
        return not (self.npc or self.counter_ids or self.damage)

    @property
    def is_attack(self) -> bool:
        return not (self.defend or self.is_check)


@dataclass(frozen=True)
class RoundState:
    """A DIGITS call, its exchanges so far, and the targets that stand."""

    call: Round
    exchanges: Sequence[Exchange] = ()
    targets: Sequence[Counter] = ()
    moved: Movements = field(default_factory=Movements)
    totals: Totals | None = None  # for its summary

    def exchanges_of(self, participant: Participant) -> list[Exchange]:
        return [each for each in self.exchanges if each.position == participant.position]

    def exchange_of(self, participant: Participant) -> Exchange | None:
        return next(reversed(self.exchanges_of(participant)), None)


class CallRules(RoundRules):
    card, pad = MessageKind.DIGITS_CALL, MessageKind.CALL_PAD
    summary = MessageKind.DIGITS_SUMMARY
    options = CallOptions
    command = "/digits call"

    async def resolve(self, tx: Transaction, round_: Round) -> None:
        """Throw at random for the absent. One who has picked no target attacks the first."""
        options, thrown = CallOptions.of(round_), []
        for each in round_.awaited:
            thrower = await throwing.with_character(tx, round_, each)
            if among := await _targets(tx, round_):
                thrower = facing(thrower, throwing.aimed_at(thrower, among) or among[0])
            elif options.counter_ids and not options.defend:
                break
            if not (thrower.is_down and options.is_attack):
                thrower = throwing.unanswered(thrower)
                await _exchange(tx, round_, thrower)
            thrown.append(replace(thrower, throw=None))
        await driver.advance(tx, round_, thrown)

    async def finish(self, tx: Transaction, round_: Round) -> None:
        await driver.sum_up(tx, round_)

    async def changed_participants(self, tx: Transaction, round_: Round) -> list[Participant]:
        """Those who are let off for want of a foe or of points, and those who are so no longer."""
        options = CallOptions.of(round_)
        to_come = (State.AWAITED, State.NO_FOE, *[State.DOWN] * round_.is_open)
        waiting = [each for each in round_.participants if each.state in to_come]
        foes = await counters.by_ids(tx, options.counter_ids if waiting else ())
        up, changed = {each.id for each in foes if each.stands}, []
        for each in waiting:
            has_foe = not options.counter_ids or (each.foe_id in up if options.defend else up)
            state = State.AWAITED if has_foe else State.NO_FOE
            state = State.DOWN if each.is_down and options.is_attack else state
            if state is not each.state:
                is_in = each.may_answer or await driver.is_still_in_game(tx, round_, each)
                changed.append(replace(each, state=state if is_in else State.EXCUSED))
        return changed

    async def admit(
        self, tx: Transaction, round_: Round, newcomers: Sequence[Participant]
    ) -> list[Participant]:
        terms, faced = CallOptions.of(round_), [each.foe_id for each in round_.participants]
        foes = [it for it in await counters.by_ids(tx, terms.counter_ids) if it.stands]
        free = [it for it in foes if it.id not in faced or it.group_name != terms.npc]
        return [_with_foe(it, at, terms, free, round_.by_gm) for at, it in enumerate(newcomers)]

    def after_void(self, participant: Participant, *, was_defence: bool) -> Participant | None:
        return None if was_defence else replace(participant, state=State.AWAITED)


RULES = CallRules()


@dataclass(frozen=True)
class CallRequest:
    """What `/digits call` was given, but for whom it calls."""

    terms: CallOptions
    stakes: str
    deadline: Deadline
    quiet: bool | None = None  # None unless a form said


@dataclass(frozen=True)
class CallForm:
    party: PartyForm
    targets: list[Counter]  # to pick from. Empty unless the GM chooses


def order(terms: CallOptions, stakes: str, deadline: Deadline) -> CallRequest:
    npc = text.within(text.NAME_LIMIT, "An NPC's name", terms.npc)
    stakes = text.within(text.NOTE_LIMIT, "The stakes", stakes)
    return CallRequest(replace(terms, npc=npc), stakes, deadline)


async def begin(
    tx: Transaction, actor: Actor, given: CallRequest, *, choose_target: bool
) -> CallForm:
    """Check what can be checked before the form, and keep the request until it comes back."""
    await opening.require_room(tx, actor)
    usable = await counters.usable(tx, actor)
    _foes(given.terms, usable)
    choices = await _choices(tx, actor, given.terms, usable) if choose_target else []
    return CallForm(await parties.form(tx, actor, asdict(given)), choices)


async def _choices(
    tx: Transaction, actor: Actor, terms: CallOptions, usable: list[Counter]
) -> list[Counter]:
    context = await contexts.of(tx, actor)
    permissions.require_gm(context, "Only a GM can pick the targets. Name one in `npc` instead.")
    if terms.defend or terms.npc:
        raise UserError(
            "`choose_target` picks whom the party attacks. Leave out `defend` and `npc`."
        )
    if choices := [each for each in usable if each.stands]:
        return choices
    raise UserError("No counter is standing, so there is no target. Add one with `/counter add`.")


async def call_party(
    tx: Transaction,
    actor: Actor,
    form_id: int,
    party: Sequence[Person],
    target_ids: Sequence[int],
    quiet: bool | None = None,
) -> None:
    kept = await pending_forms.take(tx, actor, form_id)
    terms = CallOptions(**kept.pop("terms") | {"counter_ids": target_ids})
    await call(tx, actor, party, CallRequest(terms, kept["stakes"], kept["deadline"], quiet))
    if len(party) > 1 or not target_ids:  # a form for targets alone may have had its one player set
        await parties.remember(tx, actor, party)


async def again(tx: Transaction, actor: Actor, call_id: int) -> None:
    """Call a round's party on the same terms, but for its stakes, against whoever still stands."""
    last, party = await go_on(tx, actor, call_id)
    await call(tx, actor, party, CallRequest(CallOptions.of(last), "", last.duration), after=last)


async def change(
    tx: Transaction, actor: Actor, call_id: int, party: Sequence[Person], given: CallRequest
) -> None:
    """As `again`, with a form's party, rating, side and stakes."""
    last, party = await go_on(tx, actor, call_id, party)
    terms = replace(CallOptions.of(last), rating=given.terms.rating)
    if terms.defend != given.terms.defend:  # the damage that was named was the other side's
        terms = replace(terms, defend=given.terms.defend, damage=None)
    await call(tx, actor, party, replace(given, terms=terms, deadline=last.duration), after=last)


async def call(
    tx: Transaction,
    actor: Actor,
    party: Sequence[Person],
    given: CallRequest,
    *,
    after: Round | None = None,
) -> None:
    usable = await counters.usable(tx, actor)
    terms = _named_as_kept(given.terms, usable)
    foes = _foes(terms, usable)
    # The fallen stay in the terms, since a void or a GM can raise them.
    terms = replace(terms, counter_ids=[each.id for each in foes])
    standing = [each for each in foes if each.stands]
    terms = replace(terms, hidden=any(each.hidden for each in standing))
    is_gm = permissions.is_gm(await contexts.of(tx, actor))
    players = await driver.participants_for(tx, actor, party)
    players = [_with_foe(each, at, terms, standing, is_gm) for at, each in enumerate(players)]
    if all(each.state is State.DOWN for each in players):
        raise UserError("Everyone picked is down. `/digits points` heals them, or pick others.")
    quiet, note, deadline = given.quiet, given.stakes, given.deadline
    made = await driver.open_call(
        tx, actor, RULES, players, terms, after=after, quiet=quiet, note=note, deadline=deadline
    )
    faced = {each.foe_id for each in players}
    await counters.make_known(tx, actor, (it for it in foes if not terms.defend or it.id in faced))
    await opening.post_cards(tx, made, RoundState(made, targets=[] if terms.defend else standing))


def _named_as_kept(terms: CallOptions, usable: list[Counter]) -> CallOptions:
    """The terms, with `npc` spelt as its counter or group is, also after that was renamed."""
    for each in counters.called(terms.npc, usable)[:1]:
        is_group = text.key(each.group_name) == text.key(terms.npc)
        return replace(terms, npc=each.group_name if is_group else each.name)
    if terms.npc and (same := [each for each in usable if each.id in terms.counter_ids]):
        is_group = len(terms.counter_ids) > 1 and bool(same[0].group_name)
        return replace(terms, npc=same[0].group_name if is_group else same[0].name)
    return terms


def _foes(terms: CallOptions, usable: list[Counter]) -> list[Counter]:
    """The counters that a call names, fallen ones too. None if its `npc` is only a name."""
    if terms.npc:
        named = counters.called(terms.npc, usable)
    else:
        named = [each for each in usable if each.id in terms.counter_ids]
    if (named or terms.counter_ids) and not any(each.stands for each in named):
        raise UserError(
            "{name} is down or removed. `/counter add` brings on another."
            if terms.npc
            else "Every target is down or removed. `/counter add` brings on another.",
            name=terms.npc,
        )
    if terms.npc and not terms.defend:
        counters.refuse_unknown(terms.npc, usable)
    elif terms.npc and (not terms.damage or _JOINER.search(terms.npc)):
        counters.refuse_misspelt(terms.npc, usable)
    return named


def _with_foe(
    player: Participant, nth: int, options: CallOptions, foes: list[Counter], by_gm: bool
) -> Participant:
    """Fix a player's damage and foe, unless they pick that. A group's members attack one each."""
    if not (options.defend and options.counter_ids):
        state = State.DOWN if player.is_down and options.is_attack else player.state
        damage = options.damage or (None if options.defend else player.own_damage)
        foe = "" if options.counter_ids else options.npc
        return replace(player, state=state, foe=foe, damage=damage)
    at = nth if foes and foes[0].group_name == options.npc else 0
    if at >= len(foes):
        return replace(player, state=State.SPARED)
    # A player's own call must not give a hidden figure away.
    damage = foes[at].damage if by_gm or not foes[at].hidden else None
    return replace(facing(player, foes[at]), damage=options.damage or damage)


async def _targets(tx: Transaction, call: Round) -> list[Counter]:
    """The counters that a call's players can attack now."""
    options = CallOptions.of(call)
    found = await counters.by_ids(tx, () if options.defend else options.counter_ids)
    return [each for each in found if each.stands]


async def aim(
    tx: Transaction, player_id: int, guild_id: int | None, call_id: int, target_id: int
) -> str:
    """Pick a target, and return its name."""
    call, thrower = await throwing.own_part(tx, player_id, guild_id, call_id)
    target = throwing.choose_target(call, thrower, await _targets(tx, call), target_id, None)
    call = await rounds.save_participants(tx, call, [facing(thrower, target)])
    await rounds.redraw(tx, call, dm=player_id)
    return target.name


async def throw(
    tx: Transaction, player_id: int, guild_id: int | None, call_id: int, tap: Tap
) -> Exchange:
    call, thrower = await throwing.own_part(tx, player_id, guild_id, call_id)
    if among := await _targets(tx, call):
        target = throwing.choose_target(call, thrower, among, tap.target_id, tap.number or 0)
        thrower = facing(thrower, target)
    thrower = await throwing.choose_character(tx, call, thrower, tap)
    if thrower.is_down and CallOptions.of(call).is_attack:
        raise throwing.IsDown(thrower.name)
    thrower = throwing.answering(thrower, tap.number)
    exchange = await _exchange(tx, call, thrower)
    await driver.advance(tx, call, [replace(thrower, throw=None)])
    return exchange


async def _exchange(tx: Transaction, call: Round, thrower: Participant) -> Exchange:
    options = CallOptions.of(call)
    damage = thrower.damage or 0
    if not (options.defend or (damage and call.participants[thrower.position].name)):
        damage = options.damage or thrower.own_damage  # their sheet, or its damage, came later
    terms = {"rating": options.rating, "damage": 0 if options.is_check else damage}
    return await throwing.against_bot(
        tx, call, thrower, defends=options.defend, is_check=options.is_check, **terms
    )


async def read(tx: Transaction, call_id: int | None) -> RoundState | None:
    if (found := await rounds.by_id(tx, call_id)) is None:
        return None
    made = await exchanges.of_call(tx, found.id)
    shows_points = found.quiet and any(each.entry for each in made)
    moved = await totals.movements(tx, found) if shows_points else Movements()
    foes = await counters.by_ids(tx, found.options.counter_ids)
    options = _named_as_kept(CallOptions.of(found), foes)
    targets = [each for each in foes if each.stands and not options.defend]
    return RoundState(replace(found, options=options), made, targets, moved)


async def summary(tx: Transaction, call_id: int | None, ending: int | None) -> RoundState | None:
    """A call with the totals that its round left."""
    if (found := await rounds.by_id(tx, call_id)) is None:
        return None
    left = await totals.read(tx, found, ending)
    return RoundState(found, await exchanges.of_call(tx, found.id), (), left.moved, left)
