from pathlib import Path

import pytest

from bot.hosting import settings

SAVED = "# Réglages\nDISCORD_TOKEN=abc.def\nDATABASE_PATH=données/games.db\n"


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("DISCORD_TOKEN", "DATABASE_PATH", "LOG_LEVEL"):
        monkeypatch.delenv(name, raising=False)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "saved", [SAVED, SAVED.split("\n", 1)[1], SAVED.replace("=", " = ").lower()]
)
def test_a_file_saved_from_notepad_reads_the_same(saved, encoding):
    Path(".env").write_bytes(saved.replace("\n", "\r\n").encode(encoding))
    assert settings.load() == settings.Settings("abc.def", Path("données/games.db"), "INFO")


def test_the_environment_wins_and_the_token_is_never_shown(monkeypatch):
    Path(".env").write_text(SAVED, encoding="utf-8")
    monkeypatch.setenv("DISCORD_TOKEN", "from.outside")
    assert settings.load().token == "from.outside"
    assert "outside" not in repr(settings.load())


def test_the_example_file_lacks_only_its_token():
    Path(".env").write_bytes((Path(__file__).parents[2] / ".env.example").read_bytes())
    with pytest.raises(settings.SetupProblem, match=r"discord\.com/developers"):
        settings.load().require_token()


def test_notepads_extra_extension_is_named():
    Path(".env.txt").write_text(SAVED, encoding="utf-8")
    with pytest.raises(settings.SetupProblem, match="rename"):
        settings.load()


def test_an_unknown_log_level_is_refused(monkeypatch):
    monkeypatch.setenv("LOG_LEVEL", "loud")
    with pytest.raises(settings.SetupProblem, match="DEBUG, INFO"):
        settings.load()


@pytest.mark.parametrize("quote", ["", '"', "'"])
@pytest.mark.parametrize("path", [r"C:\bots\new\table.db", r"\\nas\bots\table.db"])
def test_a_windows_path_is_kept_as_written(path, quote):
    Path(".env").write_text(f"DATABASE_PATH={quote}{path}{quote} # ours\n", encoding="utf-8")
    assert settings.load().database == Path(path)


def test_a_path_whose_backslashes_were_all_doubled_reads_as_before():
    Path(".env").write_text(r'DATABASE_PATH="\\\\nas\\bots\\table.db"', encoding="utf-8")
    assert settings.load().database == Path(r"\\nas\bots\table.db")


@pytest.mark.parametrize(
    "line",
    [
        'DATABASE_PATH="secret.db',
        "DATABASE_PATH: secret.db",
        "set DATABASE_PATH=secret.db",
        "DATABASE_PATH=“secret.db”",
    ],
)
def test_a_setting_that_cannot_be_read_is_refused_by_name_and_not_shown(line):
    Path(".env").write_text(f"Notes: a b\n{line}\n", encoding="utf-8")
    with pytest.raises(settings.SetupProblem, match="DATABASE_PATH") as refused:
        settings.load()
    assert "secret" not in str(refused.value)
