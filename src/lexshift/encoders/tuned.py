"""lexshift's own encoders: a pinned base, tuned to senses. They need no PyTorch."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from lexshift.corpus.languages import is_foreign
from lexshift.corpus.uses import Uses
from lexshift.encoders import bases, machine
from lexshift.encoders.base import TAGS, Vectors
from lexshift.encoders.manifest import Manifest
from lexshift.encoders.passages import Passage, passages_of
from lexshift.encoders.pieces import Framing
from lexshift.encoders.stored import StoredEncoder
from lexshift.files import digest
from lexshift.progress import Advance, unseen

_SPACE, _ARITHMETIC = 1, 3  # the revisions of what a vector means, and of its last digits


@dataclass(frozen=True)
class Tuned(StoredEncoder):
    """`folder` holds the base, which otherwise comes from the hub. `window` replaces the manifest's reach."""

    manifest: Manifest
    folder: Path | None = None
    window: int | None = None

    @property
    def identity(self) -> str:
        # A run holds senses, which another cut would change. Its rounding and stride leave them as they are.
        return digest(digest(_SPACE, self.manifest.digest, self.window), self.cut)

    @property
    def store_name(self) -> str:
        return digest(_SPACE, _ARITHMETIC, self.manifest.digest, self._framing)

    @property
    def cut(self) -> float:
        return self.manifest.cut

    @property
    def memory(self) -> int:
        return 2**29 + 2 * self.manifest.weights_bytes

    @property
    def shares_passes(self) -> bool:
        return True

    @property
    def weighs_capitals(self) -> bool:
        return not self._is_english  # those bases read only lower case

    @property
    def is_projected(self) -> bool:
        return True

    def is_foreign_to(self, language: str) -> bool:
        return self._is_english and is_foreign("en", language)

    def prepare(self) -> None:
        self._checked_folder()

    def encode(self, uses: Uses, advance: Advance = unseen) -> Vectors:
        return super().encode(uses, advance)[:, : -len(TAGS)]

    def encode_alone(self, passages: Sequence[Passage]) -> Vectors:
        return self.encode_passages(passages)[:, : -len(TAGS)]

    def tagged(self, uses: Uses, advance: Advance = unseen) -> tuple[Vectors, Vectors]:
        from scipy.special import softmax

        vectors, scores = np.split(super().encode(uses, advance), [-len(TAGS)], axis=1)
        return vectors, softmax(scores, axis=1)

    def passages(self, uses: Uses) -> list[Passage]:
        return passages_of(uses)

    def run(self, passages: Sequence[Passage]) -> Iterator[tuple[list[int], Vectors]]:
        from lexshift.encoders.runtime import loaded

        runtime = loaded(self.manifest, self._checked_folder(), machine.device() or "cpu")
        return runtime.run(passages, self._framing)

    @property
    def _is_english(self) -> bool:
        return self.manifest.languages == ["en"]

    @property
    def _framing(self) -> Framing:
        return (
            Framing.wide(self.window) if self.window else Framing(self.manifest.reach, self.manifest.stride)
        )

    def _checked_folder(self) -> Path:
        bases.check(self.manifest, folder := self.folder or bases.fetched(self.manifest))
        return folder
