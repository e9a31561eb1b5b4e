"""The pictures, judged as a player gets them: by the pixels of the PNG and by the alt text."""

import subprocess
import sys
from io import BytesIO
from itertools import combinations, combinations_with_replacement, product
from math import cos, radians, sin

import pytest
from PIL import Image, ImageChops, ImageStat

from bot.delivery.message import Picture
from bot.rules.digits import RATINGS, THROWS, Throws, reach
from bot.rules.wid import Score, Terms, place_items, score
from cogs.ui.pictures.dice import dice_picture
from cogs.ui.pictures.drawing import Ink
from cogs.ui.pictures.ring import ring_picture

EXCHANGES = [Throws(*each) for each in product(RATINGS, THROWS, THROWS)]
INKS = {ink.value: ink for ink in Ink}
PHONE_WIDTH = 280


def spread_of_scores() -> list[Score]:
    pools = [pool for size in (4, 5) for pool in combinations_with_replacement(range(1, 7), size)]
    return [
        place_items(
            Terms(1 + n % 3, assisted=len(pool) == 5, expertise=n % 2 == 0), pool, n // 3 % 3
        )
        for n, pool in enumerate(pools)
    ]


def seen(picture: Picture) -> Image.Image:
    return Image.open(BytesIO(picture.data), formats=["PNG"]).convert("RGB")


