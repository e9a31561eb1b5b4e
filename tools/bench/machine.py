"""What the figures were measured on."""

import os
import platform
import re
import sqlite3
import time
from pathlib import Path

import discord


def described():
    cpuinfo = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", cpuinfo.read_text()) if cpuinfo.exists() else None
    return (
        f"{model[1] if model else platform.machine()}, {os.cpu_count()} cores, "
        f"load {os.getloadavg()[0]:.1f}; Python {platform.python_version()}, "
        f"SQLite {sqlite3.sqlite_version}, discord.py {discord.__version__}"
    )


def fsync_times(directory, count=40):
    """Seconds to flush one page that is overwritten in place, as in a write-ahead log."""
    times = []
    with (directory / "fsync").open("wb", buffering=0) as file:
        for _ in range(count + 1):
            os.pwrite(file.fileno(), os.urandom(4096), 0)
            began = time.perf_counter()
            os.fsync(file.fileno())
            times.append(time.perf_counter() - began)
            time.sleep(0.005)
    return times[1:]  # the first also made the file
