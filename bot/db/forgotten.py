"""Lists who asked to be forgotten, in a file beside the database, while a backup may hold them.

Each database stores the time of the last request that it carried out. That time shows which
requests a backup or a restored database has missed.
"""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from bot.db import backups, restoring
from bot.db.sql import Request, Sql

# Copies are cleared after each daily backup, so this leaves a day to spare in the promised 30.
COPIES_KEPT_FOR = 28 * 24 * 3600

_DONE_UP_TO = "SELECT coalesce(max(value + 0), 0) FROM notes WHERE name = 'forgotten_up_to'"


def read(database: Path) -> list[Request]:
    """Raises ValueError or TypeError if the file is damaged."""
    file = _file(database)
    listed = json.loads(file.read_bytes()) if file.exists() else []
    return [Request(*map(int, each)) for each in listed]


async def note(db: Sql, user_id: int, now: int) -> None:
    """Have a new request put in the file when its action is committed."""
    request = Request(max(now, await db.count(_DONE_UP_TO) + 1), user_id)
    await _mark_done(db, request)
    db.forgets.append(request)


async def claim_missed(db: Sql, database: Path) -> int | None:
    """The next person whom the database has yet to forget. This action must forget them."""
    done_up_to = await db.count(_DONE_UP_TO)
    request = min((each for each in read(database) if each.at > done_up_to), default=None)
    if request is None:
        return None
    await _mark_done(db, request)
    return request.user_id


@contextmanager
def recording(database: Path, requests: Sequence[Request]) -> Iterator[None]:
    """Wrap a commit. The file is written first, so after a crash the next start forgets them."""
    if not requests or not _has_copies(database):
        yield
        return
    before = read(database)
    _write(database, [*before, *requests])
    try:
        yield
    except Exception:
        _write(database, before)  # they are told that nothing has changed
        raise


def clear_copies(database: Path, *, good_backup: Path, now: int) -> None:
    """Delete the copies that have held someone too long, and the requests that none needs."""
    requests, needed = read(database), set[Request]()
    for copy in _copies(database) if requests else ():
        missed = _missed_by(copy, requests)
        if copy != good_backup and any(each.at + COPIES_KEPT_FOR <= now for each in missed):
            for end in ("-journal", "-wal", "-shm", ""):
                Path(f"{copy}{end}").unlink(missing_ok=True)
        else:
            needed.update(missed)
    _write(database, sorted(needed))


def _missed_by(copy: Path, requests: list[Request]) -> list[Request]:
    """A copy that can't be read has missed them all."""
    uri = f"{backups.read_only(copy)}&immutable=1"
    [(done_up_to,)] = backups.salvage(uri, _DONE_UP_TO) or [(0,)]
    half_done = backups.salvage(uri, "SELECT subject_id FROM batch_jobs")
    return [each for each in requests if each.at > done_up_to or (each.user_id,) in half_done]


def _has_copies(database: Path) -> bool:
    being_made = [*backups.folder(database).glob(f"{backups.SCRATCH}*")]
    return bool(being_made or _copies(database))


def _copies(database: Path) -> list[Path]:
    return [*backups.listed(database), *restoring.set_aside(database)]


async def _mark_done(db: Sql, request: Request) -> None:
    await db.write("INSERT OR REPLACE INTO notes VALUES ('forgotten_up_to', ?)", request.at)


def _file(database: Path) -> Path:
    return Path(f"{database}.forgotten")


def _write(database: Path, requests: list[Request]) -> None:
    unfinished = Path(f"{_file(database)}-unfinished")
    try:
        if requests:
            unfinished.touch(mode=0o600)
            unfinished.write_text(json.dumps(requests))
            backups.finish(unfinished, _file(database))
        else:
            _file(database).unlink(missing_ok=True)
    finally:
        unfinished.unlink(missing_ok=True)
