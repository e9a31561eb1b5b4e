"""Opening a DIGITS call, in which each of a party throws against the bot."""

import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace

from bot.core import pending_forms, text
from bot.core.errors import UserError
from bot.core.messages import MessageKind
from bot.core.transaction import Actor, Person, Transaction
from bot.counters import counters
from bot.counters.counters import Counter
from bot.digits import pads
from bot.digits.call_throws import RoundState, facing
from bot.digits.exchanges import CallTerms
from bot.games import contexts, parties, permissions
from bot.games.contexts import Context
from bot.games.parties import PartyForm
from bot.rounds import driver, opening
from bot.rounds.model import Participant, Round, State
from bot.rounds.opening import Deadline

_JOINER = re.compile(r"[,;&+/]| and ")  # a list of counters is never just a name


@dataclass(frozen=True)
class CallRequest:
    """What `/digits call` was given, but for whom it calls."""

    terms: CallTerms
    stakes: str
    deadline: Deadline
    quiet: bool | None = None  # None unless a form said


@dataclass(frozen=True)
class CallForm:
    party: PartyForm
    targets: list[Counter]  # to pick from. Empty unless the GM chooses


def order(terms: CallTerms, stakes: str, deadline: Deadline) -> CallRequest:
    npc = text.within(text.NAME_LIMIT, "An NPC's name", terms.npc)
    return CallRequest(
        replace(terms, npc=npc), text.within(text.NOTE_LIMIT, "The stakes", stakes), deadline
    )


async def begin(
    tx: Transaction, actor: Actor, given: CallRequest, *, choose_target: bool
) -> CallForm:
    """Check what can be checked before the form, and keep the order until it comes back."""
    await opening.require_room(tx, actor)
    usable = await counters.usable(tx, actor)
    _foes(given.terms, usable)
    choices = await _choices(tx, actor, given.terms, usable) if choose_target else []
    return CallForm(await parties.form(tx, actor, asdict(given)), choices)


async def _choices(
    tx: Transaction, actor: Actor, terms: CallTerms, usable: list[Counter]
) -> list[Counter]:
    permissions.require_gm(
        await contexts.of(tx, actor), "Only a GM can pick the targets. Name one in `npc` instead."
    )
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
    terms = CallTerms(**kept.pop("terms") | {"counter_ids": target_ids})
    await call(tx, actor, party, CallRequest(terms, kept["stakes"], kept["deadline"], quiet))
    if len(party) > 1 or not target_ids:  # a form for targets alone may have had its one player set
        await parties.remember(tx, actor, party)


async def again(tx: Transaction, actor: Actor, call_id: int) -> None:
    """Call a round's party on the same terms, against whoever still stands."""
    last, party = await driver.go_again(
        tx, actor, call_id, MessageKind.DIGITS_SUMMARY, "/digits call"
    )
    await call(
        tx, actor, party, CallRequest(CallTerms.of(last), last.note, last.duration), after=last
    )


async def change(
    tx: Transaction, actor: Actor, call_id: int, party: Sequence[Person], given: CallRequest
) -> None:
    """As `again`, with a form's party, rating, side and stakes."""
    last, _ = await driver.go_again(
        tx, actor, call_id, MessageKind.DIGITS_SUMMARY, "/digits call", party
    )
    terms = replace(CallTerms.of(last), rating=given.terms.rating)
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
    participants = await _participants(tx, actor, party, terms, standing)
    made = await driver.open_round(
        tx,
        actor,
        "digits_call",
        participants,
        terms=vars(terms),
        note=given.stakes,
        deadline=given.deadline,
        after=after,
        quiet=given.quiet,
    )
    facing = {each.counter_id for each in participants}
    await counters.make_known(
        tx, actor, (each for each in foes if not terms.defend or each.id in facing)
    )
    await pads.send(
        tx, made, MessageKind.CALL_PAD, RoundState(made, [], [] if terms.defend else standing)
    )


def _named_as_kept(terms: CallTerms, usable: list[Counter]) -> CallTerms:
    """The terms, with `npc` spelt as its counter or group is, also after that was renamed."""
    for each in counters.called(terms.npc, usable)[:1]:
        is_group = text.key(each.group_name) == text.key(terms.npc)
        return replace(terms, npc=each.group_name if is_group else each.name)
    if terms.npc and (same := [each for each in usable if each.id in terms.counter_ids]):
        is_group = len(terms.counter_ids) > 1 and bool(same[0].group_name)
        return replace(terms, npc=same[0].group_name if is_group else same[0].name)
    return terms


def _foes(terms: CallTerms, usable: list[Counter]) -> list[Counter]:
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


async def _participants(
    tx: Transaction, actor: Actor, party: Sequence[Person], terms: CallTerms, foes: list[Counter]
) -> list[Participant]:
    """Fix each player's character, their foe if that is not theirs to pick, and the damage."""
    participants, context = (
        await driver.participants_for(tx, actor, party),
        await contexts.of(tx, actor),
    )
    if terms.defend:
        return [_attacked(each, terms, foes, context) for each in participants]
    foe = "" if foes else terms.npc
    return [replace(each, foe=foe, damage=terms.damage or each.own_damage) for each in participants]


def _attacked(
    participant: Participant, terms: CallTerms, foes: list[Counter], context: Context
) -> Participant:
    """One NPC attacks everyone. A group's members take one player each, in order."""
    if not foes:
        return replace(participant, foe=terms.npc, damage=terms.damage)
    at = participant.position if foes[0].group_name == terms.npc else 0
    if at >= len(foes):
        return replace(participant, state=State.SPARED)
    foe = foes[at]
    return replace(facing(participant, foe), damage=terms.damage or foe.damage_for(context))
