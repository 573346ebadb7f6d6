"""An outside learner's classifier, stored with its form so that reading it needs no code."""

from functools import cache
from typing import Any, Self

from pydantic import PrivateAttr, TypeAdapter, ValidationError

from scmlearn.forms import AnyForm, Form
from scmlearn.learners import Classifier, Preprocessing
from scmsweep.errors import NoModelError


class Recorded(Classifier):
    message: dict[str, Any]  # the fields of the learner's own classifier
    terms: int  # its size
    stored_form: dict[str, Any] | None  # None if the form is a class of the author's
    _live: tuple[Classifier, Preprocessing] | None = PrivateAttr(None)  # while it is being trained

    @classmethod
    def of(cls, classifier: Classifier, preprocessing: Preprocessing) -> Self:
        recorded = cls(
            compression=classifier.compression,
            message=classifier.model_dump(mode="json"),
            terms=classifier.size,
            stored_form=_stored(classifier.form(preprocessing)),
        )
        recorded._live = classifier, preprocessing
        return recorded

    @property
    def size(self) -> int:
        return self.terms

    def form(self, preprocessing: Preprocessing) -> Form:
        if self._live is not None:
            return self._live[0].form(preprocessing)
        if self.stored_form is None:
            raise NoModelError(
                "this classifier's form is a class of its author's, so scmsweep cannot print it, "
                "save it or predict with it. Give it one of the forms in scmlearn.learners, or "
                "choose another learner with --learner."
            )
        return _our_forms().validate_python(self.stored_form)

    def with_cutoff(self, cutoff: float) -> Classifier | None:
        if self._live is None or (moved := self._live[0].with_cutoff(cutoff)) is None:
            return None
        return self.of(moved, self._live[1])


@cache
def _our_forms() -> TypeAdapter[Form]:
    return TypeAdapter(AnyForm)


def _stored(form: Form) -> dict[str, Any] | None:
    """None unless it is read back as itself. A subclass of one of ours may predict otherwise."""
    try:
        fields = form.model_dump(mode="json", exclude_none=True)
        return fields if _our_forms().validate_python(fields) == form else None
    except (ValidationError, ValueError):
        return None
