"""A task as run.json lists it."""

from scmlearn.basics.record import Record
from scmlearn.data.draws import ALL_ROWS


class Task(Record):
    """One block of one learner's grid on one fold, or one learner on one half."""

    learner: str
    fold: int | None  # None on a half
    half: int | None = None
    block: int = 0
    cuts: dict[str, tuple[int, int]] = {}  # noqa: RUF012
    first_cell: int = 0
    last_cell: int = 0
    rows: int = 0  # that it adds to the table of classifiers
    seconds: float  # a guess
    memory: int  # bytes, a guess

    @property
    def on_fold(self) -> bool:
        return self.fold not in (None, ALL_ROWS)

    @property
    def name(self) -> str:
        if self.half is not None:
            return f"{self.learner}-half{self.half}"
        fold = "all" if self.fold == ALL_ROWS else f"fold{self.fold}"
        return f"{self.learner}-{fold}-{self.block:05d}"

    def __str__(self) -> str:
        if self.half is not None:
            return f"{self.name} ({self.learner} on half {self.half})"
        rows = "all rows" if self.fold == ALL_ROWS else f"fold {self.fold}"
        return f"{self.name} ({self.learner} cells {self.first_cell} to {self.last_cell}, {rows})"
