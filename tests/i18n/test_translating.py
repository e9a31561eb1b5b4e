"""Words, lists, durations, pictures and commands in a language other than English."""

from fractions import Fraction
from unittest.mock import patch

import pytest
from PIL import ImageDraw

from bot import i18n
from bot.core import durations, text
from bot.core.errors import UserError
from bot.i18n import speaking, tr, tr_count
from bot.rules import digits, wid
from cogs.ui import words
from cogs.ui.pictures import dice, drawing, ring
from cogs.ui.pictures.dice import dice_picture
from cogs.ui.pictures.ring import ring_picture
from tests.support.languages import in_pseudo, installed, is_pseudo, set_locale
from tests.support.table import DAY, HOUR, MINUTE

SPANISH = {
    "Hello, {name}.": "Hola, {name}.",
    "Lost {name}.": "Perdido.",
    "Extra {name}.": "{name} y {otro}.",
    "Nosy {name}.": "{name} {name.__class__}",
    "Broken {name}.": "Roto {name.",
    ("{count} day", "{count} days"): ("{count} día", "{count} días", "{count} días"),
    "minute, minutes, min": "minuto, minutos",
    "hour, hours, h": "hora, horas",
    "day, days, d": "día, días",
    "week, weeks, w": "semana, semanas, s",
    "off, never, none": "nunca, sin plazo",
    "in, after, within, for": "en, dentro de",
    "and, plus": "y",
    "a, an, one": "un, una",
    "half, a half, half an": "medio, media",
    durations._COUNTING: "dos, tres",
    "A wound can't be blank. Fill it in and try again.": "La herida no puede estar vacía.",
    "What to explain": "Qué explicar",
    "Turn my DMs to you off or on": "Demasiado largo " * 7,
    "composure": "temple",
    "help": "ayuda",
    "topic": "tema",
}
PORTUGUESE = {
    "day, days, d": "dia, dias",
    "half, a half, half an": "meio, meia",
    "in, after, within, for": "em, após",
    "noon, midday": "meio-dia",
}


@pytest.fixture(autouse=True)
def languages(tmp_path):
    with installed(tmp_path, {"es": SPANISH, "pt-BR": PORTUGUESE}):
        yield


@pytest.fixture
def spanish():
    with speaking("es"):
        yield


@pytest.mark.parametrize(
    ("locale", "code"),
    [("es-419", "es"), ("es-ES", "es"), ("pt-BR", "pt-BR"), ("ja", "en"), ("en-GB", "en")],
)
def test_a_discord_locale_has_the_nearest_language(locale, code):
    assert i18n.nearest(locale) == code


def test_a_language_whose_catalogue_is_gone_is_english():
    with speaking("it"):
        assert words.listed("abc") == "a, b and c"


def test_a_translation_with_a_bad_hole_gives_way_to_the_english(spanish):
    assert tr("Hello, {name}.", name="Ann") == "Hola, Ann."
    for word in ("Lost", "Extra", "Nosy", "Broken"):
        assert tr(word + " {name}.", name="Ann") == f"{word} Ann."


def test_plurals_lists_and_percentages_follow_the_language(spanish):
    assert [tr_count("{count} day", "{count} days", n) for n in (1, 2)] == ["1 día", "2 días"]
    assert words.listed("abc") == "a, b y c"
    assert [words.percent(Fraction(1, 2), places) for places in (0, 1)] == ["50\xa0%", "50,0\xa0%"]
    assert words.attribute("composure") == "temple"


def test_a_refusal_about_typed_text_is_one_whole_sentence(spanish):
    with pytest.raises(UserError) as refused:
        text.required(10, "A wound", " ")
    assert refused.value.worded(str) == "La herida no puede estar vacía."


@pytest.mark.parametrize(
    ("seconds", "spellings"),
    [
        (2 * DAY, ["2 días", "2 DIAS", "en dos días", "dentro de 48 horas", "2 days", "2d"]),
        (36 * HOUR, ["un día y medio", "1,5 días", "1 día y 12 horas", "1día 12h", "1½ días"]),
        (30 * MINUTE, ["media hora"]),
        (90 * MINUTE, ["hora y media", "hour and a half"]),
        (1500 * MINUTE, ["1.500 minutos"]),
        (None, ["nunca", "Sin plazo", "off"]),
    ],
)
def test_a_duration_is_read_in_the_language_and_in_english(spanish, seconds, spellings):
    assert [durations.read(typed) for typed in spellings] == [seconds] * len(spellings)


