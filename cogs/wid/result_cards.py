"""A test's result, with the gear that could still change it."""

from discord import ButtonStyle

from bot.delivery.cards import Card, Cards, link
from bot.delivery.message import Button, Message
from bot.game.outbox import About
from bot.game.owed import Kind, Owed
from bot.game.text import shortened
from bot.game.turn import Turn
from bot.game.wid import gear, results
from bot.game.wid.gear import Choice
from bot.game.wid.results import Gear, Result
from bot.language import tr, tr_count
from cogs.ui import posts, scores, strain, words
from cogs.ui.pictures import dice_picture
from cogs.ui.routes import Route
from cogs.ui.words import (
    bold,
    escape,
    isolated,
    labelled,
    lines,
    listed,
    mention,
    sentence,
    tag,
    who,
)

_LABEL_LIMIT = 80


def result_card(result: Result) -> Message:
    score = result.score
    outcome = strain.outcome(score.success, score.strain)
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
        story = lines(f"{tag(result.number)} 🎲 ~~{headline}~~", voided)
        return Message(story, [*words.quoted(result.reason), scores.dice(score)], words.OVER)
    story = lines(
        f"{tag(result.number)} 🎲 {headline}",
        _rolled_for(result),
        _helped_by(result),
        strain.alert(result.name, result.strain_total, result.strain_alert),
        strain.alert(result.helper_name, result.helper_total, result.strain_alert),
        _overruled(result),
        _also_called(result),
        posts.under(result, result.post_id),
    )
    detail = [
        *words.quoted(result.reason),
        scores.dice(score),
        *_gear(result),
        _totals(result),
    ]
    # In an embed a mention can show as a bare number, so terms that have one go in the story.
    if result.call_number or result.corrected_by is not None:
        story = lines(story, _terms(result))
    else:
        detail.append(_terms(result))
    colour = words.GOOD if score.success else words.BAD
    # No call's card may be near, so this is where a GM amends it as they read.
    details = [[Button(tr("Details"), Route.DETAILS.id(result.id))]] if result.post_id else []
    return Message(story, detail, colour, dice_picture(score), rows=[*gear_rows(result), *details])


def _rolled_for(result: Result) -> str:
    if result.absent:
        return tr("I rolled for {player}, who hadn't answered.", player=mention(result.player_id))
    if result.proxy_id is not None:
        return tr(
            "Rolled for {player} by {gm}.",
            player=mention(result.player_id),
            gm=mention(result.proxy_id),
        )
    return ""


def _overruled(result: Result) -> str:
    if not result.overruled:
        return ""
    return tr(
        "This answers #{number}, so it took that call's terms, not those typed.",
        number=result.call_number,
    )


def _also_called(result: Result) -> str:
    calls = [
        f"[#{number}](<{link(About(0, result.guild_id, channel_id), card_id)}>)"
        for number, channel_id, card_id in result.also_called
    ]
    return "⏳ " + tr("This roll left {calls} still waiting.", calls=listed(calls)) if calls else ""


def _helped_by(result: Result) -> str:
    helper = sentence(who(result.helper_name, result.helper_id))
    return tr("{helper} assists, and takes 1 strain.", helper=helper) if result.assisted else ""


def _gear(result: Result) -> list[str]:
    score, said = result.score, []
    if Gear.EXPERTISE in result.gear:
        said.append(
            tr("Expertise ({name}) adds a hit.", name=escape(result.expertise))
            if result.expertise
            else tr("Expertise adds a hit.")
        )
    if items := [escape(name) for name in result.names(result.gear & ~Gear.EXPERTISE)]:
        said.append(
            tr(
                "With {items}: {change}.",
                items=listed(items),
                change=scores.raises(score) or tr("no change"),
            )
        )
    if score.cancelled and not result.harmless:
        said.append(
            tr_count(
                "Spare hits cancel {count} fumble.",
                "Spare hits cancel {count} fumbles.",
                score.cancelled,
            )
        )
    return said


def _totals(result: Result) -> str:
    totals = [f"{escape(result.name)} **{result.strain_total}**"]
    if result.helper_name:
        totals.append(f"{escape(result.helper_name)} **{result.helper_total}**")
    return tr("Strain now: {totals}", totals=", ".join(totals))


def hits_needed(count: int) -> str:
    return tr_count("{count} hit needed", "{count} hits needed", count)


def _terms(result: Result) -> str:
    terms = [tr("Rank {rank}", rank=result.rank), hits_needed(result.hits_needed)]
    if result.harmless:
        terms.append(tr("harmless"))
    if result.call_number:
        terms.append(
            tr(
                "called by {caller} in #{number}",
                caller=mention(result.caller_id),
                number=result.call_number,
            )
        )
    if result.corrected_by is not None:
        terms.append(tr("amended by {person}", person=mention(result.corrected_by)))
    return f"-# {' · '.join(terms)}"


def gear_rows(result: Result) -> list[list[Button]]:
    if not result.gear_is_open:
        return []
    buttons = [
        Button(
            _improvement(result, choice), Route.GEAR.id(result.id, choice.gear), ButtonStyle.primary
        )
        for choice in gear.improvements(result)
    ]
    if safer := gear.safer_failure(result):
        label = tr(
            "Fail instead: {raises} with both items, {cost}"
            if safer.added.items
            else "Fail instead: {raises}, {cost}",
            raises=scores.raises(safer.score),
            cost=strain.cost(safer.score.strain),
        )
        buttons.append(Button(label, Route.GEAR.id(result.id, safer.gear)))
    if result.is_provisional:
        buttons.append(Button(tr("Keep it"), Route.KEEP.id(result.id)))
    if result.gear != result.declared:
        buttons.append(Button(tr("Undo"), Route.GEAR.id(result.id, result.declared)))
    # Two to a row, so that a phone shows the labels whole.
    return [buttons[at : at + 2] for at in range(0, len(buttons), 2)]


def _improvement(result: Result, choice: Choice) -> str:
    """Such as "Rope: 4→5, success"."""
    now, then = result.score, choice.score
    effects = [tr("+1 hit")] if Gear.EXPERTISE in choice.added else []
    named = choice.added
    if choice.added.items:
        raised = sum(max(0, die - was) for was, die in zip(now.dice, then.dice, strict=True))
        if raised > choice.added.items:
            named |= choice.gear & ~Gear.EXPERTISE  # the items in use move too
        effects.append(scores.raises(then, since=now))
    if then.success and not now.success:
        effects.append(tr("success"))
    if then.strain != now.strain:
        effects.append(strain.cost(then.strain))
    how = ", ".join(effects)
    room = _LABEL_LIMIT - len(labelled("", how)) - 2  # two isolates
    return labelled(isolated(shortened(" + ".join(result.names(named)), room)), how)


def _card(found: Result | int) -> Message:
    if isinstance(found, Result):
        return result_card(found)
    return Message(f"{tag(found)} 🎲 " + tr("This test was deleted at its player's request."))


async def _load(turn: Turn, owed: Owed) -> Result | int | None:
    """The test or, if it went with a player who was forgotten, its number."""
    return await results.by_id(turn, owed.subject_id) or owed.facts


CARDS: Cards = {Kind.RESULT: Card(_card, _load, names_its_readers=True)}
