"""The real bot, with a limit lowered or its clock set wrong."""

from datetime import timedelta

import discord

from bot.__main__ import main


def short_silence():
    from bot.delivery import api

    api.SILENCE = 0.5
    main()


def few_refusals():
    from bot.delivery import api

    api.ALLOWED, api.FORGOTTEN_PER_SECOND = 30, 0
    main()


def two_hours_fast():
    _run_ahead(timedelta(hours=2))


def two_hours_fast_with_no_grace():
    """A deadline that passed while the bot was off is due as soon as it starts."""
    from bot.manage import outages

    outages.LONG, outages.GRACE = 3 * 60 * 60, 0
    two_hours_fast()


def a_week_fast():
    _run_ahead(timedelta(weeks=1))


def a_year_fast():
    _run_ahead(timedelta(days=365))


def _run_ahead(by):
    true_time = discord.utils.utcnow
    discord.utils.utcnow = lambda: true_time() + by
    main()
