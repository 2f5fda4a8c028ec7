"""`validate-layout serve`: the app and the HTTP API. It holds no rule about verdicts."""
