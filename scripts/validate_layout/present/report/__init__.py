"""The page that a designer works in, and the one that she sends to a client."""
