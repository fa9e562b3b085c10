"""Run an untuned transformer through PyTorch. It is imported only when there is something to encode."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
import transformers

from lexshift.encoders import machine
from lexshift.encoders.base import Vectors
from lexshift.encoders.passages import Passage
from lexshift.encoders.weights import first_line
from lexshift.errors import InputError, LexshiftError


class Pieces(NamedTuple):
    """A text's token ids, with the special ones, and which of them are averaged."""

    ids: list[int]
    pooled: slice


class States(NamedTuple):
    """`values` has the shape (layers, texts, pieces, dimensions), and the masks (texts, pieces)."""

    values: torch.Tensor
    is_text: torch.Tensor
    is_pooled: torch.Tensor


class Network:
    """A model's tokeniser and its first `depth` layers. The others are never loaded."""

    def __init__(self, folder: Path, depth: int, device: str) -> None:
        safely = {"local_files_only": True, "trust_remote_code": False}
        try:
            with _quietly():
                self.tokeniser = transformers.AutoTokenizer.from_pretrained(folder, **safely)
                config = transformers.AutoConfig.from_pretrained(folder, **safely)
                config.num_hidden_layers = depth
                self.model, loading = transformers.AutoModel.from_pretrained(
                    folder, config=config, dtype=torch.float32, output_loading_info=True, **safely
                )
        except Exception as error:  # each format of tokeniser and weights has errors of its own
            reason = first_line(error)
            if any(folder.glob("*.model")) and not (folder / "tokenizer.json").exists():
                reason = (
                    f"its only tokeniser is SentencePiece's, so try `pip install sentencepiece` ({reason})"
                )
            raise InputError(f"The encoder in {folder} cannot be loaded: {reason}.") from None
        if missing := sorted(key for key in loading["missing_keys"] if "pooler" not in key):
            raise InputError(f"The encoder in {folder} has no weights for {missing[0]}. Use another.")
        if not self.tokeniser.is_fast:
            raise InputError(f"The tokeniser in {folder} does not say where its pieces stand. Use another.")
        self.longest = min(
            self.tokeniser.model_max_length, getattr(config, "max_position_embeddings", 512) - 2
        )
        try:
            self.model.requires_grad_(False).eval().to(device)
        except (RuntimeError, AssertionError) as error:
            raise InputError(
                f"PyTorch cannot use the device {device!r}: {error}. Try LEXSHIFT_DEVICE=cpu."
            ) from None
        self._depth = depth

    def pieces(self, passage: Passage, window: int, *, pools_all: bool) -> Pieces:
        """The word's pieces, with at most `window` others to each side."""
        encoding = self.tokeniser(passage.text, return_offsets_mapping=True, verbose=False)
        ids, spans = encoding["input_ids"], encoding["offset_mapping"]
        text = [index for index, part in enumerate(encoding.sequence_ids()) if part is not None]
        if not text:  # nothing but characters that the tokeniser drops
            return Pieces(ids, slice(None))
        start, end = passage.start, passage.end
        own = [i for i in text if spans[i][0] < end and spans[i][1] > start]
        own = own or [min(text, key=lambda i: abs(spans[i][0] - start))]
        room = self.longest - (len(ids) - len(text))
        own = own[:room]
        window = min(window, (room - len(own)) // 2)
        first, last = max(text[0], own[0] - window), min(text[-1], own[-1] + window)
        kept, cut = ids[: text[0]] + ids[first : last + 1] + ids[text[-1] + 1 :], first - text[0]
        return Pieces(kept, slice(None) if pools_all else slice(own[0] - cut, own[-1] + 1 - cut))

    def run(self, texts: Sequence[Pieces]) -> Iterator[tuple[list[int], Vectors]]:
        """For each batch, the indices of its texts and their vectors."""
        torch.set_num_threads(machine.threads())
        for batch in self.batches(texts):
            try:
                yield batch, self._pooled([texts[index] for index in batch])
            except torch.OutOfMemoryError:
                raise LexshiftError(
                    f"The device ran out of memory. Set LEXSHIFT_BATCH_TOKENS below {self._budget}, and run "
                    "the command again: the uses that were encoded are kept."
                ) from None

    def batches(self, texts: Sequence[Pieces]) -> Iterator[list[int]]:
        """Indices of texts of about one length, so that next to nothing is spent on padding."""
        waiting = sorted(range(len(texts)), key=lambda index: -len(texts[index].ids))
        while waiting:
            size = max(1, self._budget // len(texts[waiting[0]].ids))
            batch, waiting = waiting[:size], waiting[size:]
            yield batch

    def states(self, batch: Sequence[Pieces], layers: Sequence[int]) -> States:
        """The states of every piece after each of these layers; 0 is the embeddings."""
        ids = torch.full((len(batch), max(len(text.ids) for text in batch)), self.tokeniser.pad_token_id or 0)
        is_text, is_pooled = torch.zeros((2, *ids.shape), dtype=torch.bool)
        for row, (own, pooled) in enumerate(batch):
            ids[row, : len(own)], is_text[row, : len(own)] = torch.tensor(own), True
            is_pooled[row, : len(own)][pooled] = True
        ids, is_text, is_pooled = (values.to(self.model.device) for values in (ids, is_text, is_pooled))
        output = self.model(input_ids=ids, attention_mask=is_text.long(), output_hidden_states=True)
        return States(torch.stack([output.hidden_states[layer] for layer in layers]), is_text, is_pooled)

    @property
    def _budget(self) -> int:
        return machine.batch_pieces(self.model.device.type == "cpu")

    def _pooled(self, batch: Sequence[Pieces]) -> Vectors:
        with torch.inference_mode():
            [values], _, is_pooled = self.states(batch, [self._depth])
            weights = is_pooled / is_pooled.sum(dim=1, keepdim=True)
            return np.asarray((weights[:, None] @ values)[:, 0].cpu().numpy())


def load(folder: Path, version: str, depth: int) -> Network:
    """The network, on the device that `LEXSHIFT_DEVICE` names, or else on a GPU if there is one."""
    accelerator = torch.accelerator.current_accelerator(check_available=True)
    return _loaded(folder, version, depth, machine.device() or str(accelerator or "cpu"))


@lru_cache(1)
def _loaded(folder: Path, version: str, depth: int, device: str) -> Network:
    return Network(folder, depth, device)


@contextmanager
def _quietly() -> Iterator[None]:
    """transformers would report each layer that is left out."""
    logging = transformers.logging
    level, shows_bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(level)
        if shows_bars:
            logging.enable_progress_bar()
