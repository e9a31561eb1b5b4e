"""A WiD call's card, and its summary."""

from discord import ButtonStyle

from bot.core.messages import MessageKind, OutboxMessage
from bot.core.text import shortened
from bot.core.transaction import Transaction
from bot.delivery.cards import Card, Cards
from bot.delivery.message import Button, Message
from bot.i18n import tr, tr_count
from bot.rounds.model import Participant, Round, State, Status
from bot.rounds.totals import Totals
from bot.rules import wid
from bot.rules.wid import Attribute
from bot.wid import calls
from bot.wid.calls import RoundState, TestOptions
from bot.wid.tests import Gear, Test
from cogs.ui import figures, words
from cogs.ui import rounds as round_cards
from cogs.ui.routes import Route
from cogs.ui.words import bold, escape, labelled, lines, listed, mention, mentions, sentence, tag
from cogs.wid.cards import hits_needed

_REASON_SHOWN = 80

# In characters, so that ten players with the longest of everything still fit one message.
_NAME_SHOWN = 20
_REASON_IN_LINE = 40


def call_card(standing: RoundState) -> Message:
    call = standing.call
    ask = TestOptions.of(call)
    content = f"{tag(call.number)} 📣 {_calling(call)}"
    terms = [hits_needed(ask.hits_needed), *[tr("harmless")] * ask.harmless]
    if call.danger_name and call.is_open:
        terms.append(tr("against {danger}", danger=escape(call.danger_name)))
    places = [_line(standing, each) for each in call.participants]
    if call.is_open and not call.awaited and not call.held_at:
        places.append(
            tr(
                "Gear in Details could still change a failure. "
                "The summary follows within 10 minutes."
                if call.quiet
                else "Gear could still change a failure. The summary follows within 10 minutes."
            )
        )
    embed = [
        *words.quoted(ask.reason),
        *places,
        *round_cards.sitting_out(call),
        *round_cards.deadline(call),
        f"-# {' · '.join(terms)}",
    ]
    if not call.is_open:
        over = round_cards.when_over(call, has_results=bool(standing.rolled))
        return Message(lines(content, _ending(call)), embed, words.OVER, rows=over)
    rows = [
        *answer_rows(call),
        [*round_cards.resolve_and_cancel(call), round_cards.details_button(call)],
    ]
    return Message(content, embed, words.OPEN, rows=rows, repost_if_deleted=True)


def _ending(call: Round) -> str:
    if call.status is not Status.CANCELLED or not call.applied:
        return round_cards.ending(call)
    kept = tr("The hits already applied stay off its Danger. `/counter change` gives them back.")
    return lines(round_cards.ending(call), kept)


def _calling(call: Round) -> str:
    who = {
        "caller": mention(call.caller_id),
        "players": mentions(it.player_id for it in call.participants),
    }
    if attribute := TestOptions.of(call).attribute:
        return tr(
            "{caller} calls on {players} to test **{attribute}**.",
            attribute=words.attribute(attribute),
            **who,
        )
    if len(call.participants) > 1:
        return tr("{caller} calls on {players} to act, each in their own way.", **who)
    return tr("{caller} calls on {players} to act in their own way.", **who)


def answer_rows(call: Round) -> list[list[Button]]:
    """The ways to answer that someone can still use."""
    if not any(each.may_answer for each in call.participants):
        return []
    assist = Button(tr("Assist"), Route.ASSIST.id(call.id), ButtonStyle.success)
    if TestOptions.of(call).attribute:
        return [[Button(tr("Roll"), Route.ROLL.id(call.id), ButtonStyle.primary), assist]]
    attributes = [
        Button(sentence(words.attribute(each)), Route.ROLL_ON.id(call.id, at), ButtonStyle.primary)
        for at, each in enumerate(Attribute)
    ]
    others = [[assist, Button(tr("Pass"), Route.PASS.id(call.id))]] if call.awaited else []
    return [attributes, *others]


def all_in(standing: RoundState) -> Message:
    """The summary: all that the caller needs to narrate the round."""
    call, totals = standing.call, standing.totals
    if totals and totals.superseded:
        return round_cards.superseded(call)
    heading = f"{tag(call.number)} 📜 {_heading(call)} {_tally(standing)}"
    if call.quiet:
        content = f"{heading} {round_cards.about(call)}".rstrip()
        embed = [_line(standing, each) for each in call.participants]
    else:
        content = lines(heading, *round_cards.absences(call, "rolled"))
        embed = [
            *words.quoted(call.note),
            *(
                each
                for participant in call.participants
                for each in _in_summary(standing, participant)
            ),
            *_outside_helpers(standing),
            tr("**Hits in all: {hits}**", hits=standing.hits),
        ]
    return Message(
        lines(content, _not_final(standing), _alerts(totals) if totals else ""),
        [*embed, *(round_cards.footer(totals, call) if totals else [])],
        words.OPEN,
        rows=round_cards.summary_buttons(call, Route.WID_AGAIN, *_finishing(standing)),
        repost_if_deleted=round_cards.is_vital(call),
    )


