"""One HTML file that needs nothing else: no script, no font and no request."""

import base64
import io
import warnings
from dataclasses import dataclass
from typing import Any

import jinja2
from matplotlib.figure import Figure

from scmlearn.basics.wording import counted
from scmsweep import __version__
from scmsweep.text.escaping import for_terminal


@dataclass(frozen=True)
class Page:
    html: str
    figures: list[str]
    data_rows: int  # rows of the user's data that it shows


def render(template: str, figures: dict[str, Figure], **values: Any) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("scmsweep.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_visible,
    )
    environment.filters.update(counted=counted, data_uri=_data_uri, thousands="{:,}".format)
    environment.globals.update(figures=figures, version=__version__)
    return environment.get_template(template).render(values)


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
