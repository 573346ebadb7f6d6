"""Write a table of points as a card."""

import json
import re
from collections.abc import Collection, Iterator
from typing import Any

from scmlearn.basics.wording import written
from scmlearn.fitted import Fitted
from scmlearn.forms import ClassTallies, RiskCard, Tally
from scmlearn.forms.bands import Factor
from scmlearn.forms.card_lines import printed_factors
from scmlearn.forms.conditions import Condition, inequality
from scmlearn.forms.legend import About
from scmlearn.forms.tally import Item
from scmsweep.errors import InputError
from scmsweep.models.cards.card import TODAYS_READER, Card
from scmsweep.models.cards.entries import Points
from scmsweep.models.cards.originals import Original, Originals
from scmsweep.models.cards.reading import card_in
from scmsweep.models.legend import legend_of
from scmsweep.models.model_file import FromCard, ModelFile
from scmsweep.models.seen import Seen
from scmsweep.reading import Classes, Schema, is_position, name_key
from scmsweep.storage.provenance import Provenance

HEADING = "# A card for scmsweep. It promises nothing until `scmsweep certify` has tried it."
_KEYS = {">": "over", ">=": "at_least", "<": "under", "<=": "at_most"}
_REMARKS = {
    "cutoff": "a total of this or more is positive",
    "tiers": "the totals at which a new tier starts",
    "cutoffs": "the cut-offs to certify",
    "start": "each class's points before any entry; the highest total wins",
    "group": "one random row of each is counted",
    "reading": "how tables are read",
    "original": "lets certify refuse the rows that this card was made from",
}


def card_of(file: ModelFile) -> Card:
    """Raise InputError unless the model is a table of points."""
    if not isinstance(file.origin, FromCard):
        return card_from(file.fitted, file.training, file.seen)
    card = card_in(file.origin)
    if not file.claims:
        return card
    original = card.original.including(original_of(file.training, file.seen))
    return Card.model_validate(card.document | {"original": original})


def card_from(
    fitted: Fitted, training: Provenance, seen: Seen | None, draft_seed: int | None = None
) -> Card:
    """With the same predictions and scores."""
    form, schema = fitted.form, training.input
    if not isinstance(form, Tally | ClassTallies):
        raise InputError(
            "only a table of points can be a card. Select with --by risk, or --learner points."
        )
    head, items = _head(form, fitted, training)
    reading = reading_of(schema, form.columns)
    reading.pop("titles", None)  # the entries have them
    legend = legend_of(training, form.columns)
    untold = dict(legend.columns)
    document = {
        "label": schema.label,
        **head,
        "group": group_of(training),
        "delta": training.terms.delta,
        "points": [_entry(factor, untold) for factor in printed_factors(items, legend)],
        "reading": reading,
        "original": Originals().including(original_of(training, seen, draft_seed)),
    }
    return Card.model_validate(document)


def reading_of(schema: Schema, columns: Collection[str]) -> dict[str, Any]:
    """A card's [reading]: what the schema says of these columns and of the label."""
    fields = schema.model_dump(mode="json", exclude_defaults=True, exclude={"label", "features"})
    for key, usual in TODAYS_READER.items():
        fields[key] = getattr(schema, key) if getattr(schema, key) != usual else None
    if not (schema.positional or "x0" in schema.columns):  # which are a matrix's
        fields.pop("columns", None)
    for key, value in fields.items():
        if isinstance(value, dict):
            own = {name: each for name, each in value.items() if name in (*columns, schema.label)}
            fields[key] = own or None
    return {key: value for key, value in fields.items() if value is not None}


def original_of(training: Provenance, seen: Seen | None, draft_seed: int | None = None) -> Original:
    schema, by_labels = training.input, training.fingerprint.labels_sha256
    sketches = seen.sketches if seen else ()
    columns = {name for each in sketches for name in each.columns} or set(schema.features)
    kinds = {name: kind for name, kind in schema.features.items() if name in columns}
    fields = (
        TODAYS_READER | reading_of(schema, columns) | {"label": schema.label, "features": kinds}
    )
    return Original(
        input=Schema.model_validate(fields),
        sketches=sketches,
        sha256=by_labels or training.fingerprint.sha256,
        hashed=() if by_labels else tuple(kinds),
        draft_seed=draft_seed,
    )


def group_of(training: Provenance) -> str | None:
    """By name, since another table may have its columns in another order."""
    group, columns = training.wording.group, training.input.columns
    if group is None or group in columns or not is_position(group):
        return group
    key = name_key(group)
    return columns[int({"first": 1, "last": 0}.get(key, key)) - 1]


