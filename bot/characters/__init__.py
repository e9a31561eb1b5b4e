"""Character sheets: who has which, their strain and wounds, and their files."""
