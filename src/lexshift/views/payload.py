"""What the page's script reads: the ranking, brief evidence for each word, and why others are missing."""

import json
from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np

from lexshift.change.run import Ids
from lexshift.engine.findings import Findings, why_unranked
from lexshift.explain.briefs import End, briefs
from lexshift.explain.evidence import rows_of
from lexshift.explain.quotation import quoted
from lexshift.explain.timeline import FEW_USES
from lexshift.progress import progress
from lexshift.senses.inventory import with_senses

_LISTED_WORDS = 20_000
_UNRANKED_BRIEFS = 1000
_SIZES = (2, 320), (2, 220), (2, 150), (1, 220), (1, 140), (1, 80)  # sentences at each end, and their length


def payload(result: Findings, glosses: Mapping[str, Sequence[str]], room: int | None) -> str:
    """JSON for a script element, of at most `room` bytes if one short sentence at each end allows that.

    `glosses` has the words whose evidence is on the page in full. With no `room`, no word is quoted.
    """
    corpus = result.corpus
    # An older release may have stored other names than the page now gives the same senses.
    table = with_senses(result.table, result.accounts.get, corpus, {*map(corpus.find, glosses)})
    in_table = {corpus.find(word): word for word in table.word}
    unranked, fewest = _unranked(result, in_table)
    solid = unranked[corpus.counts[:, unranked].max(axis=0) >= FEW_USES][: min(_UNRANKED_BRIEFS, len(table))]
    turnover = map(corpus.find, [*result.ranking.appeared.word, *result.ranking.vanished.word])
    words = {
        i: word
        for i in [*in_table, *turnover, *solid]
        if room is not None and i is not None and (word := in_table.get(i, corpus.words[i])) not in glosses
    }
    found, ids = {}, np.array([*words], int)
    splits = rows_of(corpus, table, ids)[2]
    with progress("Gathering sentences for the report", len(words)) as advance:
        for word, ends in zip(
            words.values(), briefs(corpus, result.analysis.spaces, ids, splits), strict=True
        ):
            found[word] = ends
            advance(1)

    reasons, places = np.unique(why_unranked(result, unranked), return_inverse=True)
    counts = [*corpus.counts[[0, -1]][:, unranked], corpus.counts[:, unranked].sum(axis=0)]
    data = {
        "periods": corpus.periods,
        "areGroups": bool(corpus.group_by),
        "runs": result.settings["runs"],
        "columns": {name: _cells(values) for name, values in table.items()},
        "glosses": [[word, *gloss] for word, gloss in glosses.items()],
        "unranked": [[corpus.words[i] for i in unranked], places.tolist(), *(row.tolist() for row in counts)],
        "reasons": reasons.tolist(),
        "fewest": fewest,
        "fewUses": FEW_USES,
    }
    for sentences, length in _SIZES:
        text = _script_json(data | _quoted(found, sentences, length))
        if room is None or len(text.encode()) <= room:
            break
    return text


def _unranked(result: Findings, in_table: Collection[int | None]) -> tuple[Ids, int]:
    """The commonest words outside the table, and the number of uses from which all such words are there."""
    totals = result.corpus.counts.sum(axis=0)
    ids = np.setdiff1d(np.flatnonzero(totals), [word for word in in_table if word is not None])
    ids = ids[np.argsort(-totals[ids], kind="stable")]
    fewest = int(totals[ids[_LISTED_WORDS]]) + 1 if len(ids) > _LISTED_WORDS else 1
    return ids[totals[ids] >= fewest], fewest


def _quoted(found: Mapping[str, Sequence[End]], sentences: int, length: int) -> dict[str, Any]:
    """Sources are stored once, and quoted by their number."""
    sources: dict[str, int] = {}

    def cells(end: End) -> list[Any]:
        examples = [quoted(use, length) for use in end.uses[:sentences]]
        quotes = [[e.before, e.word, e.after, sources.setdefault(e.source, len(sources))] for e in examples]
        return [end.period, end.n_uses, ", ".join(end.neighbours), quotes]

    return {"briefs": [[word, list(map(cells, ends))] for word, ends in found.items()], "sources": [*sources]}


def _cells(column: Any) -> list[Any]:
    """Nine digits are short, and yet round to the same two decimals as the terminal shows."""
    return [
        value if not isinstance(value, float) else float(f"{value:.9g}") if np.isfinite(value) else None
        for value in column.to_numpy(object, na_value=None).tolist()
    ]


def _script_json(data: object) -> str:
    """Only `<` can end a script element, or change how it is parsed."""
    return json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
