"""Each figure against another implementation, and each interval against the truth."""

from collections import Counter

import numpy as np
import pytest
from scipy.special import expit
from sklearn.metrics import brier_score_loss, roc_auc_score

from scmlearn.claims.claim import Answers
from scmlearn.measures.intervals import loss_interval
from scmsweep.models.validation.metrics import differences, metrics_of
from tests.core.measures import by_hand
from tests.pipeline.validation.sources import admissions

NEW = admissions(600, 1)
ILL = (NEW.outcome == "yes").to_numpy()


def ends(estimate):
    return pytest.approx((estimate["value"], estimate["low"], estimate["high"]), abs=1e-6)


def hits(ill, said):
    return {
        "sensitivity": said[ill],
        "specificity": ~said[~ill],
        "ppv": ill[said],
        "npv": ~ill[~said],
        "flagged": said,
        "error": said != ill,
    }


def expected_metrics(model, frame):
    ill, risks = (frame.outcome == "yes").to_numpy(), model.predict_proba(frame)
    rates = hits(ill, model.predict(frame) == "yes")
    return {name: by_hand.rate(each) for name, each in rates.items()} | {
        "auc": by_hand.auc(ill, model.decision_function(frame)),
        "brier": by_hand.mean_loss((risks - ill) ** 2),
        "calibration_slope": by_hand.slope(ill, risks),
        "observed_over_expected": tuple(np.divide(by_hand.rate(ill), risks.mean())),
    }


@pytest.mark.filterwarnings("ignore:.*has shifted far")
def test_every_figure_in_all_and_by_slice(risk, command):
    found = command("evaluate", NEW, "--slice", "ward", "--json")
    parts = [(found, NEW), *((each, NEW[NEW.ward == each["value"]]) for each in found["slices"])]
    assert [len(frame) for _, frame in parts] == [600, *NEW.ward.value_counts().sort_index()]
    for own, frame in parts:
        assert own["rows"] == len(frame)
        assert expected_metrics(risk, frame) == {n: ends(e) for n, e in own["metrics"].items()}
    values = {name: each["value"] for name, each in found["metrics"].items()}
    assert values["auc"] == pytest.approx(roc_auc_score(ILL, risk.decision_function(NEW)))
    assert values["brier"] == pytest.approx(brier_score_loss(ILL, risk.predict_proba(NEW)))
    flagged = np.array([each["metrics"]["flagged"]["value"] for each in found["slices"]])
    assert [each["flagged_ratio"] for each in found["slices"]] == list(flagged / flagged.max())


def test_each_tier_beside_its_promise(risk, command):
    tiers = np.array([row["tier"] for row in command("predict", NEW, "--tier", "--json")])
    found = risk.evaluate(NEW).tiers
    assert [each["tier"] for each in found] == sorted(set(tiers))
    claim = next(each for each in risk._predictor.file.claims if each.kind == "tiers")
    for each, promised in zip(found, claim.tiers, strict=True):
        own = tiers == each["tier"]
        assert by_hand.rate(ILL[own]) == ends(each["risk"])
        assert each["expected"] == pytest.approx(risk.predict_proba(NEW)[own].mean())
        assert each["promised"] == [promised.low, promised.high]


def test_paired_differences_from_another_model(risk, goal, goal_file, command):
    found = command("evaluate", NEW, "--against", goal_file, "--json")["differences"]
    scores = (model.decision_function(NEW) for model in (risk, goal))
    assert by_hand.auc_difference(ILL, *scores) == ends(found.pop("auc"))
    ours, theirs = (model.predict(NEW) == "yes" for model in (risk, goal))
    assert set(found) == set(hits(ILL, ours))
    for name, own in found.items():

        def gap(rows, name=name):
            first, second = (hits(ILL[rows], said[rows])[name] for said in (ours, theirs))
            return first.mean() - second.mean()

        value, *interval = by_hand.jackknifed(gap, len(ILL))
        assert own["value"] == pytest.approx(value)
        assert [own["low"], own["high"]] == pytest.approx(interval, abs=0.012)
    # Bonett and Price's interval, as they write it.
    n, gained, lost = ILL.sum() + 2, (ILL & ours & ~theirs).sum(), (ILL & theirs & ~ours).sum()
    p, q = (gained + 1) / n, (lost + 1) / n
    half = by_hand.Z * ((p + q - (p - q) ** 2) / n) ** 0.5
    assert found["sensitivity"]["high"] == pytest.approx(p - q + half)


