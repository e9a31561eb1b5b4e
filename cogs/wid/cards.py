"""The cards of a test, of a correction to one, and of an offer to assist."""

from collections.abc import Iterator

from discord import ButtonStyle

from bot.core.messages import MessageKind, OutboxMessage
from bot.core.outbox import About
from bot.core.text import shortened
from bot.core.transaction import Transaction
from bot.delivery.cards import Card, Cards, link, of_subject
from bot.delivery.message import Button, Message
from bot.i18n import N_, tr, tr_count
from bot.ledger import Cause
from bot.wid import assists, gear, tests
from bot.wid.assists import Assist, AssistStatus, Withdrawal
from bot.wid.gear import Choice
from bot.wid.rescoring import Correction, Outcome
from bot.wid.tests import Gear, Test
from cogs.ui import figures, words
from cogs.ui import rounds as round_cards
from cogs.ui.pictures.dice import dice_picture
from cogs.ui.routes import Route
from cogs.ui.words import bold, escape, labelled, lines, listed, mention, sentence, tag, who

_LABEL_LIMIT = 80

_NOTES = {
    AssistStatus.OPEN: N_("A fifth die, and 4s are hits. The helper takes 1 strain at the roll."),
    AssistStatus.USED: N_("The help was given."),
    AssistStatus.WITHDRAWN: N_("Withdrawn, at no cost."),
    AssistStatus.LAPSED: N_("Lapsed, at no cost."),
}
# By whether it is open, and whether it is for a call.
_OFFERING = {
    (True, True): N_("{helper} offers to assist {player} with #{number}."),
    (True, False): N_("{helper} offers to assist {player} with their next test here."),
    (False, True): N_("{helper} offered to assist {player} with #{number}."),
    (False, False): N_("{helper} offered to assist {player} with their next test here."),
}


def result_card(result: Test) -> Message:
    score = result.score
    outcome = figures.outcome(score.success, score.strain)
    headline = tr(
        "{name} tests {attribute}: {outcome}.",
        name=bold(result.name),
        attribute=words.attribute(result.attribute),
        outcome=outcome,
    )
    if result.is_provisional:
        headline += " " + tr("Not final.")
    if result.void:
        voided = tr("Voided by {person}.", person=mention(result.corrected_by))
        content = lines(f"{tag(result.number)} 🎲 ~~{headline}~~", voided)
        return Message(content, [*words.quoted(result.reason), figures.dice(score)], words.OVER)
    content = lines(f"{tag(result.number)} 🎲 {headline}", *_remarks(result))
    embed = [*words.quoted(result.reason), figures.dice(score), *_gear(result), _totals(result)]
    # In an embed a mention can show as a bare number, so terms that have one go in the content.
    if result.call_number or result.corrected_by is not None:
        content = lines(content, _terms(result))
    else:
        embed.append(_terms(result))
    colour = words.GOOD if score.success else words.BAD
    # No call's card may be near, so this is where a GM amends it as they read.
    details = [[Button(tr("Details"), Route.DETAILS.id(result.id))]] if result.post_id else []
    return Message(content, embed, colour, dice_picture(score), rows=[*gear_rows(result), *details])


def _remarks(result: Test) -> Iterator[str]:
    player = mention(result.player_id)
    if result.absent:
        yield tr("I rolled for {player}, who hadn't answered.", player=player)
    elif result.proxy_id is not None:
        yield tr("Rolled for {player} by {gm}.", player=player, gm=mention(result.proxy_id))
    if result.assisted:
        helper = sentence(who(result.helper_name, result.helper_id))
        yield tr("{helper} assists, and takes 1 strain.", helper=helper)
    yield figures.alert(result.name, result.strain_total, result.strain_alert)
    yield figures.alert(result.helper_name, result.helper_total, result.strain_alert)
    if result.overruled:
        said = N_("This answers #{number}, so it took that call's terms, not those typed.")
        yield tr(said, number=result.call_number)
    if calls := [
        f"[#{number}](<{link(About(0, result.guild_id, channel_id), card_id)}>)"
        for number, channel_id, card_id in result.also_called
    ]:
        yield "⏳ " + tr("This roll left {calls} still waiting.", calls=listed(calls))
    yield round_cards.post_line(result, result.post_id)


