"""Run a transformer over passages. This is the only module that imports PyTorch."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
import transformers

from lexshift.encoders.base import Vectors
from lexshift.errors import InputError, LexshiftError

_BATCH_TOKENS = {"cpu": 768, "gpu": 16_384}  # on a CPU, larger batches only fall out of its caches


class Pieces(NamedTuple):
    """A text's token ids, with the special ones, and which of them are averaged."""

    ids: list[int]
    pooled: slice


class Network:
    """A model's tokeniser and its first `layers` layers. The others are never loaded."""

    def __init__(self, folder: Path, layers: int, device: str) -> None:
        safely = {"local_files_only": True, "trust_remote_code": False}
        try:
            with _quietly():
                self.tokeniser = transformers.AutoTokenizer.from_pretrained(folder, **safely)
                config = transformers.AutoConfig.from_pretrained(folder, **safely)
                config.num_hidden_layers = layers
                self.model, loading = transformers.AutoModel.from_pretrained(
                    folder, config=config, dtype=torch.float32, output_loading_info=True, **safely
                )
        except Exception as error:  # each format of tokeniser and weights has errors of its own
            reason = str(error).strip().partition("\n")[0]
            raise InputError(f"The encoder in {folder} cannot be loaded: {reason}") from None
        if missing := sorted(key for key in loading["missing_keys"] if "pooler" not in key):
            raise InputError(f"The encoder in {folder} has no weights for {missing[0]}. Use another.")
        if not self.tokeniser.is_fast:
            raise InputError(f"The tokeniser in {folder} does not say where its pieces stand. Use another.")
        self.longest = min(
            self.tokeniser.model_max_length, getattr(config, "max_position_embeddings", 512) - 2
        )
        try:
            self.model.eval().to(device)
        except (RuntimeError, AssertionError) as error:
            raise InputError(
                f"PyTorch cannot use the device {device!r}: {error}. Try LEXSHIFT_DEVICE=cpu."
            ) from None

    def pieces(self, left: str, middle: str, right: str, window: int, *, pools_all: bool) -> Pieces:
        """The pieces of `middle`, with at most `window` others to each side."""
        encoding = self.tokeniser(left + middle + right, return_offsets_mapping=True, verbose=False)
        ids, spans = encoding["input_ids"], encoding["offset_mapping"]
        text = [index for index, part in enumerate(encoding.sequence_ids()) if part is not None]
        if not text:  # nothing but characters that the tokeniser drops
            return Pieces(ids, slice(None))
        start, end = len(left), len(left) + len(middle)
        own = [i for i in text if spans[i][0] < end and spans[i][1] > start]
        own = own or [min(text, key=lambda i: abs(spans[i][0] - start))]
        room = self.longest - (len(ids) - len(text))
        own = own[:room]
        window = min(window, (room - len(own)) // 2)
        first, last = max(text[0], own[0] - window), min(text[-1], own[-1] + window)
        kept, cut = ids[: text[0]] + ids[first : last + 1] + ids[text[-1] + 1 :], first - text[0]
        return Pieces(kept, slice(None) if pools_all else slice(own[0] - cut, own[-1] + 1 - cut))

    def run(self, texts: Sequence[Pieces], layers: Sequence[int]) -> Iterator[tuple[list[int], Vectors]]:
        """For each batch, the indices of its texts and their vectors, as the mean over `layers`."""
        torch.set_num_threads(_threads())
        budget = _positive("LEXSHIFT_BATCH_TOKENS") or _BATCH_TOKENS["cpu" if self._is_on_cpu else "gpu"]
        # Texts of about one length go together, so that next to nothing is spent on padding.
        waiting = sorted(range(len(texts)), key=lambda index: -len(texts[index].ids))
        while waiting:
            size = max(1, budget // len(texts[waiting[0]].ids))
            batch, waiting = waiting[:size], waiting[size:]
            try:
                yield batch, self._pooled([texts[index] for index in batch], layers)
            except torch.OutOfMemoryError:
                raise LexshiftError(
                    f"The device ran out of memory. Set LEXSHIFT_BATCH_TOKENS below {budget}, and run the "
                    "command again: the uses that were encoded are kept."
                ) from None

    @property
    def _is_on_cpu(self) -> bool:
        return bool(self.model.device.type == "cpu")

    def _pooled(self, batch: Sequence[Pieces], layers: Sequence[int]) -> Vectors:
        ids = np.full((len(batch), len(batch[0].ids)), self.tokeniser.pad_token_id or 0)
        attended, weights = np.zeros_like(ids), np.zeros(ids.shape, np.float32)
        for row, (own, pooled) in enumerate(batch):
            ids[row, : len(own)], attended[row, : len(own)] = own, 1
            weights[row, : len(own)][pooled] = 1 / len(own[pooled]) / len(layers)
        inputs = [torch.from_numpy(array).to(self.model.device) for array in (ids, attended, weights)]
        with torch.inference_mode():
            states = self.model(input_ids=inputs[0], attention_mask=inputs[1], output_hidden_states=True)
            pools: Any = sum(inputs[2][:, None] @ states.hidden_states[layer] for layer in layers)
        return np.asarray(pools[:, 0].cpu().numpy())


def load(folder: Path, version: str, layers: int) -> Network:
    """The network, on the device that `LEXSHIFT_DEVICE` names, or else on a GPU if there is one."""
    accelerator = torch.accelerator.current_accelerator(check_available=True)
    return _loaded(folder, version, layers, os.environ.get("LEXSHIFT_DEVICE") or str(accelerator or "cpu"))


@lru_cache(1)
def _loaded(folder: Path, version: str, layers: int, device: str) -> Network:
    return Network(folder, layers, device)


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


def _threads() -> int:
    from joblib import cpu_count

    asked = os.environ.get("OMP_NUM_THREADS", "")
    return int(asked) if asked.isdecimal() and int(asked) else int(cpu_count(only_physical_cores=True))


def _positive(variable: str) -> int | None:
    if (text := os.environ.get(variable, "")) and not (text.isdecimal() and int(text)):
        raise InputError(f"{variable} is {text!r}, but it should be a whole number above 0.")
    return int(text) if text else None
