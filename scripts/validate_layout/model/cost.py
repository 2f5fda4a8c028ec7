"""What the looks at a render cost."""

from dataclasses import dataclass

from validate_layout.common.paid_calls import Usage


@dataclass(frozen=True)
class Cost:
    calls: int = 0
    tokens_in: int = 0  # 0 where the reviewer reports none
    tokens_out: int = 0
    dollars: float | None = 0.0  # None where calls were made and their price is not known

    @classmethod
    def between(cls, before: Usage, after: Usage) -> "Cost":
        calls, dollars = after.calls - before.calls, round(after.dollars - before.dollars, 9)
        tokens = after.tokens_in - before.tokens_in, after.tokens_out - before.tokens_out
        return cls(calls, *tokens, None if calls and not dollars else dollars)

    @property
    def tokens(self) -> int:
        return self.tokens_in + self.tokens_out

    def __add__(self, other: "Cost") -> "Cost":
        return Cost(
            self.calls + other.calls,
            self.tokens_in + other.tokens_in,
            self.tokens_out + other.tokens_out,
            None if self.dollars is None or other.dollars is None else self.dollars + other.dollars,
        )
