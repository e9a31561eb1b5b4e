"""Keeps every version of every message at a table, since SimCord keeps only the latest."""

from tests.support.audit.evidence import Evidence, Shown


class Onlooker:
    def __init__(self, table, gms):
        self._table, self._gm_ids = table, {each.id for each in gms}
        self.shown = {}  # by message id, oldest first
        self._forgotten, self._leavers = [], set()

    def look(self):
        """Note how each message is now. Returns those that are new."""
        stored = self._table.env.backend.messages.values()
        new = []
        for message in sorted((m for place in stored for m in place.values()), key=lambda m: m.id):
            if message.id not in self.shown:
                self.shown[message.id] = self._first_sight(message)
                new.append(self.shown[message.id])
            shown, text = self.shown[message.id], self._text(message)
            if text not in shown.versions[-1:]:
                shown.versions.append(text)
            shown.controls = [each for row in message.components for each in row["components"]]
            shown.has_file = bool(message.attachments)
        return new

    def evidence(self):
        self.look()
        shown, database = list(self.shown.values()), self._table.database
        past = {"forgotten": self._forgotten, "leavers": self._leavers}
        evidence = Evidence(shown, database, gm_ids=self._gm_ids, **past)
        gone = evidence.rows("SELECT game_id, player_id FROM members WHERE gone")
        self._leavers |= {tuple(row.values()) for row in gone}
        return evidence

    def remember(self, player_id):
        """Note what the bot is about to forget of someone, since their messages stay."""
        evidence = self.evidence()
        self._forgotten = [*self._forgotten, *evidence.restorations(player_id)]
        self._leavers |= {(game_id, player_id) for game_id in evidence.games}

    def _first_sight(self, message):
        backend = self._table.env.backend
        channel = backend.get_channel(message.channel_id)
        shown = Shown(message.channel_id, [], [], has_file=False)
        if message.is_ephemeral:
            shown.reader_id = next(each for each in backend.users if message.visible_to(each))
        elif channel.guild_id is None:
            shown.reader_id, shown.is_dm = channel.recipient_ids[0], True
        return shown

    def _text(self, message):
        """With the text of any spreadsheet that it carries."""
        files = [each["url"] for each in message.attachments if each["filename"].endswith(".csv")]
        return "\n".join(
            [
                message.content,
                *(each.get("description", "") for each in message.embeds),
                *(self._table.env.backend.cdn.get(url).decode() for url in files),
            ]
        )
