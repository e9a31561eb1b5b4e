"""Plays every command and button in other languages. SimCord refuses what is too long."""

import ast
import re
from functools import cache

import pytest
from simcord import actors

from bot import i18n
from bot.core import messages, outbox
from tests.support.every_command import play_everything
from tests.support.languages import in_pseudo, installed, is_pseudo, set_locale
from tests.support.queries import assert_no_scans, watch_statements
from tests.support.table import labels
from tools.words import catalogues, source

# The parts of a request that a person reads.
_READ = {"content", "description", "label", "placeholder", "title"}
# Code, mentions, times, commands and links.
_NOT_WORDS = re.compile(r"`[^`]*`|<[^<>]*>|https://\S+")
_PHRASE = re.compile(r"[A-Za-z][A-Za-z' ]*[A-Za-z]")


async def test_no_word_is_untranslated_and_none_too_long_when_40_percent_longer(
    table, monkeypatch, tmp_path
):
    translations = in_pseudo(table.env.bot.tree)
    with installed(tmp_path, {"de": translations}):
        try:
            await play_in("de", table, monkeypatch, translations)
        finally:  # so that a scene's failure does not hide the list
            offenders = untranslated(table)
            assert not offenders, "\n".join(["These were said in English:", *offenders])
    # After a fault the sender knows a message by its first word, in whatever language.
    sent = [each.json["content"] for each in said(table) if each.path.endswith("/messages")]
    assert len(sent) > 50
    assert not [content for content in sent if is_pseudo(content.split()[0])]


@pytest.mark.no_shortcuts
@pytest.mark.parametrize("code", catalogues.codes())
async def test_everything_in_a_language_is_within_discords_limits(table, monkeypatch, code):
    written = {each.id: each.string for each in catalogues.read(code) if each.id}
    await play_in(code, table, monkeypatch, written)
    if code == "fr":  # which sets a space before a colon, so none may be glued on in code
        lines = (
            line
            for each in said(table)
            for words in read_in(each.json)
            for line in words.splitlines()
        )
        assert not {line for line in lines if re.search(r"\S: ", _NOT_WORDS.sub("|", line))}


async def play_in(code, table, monkeypatch, translations):
    """The scenes name each button by its English label."""
    click = actors._component_click

    @cache
    def meanings(label):
        return [translated for english, translated in translations.items() if fills(label, english)]

    async def click_translated(who, message, *, label, custom_id):
        shown = labels(message)
        if label and label not in shown:
            label = next((each for each in shown if means(each, label, meanings(label))), label)
        return await click(who, message, label=label, custom_id=custom_id)

    monkeypatch.setattr(actors, "_component_click", click_translated)
    set_locale(table, {"es": "es-ES"}.get(code, code))
    await table.do(table.gm, "game settings", language=code)
    posts, to_row = [], messages.to_row
    monkeypatch.setattr(outbox, "to_row", lambda post: posts.append(post) or to_row(post))
    statements = watch_statements(monkeypatch)
    await play_everything(table)
    assert_no_scans(table, statements)
    # A message that does not know its game would be in the server's language.
    assert len(posts) > 100
    assert not {post.kind for post in posts if post.game_id is None}


def means(shown, label, meanings):
    """Whether what is shown is one of a label's translations, or only spaces differ."""
    is_same = "".join(shown.split()) == "".join(label.split())
    return is_same or any(fills(shown, translated) for translated in meanings)


def fills(words, forms):
    forms = [forms] if isinstance(forms, str) else forms
    return any(pattern(form).fullmatch(words) for form in forms)


@cache
def pattern(form):
    return re.compile(".+".join(map(re.escape, re.split("{.*?}", form))), re.IGNORECASE)


def said(table):
    return [each for each in table.env.http_requests if each.method != "PUT" and each.json]


def untranslated(table):
    """Each phrase in English that nobody typed, under the files that may have said it."""
    names = (each.name for each in table.env.backend.users.values())
    others = "Extra", "und"  # from an imported file, and from Babel's German lists
    typed = " ".join([*names, *i18n.names().values(), *typed_in(table), *others])
    own = re.compile(rf"\b({'|'.join(re.findall('[A-Za-z]+', typed))})\b")
    texts = {words for request in said(table) for words in read_in(request.json)}
    phrases = {
        phrase
        for words in texts
        for part in own.split(_NOT_WORDS.sub("|", words))[::2]
        for phrase in _PHRASE.findall(part)
    }
    return sorted(f"{', '.join(files_saying(each)) or '?'}: {each}" for each in phrases)


def read_in(payload, keys=_READ):
    for key, part in payload.items() if isinstance(payload, dict) else enumerate(payload):
        if isinstance(part, dict | list):
            yield from read_in(part, keys)
        elif key in keys and isinstance(part, str):
            yield part


def typed_in(table):
    """The text of every option and form, but for choices, which are the bot's to translate."""
    chosen = {
        choice.value
        for command in table.env.bot.tree.walk_commands()
        for option in getattr(command, "parameters", ())
        for choice in option.choices
    }
    for way, event, payload in table.env.backend.transcript:
        if (way, event) == ("GATEWAY", "INTERACTION_CREATE"):
            yield from (each for each in read_in(payload["data"], {"value"}) if each not in chosen)


def files_saying(phrase):
    """The few files that have the most of a phrase, which may have been glued together."""
    words = phrase.split()
    for length in range(len(words), 0, -1):
        runs = (" ".join(words[at : at + length]) for at in range(len(words) - length + 1))
        sought = re.compile(rf"\b({'|'.join(runs)})\b")
        if found := [file for file, strings in _literals().items() if sought.search(strings)]:
            return sorted(found, key=lambda file: file.startswith("bot/"))[:3]
    return []


@cache
def _literals():
    """The strings of each source file, but for docstrings and templates."""
    templates = {each.english for each in source.read_all().texts}

    def of(path):
        nodes = list(ast.walk(ast.parse(path.read_text("utf-8"))))
        docs = {each.value for each in nodes if isinstance(each, ast.Expr)}
        constants = (each for each in nodes if isinstance(each, ast.Constant) and each not in docs)
        return "\n".join(str(each.value) for each in constants if each.value not in templates)

    paths = (path for each in ("bot", "cogs") for path in (source.ROOT / each).rglob("*.py"))
    return {path.relative_to(source.ROOT).as_posix(): of(path) for path in paths}
