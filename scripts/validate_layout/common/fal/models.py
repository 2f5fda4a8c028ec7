"""The models that we call, and what goes to them."""

import base64
import io
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from validate_layout.common.errors import InputError
from validate_layout.common.fal.account import FAL, Account
from validate_layout.common.fal.errors import FalError

if TYPE_CHECKING:
    from validate_layout.common.arrays import Pixels

DEPTH_ENDPOINTS = {
    "depth-anything-v2": "fal-ai/image-preprocessors/depth-anything/v2",
    "imageutils": "fal-ai/imageutils/depth",
    "midas": "fal-ai/image-preprocessors/midas",
    "zoe": "fal-ai/image-preprocessors/zoe",
    "marigold": "fal-ai/imageutils/marigold-depth",
    "marigold-v2": "fal-ai/marigold-v2",
}
DEFAULT_DEPTH_ENDPOINT = DEPTH_ENDPOINTS["depth-anything-v2"]
UNLABELLED_DEPTH_ENDPOINT = DEPTH_ENDPOINTS["imageutils"]  # the one that /preprocess-room calls
VISION_ENDPOINT = "openrouter/router/vision"
DEFAULT_VISION_MODEL = "google/gemini-3.8-flash"
DEPTH_LONG_SIDE = 1024  # the estimators work at 512 to 768
LARGEST_DOWNLOAD = 64 << 20
ENDPOINT_ID = r"[\w-]+(/[\w-][\w.-]*)+"


def depth_endpoint(name: str) -> str:
    """The endpoint that `--depth-model` means: a short name, or an id with or without `fal-ai/`."""
    if f"fal-ai/{name}" in DEPTH_ENDPOINTS.values():
        return f"fal-ai/{name}"
    if name in DEPTH_ENDPOINTS or re.fullmatch(ENDPOINT_ID, name, re.ASCII):
        return DEPTH_ENDPOINTS.get(name, name)
    raise InputError(f"--depth-model {name}: use {', '.join(DEPTH_ENDPOINTS)} or a fal endpoint id")


def reduced_copy(pixels: "Pixels", long_side: int = DEPTH_LONG_SIDE) -> bytes:
    """A JPEG made from bare pixels, so that no EXIF or GPS leaves the machine."""
    from PIL import Image

    image, data = Image.fromarray(pixels), io.BytesIO()
    image.thumbnail((long_side, long_side), Image.Resampling.LANCZOS)
    image.save(data, "JPEG", quality=90)
    return data.getvalue()


def estimate_depth(account: Account, endpoint: str, jpeg: bytes) -> bytes:
    """The file that the model returns, unchecked."""
    arguments = {"image_url": data_uri(jpeg)}
    return account.call(endpoint, arguments, lambda reply: _download(_map_url(reply), account.deadline))


def edit(account: Account, endpoint: str, arguments: dict[str, object]) -> bytes:
    """The file that the model returns, unchecked."""
    return account.call(endpoint, arguments, lambda reply: _download(_edited_url(reply), account.deadline))


def ask_vision_model(account: Account, model: str, prompt: str, jpegs: Sequence[bytes]) -> str:
    # Newer models refuse a request with their reasoning turned off, or with a temperature.
    arguments = {"model": model, "prompt": prompt, "image_urls": [*map(data_uri, jpegs)], "reasoning": True}
    reply = account.call(VISION_ENDPOINT, arguments, lambda reply: reply if isinstance(reply, dict) else {})
    if isinstance(usage := reply.get("usage"), dict):
        account.add_usage(FAL, usage.get("prompt_tokens"), usage.get("completion_tokens"), usage.get("cost"))
    return str(reply.get("output") or "")


def data_uri(picture: bytes, kind: str = "jpeg") -> str:
    """An upload would get a public URL; a data URI stays inside the request."""
    return f"data:image/{kind};base64," + base64.b64encode(picture).decode()


def _map_url(reply: Any) -> str:
    image = (reply.get("depth_map") or reply.get("image")) if isinstance(reply, dict) else None
    url = image.get("url") if isinstance(image, dict) else None
    if not isinstance(url, str):
        raise FalError("fal.ai's reply is no depth map (it names no picture)")
    return url


def _edited_url(reply: Any) -> str:
    match reply:
        case {"images": [{"url": str(url)}, *_]}:
            return url
    raise FalError("fal.ai's reply names no picture")


def _download(url: str, seconds: float) -> bytes:
    """Without the key: outputs are public."""
    import httpx

    if url.startswith("data:"):
        return base64.b64decode(url.partition(",")[2])
    for _ in range(2):  # the picture is paid for, and a second download is free
        data = bytearray()
        try:
            with httpx.stream("GET", url, timeout=seconds, follow_redirects=True) as response:
                for chunk in response.raise_for_status().iter_bytes():
                    data += chunk
                    if len(data) > LARGEST_DOWNLOAD:
                        raise FalError("fal.ai's reply is far too large for a picture")
            return bytes(data)
        except httpx.HTTPStatusError as error:
            cause = f"failed (HTTP {error.response.status_code})"
        except httpx.HTTPError:
            cause = "was cut off"
    raise FalError(f"the download from fal.ai {cause}; try again")
