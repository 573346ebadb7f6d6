"""Find where what a model claims differs from what the data gives."""

import math

from scmlearn.learners.protocol import Mismatch


def require_same(place: str, claimed: object, found: object, tolerance: float = 0.0) -> None:
    """Raise Mismatch at the first difference between two nested values."""
    if isinstance(claimed, dict) and isinstance(found, dict):
        for key in claimed | found:
            require_same(f"{place}.{key}".lstrip("."), claimed.get(key), found.get(key), tolerance)
    elif isinstance(claimed, tuple | list) and isinstance(found, tuple | list):
        require_same(f"the length of {place}", len(claimed), len(found))
        for i, pair in enumerate(zip(claimed, found, strict=True)):
            require_same(f"{place}[{i}]", pair[0], pair[1], tolerance)
    elif claimed != found and not (
        isinstance(claimed, float)
        and isinstance(found, float)
        and math.isclose(claimed, found, rel_tol=tolerance, abs_tol=tolerance)
    ):
        raise Mismatch(f"{place} is {claimed!r} in the model, but the data gives {found!r}")
