"""Pictures of results. They can be read on a phone, and never rely on colour alone."""
