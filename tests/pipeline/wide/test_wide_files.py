"""Reading files that have a feature of 0s and 1s on each line."""

import numpy as np
import pytest

from scmsweep.errors import InputError
from scmsweep.reading import Packing, ReadOptions, read_for_training
from scmsweep.reading.wide.gathering import gathered_from
from tests.pipeline.wide.genomes import genomes, label_lines, lines_of, saved
from tests.support import cli

X, Y = genomes(cases=70)
X = X[:, :150]
LABEL = "\t".join(["drug", *Y])


@pytest.fixture(autouse=True)
def small_limits(monkeypatch):
    """So that lines straddle the blocks, and the ordinary reader cannot step in."""
    monkeypatch.setattr("scmsweep.reading.formats.compression._BLOCK_BYTES", 1000)
    monkeypatch.setattr("scmsweep.reading.limits.MAX_COLUMNS", 100)


def read(path, **options):
    options = ReadOptions(features_in_rows=True, **options)
    return read_for_training(path, options, Packing(from_features=0))


def quoted(line):
    name, _, cells = line.partition("\t")
    return f'"{name}"\t{cells}'


LINES = [*lines_of(X), LABEL]
FORMS = {
    "plain": (LINES, "\n"),
    "Windows": (["\ufeff" + LINES[0], *LINES[1:], "", ""], "\r\n"),
    "commas and floats": ([*lines_of(X, ",", ("0.0", "1.0")), LABEL.replace("\t", ",")], "\n"),
    "R": ([LINES[0][5:], *map(quoted, lines_of(X, "\t", ("FALSE", "TRUE"))[1:]), LABEL], "\n"),
    "trailing separators and blank lines": (LINES[:1] + [f"{n}\t\n" for n in LINES[1:]], "\n"),
    "padded": ([line.replace("\t", " ; ") for line in LINES], "\n"),
    "label first": ([LINES[0], LABEL, *LINES[1:-1]], "\n"),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_bits(form, tmp_path):
    dataset = read(saved(tmp_path / "m.gz", *FORMS[form]), label="Drug")
    assert np.array_equal(dataset.bits.only([f"k{j}" for j in range(150)]).values, X)
    assert (dataset.bits.width, list(dataset.labels)) == (150, list(Y))


@pytest.mark.parametrize("label", ["k3", 5])
def test_label_and_dropped_lines_of_0s_and_1s_are_no_features(label, tmp_path):
    lines = [line.replace("k9\t", "gène\t") for line in LINES]
    dataset = read(saved(tmp_path / "m", lines), label=label, drop=["k0", "last"])
    kept = [j for j in range(150) if j not in (0, 3)]
    names = [dataset.bits.columns[j] for j in range(dataset.bits.width)]
    assert names == [f"k{j}" if j != 9 else "gène" for j in kept]
    assert np.array_equal(dataset.bits.only(names).values, X[:, kept])
    assert (dataset.schema.label, list(dataset.labels == "1")) == ("k3", list(X[:, 3]))


def test_cases_are_matched_by_name_and_those_that_a_file_lacks_are_named(tmp_path):
    labels = saved(tmp_path / "labels", [*label_lines(Y)[:-1], "other\tR"])
    dataset = read(saved(tmp_path / "m", LINES[:-1]), labels=labels)
    assert np.array_equal(dataset.bits.column("k3"), X[1:, 3])
    assert list(dataset.labels) == list(Y[1:])
    assert all(name in " ".join(dataset.notices) for name in ('"g0"', '"other"'))


@pytest.mark.parametrize(
    ("number", "line", "cause"),
    [
        (120, LINES[120][:-1] + "2", 'line 121: "k119" is "2" for the case "g69"'),
        (120, LINES[120][:-2], "line 121: 69 values follow the name, and the header has 70"),
        (120, LINES[120] + "\t1", "line 121: 71 values"),
        (120, LINES[5], "two features are called 'k4'"),
        (120, LINES[120][4:], "line 121: the feature has no name"),
        (120, "\0" + LINES[120], "line 121: a NUL byte"),
        (0, LINES[0].replace("g1\t", "g2\t"), 'repeats "g2"'),
        (-1, "", 'names "drug", and no line has that name'),
        (120, LABEL, "2 lines have that name"),
    ],
)
def test_a_fault_in_a_large_file_is_refused_with_its_place(number, line, cause, tmp_path):
    lines = list(LINES)
    lines[number] = line
    with pytest.raises(InputError, match=cause):
        read(saved(tmp_path / "m", lines), label="drug")


def test_a_small_file_with_other_values_goes_to_the_ordinary_reader(tmp_path):
    path = saved(tmp_path / "m", [*LINES[:5], LINES[5][:-1] + "7", LABEL])
    assert gathered_from(path, ReadOptions(features_in_rows=True, label="drug")) is None


def test_a_cut_archive_and_too_many_features_are_refused(tmp_path, monkeypatch):
    path = saved(tmp_path / "m.gz", LINES)
    (tmp_path / "cut.gz").write_bytes(path.read_bytes()[:-100])
    with pytest.raises(InputError, match="cut short"):
        read(tmp_path / "cut.gz", label="drug")
    monkeypatch.setattr("scmsweep.reading.wide.sizes.MAX_FEATURES", 20)
    with pytest.raises(InputError, match=r"of 2\d or more features.* 20 features"):
        read(path, label="drug")


def test_inspect_counts_every_feature_and_lists_a_few(tmp_path):
    path = saved(tmp_path / "m", lines_of(genomes(cases=70)[0]))
    shown = cli("inspect", path, "--set", "data.features_in_rows=true").stdout
    assert "70 rows, 1,200 features" in shown
    assert len(shown.splitlines()) < 20
