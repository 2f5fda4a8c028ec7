"""Small plans whose faults are known by construction."""

from validate_layout.extras.plans.model import Brief, Dwelling, Room

COTTAGE = Brief("cottage", 14, 20, 1, (Dwelling("A", 1),))
FLATS = Brief("flats", 14, 20, 2, (Dwelling("A", 1), Dwelling("B", 1)))


def flat(dwelling="A", storey=0):
    """A block from (4, 3) to (10, 10), with the entry at its front left."""
    boxes = {
        "entry": (4, 3, 2, 2),
        "bath": (4, 5, 2, 2),
        "living": (6, 3, 4, 4),
        "kitchen": (4, 7, 2, 3),
        "main_bedroom": (6, 7, 4, 3),
    }
    return [Room(f"{dwelling}-{kind}", dwelling, kind, storey, *box) for kind, box in boxes.items()]


def cottage():
    """The kitchen is reached through the bedroom, since the bath is a dead end."""
    return flat()


def flats():
    commons = [Room(f"hall{storey}", None, "common", storey, 2, 3, 2, 7) for storey in (0, 1)]
    return flat("A", 0) + flat("B", 1) + commons


def pinwheel():
    """Four rooms around a bath: no straight cut parts them."""
    boxes = {
        "entry": (3, 3, 5, 2),
        "living": (8, 3, 3, 4),
        "main_bedroom": (6, 7, 5, 3),
        "kitchen": (3, 5, 3, 5),
        "bath": (6, 5, 2, 2),
    }
    return [Room(f"A-{kind}", "A", kind, 0, *box) for kind, box in boxes.items()]


def changed(rooms, name, **fields):
    assert name in {room.id for room in rooms}
    return [room._replace(**fields) if room.id == name else room for room in rooms]


def without(rooms, *names):
    return [room for room in rooms if room.id not in names]


def shifted(rooms, x=0, y=0):
    return [room._replace(x=room.x + x, y=room.y + y) for room in rooms]


def mirrored(brief, rooms):
    return [room._replace(x=brief.width - room.x - room.width) for room in rooms]
