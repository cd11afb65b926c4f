"""The one file format of every model: JSON, with arrays as base64, and never code."""

import base64
import json
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from crawler.errors import UserError
from crawler.files.opening import open_bytes
from profiler import __version__
from profiler.render.output import write_text

FORMAT = "adjectival-model"
VERSION = 2
MAX_BYTES = 1_000_000_000

#: Each kind of model, and the command that makes it.
KINDS = {"biographies": "profiler train", "authors": "profiler study fit"}

Model = TypeVar("Model")


def save_model(path: Path, kind: str, content: Mapping[str, Any]) -> None:
    """Store plain values and numeric NumPy arrays, nested at will."""
    head = {"format": FORMAT, "version": VERSION, "kind": kind, "written_by": __version__}
    write_text(path, json.dumps(head | dict(content), default=_encode) + "\n")


def load_model(path: Path, kind: str, build: Callable[[dict[str, Any]], Model]) -> Model:
    """Check a file's format, kind and version, and hand its content to `build`."""
    remedy = f"Make one with `{KINDS[kind]}`."
    with open_bytes(path) as stream:
        first = stream.read(4096)
        data = first + stream.read(MAX_BYTES) if b"{" in first[:64] else b""
    try:
        content = json.loads(data, object_hook=_decode)
        if content["format"] != FORMAT:
            raise ValueError(content["format"])
        if content["version"] > VERSION:
            raise UserError(f"{path} was made by a newer adjectival. Upgrade to use it.")
        if content["kind"] != kind:
            raise UserError(f"{path} is a model of {content['kind']}, not of {kind}. {remedy}")
        return build(content)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise UserError(f"{path} is not a model file, or is damaged. {remedy}") from None


def _encode(value: object) -> object:
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, np.ndarray) and value.dtype.kind in "biuf":
        packed = base64.b64encode(value.tobytes()).decode()
        return {"dtype": value.dtype.str, "shape": value.shape, "base64": packed}
    raise TypeError(f"a model file cannot hold {type(value).__name__}")


def _decode(fields: dict[str, Any]) -> object:
    if fields.keys() != {"dtype", "shape", "base64"}:
        return fields
    values = np.frombuffer(base64.b64decode(fields["base64"]), np.dtype(fields["dtype"]))
    return values.reshape(fields["shape"])
