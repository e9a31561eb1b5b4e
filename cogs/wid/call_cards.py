"""A WiD call's card, and its summary."""

from dataclasses import replace

from discord import ButtonStyle

from bot.core.messages import MessageKind
from bot.core.text import shortened
from bot.delivery.cards import Card, Cards, of_subject
from bot.delivery.message import Button, Message
from bot.i18n import N_, tr, tr_count
from bot.rounds.model import Participant, Round, State, Status
from bot.rounds.totals import Totals
from bot.rules import wid
from bot.wid import calls
from bot.wid.calls import RoundState
from bot.wid.tests import CallOptions, Gear, Test
from cogs.ui import figures, options, words
from cogs.ui import rounds as round_cards
from cogs.ui.rounds import Wording
from cogs.ui.routes import Route
from cogs.ui.words import bold, escape, labelled, lines, listed, mention, mentions, tag
from cogs.wid.cards import hits_needed

_REASON_SHOWN = 80

# In characters, so that ten players with the longest of everything still fit one message.
_NAME_SHOWN = 20
_REASON_IN_LINE = 40


class CallView(round_cards.RoundView):
    def wording(self, round_: Round) -> Wording:
        gear, attribute = tr("waits a few minutes for gear"), CallOptions.of(round_).attribute
        if not attribute:
            how = tr("Tap an attribute, Assist or Pass on the card.")
            absent = tr("Then I pass for anyone absent."), tr("Resolve now, and I pass for them.")
            return Wording(tr("action"), how, *absent, gear)
        if round_.by_gm:
            absent = tr("Then I roll for anyone absent."), tr("Resolve now, and I roll for them.")
        else:
            absent = tr("Then I skip anyone absent."), tr("Resolve now, and I skip them.")
        title = tr("{attribute} test", attribute=words.attribute(attribute))
        return Wording(title, tr("Tap Roll on the card."), *absent, gear)

    def reminder(self, round_: Round, players: str, count: int) -> str:
        if attribute := CallOptions.of(round_).attribute:
            return tr_count(
                "{players}, the table is waiting for your {attribute} test.",
                "{players}, the table is waiting for your {attribute} test.",
                count,
                players=players,
                attribute=words.attribute(attribute),
            )
        return tr_count(
            "{players}, the table is waiting for your action.",
            "{players}, the table is waiting for your action.",
            count,
            players=players,
        )

    def answer_rows(self, round_: Round, participant: Participant | None) -> list[list[Button]]:
        """The ways to answer that someone can still use."""
        if not any(each.may_answer for each in round_.participants):
            return []
        assist = [Button(tr("Assist"), Route.ASSIST.id(round_.id), ButtonStyle.success)]
        if round_.awaited == [participant]:
            assist = []  # nobody assists themselves
        if CallOptions.of(round_).attribute:
            return [[Button(tr("Roll"), Route.ROLL.id(round_.id), ButtonStyle.primary), *assist]]
        attributes = [
            Button(label, Route.ROLL_ON.id(round_.id, at), ButtonStyle.primary)
            for at, label in enumerate(options.attributes().values())
        ]
        others = [[*assist, Button(tr("Pass"), Route.PASS.id(round_.id))]] if round_.awaited else []
        return [attributes, *others]


VIEW = CallView(calls.RULES)


def call_card(state: RoundState) -> Message:
    call, asked = state.call, CallOptions.of(state.call)
    terms = [hits_needed(asked.hits_needed), *[tr("harmless")] * asked.harmless]
    if state.danger and state.danger.stands and call.is_open:
        terms.append(tr("against {danger}", danger=escape(state.danger.name)))
    embed = [
        *words.quoted(call.note),
        *(_line(state, each) for each in call.participants),
        *([_gear_wait(call)] if call.is_open and not call.awaited else []),
        *round_cards.sitting_out(call),
        *(round_cards.deadline(call) if call.awaited else []),
        f"-# {' · '.join(terms)}",
    ]
    content = f"{tag(call.number)} 📣 {_calling(call)}"
    rows = [*VIEW.answer_rows(call, None), round_cards.steering(call)]
    card = round_cards.call_card(call, content, embed, has_results=bool(state.rolled), rows=rows)
    if call.status is not Status.CANCELLED or not asked.applied:
        return card
    kept = tr("The hits already applied stay off its Danger. `/counter change` gives them back.")
    return replace(card, content=lines(card.content, kept))


def _gear_wait(call: Round) -> str:
    if call.held_at:
        return "⏸️ " + tr(
            "Paused. All have answered, but gear could still change a failure. "
            "The summary follows when the game resumes, or on Resolve now."
        )
    return tr(
        "Gear in Details could still change a failure. The summary follows within 10 minutes."
        if call.quiet
        else "Gear could still change a failure. The summary follows within 10 minutes."
    )


