"""One process to a database. Two would each send what is owed."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from bot.settings import SetupProblem


@contextmanager
def exclusive(database: Path) -> Iterator[None]:
    """The system drops the lock when its process dies, however it dies."""
    lock = FileLock(f"{database.resolve()}.lock", blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise SetupProblem(
            f"Another copy of the bot is already running on {database}: stop that one first."
        ) from None
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise  # a full disk may pass
        raise SetupProblem(
            f"Can't write beside {database} ({error.strerror}): "
            "set DATABASE_PATH to somewhere writable."
        ) from None
    try:
        yield
    finally:
        lock.release()
