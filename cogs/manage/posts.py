"""Roll for this, the command on a message."""

from collections.abc import Sequence
from dataclasses import replace

import discord
from discord import ButtonStyle, app_commands

from bot.core.errors import UserError
from bot.core.transaction import Person
from bot.delivery import answers
from bot.delivery.message import Button, Message
from bot.digits import sealed
from bot.i18n import tr
from bot.manage import post_calls
from bot.rounds import posts
from bot.rounds.model import Round
from bot.rules import digits
from bot.rules.wid import Attribute
from cogs.digits import sealed_cards
from cogs.ui import controls, words
from cogs.ui import rounds as round_cards
from cogs.ui.acting import act
from cogs.ui.base import Click, Interaction, TableBot, TableCog
from cogs.ui.places import point_out_stray_post, require_reach, warn_of_borrowed_sheets
from cogs.ui.rounds import require_post, title_of
from cogs.ui.routes import Route
from cogs.ui.words import mention, percent, sentence

_MAX_CALLS = 5  # a row each
_THREAD_STARTER = discord.MessageType.thread_starter_message


class Posts(TableCog):
    def __init__(self, bot: TableBot) -> None:
        super().__init__(bot)
        # discord.py cannot declare a command on messages inside a cog.
        bot.tree.add_command(app_commands.ContextMenu(name="Roll for this", callback=_roll_for))


async def _roll_for(interaction: Interaction, post: discord.Message) -> None:
    if _author_id(interaction, post) == interaction.user.id:
        offer = _for_own(
            interaction, post.id, await act(interaction, posts.waiting_on, post.id).run()
        )
    else:
        author = Person(post.author.id, post.author.display_name, post_id=post.id)
        await act(interaction, post_calls.begin, author).run()
        offer = _for_a_gm(post.id, author.id)
    await answers.ephemeral(interaction, offer)


def _author_id(interaction: Interaction, post: discord.Message) -> int:
    """Whose post it is. Nothing says who wrote through a webhook, so that one is the asker's."""
    if post.channel.id != interaction.channel_id or post.type is _THREAD_STARTER:
        raise UserError("That post is in this thread's channel. Roll for it there.")
    if post.is_system():
        raise UserError("That is one of Discord's own notices. Use this on a player's post.")
    if post.author.id == interaction.application_id or post.author == interaction.client.user:
        raise UserError("That is one of my own cards. Use its buttons, or use this on a post.")
    if post.webhook_id and not post.interaction_metadata:
        return interaction.user.id
    if post.author.bot:
        raise UserError("That is another bot's own message. Use this on a player's post.")
    return post.author.id


def _attributes(route: Route, *numbers: int) -> list[Button]:
    return [
        Button(sentence(words.attribute(each)), route.id(*numbers, at), ButtonStyle.primary)
        for at, each in enumerate(Attribute)
    ]


def _for_own(interaction: Interaction, post_id: int, waiting: Sequence[Round]) -> Message:
    if len(waiting) == 1:
        return _answering(post_id, waiting[0], interaction.user.id)
    if waiting:
        rows = [[Button(title_of(it), Route.POST_WHICH.id(post_id, it.id))] for it in waiting]
        content = tr("More than one call is open here. Which is this for?")
        return Message(content, rows=rows[:_MAX_CALLS])
    throw = Button(tr("Throw"), Route.POST_THROW.id(post_id), ButtonStyle.primary)
    content = tr("Roll for this post: test an attribute, or make a DIGITS throw for a GM to rate.")
    return Message(content, rows=[_attributes(Route.POST_TEST, post_id), [throw]])


def _answering(post_id: int, round_: Round, player_id: int) -> Message:
    """The buttons of a round's own card, each of which first names the post."""
    first = Route.POST_ANSWER.id(post_id, round_.id)
    rows = [
        [replace(each, custom_id=f"{first}/{each.custom_id}") for each in row]
        for row in round_cards.view_of(round_).answer_rows(round_, round_.participant_of(player_id))
    ]
    said = tr("Answer {call} with this post.", call=f"**{title_of(round_)}**")
    return Message(said, words.quoted(round_.note), words.OPEN, rows=rows)


def _for_a_gm(post_id: int, author_id: int) -> Message:
    ratings = [
        Button(
            f"{each} · {percent(digits.odds(each).attacker_wins)}",
            Route.POST_CALL.id(post_id, author_id, -each),
        )
        for each in digits.RATINGS
    ]
    content = tr(
        "Call on {player} for this post: to test an attribute, or to throw at a DIGITS rating.",
        player=mention(author_id),
    )
    attributes = _attributes(Route.POST_CALL, post_id, author_id)
    return Message(content, rows=[attributes, ratings[:3], ratings[3:]])


async def _which(interaction: Interaction, post_id: int, round_id: int) -> None:
    waiting = await act(interaction, posts.waiting_on, post_id).run()
    chosen = [each for each in waiting if each.id == round_id]
    await answers.replace(interaction, _for_own(interaction, post_id, chosen or waiting))


async def _name_the_post(interaction: Interaction, post_id: int, round_id: int) -> None:
    await require_post(interaction, post_id)
    await act(interaction, posts.attach, post_id, round_id).run()


async def _throw(interaction: Interaction, post_id: int, form_id: int = 0, *chosen: int) -> None:
    """With a `form_id`, this answers "Which character?", which `/digits throw` asks too."""
    await require_reach(interaction)
    if form_id:
        await act(interaction, sealed.begin_as, form_id, controls.chosen_character(chosen)).private(
            sealed_cards.pad
        )
    else:
        await act(interaction, sealed.begin, sealed.ThrowOptions(post_id=post_id)).private(
            sealed_cards.pad
        )


async def _call(interaction: Interaction, post_id: int, author_id: int, choice: int) -> None:
    author = Person(author_id, "", post_id=post_id)
    await require_reach(interaction)
    await require_post(interaction, post_id)
    await warn_of_borrowed_sheets(interaction, [author])
    asked: Attribute | int = -choice if choice < 0 else list(Attribute)[choice]
    await act(interaction, post_calls.call, author, asked).post()
    await point_out_stray_post(interaction)


CLICKS: dict[Route, Click] = {
    Route.POST_WHICH: _which,
    Route.POST_ANSWER: _name_the_post,
    Route.POST_THROW: _throw,
    Route.POST_CALL: _call,
}
