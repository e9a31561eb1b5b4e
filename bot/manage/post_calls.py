"""A GM's call on the author of a post, for that post."""

from bot.core.transaction import Actor, Person, Transaction
from bot.digits import calls as digits_calls
from bot.games import contexts, permissions, servers
from bot.rounds import posts
from bot.rules.wid import Attribute
from bot.wid import calls
from bot.wid.tests import TestOptions


async def begin(tx: Transaction, actor: Actor, author: Person) -> None:
    """Check that the call can be made, and keep the name that its buttons cannot carry."""
    await _require_callable(tx, actor, author)
    await servers.ensure_row(tx, actor.guild_id)
    row = {"guild_id": actor.guild_id, "user_id": author.id, "name": author.nickname}
    await tx.db.insert("names", row, then="ON CONFLICT DO NOTHING")


async def call(tx: Transaction, actor: Actor, author: Person, asked: Attribute | int) -> None:
    """Call for a test of an attribute, or for a throw at a rating."""
    await _require_callable(tx, actor, author)
    known = await contexts.names_of(tx, actor.guild_id, [author.id])
    party = [Person(author.id, known.get(author.id, ""), post_id=author.post_id)]
    if isinstance(asked, Attribute):
        await calls.call(tx, actor, party, TestOptions(asked, 1, False, ""), "default")
    else:
        order = digits_calls.CallRequest(digits_calls.CallOptions(asked), "", "default")
        await digits_calls.call(tx, actor, party, order)


async def _require_callable(tx: Transaction, actor: Actor, author: Person) -> None:
    permissions.require_gm(
        await contexts.of(tx, actor),
        "That is someone else's post, and only a GM can call for a roll on it. "
        "Use this on a post of your own.",
    )
    await posts.require_unrolled(tx, author.id, author.post_id or 0)
