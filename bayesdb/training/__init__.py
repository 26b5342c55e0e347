"""From a table to a model: judging its columns, counting them, and tuning."""
