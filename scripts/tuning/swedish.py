"""The Swedish Wiktionary's examples in SweWiC's training pairs. Their senses have no definitions there."""

import re
from collections import defaultdict
from pathlib import Path

import simplemma
from pair_sets import swewic, swewic_rows
from sentences import Sentence, Word

DICTIONARY = "swewic-sv"

_FORM = re.compile(r"\w+(?:-\w+)*|[,.;:!?]")


def groups(data: Path) -> list[list[Sentence]]:
    """Each lemma's examples, unless the development pairs have that lemma."""
    left_out, found = {pair.lemma for pair in swewic(data)}, defaultdict(dict)
    for row in swewic_rows(data, "train"):
        for side in ("first", "second"):
            lemma, _, number = row["meta"][f"{side}_sense_id"].partition("..")
            text, (start, end) = row[side]["context"], row[side]["word"]["location"].values()
            if lemma not in left_out:
                word = Word(
                    text[start:end], lemma, coarse=f"{row['meta']['pos']}.{number}", dictionary=DICTIONARY
                )
                found[lemma][text] = [*_unlabelled(text[:start]), word, *_unlabelled(text[end:])]
    return [list(own.values()) for own in found.values()]


def _unlabelled(text: str) -> list[Word]:
    return [
        Word(form, simplemma.lemmatize(form, "sv"), dictionary=DICTIONARY) for form in _FORM.findall(text)
    ]
