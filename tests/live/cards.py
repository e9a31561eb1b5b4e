"""Collects the cards to send, by playing a game in SimCord and keeping what the bot sent there."""

import json
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path
from unittest.mock import patch

from simcord.http import router

from bot.client import CARDS
from tests.live.scene import Scene
from tests.support.languages import set_locale
from tests.support.table import seated


@dataclass(frozen=True)
class Sample:
    """One message as the bot sent it."""

    kind: str
    language: str
    body: dict
    files: list[tuple[str, bytes, str | None]]  # each one's name, data and alt text

    def __str__(self):
        return f"{self.kind} ({self.language})"

    @property
    def size(self):
        return len(json.dumps(self.body, ensure_ascii=False))

    @property
    def has_picture(self):
        return any(name.endswith(".png") for name, _, _ in self.files)


async def collect(language):
    """The largest message of each kind."""
    recorder = _Recorder(language)
    watched = {kind: recorder.watch(kind, card) for kind, card in CARDS.items()}
    with tempfile.TemporaryDirectory() as folder, patch.dict(CARDS, watched):
        async with seated(Path(folder) / "games.db") as table:
            set_locale(table, {"es": "es-ES"}.get(language, language))
            recorder.scene = Scene(table)
            with patch.object(router, "dispatch", recorder.dispatch):
                await recorder.scene.play(language)
    return list(recorder.largest.values())


def missing(samples):
    """The kinds of card that the scene did not bring, in each language."""
    found = {(each.kind, each.language) for each in samples}
    languages = sorted({language for _, language in found})
    wanted = [(str(kind), language) for language in languages for kind in CARDS]
    return [f"{kind} ({language})" for kind, language in wanted if (kind, language) not in found]


class _Recorder:
    """Tells a request's kind by its text, which begins with what that kind's card drew."""

    def __init__(self, language):
        self.language = language
        self.scene = None
        self.largest = {}
        self._drawn = []
        self._dispatch = router.dispatch

    def watch(self, kind, card):
        def draw(state):
            message = card.draw(state)
            self._drawn.append((str(kind), message.content))
            return message

        return replace(card, draw=draw)

    def dispatch(self, backend, method, path, **request):
        sent = request.get("json") or {}
        sent = sent.get("data") or {} if path.endswith("/callback") else sent
        if "content" in sent:
            self._keep(sent, request.get("files") or ())
        return self._dispatch(backend, method, path, **request)

    def _keep(self, sent, files):
        # A card that is too long loses its end, and some gain a note there.
        kinds = (
            kind for kind, text in reversed(self._drawn) if sent["content"].startswith(text[:500])
        )
        kind = next(kinds, self.scene.command and f"/{self.scene.command}")
        body = {"content": sent["content"]}
        body |= {part: sent.get(part) or [] for part in ("embeds", "components")}
        uploads = [(each.filename, each.fp.getvalue(), each.description) for each in files]
        sample = Sample(kind, self.language, body, uploads)
        if kind and sample.size >= self.largest.get(kind, sample).size:
            self.largest[kind] = sample
