from contextlib import ExitStack

import pytest

from tests.app.visitor import TOKEN
from tests.report.conftest import browser  # noqa: F401
from tests.review import studio
from tests.reviewers.conftest import provider  # noqa: F401
from validate_layout.store.root import Root


@pytest.fixture
def root(tmp_path):
    (tmp_path / "root").mkdir()
    return tmp_path / "root"


@pytest.fixture
def project(root):
    """Its renders are japandi, which is kept, and loft, which has lost a window."""
    return studio.make_project(root)


@pytest.fixture
def start(root):
    """Starts the app in this process, and gives a client that has the token. It stops any earlier one."""
    testing = pytest.importorskip("fastapi.testclient")
    from validate_layout.app.server import create_app
    from validate_layout.app.workshop import Workshop

    with ExitStack() as running:

        def started(**options):
            running.close()
            app = create_app(running.enter_context(Workshop(Root(root), **options)), TOKEN)
            headers = {"Authorization": f"Bearer {TOKEN}"}
            return running.enter_context(testing.TestClient(app, "http://127.0.0.1:8460", headers=headers))

        yield started


@pytest.fixture
def client(start):
    return start()
