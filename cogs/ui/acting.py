"""How a command, button, menu or form runs an action, and answers.

`act(interaction, action, ...)` gives the action its transaction, its actor and those arguments.
"""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial
from typing import Concatenate, Generic, ParamSpec, TypeVar

from bot.core.transaction import Actor, Transaction
from bot.delivery import answers
from bot.delivery.message import Message
from bot.delivery.responder import clicked_card, first_post
from bot.delivery.transactions import Action
from cogs.ui.base import Interaction
from cogs.ui.people import actor_of

P = ParamSpec("P")
T = TypeVar("T")
Draw = Callable[[T], Message | None]


class Act(Generic[T]):
    """An action that is ready to run. Each method runs it, and each `Draw` is given its result.

    A private answer to a tap on a private message takes that message's place.
    """

    def __init__(self, interaction: Interaction, action: Action[T]) -> None:
        async def as_user(tx: Transaction) -> T:
            user = interaction.user
            tx.by_id, tx.by_name = user.id, user.display_name if interaction.guild_id else ""
            return await action(tx)

        # No bound method is kept: that cycle would hold an import's sheets until a full collection.
        self._interaction, self._action = interaction, as_user
        self._respond = partial(interaction.client.responder.respond, interaction, as_user)

    async def run(self) -> T:
        """Return the result, and leave the answer to the caller."""
        return await self._interaction.client.responder.play(self._action)

    async def post(self, *, otherwise: Draw[T] | None = None, then: Draw[T] | None = None) -> None:
        """Answer with the first message that it posts here or, `otherwise`, privately.

        `then` follows in private. A private message that was tapped is rewritten instead, and the
        post goes to the channel.
        """
        await self._respond(first_post, otherwise, then)

    async def post_unless_quiet(self, draw: Draw[T]) -> None:
        """As `post`. A result that a quiet round keeps out of the channel is shown privately."""

        async def with_card(tx: Transaction) -> Message | None:
            result = await self._action(tx)
            return draw(result) if tx.private else None

        await Act(self._interaction, with_card).post(then=lambda card: card)

    async def update(
        self, *, otherwise: Draw[T] | None = None, then: Draw[T] | None = None
    ) -> None:
        """As `post`, but answer a tap by redrawing its own card."""
        await self._respond(clicked_card, otherwise, then)

    async def private(self, draw: Draw[T]) -> None:
        """Answer privately. Whatever the action posts is sent to its channel."""
        await self._respond(lambda *_: None, draw)

    async def show(self, draw: Callable[[T], Message], *, public: bool = True) -> None:
        """For an action that only reads. A public answer of this kind is not retried."""
        answer = answers.show if public else answers.ephemeral
        await answer(self._interaction, draw(await self.run()))


def act(
    interaction: Interaction,
    action: Callable[Concatenate[Transaction, Actor, P], Awaitable[T]],
    /,
    *args: P.args,
    **kwargs: P.kwargs,
) -> Act[T]:
    """For an action that takes an `Actor`. It is refused outside a server."""
    actor = actor_of(interaction)
    return Act(interaction, lambda tx: action(tx, actor, *args, **kwargs))


def act_anywhere(
    interaction: Interaction,
    action: Callable[Concatenate[Transaction, int, P], Awaitable[T]],
    /,
    *args: P.args,
    **kwargs: P.kwargs,
) -> Act[T]:
    """For an action that takes only the user's id, and so works in a DM too."""
    return Act(interaction, lambda tx: action(tx, interaction.user.id, *args, **kwargs))


async def read_snapshot(
    interaction: Interaction,
    reading: Callable[Concatenate[Transaction, Actor, P], Awaitable[T]],
    /,
    *args: P.args,
    **kwargs: P.kwargs,
) -> T:
    """As `act(...).run()`, for a reading that may be long and that writes nothing."""
    actor = replace(actor_of(interaction), seen=())  # or a new nickname would be written
    responder = interaction.client.responder
    return await responder.snapshot(lambda tx: reading(tx, actor, *args, **kwargs))
