"""Answers from earlier runs, in the user's cache folder.

There is one folder for each model on each data set, and one file in it for each batch that was run.
"""

import os
import pickle
import shutil
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

from port.errors import InputError
from port.files import atomic
from port.study.fitting import Answer
from port.study.splits import digest

MAX_BYTES = 2**30


def cache_folder() -> Path:
    return Path(os.environ.get("OCTPORT_CACHE_DIR") or user_cache_path("octport", appauthor=False)) / "studies"


class Cache:
    """A model whose key is None is never stored."""

    def __init__(self, data_key: str) -> None:
        self._root = cache_folder()
        self._data_key = data_key
        self.trouble = ""

    def _folder(self, key: str) -> Path:
        return self._root / digest(self._data_key, key)

    def read(self, key: str | None) -> dict[str, Answer]:
        """The model's answers, by the keys of their splits."""
        answers: dict[str, Answer] = {}
        if key is not None:
            with suppress(OSError):
                os.utime(self._folder(key))  # marks it as recently used
                for file in self._folder(key).glob("[!.]*.answers"):
                    content = file.read_bytes()
                    # A damaged file no longer fits its name. Its fits are made again.
                    if file.stem == digest(content):
                        answers |= pickle.loads(content)
        return answers

    def write(self, key: str | None, answers: Mapping[str, Answer]) -> None:
        if key is None or self.trouble:
            return
        content = pickle.dumps(answers)
        try:
            with atomic(self._folder(key) / f"{digest(content)}.answers") as file:
                file.write_bytes(content)
        except InputError as error:
            self.trouble = f"The results could not be cached, so a later run will repeat the work: {error}"

    def trim(self) -> None:
        """Drop the folders that were used longest ago, until the rest fit in MAX_BYTES."""
        total = 0
        with suppress(OSError):  # another study may be trimming too
            for folder in sorted(self._root.glob("?" * 32), key=lambda path: -path.stat().st_mtime):
                total += sum(file.stat().st_size for file in os.scandir(folder))
                if total > MAX_BYTES:
                    shutil.rmtree(folder)
