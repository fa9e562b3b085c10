"""Run one of our encoders through ONNX Runtime. It is imported only when there is something to encode."""

import json
import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import safe_open
from tokenizers import Tokenizer

from lexshift.encoders import families, machine
from lexshift.encoders.base import Vectors
from lexshift.encoders.graph import bert_graph
from lexshift.encoders.manifest import CONFIG, TOKENISER, WEIGHTS, Manifest
from lexshift.encoders.passages import Passage
from lexshift.encoders.pieces import Framing, Window, windows
from lexshift.encoders.tuning import tuned_weights
from lexshift.errors import InputError


class Runtime:
    """A base with its tuning. Of its embeddings, only the rows that a text needs are ever read."""

    def __init__(self, manifest: Manifest, folder: Path, device: str) -> None:
        config = json.loads((folder / CONFIG).read_bytes())
        self._is_on_cpu = device == "cpu"
        self._tokeniser = Tokenizer.from_file(str(folder / TOKENISER))
        self._tokeniser.no_padding()
        self._tokeniser.no_truncation()
        self._file = safe_open(folder / WEIGHTS, "numpy")
        stored = {families.as_berts(name): name for name in self._file.keys()}  # noqa: SIM118 (no dict)
        self._words = self._file.get_slice(stored.pop("embeddings.word_embeddings.weight"))
        needed = (
            "embeddings.",
            families.DISTANCES,
            *(f"encoder.layer.{layer}." for layer in range(manifest.depth)),
        )
        base = {name: self._file.get_tensor(own) for name, own in stored.items() if name.startswith(needed)}
        self._places, self._distances = families.place_embeddings(config, base), base.get(families.DISTANCES)
        weights = tuned_weights(manifest.tuning, base)
        graph = bert_graph(config, weights, manifest.depth, manifest.context_depth, self._is_on_cpu)
        self._session = _session(graph, device)

    def run(self, passages: Sequence[Passage], framing: Framing) -> Iterator[tuple[list[int], Vectors]]:
        """For each batch, the indices of its passages and the head's output for each.

        Each core takes whole batches. That wastes less than sharing a small product among them, and makes the
        vectors the same for any number of cores.
        """
        pool = ThreadPoolExecutor(machine.threads())
        try:
            yield from pool.map(self._of_batch, self._batches(windows(self._tokeniser, passages, framing)))
        finally:
            pool.shutdown(cancel_futures=True)  # or Ctrl-C would wait for all of them

    def _batches(self, found: Iterator[Window]) -> Iterator[list[Window]]:
        for length, group in groupby(sorted(found, key=_length), _length):
            own, size = list(group), max(1, machine.batch_pieces(self._is_on_cpu) // length)
            yield from (own[start : start + size] for start in range(0, len(own), size))

    def _of_batch(self, batch: list[Window]) -> tuple[list[int], Vectors]:
        ids = np.array([window.ids for window in batch])
        distinct, rows = np.unique(ids, return_inverse=True)
        table = np.concatenate([self._words[piece : piece + 1] for piece in distinct.tolist()])
        words = [(row, own) for row, window in enumerate(batch) for own in window.words.values()]
        owners, places = np.transpose([(row, piece) for row, own in words for piece in own])
        turns = np.arange(len(owners)) - owners.searchsorted(owners)
        # A product of one row is summed in another order, so a lone word would get other last digits.
        queries = np.zeros((len(batch), max(2, turns.max() + 1)), np.int64)
        queries[owners, turns] = np.arange(len(owners))
        inputs = {
            "embedded": table[rows] + self._places[: ids.shape[1]],
            "wanted": owners * ids.shape[1] + places,
            "queries": queries,
            "answers": owners * queries.shape[1] + turns,
        }
        if self._distances is not None:
            inputs["distances"] = biases = families.distance_biases(self._distances, ids.shape[1])
            inputs["distances of queries"] = biases[0][:, places[queries]].swapaxes(0, 1)
        [outputs] = self._session.run(None, inputs)
        sizes = np.array([len(own) for _, own in words])
        means = np.add.reduceat(outputs, sizes.cumsum() - sizes) / sizes[:, None]
        return [number for window in batch for number in window.words], means.astype(np.float32)


@lru_cache(1)
def loaded(manifest: Manifest, folder: Path, device: str) -> Runtime:
    return Runtime(manifest, folder, device)


def _length(window: Window) -> int:
    return len(window.ids)


def _session(graph: bytes, device: str) -> Any:
    # The library starts to report to its maker as it is imported, unless this is set by then.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()  # for the builds that do not read the variable
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 3
    options.enable_mem_pattern = False  # it keeps a plan for every shape that it has met
    providers: list[Any] = ["CPUExecutionProvider"]
    if device != "cpu":
        kind, _, number = device.partition(":")
        if kind != "cuda" or "CUDAExecutionProvider" not in onnxruntime.get_available_providers():
            raise InputError(
                f"LEXSHIFT_DEVICE is {device!r}, which this ONNX Runtime cannot use. Set it to cpu. For an "
                "NVIDIA GPU, set it to cuda, and install onnxruntime-gpu in place of onnxruntime."
            )
        providers.insert(0, ("CUDAExecutionProvider", {"device_id": number or "0"}))
    # This fused operator takes four times as long as its parts.
    slow = ["SkipLayerNormFusion"]
    return onnxruntime.InferenceSession(graph, options, providers=providers, disabled_optimizers=slow)
