"""The demo in a browser."""

import asyncio
import signal
import sys
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from simcord import Env, Preview, SetupError

from bot.demo import address, dms, markup
from bot.demo.table import Table, catch_up, seated
from bot.settings import SetupProblem

_WELCOME = """\
The demo is at {url}

You are Ann, who plays Mira. A round of each game waits on you alone.
  1. We're in Danger: scroll up to card #3, and tap an attribute. Bob is assisting you.
     If the result is "Not final", tap your gear or Keep it, which the summary waits for.
  2. DIGITS: switch "Viewing as" to Ann's DMs, and tap a number to attack the troll.
     The card in the channel has the same pad.
  3. Switch to the GM. Each round has ended in a summary, whose Again calls the next.

Type / for the commands, such as /help or /game status, and send one with the arrow.
Scroll down for each answer. What a deadline or reminder posts shows once you press Refresh.
"Go to the card" links to the real Discord, so use "Viewing as" instead.
Ctrl-C stops the demo, and nothing is kept."""

_TICK = 1.0


def run(port: int | None) -> None:
    asyncio.run(_serve(port))


@asynccontextmanager
async def opened(table: Table, port: int | None = None) -> AsyncIterator[Preview]:
    """The page, with each game one tap from a summary."""
    markup.draw_as_discord_does()
    address.explain_a_missing_token()
    await _play_all_but_ann(table)
    async with AsyncExitStack() as cleanup:
        try:
            preview = await cleanup.enter_async_context(
                table.env.preview(table.channel, viewers=table.people, layout="channel", port=port)
            )
        except SetupError as error:
            raise SetupProblem(f"The demo's page can't be served: {_advice(error, port)}") from None
        dms.offer_dms(preview, table.players)
        yield preview


async def _play_all_but_ann(table: Table) -> None:
    await table.add_troll()
    attack = await table.call_for_an_attack(table.ann, table.bob)
    await table.bob.click(attack, label="Random")
    leap = await table.call_for_a_leap(*table.players)
    await table.cat.click(leap, label="Athleticism")
    await table.bob.click(leap, label="Assist")


def _advice(error: SetupError, port: int | None) -> str:
    if port and isinstance(error.__cause__, OSError):
        return f"port {port} is taken or reserved, so choose another or leave out --port."
    return f"{str(error).rstrip('.')}."


async def _serve(port: int | None) -> None:
    stop, loop = asyncio.Event(), asyncio.get_running_loop()
    for number in _stop_signals():
        # Not loop.add_signal_handler, which Windows lacks.
        signal.signal(number, lambda *_: loop.is_closed() or loop.call_soon_threadsafe(stop.set))
    async with seated() as table, opened(table, port) as preview:
        print(_WELCOME.format(url=preview.url), flush=True)
        if sys.stdout.isatty() and not stop.is_set():
            # Some browsers keep their caller waiting until they close.
            threading.Thread(target=webbrowser.open, args=[preview.url], daemon=True).start()
        # The page's own "End preview session" stops the demo too.
        waits = stop.wait(), preview.wait_closed(), _keep_time(table.env)
        _, pending = await asyncio.wait(
            [asyncio.create_task(each) for each in waits], return_when=asyncio.FIRST_COMPLETED
        )
        for task in pending:
            task.cancel()


def _stop_signals() -> list[signal.Signals]:
    """SIGHUP is a terminal closing, where there is such a signal."""
    return [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP")]


async def _keep_time(env: Env) -> None:
    """Not Env.advance_time: SimCord refuses a tap that arrives while that runs."""
    while True:
        await asyncio.sleep(_TICK)
        catch_up(env)