@pytest.mark.parametrize("typed", ["2 s", "1.500 h"])
def test_a_duration_that_means_two_things_is_refused_by_name(spanish, typed):
    with pytest.raises(UserError) as refused:
        durations.read(typed)
    assert refused.value.worded(str).startswith(f"“{typed}” means one thing")


@pytest.mark.parametrize("typed", ["meio-dia", "Meio-Dia.", "após meio-dia", "meio-dia 30m"])
def test_noon_is_not_half_a_day(typed):
    with speaking("pt-BR"):
        assert [durations.read(each) for each in ("meio dia", "meia-hour")] == [
            12 * HOUR,
            30 * MINUTE,
        ]
        with pytest.raises(UserError, match="can't read"):
            durations.read(typed)


def test_english_reads_no_other_language():
    with pytest.raises(UserError, match="can't read"):
        durations.read("2 días")


def test_the_pictures_font_has_the_accents():
    missing = drawing.words("一", 20).tobytes()
    for letter in "áàâãäçéèêëíîïñóôõöœúùûüßÉÄÖÜ¡¿’":
        assert drawing.words(letter, 20).tobytes() != missing, letter


def test_a_long_word_is_made_to_fit_its_room():
    assert drawing.words("Außer Reichweite", 26).width > 124
    assert drawing.words("Außer Reichweite", 26, 122).width <= 124


async def test_every_word_in_a_picture_is_translated(table, tmp_path):
    def draw_all():
        for defence in (1, 2, 6):
            ring_picture(digits.Throws(attack=1, defence=defence, rating=2))
        dice_picture(wid.score(wid.Terms(rank=1, expertise=True), (6, 6, 1, 3)))

    for kept in (drawing.label, dice._die_card, ring._backdrop):
        kept.cache_clear()
    draw_all()  # what is kept of the English must not be used again
    with (
        installed(tmp_path, {"de": in_pseudo(table.env.bot.tree)}),
        speaking("de"),
        patch.object(ImageDraw.ImageDraw, "text") as write,
    ):
        draw_all()
    for kept in (drawing.label, dice._die_card, ring._backdrop):
        kept.cache_clear()
    written = {call.args[1] for call in write.call_args_list}
    assert len(written) == 13
    assert all(map(is_pseudo, written))


def registrations(table):
    return [each.json for each in table.env.http_requests if each.method == "PUT"]


def part(options, name):
    return next(each for each in options if each["name"] == name)


@pytest.mark.no_shortcuts
async def test_descriptions_and_choices_are_translated_and_names_are_not(table):
    (commands,) = registrations(table)
    topic = part(part(commands, "help")["options"], "topic")
    assert topic["description_localizations"] == dict.fromkeys(["es-ES", "es-419"], "Qué explicar")
    assert not topic.get("name_localizations")
    assert not part(commands, "help")["name_localizations"]
    attribute = part(part(part(commands, "wid")["options"], "test")["options"], "attribute")
    assert part(attribute["choices"], "composure")["name_localizations"]["es-419"] == "temple"
    too_long = part(part(commands, "game")["options"], "notifications")
    assert not too_long["description_localizations"]


@pytest.mark.no_shortcuts
async def test_commands_are_registered_again_when_a_translation_of_theirs_changes(table, tmp_path):
    with installed(tmp_path, {"es": SPANISH | {"Hello, {name}.": "Buenas, {name}."}}):
        await table.restart()
    assert len(registrations(table)) == 1
    with installed(tmp_path, {"es": SPANISH | {"What to explain": "El tema"}}):
        await table.restart()
    assert len(registrations(table)) == 2


@pytest.mark.no_shortcuts
async def test_a_suggested_name_is_never_translated(table):
    set_locale(table, "es-ES")
    await table.create(table.ann, "composure")
    await table.ann.autocomplete(table.channel, "character show", "character", "comp")
    (choice,) = table.env.http_requests[-1].json["data"]["choices"]
    assert choice == {"name": "composure", "value": "composure"}
