"""Words for the changes that were asked for or allowed."""

from validate_layout.model.result import Result


def granted(result: Result) -> list[tuple[str, str]]:
    """Each element that was changed as asked, and how."""
    changes: dict[str, dict[str, None]] = {}
    for finding in result.findings:
        if finding.kind == "as_requested" and finding.name and finding.request:
            changes.setdefault(finding.name, {})[finding.request] = None
    return [(name, " and ".join(words)) for name, words in changes.items()]


def remarks_on_wishes(result: Result, earlier: Result | None) -> list[str]:
    """`earlier` is what was exported under the same name."""
    if earlier is None:
        return []
    if earlier.render_sha256 != result.render_sha256:
        lost = "; ".join(request for request in earlier.expect if request not in result.expect)
        remark = f"{result.label}: this is a new picture, so the earlier one's --expect does not hold: {lost}"
        return [remark] * bool(lost)
    then, now = ((each.expect, each.ignore, each.mask_sha256) for each in (earlier, result))
    if then == now or earlier.overall == result.overall:
        return []
    return [
        f"{result.label}: was {earlier.overall}, and is {result.overall} "
        "with the changes that are now asked for or allowed."
    ]