def _gear(result: Test) -> Iterator[str]:
    score = result.score
    if Gear.EXPERTISE in result.gear:
        name = escape(result.expertise)
        yield tr("Expertise ({name}) adds a hit." if name else "Expertise adds a hit.", name=name)
    if items := [escape(name) for name in result.names(result.gear & ~Gear.EXPERTISE)]:
        change = figures.raises(score) or tr("no change")
        yield tr("With {items}: {change}.", items=listed(items), change=change)
    if score.cancelled and not result.harmless:
        yield tr_count(
            "Spare hits cancel {count} fumble.",
            "Spare hits cancel {count} fumbles.",
            score.cancelled,
        )


def _totals(result: Test) -> str:
    totals = [f"{words.name_of(result.name)} **{result.strain_total}**"]
    if result.helper_name:
        totals.append(f"{escape(result.helper_name)} **{result.helper_total}**")
    return tr("Strain now: {totals}", totals=", ".join(totals))


def hits_needed(count: int) -> str:
    return tr_count("{count} hit needed", "{count} hits needed", count)


def _terms(result: Test) -> str:
    terms = [tr("Rank {rank}", rank=result.rank), hits_needed(result.hits_needed)]
    if result.harmless:
        terms.append(tr("harmless"))
    if number := result.call_number:
        caller = mention(result.caller_id)
        terms.append(tr("called by {caller} in #{number}", caller=caller, number=number))
    if result.corrected_by is not None:
        terms.append(tr("amended by {person}", person=mention(result.corrected_by)))
    return f"-# {' · '.join(terms)}"


def gear_rows(result: Test) -> list[list[Button]]:
    if not result.has_buttons:
        return []
    buttons = [
        Button(_improvement(result, it), Route.GEAR.id(result.id, it.gear), ButtonStyle.primary)
        for it in gear.improvements(result)
    ]
    if safer := gear.safer_failure(result):
        label = tr(
            "Fail instead: {raises} with both items, {cost}"
            if safer.added.items
            else "Fail instead: {raises}, {cost}",
            raises=figures.raises(safer.score),
            cost=figures.strain_cost(safer.score.strain),
        )
        buttons.append(Button(label, Route.GEAR.id(result.id, safer.gear)))
    if result.is_provisional:
        buttons.append(Button(tr("Keep it"), Route.KEEP.id(result.id)))
    if result.gear != result.declared:
        buttons.append(Button(tr("Undo"), Route.GEAR.id(result.id, result.declared)))
    # Two to a row, so that a phone shows the labels whole.
    return [buttons[at : at + 2] for at in range(0, len(buttons), 2)]


def _improvement(result: Test, choice: Choice) -> str:
    """Such as "Rope: 4→5, success"."""
    now, then = result.score, choice.score
    effects = [tr("+1 hit")] if Gear.EXPERTISE in choice.added else []
    named = choice.added
    if choice.added.items:
        raised = sum(max(0, die - was) for was, die in zip(now.dice, then.dice, strict=True))
        if raised > choice.added.items:
            named |= choice.gear & ~Gear.EXPERTISE  # the items in use move too
        effects.append(figures.raises(then, since=now))
    if then.success and not now.success:
        effects.append(tr("success"))
    if then.strain != now.strain:
        effects.append(figures.strain_cost(then.strain))
    how = ", ".join(effects)
    room = _LABEL_LIMIT - len(labelled("", how)) - 2  # two isolates
    return labelled(words.isolated(shortened(" + ".join(result.names(named)), room)), how)


async def _load(tx: Transaction, outgoing: OutboxMessage) -> Test | int | None:
    """The test or, if it went with a player who was forgotten, its number."""
    return await tests.by_id(tx, outgoing.subject_id) or outgoing.facts


def _card(found: Test | int) -> Message:
    if isinstance(found, Test):
        return result_card(found)
    return Message(f"{tag(found)} 🎲 " + tr("This test was deleted at its player's request."))


