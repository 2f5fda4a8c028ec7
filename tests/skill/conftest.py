from tests.fal.conftest import fal  # noqa: F401
