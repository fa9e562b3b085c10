"""A prepared dataset: an encoded corpus, with its targets and gold kept beside it and never inside."""

import json
from dataclasses import dataclass, field
from pathlib import Path

from lexshift.corpus.corpus import Corpus
from lexshift.corpus.imbalance import control_of
from lexshift.files import Format, Verify, digest

FORMAT = Format("lexshift dataset", 1)


@dataclass(frozen=True)
class Dataset:
    """What an experiment runs on. Targets and gold are empty where there are none.

    Attributes
    ----------
    binary, graded : gold for targets, spelt as in `targets`; 1 and high values mean change.
    clusters : the senses that people gave to uses: by target, then by `Use.id`, a number. -1 is noise.
    benchmark : the published benchmark that this is or, if `stand_in`, stands in for; or ''.
    planted : whether the gold is that of planted changes.
    shuffled : whether the sentences were dealt to the periods by lot, as a control.
    """

    name: str
    corpus: Corpus
    targets: list[str]
    binary: dict[str, int]
    graded: dict[str, float]
    benchmark: str = ""
    stand_in: bool = False
    planted: bool = False
    credit: str = ""
    clusters: dict[str, dict[str, int]] = field(default_factory=dict)
    shuffled: bool = False

    @classmethod
    def open(cls, folder: Path, scratch: Path | None = None, *, verify: Verify = True) -> "Dataset":
        """Open what `prepare` wrote, and if `verify` check every file. `scratch` is the corpus's."""
        facts = FORMAT.read(folder, verify=verify)
        gold = json.loads((folder / "gold.json").read_bytes())
        return cls(
            corpus=Corpus(folder / "corpus", scratch=scratch, verify=False),
            targets=json.loads((folder / "targets.json").read_bytes()),
            binary=gold["binary"],
            graded=gold["graded"],
            clusters=gold.get("clusters", {}),
            shuffled=facts.get("shuffled", False),
            **{key: facts[key] for key in ("name", "benchmark", "stand_in", "planted", "credit")},
        )

    @property
    def label(self) -> str:
        """The name for tables. It always says so if the text is planted, shuffled or a stand-in."""
        if self.stand_in:
            return f"{self.name} (stand-in for {self.benchmark})"
        for how, is_so in (("planted", self.planted), ("shuffled", self.shuffled)):
            if is_so and not self.name.lower().endswith((f"-{how}", f"_{how}")):
                return f"{self.name} ({how})"
        return self.name

    @property
    def digest(self) -> str:
        """A hash of the text, the targets and the gold: the version of the data."""
        clusters = [self.clusters] if self.clusters else []  # data without any keeps its earlier version
        control = control_of(self.corpus)
        controls = [[*(control.strata or [None]), control.unit]] if control.strata or control.unit else []
        return digest(self.corpus.digest, self.targets, self.binary, self.graded, *clusters, *controls)
