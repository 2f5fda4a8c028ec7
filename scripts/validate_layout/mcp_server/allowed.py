"""What the server was started to allow: one folder, and any paid calls."""

from pathlib import Path

from validate_layout.common import files
from validate_layout.common.errors import InputError
from validate_layout.common.fal import Account
from validate_layout.run.depth.pairs import PairDepth
from validate_layout.run.named_reviewer import NamedReviewer
from validate_layout.store.root import Root


def root_of(given: Path | None) -> Root | None:
    """A host may start us in `/` or the home folder. Nobody meant to open all that, so it is no default."""
    root = Root(given and given.expanduser())  # no shell has seen a host's settings
    is_wide = root.folder == root.folder.parent or files.resolved(Path.home()).is_relative_to(root.folder)
    return None if is_wide and given is None else root


class Allowed:
    def __init__(
        self,
        root: Root | None,
        account: Account,
        reviewer: str | None = None,
        fetch_depth: bool = False,
        inpaint: bool = False,
    ) -> None:
        """Raises InputError for a reviewer that can't be asked."""
        self._root, self._fetch_depth = root, fetch_depth
        self.account, self.may_inpaint = account, inpaint
        self.reviewer = None if reviewer is None else NamedReviewer("all", reviewer, account)
        self.may_send = self.reviewer is not None or fetch_depth

    @property
    def root(self) -> Root:
        """Its lack is told by each tool, since a host hides what a server says as it fails to start."""
        if self._root is None:
            raise InputError(
                "no folder may be used yet. The user must add --root and the folder of their pictures "
                "to this server's command in the host's settings, and start it again"
            )
        return self._root

    def depth(self) -> PairDepth:
        """A project's `fetch_depth` is not enough: a model may have written it."""
        return PairDepth(self.account, fetch=True) if self._fetch_depth else PairDepth(Account(offline=True))
