"""The demo in a browser."""

import asyncio
import signal
import sys
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from simcord import Preview, SetupError

from bot.demo import patches
from bot.demo.table import Table, catch_up, seated
from bot.hosting.settings import SetupProblem

_WELCOME = """\
The demo is at {url}

You are Ann, who plays Mira. A fight of DIGITS waits on you alone.
  1. On its card, tap a number to attack. Then defend on the pad that appears.
     The same pad is in Ann's DMs, under "Viewing as". Biscuit, Tobin's dog, fights by itself.
  2. Switch "Viewing as" to the GM, and tap Next round on the summary.
  3. On the new card, tap Details and Add players, and add Dan. His first throw asks for a sheet.
  4. As the GM, scroll up to #1, a round of We're in Danger. Try its Details, Apply and Again.
     Or send /wid call with a new danger, and see the form ask for the rest.
  5. As Ann, send /digits throw and tap a number. It stays sealed until you rate it as the GM.

Type / for the commands, such as /help or /game status, and send one with the arrow.
Scroll down for each answer. What a deadline or reminder posts shows once you press Refresh.
"Go to the card" links to the real Discord, so use "Viewing as" instead.
This page has no Apps menu on a post, so it cannot open Roll for this.
Ctrl-C stops the demo, and nothing is kept."""

_TICK = 1.0


@asynccontextmanager
async def opened(table: Table, port: int | None = None) -> AsyncIterator[Preview]:
    """The page, on a fight that waits for Ann."""
    patches.mend_the_page()
    await table.play_all_but_ann()
    async with AsyncExitStack() as cleanup:
        try:
            preview = await cleanup.enter_async_context(
                table.env.preview(table.channel, viewers=table.people, layout="channel", port=port)
            )
        except SetupError as error:
            raise SetupProblem(f"The demo's page can't be served: {_advice(error, port)}") from None
        patches.offer_dms(preview, [*table.players, table.dan])
        clock = asyncio.create_task(_keep_time(preview))
        cleanup.callback(clock.cancel)
        yield preview


def _advice(error: SetupError, port: int | None) -> str:
    if port and isinstance(error.__cause__, OSError):
        return f"port {port} is taken or reserved, so choose another or leave out --port."
    return f"{str(error).rstrip('.')}."


async def serve(port: int | None) -> None:
    """Serve the page until Ctrl-C, or until the terminal or the page is closed."""
    stop, loop = asyncio.Event(), asyncio.get_running_loop()
    for number in (each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP")):
        # Not loop.add_signal_handler, which Windows lacks.
        signal.signal(number, lambda *_: loop.is_closed() or loop.call_soon_threadsafe(stop.set))
    async with seated() as table, opened(table, port) as preview:
        print(_WELCOME.format(url=preview.url), flush=True)
        if sys.stdout.isatty() and not stop.is_set():
            # Some browsers keep their caller waiting until they close.
            threading.Thread(target=webbrowser.open, args=[preview.url], daemon=True).start()
        # The page's own "End preview session" stops the demo too.
        waits = stop.wait(), preview.wait_closed()
        _, pending = await asyncio.wait(
            [asyncio.create_task(each) for each in waits], return_when=asyncio.FIRST_COMPLETED
        )
        for task in pending:
            task.cancel()


async def _keep_time(preview: Preview) -> None:
    """Not Env.advance_time: SimCord refuses a tap that arrives while that runs."""
    while True:
        await asyncio.sleep(_TICK)
        catch_up(preview.env)
        # The page counts "2 minutes ago" from this, which SimCord moves only at a Refresh.
        preview.capture_time = preview.env.now()
