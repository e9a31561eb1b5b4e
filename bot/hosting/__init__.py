"""What the command line does: run the bot, check a set-up, back up and restore."""
