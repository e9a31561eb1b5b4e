"""The way of every REST request: log, stall, token, rate limit, fault, route."""

import json
import time
from functools import partial

from aiohttp import web

from tests.support.standin import account_routes, answer_routes, channel_routes
from tests.support.standin.calls import Logged, read_call
from tests.support.standin.errors import ApiError, Refusal, refuse
from tests.support.standin.faults import Fault, Faults
from tests.support.standin.rate_limits import RateLimits

PREFIX = "/api/v10"
LIMITED = account_routes.ROUTES + channel_routes.ROUTES
EXEMPT = answer_routes.ROUTES


class Rest:
    def __init__(self, world):
        self.world = world
        self.rate_limits = RateLimits()
        self.faults = Faults({route.__name__ for _, _, route in LIMITED + EXEMPT})
        self.log = []
        self.gaps = []  # the stand-in's own failures, which the bot would take for Discord's

    def add_routes(self, router):
        for routes, limited in ((EXEMPT, False), (LIMITED, True)):
            for method, path, route in routes:
                router.add_route(method, PREFIX + path, partial(self._serve, route, limited))
        router.add_route("*", "/{path:.*}", self._serve_unknown)

    async def _serve(self, route, limited, request):
        arrived_at = time.perf_counter()
        try:
            return await self._attend(route, limited, request, arrived_at)
        except ConnectionError:
            return web.Response(status=400)  # The bot died half-way through its request.
        except Exception as error:
            self.gaps.append(error)
            raise

    async def _attend(self, route, limited, request, arrived_at):
        call = await read_call(request)
        entry = Logged(route.__name__, self._channel_id(call), limited, arrived_at)
        self.log.append(entry)
        await self.faults.hold(entry.route)
        if limited:
            await self.faults.hold(entry.channel_id)
        response = self._respond(route, call, entry, request.headers.get("Authorization"))
        entry.status = response.status
        if entry.fault is Fault.ACCEPT_THEN_DROP and request.transport:
            request.transport.abort()
        return response

    def _respond(self, route, call, entry, authorization):
        headers = {}
        try:
            if entry.limited:
                if authorization != f"Bot {self.world.token}":
                    raise refuse(Refusal.UNAUTHORIZED)
                headers = self.rate_limits.admit(entry.route, entry.channel_id)
            entry.fault = self.faults.draw(entry.route, entry.channel_id)
            self.faults.strike_before(entry.fault)
            body = self.faults.serve(route, self.world, call)
            self.faults.strike_after(entry.route)
            if entry.fault is Fault.ACCEPT_THEN_500:
                raise refuse(Refusal.SERVER_ERROR)
        except ApiError as error:
            entry.code = error.body.get("code")
            return _json(error.status, error.body, headers | error.headers)
        if body is None:
            return web.Response(status=204, headers=headers)
        return _json(200, body, headers)

    def _channel_id(self, call):
        if "channel" in call.path:
            return int(call.path["channel"])
        interaction = self.world.interactions.get(call.path.get("token"))
        return interaction.channel.id if interaction else None

    async def _serve_unknown(self, request):
        self.gaps.append(NotImplementedError(f"{request.method} {request.path}"))
        error = refuse(Refusal.NOT_MODELLED)
        return _json(error.status, error.body, {})


def _json(status, body, headers):
    # discord.py compares the whole content type, so it must carry no charset.
    encoded = json.dumps(body).encode()
    return web.Response(
        status=status, body=encoded, headers=headers, content_type="application/json"
    )
