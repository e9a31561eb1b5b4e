"""A game's card, and what is said as it and its party change."""

from collections.abc import Sequence
from dataclasses import dataclass

from discord import ButtonStyle

from bot.delivery.cards import Card, Cards
from bot.delivery.message import Button, Document, Message
from bot.game.characters import sheet_files
from bot.game.games import game as games
from bot.game.games.away import PartyChange
from bot.game.games.game import Game
from bot.game.owed import Kind, Owed
from bot.game.running import founding
from bot.game.running.ending import Ended, Ending
from bot.game.running.excusing import Excusal
from bot.game.running.founding import GameChange, Overview
from bot.game.running.joining import Joined
from bot.game.running.pausing import Resumption
from bot.game.running.places import Held
from bot.game.turn import Turn
from bot.language import tr, tr_count
from cogs.ui import asking, words
from cogs.ui.routes import Route
from cogs.ui.words import bold, escape, lines, mention, mentions, tag


@dataclass(frozen=True)
class _Pause:
    id: int | None
    game: Game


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
    story = lines(
        f"🎭 {heading}",
        tr("Played in {places}.", places=where)
        if where
        else tr("It has no place. `/game start` with its name adds one."),
        "-# " + tr("Tap Join to play. `/game status` shows the party."),
    )
    return Message(story, rows=[[join_button(game)]])


def _place(place: Held) -> str:
    return tr("a private thread") if place["private"] else f"<#{place['id']}>"


def game_change(facts: GameChange) -> Message:
    said = [
        "🎭 " + tr("{who} changed {game}.", who=mention(facts["by_id"]), game=title(facts["game"]))
    ]
    if "former_name" in facts:
        said.append(
            tr("Name: {was} → {now}", was=escape(facts["former_name"]), now=escape(facts["game"]))
        )
    if "add_place" in facts:
        said.append(tr("It is now also played in {place}.", place=_place(facts["add_place"])))
    if "remove_place" in facts:
        said.append(tr("It no longer holds {place}.", place=_place(facts["remove_place"])))
    if "add_gm" in facts:
        said.append(tr("{who} is now a GM.", who=mention(facts["add_gm"])))
    if "remove_gm" in facts:
        said.append(tr("{who} is no longer a GM.", who=mention(facts["remove_gm"])))
    if "remove_player" in facts:
        said.append(
            tr(
                "{who} is out of the party, and excused from its calls. "
                "`/character edit` can hand over a sheet that is played only in this game.",
                who=mention(facts["remove_player"]),
            )
        )
    return Message(lines(*said))


def party_change(facts: PartyChange) -> Message:
    sheets = ", ".join(words.fitted([bold(each) for each in facts.get("sheets", [])], 400))
    told = {"who": mention(facts["player_id"]), "game": title(facts["game"])}
    match facts["what"]:
        case "joined" if sheets:
            return Message("👋 " + tr("{who} joined {game} with {sheets}.", sheets=sheets, **told))
        case "joined":
            return Message("👋 " + tr("{who} joined {game}.", **told))
        case "brought":
            return Message("👋 " + tr("{who} brought {sheets} into {game}.", sheets=sheets, **told))
        case "left" if sheets:
            return Message(
                "👋 " + tr("{who} left {game}, taking {sheets} along.", sheets=sheets, **told)
            )
        case "left":
            return Message("👋 " + tr("{who} left {game}.", **told))
        case "back":
            return Message("☀️ " + tr("{who} is back in {game}.", **told))
        case "away" if at := facts.get("until"):
            said = tr(
                "{who} is away from {game} until {time}, or their next roll or throw.",
                time=f"<t:{at}:f>",
                **told,
            )
            return Message(f"🌙 {said}")
        case "away":
            return Message(
                "🌙 " + tr("{who} is away from {game} until their next roll or throw.", **told)
            )


def which_to_bring(joined: Joined) -> Message | None:
    game, sheets = joined.game, joined.to_choose_from
    if not sheets:
        return None
    story = tr(
        "You're in {game}, with no character yet. Bring one of yours in, which lets "
        "its GMs change that sheet, or make one with `/character create` where it is played.",
        game=title(game.name),
    )
    if len(sheets) == 1:
        return Message(story, rows=[[asking.bring_in(sheets[0], Route.JOIN, game.id)]])
    return Message(story, rows=asking.menus(sheets, Route.JOIN, game.id))


def excusal(facts: Excusal) -> Message:
    by, player = mention(facts["by_id"]), mention(facts["player_id"])
    said = tr("{who} excused {player} from this call, at no cost.", who=by, player=player)
    return Message(f"{tag(facts['number'])} {said}")


def _pause_card(pause: _Pause) -> Message:
    game = pause.game
    if game.pause_id is None:
        return Message("⏸️ " + tr("This pause is over."))
    if game.pause_id != pause.id:
        return Message("⏸️ " + tr("A later pause replaced this one."))
    story = lines(
        f"⏸️ {words.sentence(_paused(game))}",
        "-# " + tr("Reminders and deadlines wait. Buttons still work."),
    )
    resume = Button(tr("Resume"), Route.RESUME.id(game.pause_id), ButtonStyle.primary)
    return Message(story, rows=[[resume]])


def _paused(game: Game) -> str:
    name, place, time = title(game.name), f"<#{game.paused_home_id}>", f"<t:{game.resume_at}:f>"
    if game.paused_home_id and game.resume_at:
        return tr("{game} is paused in {place} until {time}.", game=name, place=place, time=time)
    if game.paused_home_id:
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


def really_end(game: Game, gaps: Sequence[str] = ()) -> Message:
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


def handed_over(ended: Ended) -> Message:
    story = tr_count(
        "{game} has ended. It had {count} character.",
        "{game} has ended. It had {count} characters.",
        len(ended.sheets),
        game=bold(ended.game.name),
    )
    return Message(story, document=Document("characters.csv", sheet_files.write(ended.sheets)))


def game_end(facts: Ending) -> Message:
    said = tr(
        "{who} ended {game}. What was open is cancelled, and every sheet and result is kept.",
        who=mention(facts["by_id"]),
        game=bold(facts["game"]),
    )
    return Message(f"🎭 {said}")


async def _load_game(turn: Turn, owed: Owed) -> Overview | None:
    return await founding.overview(turn, owed.subject_id)


async def _load_pause(turn: Turn, owed: Owed) -> _Pause:
    return _Pause(owed.subject_id, await games.by_id(turn, owed.facts))


CARDS: Cards = {
    Kind.GAME: Card(game_card, _load_game),
    Kind.GAME_CHANGE: Card(game_change),
    Kind.GAME_END: Card(game_end),
    Kind.PARTY_CHANGE: Card(party_change),
    Kind.EXCUSAL: Card(excusal),
    Kind.PAUSE: Card(_pause_card, _load_pause),
    Kind.RESUMPTION: Card(resumption),
}
