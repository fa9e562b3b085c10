"""Take one step in the making of lexshift's encoders. settings.yaml has the steps, in their order.

    python scripts/tuning/tune.py best-teacher --data DATA --work WORK

WORK takes the checkpoints, from which the same command goes on after a kill, the finished STEP.npz, and the
store mlflow.db unless MLFLOW_TRACKING_URI names another. Measure a tuning with benchmarks/pairs.py. To ship
it, copy it to src/lexshift/encoders/tunings/, and renew tests/encoders/stored_vectors.json. Processors round
differently, so the shipped bytes will not be repeated.

There are three kinds of step:

    labels     A use is drawn to the definition of its sense and away from its lemma's other senses, as in
               GlossReader (Rachinskiy and Arefyev 2021), and one curve for all words must tell from two uses'
               cosine whether they have the same sense. Some words are shown as their lemmas or misspelt. In
               some places another word is shown, which must then lie far from its own senses, so that a new
               sense stands out.
    answers    Teachers, which an earlier step has tuned, give a vector to each word of unlabelled text.
    imitation  A pupil learns to give the same vectors, also from lemmas and from old spelling.

The settings suit a GPU. It needs PyTorch; Debian's wordnet-base, wordnet-sense-index, stardict-xmlittre,
diatheke, sword-text-sparv, gnome-user-docs and debian-handbook; and these in DATA:

    semcor/semcor-3.0.tar.gz           SemCor 3.0, with its three folders of tagfiles
    senses-en/semcor-masc-noad.tar.gz  the folders semcor and masc of GitHub's
                                       google-research-datasets/word_sense_disambigation_corpora at 894bf25
    elexis-wsd/elexis-wsd.tar.xz       the corpora and inventories of dlindem/elexis-wsd at 0ede0d3
    dictionaries/lewis-short.tar.xz    the files of IohannesArnold/lewis-short-json at 5cc8af0
    dictionaries/wiktionary-en.tsv.gz  word, pos, etymology, sense, definition and example, from
                                       mhollingshead/open-dictionary at 8c59b17
    am2ico/am2ico.tar.gz               the .tsv files of cambridgeltl/AM2iCo at 2003865, a folder a language
    dictionaries/swewic.tar.xz         SweWiC, from spraakbanken/SuperLim-2 at a46f157
    ru-wiktionary/wikiwordnet.db       from the Python package wiki-ru-wordnet 1.0.3
    europarl_raw/, genesis/, gutenberg/, machado/    NLTK's corpora of these names
    drama/german.tar.xz, un-debates/, eltec-tei/    the texts that the benchmarks read
    brown-masc/, comedi/, dwug-en/, semeval-gold/, diacr-ita-gold/ and the other sets of pair_sets.py,
                                       whose words and sentences are left out
"""

import argparse
import os
import sys
from pathlib import Path
from types import SimpleNamespace

import mlflow
from ruamel.yaml import YAML

# The benchmarks read the same labelled uses, and say which of them no tuning may meet.
sys.path.append(str(Path(__file__).parents[2] / "benchmarks"))

import answers
import pupil
import teacher
import torch


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("step", help="a section of the settings")
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--settings", type=Path, default=Path(__file__).with_name("settings.yaml"))
    asked = parser.parse_args()
    sections = YAML(typ="safe").load(asked.settings)
    if asked.step not in sections.keys() - {"common"}:
        parser.error(f"{asked.settings} has no step {asked.step}.")
    settings = SimpleNamespace(**sections["common"] | sections[asked.step])
    torch.backends.cuda.enable_cudnn_sdp(False)  # it would plan anew for each number of rows
    torch.set_float32_matmul_precision("high")
    asked.work.mkdir(parents=True, exist_ok=True)
    mlflow.set_tracking_uri(
        os.environ.get("MLFLOW_TRACKING_URI", f"sqlite:///{asked.work.resolve()}/mlflow.db")
    )
    mlflow.set_experiment("encoders")
    with mlflow.start_run(run_name=asked.step):
        mlflow.log_params(vars(settings))
        step = {"labels": teacher.tune, "answers": answers.write, "imitation": pupil.tune}[settings.kind]
        step(asked.step, asked.data, asked.work, settings)


if __name__ == "__main__":
    main()
