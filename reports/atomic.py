"""Writing a file so that it is never seen, or left, half written."""

import os
import shutil
from pathlib import Path

from mcp_conformance.errors import InputError


def write(path: Path, text: str) -> None:
    """Replaces the file, keeping its permissions and any link that leads to it."""
    target = path.resolve()
    draft = target.with_name(f".{target.name}.{os.urandom(4).hex()}.tmp")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(text.encode(errors="backslashreplace"))
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}") from None
