import sys
from contextlib import ExitStack

import pytest

from tests.review.studio import make_project

collect_ignore_glob = ["test_*.py"] if sys.version_info < (3, 11) else []  # which the SDK needs


@pytest.fixture
def root(tmp_path):
    return make_project(tmp_path / "studio").parents[1]


@pytest.fixture
def project(root):
    return root / "projects" / "Smith flat"


@pytest.fixture
def host_with(root, monkeypatch):
    """Connects to a server in this process, which saves starting Python and OpenCV."""
    from tests.mcp_server.host import connected
    from validate_layout.common.fal import Account
    from validate_layout.mcp_server.allowed import Allowed
    from validate_layout.mcp_server.tools import server_for
    from validate_layout.store.root import Root

    monkeypatch.chdir(root)
    with ExitStack() as stack:

        def connect(**allowed):
            account = stack.enter_context(Account())
            return stack.enter_context(connected(server_for(Allowed(Root(root), account, **allowed))))

        yield connect


@pytest.fixture
def host(host_with):
    return host_with()
