"""Features whose names are DNA, as k-mers and unitigs are. Either strand names the same one."""

import re

import numpy as np

from scmlearn.data.bits import ColumnNames
from scmlearn.packing import name_hashes

_SEQUENCE = re.compile("[ACGTN]{7,}", re.IGNORECASE)  # a shorter name may be a gene's, as cat is
_COMPLEMENT = bytes.maketrans(b"ACGTacgt", b"TGCAtgca")


def is_sequence(name: str) -> bool:
    return _SEQUENCE.fullmatch(name) is not None


def other_strand(sequence: str) -> str:
    """The reverse complement."""
    return sequence.encode().translate(_COMPLEMENT)[::-1].decode()


def other_strands(names: ColumnNames) -> ColumnNames | None:
    """`other_strand` of each, from the last to the first, if all are sequences."""
    letters = names.text.tobytes()
    if letters.translate(None, b"ACGTNacgtn") or not is_sequence(names[0]):
        return None
    # Reversing all the text reverses each name, and their order.
    text = np.frombuffer(letters.translate(_COMPLEMENT)[::-1], np.uint8)
    starts = np.ascontiguousarray(len(text) - names.starts[::-1])
    return ColumnNames(text, starts, name_hashes(text, starts))