def _finishing(standing: RoundState) -> list[Button]:
    """Apply, while any hits are not off the Danger, and Settle, while gear is open."""
    call, buttons = standing.call, []
    if call.danger_id and (due := standing.hits - (call.applied or 0)):
        if due < 0:
            label = tr_count("Apply: give back {count} hit", "Apply: give back {count} hits", -due)
        elif call.applied:
            label = tr_count("Apply {count} more hit", "Apply {count} more hits", due)
        else:
            label = tr_count("Apply {count} hit", "Apply {count} hits", due)
        buttons.append(Button(label, Route.APPLY.id(call.id, standing.hits), ButtonStyle.success))
    if any(each.has_buttons for each in standing.rolled) and not call.next_id:
        buttons.append(Button(tr("Settle"), Route.SETTLE.id(call.id)))
    return buttons


def _heading(call: Round) -> str:
    caller = mention(call.caller_id)
    if attribute := TestOptions.of(call).attribute:
        return tr(
            "{caller}, all are in for {attribute}.",
            caller=caller,
            attribute=words.attribute(attribute),
        )
    return tr("{caller}, all are in.", caller=caller)


def _tally(standing: RoundState) -> str:
    rolled = standing.rolled
    if len(rolled) == 1:
        return f"{_told(rolled[0])}."
    if not rolled:
        return tr("Nobody rolled.")
    return tr_count(
        "{successes} of {rolls} succeeded, with {count} hit in all.",
        "{successes} of {rolls} succeeded, with {count} hits in all.",
        standing.hits,
        successes=sum(result.score.success for result in rolled),
        rolls=len(rolled),
    )


def _not_final(standing: RoundState) -> str:
    numbers = [f"#{each.number}" for each in standing.rolled if each.is_provisional]
    if not numbers:
        return ""
    return tr(
        "Gear in Details could still turn {numbers}. Tap Settle before you narrate."
        if standing.call.quiet
        else "Gear could still turn {numbers}. Tap Settle before you narrate.",
        numbers=listed(numbers),
    )


def _alerts(totals: Totals) -> str:
    alert = totals.strain_alert
    names = [bold(each.name) for each in totals.sheets.values() if alert and each.strain >= alert]
    if not names:
        return ""
    return "⚠️ " + tr_count(
        "{names} has reached the strain alert of {alert}.",
        "{names} have reached the strain alert of {alert}.",
        len(names),
        names=", ".join(words.fitted(names, 400)),
        alert=alert,
    )


def _in_summary(standing: RoundState, participant: Participant) -> list[str]:
    """A participant's line, and under it how they rolled and the totals of their sheet."""
    result, notes = standing.result_of(participant), []
    if result:
        if TestOptions.of(standing.call).attribute != result.attribute:
            notes.append(words.attribute(result.attribute))
        notes.append(_hits(result.score.hits))
        notes += [tr("amended")] * (result.corrected_by is not None)
    sheets = standing.totals.sheets if standing.totals else {}
    if sheet := sheets.get(standing.acting(participant).character_id):
        notes += figures.totals(sheet)
    if result and result.reason != standing.call.note:
        notes.append(escape(shortened(result.reason, _REASON_SHOWN)))
    return [_line(standing, participant), *([f"-# {' · '.join(notes)}"] if notes else [])]


def _outside_helpers(standing: RoundState) -> list[str]:
    """Those who took strain for helping, and have no line of their own."""
    sheets = standing.totals.sheets if standing.totals else {}
    return [
        lines(
            "➕ " + tr("{name} assisted", name=bold(sheet.name)),
            f"-# {' · '.join(figures.totals(sheet))}",
        )
        for id_ in standing.outside_helpers
        if (sheet := sheets.get(id_))
    ]


async def _load(tx: Transaction, outgoing: OutboxMessage) -> RoundState | None:
    return await calls.standing(tx, outgoing.subject_id)


async def _load_summary(tx: Transaction, outgoing: OutboxMessage) -> RoundState | None:
    return await calls.summary(tx, outgoing.subject_id, outgoing.facts)