def _calling(call: Round) -> str:
    players = mentions(it.player_id for it in call.participants)
    who = {"caller": mention(call.caller_id), "players": players}
    if attribute := CallOptions.of(call).attribute:
        tested = words.attribute(attribute)
        return tr("{caller} calls on {players} to test **{attribute}**.", attribute=tested, **who)
    if len(call.participants) > 1:
        return tr("{caller} calls on {players} to act, each in their own way.", **who)
    return tr("{caller} calls on {players} to act in their own way.", **who)


def summary(state: RoundState) -> Message:
    """All that the caller needs to narrate the round."""
    call, totals = state.call, state.totals
    assert totals is not None
    heading = tr(
        "{caller}, all are in for {attribute}." if state.attribute else "{caller}, all are in.",
        caller=mention(call.caller_id),
        attribute=state.attribute and words.attribute(state.attribute),
    )
    heading += f" {_tally(state)}"
    if call.quiet:
        content = f"{heading} {round_cards.about(call)}".rstrip()
        embed = [_line(state, each) for each in call.participants]
    else:
        content = lines(heading, *round_cards.absences(call, "rolled"))
        embed = [
            *words.quoted(call.note),
            *(line for each in call.participants for line in _in_summary(state, each)),
            *_outside_helpers(state),
            tr("**Hits in all: {hits}**", hits=state.hits),
        ]
    counters = [
        figures.counter_over_round(each, change)
        for each in totals.counters
        if (change := totals.moved.overall.get((each.id, "points"))) or each.stands
    ]
    again = round_cards.again_buttons(call, Route.WID_AGAIN, Route.WID_CHANGE)
    content = lines(content, _not_final(state), _alerts(totals))
    embed += round_cards.footer(call, counters)
    return round_cards.summary_card(call, totals, content, embed, _finishing(state, totals) + again)


def _finishing(state: RoundState, left: Totals) -> list[Button]:
    """Apply, while any hits are not off the Danger, and Settle, while gear is open."""
    call, danger, buttons = state.call, state.danger, []
    applied = CallOptions.of(call).applied or 0
    overcome = [it.id for it in left.counters if not it.stands]  # later play redraws no summary
    if danger and (applied or danger.id not in overcome) and (due := state.hits - applied):
        if due < 0:
            label = tr_count("Apply: give back {count} hit", "Apply: give back {count} hits", -due)
        elif applied:
            label = tr_count("Apply {count} more hit", "Apply {count} more hits", due)
        else:
            label = tr_count("Apply {count} hit", "Apply {count} hits", due)
        buttons.append(Button(label, Route.APPLY.id(call.id, state.hits), ButtonStyle.success))
    if any(each.has_buttons for each in state.rolled) and call.is_latest:
        buttons.append(Button(tr("Settle"), Route.SETTLE.id(call.id)))
    return buttons


def _tally(state: RoundState) -> str:
    rolled = state.rolled
    if len(rolled) == 1:
        return f"{_told(rolled[0])}."
    if not rolled:
        return tr("Nobody rolled.")
    return tr_count(
        "{successes} of {rolls} succeeded, with {count} hit in all.",
        "{successes} of {rolls} succeeded, with {count} hits in all.",
        state.hits,
        successes=sum(result.score.success for result in rolled),
        rolls=len(rolled),
    )


def _not_final(state: RoundState) -> str:
    numbers = [f"#{each.number}" for each in state.rolled if each.is_provisional]
    if not numbers:
        return ""
    return tr(
        "Gear in Details could still turn {numbers}. Tap Settle before you narrate."
        if state.call.quiet
        else "Gear could still turn {numbers}. Tap Settle before you narrate.",
        numbers=listed(numbers),
    )


def _alerts(totals: Totals) -> str:
    alert = totals.strain_alert
    sheets = (each for each in totals.sheets.values() if each.name)
    names = [bold(each.name) for each in sheets if alert and each.strain >= alert]
    if not names:
        return ""
    return "⚠️ " + tr_count(
        "{names} has reached the strain alert of {alert}.",
        "{names} have reached the strain alert of {alert}.",
        len(names),
        names=", ".join(words.fitted(names, 400)),
        alert=alert,
    )


def _in_summary(state: RoundState, participant: Participant) -> list[str]:
    """A participant's line, and under it how they rolled and the totals of their sheet."""
    result, notes = state.result_of(participant), []
    if result:
        if state.attribute != result.attribute:
            notes.append(words.attribute(result.attribute))
        notes.append(_hits(result.score.hits))
        notes += [tr("amended")] * (result.corrected_by is not None)
    sheets = state.totals.sheets if state.totals else {}
    if (sheet := sheets.get(state.acting(participant).character_id)) and sheet.name:
        notes += figures.totals(sheet)
    if result and result.reason != state.call.note:
        notes.append(escape(shortened(result.reason, _REASON_SHOWN)))
    return [_line(state, participant), *([f"-# {' · '.join(notes)}"] if notes else [])]


