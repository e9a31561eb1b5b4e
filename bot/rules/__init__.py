"""The rulebooks. Nothing here has side effects or imports a third party."""
