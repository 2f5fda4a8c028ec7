"""Whether a render has places to mend, told from its result alone."""

from validate_layout.fix.places import Place
from validate_layout.model.finding import DOUBTFUL
from validate_layout.model.remedy import Remedy, Route
from validate_layout.model.result import Result
from validate_layout.verdict import advice
from validate_layout.verdict.cause import faults_among, obstacle_of
from validate_layout.verdict.placing import to_repaint


def places_to_mend(result: Result) -> list[Place]:
    """One for each fault, or none where inpainting can't mend them all."""
    faults = [fault for fault in faults_among(result.findings) if fault.severity >= DOUBTFUL]
    if result.overall == "PASS" or not result.is_a_render or obstacle_of(faults, result):
        return []
    return [Place(fault, *to_repaint(fault, result)) for fault in faults]


def without_mending(result: Result) -> Remedy:
    """For a result that has no place to mend."""
    if result.unedited:
        return Remedy("render again", advice.UNEDITED, result.prompt_hint)
    if result.overall == "PASS":
        return Remedy("nothing", "It passed, so there is nothing to fix.")
    route: Route = "look" if result.overall == "REVIEW" else "render again"
    return Remedy(route, f"No mask and no draft. {result.recommendation}", result.prompt_hint)
