"""One module per command: arguments in, lines out. Heavy imports wait until `run`."""
