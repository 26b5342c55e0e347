"""The commands that prepare tables of events for training."""
