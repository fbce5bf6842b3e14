"""The default method: voters score one shared list of candidates, and their weighted votes are summed."""
