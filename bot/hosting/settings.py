"""The host's settings, from the environment or a .env file in the working directory."""

import io
import os
import re
from dataclasses import dataclass, field
from pathlib import Path

from dotenv import dotenv_values

from bot.core.text import decoded

_GET_A_TOKEN = (
    "get one at https://discord.com/developers/applications (Bot, Reset Token) and put it in .env."
)
REJECTED_TOKEN = f"DISCORD_TOKEN was rejected: {_GET_A_TOKEN}"
LOG_LEVELS = ("DEBUG", "INFO", "WARNING", "ERROR")

_NAMES = ("DISCORD_TOKEN", "DATABASE_PATH", "LOG_LEVEL")
_QUOTED_VALUE = re.compile(r"""^([^=\n]*=[ \t]*)(".*?"|'.*?')""", re.MULTILINE)


class SetupProblem(Exception):
    """Something that only the host can fix. Its message is one sentence that says how."""


@dataclass(frozen=True)
class Settings:
    token: str = field(repr=False)
    database: Path
    log_level: str

    def require_token(self) -> str:
        if not self.token:
            raise SetupProblem(f"DISCORD_TOKEN is not set: {_GET_A_TOKEN}")
        if not self.token.isascii() or not self.token.isprintable():
            raise SetupProblem(REJECTED_TOKEN)
        return self.token


def load() -> Settings:
    values = _read_file(Path(".env")) | {name: value for name, value in os.environ.items() if value}
    log_level = values.get("LOG_LEVEL", "INFO").strip().upper()
    if log_level not in LOG_LEVELS:
        raise SetupProblem(f"LOG_LEVEL must be one of {', '.join(LOG_LEVELS)}.")
    return Settings(
        token=values.get("DISCORD_TOKEN", "").strip(),
        database=_path(values.get("DATABASE_PATH", "data/digits-and-danger.db")),
        log_level=log_level,
    )


def _path(setting: str) -> Path:
    """Curly quotes are not quotes to .env, nor are any to Docker's --env-file or cmd's `set`."""
    if setting[0] in "\"'“”„‘’«":
        raise SetupProblem("DATABASE_PATH begins with a quotation mark: take the marks off.")
    path = Path(setting).expanduser()
    if path.is_dir():
        raise SetupProblem(
            f"{path} is a folder: set DATABASE_PATH to a file, such as {path / 'games.db'}."
        )
    return path


def _read_file(path: Path) -> dict[str, str]:
    if not path.is_file():
        if path.with_suffix(".txt").is_file() and not os.environ.get("DISCORD_TOKEN"):
            raise SetupProblem("Your settings were saved as .env.txt: rename the file to .env.")
        return {}
    text = decoded(path.read_bytes())
    if text is None:
        raise SetupProblem(".env is not a text file: save it again as plain text.")
    return _parse(io.StringIO(text, newline=None).read())


def _parse(text: str) -> dict[str, str]:
    read = dotenv_values(stream=io.StringIO(_QUOTED_VALUE.sub(_keep_backslashes, text)))
    values = {name.upper(): value for name, value in read.items() if value is not None}
    for name in _NAMES:
        is_written = re.search(rf"^[^#=\n]*\b{name}\b", text, re.IGNORECASE | re.MULTILINE)
        if is_written and name not in values and not os.environ.get(name):
            raise SetupProblem(
                f"{name} in .env can't be read: write it as {name}=value, with any quotes in pairs."
            )
    return {name: value for name, value in values.items() if value}


def _keep_backslashes(setting: re.Match[str]) -> str:
    """Escape a quoted value's backslashes for dotenv, unless the host has doubled them all."""
    name, value = setting.groups()
    has_a_single_one = "\\" in value.replace("\\\\", "")
    return name + (value.replace("\\", "\\\\") if has_a_single_one else value)
