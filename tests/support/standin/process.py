"""A handle on a bot that runs as its own process."""

import os
import subprocess
import sys
import time
from pathlib import Path

from tests.support.standin.waiting import until

REAL_BOT = "bot.__main__:main"
BASELINE = "tests.support.standin.baseline:main"
ROOT = Path(__file__).resolve().parents[3]


class BotProcess:
    def __init__(self, url, world, directory, entry, arguments, env):
        self.directory = Path(directory)
        self.database = self.directory / "bot.sqlite3"
        self.log_path = self.directory / "bot.log"
        self.started_at = None
        self._gateway = world.gateway
        self._command = [
            sys.executable,
            "-m",
            "tests.support.standin.launch",
            url,
            entry,
            *arguments,
        ]
        self._env = {
            **os.environ,
            "PYTHONPATH": str(ROOT),
            "PYTHONUNBUFFERED": "1",
            "DISCORD_TOKEN": world.token,
            "DATABASE_PATH": str(self.database),
            "LOG_LEVEL": "INFO",
            **{name: str(value) for name, value in env.items()},
        }
        self._process = None
        self._identifies_before = 0

    @property
    def pid(self):
        return self._process.pid

    @property
    def running(self):
        return self._process is not None and self._process.poll() is None

    @property
    def exit_code(self):
        return self._process.poll()

    def spawn(self):
        if self.running:
            raise RuntimeError("The bot is already running.")
        self.directory.mkdir(parents=True, exist_ok=True)
        self._identifies_before = self._gateway.identifies
        self.started_at = time.perf_counter()
        with self.log_path.open("ab") as log:
            self._process = subprocess.Popen(
                self._command,
                cwd=self.directory,
                env=self._env,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        return self

    async def ready(self, timeout=60.0):
        """Wait until every shard has read its servers, and return the seconds since the spawn."""
        await until(lambda: self._connected() or not self.running, timeout)
        if not self.running:
            raise RuntimeError(f"The bot exited with {self.exit_code}:\n{self.log()[-4000:]}")
        return time.perf_counter() - self.started_at

    async def start(self):
        await self.spawn().ready()
        return self

    async def wait(self, timeout=30.0):
        await until(lambda: not self.running, timeout)
        return self.exit_code

    def kill_now(self):
        self._process.kill()

    async def kill(self):
        self.kill_now()
        return await self.wait()

    async def terminate(self, timeout=30.0):
        self._process.terminate()
        return await self.wait(timeout)

    def log(self):
        return self.log_path.read_text(errors="replace")

    def rss(self):
        """Resident memory in bytes."""
        statm = Path(f"/proc/{self.pid}/statm")
        if statm.exists():
            return int(statm.read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")
        return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(self.pid)])) * 1024

    def _connected(self):
        identified = self._gateway.identifies - self._identifies_before
        return identified >= self._gateway.shards and self._gateway.ready
