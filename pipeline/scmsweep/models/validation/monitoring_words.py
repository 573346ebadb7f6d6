"""What `monitor` prints."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from scmlearn.basics.wording import aligned, counted
from scmsweep.text.phrases import listed, listed_names, quoted, shortened

if TYPE_CHECKING:
    from scmsweep.models.validation.monitoring import BandShare, Monitoring, SliceStability

_MOST_COLUMNS = 30  # in the table, where the JSON has them all


def monitoring_lines(found: "Monitoring", least_psi: float) -> list[str]:
    taken = "" if found.group is None else f", one from each {quoted(found.group)}"
    flags = "" if found.flagged is None else f" The model flags {found.flagged:.1%} of them."
    lines = [f"{counted(found.rows, 'row')}{taken}.{flags}"]
    if found.psi is not None:
        lines += [_headline(found, least_psi), "", *aligned(list(_table(found))), ""]
        lines.append(
            "PSI is the population stability index, against the training rows. A shift is one of "
            f"{least_psi:g} or more that is also beyond chance."
        )
    for column, slices in groupby(found.slices, lambda each: each.column):
        lines += ["", f"By {quoted(column)}, each slice against all the training rows:"]
        lines += aligned(_slice_table(found, list(slices)))
    return lines


def _headline(found: "Monitoring", least_psi: float) -> str:
    moved = [listed_names(found.shifted)] if found.shifted else []
    moved += [f"the {found._score_name}"] if found.score_shifted else []
    if moved:
        return f"Shifted: {' and '.join(moved)}. The promise is for rows like training's."
    if any(each.shifted or each.score_shifted for each in found.slices):
        return "Nothing has shifted in all the rows together, but some slices differ from training."
    if max([found.score_psi or 0.0, *(found.psi or {}).values()]) >= least_psi:
        return "Nothing has shifted by more than chance, but these rows are too few to be sure."
    return "Nothing has shifted."


def _table(found: "Monitoring") -> Iterator[tuple[str, ...]]:
    def line(name: str, psi: float, moved: bool, bands: Sequence["BandShare"]) -> tuple[str, ...]:
        most = max(bands, key=lambda each: each.new - each.training)
        shares = f"{most.training:.1%}", f"{most.new:.1%}"
        return name, f"{psi:.3f}", "shifted" if moved else "", shortened(most.band), *shares

    yield "", "PSI", "", "the band that grew most", "in training", "now"
    psi, bands, shifted = found.psi or {}, found.bands or {}, found.shifted or []
    score = found.score_psi or 0.0, bool(found.score_shifted), found.score_bands or []
    yield line(f"(the {found._score_name})", *score)
    for name in sorted(psi, key=lambda name: -psi[name])[:_MOST_COLUMNS]:
        yield line(shortened(name), psi[name], name in shifted, bands[name])
    if len(psi) > _MOST_COLUMNS:
        yield f"({len(psi) - _MOST_COLUMNS:,} more)", "", "", "", "", ""


def _slice_table(found: "Monitoring", slices: Sequence["SliceStability"]) -> list[tuple[str, ...]]:
    table: list[tuple[str, ...]] = [
        ("", "rows", "flagged", f"{found._score_name}'s PSI", "shifted")
    ]
    for each in slices:
        moved = [f"{shortened(name)} ({(each.psi or {})[name]:.2f})" for name in each.shifted or ()]
        moved += [f"the {found._score_name}"] if each.score_shifted else []
        flagged = "-" if each.flagged is None else f"{each.flagged:.1%}"
        psi = "-" if each.score_psi is None else f"{each.score_psi:.3f}"
        table.append((shortened(each.value), f"{each.rows:,}", flagged, psi, listed(moved, 4)))
    return table