def _head(
    form: Tally | ClassTallies, fitted: Fitted, training: Provenance
) -> tuple[dict[str, Any], list[Item]]:
    """The keys about classes, and the items with the points that go with those."""
    classes, own = training.classes, fitted.own_names(training.class_names).names
    if not isinstance(classes, Classes):
        head = {"classes": own, "other_classes": [n for n in classes.names if n not in own]}
        if isinstance(form, ClassTallies):
            return head | {"start": list(form.start)}, list(form.items)
        # A half that met only two classes. A tie goes to the first, as it does in its tally.
        both = [item.model_copy(update={"points": (0, *item.points)}) for item in form.items]
        return head | {"start": [form.cutoff, 0]}, both
    assert isinstance(form, Tally)
    named: dict[str, Any] = {
        "positive": classes.pooled or classes.positive,
        "negative": None if classes.against_rest else classes.negative,
        "cutoff": form.cutoff + 1,
    }
    if fitted.codes != (0, 1):  # a half that took the other class as positive
        turned = [item.model_copy(update={"points": (-item.points[0],)}) for item in form.items]
        return named | {"cutoff": -form.cutoff}, turned
    if isinstance(form, RiskCard):
        named |= {"tiers": form.tiers, "cutoffs": form.cutoffs}
    return named, list(form.items)


def _entry(factor: Factor, untold: dict[str, About]) -> dict[str, Any]:
    """The first entry to name a column describes it, and takes it out of `untold`."""
    *bands, last = factor.bands
    if factor.is_joined:
        asked = [_question(each) | _described(each.column, untold) for each in last.conditions]
        return {"all": asked, "points": _points(last.points)}
    column = last.conditions[0].column
    entry = {"column": column, **_described(column, untold)}
    if last.conditions[0].test == "not in":
        named = {n: _points(band.points) for band in bands for n in band.conditions[0].categories}
        del entry["code_names"]
        entry |= {"missing": named.pop("", None), "categories": named}
        return entry | {"otherwise": _points(last.points)}
    if codes := {band.code: band for band in bands if band.code is not None}:
        entry["codes"] = {written(code): _points(band.points) for code, band in codes.items()}
        entry["code_names"] = {code: name for code, name in entry["code_names"].items() if name}
        bands = bands[: -len(codes)]
    for band in bands[1:]:
        sign, cut = inequality(">", band.conditions[0].cut)
        entry.setdefault(_KEYS[sign], []).append(cut)
    return entry | {"points": [_points(b.points) for b in bands], "missing": _points(last.points)}


def _described(column: str, untold: dict[str, About]) -> dict[str, Any]:
    about = untold.pop(column, About())
    names = {written(code): name for code, name in about.codes.items()}
    return about.model_dump(exclude={"codes"}, exclude_defaults=True) | {"code_names": names}


def _question(condition: Condition) -> dict[str, Any]:
    test, question = condition.test, {"column": condition.column}
    if test == ">" or test == "<=":
        sign, cut = inequality(test, condition.cut)
        return question | {_KEYS[sign]: cut, "or_missing": condition.if_missing}
    if test in ("missing", "present"):
        return question | {"is_missing": test == "missing"}
    return question | {"one_of" if test == "in" else "none_of": condition.categories}


def _points(points: Points) -> int | list[int]:
    return points[0] if len(points) == 1 else list(points)


def as_toml(card: Card) -> str:
    head = card.document
    tables = [("[[points]]", entry) for entry in head["points"]]
    if tables:
        del head["points"]
    tables += [(f"[{key}]", head.pop(key)) for key in ("reading", "original") if key in head]
    if len(card.positive) == 1:
        head["positive"] = card.positive[0]
    lines = [HEADING, *_lines(head, _REMARKS)]
    for header, keys in tables:
        lines += ["", _remarked(header, _REMARKS.get(header[1:-1])), *_lines(keys, {})]
    return "\n".join(lines)


def _lines(keys: dict[str, Any], remarks: dict[str, str]) -> Iterator[str]:
    for key, value in sorted(keys.items(), key=lambda pair: pair[0] != "column"):
        text = _value(value)
        if key in ("all", "any"):
            asked = ({"column": question["column"]} | question for question in value)
            text = "[\n" + "".join(f"  {_value(question)},\n" for question in asked) + "]"
        yield _remarked(f"{_key(key)} = {text}", remarks.get(key))


def _remarked(line: str, remark: str | None) -> str:
    return f"{line}  # {remark}" if remark else line


def _key(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", key) else _value(key)


def _value(value: object) -> str:
    """No library writes inline tables and comments as a person would."""
    if isinstance(value, dict):
        pairs = ", ".join(f"{_key(key)} = {_value(each)}" for key, each in value.items())
        return f"{{ {pairs} }}" if pairs else "{}"
    if isinstance(value, list):
        ends = ("-inf", *["inf"] * len(value))  # for a range that is open
        cells = (end if v is None else _value(v) for v, end in zip(value, ends, strict=False))
        return f"[{', '.join(cells)}]"
    if isinstance(value, float):
        return written(value)
    text = json.dumps(value, ensure_ascii=False)
    return "".join(c if c.isprintable() else f"\\U{ord(c):08X}" for c in text)
