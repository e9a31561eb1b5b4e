"""The cards and their pictures."""

import re

import discord

from tests.live.report import describe

_UPLOAD_ID = re.compile(r"/attachments/\d+/(\d+)/")


async def check_picture(live, samples):
    """An edit replaces a card's picture, and another drops it."""
    first, second, *_ = (each for each in samples if each.has_picture)
    sent = await live.send(**first.body, files=first.files)
    assert len(_files(sent)) == 1, f"A card with one picture came back with {len(_files(sent))}."
    replaced = _files(await live.edit(sent, **second.body, files=second.files))
    assert not replaced & _files(sent), "The old picture stayed."
    assert len(replaced) == 1, "The new picture is missing."
    dropped = await live.edit(sent, "No picture.", embeds=[{"description": "None here either."}])
    assert not _files(dropped), "The picture was not dropped."


async def check_cards(live, samples):
    """Every kind of card is sent and edited, in each language and at its largest.

    Sending the cards takes some minutes. You need do nothing more.
    """
    problems = []
    # Each message is edited into the next card, so that an edit which does nothing shows.
    for sample, following in zip(samples, [*samples[1:], samples[0]], strict=True):
        doing = f"Sending {sample}"
        try:
            sent = await live.send(**sample.body, files=sample.files)
            problems += [f"{doing} changed its {part}." for part in _changed(sample, sent)]
            doing = f"Editing to {following}"
            edited = await live.edit(sent, **following.body, files=following.files)
            problems += [f"{doing} changed its {part}." for part in _changed(following, edited)]
            doing = f"Deleting {following}"
            await live.delete(sent)
        except discord.HTTPException as error:
            problems.append(f"{doing}: {describe(error)}")
        # Discord bans an address that is refused too often.
        assert len(problems) < 20, "\n".join([*problems, "The other cards were not tried."])
    assert not problems, "\n".join(problems)


def _changed(sample, message):
    wanted = _parts(sample.body) | {"files": len(sample.files)}
    shown = _parts(message) | {"files": len(_files(message))}
    return [part for part in wanted if shown[part] != wanted[part]]


def _parts(message):
    """What a reader sees, without the white space that Discord trims and its link previews."""
    embeds = [each for each in message["embeds"] if each.get("type", "rich") == "rich"]
    return {
        "text": message["content"].strip(),
        "embeds": [each.get("description", "").strip() for each in embeds],
        "controls": [
            (each.get("custom_id"), each.get("label", "").strip(), len(each.get("options", ())))
            for row in message["components"]
            for each in row["components"]
        ],
    }


def _files(message):
    """Their ids. A picture that an embed shows may be listed only there, by its address."""
    shown = (each.get("image", {}).get("url", "") for each in message["embeds"])
    return {*(each["id"] for each in message["attachments"]), *_UPLOAD_ID.findall(" ".join(shown))}
