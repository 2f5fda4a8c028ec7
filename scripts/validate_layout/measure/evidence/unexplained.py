"""The map of change: where the detail of one aligned picture is not the detail of the other."""

from dataclasses import dataclass

import cv2
import numpy as np

from validate_layout.common.arrays import Floats
from validate_layout.common.boxes import Box
from validate_layout.measure.evidence.overlay import Overlay
from validate_layout.measure.field import blur, cut_out, halved, ramp
from validate_layout.model.finding import DOUBTFUL, LIKELY, NOTED, Finding

# All at half the working size. Detail is what lies between these two blurs; light and paint are coarser.
FINEST, COARSEST = 0.8, 2.0
REACH = 6.0  # over which it is correlated
CORRELATED = 0.6, 0.1  # the same detail from the first value up, and other detail from the second down
BARE, DETAILED = 0.01, 0.05  # its strength, as a share of the brightness
# Shares of the height. Walls and ceiling give way to furniture and floor over the first span.
WALLS_END, CEILING_END = (0.75, 0.55), (0.25, 0.15)
# Width and height of the least that counts as large: a fireplace on a wall, a skylight in the ceiling.
ON_A_WALL, IN_THE_CEILING = (35, 45), (41, 19)
# In an otherwise exact copy, about half of such a patch bars a PASS. Each share of the detail that was
# lost elsewhere raises that bar by this many times as much.
EXCESS, REDRAWN_ALLOWANCE = (0.25, 0.57), 1.4
UNEDITED = 5  # grey levels; saving, resizing and an editor's own re-encoding leave less
CAPTION_BAND = 0.13  # of the height, from the top or the bottom


@dataclass(frozen=True)
class Patch:
    share: float  # that has changed, of the most changed window of a given size
    box: Box


@dataclass(frozen=True)
class ChangeMap:
    """Each is 0 to 1 at every place in the reference."""

    judged: Floats
    kept: Floats  # detail that both pictures have
    lost: Floats  # detail of the reference that the render lacks
    new: Floats  # and the other way round
    unlike: Floats  # detail of the reference that the render lacks, or has with light and dark swapped

    def above(self, end: tuple[float, float]) -> Floats:
        return ramp(np.linspace(0, 1, len(self.judged), dtype=np.float32), *end)[:, None]

    @property
    def verified(self) -> Floats:
        """NaN where nothing was compared."""
        is_shell = (self.judged > 0.5) & (self.above(WALLS_END) >= 0.5)
        return np.where(is_shell, 1 - np.maximum(self.lost, self.new), np.nan)

    @property
    def verified_share(self) -> float:
        return float(np.nan_to_num(self.verified)[self.above(WALLS_END)[:, 0] >= 0.5].mean())


def change_map(pair: Overlay) -> ChangeMap:
    one, other = (_detail(picture.tone) for picture in (pair.reference, pair.render))
    judged = cv2.erode(halved(pair.judged), np.ones((5, 5), np.uint8))
    one, other = one * judged, other * judged
    own, others, shared = (blur(product, REACH) for product in (one * one, other * other, one * other))
    correlation = shared / np.sqrt(own * others + 1e-9)
    # New paint can turn light on dark into dark on light. That is no loss, but it is less of a proof.
    differs, unlike = (ramp(value, *CORRELATED) for value in (abs(correlation), correlation))
    before, after = (ramp(np.sqrt(energy), BARE, DETAILED) * judged for energy in (own, others))
    return ChangeMap(judged, before * (1 - differs), before * differs, after * differs, before * unlike)


def worst_unlike(changes: ChangeMap) -> float:
    return float(_shares(changes.unlike * changes.above(WALLS_END), ON_A_WALL).max())


def unexplained_changes(changes: ChangeMap) -> list[Finding]:
    """The worst place on the walls, where art and furniture explain what is new, and the worst overhead."""
    loss = _worst_patch(changes.lost * changes.above(WALLS_END), ON_A_WALL)
    overhead = _worst_patch(
        np.maximum(changes.lost, changes.new) * changes.above(CEILING_END), IN_THE_CEILING
    )
    findings = []
    for patch in (loss, overhead):
        elsewhere = changes.above(WALLS_END) * np.ones_like(changes.lost)
        cut_out(elsewhere, patch.box)[:] = 0
        kept, lost = ((part * elsewhere).sum() for part in (changes.kept, changes.lost))
        # Where much was redrawn, detail differs in many places, and one more says little.
        excess = patch.share - REDRAWN_ALLOWANCE * lost / (kept + lost + 1)
        # Even where it proves nothing, the worst place is the first to look at.
        severity = max(LIKELY * float(ramp(excess, *EXCESS)), 0.9 * NOTED * patch.share)
        findings.append(Finding("unexplained_change", patch.box, severity, change="changed"))
    return [findings[0], _overhead(findings[1], changes)]


def _overhead(finding: Finding, changes: ChangeMap) -> Finding:
    """No furniture stands there, so what only one picture has can be called new or gone."""
    lost, new = (cut_out(part, finding.box).sum() for part in (changes.lost, changes.new))
    if finding.severity < DOUBTFUL or max(lost, new) < 2 * min(lost, new):
        return finding
    if new > lost:
        return Finding("structure_added", finding.box, finding.severity, change="added", shape="overhead")
    return Finding("structure_lost", finding.box, finding.severity, change="removed", shape="overhead")


def is_unedited(pair: Overlay) -> bool:
    """Whether every colour of the render is at hand in the reference within a pixel. Ignored places count."""
    one, other = (
        blur(halved(picture.picture).astype(np.float32), 1) for picture in (pair.reference, pair.render)
    )
    near = np.ones((3, 3), np.uint8)
    beyond = cv2.max(other - cv2.dilate(one, near), cv2.erode(one, near) - other).clip(min=0)
    shared = cv2.erode(halved(pair.shared.astype(np.float32)), np.ones((7, 7), np.uint8))
    edited = cv2.blur(beyond * shared[..., None], (7, 7)).max(axis=2) >= UNEDITED
    _, top, wide, high = cv2.boundingRect(edited.view(np.uint8))
    # Pale lettering is not found as a label, but a thin level strip at the edge is no design either.
    is_caption = wide > 2 * high and min(top + high, len(edited) - top) < CAPTION_BAND * len(edited)
    return not edited.any() or is_caption


def _detail(tone: Floats) -> Floats:
    """Of the logarithm, so that a darker or brighter copy has the same."""
    light = np.log(halved(np.ascontiguousarray(tone[..., 0])) + 20)
    return blur(light, FINEST) - blur(light, COARSEST)


def _shares(change: Floats, size: tuple[int, int]) -> Floats:
    return cv2.blur(change, size, borderType=cv2.BORDER_CONSTANT)


def _worst_patch(change: Floats, size: tuple[int, int]) -> Patch:
    share = _shares(change, size)
    _, worst, _, (x, y) = cv2.minMaxLoc(share)
    near = np.zeros_like(change)
    near[max(y - size[1], 0) : y + size[1], max(x - size[0], 0) : x + size[0]] = 1
    _, parts, stats, _ = cv2.connectedComponentsWithStats((change * near >= 0.6 * worst).view(np.uint8))
    left, top, wide, high = stats[
        np.bincount(parts.ravel(), (share * (parts > 0)).ravel() ** 4).argmax(), :4
    ].tolist()
    height, width = change.shape
    return Patch(worst, (left / width, top / height, (left + wide) / width, (top + high) / height))
