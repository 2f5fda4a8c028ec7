"""Known-answer fixtures and benchmarks. Run each from the project's root with `python -m evals.NAME`."""
