"""A game's card, and what is said as it and its party change."""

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
from cogs.ui import asking, words
from cogs.ui.routes import Route
from cogs.ui.words import bold, counted, escape, lines, mention, mentions, tag


@dataclass(frozen=True)
class _Pause:
    id: int | None
    game: Game


def title(name: str) -> str:
    """A game in a sentence."""
    return bold(name) if name else "this server's game"


def join_button(game: Game) -> Button:
    return Button("Join", Route.JOIN.id(game.id), ButtonStyle.success)


def game_card(overview: Overview) -> Message:
    game = overview.game
    if game.ended:
        return Message(f"🎭 {bold(game.name)} has ended.")
    run_by = f", run by {mentions(game.gm_ids)}" if game.gm_ids else ""
    where = ", ".join(words.fitted([_place(each) for each in overview.places], 200))
    story = lines(
        f"🎭 {bold(game.name)}{run_by}.",
        f"Played in {where}."
        if where
        else "It has no place. `/game start` with its name adds one.",
        "-# Tap Join to play. `/game status` shows the party.",
    )
    return Message(story, rows=[[join_button(game)]])


def _place(place: Held) -> str:
    return "a private thread" if place["private"] else f"<#{place['id']}>"


def game_change(facts: GameChange) -> Message:
    said = [f"🎭 {mention(facts['by_id'])} changed {title(facts['game'])}."]
    if "former_name" in facts:
        said.append(f"Name: {escape(facts['former_name'])} → {escape(facts['game'])}")
    if "add_place" in facts:
        said.append(f"It is now also played in {_place(facts['add_place'])}.")
    if "remove_place" in facts:
        said.append(f"It no longer holds {_place(facts['remove_place'])}.")
    if "add_gm" in facts:
        said.append(f"{mention(facts['add_gm'])} is now a GM.")
    if "remove_gm" in facts:
        said.append(f"{mention(facts['remove_gm'])} is no longer a GM.")
    if "remove_player" in facts:
        said.append(
            f"{mention(facts['remove_player'])} is out of the party, and excused from its calls. "
            "`/character edit` can hand over a sheet that is played only in this game."
        )
    return Message(lines(*said))


def party_change(facts: PartyChange) -> Message:
    who, game = mention(facts["player_id"]), title(facts["game"])
    sheets = ", ".join(words.fitted([bold(each) for each in facts.get("sheets", [])], 400))
    match facts["what"]:
        case "joined":
            return Message(f"👋 {who} joined {game}{f' with {sheets}' if sheets else ''}.")
        case "brought":
            return Message(f"👋 {who} brought {sheets} into {game}.")
        case "left":
            return Message(f"👋 {who} left {game}{f', taking {sheets} along' if sheets else ''}.")
        case "back":
            return Message(f"☀️ {who} is back in {game}.")
        case "away":
            until = f"until <t:{at}:f>, or" if (at := facts.get("until")) else "until"
            return Message(f"🌙 {who} is away from {game} {until} their next roll or throw.")


def which_to_bring(joined: Joined) -> Message | None:
    game, sheets = joined.game, joined.to_choose_from
    if not sheets:
        return None
    story = (
        f"You're in {title(game.name)}, with no character yet. Bring one of yours in, which lets "
        "its GMs change that sheet, or make one with `/character create` where it is played."
    )
    if len(sheets) == 1:
        return Message(story, rows=[[asking.bring_in(sheets[0], Route.JOIN, game.id)]])
    return Message(story, rows=asking.menus(sheets, Route.JOIN, game.id))


def excusal(facts: Excusal) -> Message:
    by, player = mention(facts["by_id"]), mention(facts["player_id"])
    return Message(f"{tag(facts['number'])} {by} excused {player} from this call, at no cost.")


def _pause_card(pause: _Pause) -> Message:
    game = pause.game
    if game.pause_id is None:
        return Message("⏸️ This pause is over.")
    if game.pause_id != pause.id:
        return Message("⏸️ A later pause replaced this one.")
    until = f"<t:{game.resume_at}:f>" if game.resume_at else "a GM resumes it"
    where = f" in <#{game.paused_home_id}>" if game.paused_home_id else ""
    story = lines(
        f"⏸️ {words.sentence(title(game.name))} is paused{where} until {until}.",
        "-# Reminders and deadlines wait. Buttons still work.",
    )
    return Message(
        story, rows=[[Button("Resume", Route.RESUME.id(game.pause_id), ButtonStyle.primary)]]
    )


def resumption(facts: Resumption) -> Message:
    game, by_id = title(facts["game"]), facts["by_id"]
    said = f"{mention(by_id)} resumed {game}" if by_id else f"{words.sentence(game)} has resumed"
    return Message(f"▶️ {said}. Each reminder and deadline has the time that it had left.")


def really_end(game: Game) -> Message:
    buttons = [
        Button("End game", Route.END.id(game.id), ButtonStyle.danger),
        Button("Keep", Route.DISMISS.id()),
    ]
    return Message(
        f"End {bold(game.name)}? I'll cancel what is open, remove its counters, free its places, "
        "and hand you its log and sheets. No sheet or result is deleted.",
        rows=[buttons],
    )


def handed_over(ended: Ended) -> Message:
    return Message(
        f"{bold(ended.game.name)} has ended. It had {counted(len(ended.sheets), 'character')}.",
        document=Document("characters.csv", sheet_files.write(ended.sheets)),
    )


def game_end(facts: Ending) -> Message:
    return Message(
        f"🎭 {mention(facts['by_id'])} ended {bold(facts['game'])}. What was open is cancelled, "
        "and every sheet and result is kept."
    )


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
