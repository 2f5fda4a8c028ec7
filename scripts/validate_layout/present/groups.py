"""Renders compared by a tag, such as their provider."""

from collections import Counter
from dataclasses import dataclass, field
from statistics import fmean

from validate_layout.common.tables import column_name
from validate_layout.model.result import Result
from validate_layout.model.tags import amount
from validate_layout.present.words import as_text
from validate_layout.verdict.cause import faults_among

_UNTAGGED = "(no tag)"
_MEASURED_FAULTS = {
    "structure_lost": "opening or edge removed",
    "structure_added": "opening or edge added",
    "structure_moved": "opening or edge moved",
    "plane_moved": "wall or ceiling moved",
    "no_match": "another room or view",
}


@dataclass
class _Group:
    name: str
    count: int = 0
    passed: int = 0
    undecided: int = 0
    faults: Counter[str] = field(default_factory=Counter)
    depth_ssims: list[float] = field(default_factory=list)
    costs: list[str] = field(default_factory=list)


class Groups:
    def __init__(self, tag: str) -> None:
        self._tag = column_name(tag)
        self._groups: dict[str, _Group] = {}
        self._tags_met: set[str] = set()

    def add(self, result: Result) -> None:
        name = result.tags.get(self._tag, _UNTAGGED)
        group = self._groups.setdefault(name.casefold(), _Group(name))
        self._tags_met.update(result.tags)
        group.count += 1
        # Otherwise the best provider would be one that hands the photo back.
        group.passed += result.overall == "PASS" and not result.unedited
        group.undecided += result.overall == "REVIEW"
        group.faults.update(_faults(result))
        if result.depth_ssim is not None:
            group.depth_ssims.append(result.depth_ssim)
        if "cost" in result.tags:
            group.costs.append(result.tags["cost"])

    def table(self) -> str:
        """Markdown, best pass rate first."""
        if self._tag not in self._tags_met:
            known = ", ".join(map(as_text, sorted(self._tags_met)))
            advice = f"there is {known}" if known else "add --tag NAME=VALUE, or a column to the pairs file"
            return f"No render has the tag {as_text(self._tag)}; {advice}."
        groups = sorted(self._groups.values(), key=lambda g: (-g.passed / g.count, -g.count, g.name))
        rows = [
            {
                f"By {self._tag}": group.name,
                "Renders": str(group.count),
                "Passed": str(group.passed),
                "Pass rate (95% interval)": _rate(group),
                "Left to REVIEW": str(group.undecided),
                "Commonest fault": _commonest(group.faults),
                "Mean depth SSIM": f"{fmean(group.depth_ssims):.2f}" if group.depth_ssims else "",
                "Cost per pass": _cost_per_pass(group) if group.costs else "",
            }
            for group in groups
        ]
        columns = [column for column in rows[0] if any(row[column] for row in rows)]
        lines = [columns, ["---"] * len(columns), *([row[c] or "-" for c in columns] for row in rows)]
        return "\n".join(f"| {' | '.join(map(as_text, line))} |" for line in lines)


def _faults(result: Result) -> set[str]:
    if result.unedited:
        return {"only the photo again"}
    if result.overall != "FAIL":
        return set()
    names = {
        f"{fault.element} {fault.change}"
        if fault.element and fault.change
        else _MEASURED_FAULTS.get(fault.kind, fault.kind.replace("_", " "))
        for fault in faults_among(result.findings)
    }
    return names or {"rejected by the user" if result.is_decided else "low SSIM"}


def _commonest(faults: Counter[str]) -> str:
    # A tie goes by the alphabet, since results arrive in any order.
    name = min(faults, key=lambda name: (-faults[name], name), default="")
    return name and f"{name} ({faults[name]})"


def _rate(group: _Group) -> str:
    from scipy.stats import binomtest

    low, high = binomtest(group.passed, group.count).proportion_ci(method="wilson")
    return f"{group.passed / group.count:.0%} ({low:.0%} to {high:.0%})"


def _cost_per_pass(group: _Group) -> str:
    """All that was spent, on failures too, over the renders that passed."""
    if missing := group.count - len(group.costs):
        return f"unknown: {missing} without a cost"
    if unread := [text for text in group.costs if amount(text) is None]:
        return f'unknown: write "{min(unread)}" as a number like 0.04'
    amounts = [found for text in group.costs if (found := amount(text))]
    units = sorted({unit for _, unit in amounts if unit})
    if len(units) > 1:
        return f"unknown: costs in {' and '.join(units)}"
    if not group.passed:
        return "none passed"
    cost = sum(number for number, _ in amounts) / group.passed
    return " ".join([f"{cost:.3g}" if cost < 1 else f"{cost:.2f}", *units])
