"""`make bench`: the real bot and a bare discord.py one, each on a stand-in Discord of its own."""
