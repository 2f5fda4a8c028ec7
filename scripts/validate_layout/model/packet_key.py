"""What undoes a packet's blinding. No reviewer sees it."""

from msgspec import Struct

from validate_layout.model.finding import Side
from validate_layout.model.look import Place
from validate_layout.model.measurement import Matrix
from validate_layout.model.question import Scope


class Key(Struct, frozen=True, kw_only=True, omit_defaults=True):
    id: str
    roles: dict[str, Side]  # by label, "A" or "B"
    hashes: tuple[str, str]  # of the photo and the render
    frames: dict[Side, Matrix]  # from fractions of a packet's picture to fractions of the file behind it
    is_aligned: bool = False  # a position means the same place in both
    focus: tuple[Place, ...] = ()  # of a second look
    mark: str = ""  # printed on a second look's pictures and nowhere else, to be read back
    greyed: Scope = Scope()  # what a packet of version 0.2 hid
    name: str = ""  # the render's, for messages
    folder: str = ""  # where the packet was written

    def label_of(self, role: Side) -> str:
        return next(label for label, its_role in self.roles.items() if its_role == role)