def _line(standing: RoundState, participant: Participant) -> str:
    is_quiet = standing.call.quiet
    if result := standing.result_of(participant):
        mark = "✅" if result.score.success else "❔" if result.is_provisional else "❌"
        said = _in_full(standing, result) if is_quiet else _in_brief(result)
        return " · ".join([f"{mark} {said}", *round_cards.post_link(result, result.post_id)])
    acting, helped = (
        standing.acting(participant),
        [_name(it.name) for it in standing.helped_by(participant)],
    )
    if helped:
        cost = f" · {_strain(standing, acting.character_id)}" if is_quiet else ""
        return labelled(
            f"🤝 {round_cards.seated(acting)}", tr("assisted {names}", names=listed(helped)) + cost
        )
    if participant.state is State.ASSISTED:
        return labelled(f"🤝 {round_cards.seated(acting)}", tr("offered to assist"))
    said = round_cards.unplayed(
        participant, tr("to roll" if TestOptions.of(standing.call).attribute else "to act")
    )
    helpers = (
        it.helper_name
        for it in standing.offers
        if is_quiet and it.player_id == participant.player_id
    )
    return " · ".join([said, *(tr("{name} will assist", name=_name(each)) for each in helpers)])


def _told(result: Test) -> str:
    return labelled(bold(result.name), figures.outcome(result.score.success, result.score.strain))


def _hits(count: int) -> str:
    return tr_count("{count} hit", "{count} hits", count)


def _in_brief(result: Test) -> str:
    said = f"{_told(result)} (#{result.number})"
    return tr("{result}, not final", result=said) if result.is_provisional else said


def _in_full(standing: RoundState, result: Test) -> str:
    """All of a result that has no card of its own."""
    outcome = _outcome(result)
    dice = " ".join(figures.faces(result.score))
    if TestOptions.of(standing.call).attribute != result.attribute:
        dice = f"{words.attribute(result.attribute)} {dice}"
    parts = [
        tr("{result}, not final", result=outcome) if result.is_provisional else outcome,
        _strain(standing, result.character_id),
        dice,
        *_circumstances(standing, result),
    ]
    return labelled(bold(result.name), f"{' · '.join(parts)} (#{result.number})")


def _outcome(result: Test) -> str:
    scored = _hits(result.score.hits)
    if result.score.success:
        return tr("**Success**, {hits}", hits=scored)
    if result.score.hits:  # once the card has shrunk, nothing else says why that was too few
        return tr("**Failure**, {hits} of {needed} needed", hits=scored, needed=result.hits_needed)
    return tr("**Failure**, {hits}", hits=scored)


def _circumstances(standing: RoundState, result: Test) -> list[str]:
    aids = [_name(each) for each in result.names(result.gear & ~Gear.CAUTION)]
    if result.helper_name:
        helper_id, helper = result.helper_character_id, _name(result.helper_name)
        is_outsider = helper_id in standing.outside_helpers
        aids.append(f"{helper} ({_strain(standing, helper_id)})" if is_outsider else helper)
    said = [tr("with {aids}", aids=listed(aids))] if aids else []
    said += [tr("rolled for them")] * (result.absent or result.proxy_id is not None)
    said += [tr("amended")] * (result.corrected_by is not None)
    if result.reason not in ("", standing.call.note):
        said.append(tr("“{text}”", text=escape(shortened(result.reason, _REASON_IN_LINE))))
    return said


def _strain(standing: RoundState, character_id: int | None) -> str:
    """A character's strain before and after all that the round has cost them."""
    cost = after = 0
    for each in sorted(standing.rolled, key=lambda it: it.number):
        if each.character_id == character_id:
            cost, after = cost + each.score.strain, each.strain_total
        elif each.helper_character_id == character_id:
            cost, after = cost + wid.HELPER_STRAIN, each.helper_total
    if not cost:
        return figures.strain_cost(0)
    sheet = standing.totals.sheets.get(character_id) if standing.totals else None
    now = sheet.strain if sheet else after
    if now != after or after < cost:  # something besides the round has moved it
        return tr("{cost}, now {strain}", cost=figures.strain_cost(cost), strain=now)
    return tr("strain {before} → {after}", before=after - cost, after=after)


def _name(name: str) -> str:
    return escape(shortened(name, _NAME_SHOWN))


CARDS: Cards = {
    MessageKind.CALL: round_cards.shrinking(call_card, _load),
    MessageKind.ALL_IN: Card(all_in, _load_summary, names_its_readers=True),
}
