"""Finds a plan that works, as near to the proposal as it can."""
