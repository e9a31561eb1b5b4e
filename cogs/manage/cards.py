"""A game's card, and what is said as it, its party and its settings change."""

from collections.abc import Sequence

from discord import ButtonStyle

from bot import i18n
from bot.characters import sheet_files
from bot.characters.sheet import Sheet
from bot.core import durations
from bot.core.messages import MessageKind, OutboxMessage
from bot.core.transaction import Transaction
from bot.delivery.cards import Card, Cards, of_subject
from bot.delivery.message import Button, Document, Message
from bot.games import games
from bot.games.games import Game, Settings
from bot.games.servers import SettingsChange
from bot.i18n import N_, tr, tr_count
from bot.manage import editing
from bot.manage.editing import GameChange, Overview
from bot.manage.ending import Ending
from bot.manage.joining import Joined
from bot.manage.pausing import Resumption
from bot.manage.places import Held
from bot.rounds.away import PartyChange
from bot.waiting.excusing import Excusal
from cogs.ui import controls, words
from cogs.ui.routes import Route
from cogs.ui.words import bold, escape, labelled, lines, mention, mentions, tag


def title(name: str) -> str:
    """A game in a sentence."""
    return bold(name) if name else tr("this server's game")


def join_button(game: Game) -> Button:
    return Button(tr("Join"), Route.JOIN.id(game.id), ButtonStyle.success)


def game_card(overview: Overview) -> Message:
    game, name = overview.game, bold(overview.game.name)
    if game.ended:
        return Message("🎭 " + tr("{game} has ended.", game=name))
    heading = f"{name}."
    if game.gm_ids:
        heading = tr("{game}, run by {gms}.", game=name, gms=mentions(game.gm_ids))
    where = ", ".join(words.fitted([_place(each) for each in overview.places], 200))
    content = lines(
        f"🎭 {heading}",
        tr("Played in {places}.", places=where)
        if where
        else tr("It has no place. `/game start` with its name adds one."),
        "-# " + tr("Tap Join to play. `/game status` shows the party."),
    )
    return Message(content, rows=[[join_button(game)]])


def _place(place: Held) -> str:
    return tr("a private thread") if place["private"] else f"<#{place['id']}>"


def game_change(facts: GameChange) -> Message:
    game = facts["game"]
    said = ["🎭 " + tr("{who} changed {game}.", who=mention(facts["by_id"]), game=title(game))]
    if "former_name" in facts:
        said.append(tr("Name: {was} → {now}", was=escape(facts["former_name"]), now=escape(game)))
    if "add_place" in facts:
        said.append(tr("It is now also played in {place}.", place=_place(facts["add_place"])))
    if "remove_place" in facts:
        said.append(tr("It no longer holds {place}.", place=_place(facts["remove_place"])))
    if "add_gm" in facts:
        said.append(tr("{who} is now a GM.", who=mention(facts["add_gm"])))
    if "remove_gm" in facts:
        said.append(tr("{who} is no longer a GM.", who=mention(facts["remove_gm"])))
    if "remove_player" in facts:
        removed = N_(
            "{who} is out of the party, and excused from its calls. "
            "`/character edit` can hand over a sheet that is played only in this game."
        )
        said.append(tr(removed, who=mention(facts["remove_player"])))
    return Message(lines(*said))


def party_change(facts: PartyChange) -> Message:
    sheets = ", ".join(words.fitted([bold(each) for each in facts.get("sheets", [])], 400))
    until = facts.get("until")
    match facts["what"]:
        case "joined" if sheets:
            said = N_("{who} joined {game} with {sheets}.")
        case "joined":
            said = N_("{who} joined {game}.")
        case "brought":
            said = N_("{who} brought {sheets} into {game}.")
        case "left" if sheets:
            said = N_("{who} left {game}, taking {sheets} along.")
        case "left":
            said = N_("{who} left {game}.")
        case "back":
            said = N_("{who} is back in {game}.")
        case "away" if until:
            said = N_("{who} is away from {game} until {time}, or their next roll or throw.")
        case "away":
            said = N_("{who} is away from {game} until their next roll or throw.")
    icon = {"back": "☀️", "away": "🌙"}.get(facts["what"], "👋")
    who, game = mention(facts["player_id"]), title(facts["game"])
    time = words.timestamp(until, "f") if until else ""
    return Message(f"{icon} " + tr(said, who=who, game=game, sheets=sheets, time=time))


def which_to_bring(joined: Joined) -> Message | None:
    game, sheets = joined.game, joined.to_choose_from
    if not sheets:
        return None
    content = tr(
        "You're in {game}, with no character yet. Bring one of yours in, which lets "
        "its GMs change that sheet, or make one with `/character create` where it is played.",
        game=title(game.name),
    )
    if len(sheets) == 1:
        return Message(content, rows=[[controls.bring_in(sheets[0], Route.JOIN, game.id)]])
    return Message(content, rows=controls.character_menus(sheets, Route.JOIN, game.id))


def excusal(facts: Excusal) -> Message:
    by, player = mention(facts["by_id"]), mention(facts["player_id"])
    said = tr("{who} excused {player} from this call, at no cost.", who=by, player=player)
    return Message(f"{tag(facts['number'])} {said}")


def _pause_card(pause: tuple[int | None, Game]) -> Message:
    pause_id, game = pause
    if game.pause_id is None:
        return Message("⏸️ " + tr("This pause is over."))
    if game.pause_id != pause_id:
        return Message("⏸️ " + tr("A later pause replaced this one."))
    content = lines(
        f"⏸️ {words.sentence(_paused(game))}",
        "-# " + tr("Reminders and deadlines wait. Buttons still work."),
    )
    resume = Button(tr("Resume"), Route.RESUME.id(game.pause_id), ButtonStyle.primary)
    return Message(content, rows=[[resume]])


