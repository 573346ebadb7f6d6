"""Upgrade run.json, comparison.json and model files to today's format."""

from typing import Any

from scmlearn.certificates.budget import Budget, Terms
from scmlearn.certificates.goals import Aim
from scmlearn.data.preprocessing import Preprocessing
from scmlearn.learners import LEARNERS
from scmlearn.learners.classifier import Classifier
from scmsweep.configuration.checking import checked, unknown
from scmsweep.errors import InputError
from scmsweep.storage.old_formats.settings import OLD_FORMATS, OldFormat

Document = dict[str, Any]
_PACKAGE_VERSION = "0.1.0"  # of both releases


def upgraded(document: Document, version: int) -> Document:
    """Raise InputError if it lacks what its format had."""
    old = OLD_FORMATS[version]
    try:
        if "training" in document:
            return _model(document | {"training": _provenance(document["training"], old)})
        if "runs" in document:  # format 1 kept a comparison's settings only in its runs
            settings = document.get("settings")
            return document | ({"settings": old.with_defaults(settings)} if settings else {})
        return _provenance(document, old) if "terms" in document else document
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
        raise InputError(f"it is not as format {version} was written ({error!r}).") from error


def _provenance(document: Document, old: OldFormat) -> Document:
    terms = checked(Terms, document["terms"] | {"claims": {}}, "terms")
    aims = [Aim.ERROR, *([terms.goal.aim] if terms.goal else [])]
    claims = {aim.value: {aim.value: 1} for aim in aims}  # each had one claim, of its own name
    return document | {
        "config": old.with_defaults(document["config"]),
        "terms": document["terms"] | {"claims": claims},
    }


def _model(file: Document) -> Document:
    training, certificate = file["training"], file["certificate"]
    terms = checked(Terms, training["terms"], "training.terms")
    if file["learner"] not in LEARNERS:
        raise InputError(unknown("learner", file["learner"], LEARNERS))
    learner, on_half = LEARNERS[file["learner"]], "n" in certificate
    kind: type[Classifier] = learner.proposed_type() if on_half else learner.classifier_type
    preprocessing = checked(Preprocessing, training["preprocessing"], "training.preprocessing")
    kept = ("learner", "parameters", "errors", "equivalent", "training", "seen")
    return {
        **{key: file[key] for key in kept if key in file},
        "package_version": _PACKAGE_VERSION,
        "form": checked(kind, file["classifier"], "classifier").form(preprocessing),
        "trained_on": certificate["m"],
        **(_from_half if on_half else _from_cell)(file, terms),
    }


def _from_cell(file: Document, terms: Terms) -> Document:
    certificate = file["certificate"]
    claim = {key: certificate[key] for key in ("bound", "nats", "m", "d", "k")} | {
        "kind": "error from all rows",
        "share": certificate.get("share") or float(Budget(terms).on_all_rows.fraction),
    }
    return {
        "origin": {"kind": "cell", "cell": file["cell"], "classifier": file["classifier"]},
        "split": {"kind": "all rows"},
        "class_codes": list(range(terms.classes)),
        "claims": [] if claim["bound"] is None else [claim],
    }


def _from_half(file: Document, terms: Terms) -> Document:
    certificate, errors = file["certificate"], file["errors"]
    track = Budget(terms).track_of(file["half"])
    claim = {"kind": track.aim.value, "share": file["weight"]}
    if track.aim is Aim.ERROR:
        claim |= {key: certificate[key] for key in ("bound", "n", "k")}
    else:
        claim["bound"] = certificate["goal_bound"]
        claim["rows"] = certificate["n"] - certificate["n_positives"], certificate["n_positives"]
        claim["errors"] = errors["valid_false_positives"], errors["valid_false_negatives"]
    if track.aim is Aim.COST:
        claim["false_negative_cost"] = track.goal.false_negative_cost
    if track.aim is Aim.LEAST_RATE:
        claim |= {"guarded": track.goal.guarded, "least": track.goal.least_rate}
    place = {"half": file["half"], "weight": file["weight"], "rank": certificate["rank"]}
    return {
        "origin": {"kind": "half", **place, "search_version": certificate["search_version"]},
        "split": track.splits[file["half"]],
        "class_codes": certificate["class_codes"],
        "claims": [claim],
    }
