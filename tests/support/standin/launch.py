"""Runs an unmodified bot against a stand-in. The arguments are `URL ENTRY [ARG...]`.

The bot's memory is measured, so this imports only what discord.py loads anyway.
"""

import importlib
import ipaddress
import sys

import yarl
from discord.gateway import DiscordWebSocket
from discord.http import Route


def is_loopback(url):
    """Only a literal address will do, since a name could resolve anywhere."""
    try:
        return url.scheme == "http" and ipaddress.ip_address(url.host).is_loopback
    except ValueError:
        return False


def main():
    address, entry, *arguments = sys.argv[1:]
    url = yarl.URL(address)
    if not is_loopback(url):
        sys.exit(f"Refusing {address}: a stand-in must be on a loopback address.")
    Route.BASE = f"{url.origin()}/api/v10"
    DiscordWebSocket.DEFAULT_GATEWAY = url.origin().with_scheme("ws") / "gateway"
    module, _, function = entry.partition(":")
    sys.argv = [module, *arguments]
    sys.exit(getattr(importlib.import_module(module), function)())


if __name__ == "__main__":
    main()
