"""One HTML file that needs nothing else: no font, no library and no request."""

import base64
import hashlib
import io
import warnings
from dataclasses import dataclass
from functools import cache
from typing import Any

import jinja2
from matplotlib.figure import Figure

from scmlearn.basics.wording import counted, written
from scmlearn.forms.conditions import Condition
from scmsweep import __version__
from scmsweep.text.escaping import for_terminal

# A page is the same whatever the user's matplotlibrc says, and each time that it is made.
PAGE_STYLE: Any = ["default", {"svg.fonttype": "none", "svg.hashsalt": "scmsweep"}]


@dataclass(frozen=True)
class Page:
    html: str
    figures: list[str]
    data_rows: int  # rows of the user's data that it shows


def render(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(values)


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("scmsweep.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_visible,
    )
    environment.filters.update(
        condition=_condition,
        counted=counted,
        data_uri=_data_uri,
        number=_number,
        percent="{:.1%}".format,
        sha256=_sha256,
        signed=lambda points: f"{'+' if points > 0 else ''}{_number(points)}",
        thousands="{:,}".format,
        written=written,
    )
    environment.globals.update(version=__version__)
    return environment


def _number(value: float) -> str:
    return written(value).replace("-", "−")


def _condition(condition: Condition) -> str:
    """Its words, with ≤ for <= and ≥ for >=. The column's name stays as it is."""
    test = str(condition).removeprefix(condition.column)
    if condition.test in (">", "<="):
        test = test.replace("<=", "≤").replace(">=", "≥")
    return condition.column + test


def _sha256(script: str) -> str:
    """The page's policy lets only the script with this hash run."""
    return base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()


def _visible(value: object) -> object:
    """Escaping leaves control and bidi characters alone. Markup from a macro is a subclass."""
    return for_terminal(value) if type(value) is str else value


def _data_uri(figure: Figure) -> str:
    svg = io.BytesIO()
    with warnings.catch_warnings():
        # The browser draws the text, with fonts that Matplotlib may lack.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        figure.savefig(svg, format="svg", dpi=200, metadata={"Date": None})
    return "data:image/svg+xml;base64," + base64.b64encode(svg.getvalue()).decode()
