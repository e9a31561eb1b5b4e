"""SimCord's preview page, in a real Chromium."""

import shutil
from contextlib import asynccontextmanager

from playwright.async_api import async_playwright, expect

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
NO_CHROMIUM = "needs chromium on PATH (on Debian: apt-get install chromium)"
PHONE = {"width": 390, "height": 844}

_NO_CALLS_HOME = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]
_PATIENCE_MS = 30_000


@asynccontextmanager
async def visit(url, *, width=1280, height=900, scale=1):
    expect.set_options(timeout=_PATIENCE_MS)
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=CHROMIUM, args=_NO_CALLS_HOME)
        try:
            page = await browser.new_page(
                viewport={"width": width, "height": height}, device_scale_factor=scale
            )
            await page.goto(url)
            visitor = Visitor(page)
            await visitor.settled()
            yield visitor
        finally:
            await browser.close()


class Visitor:
    def __init__(self, page):
        self.page = page
        self.messages = page.locator("article.channel-message")

    def message(self, saying):
        return self.messages.filter(has_text=saying).last

    async def settled(self):
        await self.page.wait_for_function(
            "() => window.simcordPreview?.ready && !window.simcordPreview.pendingAction"
        )

    async def become(self, name):
        await self.page.get_by_label("Viewing as").select_option(label=name)
        await self.settled()

    async def tap(self, label, *, on):
        await self.message(on).get_by_role("button", name=label, exact=True).click()
        await self.settled()

    async def pick(self, label, *, on):
        await self.message(on).get_by_role("combobox").click()
        await self.page.get_by_role("listbox").get_by_role("option", name=label).click()
        await self.settled()

    async def cut_off_buttons(self):
        """The labels of those that reach past the side of the screen."""
        return await self.messages.get_by_role("button").evaluate_all(
            """buttons => buttons
                .filter(each => each.getBoundingClientRect().right > window.innerWidth)
                .map(each => each.textContent)"""
        )

    async def begin_command(self, name):
        await self.page.get_by_role("textbox", name="Message").fill(f"/{name}")
        await self.page.get_by_role("option", name=f"/{name}").first.click()

    async def type_command(self, name, **choices):
        """Fill in the required options, in order, from what the page suggests."""
        await self.begin_command(name)
        for option, choice in choices.items():
            await self.page.get_by_role("combobox", name=option).fill(choice)
            await self.page.get_by_role("listbox").get_by_role("option", name=choice).first.click()
        await self.page.get_by_role("button", name="Send").click()
        await self.settled()
