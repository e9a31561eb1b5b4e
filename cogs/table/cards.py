"""Reminders, cancellations, corrections and settings."""

from dataclasses import dataclass

from discord import ButtonStyle

from bot.delivery.cards import Card, Cards
from bot.delivery.message import Button, Message
from bot.game import spans
from bot.game.characters.ledger import Cause
from bot.game.games.game import Game
from bot.game.owed import Kind, Owed
from bot.game.prompts import Prompt
from bot.game.servers import Settings, SettingsChange
from bot.game.table.chasing import Cancellation
from bot.game.turn import Turn
from bot.game.wid.rescoring import Correction, Outcome
from cogs.ui import chase, strain, words
from cogs.ui.routes import Route
from cogs.ui.words import bold, escape, heads_up, lines, listed, mention, mentions, tag

DMS_ON = "DMs are on. I'll send you a number pad for each throw."
DMS_OFF = "DMs are off. I'll mention you in the channel instead, and you can throw on the card."
FORGOTTEN = "Done. I no longer hold anything about you."
_FORGETTING = (
    "I've begun, and will finish within a few minutes. Anything you play until then goes too."
)


@dataclass(frozen=True)
class Reminder:
    prompt: Prompt
    awaited: list[int]


def reminder(due: Reminder) -> Message:
    prompt, wording = due.prompt, chase.wording(due.prompt)
    story = (
        f"{tag(prompt.number)} 🔔 {mentions(due.awaited)}, the table is waiting for your "
        f"{wording.awaited}. {wording.how_to_answer}."
    )
    return Message(lines(story, *chase.deadline(prompt)))


def stall(prompt: Prompt) -> Message:
    if not prompt.is_open or not prompt.awaited:
        return Message(f"{tag(prompt.number)} 🕰️ This had stalled, and has since moved on.")
    awaited = listed(f"{mention(seat.player_id)}{' (away)' * seat.away}" for seat in prompt.awaited)
    story = lines(
        f"{tag(prompt.number)} 🕰️ This {prompt.noun} still waits on {awaited}.",
        f"Resolve now, and I {chase.wording(prompt).for_the_absent} them.",
    )
    return Message(story, rows=[chase.buttons(prompt)[:1]])


def cancellation(facts: Cancellation) -> Message:
    if facts["by_id"] is None:
        said = f"This {facts['kind']} is cancelled, because a player or its channel is gone."
    elif "excused_id" in facts:
        by, player = mention(facts["by_id"]), mention(facts["excused_id"])
        said = f"{by} excused {player}, so this {facts['kind']} is cancelled."
    else:
        said = f"{mention(facts['by_id'])} cancelled this {facts['kind']}."
    return Message(lines(f"{tag(facts['number'])} {said}", *heads_up(facts["told"])))


def correction(facts: Correction) -> Message:
    by, before, after = mention(facts["by_id"]), facts["before"], facts["after"]
    test = f"{bold(facts['name'])}'s test"
    if before is None:
        said = [f"{by} voided this challenge. Its result no longer stands."]
    elif after is None:
        said = [f"{by} voided {test}: ~~{_outcome(before)}~~."]
    else:
        verb = "amended" if facts["cause"] == Cause.AMENDMENT else "changed the gear on"
        said = [
            f"{by} {verb} {test}: {_outcome(before).replace('*', '')} → {_outcome(after)}.",
            *_changed_terms(before, after),
        ]
    said += strain.shifts(facts["shifts"], facts["strain_alert"])
    said += [
        f"No strain moved for {bold(name)}: the sheet that took it was deleted."
        for name in facts.get("sheetless", [])
    ]
    if facts["reopened"]:
        said.append(f"#{facts['reopened']} wants this roll again: answer on its card.")
    return Message(f"{tag(facts['number'])} {lines(*said, *heads_up(facts['told']))}")


def _outcome(outcome: Outcome) -> str:
    return strain.outcome(outcome["success"], outcome["strain"])


def _changed_terms(before: Outcome, after: Outcome) -> list[str]:
    def terms(outcome: Outcome) -> dict[str, str]:
        return {
            "Attribute": f"{outcome['attribute']} (rank {outcome['rank']})",
            "Hits needed": str(outcome["hits_needed"]),
            "Harmless": "yes" if outcome["harmless"] else "no",
            "Gear": ", ".join(map(escape, outcome["gear"])) or "none",
            "Items placed for": "least strain" if outcome["cautious"] else "success",
        }

    return words.changed(terms(before), terms(after))


_LABELS = {"remind_after": "Remind after", "deadline": "Deadline", "strain_alert": "Strain alert"}


def _settings(shown: Settings) -> dict[str, str]:
    return {
        "GM role": f"<@&{shown.gm_role_id}>" if shown.gm_role_id else "none",
        "Remind after": spans.spelled(shown.remind_after),
        "Deadline": spans.spelled(shown.deadline),
        "Strain alert": str(shown.strain_alert or "off"),
    }


def settings(current: Settings) -> Message:
    return Message(
        lines("⚙️ **Settings**", *(f"{name}: {value}" for name, value in _settings(current).items()))
    )


def settings_in(game: Game) -> Message:
    if not game.is_named:
        return settings(game.settings)
    following = _settings(game.server)
    own = {_LABELS[name] for name in game.own_settings}
    shown = (
        f"{label}: {value}" + (f" (the server's is {following[label]})" if label in own else "")
        for label, value in _settings(game.settings).items()
    )
    return Message(lines(f"⚙️ **Settings** of {bold(game.name)}", *shown))


def settings_change(facts: SettingsChange) -> Message:
    before, after = Settings(**facts["before"]), Settings(**facts["after"])
    changed = words.changed(_settings(before), _settings(after))
    if not changed:
        return settings(after)
    whose = f"the settings of {bold(facts['game'])}" if "game" in facts else "the settings"
    is_of_pace = (before.remind_after, before.deadline) != (after.remind_after, after.deadline)
    note = " Open calls and challenges keep the old values." if is_of_pace else ""
    return Message(lines(f"⚙️ {mention(facts['by_id'])} changed {whose}.{note}", *changed))


def really_forget(user_id: int) -> Message:
    buttons = [
        Button("Forget me", Route.FORGET.id(user_id), ButtonStyle.danger),
        Button("Keep", Route.DISMISS.id()),
    ]
    return Message(
        "Delete what I hold about you, **in every server**? This can't be undone.",
        [
            "• Your characters, the tests that were yours alone and your DM setting are deleted.",
            "• Challenges that await your throw are cancelled, and calls skip you.",
            "• Quick games that you are in are deleted.",
            "• What others took part in or now own stays, without your name or your words.",
            "• Messages already posted stay in Discord.",
            "-# `/character export` saves your sheets first.",
        ],
        words.BAD,
        rows=[buttons],
    )


def forgotten(finished: bool) -> Message:
    return Message(FORGOTTEN if finished else _FORGETTING)


async def _load_reminder(turn: Turn, owed: Owed) -> Reminder | None:
    """A reminder's prompt and people, less any who answered while it was held up."""
    prompt = await chase.load_prompt(turn, owed)
    awaited = [seat.player_id for seat in prompt.awaited] if prompt else []
    still = [each for each in owed.pings if each in awaited]
    return Reminder(prompt, still) if prompt and still else None


CARDS: Cards = {
    Kind.REMINDER: Card(reminder, _load_reminder),
    Kind.STALL: Card(stall, chase.load_prompt, names_its_readers=True),
    Kind.CANCELLATION: Card(cancellation),
    Kind.CORRECTION: Card(correction, follows=Kind.CALL),
    Kind.SETTINGS: Card(settings_change),
}
