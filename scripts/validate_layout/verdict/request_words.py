"""What became of a request, and how to ask for it again."""

from collections.abc import Iterable, Sequence

from validate_layout.model.fitting import is_plural
from validate_layout.model.look import Element
from validate_layout.model.request import Request
from validate_layout.verdict.seen_words import in_number, listed

_IS = {
    "added": "is new",
    "removed": "is gone",
    "replaced": "has been replaced by something else",
    "moved": "has moved",
}
_IS_STILL = {"added": "is not there", "removed": "is still there", "moved": "has not moved"}
_UNSEEN = {"hidden": "is hidden in one of the pictures", "out of view": "is out of view"}
_ASK = {
    "added": "Add the {name}.",
    "removed": "Remove the {name}, and close its place to match what is round it.",
    "replaced": "Replace the {name} as asked, in the same place.",
    "moved": "Move the {name} as asked, and keep its size.",
}


def sentence(kind: str, request: Request, said: str | None) -> str:
    """`said` is the looks' word, as in a Sighting."""
    name, change = request.name, request.change
    if kind == "as_requested":
        return f"The {name} {_is(change, name)}, as asked."
    was_to_be = f"{name} {'were' if is_plural(name) else 'was'} to be {change}"
    if kind == "request_missed":
        left = in_number(_IS_STILL.get(change, "is as in the photo"), name)
        return f"The {was_to_be}, and {left if said == 'same' else _is(said or '', name)}."
    if said in _UNSEEN:
        return f"In doubt: the {was_to_be}, but {in_number(_UNSEEN[said], name)}."
    return f"In doubt: the {was_to_be}, and what was seen does not settle that."


def too_many(request: Request, new: Sequence[Element]) -> str:
    names = listed(sorted(f"the {element.name}" for element in new))
    return f"One {request.name} was to be added, and {names} are new."


def not_a_part(request: Request) -> str:
    return f'"{request.name}" names no fixed part of a room, such as a window, a door, a wall or a beam'


def unclear(request: Request, why: str) -> str:
    return f'The request "{request}" can\'t be checked. {why}.'


def asking_for(requests: Iterable[Request]) -> list[str]:
    """Sentences for an image model."""
    return [
        _ASK.get(each.change, "Make the {name} clearly {change} than in the photo.").format(
            name=each.name, change=each.change
        )
        for each in requests
    ]


def with_the_rest(requests: Iterable[Request], keeping: str) -> str:
    """A prompt that asks for the changes. `keeping` speaks of all else, and must not take them back."""
    if not (asks := " ".join(asking_for(requests))):
        return keeping
    return f"{asks} Apart from that, {keeping[0].lower()}{keeping[1:]}" if keeping else asks


def _is(change: str, name: str) -> str:
    return in_number(_IS.get(change, f"is {change}"), name)
