"""Give the writers of `scmlearn.export` a model file's classes, and how its columns are read."""

from collections import Counter
from collections.abc import Iterator

from scmlearn import export as writers
from scmlearn.export import Deployed, Export, ExportError, Input
from scmsweep.errors import InputError
from scmsweep.models.cards.writing import as_toml, card_of
from scmsweep.models.predictor import Predictor
from scmsweep.reading import NO_NUMBER, SECONDS, Schema, is_missing
from scmsweep.text.phrases import listed_names, quoted

MISSING_WORDS = [word for word in NO_NUMBER if is_missing(word, ())]
_BEYOND_ANY_NUMBER = 1e101  # the reader takes none over 1e100


def export(model: Predictor, to: str, what: str = "label", dialect: str | None = None) -> str:
    return with_assumptions(model, to, what, dialect).text


def with_assumptions(model: Predictor, to: str, what: str, dialect: str | None) -> Export:
    if to == "toml":
        if what != "label" or dialect is not None:
            raise InputError("a card is the whole table of points, so it takes no what or dialect.")
        return Export(as_toml(card_of(model.file)), [])
    schema = model.training.input
    deployed = Deployed(
        model.form,
        [input_of(schema, name) for name in model.columns],
        model.training.class_names.names,
        model.fitted.codes,
        MISSING_WORDS,
        model.file.band_counts,
        model.legend,
    )
    try:
        written = writers.export(deployed, to, what, dialect)
    except ExportError as error:
        raise InputError(str(error)) from None
    if to == "csv":
        return Export(written.text, [*written.assumptions, *model.missing_codes()])
    return Export(written.text, [*written.assumptions, *_about_columns(model, to)])


def input_of(schema: Schema, name: str) -> Input:
    spellings = dict(schema.spellings.get(name, {}))
    labels = schema.value_labels.get(name, {})
    for code, category in labels.items():
        if code not in labels.values():
            spellings[category] = (*spellings.get(category, ()), code)
    missing_range = None
    if name in schema.missing_ranges:
        low, high = schema.missing_ranges[name]
        missing_range = (
            -_BEYOND_ANY_NUMBER if low is None else float(low),
            _BEYOND_ANY_NUMBER if high is None else float(high),
        )
    return Input(
        name,
        "category" if schema.features[name] == "categorical" else "number",
        header=schema.headers.get(name),
        missing_codes=tuple(schema.missing_in(name)),
        missing_range=missing_range,
        literal=schema.literal_categories.get(name, ()),
        spellings=spellings,
        unit=schema.units.get(name, "").replace(SECONDS, ""),
        unwidened=schema.unwidened,
    )


def _about_columns(model: Predictor, to: str) -> Iterator[str]:
    schema = model.training.input
    for name in model.columns:
        unit, labels = schema.units.get(name), schema.value_labels.get(name, {})
        if unit == SECONDS:
            yield f"{quoted(name)} holds a number of seconds."
        elif unit == "%" and to == "excel":
            yield f"{quoted(name)} is formatted as a percentage: a cell that shows 12% holds 0.12."
        elif unit and to != "python":
            yield f"{quoted(name)} holds its number without the {unit} sign: 12 for 12{unit}."
        elif unit == "%":
            yield f'{quoted(name)} holds 12 or "12%" for 12%, and never 0.12.'
        if name in schema.headers and to != "python":
            yield f"{quoted(name)} is called {quoted(schema.headers[name])}, as in training."
        if set(labels) & set(labels.values()):
            yield f"{quoted(name)} holds its value labels, since some of its codes are labels too."
        if name in schema.missing_ranges and schema.features[name] == "categorical":
            yield f"{quoted(name)} holds no code for missing but those that the export lists."
    if not schema.unwidened and any(feature.type == "numeric" for feature in model.features):
        yield (
            "No double is a widened 32-bit float, such as 0.30000001192 for 0.3. This model is of "
            "an earlier version, which takes that to be over 0.3. One trained now does not."
        )
    spellings = Counter(name.casefold() for name in schema.columns)
    alike = [name for name in model.columns if spellings[name.casefold()] > 1]
    if alike and to != "python":
        yield (
            f"Names that differ only in case are told apart: {listed_names(alike)}. Excel and most "
            "databases cannot, so for them rename the columns and train again."
        )
