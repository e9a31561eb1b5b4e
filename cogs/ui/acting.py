"""How a command, button, menu or form plays an action and answers.

Each way takes the interaction, then the card that draws the result if it needs one, then the
action and its arguments. The action is given the transaction and who is acting.
"""

from collections.abc import Awaitable, Callable
from typing import Concatenate, Generic, ParamSpec, TypeVar

from bot.core.transaction import Transaction
from bot.delivery import answers
from bot.delivery.message import Message
from bot.delivery.transactions import Action
from bot.i18n import tr
from cogs.ui.base import Interaction
from cogs.ui.people import actor_of

P = ParamSpec("P")
T = TypeVar("T")
Who = TypeVar("Who")


class Ways(Generic[Who]):
    """The ways to answer, for actions that know who is acting as a `Who`."""

    def __init__(self, who: Callable[[Interaction], Who]) -> None:
        self._who = who

    async def announce(
        self,
        interaction: Interaction,
        action: Callable[Concatenate[Transaction, Who, P], Awaitable[object]],
        /,
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> None:
        """Answer with the first message that the action posts."""
        await interaction.client.responder.announce(
            interaction, self._bind(interaction, action, *args, **kwargs)
        )

    async def announce_or(
        self,
        interaction: Interaction,
        card: Callable[[T], Message],
        action: Callable[Concatenate[Transaction, Who, P], Awaitable[T]],
        /,
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> None:
        """Like `announce`, but answer privately with the card if nothing is posted here first."""
        await interaction.client.responder.announce(
            interaction, self._bind(interaction, action, *args, **kwargs), card
        )

    async def announce_and(
        self,
        interaction: Interaction,
        card: Callable[[T], Message | None],
        action: Callable[Concatenate[Transaction, Who, P], Awaitable[T]],
        /,
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> None:
        """Like `announce`, and then say the card privately, if there is one."""
        bound = self._bind(interaction, action, *args, **kwargs)
        await _and_privately(interaction, interaction.client.responder.announce, bound, card)

    async def publish(
        self,
        interaction: Interaction,
        card: Callable[[T], Message],
        action: Callable[Concatenate[Transaction, Who, P], Awaitable[T]],
        /,
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> None:
        """Like `announce`. What a quiet round keeps from the channel is said privately."""
        bound = self._bind(interaction, action, *args, **kwargs)

        async def act(tx: Transaction) -> T | None:
            result = await bound(tx)
            return result if tx.private else None

        deal = interaction.client.responder.announce
        await _and_privately(interaction, deal, act, lambda it: None if it is None else card(it))

    async def update_and(
        self,
        interaction: Interaction,
        card: Callable[[T], Message | None],
        action: Callable[Concatenate[Transaction, Who, P], Awaitable[T]],
        /,
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> None:
        """Like `update`, and then say the card privately, if there is one."""
        bound = self._bind(interaction, action, *args, **kwargs)
        await _and_privately(interaction, interaction.client.responder.update, bound, card)

    async def update(
        self,
        interaction: Interaction,
        action: Callable[Concatenate[Transaction, Who, P], Awaitable[object]],
        /,
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> None:
        """Answer a click by redrawing the card that was clicked."""
        await interaction.client.responder.update(
            interaction, self._bind(interaction, action, *args, **kwargs)
        )

    async def update_or(
        self,
        interaction: Interaction,
        card: Callable[[T], Message],
        action: Callable[Concatenate[Transaction, Who, P], Awaitable[T]],
        /,
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> None:
        """Like `update`, but answer privately with the card if the clicked one is unchanged.

        If what was clicked is itself private, the card takes its place.
        """
        if is_private(interaction):
            await self.rewrite(interaction, card, action, *args, **kwargs)
            return
        await interaction.client.responder.update(
            interaction, self._bind(interaction, action, *args, **kwargs), card
        )

    async def confirm(
        self,
        interaction: Interaction,
        card: Callable[[T], Message],
        action: Callable[Concatenate[Transaction, Who, P], Awaitable[T]],
        /,
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> None:
        """Answer privately with the card. The sender sends whatever the action posts."""
        await interaction.client.responder.confirm(
            interaction, self._bind(interaction, action, *args, **kwargs), card
        )

    async def rewrite(
        self,
        interaction: Interaction,
        card: Callable[[T], Message],
        action: Callable[Concatenate[Transaction, Who, P], Awaitable[T]],
        /,
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> None:
        """Answer a click on a private message by putting the card in its place."""
        await answers.replace(
            interaction, card(await self.play(interaction, action, *args, **kwargs))
        )

    async def show(
        self,
        interaction: Interaction,
        card: Callable[[T], Message],
        action: Callable[Concatenate[Transaction, Who, P], Awaitable[T]],
        /,
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> None:
        """Answer publicly with the card. It is not retried, so the action should only read."""
        await answers.show(interaction, card(await self.play(interaction, action, *args, **kwargs)))

    async def play(
        self,
        interaction: Interaction,
        action: Callable[Concatenate[Transaction, Who, P], Awaitable[T]],
        /,
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> T:
        """Return the action's result, and leave the answer to the caller."""
        return await interaction.client.responder.play(
            self._bind(interaction, action, *args, **kwargs)
        )

    def _bind(
        self,
        interaction: Interaction,
        action: Callable[Concatenate[Transaction, Who, P], Awaitable[T]],
        /,
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> Action[T]:
        who = self._who(interaction)

        def act(tx: Transaction) -> Awaitable[T]:
            tx.by_id = interaction.user.id
            tx.by_name = interaction.user.display_name if interaction.guild_id else ""
            return action(tx, who, *args, **kwargs)

        return act


def is_private(interaction: Interaction) -> bool:
    """Whether the message that was clicked is one that only its reader sees."""
    return interaction.message is not None and interaction.message.flags.ephemeral


async def _and_privately(
    interaction: Interaction,
    deal: Callable[[Interaction, Action[None], Callable[[None], Message]], Awaitable[None]],
    action: Action[T],
    card: Callable[[T], Message | None],
) -> None:
    """The card follows the answer or, if nothing else can be the answer, is it."""
    unsaid: list[T] = []

    async def act(tx: Transaction) -> None:
        unsaid[:] = [await action(tx)]

    await deal(interaction, act, lambda _: card(unsaid.pop()) or Message(tr("Done.")))
    for message in filter(None, map(card, unsaid)):
        await answers.ephemeral(interaction, message)


# For actions that take `(turn, user_id, ...)`, which work in a DM too.
anywhere: Ways[int] = Ways(lambda interaction: interaction.user.id)

# For actions that take `(turn, guild_id, ...)`. They are refused outside a server.
for_server: Ways[int] = Ways(lambda interaction: actor_of(interaction).guild_id)

# For actions that take `(turn, actor, ...)`, as most do. They too are refused outside a server.
_as_actor = Ways(actor_of)
announce = _as_actor.announce
announce_or = _as_actor.announce_or
announce_and = _as_actor.announce_and
publish = _as_actor.publish
update_and = _as_actor.update_and
update = _as_actor.update
update_or = _as_actor.update_or
confirm = _as_actor.confirm
rewrite = _as_actor.rewrite
show = _as_actor.show
play = _as_actor.play
