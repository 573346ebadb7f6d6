"""Apply a printed model to one row, using nothing but its words."""

import math
import operator
import re
from fractions import Fraction

NUMBER = r"-?[\d.]*\d(?:e[-+]?\d+)?"
SIGNS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
NEARNESS = {
    "within": operator.le,
    "nearer than": operator.lt,
    "farther than": operator.gt,
    "at least": operator.ge,
}


def by_hand(lines, row):
    """The label. A row maps a column to a number, a category, or None."""
    if constant := re.match(r"always (\w+):", lines[0]):
        return constant[1]
    positive, conditions, negative = re.fullmatch(r"(\w+) if (.*), else (\w+)", lines[0]).groups()
    fills = re.findall(rf"(\w+) as ({NUMBER})", "".join(x for x in lines if x.startswith("Count")))
    row = row | {name: float(fill) for name, fill in fills if row[name] is None}
    if any(line.startswith("Add the points") for line in lines):
        return positive if _total_passes(lines, row) else negative
    held = [_holds(condition, lines, row) for condition in re.split(" and | or ", conditions)]
    return positive if (any if " or " in conditions else all)(held) else negative


def _holds(condition, lines, row):
    if ball := re.fullmatch(rf"({'|'.join(NEARNESS)}) (\S+) \w+ (row \d+)", condition):
        return NEARNESS[ball[1]](_distance(ball[3], lines, row), float(ball[2]))
    column, test, value = re.fullmatch(r"(\w+) (<=|<|>=|>|is not|is) (.*)", condition).groups()
    if "is" in test:
        return ((row[column] or "(missing)") == value) == (test == "is")
    return SIGNS[test](row[column], float(value))


def _distance(center, lines, row):
    header = next(line for line in lines if line.startswith("  column"))
    places = {
        m[0].strip(): slice(*m.span()) for m in re.finditer(r"\S+( \S+)* *", header + 30 * " ")
    }
    gaps = []
    for line in lines[lines.index(header) + 1 :]:
        cells = {title: line[place].strip() for title, place in places.items()}
        value, other = row[cells["column"]], cells[center]
        if cells["unit"] == "differs: 1":
            gaps.append(float((value or "(missing)") != other))
            continue
        zero, fill = float(cells["zero"]), float(cells["if missing"])
        unit = sum(map(float, cells["unit"].replace("- ", "-").replace("+ ", "").split()))
        value = fill if value is None else value
        other = fill if other == "(missing)" else float(other)
        gaps.append(abs((value - zero) / unit - (other - zero) / unit))
    how, total = "".join(lines), 0.0
    for gap in gaps:
        total += gap * gap if "squares" in how else gap
    return max(gaps) if "largest" in how else math.sqrt(total) if "squares" in how else total


def _total_passes(lines, row):
    """In exact arithmetic on the printed digits."""
    text = "\n".join(lines)
    for name, *ends in re.findall(rf"(\w+) becomes .*? a = ({NUMBER}) and b = ({NUMBER})", text):
        a, b = map(float, ends)
        row = row | {name: (row[name] - a) / b * b + a}
    terms = [
        Fraction(points)
        * (Fraction(repr(row[name])) if word == "×" else (row[name] or "(missing)") == rest[1])
        for points, word, name, *rest in (line.split() for line in lines if line.startswith(" "))
    ]
    test, threshold = re.search(r"total (over|of at least) (\S+) means", text).groups()
    excess, allowance = sum(terms) - Fraction(threshold), 0
    if stated := re.search(r"it is within (\S+) of it, plus 2\^-48", text):
        allowance = Fraction(stated[1]) + sum(map(abs, terms)) / 2**48
    return excess > allowance if test == "over" else excess >= -allowance
