"""What the editors that take our masks won't accept, as their makers document it."""

STABILITY_PIXELS = 9_437_184
OPENAI_SIDE, OPENAI_SHAPE = 3840, 3  # the longer side, in pixels and over the shorter


def past_limits(size: tuple[int, int]) -> tuple[str, ...]:
    """A warning for each limit that a picture of this size, and so its mask, is past."""
    (width, height), longer = size, max(size)
    limits = {
        f"Stability takes at most {STABILITY_PIXELS:,} pixels; reduce both alike for it": (
            width * height > STABILITY_PIXELS
        ),
        f"OpenAI returns at most {OPENAI_SIDE} a side": longer > OPENAI_SIDE,
        f"OpenAI returns nothing longer than {OPENAI_SHAPE}:1; crop both alike for it": (
            longer > OPENAI_SHAPE * min(size)
        ),
    }
    lead = f"the picture and its mask are {width}x{height}, and"
    return tuple(f"{lead} {limit}" for limit, is_past in limits.items() if is_past)
