from tests.in_process import command  # noqa: F401
