"""Well-known faults, which lead a model from a symptom to the record that states its cause.

A small model finds "customers who bought nothing are not in the report" far from "WHERE makes a LEFT JOIN an
inner join". It does find each of them close to another telling of the same, so the list has both.
"""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from uds_lsp.base.word_lists import lines_of

Vectors: TypeAlias = NDArray[np.float32]
# These are on the scale of closeness, where 0 is unrelated and 1 is the same.
_BY_CHANCE = 0.2  # Among so many symptoms, some are this close to any question.
_STATED = 0.55  # A record this close to a cause states it, and one further off counts ever less.
_RIVALRY = 0.02  # Causes that are about this much further from a record than the nearest have a share in it.
_WORTH = 0.83  # What a shared fault counts, against the closeness of the two texts themselves.


def known_faults() -> tuple[list[str], list[str]]:
    """Return the causes, and in the same order the symptoms, of which each cause has equally many."""
    faults = [line.split(" | ") for line in lines_of(__file__, "symptoms.txt")]
    return [cause for cause, _, _ in faults], [one for _, *symptoms in faults for one in symptoms]


class KnownFaults(NamedTuple):
    """The vectors of the texts of `known_faults`."""

    causes: Vectors
    symptoms: Vectors

    def explained(self, records: Vectors, shown: Vectors, unrelated: float) -> Vectors:
        """Return how well each record explains a question, given how close that is to each symptom."""
        told = (shown.reshape(len(self.causes), -1).max(axis=1) - _BY_CHANCE).clip(0)
        table = (records @ self.causes.T - unrelated) / (1 - unrelated)
        nearest = table.max(axis=1)
        shares = np.exp((table - nearest[:, None]) / _RIVALRY)
        worths: Vectors = _WORTH * (shares @ told) / shares.sum(axis=1) * (nearest / _STATED).clip(0, 1) ** 2
        return worths
