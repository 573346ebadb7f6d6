"""A model as SQL, Python, a spreadsheet formula or JavaScript, which predicts as the model does."""

from collections import Counter
from collections.abc import Iterator

from scmlearn.forms import GaussianProcess
from scmlearn.forms.conditions import Condition
from scmsweep.configuration.checking import unknown
from scmsweep.errors import InputError
from scmsweep.models.export.browser import JavaScript
from scmsweep.models.export.excel import Excel
from scmsweep.models.export.language import Input, Language
from scmsweep.models.export.python import Python
from scmsweep.models.export.sql import Sql
from scmsweep.models.export.writer import Writer
from scmsweep.models.predictor import Predictor
from scmsweep.reading.notation import SECONDS
from scmsweep.text.phrases import listed_names, quoted

LANGUAGES: dict[str, type[Language]] = {"sql": Sql, "python": Python, "excel": Excel}
# A sum nests as deep as it is long, and SQLite and DuckDB stop at 1,000 levels.
MOST_COLUMNS = 900


def export(model: Predictor, to: str) -> str:
    if to not in LANGUAGES:
        raise InputError(unknown("language", to, LANGUAGES))
    if isinstance(model.form, GaussianProcess):
        raise InputError(
            f"a model of {model.file.learner} is no list of conditions or terms, so it cannot be "
            "exported. Use `scmsweep predict`, or select another with --learner."
        )
    if len(model.columns) > MOST_COLUMNS:
        raise InputError(
            f"this model uses {len(model.columns):,} columns, and an export takes at most "
            f"{MOST_COLUMNS}. Use `scmsweep predict`, or select another with --learner."
        )
    language = LANGUAGES[to]()
    names = model.fitted.own_names(model.training.class_names).names
    return Writer(language, _inputs(model), list(map(language.text, names))).program(model.form)


def assumptions(model: Predictor, to: str) -> Iterator[str]:
    """What the export takes for granted about the table that it reads."""
    yield from LANGUAGES[to].assumptions
    schema = model.training.input
    for name in model.columns:
        if (unit := schema.units.get(name)) == SECONDS:
            yield f"{quoted(name)} holds a number of seconds."
        elif unit:
            yield f"{quoted(name)} holds its number without the {unit} sign: 12 for 12{unit}."
    spellings = Counter(name.casefold() for name in schema.columns)
    alike = [name for name in model.columns if spellings[name.casefold()] > 1]
    if alike and to != "python":
        yield (
            f"Names that differ only in case are told apart: {listed_names(alike)}. Excel, SQLite "
            "and DuckDB cannot, so for them rename the columns and train again."
        )


def javascript(model: Predictor) -> str | None:
    """`decide(row)`, which gives the run's class code as `label`, and the form's own `score`."""
    if isinstance(model.form, GaussianProcess) or len(model.columns) > MOST_COLUMNS:
        return None
    codes = list(map(str, model.fitted.codes))
    return Writer(JavaScript(), _inputs(model), codes).program(model.form)


def javascript_condition(condition: Condition) -> str:
    column = Input(condition.column, is_text=condition.test in ("in", "not in"))
    return Writer(JavaScript(), {column.name: column}, ()).condition(condition)


def _inputs(model: Predictor) -> dict[str, Input]:
    schema = model.training.input
    return {
        name: Input(
            name,
            is_text=schema.features[name] == "categorical",
            missing_codes=(*schema.missing, *schema.missing_by_column.get(name, ())),
            literal=schema.literal_categories.get(name, ()),
        )
        for name in model.columns
    }
