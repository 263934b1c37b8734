"""Finished pieces of work on disk, so that a broken command goes on where it stopped."""

import warnings
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Generic, TypeVar

from verify.files import drafts_of, replacing
from verify.identity import UNPICKLABLE, code_digest, task_digest

Answer = TypeVar("Answer")


@dataclass
class _Shelf:
    folder: Path
    user_files: Collection[Path]
    code: str | None = None
    used: set[Path] = field(default_factory=set)


_shelf: ContextVar[_Shelf | None] = ContextVar("shelf", default=None)


@contextmanager
def saving_to(folder: Path | None, user_files: Collection[Path] = ()) -> Iterator[None]:
    """Save work in `folder` during this block, and clear it away if the block completes.

    The work depends on `user_files`, which are read when its first piece is looked up.
    """
    shelf = _Shelf(folder, user_files) if folder else None
    token = _shelf.set(shelf)
    try:
        yield
    finally:
        _shelf.reset(token)
    if shelf:
        for path in [*shelf.used, *drafts_of(shelf.used)]:
            path.unlink(missing_ok=True)
        with suppress(OSError):  # another command's work may still be there
            shelf.folder.rmdir()


def is_saving() -> bool:
    return _shelf.get() is not None


@dataclass(frozen=True)
class Store(Generic[Answer]):
    """How one kind of answer is saved. Never as a pickle, which would run what is in the folder."""

    identity: Callable[[Any], object]
    """Everything but the code that a task's answer depends on."""
    write: Callable[[Answer, Path], object]
    read: Callable[[Path], Answer]
    suffix: str

    def place(self, task: Any) -> Path | None:
        if not (shelf := _shelf.get()):
            return None
        shelf.code = shelf.code or code_digest(shelf.user_files)
        try:
            name = task_digest((shelf.code, self.identity(task)))[:32]
        except UNPICKLABLE as error:
            # What cannot be read cannot be shown to be the same next time.
            warnings.warn(f"this work is not saved as it goes: {error}", stacklevel=1)
            return None
        shelf.used.add(path := shelf.folder / f"{name}{self.suffix}")
        return path

    def load(self, place: Path) -> Answer | None:
        # Work that is missing, or that a power cut has torn, is simply done again.
        with suppress(Exception):
            return self.read(place)
        return None

    def save(self, place: Path, answer: Answer) -> None:
        # Another command that completes just now clears the folder away: then try again.
        for attempts_left in (2, 1, 0):
            try:
                place.parent.mkdir(parents=True, exist_ok=True)
                with replacing(place) as draft:
                    self.write(answer, draft)
                return
            except (FileNotFoundError, FileExistsError):
                if not attempts_left:
                    raise
