"""What keeps a round from hanging: reminders, deadlines, excusing and `/waiting`."""
