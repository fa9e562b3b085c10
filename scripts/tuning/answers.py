"""Have the teachers read unlabelled sentences. Their vectors are the answers that the pupils aim at."""

import random
from collections import defaultdict
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import regex
import texts
import torch
from network import base_folder
from training import kept, save

from lexshift.encoders.passages import Passage
from lexshift.encoders.pieces import Framing
from lexshift.encoders.runtime import Runtime
from lexshift.progress import progress

WORD = regex.compile(r"([\p{Han}\p{Hiragana}\p{Katakana}]{1,2}|[\p{L}\p{M}]+)")
"""A text that is split at it has its words at the odd places."""

_SENTENCES_A_FILE = 2000
_WHOLE = Framing.wide(64)
_SHORTEST_STRANGER = 5  # letters; shorter words are mostly function words


def write(name: str, data: Path, work: Path, settings: SimpleNamespace) -> None:
    """Each file in the folder `name` has some sentences, and each teacher's outputs for their words."""
    (folder := work / name).mkdir(exist_ok=True)
    found = kept(work / f"{name}.pt", lambda: _with_strangers(data, settings))
    teachers = [
        Runtime(
            SimpleNamespace(**own, tuning=work / f"{teacher}.npz"),
            base_folder(own["base"], own["commit"]),
            "cpu",
        )
        for teacher, own in settings.teachers.items()
    ]
    with progress("Reading", len(found)) as advance:
        for start in range(0, len(found), _SENTENCES_A_FILE):
            own = found[start : start + _SENTENCES_A_FILE]
            if not (file := folder / f"{start:07}.pt").exists():
                passages = [Passage(text, *word.span()) for _, text in own for word in WORD.finditer(text)]
                save((own, torch.stack([_outputs(teacher, passages) for teacher in teachers], dim=1)), file)
            advance(len(own))


def _with_strangers(data: Path, settings: SimpleNamespace) -> list[tuple[str, str]]:
    """Some words give their places to others with the same ending, to show how a new sense looks."""
    found = texts.chosen(data, Path(settings.wordnet), settings.characters)
    strangers, chance = defaultdict(list), random.Random(settings.seed)
    for language, text in found:
        for word in WORD.findall(text):
            if len(word) >= _SHORTEST_STRANGER:
                strangers[language, word[-1], word.islower()].append(word)

    def shown(language: str, word: str) -> str:
        is_swapped = len(word) >= _SHORTEST_STRANGER and chance.random() < settings.strangers
        return chance.choice(strangers[language, word[-1], word.islower()]) if is_swapped else word

    return [(own, WORD.sub(lambda word, own=own: shown(own, word[0]), text)) for own, text in found]


def _outputs(teacher: Runtime, passages: list[Passage]) -> torch.Tensor:
    numbers, rows = map(np.concatenate, zip(*teacher.run(passages, _WHOLE), strict=True))
    return torch.from_numpy(rows[numbers.argsort()]).half()
