"""All that exists only to open an older stored format. It takes and returns plain data."""
