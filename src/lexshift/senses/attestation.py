"""When a sense is first attested, when it took hold if it came, and when it was last used if it went."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lexshift.corpus.concordance import in_time, years_of
from lexshift.corpus.splits import Ids
from lexshift.corpus.uses import Uses
from lexshift.readers.dates import span
from lexshift.senses.senses import Sense, Senses
from lexshift.uses.shares import documents_of

_SURE = 0.9  # a sure use's least confidence
_UNTYPICAL = 0.25  # the share of a sense's uses that are too untypical to be sure
_WINDOWS, _FEWEST_IN_WINDOW = 20, 20
_WITNESSES = 2  # further sure uses, from other documents, within a window of a sure one
_HOLD = 0.5  # of a sense's highest share


@dataclass(frozen=True)
class Attestation:
    """One sense in time. Whether it came or went is its `Sense.fate`; this only adds the dates.

    Attributes
    ----------
    sure, doubtful : the uses that surely have it, in the order of time, and earlier ones that may.
    took_hold : for a sense that came, the use at which it reached half of its highest share.
    last : for a sense that went, its last sure use, and then the later ones that may have it.
    """

    sure: Uses
    doubtful: Uses
    took_hold: Uses | None
    last: Uses | None


def date_of(uses: Uses) -> str:
    """The year of the first of these uses or, where its document has none, its period's name."""
    [year] = years_of(uses.select(slice(1)))
    return span(int(year), int(year)) if year == year else uses.corpus.periods[uses.periods[0]]


def attestation(senses: Senses, sense: Sense) -> Attestation | None:
    """None if no use surely has the sense. Of groups, only the dated uses have a place in time.

    Among thousands of uses, a few of another sense will look like this one. So a use is sure only if a person
    said so, or if it is typical of the sense and other documents soon have such uses too.
    """
    from scipy.ndimage import uniform_filter1d

    order, in_groups = in_time(senses.uses, years := years_of(senses.uses)), bool(senses.corpus.group_by)
    order = order[np.isfinite(years[order])] if in_groups else order
    uses, given, (_, confidence, typicality) = (
        senses.uses.select(order),
        senses.given[order],
        (own[order] for own in senses.guesses),
    )
    if not (is_member := (senses.numbers[order] == sense.number) & (given != 0)).any():
        return None
    window = max(_FEWEST_IN_WINDOW, len(order) // _WINDOWS)
    is_clear = (
        is_member & (confidence >= _SURE) & (typicality >= np.quantile(typicality[is_member], _UNTYPICAL))
    )
    sure = np.flatnonzero(_has_witnesses(is_clear, documents_of(uses), window) | (is_member & (given > 0)))
    if not len(sure):
        return None
    verb, held, last = "" if in_groups else sense.fate.verb, None, None
    if verb == "came":
        shares = uniform_filter1d(is_member.astype(float), window)
        shares[(np.arange(len(uses)) < sure[0]) | (uses.periods < senses.periods.index(sense.gained))] = -1
        held = (
            uses.select(np.flatnonzero(is_member & (shares >= _HOLD * shares[is_member].max()))[:1]) or None
        )
    if verb and sense.lost and (verb == "came" or not sense.gained):
        last = uses.select(sure[-1] + np.flatnonzero(is_member[sure[-1] :]))
    return Attestation(uses.select(sure), uses.select(np.flatnonzero(is_member[: sure[0]])), held, last)


def _has_witnesses(is_clear: NDArray[np.bool_], documents: Ids, window: int) -> NDArray[np.bool_]:
    places, found = np.flatnonzero(is_clear), is_clear.copy()
    firsts = places[np.diff(documents[places], prepend=-1) != 0]  # one for each document
    near = firsts.searchsorted(places + window // 2, "right") - firsts.searchsorted(places - window // 2)
    found[places] = near > min(_WITNESSES, len(np.unique(documents)) // _FEWEST_IN_WINDOW)
    return found
