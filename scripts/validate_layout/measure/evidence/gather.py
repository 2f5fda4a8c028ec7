"""Everything that two aligned pictures show."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from validate_layout.measure.evidence.furniture import Displaced, displaced_furniture
from validate_layout.measure.evidence.openings import opening_suspects
from validate_layout.measure.evidence.overall import Overall, overall
from validate_layout.measure.evidence.resizes import resize_suspects
from validate_layout.measure.evidence.shell_lines import line_suspects
from validate_layout.measure.evidence.sides import Overlay
from validate_layout.measure.evidence.suspects import Suspects, together
from validate_layout.measure.evidence.trace import trace_lines

Family: TypeAlias = Literal["outlines", "resizes", "lines"]


@dataclass(frozen=True)
class Evidence:
    size: tuple[int, int]
    suspects: dict[Family, Suspects]
    overall: Overall
    furniture: list[Displaced]


def gather(pair: Overlay) -> Evidence:
    reference, render, judged = pair.reference, pair.render, pair.judged
    traced = trace_lines(reference, render, judged), trace_lines(render, reference, judged)
    before, after = opening_suspects(pair)
    shrunk = resize_suspects(before, after, reference, render, judged)
    grown = resize_suspects(after, before, render, reference, judged)
    suspects: dict[Family, Suspects] = {
        "outlines": together(before, after),
        "resizes": together(shrunk, grown),
        "lines": line_suspects((reference, render), traced),
    }
    return Evidence(pair.size, suspects, overall(pair, *traced), displaced_furniture(*traced))
