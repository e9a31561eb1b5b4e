"""Reminders, cancellations, corrections and settings."""

from dataclasses import dataclass

from discord import ButtonStyle

from bot import language
from bot.delivery.cards import Card, Cards
from bot.delivery.message import Button, Message
from bot.game import spans
from bot.game.characters.ledger import Cause
from bot.game.games.game import Game
from bot.game.owed import Kind, Owed
from bot.game.prompts import Prompt, Seat
from bot.game.servers import Settings, SettingsChange
from bot.game.table.chasing import Cancellation
from bot.game.turn import Turn
from bot.game.wid.calls import Ask
from bot.game.wid.rescoring import Correction, Outcome
from bot.language import marked, tr, tr_count
from cogs.ui import chase, strain, words
from cogs.ui.routes import Route
from cogs.ui.words import bold, escape, heads_up, labelled, lines, listed, mention, mentions, tag

DMS_ON = marked("DMs are on. I'll send you a number pad for each throw.")
DMS_OFF = marked(
    "DMs are off. I'll mention you in the channel instead, and you can throw on the card."
)
FORGOTTEN = marked("Done. My database no longer holds anything about you.")
_FORGETTING = marked(
    "I've begun, and will finish within a few minutes. Anything you play until then goes too."
)


@dataclass(frozen=True)
class Reminder:
    prompt: Prompt
    awaited: list[int]


def reminder(due: Reminder) -> Message:
    said = _reminding(due.prompt, due.awaited)
    return Message(lines(f"{tag(due.prompt.number)} 🔔 {said}", *chase.deadline(due.prompt)))


def _reminding(prompt: Prompt, awaited: list[int]) -> str:
    """Each sentence is counted, since most languages have a plural "you"."""
    players, count = mentions(awaited), len(awaited)
    if prompt.kind == "sealed_throw":
        said = tr_count(
            "{players}, a sealed throw is waiting for your rating.",
            "{players}, a sealed throw is waiting for your rating.",
            count,
            players=players,
        )
    elif prompt.kind != "call":
        said = tr_count(
            "{players}, the table is waiting for your DIGITS throw.",
            "{players}, the table is waiting for your DIGITS throw.",
            count,
            players=players,
        )
    elif attribute := Ask.of(prompt).attribute:
        said = tr_count(
            "{players}, the table is waiting for your {attribute} test.",
            "{players}, the table is waiting for your {attribute} test.",
            count,
            players=players,
            attribute=words.attribute(attribute),
        )
    else:
        said = tr_count(
            "{players}, the table is waiting for your action.",
            "{players}, the table is waiting for your action.",
            count,
            players=players,
        )
    return f"{said} {chase.wording(prompt).how_to_answer}"


def stall(prompt: Prompt) -> Message:
    opening = f"{tag(prompt.number)} 🕰️ "
    if not prompt.is_open or not prompt.awaited:
        return Message(opening + tr("This had stalled, and has since moved on."))
    said = tr(
        "This call still waits on {players}."
        if prompt.noun == "call"
        else "This challenge still waits on {players}.",
        players=listed(map(_awaited, prompt.awaited)),
    )
    return Message(lines(opening + said, _if_resolved(prompt)), rows=[chase.buttons(prompt)[:1]])


def _awaited(seat: Seat) -> str:
    player = mention(seat.player_id)
    return tr("{player} (away)", player=player) if seat.away else player


def _if_resolved(prompt: Prompt) -> str:
    match prompt.kind:
        case "challenge" | "digits_call" | "fight_call" | "sealed_throw":
            return tr("Resolve now, and I throw for them.")
        case "call" if not Ask.of(prompt).attribute:
            return tr("Resolve now, and I pass for them.")
        case "call" if prompt.by_gm:
            return tr("Resolve now, and I roll for them.")
        case "call":
            return tr("Resolve now, and I skip them.")


