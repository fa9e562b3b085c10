"""Any BERT-like model as an encoder, as it comes. It runs through PyTorch."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from lexshift.corpus.uses import Uses
from lexshift.encoders import weights
from lexshift.encoders.base import Vectors
from lexshift.encoders.folders import remember
from lexshift.encoders.passages import Passage, in_one_form, passages_of
from lexshift.encoders.stored import StoredEncoder
from lexshift.errors import InputError
from lexshift.files import digest

_WINDOW = 20
_MARKED_WINDOW = 60  # XL-LEXEME was tuned on 128 pieces
_CHARACTERS_A_PIECE = 16  # ample; the rest of a very long sentence is never tokenised
_MARKED_CUT, _PLAIN_CUT = 0.3, 0.2


@dataclass(frozen=True)
class Transformer(StoredEncoder):
    """A use is the mean of its word's pieces at a middle layer, with the same form of the word in every use.

    Parameters
    ----------
    name : a model on the Hugging Face hub, or a folder.
    layer : the layer to read, counted from 1. By default it is the one two thirds of the way up.
    window : the pieces to keep on each side of the word.
    marks_word : XL-LEXEME's manner: the word as written stands between `<t>` and `</t>`, and all the pieces
        of the last layer are averaged.
    """

    name: str
    layer: int | None = None
    window: int | None = None
    marks_word: bool = False

    @property
    def is_centred(self) -> bool:
        return self.marks_word  # such models are tuned for the cosine

    @property
    def identity(self) -> str:
        return digest(weights.version_of(self.name), self.layer, self._window, self.marks_word)

    @property
    def cut(self) -> float:
        return _MARKED_CUT if self.marks_word else _PLAIN_CUT

    @property
    def memory(self) -> int:
        return 3 * 2**30

    def prepare(self) -> None:
        _ = self._depth

    def passages(self, uses: Uses) -> list[Passage]:
        self.prepare()  # a model's commit is part of its identity, and is known once it has been fetched
        if not self.marks_word:
            return in_one_form(uses, self._window)
        return [
            own.showing(f"<t> {own.text[own.start : own.end]} </t>")
            for own in passages_of(uses, self._window)
        ]

    def run(self, passages: Sequence[Passage]) -> Iterator[tuple[list[int], Vectors]]:
        from lexshift.encoders.network import load

        network = load(self._folder, weights.version_of(self.name), self._depth)
        cropped = [passage.cropped(_CHARACTERS_A_PIECE * self._window) for passage in passages]
        return network.run([network.pieces(own, self._window, pools_all=self.marks_word) for own in cropped])

    @cached_property
    def _depth(self) -> int:
        depth = int(weights.read_config(self.name, self._folder)["num_hidden_layers"])
        if self.layer and self.layer > depth:
            raise InputError(f"layer is {self.layer}, but the encoder {self.name} has only {depth} layers.")
        return self.layer or (depth if self.marks_word else max(1, round(2 * depth / 3)))

    @property
    def _window(self) -> int:
        return self.window or (_MARKED_WINDOW if self.marks_word else _WINDOW)

    @cached_property
    def _folder(self) -> Path:
        if (folder := Path(self.name).expanduser()).is_dir():
            remember(self.identity, folder)
        elif folder.is_absolute():
            raise InputError(
                f"The encoder's folder {folder} is missing. Put it back, or give `detect` its new place with "
                "--encoder."
            )
        else:
            try:
                weights.check_installed(self.name)
            except InputError as error:
                raise InputError(
                    f"There is no folder {folder.resolve()}, so {self.name} is taken for a model on the "
                    f"Hugging Face hub. {error}"
                ) from None
        return weights.folder_of(self.name)