def _paused(game: Game) -> str:
    name, place = title(game.name), f"<#{game.paused_parent_id}>"
    time = words.timestamp(game.resume_at, "f") if game.resume_at else ""
    if game.paused_parent_id and game.resume_at:
        return tr("{game} is paused in {place} until {time}.", game=name, place=place, time=time)
    if game.paused_parent_id:
        return tr("{game} is paused in {place} until a GM resumes it.", game=name, place=place)
    if game.resume_at:
        return tr("{game} is paused until {time}.", game=name, time=time)
    return tr("{game} is paused until a GM resumes it.", game=name)


def resumption(facts: Resumption) -> Message:
    game, by_id = title(facts["game"]), facts["by_id"]
    if by_id:
        said = tr("{who} resumed {game}.", who=mention(by_id), game=game)
    else:
        said = words.sentence(tr("{game} has resumed.", game=game))
    return Message(f"▶️ {said} " + tr("Each reminder and deadline has the time that it had left."))


def really_end(game: Game, gaps: Sequence[str]) -> Message:
    """`gaps` says what its log will lack."""
    buttons = [
        Button(tr("End game"), Route.END.id(game.id), ButtonStyle.danger),
        Button(tr("Keep"), Route.DISMISS.id()),
    ]
    asked = tr(
        "End {game}? I'll cancel what is open, remove its counters, free its places, "
        "and hand you its log and sheets. No sheet or result is deleted.",
        game=bold(game.name),
    )
    return Message(lines(asked, *gaps), rows=[buttons])


def handed_over(game: Game, sheets: Sequence[Sheet]) -> Message:
    content = tr_count(
        "{game} has ended. It had {count} character.",
        "{game} has ended. It had {count} characters.",
        len(sheets),
        game=bold(game.name),
    )
    return Message(content, document=Document("characters.csv", sheet_files.write(sheets)))


def game_end(facts: Ending) -> Message:
    said = tr(
        "{who} ended {game}. What was open is cancelled, and every sheet and result is kept.",
        who=mention(facts["by_id"]),
        game=bold(facts["game"]),
    )
    return Message(f"🎭 {said}")


async def _load_pause(tx: Transaction, outgoing: OutboxMessage) -> tuple[int | None, Game]:
    return outgoing.subject_id, await games.by_id(tx, outgoing.facts)


_LABELS = {
    "gm_role_id": N_("GM role"),
    "remind_after": N_("Remind after"),
    "deadline": N_("Deadline"),
    "strain_alert": N_("Strain alert"),
    "language": N_("Language"),
}


def _settings(shown: Settings) -> dict[str, str]:
    """Each setting in words, by its label."""
    values = {
        "gm_role_id": f"<@&{shown.gm_role_id}>" if shown.gm_role_id else tr("none"),
        "remind_after": durations.spelled(shown.remind_after),
        "deadline": durations.spelled(shown.deadline),
        "strain_alert": str(shown.strain_alert or tr("off")),
        "language": i18n.names().get(shown.language, shown.language),
    }
    return {tr(_LABELS[name]): value for name, value in values.items()}


def settings(game: Game) -> Message:
    values, following = _settings(game.settings), _settings(game.server)
    for label in (tr(_LABELS[name]) for name in game.own_settings):
        values[label] = tr(
            "{value} (the server's is {other})", value=values[label], other=following[label]
        )
    return _listed(values, game.name)


def _listed(values: dict[str, str], game: str = "") -> Message:
    heading = tr("**Settings** of {game}", game=bold(game)) if game else tr("**Settings**")
    return Message(lines(f"⚙️ {heading}", *map(labelled, values, values.values())))


def settings_change(facts: SettingsChange) -> Message:
    before, after = Settings(**facts["before"]), Settings(**facts["after"])
    if not (changed := words.changed(_settings(before), _settings(after))):
        return _listed(_settings(after))
    by = mention(facts["by_id"])
    if "game" in facts:
        said = tr("{by} changed the settings of {game}.", by=by, game=bold(facts["game"]))
    else:
        said = tr("{by} changed the settings.", by=by)
    if (before.remind_after, before.deadline) != (after.remind_after, after.deadline):
        said += " " + tr("Open calls and challenges keep the old values.")
    return Message(lines(f"⚙️ {said}", *changed))


def notifications(dms: bool) -> str:
    return tr(
        "DMs are on. I'll send you a number pad for each throw."
        if dms
        else "DMs are off. I'll mention you in the channel instead, and you can throw on the card."
    )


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
    said = tr(
        "Done. My database no longer holds anything about you."
        if finished
        else "I've begun, and will finish within a few minutes. "
        "Anything you play until then goes too."
    )
    return Message(lines(said, in_backups))


CARDS: Cards = {
    MessageKind.GAME: Card(game_card, of_subject(editing.overview)),
    MessageKind.GAME_CHANGE: Card(game_change),
    MessageKind.GAME_END: Card(game_end),
    MessageKind.PARTY_CHANGE: Card(party_change),
    MessageKind.EXCUSAL: Card(excusal),
    MessageKind.PAUSE: Card(_pause_card, _load_pause),
    MessageKind.RESUMPTION: Card(resumption),
    MessageKind.SETTINGS: Card(settings_change),
}