def cancellation(facts: Cancellation) -> Message:
    by, is_call = mention(facts["by_id"]), facts["kind"] == "call"
    if facts["kind"] == "throw" and "fallen" in facts:
        said = tr(
            "This sealed throw is cancelled: {name} is down or removed.", name=bold(facts["fallen"])
        )
    elif facts["kind"] == "throw":
        said = tr(
            "{by} cancelled this sealed throw. Its number was never shown."
            if facts["by_id"]
            else "This sealed throw can no longer be rated, so it is cancelled, unseen.",
            by=by,
        )
    elif "fallen" in facts:
        said = tr(
            "This challenge is cancelled: {name} is down or removed.", name=bold(facts["fallen"])
        )
    elif facts["by_id"] is None:
        said = tr(
            "This call is cancelled, because a player or its channel is gone."
            if is_call
            else "This challenge is cancelled, because a player or its channel is gone."
        )
    elif "excused_id" in facts:
        said = tr(
            "{by} excused {player}, so this call is cancelled."
            if is_call
            else "{by} excused {player}, so this challenge is cancelled.",
            by=by,
            player=mention(facts["excused_id"]),
        )
    else:
        said = tr(
            "{by} cancelled this call." if is_call else "{by} cancelled this challenge.", by=by
        )
    return Message(lines(f"{tag(facts['number'])} {said}", *heads_up(facts["told"])))


def correction(facts: Correction) -> Message:
    said = [
        *_corrected(facts),
        *_rulings(facts),
        *strain.shifts(facts["shifts"], facts["strain_alert"]),
    ]
    said += [
        tr("No strain moved for {name}: the sheet that took it was deleted.", name=bold(name))
        for name in facts.get("sheetless", [])
    ]
    if number := facts["reopened"]:
        said.append(tr("#{number} wants this roll again: answer on its card.", number=number))
    if helper_id := facts.get("helper_id"):
        said.append(
            tr(
                "{helper}'s help is void too, so they have their turn back.",
                helper=mention(helper_id),
            )
            if facts.get("helper_is_awaited")
            else tr(
                "{helper}'s help is void too. They can offer it again.", helper=mention(helper_id)
            )
        )
    return Message(f"{tag(facts['number'])} {lines(*said, *heads_up(facts['told']))}")


def _rulings(facts: Correction) -> list[str]:
    if facts.get("disallowed"):
        return [tr("Gear is disallowed for this test.")]
    gear = [escape(each) for each in facts.get("ruled_out", [])]
    return [tr("Ruled out: {gear}.", gear=listed(gear))] if gear else []


def _corrected(facts: Correction) -> list[str]:
    by, name = mention(facts["by_id"]), bold(facts["name"])
    before, after = facts["before"], facts["after"]
    if before is None:
        return [tr("{by} voided this challenge. Its result no longer stands.", by=by)]
    if after is None:
        was = _outcome(before)
        return [tr("{by} voided {name}'s test: ~~{before}~~.", by=by, name=name, before=was)]
    said = tr(
        "{by} amended {name}'s test: {before} → {after}."
        if facts["cause"] == Cause.AMENDMENT
        else "{by} changed the gear on {name}'s test: {before} → {after}.",
        by=by,
        name=name,
        before=_outcome(before).replace("*", ""),
        after=_outcome(after),
    )
    return [said, *words.changed(_terms(before), _terms(after))]


def _outcome(outcome: Outcome) -> str:
    return strain.outcome(outcome["success"], outcome["strain"])


def _terms(outcome: Outcome) -> dict[str, str]:
    attribute, rank = words.attribute(outcome["attribute"]), outcome["rank"]
    return {
        tr("Attribute"): tr("{attribute} (rank {rank})", attribute=attribute, rank=rank),
        tr("Hits"): str(outcome.get("hits")),
        tr("Hits needed"): str(outcome["hits_needed"]),
        tr("Harmless"): tr("yes" if outcome["harmless"] else "no"),
        tr("Gear"): ", ".join(map(escape, outcome["gear"])) or tr("none"),
        tr("Items placed for"): tr("least strain" if outcome["cautious"] else "success"),
    }


_LABELS = {
    "gm_role_id": marked("GM role"),
    "remind_after": marked("Remind after"),
    "deadline": marked("Deadline"),
    "strain_alert": marked("Strain alert"),
    "language": marked("Language"),
}


