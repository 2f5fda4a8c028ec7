"""What a look found, in a designer's words."""

from collections.abc import Sequence

from validate_layout.common.boxes import place, way
from validate_layout.model.finding import Finding
from validate_layout.model.fitting import is_plural
from validate_layout.verdict.seen import is_another_room, is_of_the_whole_room

_ASPECT_CHANGED = {
    "floor": "The floor has changed",
    "walls": "The walls' finish has changed",
    "ceiling": "The ceiling's finish has changed",
    "cabinets": "The cabinets have changed",
    "fixtures": "A fixture has changed",
    "view": "The view outside has changed",
    "damage": "Visible damage is not as in the photo",
    "furniture": "The furniture is not where it was",
    "artifact": "There is a flaw in the picture",
}
KEEP_ASPECT = {
    "floor": "Keep the floor's material and colour exactly as in the photo.",
    "walls": "Keep the walls' colour and finish exactly as in the photo.",
    "ceiling": "Keep the ceiling's colour and finish exactly as in the photo.",
    "cabinets": "Keep the cabinets, worktops and built-in units exactly as in the photo.",
    "fixtures": "Keep every radiator, light fitting, appliance and other fixture exactly as in the photo.",
    "view": "Keep the view through the windows exactly as in the photo.",
    "damage": "Leave cracks, stains and other damage visible, exactly as in the photo.",
    "furniture": "Keep the furniture where it stands in the photo.",
    "artifact": "Keep every wall edge and frame straight, with no seams.",
}
_PREDICATES = {
    "removed": "is gone",
    "added": "is new: the photo has none there",
    "replaced": "has been replaced by something else",
    "hidden": "is hidden behind something in the render, so it could not be checked",
    "resized": "has another size",
    "moved": "has moved",
    "changed": "has changed",
}
_SIZES = {None: ("smaller", "larger"), "width": ("narrower", "wider"), "height": ("shorter", "taller")}
_AGAINST = {
    "contradiction": "the rest of its answer does not bear that out",
    "two_looks": "another look found no fault",
    "untouched": "the render has the photo's own pixels there",
}
_KEEP_SHELL = "Keep every wall, window and door exactly as in the photo."


def sentence(finding: Finding) -> str:
    if finding.request:
        return finding.text  # it has the user's own words in it
    if finding.doubt:
        return f"In doubt: {_doubt(finding)}."
    if finding.what is not None:
        return f"{_ASPECT_CHANGED[finding.element or 'artifact']}: {finding.what.rstrip('.')}."
    if finding.kind == "unsure":
        return "The reviewer could not tell whether the room is the same."
    if finding.kind == "artifact":
        return f"The {finding.name} is bent out of shape."
    if finding.kind == "blocked":
        return f"Furniture blocks the {finding.name}."
    if is_of_the_whole_room(finding) and finding.name is None:
        return "The room is not the same as in the photo."
    if is_another_room(finding):
        return "This is not the room in the photo."
    return f"The {_claim(finding)}."


def _doubt(finding: Finding) -> str:
    if finding.doubt == "measuring":
        return f"the look found no fault where measuring did. {finding.text.rstrip('.')}"
    if finding.doubt == "few_edges":
        return "the reviewer's boxes fit the pictures poorly, so it may not have seen this room"
    if finding.doubt == "one_sided":
        return f"the reviewer saw the {finding.name} in both pictures, but only one has edges there"
    if finding.doubt == "uncovered":
        return f"the {finding.name} shows only in the render, and the photo may or may not hide it"
    if finding.doubt == "boxes":
        what = _claim(finding) if finding.change else f"{finding.name} may have moved or changed its size"
        return f"by the reviewer's boxes the {what}, though the reviewer did not say so"
    if finding.what is not None:
        claim = _ASPECT_CHANGED[finding.element or "artifact"]
        claim = claim[0].lower() + claim[1:]
    elif finding.name is None:
        claim = "the room is different"
    else:
        claim = f"the {_claim(finding)}"
    return f"a look says that {claim}, but {_AGAINST[finding.doubt or '']}"


def _claim(finding: Finding) -> str:
    name = _name(finding)
    return f"{name} {in_number(_predicate(finding), name)}"


def _name(finding: Finding) -> str:
    """Only measuring had pointed at a place that has none."""
    return finding.name or f"opening or wall {place(finding.box)}"


def prompt_sentence(finding: Finding) -> str:
    if finding.what is not None or finding.kind == "artifact":
        return KEEP_ASPECT[finding.element or "artifact"]
    if is_of_the_whole_room(finding):
        return _KEEP_SHELL
    name = _name(finding)
    if finding.change == "added":
        return f"Do not add the {name}; keep that place as it is in the photo."
    if finding.change == "replaced":  # the look is blind, so its name may be that of what took the place
        return f"At the place of the {name}, keep exactly what the photo has there."
    if finding.change in ("resized", "moved"):
        return f"Keep the {name} at exactly its size and place in the photo."
    return f"Keep the {name} exactly as in the photo."


def listed(words: Sequence[str], joint: str = "and") -> str:
    return f" {joint} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def _predicate(finding: Finding) -> str:
    if finding.growth:
        words = _SIZES["width"], _SIZES["height"]
        growth, (less, more) = max(zip(finding.growth, words, strict=True), key=lambda axis: abs(axis[0] - 1))
        return f"is about {_roughly(growth - 1)} {more if growth > 1 else less}"
    if finding.shift:
        return f"has moved {way(*finding.shift)}"
    if finding.change == "resized" and finding.side:
        less, more = _SIZES[finding.axis]
        return f"is {more if finding.side == 'render' else less} than in the photo"
    return _PREDICATES[finding.change or "moved"]


def in_number(predicate: str, name: str) -> str:
    """`The windows on the left` are gone, and `the stairs` have moved."""
    verb, rest = predicate.split(" ", 1)
    return f"{'are' if verb == 'is' else 'have'} {rest}" if is_plural(name) else predicate


def _roughly(share: float) -> str:
    return f"{5 * round(abs(share) * 20)}%"
