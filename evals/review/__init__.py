"""How far blind reviewers agree with labelled pairs."""
