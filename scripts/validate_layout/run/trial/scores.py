"""The figures of a test, and the pairs that were judged wrongly."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from validate_layout.common.console import printable
from validate_layout.run.trial.labelled import Tried


@dataclass(frozen=True)
class Share:
    count: int
    total: int

    @classmethod
    def of(cls, hits: Iterable[bool]) -> "Share":
        hits = list(hits)
        return cls(sum(hits), len(hits))

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's, at 95%."""
        from scipy.stats import binomtest

        low, high = binomtest(self.count, self.total).proportion_ci(method="wilson")
        return float(low), float(high)

    def __str__(self) -> str:
        if not self.total:
            return ""
        low, high = self.interval
        return f"{self.count} of {self.total}, {self.count / self.total:.0%} ({low:.0%} to {high:.0%})"


def figures(tried: Sequence[Tried]) -> dict[str, Share]:
    """A REVIEW is never right. A figure that no pair bears on is left out."""
    rooms = [each for each in tried if "redesign" in each.results]
    found = {
        "right": _right(rooms, "redesign"),
        "faults caught by a look": Share.of(
            each.is_seen_rightly for each in rooms if each.expected == "FAIL"
        ),
        "changed rooms that PASS": _given(rooms, "PASS", right="FAIL"),
        "false alarms: kept rooms that FAIL": _given(rooms, "FAIL", right="PASS"),
        "left to REVIEW": Share.of(each.verdict == "REVIEW" for each in rooms),
        "needed a second look": Share.of(each.had_second_look for each in rooms),
        "answers refused": Share(sum(len(e.refused) for e in tried), sum(each.answers for each in tried)),
        "right as a listing": _right(tried, "listing"),
    }
    for kind in sorted({each.pair.kind for each in rooms} - {""}):
        of_kind = [each for each in rooms if each.pair.kind == kind]
        found[f"{kind}: right"] = _right(of_kind, "redesign")
        found[f"{kind}: changed, but PASS"] = _given(of_kind, "PASS", right="FAIL")
    return {name: share for name, share in found.items() if share.total}


def wrong(tried: Sequence[Tried]) -> list[dict[str, str]]:
    found = []
    for each in tried:
        for profile, result in each.results.items():
            if result.overall != (right := each.pair.right[profile]) or each.is_unseen:
                said = [finding.text for finding in result.findings[:2]] if result.looked else []
                said += [result.review.reason] if result.review else []
                if result.waiting_for:
                    said += [f"No {result.waiting_for}: {fault}." for fault in each.refused[-1:]]
                verdicts = {"expected": right, "overall": result.overall}
                found.append({"id": each.pair.id, "profile": profile, **verdicts, "why": " ".join(said)})
    return found


def as_dict(tried: Sequence[Tried]) -> dict[str, Any]:
    return {
        "figures": {
            name: {"count": share.count, "total": share.total, "interval": share.interval}
            for name, share in figures(tried).items()
        },
        "wrong": wrong(tried),
    }


def as_text(tried: Sequence[Tried]) -> str:
    lines = ["| | count, share (95% interval) |", "|---|---|"]
    lines += ["| {} | {} |".format(name.replace("|", r"\|"), share) for name, share in figures(tried).items()]
    if misses := wrong(tried):
        lines += ["", "Missed:"]
    for miss in misses:
        as_listing = " as a listing" * (miss["profile"] == "listing")
        how = "by measuring alone" if miss["overall"] == miss["expected"] else f"not {miss['expected']}"
        lines.append(f"{miss['id']}{as_listing}: {miss['overall']}, {how}. {miss['why']}")
    return "\n".join(printable(line).rstrip() for line in lines)


def _right(tried: Sequence[Tried], profile: str) -> Share:
    labelled = (each for each in tried if profile in each.results)
    return Share.of(each.results[profile].overall == each.pair.right[profile] for each in labelled)


def _given(rooms: Sequence[Tried], verdict: str, *, right: str) -> Share:
    """How many got `verdict`, of those that should get `right`."""
    labelled = (each for each in rooms if each.expected == right)
    return Share.of(each.verdict == verdict for each in labelled)
