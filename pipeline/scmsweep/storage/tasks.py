"""A task as run.json lists it."""

from scmlearn.basics.record import Record
from scmlearn.data.splits import ALL_ROWS


class Task(Record):
    """One block of one learner's grid, on one fold."""

    learner: str
    fold: int
    block: int
    cuts: dict[str, tuple[int, int]]
    first_cell: int
    last_cell: int
    rows: int
    seconds: float  # a guess
    memory: int  # bytes, a guess

    @property
    def name(self) -> str:
        fold = "all" if self.fold == ALL_ROWS else f"fold{self.fold}"
        return f"{self.learner}-{fold}-{self.block:05d}"

    def __str__(self) -> str:
        rows = "all rows" if self.fold == ALL_ROWS else f"fold {self.fold}"
        return f"{self.name} ({self.learner} cells {self.first_cell} to {self.last_cell}, {rows})"