def test_paired_differences_from_a_column(risk):
    gappy = NEW.assign(old=NEW.marker.where(NEW.index >= 50), young=-NEW.age, flag=NEW.age // 60)
    scores = risk.decision_function(NEW)
    with pytest.warns(UserWarning, match="missing in 50 rows"):
        found = risk.evaluate(gappy, against_column="old")
    expected = by_hand.auc_difference(ILL[50:], scores[50:], NEW.marker.to_numpy()[50:])
    assert {"auc": expected} == {name: ends(each) for name, each in found.differences.items()}
    with pytest.warns(UserWarning, match='--against-column="-young"'):
        risk.evaluate(gappy, against_column="young")
    turned = risk.evaluate(gappy, against_column="-young").differences
    assert turned == risk.evaluate(gappy, against_column="age").differences
    decided = risk.evaluate(gappy, against_column="flag").against["metrics"]
    assert by_hand.rate(NEW.age[ILL] >= 60) == ends(decided["sensitivity"])


@pytest.mark.parametrize("words", [("No", "Yes"), ("n", "Y"), ("FALSE", "TRUE"), (False, True)])
@pytest.mark.filterwarnings("ignore:.*missing in 1 row")
def test_a_column_of_yes_and_no_is_compared_as_decisions(risk, words):
    old = (NEW.age >= 60).astype(int).where(NEW.index > 0)
    said = old.map(dict(enumerate(words)))
    table = NEW.assign(old=old, said=said, young=1 - old)
    expected = risk.evaluate(table, against_column="old").differences
    assert "sensitivity" in expected
    for column in ("said", "-young"):
        assert risk.evaluate(table, against_column=column).differences == expected


def test_a_column_of_other_words_is_told_what_would_do(command):
    refused = command("evaluate", NEW, "--against-column", "ward")
    assert (refused.exit_code, "yes and no" in refused.stderr) == (2, True)
    stray = NEW.assign(old=["pending", *NEW.age[1:]])
    assert '"pending"' in command("evaluate", stray, "--against-column", "old").stderr
    flags = "--against-column", "old", "--set", 'data.missing=["pending"]', "--json"
    assert command("evaluate", stray, *flags)["against"]["rows"] == len(NEW) - 1


def two_models(rng, rows):
    """Neither is calibrated. Their scores have ties."""
    x, z = rng.normal(size=(2, rows))
    labels = (rng.random(rows) < expit(1.2 * x + 0.6 * z - 1.5)).astype(int)
    scores = (1.6 * x + 0.5 * z - 1.2).round(1), (0.7 * x - 1.6).round(1)
    return [Answers(labels, (s > -1.3).astype(int), s, expit(s)) for s in scores]


def test_paired_differences_in_calibration_agree_with_the_jackknife():
    ours, theirs = two_models(np.random.default_rng(0), 250)
    figures = {
        "brier": brier_by_hand,
        "observed_over_expected": lambda labels, risks: labels.sum() / risks.sum(),
        "calibration_slope": lambda labels, risks: by_hand.slope(labels, risks)[0],
    }
    for name, figure in figures.items():

        def gap(rows, figure=figure):
            return np.subtract(*(figure(a.labels[rows], a.risks[rows]) for a in (ours, theirs)))

        (value, low, high), own = by_hand.jackknifed(gap, 250), differences(ours, theirs)[name]
        assert own.value == pytest.approx(value, abs=1e-6)
        assert own.high - own.low == pytest.approx(high - low, rel=0.08)


def brier_by_hand(labels, risks):
    return np.mean((risks - labels) ** 2)


@pytest.mark.parametrize("rows", [40, 300])
def test_intervals_cover_the_truth(rows):
    def figures(pair):
        return metrics_of(pair[0]) | {f"{n} less": e for n, e in differences(*pair).items()}

    rng, given, covered = np.random.default_rng(rows), Counter(), Counter()
    truth = figures(two_models(rng, 500_000))
    for _ in range(400):
        for name, each in figures(two_models(rng, rows)).items():
            if each.low is not None:
                given[name] += 1
                covered[name] += each.low <= truth[name].value <= each.high
    coverage = {name: covered[name] / count for name, count in given.items() if count > 300}
    assert len(coverage) == (20 if rows == 300 else 16)
    assert min(coverage.values()) > 0.92, coverage  # 95%, less three standard errors
    assert rows == 40 or max(coverage.values()) < 0.995, coverage


@pytest.mark.parametrize("rows", [30, 1000])
def test_the_interval_of_a_mean_cost_covers_rare_and_dear_errors(rows):
    losses, chances = np.array([0, 1, 20.0]), [0.79, 0.2, 0.01]
    samples = np.random.default_rng(0).multinomial(rows, chances, 1000)
    low, high = np.array([loss_interval(losses, met, 20, 0.025) for met in samples]).T
    assert max(np.mean(low > 0.4), np.mean(high < 0.4)) < 0.04
