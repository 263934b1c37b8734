"""Writing a file so that it is whole or not there at all."""

import os
import shutil
import uuid
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A place to write, which takes the place of `path` only if the block completes."""
    if path.exists() and not path.is_file():  # a device or a pipe cannot be replaced
        yield path
        return
    path = path.resolve()
    draft = path.with_name(f"{_draft_prefix(path)}-{uuid.uuid4().hex}{path.suffix}")
    try:
        yield draft
        if path.exists():
            shutil.copymode(path, draft)
        os.replace(draft, path)
    except OSError as error:
        if error.filename is None or str(error.filename) == str(draft):
            error.filename = str(path)
        raise
    finally:
        draft.unlink(missing_ok=True)


def drafts_of(paths: Collection[Path]) -> list[Path]:
    """What a process left behind that was killed while it was `replacing` one of `paths`."""
    prefixes = set(map(_draft_prefix, paths))
    hidden = (file for folder in {path.parent for path in paths} for file in folder.glob(".*"))
    return [file for file in hidden if file.name.rpartition("-")[0] in prefixes]


def _draft_prefix(path: Path) -> str:
    return f".{path.stem[:32]}"
