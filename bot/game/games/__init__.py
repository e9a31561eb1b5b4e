"""What a game is, and who and what is in it. `bot.game.running` has its commands."""
