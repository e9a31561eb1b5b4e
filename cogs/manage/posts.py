"""Roll for this, the command on a message."""

from dataclasses import replace

import discord
from discord import ButtonStyle, app_commands

from bot.characters import roster
from bot.characters.roster import WhichCharacter
from bot.characters.sheet import Character
from bot.core.errors import UserError
from bot.delivery import answers
from bot.delivery.cards import link
from bot.delivery.message import Button, Message, PeopleMenu
from bot.digits import sealed
from bot.games import contexts, permissions
from bot.i18n import tr
from bot.manage import post_calls
from bot.rounds import posts
from bot.rounds.model import Round
from bot.rules import digits
from bot.rules.wid import Attribute
from cogs.digits import sealed_cards
from cogs.ui import controls, guard, people, words
from cogs.ui import rounds as round_cards
from cogs.ui.acting import act
from cogs.ui.base import Click, Interaction, TableBot, TableCog
from cogs.ui.places import require_reach, start_round
from cogs.ui.rounds import require_post, title_of
from cogs.ui.routes import Route
from cogs.ui.words import percent, sentence

_THREAD_STARTER = discord.MessageType.thread_starter_message


class Posts(TableCog):
    def __init__(self, bot: TableBot) -> None:
        super().__init__(bot)
        # discord.py cannot declare a command on messages inside a cog.
        bot.tree.add_command(app_commands.ContextMenu(name="Roll for this", callback=_roll_for))


async def _roll_for(interaction: Interaction, post: discord.Message) -> None:
    _require_players_post(interaction, post)
    if not post.webhook_id:
        offer = await _offer(interaction, post.id, post.author.id)
    elif character := await act(interaction, post_calls.character_named, post.author.name).run():
        offer = await _offer(interaction, post.id, character.player_id, character)
    elif permissions.is_gm(await act(interaction, contexts.of).run()):
        players = PeopleMenu(tr("Choose a player"), Route.POST_CALL.id(post.id))
        asking = tr("No character here has that post's name. Whose is it? You can pick yourself.")
        offer = Message(asking, rows=[[players]])
    else:
        offer = await _for_unknown_name(interaction, post.id, interaction.user.id)
    await answers.ephemeral(interaction, offer)


def _require_players_post(interaction: Interaction, post: discord.Message) -> None:
    if post.channel.id != interaction.channel_id or post.type is _THREAD_STARTER:
        raise UserError("That post is in this thread's channel. Roll for it there.")
    if post.is_system():
        raise UserError("That is one of Discord's own notices. Use this on a player's post.")
    if post.author.id == interaction.application_id or post.author == interaction.client.user:
        raise UserError("That is one of my own cards. Use its buttons, or use this on a post.")
    if post.interaction_metadata or (post.author.bot and not post.webhook_id):
        raise UserError("That is another bot's own message. Use this on a player's post.")


async def _offer(
    interaction: Interaction, post_id: int, author_id: int, character: Character | None = None
) -> Message:
    if author_id == interaction.user.id:
        return await _for_own(interaction, post_id, character)
    await act(interaction, post_calls.require_callable, author_id, post_id, character).run()
    await people.member_of(interaction, author_id)
    return _for_a_gm(post_id, author_id, character)


async def _for_unknown_name(interaction: Interaction, post_id: int, author_id: int) -> Message:
    """For a post whose name is no character's. Its author picks one, if they have several."""
    own = await act(interaction, lambda tx, it: roster.playable(tx, it.guild_id, it.id)).run()
    if author_id != interaction.user.id or len(own) < 2:
        return await _offer(interaction, post_id, author_id)
    return controls.which_character(WhichCharacter(own), "rolls", Route.POST_WHICH, post_id, 0)


def _attributes(route: Route, *numbers: int, then: int) -> list[Button]:
    return [
        Button(sentence(words.attribute(each)), route.id(*numbers, at, then), ButtonStyle.primary)
        for at, each in enumerate(Attribute)
    ]


