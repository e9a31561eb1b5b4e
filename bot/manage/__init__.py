"""Starting, pausing and ending a game; joining and leaving it; forgetting."""
