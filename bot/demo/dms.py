"""Adds players' DMs to the "Viewing as" menu of SimCord's page.

SimCord can draw a DM, but gives a preview one channel for good. Each browser tab keeps its own
viewer and channel, so this has the channel follow the viewer. It reaches into the preview to do so.
"""

from collections.abc import Sequence
from typing import Any

from simcord import ChannelHandle, MemberActor, Preview, UserHandle


def offer_dms(preview: Preview, players: Sequence[MemberActor]) -> None:
    table_channel, users = preview.channel, {_key(each): each.user for each in players}
    entries = [{"id": _key(each), "name": f"{each.name}'s DMs"} for each in players]
    find_viewer, prepare, publish = preview._viewer, preview._prepare_action, preview._publish

    def channel_of(viewer: MemberActor | UserHandle) -> ChannelHandle:
        return viewer.dm_channel if isinstance(viewer, UserHandle) else table_channel

    def find_viewer_or_dms(viewer_id: Any) -> Any:
        return users.get(viewer_id) or find_viewer(viewer_id)

    def prepare_there(page: Any, *action: Any) -> Any:
        preview.channel = channel_of(page.viewer)  # safe, since actions run one at a time
        return prepare(page, *action)

    def publish_there(page: Any, **why: Any) -> None:
        channel_id = channel_of(page.viewer).id
        if page.channel_id != channel_id:
            newest = preview._initial_target(page.viewer, channel_id)
            page.channel_id, page.target_id, page.window_end_id = channel_id, newest, None
        publish(page, **why)
        page.snapshot["viewers"] += entries
        if isinstance(page.viewer, UserHandle):
            page.snapshot["viewerId"] = _key(page.viewer)

    vars(preview).update(
        _viewer=find_viewer_or_dms, _prepare_action=prepare_there, _publish=publish_there
    )


def _key(person: MemberActor | UserHandle) -> str:
    return f"{person.id}-dms"
