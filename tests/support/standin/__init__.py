"""A stand-in Discord on loopback, for testing and timing a bot that runs as its own process.

    from tests.support.standin.server import StandIn
    from tests.support.standin.waiting import until

    async with StandIn() as standin:
        world, players = standin.world, standin.players
        channel = world.add_channel(world.add_guild())
        ann, bob = world.add_user("Ann"), world.add_user("Bob")
        bot = await standin.bot(tmp_path).start()

        started = await players.slash(ann, channel, "digits challenge", attacker=bob, rating=2)
        await players.click(ann, started.message, "7")
        await bot.kill()
        await bot.start()
        await players.click(bob, started.message, "3")
        await until(lambda: any("wins" in message.content for message in channel.messages))

Leaving the block kills the bots that still run, and raises if one used a route that is not
modelled. Give each bot under comparison a stand-in of its own. Ids are ints, and times come from
`time.perf_counter()`. This file imports nothing, because the bot's process loads it too.

The bot: `standin.bot(directory, entry=REAL_BOT, args=(), env=None)`
    `entry` is "module:function"; `process.BASELINE` answers everything with fixed text.
    `env` overrides DISCORD_TOKEN, DATABASE_PATH (`bot.database`) and LOG_LEVEL.
    await start()       `spawn()`, then `await ready()`; use it again to restart
    await ready()       seconds from the spawn until every shard had read its servers;
                        discord.py's `on_ready` follows 2 seconds later
    await kill(), await terminate(timeout), await wait(timeout)      each gives the exit code
    kill_now()          SIGKILL without waiting, for `faults.after`
    pid, running, exit_code, rss() in bytes, log() of all its runs

What exists: `standin.world`
    add_user(name, permissions=entities.GM, roles=(id,), dms_open=False)
    add_guild(), add_channel(guild, app_permissions=...), add_thread(channel), open_dm(user)
    add_message(channel, content, author=user, buttons={label: custom_id})
        All of these take `id=`, to match a prepared database.
    remove_guild(guild), begin_outage(guild), restore_guild(guild)
        A removed server still sends interactions, as one with only the commands does.
    allow_user_install(), add_group_dm(), add_user(name, has_app=True)
        In a group DM, and in a removed server with `has_commands = False`, the app is only a
        person's own. Every channel route is refused, an interaction has 5 follow-ups, and a
        member without Use External Apps gets only private messages.
    application         fields that override those of the application
    archive(thread, locked=False), reopen(thread), delete_channel(channel), delete_message(message)
    nonce_window (120 s; 0 keeps every duplicate), answer_window (3 s), token_lifetime (900 s)
    bot (its user), token, commands
    `channel.messages` and `user.dm.messages` are oldest first, without ephemeral ones. A message
    has content, embeds, buttons, attachments, reply_to, ephemeral and the interaction it answers;
    `text` is its content with its embeds, and `versions` each text that it has shown.

Playing: `standin.players`
    slash(user, channel, "wid wound add", **options)    values are str, int, bool, a user
                                                        or a `standin.upload(filename, data)`
    autocomplete(user, channel, command, focused_option, **options)
    use_on(user, message, "Roll for this")
    click(user, message, label), press(user, message, custom_id), choose(user, message, *values)
    submit(interaction_answered_with_a_form, *values)
    Each sends at once and returns an `Interaction`, so a list of 500 is a burst. Awaiting one
    waits for its answer or its 3 seconds. It has sent_at, answered_at, latency, answer (an
    `interactions.Answer`, or None), data (the answer as sent), message, content and followups.
    After a deferral, awaiting goes on until something is said, and data, message and content are
    that. `await acknowledged()` stops at the deferral, and `replies` lists all that was said.
    With the entry `stuck_disk.ENTRY`, a test decides how long a commit takes.
    Options that the registered command would not take raise ValueError.

Faults: `standin.faults`, with `faults.Fault`
    once(fault, route, channel=None, times=1)
    randomly(seed, {fault: chance}, routes=IN_PLAY)     the seed fixes the draws, not the order
                                                        in which the bot's requests meet them
    stall(channel), release(channel)    holds its channel routes, then carries them out, even
                                        for a bot that has died; answers are not held
    stall_route(route), release_route(route)    the same for one route, in every channel
    after(route, action)    calls `action` once, between carrying a request out and replying
    replace(route, serve)   `serve(usual, world, call)` answers in the route's place
    clear()
    HTTP_429, HTTP_500 and HTTP_503 change nothing. ACCEPT_THEN_DROP and ACCEPT_THEN_500 carry
    the request out first. A route is named by its function in `*_routes.py`: "send", "edit",
    "history", "open_dm", "callback", "followup", "edit_answer" and so on.

The gateway: `standin.gateway`
    drop()                  cuts the sockets; the bot resumes and gets what it missed
    drop(resumable=False)   the bot must identify, which discord.py delays by 5 seconds, as it
                            does for each further shard of `StandIn(shards=n)`
    ready, identifies, resumes

Rate limits: `standin.rate_limits`
    per_second (50), per_channel ((5, 5.0): requests and seconds, for each route), turn_off()
    `standin.requests` logs each request's route, channel_id, arrived_at, status, code and fault,
    and may be cleared. `standin.limited_requests()` leaves out the interaction routes.

The database: `stored.rows(bot, sql, *values)` and `await stored.all_delivered(bot)`

Not modelled: mentions and pings, channel options, downloads of the bot's files, Embed
Links, private threads and forums, Components V2, gateway compression, the limits on identifying
and on servers to a shard, REST errors during an outage, and errors 30046, 40003 and 50278.
Discord's documents do not say whether a click may update a message in an archived thread; here
it is refused like any other edit.
"""
