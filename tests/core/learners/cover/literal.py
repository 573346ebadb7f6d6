"""The Set Covering Machines written straight from their definitions, with sets and loops."""

import math
from dataclasses import dataclass, field

from scmlearn.data.rows import category_code


def distance(a, b, categorical, metric):
    total = 0.0
    for left, right, is_text in zip(a, b, categorical, strict=True):
        gap = float(left != right) if is_text else abs(left - right)
        if metric == "linf":
            total = max(total, gap)
        else:
            total += gap * gap if metric == "l2" else gap
    return math.sqrt(total) if metric == "l2" else total


def zeta(a):
    return 6 / (math.pi**2 * (a + 1) ** 2)


def dyadic_points(most_bits):
    return [(bits, n) for bits in range(most_bits + 1) for n in range(1, 2 ** (bits + 1), 2)]


@dataclass
class Rule:
    covers: set
    columns: dict  # as the table names it
    rows: set = field(default_factory=set)  # that it adds to the compression set


class Machine:
    def __init__(self, sample, cell):
        self.sample, self.cell, self.m = sample, cell, sample.m
        self.x, self.y, self.ids = sample.x.tolist(), sample.y.tolist(), sample.ids.tolist()
        self.categorical = sample.preprocessing.categorical.tolist()
        self.negative = [label == (cell["kind"] == "disjunction") for label in self.y]
        self.rules, self.covered, self.kept = [], set(), set()

    def distances(self, center):
        metric = self.cell["metric"]
        return [distance(self.x[center], row, self.categorical, metric) for row in self.x]

    def step(self):
        """Add the best rule, if there is one, and return it."""
        ranked = []
        for rule, first_tie, later_ties in self.candidates():
            new = [row for row in rule.covers - self.covered if row < self.m]
            q = sum(self.negative[row] for row in new)
            r = len(new) - q
            if q >= 1 and not (r and self.cell["p"] == math.inf):
                utility = q - self.cell["p"] * r if r else q
                ranked.append(((-utility, first_tie, r, *later_ties), rule))
        if not ranked:
            return None
        rule = min(ranked, key=lambda pair: pair[0])[1]
        self.rules.append(rule)
        self.covered |= rule.covers
        self.kept |= rule.rows
        return rule

    def counts(self):
        wrong = {row for row in range(len(self.x)) if (row in self.covered) != self.negative[row]}
        outside = {row for row in wrong - self.kept if row < self.m}
        counts = {
            "size": len(self.rules),
            "d": len(self.kept),
            "k": len(outside),
            "d_positives": sum(self.y[row] for row in self.kept),
            "k_positives": sum(self.y[row] for row in outside),
        }
        for number, part in enumerate(["train", "valid", "test"]):
            if number in self.sample.part:
                labels = [self.y[row] for row in wrong if self.sample.part[row] == number]
                counts[f"{part}_errors"] = len(labels)
                counts[f"{part}_false_negatives"] = labels.count(True)
                counts[f"{part}_false_positives"] = labels.count(False)
        return counts

    def unused_centers(self):
        used = {rule.columns["center"] for rule in self.rules}
        return [row for row in self.centers if self.ids[row] not in used]

    def compression_prior(self):
        return zeta(len(self.kept)) / math.comb(self.m, len(self.kept))


class Scm2(Machine):
    def candidates(self):
        for center in self.unused_centers():
            distances = self.distances(center)
            for bits, n in dyadic_points(self.cell["l_star"]):
                radius = self.cell["R"] * n / 2 ** (bits + 1)
                covers = {
                    row for row, d in enumerate(distances) if (d <= radius) == self.negative[center]
                }
                named = {"center": self.ids[center], "bits": bits, "numerator": n}
                yield Rule(covers, named, {center}), bits, (center, radius)

    def prior(self):
        bits = [rule.columns["bits"] for rule in self.rules]
        return self.compression_prior() * math.prod(zeta(b) / 2**b for b in bits)


class Scm1(Machine):
    def candidates(self):
        positives = [r for r in range(self.m) if not self.negative[r] and r not in self.covered]
        for center in self.unused_centers():
            if not self.negative[center] and center not in positives:
                continue
            distances = self.distances(center)
            for border in positives:
                radius = distances[border]
                covers = {
                    row
                    for row, d in enumerate(distances)
                    if (d < radius if self.negative[center] else d > radius)
                }
                if all(self.negative[row] for row in covers & self.kept):
                    named = {"center": self.ids[center], "border": self.ids[border]}
                    rows = {center, border}
                    yield Rule(covers, named, rows), len(rows - self.kept), (center, border)

    def prior(self):
        borders = len(self.kept) - len(self.rules)
        positives = sum(not self.negative[row] for row in self.kept)
        return self.compression_prior() * zeta(borders) / math.comb(positives, borders)


class Stumps(Machine):
    def candidates(self):
        rows = set(range(len(self.x)))
        for j, feature in enumerate(self.sample.preprocessing.features):
            named = {"column": feature.name, "category": None, "bits": None, "numerator": None}
            if feature.type == "categorical":
                for category in feature.categories:
                    equal = {row for row in rows if self.x[row][j] == category_code(category)}
                    for test, covers in (("is", equal), ("is not", rows - equal)):
                        columns = named | {"comparison": test, "category": category}
                        yield Rule(covers, columns), 0, (j, category, test != "is")
                continue
            for bits, n in dyadic_points(self.cell["l_star"]):
                cut = n / 2 ** (bits + 1)
                below = {row for row in rows if self.x[row][j] <= cut}
                for test, covers in (("<=", below), (">", rows - below)):
                    columns = named | {"comparison": test, "bits": bits, "numerator": n}
                    yield Rule(covers, columns), bits, (j, cut, test != "<=")

    def prior(self):
        features = {feature.name: feature for feature in self.sample.preprocessing.features}
        prior = zeta(len(self.rules)) * math.factorial(len(self.rules))
        for rule in self.rules:
            bits, feature = rule.columns["bits"], features[rule.columns["column"]]
            prior /= 2 * len(features)
            prior *= 1 / len(feature.categories) if bits is None else zeta(bits) / 2**bits
        return prior
