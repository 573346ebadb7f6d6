"""One learner's bounds and errors, laid out on the axes of its grid."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from scmlearn.basics.arrays import FloatArray
from scmlearn.data.draws import ALL_ROWS
from scmlearn.learners.grid import Grid
from scmlearn.learners.protocol import AnyLearner
from scmsweep.results.collector import Collector, TableRow
from scmsweep.results.run import Run


@dataclass(frozen=True)
class Landscape:
    """Arrays have the grid's shape. A table may be huge, so columns are read one at a time."""

    run: Run
    learner: AnyLearner
    winner: TableRow  # by bound

    @cached_property
    def grid(self) -> Grid:
        return self.learner.grid(self.run._store.problem.shape)

    @cached_property
    def bound(self) -> FloatArray:
        """The one by which the winner is chosen."""
        return self.column(f"bound_{self.learner.traits.selection_bound}")

    @cached_property
    def errors(self) -> dict[str, FloatArray]:
        """Error rates by "CV" and on the "test" rows, as far as the run has them."""
        store, rates = self.run._store, {}
        if store.config.sweep.folds:
            errors = Collector(store).cv_errors(self.learner.name).reshape(self.grid.shape)
            rates["CV"] = errors / store.manifest.counts["train"].total
        if rows := store.manifest.counts["test"].total:
            rates["test"] = self.column("test_errors") / rows
        return rates

    @property
    def winner_place(self) -> dict[str, int]:
        """The winner's position on each axis."""
        place = np.unravel_index(self.winner["cell"], self.grid.shape)
        return dict(zip(self.grid.axes, map(int, place), strict=True))

    @property
    def text_axes(self) -> list[str]:
        return [axis for axis, values in self.grid.axes.items() if isinstance(values[0], str)]

    def column(self, name: str) -> FloatArray:
        table = self.run.table([name], learner=self.learner.name, fold=ALL_ROWS)
        return table[name].to_numpy(np.float64).reshape(self.grid.shape)

    def through_winner(self, values: FloatArray, axis: str) -> FloatArray:
        """The values along one axis, with every other parameter as in the winner."""
        place = tuple(slice(None) if a == axis else at for a, at in self.winner_place.items())
        return values[place].copy()

    def lowest_bound(self, rows: str, columns: str) -> FloatArray:
        """The best over the other numeric axes.

        Text axes stay as in the winner, since they can change what the numbers mean: R under one
        metric is not R under another.
        """
        axes, fixed = list(self.grid.axes), self.text_axes
        place = [
            slice(at, at + 1) if a in fixed else slice(None) for a, at in self.winner_place.items()
        ]
        front = np.moveaxis(
            self.bound[tuple(place)], [axes.index(rows), axes.index(columns)], [0, 1]
        )
        return np.asarray(front.min(axis=tuple(range(2, len(axes)))))