async def _for_own(
    interaction: Interaction, post_id: int, character: Character | None, round_id: int = 0
) -> Message:
    """What a player can roll for their post. `round_id` is the call that they chose for it."""
    waiting = await act(interaction, posts.waiting_on, post_id, character).run()
    waiting = [each for each in waiting if each.id == round_id] or waiting
    fixed = posts.fixed_in(waiting[0], interaction.user.id) if len(waiting) == 1 else None
    as_id = character.id if character and not fixed else 0
    if len(waiting) == 1:
        offer = _answering(post_id, waiting[0], interaction.user.id, as_id)
    elif waiting:
        calls = [Button(title_of(it), Route.POST_WHICH.id(post_id, it.id, as_id)) for it in waiting]
        rows = [calls[at : at + 5] for at in range(0, len(calls), 5)]
        offer = Message(tr("More than one call is open here. Which is this for?"), rows=rows)
    else:
        throw = Button(tr("Throw"), Route.POST_THROW.id(post_id, 0, as_id), ButtonStyle.primary)
        offer = Message(
            tr("Roll for this post: test an attribute, or make a DIGITS throw for a GM to rate."),
            rows=[_attributes(Route.POST_TEST, post_id, then=as_id), [throw]],
        )
    if character is None:
        return offer
    note = tr(
        "You roll as {name}."
        if fixed or character.companion
        else "You roll as {name}, whom you then play here.",
        name=words.bold((fixed or character).name),
    )
    return replace(offer, content=words.lines(offer.content, note))


def _answering(post_id: int, round_: Round, player_id: int, character_id: int) -> Message:
    """The buttons of a round's own card, each of which first names the post."""
    first = Route.POST_ANSWER.id(post_id, 0, character_id)
    rows = [
        [replace(each, custom_id=f"{first}/{each.custom_id}") for each in row]
        for row in round_cards.view_of(round_).answer_rows(round_, round_.participant_of(player_id))
    ]
    call, called_on = f"**{title_of(round_)}**", posts.called_on(round_, player_id)
    if called_on in (None, post_id):
        said = tr("Answer {call} with this post.", call=call)
    else:
        facts = {"call": call, "link": link(round_, called_on)}
        said = tr("{call} is for [another post](<{link}>), and so will your answer be.", **facts)
    return Message(said, words.quoted(round_.note), words.OPEN, rows=rows)


def _for_a_gm(post_id: int, author_id: int, character: Character | None) -> Message:
    name, as_id = (character.name, character.id) if character else ("", 0)
    chances = {each: percent(digits.odds(each).attacker_wins) for each in digits.RATINGS}
    ratings = [
        Button(f"{each} · {chance}", Route.POST_CALL.id(post_id, author_id, -each, as_id))
        for each, chance in chances.items()
    ]
    content = tr(
        "Call on {player} for this post: to test an attribute, or to throw at a DIGITS rating.",
        player=words.who(name, author_id),
    )
    attributes = _attributes(Route.POST_CALL, post_id, author_id, then=as_id)
    return Message(content, rows=[attributes, ratings[:3], ratings[3:]])


async def _which(interaction: Interaction, post_id: int, round_id: int, *chosen: int) -> None:
    character_id = controls.chosen_character(chosen)
    character = await act(interaction, lambda tx, _: roster.by_id(tx, character_id)).run()
    await answers.replace(interaction, await _for_own(interaction, post_id, character, round_id))


async def _name_the_post(
    interaction: Interaction, post_id: int, round_id: int, character_id: int = 0
) -> None:
    """An id has no room to name the round twice, so 0 is the round of the button that follows."""
    await require_post(interaction, post_id)
    _, numbers = guard.clicked(interaction) or (None, [0])
    await act(interaction, posts.attach, post_id, round_id or numbers[0], character_id).run()


async def _throw(interaction: Interaction, post_id: int, form_id: int = 0, *chosen: int) -> None:
    """With a `form_id`, this answers "Which character?", which `/digits throw` asks too."""
    character_id = controls.chosen_character(chosen)
    await require_reach(interaction)
    if form_id:
        await act(interaction, sealed.begin_as, form_id, character_id).private(sealed_cards.pad)
    else:
        options = sealed.ThrowOptions(post_id=post_id, character_id=character_id)
        await act(interaction, sealed.begin, options).private(sealed_cards.pad)


async def _call(
    interaction: Interaction, post_id: int, author_id: int, choice: int | None = None, *chosen: int
) -> None:
    """Without a `choice`, a GM has only said whose the post is."""
    if choice is None:
        await answers.replace(interaction, await _for_unknown_name(interaction, post_id, author_id))
        return
    await require_post(interaction, post_id)
    author = await people.member_of(interaction, author_id)
    as_id = controls.chosen_character(chosen)
    author = replace(author, post_id=post_id, character_id=as_id or None)
    asked: Attribute | int = -choice if choice < 0 else list(Attribute)[choice]
    await start_round(interaction, [author], act(interaction, post_calls.call, author, asked))


CLICKS: dict[Route, Click] = {
    Route.POST_WHICH: _which,
    Route.POST_ANSWER: _name_the_post,
    Route.POST_THROW: _throw,
    Route.POST_CALL: _call,
}
