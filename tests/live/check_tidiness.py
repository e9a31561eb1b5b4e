"""The last check, which cleans up."""


async def check_tidiness(live):
    """Everything that this run posted is deleted."""
    left = await live.tidy() or len(await live.still_posted())
    assert not left, f"Messages or threads left for you to delete: {left}."