def _outside_helpers(state: RoundState) -> list[str]:
    """Those who took strain for helping, and have no line of their own."""
    sheets = state.totals.sheets if state.totals else {}
    return [
        lines(
            "➕ " + tr("{name} assisted", name=bold(sheet.name)),
            f"-# {' · '.join(figures.totals(sheet))}",
        )
        for id_ in state.outside_helpers
        if (sheet := sheets.get(id_)) and sheet.name
    ]


def _line(state: RoundState, participant: Participant) -> str:
    is_quiet = state.call.quiet
    if result := state.result_of(participant):
        mark = "✅" if result.score.success else "❔" if result.is_provisional else "❌"
        in_brief = _unless_final(result, f"{_told(result)} (#{result.number})")
        said = _in_full(state, result) if is_quiet else in_brief
        return " · ".join([f"{mark} {said}", *round_cards.post_link(result, result.post_id)])
    acting = state.acting(participant)
    post = round_cards.post_link(state.call, participant.post_id)
    helper = " · ".join([f"🤝 {round_cards.named(acting)}", *post])
    if helped := [_name(it.name) for it in state.helped_by(participant)]:
        cost = f" · {_strain(state, acting.character_id)}" if is_quiet else ""
        return labelled(helper, tr("assisted {names}", names=listed(helped)) + cost)
    if participant.state is State.ASSISTED:
        return labelled(helper, tr("offered to assist"))
    said = round_cards.unplayed(participant, tr("to roll" if state.attribute else "to act"))
    offers = (it for it in state.offers if is_quiet and it.player_id == participant.player_id)
    helpers = (tr("{name} will assist", name=_name(each.helper_name)) for each in offers)
    return " · ".join([said, *helpers])


def _told(result: Test) -> str:
    return labelled(bold(result.name), figures.outcome(result.score.success, result.score.strain))


def _hits(count: int) -> str:
    return tr_count("{count} hit", "{count} hits", count)


def _unless_final(result: Test, said: str) -> str:
    return tr("{result}, not final", result=said) if result.is_provisional else said


def _in_full(state: RoundState, result: Test) -> str:
    """All of a result that has no card of its own."""
    if result.score.success:
        said = N_("**Success**, {hits}")
    elif result.score.hits:  # once the card has shrunk, nothing else says why that was too few
        said = N_("**Failure**, {hits} of {needed} needed")
    else:
        said = N_("**Failure**, {hits}")
    outcome = tr(said, hits=_hits(result.score.hits), needed=result.hits_needed)
    dice = " ".join(figures.faces(result.score))
    if state.attribute != result.attribute:
        dice = f"{words.attribute(result.attribute)} {dice}"
    parts = [
        _unless_final(result, outcome),
        _strain(state, result.character_id),
        dice,
        *_circumstances(state, result),
    ]
    return labelled(bold(result.name), f"{' · '.join(parts)} (#{result.number})")


def _circumstances(state: RoundState, result: Test) -> list[str]:
    aids = [_name(each) for each in result.names(result.gear & ~Gear.CAUTION)]
    if result.helper_name:
        helper_id, helper = result.helper_character_id, _name(result.helper_name)
        is_outsider = helper_id in state.outside_helpers
        aids.append(f"{helper} ({_strain(state, helper_id)})" if is_outsider else helper)
    said = [tr("with {aids}", aids=listed(aids))] if aids else []
    said += [tr("rolled for them")] * (not result.is_own)
    said += [tr("amended")] * (result.corrected_by is not None)
    if result.reason not in ("", state.call.note):
        said.append(tr("“{text}”", text=escape(shortened(result.reason, _REASON_IN_LINE))))
    return said


def _strain(state: RoundState, character_id: int | None) -> str:
    """A character's strain before and after all that the round has cost them."""
    cost = sum(each.score.strain for each in state.rolled if each.character_id == character_id)
    helped = sum(it.assisted and it.helper_character_id == character_id for it in state.rolled)
    cost += helped * wid.HELPER_STRAIN
    change = state.moved.overall.get((character_id, "strain"))
    if not cost or change is None:
        return figures.strain_cost(cost)
    if change["after"] - change["before"] == cost:
        return tr("strain {before} → {after}", before=change["before"], after=change["after"])
    # Something besides the round moved it while the round was open.
    said = N_("{cost}, now {strain}" if state.call.is_open else "{cost}, {strain} at the end")
    return tr(said, cost=figures.strain_cost(cost), strain=change["after"])


def _name(name: str) -> str:
    return escape(shortened(name, _NAME_SHOWN))


CARDS: Cards = {
    MessageKind.CALL: round_cards.shrinking(call_card, of_subject(calls.read)),
    MessageKind.ALL_IN: Card(
        summary, lambda tx, it: calls.summary(tx, it.subject_id, it.facts), names_its_readers=True
    ),
}
