"""The names that people and data sets give to rooms, and the type that each is checked as."""

import re

_NAMES = {
    "entry": "entry, entrance, entryway, entrance hall, entry hall, foyer, vestibule, draught lobby",
    "living": "living, lounge, sitting, reception, living dining, lounge diner, great",
    "kitchen": "kitchen, kitchenette, kitchen dining, kitchen diner",
    "bath": "bath, full bath, main bath, family bath",
    "main_bedroom": "main bedroom, master, master bedroom, primary bedroom, master suite",
    "bedroom": "bedroom, second, second bedroom, guest bedroom, child, children, kids, kids bedroom",
    "common": "common",
    "wc": "wc, toilet, lavatory, restroom, powder, half bath, shower, ensuite, master bath, guest bath",
    "passage": "hall, hallway, corridor, passage, landing, lobby, stair, stairs, staircase, stairwell, "
    "stairway, lift, elevator",
    "other": "other, dining, dinette, breakfast, study, office, home office, library, den, family, guest, "
    "nursery, play, game, media, gym, studio, workshop, sun, conservatory, winter garden, sauna, "
    "balcony, terrace, loggia, patio, deck, porch, veranda, verandah, outdoor, garage, carport, parking, "
    "storage, store, closet, walk in, walk in closet, wardrobe, walk in wardrobe, dressing, cupboard, "
    "pantry, larder, laundry, utility, mud, cloak, boiler, mechanical, technical, basement, cellar, "
    "attic, loft",
}


def _key(name: str) -> str:
    """`Dining Room`, `dining_area`, `DiningRoom` and `dining 2` are one name."""
    return re.sub(r"(room|area|space)$", "", re.sub(r"[\W\d_]", "", name.casefold()))


_TYPE_OF = {_key(name): kind for kind, names in _NAMES.items() for name in names.split(", ")}


def type_named(name: str, in_dwelling: bool) -> str | None:
    """A corridor or stair outside every dwelling is a common room. None for an unknown name."""
    kind = _TYPE_OF.get(_key(name))
    if kind == "passage":
        return "other" if in_dwelling else "common"
    return kind
