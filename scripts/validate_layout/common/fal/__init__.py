"""All that knows fal.ai. Importing it opens no connection and loads no client."""

from validate_layout.common.fal.account import FAL, HOW_TO_SET_KEY, Account, add_fal_options, has_key
from validate_layout.common.fal.errors import FalError
from validate_layout.common.paid_calls import DEFAULT_MAX_CALLS

__all__ = ["DEFAULT_MAX_CALLS", "FAL", "HOW_TO_SET_KEY", "Account", "FalError", "add_fal_options", "has_key"]
