"""A REST request as the routes see it, and as the log remembers it."""

import json
import re
import time
from collections.abc import Mapping
from dataclasses import dataclass

_PART_NAME = re.compile(r' name="([^"]*)"')
_FILENAME = re.compile(r' filename="([^"]*)"')


@dataclass(slots=True)
class Call:
    path: Mapping[str, str]
    query: Mapping[str, str]
    data: dict | list
    files: dict[int, tuple[str, bytes]]
    arrived_at: float


@dataclass(slots=True)
class Logged:
    route: str
    channel_id: int | None
    limited: bool  # whether it counts toward the global limit
    arrived_at: float
    status: int | None = None  # None while it is stalled
    code: int | None = None
    fault: object = None


async def read_call(request):
    body = await request.read()
    arrived_at = time.perf_counter()  # a picture's body comes well after its headers
    if request.content_type == "multipart/form-data":
        boundary = request.headers["Content-Type"].partition("boundary=")[2].strip('"')
        data, files = _split_form(body, boundary)
    else:
        data, files = json.loads(body or b"{}"), {}
    return Call(request.match_info, request.query, data, files, arrived_at)


def _split_form(body, boundary):
    """Split in one pass, since this shares its cores with the bot that is being timed."""
    data, files = {}, {}
    for part in body.split(b"--" + boundary.encode())[1:-1]:
        raw_head, _, content = part.removesuffix(b"\r\n").partition(b"\r\n\r\n")
        head = raw_head.decode()
        name = _PART_NAME.search(head)[1]
        if name == "payload_json":
            data = json.loads(content)
        elif name.startswith("files["):
            files[int(name.removeprefix("files[")[:-1])] = _FILENAME.search(head)[1], content
    return data, files
