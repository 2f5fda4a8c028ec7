"""Finds edited words in running text.

A word of another length pushes the rest of its line along, and may wrap the lines below anew. Pixels then
differ all over the paragraph, so the two paragraphs are compared word by word, as a text diff would.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from functools import reduce
from math import isclose

import cv2
import numpy as np

from validate_layout.common.arrays import Pixels
from validate_layout.extras.screenshots.boxes import Box
from validate_layout.extras.screenshots.change import off_ground, packed
from validate_layout.extras.screenshots.moves import INK, LONG, TALLEST_LETTER
from validate_layout.extras.screenshots.shifts import Shift
from validate_layout.extras.screenshots.words import (
    Block,
    Word,
    block_at,
    letter_height,
    look_alike,
    word_space,
)

_PLAIN_SHARE = 0.4  # of the pixels around lettering on a plain ground, at least this many are that ground
_LEAST_LETTER = 5  # pixels
_FEW_WORDS = 3  # so many may wrap onto a line of their own and still be part of an edit
_SLIP = 2  # pixels by which the ink of a line may start or end elsewhere, though the line has not moved

Offset = tuple[int, int]


@dataclass(frozen=True)
class Edit:
    old: Box  # where a side has no words of its own, a thin box in the gap
    new: Box
    offset: Offset  # of the whole paragraph, if it is part of a move
    pushed: Box  # in the candidate, the words that only made room


@dataclass(frozen=True)
class _Step:
    """One word that both sides have, or a stretch of words in which they differ."""

    old: list[Word]
    new: list[Word]
    alike: bool

    def is_untouched(self, offset: Offset) -> bool:
        if not self.alike:
            return False
        old, new = self.old[0], self.new[0]
        return old.box.moved(*offset) == new.box and np.array_equal(old.ink, new.ink)

    @property
    def redrawn(self) -> bool:
        """With the same ink to within 2%, which a new shade or a highlight would not leave."""
        return self.alike and np.allclose(self.old[0].amount, self.new[0].amount, rtol=0.02)

    def went_sideways(self, offset: Offset) -> bool:
        if not self.alike:
            return False
        old, new = self.old[0].box.moved(*offset), self.new[0].box
        return (new.x0 - old.x0) * (new.x1 - old.x1) > 0


@dataclass
class Edited:
    edits: list[Edit] = field(default_factory=list)
    passages: list[tuple[list[Word], list[Word]]] = field(default_factory=list)  # edited and pushed words

    def erased(self, current: Pixels, candidate: Pixels) -> tuple[Pixels, Pixels]:
        """Without the edited and pushed words, so that whatever else changed can be found."""
        pictures = current.copy(), candidate.copy()
        for passage in self.passages:
            sides = list(zip(pictures, passage, strict=True))
            for picture, words in sides:
                for word in words:
                    picture[word.extent.at] = word.ground
            # Pale backings, as of inline code, were pushed too if both sides have as much of them.
            backings = [_backing(picture, words) for picture, words in sides]
            if isclose(*(int(tint.sum()) for _, tint in backings), rel_tol=0.1):
                for (picture, words), (box, tint) in zip(sides, backings, strict=True):
                    picture[box.at][tint > 0] = words[0].ground
        return pictures


def _backing(picture: Pixels, words: list[Word]) -> tuple[Box, Pixels]:
    """The words' area, and how far its pale pixels are from the ground, the fringe of ink aside."""
    box = _around(words).grown(words[0].line.height // 2).within(Box.frame(picture))
    tint = off_ground(picture[box.at], words[0].ground)
    return box, tint * (cv2.dilate(tint, np.ones((5, 5), np.uint8)) <= INK)


def find_edits(current: Pixels, candidate: Pixels, places: Sequence[Box], shifts: Sequence[Shift]) -> Edited:
    """Looks at the paragraph around each of `places`, which are changes in the candidate."""
    found, seen = Edited(), list[Box]()
    for place in places:
        if any(not place.within(box).empty for box in seen):
            continue
        ground = _plain_ground(candidate, place)
        if ground is None:
            continue
        height = letter_height(candidate, ground, place)
        if height < _LEAST_LETTER or not (new := block_at(candidate, ground, place, height)):
            continue
        if any(not new.box.within(box).empty for box in seen):
            continue  # the place lay just outside it
        seen.append(new.box)
        # A move of a line or two may be the push itself.
        moves = [each for each in shifts if each.box.height > 3 * height]
        near = [each for each in moves if not each.target.grown(TALLEST_LETTER).within(new.box).empty]
        offsets = list(dict.fromkeys([(0, 0), *((each.dx, each.dy) for each in near)]))
        for dx, dy in offsets:
            old = block_at(current, ground, place.moved(-dx, -dy), height)
            if not old or max(old.box.width, new.box.width) < LONG * height / 2:
                continue  # a column of values is no running text
            count = len(found.edits)
            for words in _words_of_changed_lines(old, new):
                for passage in _passages(_steps(*words)):
                    _explain(passage, offsets, found)
            if len(found.edits) > count:
                break
    return found


def _plain_ground(picture: Pixels, place: Box) -> Pixels | None:
    around = packed(picture)[place.grown(8).within(Box.frame(picture)).at]
    step = max(1, int((around.size / 5000) ** 0.5))
    colours, counts = np.unique(around[::step, ::step], return_counts=True)
    return colours[[counts.argmax()]].view(np.uint8) if counts.max() >= _PLAIN_SHARE * counts.sum() else None


def _words_of_changed_lines(old: Block, new: Block) -> Iterator[tuple[list[Word], list[Word]]]:
    """For each stretch of lines that are not exact copies. It spares most of the slower work on words."""
    lines = SequenceMatcher(None, old.line_bytes(), new.line_bytes(), autojunk=False)
    for tag, i0, i1, j0, j1 in lines.get_opcodes():
        if tag == "replace":
            was, now = old.lines[i0:i1], new.lines[j0:j1]
            space = word_space(old.gaps(was) + new.gaps(now), was + now)
            yield old.words(was, space), new.words(now, space)


def _steps(old: list[Word], new: list[Word]) -> list[_Step]:
    known: list[Word] = []

    def number(word: Word) -> int:
        """The same for words that look alike."""
        for index, other in enumerate(known):
            if look_alike(other, word):
                return index
        known.append(word)
        return len(known) - 1

    steps = []
    matcher = SequenceMatcher(None, list(map(number, old)), list(map(number, new)), autojunk=False)
    for tag, i0, i1, j0, j1 in matcher.get_opcodes():
        if tag == "equal":
            steps += [_Step([a], [b], True) for a, b in zip(old[i0:i1], new[j0:j1], strict=True)]
        else:
            steps += _narrowed(old[i0:i1], new[j0:j1])
    return steps


def _narrowed(old: list[Word], new: list[Word]) -> list[_Step]:
    """A narrow gap may part a word on one side only. Such words are alike once they are joined again."""
    for end in (0, -1):
        for counts in ((1, 1), (1, 2), (2, 1), (2, 2), (1, 3), (3, 1), (2, 3), (3, 2)):
            sides = list(zip((old, new), counts, strict=True))
            if any(len(words) < count for words, count in sides):
                continue
            parts = [words[-count:] if end else words[:count] for words, count in sides]
            first, second = (replace(part[0], box=_around(part)) for part in parts)
            if all(part[0].line == part[-1].line for part in parts) and look_alike(first, second):
                rest = _narrowed(*(words[:-count] if end else words[count:] for words, count in sides))
                step = _Step([first], [second], True)
                return [*rest, step] if end else [step, *rest]
    return [_Step(old, new, False)] if old or new else []


def _passages(steps: list[_Step]) -> Iterator[list[_Step]]:
    """Parted wherever both sides start a new line, since no push reaches past that."""
    passage: list[_Step] = []
    for step in (part for each in steps for part in _by_line(each)):
        if passage and all(words[-1].ends_line for words in _words(passage) if words):
            yield passage
            passage = []
        passage.append(step)
    yield passage


def _words(steps: Sequence[_Step]) -> tuple[list[Word], list[Word]]:
    return [word for step in steps for word in step.old], [word for step in steps for word in step.new]


def _by_line(step: _Step) -> list[_Step]:
    """Whole lines that came or went stand apart: they may only be more of the block on one side."""
    if step.alike:
        return [step]
    sides = []
    for words in (step.old, step.new):
        starts = [index for index, word in enumerate(words) if word.starts_line]
        ends = [index + 1 for index, word in enumerate(words) if word.ends_line]
        start, end = (starts[0], ends[-1]) if starts and ends and starts[0] < ends[-1] else (len(words),) * 2
        sides.append((words[:start], words[start:end], words[end:]))
    if all(len(whole) <= _FEW_WORDS for _, whole, _ in sides):
        return [step]
    return [_Step(old, new, False) for old, new in zip(*sides, strict=True) if old or new]


def _explain(passage: list[_Step], offsets: Sequence[Offset], found: Edited) -> None:
    """Adds the passage's edits to `found`, if they account for how its other words moved."""
    changed = [step for step in passage if not step.alike]
    gone, come = _words(changed)
    kept = len(passage) - len(changed)
    if not changed or not kept or 2 * kept < min(len(gone), len(come)):
        return  # other text altogether shares a few short words too
    if len(gone) == len(come) and all(map(look_alike, gone, come)):
        return  # they changed places, which is a move
    old, new = _words(passage)
    # A word that both first lines have gives their height best: an edit can change a line's outline.
    pairs = [(step.old[0], step.new[0]) for step in passage if step.alike]
    shared = (pair for pair in pairs if (pair[0].line, pair[1].line) == (old[0].line, new[0].line))
    was, now = next(((a.box, b.box) for a, b in shared), (old[0].line, new[0].line))
    level = [each for each in offsets if each[1] in (now.y0 - was.y0, now.y1 - was.y1)]
    offset = next((each for each in level if _stays(old[0].line.moved(*each), new[0].line)), None)
    if offset is None:
        return
    touched = [step for step in passage if not step.is_untouched(offset)]
    if not any(step.went_sideways(offset) for step in touched) and sum(step.redrawn for step in touched) < 3:
        return  # nothing was pushed, not even by a fraction of a pixel
    pushed = _around([step.new[0] for step in touched if step.alike])
    for index, step in enumerate(passage):
        if not step.alike:
            places = map(_place, (step.old, step.new), _words(passage[:index]), _words(passage[index + 1 :]))
            found.edits.append(Edit(next(places), next(places), offset, pushed))
    found.passages.append(_words(touched))


def _stays(old: Box, new: Box) -> bool:
    """Whether a line has kept its place across the page, be it flush left, flush right or centred."""
    left, right = new.x0 - old.x0, new.x1 - old.x1
    return min(abs(left), abs(right), abs(left + right) / 2) <= _SLIP


def _place(words: list[Word], before: list[Word], after: list[Word]) -> Box:
    if words:
        return _around(words)
    x, line = (before[-1].box.x1, before[-1].line) if before else (max(0, after[0].box.x0 - 2), after[0].line)
    return Box(x, line.y0, x + 2, line.y1)


def _around(words: Sequence[Word]) -> Box:
    return reduce(Box.joined, (word.box for word in words))