def assist_card(offer: Assist) -> Message:
    is_open = offer.status is AssistStatus.OPEN
    said = tr(
        _OFFERING[is_open, bool(offer.call_number)],
        helper=who(offer.helper_name, offer.helper_id),
        player=mention(offer.player_id),
        number=offer.call_number,
    )
    content = lines(f"🤝 {sentence(said)}", f"-# {tr(_NOTES[offer.status])}")
    if is_open and offer.paused:
        content += "\n-# ⏸️ " + tr("Paused. This offer keeps until the game resumes.")
    rows = [[Button(tr("Withdraw"), Route.WITHDRAW.id(offer.id))]] if is_open else []
    return Message(content, rows=rows, repost_if_deleted=is_open)


def withdrawal(facts: Withdrawal) -> Message:
    helper, player = mention(facts["helper_id"]), mention(facts["player_id"])
    if facts["by_id"] is None:
        said = N_("{helper}'s offer to assist {player} has lapsed, at no cost.")
    elif facts["by_id"] == facts["helper_id"]:
        said = N_("{helper} withdrew their offer to assist {player}.")
    elif facts["by_id"] == facts["player_id"]:
        said = N_("{player} will roll without {helper}'s help.")
    else:
        said = N_("{gm} withdrew {helper}'s offer to assist {player}.")
    content = "↩️ " + tr(said, helper=helper, player=player, gm=mention(facts["by_id"]))
    if number := facts.get("awaited_in"):
        content += "\n" + tr(
            "#{number} needs {helper}'s answer again.", number=number, helper=helper
        )
    return Message(content)


def correction(facts: Correction) -> Message:
    said = _corrected(facts)
    if facts.get("disallowed"):
        said.append(tr("Gear is disallowed for this test."))
    elif ruled_out := facts.get("ruled_out"):
        said.append(tr("Ruled out: {gear}.", gear=listed(map(escape, ruled_out))))
    said += figures.strain_changes(facts["changes"], facts["strain_alert"])
    said += [
        tr("No strain moved for {name}: the sheet that took it was deleted.", name=bold(name))
        for name in facts.get("sheetless", [])
    ]
    if number := facts["reopened"]:
        said.append(tr("#{number} wants this roll again: answer on its card.", number=number))
    if helper_id := facts.get("helper_id"):
        too = N_("{helper}'s help is void too. They can offer it again.")
        if facts.get("helper_is_awaited"):
            too = N_("{helper}'s help is void too, so they have their turn back.")
        said.append(tr(too, helper=mention(helper_id)))
    return Message(f"{tag(facts['number'])} {lines(*said, *words.heads_up(facts['told']))}")


def _corrected(facts: Correction) -> list[str]:
    by, name = mention(facts["by_id"]), bold(facts["name"])
    before, after = facts["before"], facts["after"]
    if before is None:
        return [tr("{by} voided this challenge. Its result no longer stands.", by=by)]
    was = figures.outcome(before["success"], before["strain"])
    if after is None:
        return [tr("{by} voided {name}'s test: ~~{before}~~.", by=by, name=name, before=was)]
    said = tr(
        "{by} amended {name}'s test: {before} → {after}."
        if facts["cause"] == Cause.AMENDMENT
        else "{by} changed the gear on {name}'s test: {before} → {after}.",
        by=by,
        name=name,
        before=was.replace("*", ""),
        after=figures.outcome(after["success"], after["strain"]),
    )
    return [said, *words.changed(_corrected_terms(before), _corrected_terms(after))]


def _corrected_terms(outcome: Outcome) -> dict[str, str]:
    attribute, rank = words.attribute(outcome["attribute"]), outcome["rank"]
    return {
        tr("Attribute"): tr("{attribute} (rank {rank})", attribute=attribute, rank=rank),
        tr("Hits"): str(outcome.get("hits")),
        tr("Hits needed"): str(outcome["hits_needed"]),
        tr("Harmless"): tr("yes" if outcome["harmless"] else "no"),
        tr("Gear"): ", ".join(map(escape, outcome["gear"])) or tr("none"),
        tr("Items placed for"): tr("least strain" if outcome["cautious"] else "success"),
    }


CARDS: Cards = {
    MessageKind.RESULT: Card(_card, _load, names_its_readers=True),
    MessageKind.CORRECTION: Card(correction, follows=MessageKind.CALL),
    MessageKind.OFFER: Card(assist_card, of_subject(assists.by_id)),
    MessageKind.WITHDRAWAL: Card(withdrawal),
}
