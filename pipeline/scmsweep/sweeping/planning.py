"""Cut a sweep into tasks. The plan depends on the configuration and the data's shape alone."""

from collections.abc import Iterator, Sequence

from scmlearn.certificates.budget import Budget, Terms
from scmlearn.data.draws import ALL_ROWS
from scmlearn.data.sample import Shape
from scmlearn.learners.grid import Block, Grid
from scmlearn.learners.protocol import AnyLearner, UnknownSearch
from scmlearn.search.problem import Problem
from scmlearn.search.versions import search_in_run
from scmsweep.errors import InputError
from scmsweep.storage.tasks import Task

MOST_TABLE_ROWS = 500_000_000
LEAST_STAKE = 1
MOST_TASKS = 200_000
WORKER_BYTES = 300 * 2**20  # Python with numba and Arrow loaded
BYTES_PER_TABLE_ROW = 800
SECONDS_PER_TABLE_ROW = 2e-6  # for its bounds and its encoding
SECONDS_PER_TASK = 0.005
SCALING_SECONDS_PER_ROW = 5e-7
# A sweep cannot end before its longest task, so a task that would take longer than this is cut in
# two, and its parts again.
LONG_SECONDS, LONG_SECONDS_IN_LATE_FOLDS = 1.3, 0.85
LATE_FOLDS = 0.4  # their share of all the folds
# No cut is made if a part is nearly as long, or if the parts repeat this much work on distances.
MOST_LEFT_BY_A_CUT, MOST_REPEATED_SECONDS = 0.9, 0.8


def plan(learners: Sequence[AnyLearner], problem: Problem, quick: bool = False) -> tuple[Task, ...]:
    table = () if quick else _whole_table(learners, problem)
    return (*table, *(task for learner in learners for task in _half_tasks(learner, problem)))


def _whole_table(learners: Sequence[AnyLearner], problem: Problem) -> list[Task]:
    shape, folds = problem.shape, problem.protocol.folds
    grids = [learner.grid(shape) for learner in learners]
    rows = sum(grid.size for grid in grids) * (folds + 1)
    _require_at_most(rows, MOST_TABLE_ROWS, "classifiers")
    blocks = [learner.blocks(shape) for learner in learners]
    _require_at_most(sum(map(len, blocks)) * (folds + 1), MOST_TASKS, "tasks")
    tasks = [
        task
        for learner, its_blocks in zip(learners, blocks, strict=True)
        for task in _table_tasks(learner, its_blocks, shape, folds)
    ]
    _require_at_most(len(tasks), MOST_TASKS, "tasks")  # again, now that the long ones are cut
    return tasks


def in_sending_order(tasks: Sequence[Task], terms: Terms) -> list[Task]:
    """First the likeliest winners, and then the longest, so that no core ends on a long one."""
    first = likeliest_winners(tasks, terms)
    names = {task.name for task in first}
    return first + sorted((t for t in tasks if t.name not in names), key=lambda t: -t.seconds)


def likeliest_winners(tasks: Sequence[Task], terms: Terms) -> list[Task]:
    """A goal's tasks, and then the halves of the learners with more than the least stake.

    They are few, so they hardly delay the others. Every first half comes before any second.
    """
    budget, places = Budget(terms), {}
    for task in tasks:
        if task.half is not None:
            track = budget.track_of(task.half)
            if track.goal or track.learners[task.learner] > LEAST_STAKE:
                is_asked_for = terms.goal is not None and bool(track.goal)
                places[task.name] = not is_asked_for, task.half, -task.seconds
    return sorted((task for task in tasks if task.name in places), key=lambda t: places[t.name])


def in_reserve(tasks: Sequence[Task], terms: Terms) -> list[Task]:
    """Those of a risk score that was not asked for, and is shown only if nothing else is of use.

    Its share of δ is set aside beforehand, so leaving it out afterwards weakens no promise.
    """
    budget = Budget(terms)
    for_goals = [t for t in tasks if t.half is not None and budget.track_of(t.half).goal]
    return for_goals if terms.goal is None else []


def _table_tasks(
    learner: AnyLearner, blocks: Sequence[Block], shape: Shape, folds: int
) -> Iterator[Task]:
    """The last folds get shorter tasks. Those are sent last, and even out the cores' ends."""
    grid, share = learner.grid(shape), 1 - 1 / max(folds, 2)
    late = round(folds * (1 - LATE_FOLDS))
    for some_folds, its_share, longest in (
        ([ALL_ROWS], 1.0, LONG_SECONDS),
        (range(late), share, LONG_SECONDS),
        (range(late, folds), share, LONG_SECONDS_IN_LATE_FOLDS),
    ):
        parts = _shortened(learner, blocks, shape, longest / its_share)
        for number, block in enumerate(parts):
            whole = _task(learner.name, number, block, grid, shape)
            for fold in some_folds:
                yield whole.model_copy(update={"fold": fold, "seconds": whole.seconds * its_share})


def _shortened(
    learner: AnyLearner, blocks: Sequence[Block], shape: Shape, longest: float
) -> Iterator[Block]:
    """A long task leaves a cluster's other cores idle, but a laptop pays for what halves repeat."""
    for block in blocks:
        parts = learner.halved(block, shape) if block.seconds > longest else [block]
        seconds = [part.seconds for part in parts]
        repeated = sum(seconds) - block.seconds + SCALING_SECONDS_PER_ROW * shape.rows
        if max(seconds) < MOST_LEFT_BY_A_CUT * block.seconds and repeated < MOST_REPEATED_SECONDS:
            yield from _shortened(learner, parts, shape, longest)
        else:
            yield block


def _half_tasks(learner: AnyLearner, problem: Problem) -> Iterator[Task]:
    for track in Budget(problem.terms).tracks:
        if learner.name not in track.learners:
            continue
        try:
            blocks = search_in_run(learner, track.aim, problem.protocol).blocks(problem.half_shape)
        except UnknownSearch as error:
            raise InputError(f"versions.searches: {error}.") from None
        values = problem.raw.values.size
        seconds = SECONDS_PER_TASK + sum(block.seconds for block in blocks) + 1e-7 * values
        memory = WORKER_BYTES + max(block.memory for block in blocks) + 4 * 8 * values
        for half in track.splits:
            yield Task(learner=learner.name, fold=None, half=half, seconds=seconds, memory=memory)


def _task(learner: str, number: int, block: Block, grid: Grid, shape: Shape) -> Task:
    rows, values = grid.within(block.cuts).size, shape.rows * shape.columns
    first, last = grid.ends(block.cuts)
    return Task(
        learner=learner,
        fold=ALL_ROWS,
        block=number,
        cuts=dict(block.cuts),
        first_cell=first,
        last_cell=last,
        rows=rows,
        seconds=SECONDS_PER_TASK + block.seconds + SECONDS_PER_TABLE_ROW * rows + 2e-8 * values,
        memory=WORKER_BYTES + block.memory + BYTES_PER_TABLE_ROW * rows + 4 * 8 * values,
    )


def _require_at_most(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise InputError(
            f"the sweep has {count:,} {what}, and the limit is {limit:,}. Use fewer values in the "
            "grid (grid.radius_steps, grid.p, grid.v), or fewer sweep.folds."
        )
