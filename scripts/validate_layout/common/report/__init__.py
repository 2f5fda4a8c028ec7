"""One self-contained HTML page of compared pictures, for any job.

write_report(path, "Title", (Entry(...) for pair in pairs), count=len(pairs))
"""

from validate_layout.common.report.page import Entry, Mark, Number, write_report

__all__ = ["Entry", "Mark", "Number", "write_report"]
