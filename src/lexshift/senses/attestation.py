"""When a sense is first attested, when it took hold, and when it was last used if it was lost."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lexshift.corpus.splits import Ids
from lexshift.corpus.wording import Use
from lexshift.readers.dates import span
from lexshift.senses.sensed import Sensed

_SURE = 0.9  # a sure use's least confidence
_UNTYPICAL = 0.25  # the share of a sense's uses that are too untypical to be sure
_WINDOWS, _FEWEST_IN_WINDOW = 20, 20
_WITNESSES = 2  # further sure uses, from other documents, within a window of a sure one
_ABSENT, _HOLD = 0.15, 0.5  # of a sense's highest share
_SHOWN = 3


@dataclass(frozen=True)
class Attestation:
    """One sense in time. Each date is a year or, where the documents have none, a period's name.

    Attributes
    ----------
    first, doubtful : the earliest uses that surely have it, and earlier ones that may.
    was_there : whether it is in use where the corpus begins, so that `first` says nothing of its age.
    took_hold : when it reached half of its highest share; '' if it `was_there`.
    last : its last sure use, if it was lost.
    sure : the indices of the uses that surely have it, in the order of time.
    early_uses : how many uses it had from its first sure one until it took hold.
    """

    first: list[Use]
    doubtful: list[Use]
    was_there: bool
    took_hold: str
    last: Use | None
    sure: Ids
    early_uses: int


def date_of(sensed: Sensed, index: int) -> str:
    year = sensed.years[index]
    return span(int(year), int(year)) if year == year else sensed.corpus.periods[sensed.uses.periods[index]]


def attestation(sensed: Sensed, sense: int) -> Attestation | None:
    """None if no use surely has the sense.

    Among thousands of uses, a few of another sense will look like this one. So a use is sure only if a person
    said so, or if it is typical of the sense and other documents soon have such uses too.
    """
    from scipy.ndimage import uniform_filter1d

    order = sensed.in_time
    is_member, (_, confidence, typicality) = (
        sensed.senses[order] == sense,
        (own[order] for own in sensed.guesses),
    )
    if not is_member.any():
        return None
    window = max(_FEWEST_IN_WINDOW, len(order) // _WINDOWS)
    is_clear = (
        is_member & (confidence >= _SURE) & (typicality >= np.quantile(typicality[is_member], _UNTYPICAL))
    )
    documents = sensed.uses.periods[order].astype(np.int64) << 32 | sensed.uses.documents[order]
    sure = np.flatnonzero(_has_witnesses(is_clear, documents, window) | (sensed.by_person[order] == sense))
    if not len(sure):
        return None
    shares = uniform_filter1d(is_member.astype(float), window)
    first_period = sensed.uses.periods[order[sure[0]]]
    # The running share goes by uses, so its start may lie late if the word itself was rare at first.
    was_there = shares[0] >= _ABSENT * shares.max() and (sensed.corpus.group_by or not first_period)
    is_lost = shares[-1] < _ABSENT * shares.max()
    held = max(sure[0], int((shares >= _HOLD * shares.max()).argmax()))
    earlier = np.flatnonzero(is_member[: sure[0]])
    doubtful = np.sort(earlier[np.argsort(-confidence[earlier], kind="stable")[:_SHOWN]])
    return Attestation(
        first=list(sensed.uses.select(order[sure[:_SHOWN]])),
        doubtful=list(sensed.uses.select(order[doubtful])),
        was_there=bool(was_there),
        took_hold="" if was_there else date_of(sensed, order[held]),
        last=sensed.uses[order[sure[-1]]] if is_lost else None,
        sure=order[sure],
        early_uses=int(is_member[sure[0] : held].sum()),
    )


def _has_witnesses(is_clear: NDArray[np.bool_], documents: Ids, window: int) -> NDArray[np.bool_]:
    places, found = np.flatnonzero(is_clear), is_clear.copy()
    firsts = places[np.diff(documents[places], prepend=-1) != 0]  # one for each document
    near = firsts.searchsorted(places + window // 2, "right") - firsts.searchsorted(places - window // 2)
    found[places] = near > min(_WITNESSES, len(np.unique(documents)) // _FEWEST_IN_WINDOW)
    return found
