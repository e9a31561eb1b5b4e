"""Whatever waits on people, and the one driver of a round."""
