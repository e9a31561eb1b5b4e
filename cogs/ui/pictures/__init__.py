"""Pictures of results, legible at a phone's width and never by colour alone."""