def _settings(shown: Settings) -> dict[str, str]:
    """Each setting in words, by its label."""
    values = {
        "gm_role_id": f"<@&{shown.gm_role_id}>" if shown.gm_role_id else tr("none"),
        "remind_after": spans.spelled(shown.remind_after),
        "deadline": spans.spelled(shown.deadline),
        "strain_alert": str(shown.strain_alert or tr("off")),
        "language": language.names().get(shown.language, shown.language),
    }
    return {tr(_LABELS[name]): value for name, value in values.items()}


def settings(current: Settings) -> Message:
    shown = (labelled(label, value) for label, value in _settings(current).items())
    return Message(lines("⚙️ " + tr("**Settings**"), *shown))


def settings_in(game: Game) -> Message:
    if not game.is_named:
        return settings(game.settings)
    values, following = _settings(game.settings), _settings(game.server)
    for label in (tr(_LABELS[name]) for name in game.own_settings):
        values[label] = tr(
            "{value} (the server's is {other})", value=values[label], other=following[label]
        )
    shown = (labelled(label, value) for label, value in values.items())
    return Message(lines("⚙️ " + tr("**Settings** of {game}", game=bold(game.name)), *shown))


def settings_change(facts: SettingsChange) -> Message:
    before, after = Settings(**facts["before"]), Settings(**facts["after"])
    changed = words.changed(_settings(before), _settings(after))
    if not changed:
        return settings(after)
    by = mention(facts["by_id"])
    if "game" in facts:
        said = tr("{by} changed the settings of {game}.", by=by, game=bold(facts["game"]))
    else:
        said = tr("{by} changed the settings.", by=by)
    if (before.remind_after, before.deadline) != (after.remind_after, after.deadline):
        said += " " + tr("Open calls and challenges keep the old values.")
    return Message(lines(f"⚙️ {said}", *changed))


def really_forget(user_id: int) -> Message:
    buttons = [
        Button(tr("Forget me"), Route.FORGET.id(user_id), ButtonStyle.danger),
        Button(tr("Keep"), Route.DISMISS.id()),
    ]
    consequences = (
        tr("Your characters, the tests that were yours alone and your DM setting are deleted."),
        tr("Challenges that await your throw are cancelled, and calls skip you."),
        tr("Quick games that you are in are deleted."),
        tr("What others took part in or now own stays, without your name or your words."),
        tr("Messages already posted stay in Discord."),
    )
    return Message(
        tr("Delete what I hold about you, **in every server**? This can't be undone."),
        [
            *(f"• {each}" for each in consequences),
            "-# " + tr("`/character export` saves your sheets first."),
        ],
        words.BAD,
        rows=[buttons],
    )


def forgotten(finished: bool) -> Message:
    in_backups = tr(
        "Backups that still hold you go within 30 days, once there is a newer one. Until then I "
        "keep your id and the time of this request, to forget you again if one is restored."
    )
    return Message(lines(tr(FORGOTTEN if finished else _FORGETTING), in_backups))


async def _load_reminder(turn: Turn, owed: Owed) -> Reminder | None:
    """A reminder's prompt and people, less any who answered while it was held up."""
    prompt = await chase.load_prompt(turn, owed)
    awaited = [seat.player_id for seat in prompt.awaited] if prompt else []
    still = [each for each in owed.pings if each in awaited]
    return Reminder(prompt, still) if prompt and still else None


def _closed_pad(facts: dict[str, int]) -> Message:
    return Message(
        f"{tag(facts['number'])} " + tr("This pad is closed, since I have forgotten you.")
    )


CARDS: Cards = {
    Kind.CLOSED_PAD: Card(_closed_pad),
    Kind.REMINDER: Card(reminder, _load_reminder),
    Kind.STALL: Card(stall, chase.load_prompt, names_its_readers=True),
    Kind.CANCELLATION: Card(cancellation),
    Kind.CORRECTION: Card(correction, follows=Kind.CALL),
    Kind.SETTINGS: Card(settings_change),
}
