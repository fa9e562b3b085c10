"""Wrote a result of fd95170's own encoder: in `tests/`, `python -m released.make_fd95170_encoded FOLDER`.

It runs only with that release installed. The encoder's base is given as a folder, which is then gone.
"""

import json
import sys
import tempfile
from contextlib import chdir
from itertools import product
from pathlib import Path

from huggingface_hub import snapshot_download
from released.common import pack

import lexshift

RIVER = "We fished from the {} bank of the river {}."
MONEY = "The bank refused my {} at a high interest {}."
ENDINGS = [
    f"while the {who} {what}" for who, what in product(("dog", "cat", "cook"), ("slept", "ate", "hid"))
]


def main(out):
    early = [RIVER.format(*own) for own in product(("muddy", "steep", "grassy", "far", "wet"), ENDINGS)]
    late = [MONEY.format(*own) for own in product(("loan", "mortgage", "cheque", "credit", "debt"), ENDINGS)]
    files = ["config.json", "tokenizer.json", "model.safetensors"]
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        Path("base").symlink_to(
            snapshot_download("sentence-transformers/all-MiniLM-L6-v2", allow_patterns=files)
        )
        options = {"encoder": "base", "params": {"contextual.uses": 15}, "jobs": 1}
        result = lexshift.detect(early, late, targets=["bank", "dog"], **options)
        result.save("results/banks")
        senses = result.senses("bank").by_id
        result.name_senses(
            "bank", {senses[use]: "money" for use in result.uses("bank").id[45:] if use in senses}
        )
        pack(Path("results"), out / "encoded.tar.xz")
    (out / "encoded.json").write_text(json.dumps({use: int(sense) for use, sense in senses.items()}) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
