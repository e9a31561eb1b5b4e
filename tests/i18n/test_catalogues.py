"""Every sentence can be translated, and each catalogue translates all of them soundly."""

import subprocess
import sys
from gettext import GNUTranslations
from io import BytesIO

import pytest

from bot import i18n
from bot.core import durations
from cogs.ui import words
from tests.support.languages import SPELLINGS, catalogue
from tests.support.table import DAY, HOUR, MINUTE
from tools.words import catalogues, source

each_language = pytest.mark.parametrize("code", catalogues.codes())


def none_of(offenders, advice):
    assert not offenders, "\n".join([advice, *offenders])


def test_every_template_is_a_constant_whose_holes_match_its_facts():
    none_of(source.read_all().faults, "These cannot be translated:")


@pytest.mark.parametrize(
    ("code", "fault"),
    [
        ('raise UserError(f"No {name}.")', "must be a constant"),
        ('said = "No " + name; raise UserError(said)', "must be a constant"),
        ('require_gm(scope, tr("No."))', "must be a constant"),
        ('raise only_a_gm(scope, "No {name}.")', "holes ['name'] and the facts []"),
        ('tr("Yes." if name else "No.", name=name)', "holes [] and the facts ['name']"),
        ('tr_count("{count} hit", name, 2)', "both forms"),
        ('text.within(5, tr("A name"), name)', "`what` as a literal"),
    ],
)
def test_a_template_that_cannot_be_translated_is_caught(code, fault):
    assert fault in source.read({"bot/x.py": f"def act(name):\n    {code}"}).faults[-1]


def test_templates_are_found_however_they_are_given():
    found = source.read(
        {
            "bot/x.py": """
class Plain(UserError): ...
class Asks(Plain):
    def __init__(self, name):
        super().__init__("Who, {name}?", name=name)
WORDS = {1: N_("One")}
def act(name):
    # Translators: A verb.
    Button(tr("Roll" if name else "Throw"), "id")
    tr_count("A hit", "{count} hits", 2), Plain("No."), Asks("Ann"), text.within(5, "A name", name)
"""
        }
    )
    assert not found.faults
    assert [each.english for each in found.texts] == [
        *("Who, {name}?", "One", "Roll", "Throw", ("A hit", "{count} hits"), "No."),
        "A name can be at most {limit} characters, and this has {length:,}. "
        "Shorten it and try again.",
    ]
    assert found.texts[2] == source.Text("Roll", "bot/x.py", "A verb.", 80)


async def test_every_catalogue_is_up_to_date_with_the_source(table):
    english = catalogues.template(table.env.bot.tree)
    for code in catalogues.codes():
        none_of(catalogues.out_of_date(catalogues.read(code), english), "Run `make words`.")


@each_language
def test_a_catalogue_is_complete(code):
    written = catalogues.read(code)
    assert len(written)
    none_of(catalogues.unfinished(written), f"Translate these in {code}.po, and run `make words`.")


@each_language
def test_a_catalogue_keeps_every_hole_and_discords_lengths(code):
    none_of(catalogues.faults(catalogues.read(code)), f"Mend these in {code}.po.")


def test_what_is_compiled_is_what_is_written():
    assert list(i18n.names()) == ["en", *catalogues.codes()], "Run `make words`."
    for code in catalogues.codes():
        written = GNUTranslations(BytesIO(catalogues.compiled(catalogues.read(code))))
        assert i18n.read_catalogue(code)._catalog == written._catalog, "Run `make words`."


@pytest.mark.parametrize(
    ("english", "translated", "fault"),
    [
        ("Hi {name}.", "Salut.", "holes"),
        ("Hi {name}.", "Salut {name} {nom}.", "holes"),
        ("Hi {name}.", "Salut {name:d}.", "holes"),
        ("Hi {name}.", "Salut {name.", "braces"),
        # French says this of 0 too.
        (("A hit", "{count} hits"), ("Un coup", "{count} coups", "{count} coups"), "holes"),
        ("Roll", "Lancer " * 12, "84 characters"),
    ],
)
def test_a_faulty_translation_is_caught(english, translated, fault):
    made = catalogue("fr", {english: translated})
    list(made)[1].auto_comments = ["At most 80 characters."]
    (found,) = catalogues.faults(made)
    assert fault in found


def test_an_update_keeps_translations_and_the_glossary_and_changes_nothing_twice(
    tmp_path, monkeypatch
):
    monkeypatch.setattr(catalogues, "FOLDER", tmp_path)
    path = tmp_path / "it.po"
    path.touch()
    catalogues.update("it", catalogue("en", {"Roll the dice.": "", "Gone": ""}))
    edited = path.read_text("utf-8").replace("# Glossary", "# Glossary\n# hit: successo")
    edited = edited.replace('dice."\nmsgstr ""', 'dice."\nmsgstr "Tira i dadi."')
    path.write_text(edited, "utf-8")

    english = catalogue("en", {"Roll the dice.": "", "Roll the dice!": "", "New": ""})
    assert len(catalogues.out_of_date(catalogues.read("it"), english)) == 3
    catalogues.update("it", english)
    once, updated = path.read_text("utf-8"), catalogues.read("it")
    assert not catalogues.out_of_date(updated, english)
    assert catalogues.unfinished(updated) == ["fuzzy: 'Roll the dice!'", "untranslated: 'New'"]
    spoken = GNUTranslations(BytesIO(catalogues.compiled(updated)))
    assert [spoken.gettext(each.id) for each in english if each.id] == [
        *("Tira i dadi.", "Roll the dice!", "New")
    ]
    assert "# hit: successo" in once
    assert spoken.info()["language-team"] == "Italiano"
    catalogues.update("it", english)
    assert path.read_text("utf-8") == once


@each_language
def test_a_language_reads_english_spans_and_those_that_it_spells(code):
    with i18n.speaking(code):
        for seconds, spellings in SPELLINGS.items():
            assert [durations.read(typed) for typed in spellings] == [seconds] * len(spellings)
        for seconds in (None, DAY + HOUR + MINUTE + 1, 2 * (DAY + HOUR + MINUTE + 1)):
            assert durations.read(durations.spelled(seconds)) == seconds


def test_english_loads_no_other_catalogue():
    script = """
import fractions, bot.client
from bot import i18n
from bot.core import durations
from cogs.ui import words
words.listed("abc"), words.percent(fractions.Fraction(1, 3))
durations.spelled(durations.read("2 days"))
print(i18n._catalogue.cache_info().currsize)"""
    said = subprocess.check_output([sys.executable, "-c", script], cwd=source.ROOT, text=True)
    assert said.split() == ["1"]


def test_english_lists_have_no_comma_before_and():
    assert [words.listed("abc"[:count]) for count in (1, 2, 3)] == ["a", "a and b", "a, b and c"]