def in_grey_on_a_phone(picture: Picture) -> Image.Image:
    image = seen(picture).convert("L")
    return image.resize((PHONE_WIDTH, image.height * PHONE_WIDTH // image.width))


def plainly_different_pixels(one: Image.Image, other: Image.Image) -> int:
    return sum(ImageChops.difference(one, other).histogram()[40:])


def ink_at(image: Image.Image, x: int, y: int) -> Ink | None:
    return INKS.get(image.getpixel((x, y)))


def shows(image: Image.Image, ink: Ink) -> bool:
    return any(colour == ink.value for _, colour in image.getcolors())


def spot(number: int, orbit: int = 98) -> tuple[int, int]:
    """Clockwise, with 10 and 1 either side of the top."""
    angle = radians(36 * number - 18)
    return round(140 + orbit * sin(angle)), round(138 - orbit * cos(angle))


def numbers_showing(image: Image.Image, ink: Ink, *offsets: tuple[int, int]) -> set[int]:
    return {
        number
        for number, (x, y) in zip(THROWS, map(spot, THROWS), strict=True)
        if all(ink_at(image, x + dx, y + dy) is ink for dx, dy in offsets)
    }


def beads(image: Image.Image) -> set[int]:
    return {number for number in THROWS if ink_at(image, *spot(number, 63)) is Ink.CHALK}


def columns(image: Image.Image, count: int, top: int, bottom: int) -> list[Image.Image]:
    pitch = 470 // count
    return [image.crop((5 + at * pitch, top, 5 + (at + 1) * pitch, bottom)) for at in range(count)]


def die_tops(result: Score) -> tuple[Image.Image, int]:
    return seen(dice_picture(result)), 20 if result.dice == result.rolled else 46


def test_every_picture_fits_discords_limits_and_a_phone() -> None:
    for picture in [*map(ring_picture, EXCHANGES), *map(dice_picture, spread_of_scores())]:
        image = seen(picture)
        assert len(picture.data) <= 30_000
        assert picture.filename.endswith(".png")
        assert 0 < len(picture.description) <= 1024
        assert image.height <= 0.6 * image.width


def test_both_throws_and_the_reach_land_on_their_numbers_in_every_exchange() -> None:
    for exchange in EXCHANGES:
        image = seen(ring_picture(exchange))
        rim = 30 if exchange.critical else 21
        assert numbers_showing(image, Ink.ATTACK, (0, -18), (0, 18)) == {exchange.attack}
        assert numbers_showing(image, Ink.DEFENCE, (0, -rim), (0, rim)) == {exchange.defence}
        assert numbers_showing(image, Ink.REACH, (15, 15)) == reach(
            exchange.rating, exchange.attack
        )


def test_the_beads_count_the_distance_from_one_throw_to_the_other() -> None:
    for exchange in EXCHANGES[:100]:
        if not exchange.critical:
            counted = beads(seen(ring_picture(exchange)))
            assert len(counted) == exchange.distance
            assert {exchange.attack, exchange.defence} <= counted


def test_the_reach_and_the_count_run_unbroken_from_10_to_1() -> None:
    image = seen(ring_picture(Throws(4, 2, 9)))
    assert beads(image) == {9, 10, 1, 2}
    assert {ink_at(image, x, 22) for x in range(110, 170)} == {Ink.REACH}
    assert ink_at(image, 140, 236) is Ink.SLATE


@pytest.mark.parametrize(
    "other",
    [Throws(3, 4, 2), Throws(3, 2, 2), Throws(4, 2, 4)],
    ids=["sides swapped", "equal throws", "longer reach"],
)
def test_the_ring_reads_without_colour(other: Throws) -> None:
    rings = [
        in_grey_on_a_phone(ring_picture(each)).crop((0, 0, 160, 160))
        for each in (Throws(3, 2, 4), other)
    ]
    assert plainly_different_pixels(*rings) > 200


def test_each_die_shows_its_face_and_how_it_reads() -> None:
    looks = {
        "hit": (Ink.HIT, Ink.PANEL),
        "miss": (Ink.SLATE, Ink.CHALK),
        "fumble": (Ink.FUMBLE, Ink.PANEL),
        "cancelled": (Ink.PANEL, Ink.FUMBLE),
    }
    for result in spread_of_scores():
        image, top = die_tops(result)
        readings = " ".join(result.readings).replace("fumble", "cancelled", result.cancelled)
        dice = columns(image, len(result.dice), top, top + 78)
        for die, face, reading in zip(dice, result.dice, readings.split(), strict=True):
            body, pip = looks[reading]
            middle = die.width // 2
            grid = product((middle - 20, middle, middle + 20), (19, 39, 59))
            assert ink_at(die, middle, 8) is body
            assert [ink_at(die, x, y) for x, y in grid].count(pip) == face


def test_a_note_stands_over_each_raised_die_and_under_each_cancelled_fumble() -> None:
    for result in spread_of_scores():
        image, top = die_tops(result)
        above = columns(image, len(result.dice), 0, top)
        below = columns(image, len(result.dice), top + 122, top + 144)
        raised = [now != was for now, was in zip(result.dice, result.rolled, strict=True)]
        assert [shows(note, Ink.CHALK) for note in above] == raised
        assert sum(shows(note, Ink.CHALK) for note in below) == result.cancelled


def test_a_die_raised_by_two_looks_different_from_one_raised_by_one() -> None:
    by_one = dice_picture(score(Terms(1), (2, 2, 2, 4), (3,)))
    by_two = dice_picture(score(Terms(1), (2, 2, 2, 3), (3, 3)))
    assert plainly_different_pixels(*map(in_grey_on_a_phone, (by_one, by_two))) > 20


@pytest.mark.parametrize("expertise", [False, True])
def test_the_expertise_hit_is_shown_only_when_it_applies(expertise: bool) -> None:
    image = seen(dice_picture(score(Terms(1, expertise=expertise), (2, 2, 3, 3))))
    assert shows(image, Ink.HIT) is expertise


def test_hit_miss_fumble_and_cancelled_fumble_differ_without_colour() -> None:
    image = in_grey_on_a_phone(dice_picture(score(Terms(2, assisted=True), (1, 2, 3, 5, 6))))
    lefts = [10 + 55 * at for at in range(4)]
    shades = [ImageStat.Stat(image.crop((x, 15, x + 40, 50))).median[0] for x in lefts]
    captions = [image.crop((x, 50, x + 40, 95)) for x in lefts]
    assert all(abs(one - other) > 20 for one, other in combinations(shades, 2))
    assert all(plainly_different_pixels(*pair) > 100 for pair in combinations(captions, 2))


def test_the_ring_alt_text_tells_the_throws_and_the_reach() -> None:
    assert ring_picture(Throws(4, 2, 9)).description == (
        "A ring of the numbers 1 to 10, on which the attacker's 2 reaches 9, 10, 1, 2, 3, 4, 5 "
        "at rating 4. The defender's 9 is within reach, at distance 4."
    )
    assert ring_picture(Throws(2, 4, 9)).description.endswith("out of reach, at distance 6.")
    assert ring_picture(Throws(2, 3, 3)).description.endswith("a critical success.")


def test_the_ring_alt_text_leaves_naming_the_winner_to_the_message() -> None:
    assert not any("wins" in ring_picture(exchange).description for exchange in EXCHANGES)


def test_the_dice_alt_text_tells_every_mark() -> None:
    result = score(Terms(2, expertise=True), (1, 2, 3, 3), (3, 3))
    assert dice_picture(result).description == (
        "4 dice: 1 (cancelled fumble), 2 (fumble), 3 (miss), 3 raised to 5 (hit). "
        "Expertise adds one hit."
    )


def test_importing_the_pictures_draws_nothing() -> None:
    script = "from PIL import Image; Image.new = None; import cogs.ui.pictures"
    subprocess.run([sys.executable, "-c", script], check=True)
