"""True answers about the sample room, from a packet's pictures alone."""

import numpy as np

from tests.review.studio import answer_to, window_only_in


def true_answer(packet, a, b):
    """Where the left window is gone, its place is a plain wall."""
    detail = [np.asarray(each.convert("L").resize((100, 100)))[25:55, 7:18].std() for each in (a, b)]
    is_gone = min(detail) < max(detail) / 3
    seen = window_only_in("AB"[np.argmax(detail)]) if is_gone else {}
    return answer_to(f'"packet": "{packet}"', **seen)
