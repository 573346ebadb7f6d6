"""The look that all figures share. They are small, so that a page can wrap them to any width."""

from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from scmsweep.text.escaping import for_terminal

INK, GREY, FAINT = "#1f2933", "#66727f", "#e6e9ed"
# From Okabe and Ito's palette, which colour-blind readers can tell apart.
BLUE, SKY, ORANGE, GREEN, RED = "#0072b2", "#56b4e9", "#e69f00", "#009e73", "#d55e00"
PINK = "#cc79a7"
TEXT_SIZE = 8.5
WIDTH, HEIGHT = 3.6, 3.0  # inches


def panel(title: str, *, width: float = WIDTH, height: float = HEIGHT) -> tuple[Figure, Axes]:
    figure = Figure(figsize=(width, height), layout="constrained")
    # The page uses the label as the figure's alternative text.
    figure.set_label(title)
    axes = figure.add_subplot()
    axes.set_title(label(title), loc="left", size=10, weight="bold", color=INK, parse_math=False)
    axes.spines[["top", "right"]].set_visible(False)
    axes.spines[:].set_color(GREY)
    axes.tick_params(labelsize=TEXT_SIZE, colors=GREY, labelcolor=INK, length=3)
    axes.set_axisbelow(True)
    for axis in (axes.xaxis, axes.yaxis):
        axis.label.set(size=TEXT_SIZE, color=INK, parse_math=False)
    return figure, axes


def label(text: str, longest: int = 34) -> str:
    """A user's text, short enough to leave room for the figure. Draw it with parse_math off."""
    text = for_terminal(text)
    return text if len(text) <= longest else f"{text[: longest - 1]}…"


def as_percent(axis: Axis) -> None:
    axis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    axis.set_major_formatter(lambda share, _: f"{100 * share:.4g}%".replace("-", "−"))


def legend_below(figure: Figure, columns: int) -> None:
    figure.legend(
        loc="outside lower center",
        ncols=columns,
        frameon=False,
        fontsize=TEXT_SIZE,
        labelcolor=INK,
        handlelength=1.4,
        handletextpad=0.4,
        columnspacing=1.0,
        borderpad=0,
    )
