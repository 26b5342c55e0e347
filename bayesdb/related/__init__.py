"""Features from other tables: joined look-ups, and events summed up as of each row."""
