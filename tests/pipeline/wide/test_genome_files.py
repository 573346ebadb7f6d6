"""The files that the tools of genomics write: VCF, Roary's CSV, annotations and gaps."""

import gzip
import re

import numpy as np
import pandas as pd
import pytest

from scmlearn.kernels.bits.text import parse_genotypes
from scmsweep.errors import InputError
from scmsweep.reading import (
    Packing,
    ReadOptions,
    inspect_table,
    read_batches,
    read_dataset,
    read_for_training,
    read_once,
)
from scmsweep.reading.wide.pieces import unpacked
from tests.pipeline.wide.genomes import (
    genomes,
    label_lines,
    lines_of,
    roary_lines,
    saved,
    vcf_lines,
)
from tests.support import cli

X, Y = genomes(cases=70)
X = X[:, :12]
NAMES = [f"k{j}" for j in range(12)]
HEAD = [
    "##fileformat=VCFv4.2",
    "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\tg0\tg1\tg2\tg3",
]


@pytest.fixture
def labels(tmp_path):
    return str(saved(tmp_path / "labels", label_lines(Y)))


def read(path, **options):
    return read_for_training(path, ReadOptions(**options), Packing(from_features=0))


def columns_of(dataset):
    bits = dataset.bits
    return {
        name: bits.column(name).tolist()
        for name in map(bits.columns.__getitem__, range(bits.width))
    }


def annotated(x):
    header, *rest = (line.partition(",") for line in lines_of(x, ","))
    notes = [f'{name},"binds, or not",{j + 2},{cells}' for j, (name, _, cells) in enumerate(rest)]
    return [f"Gene,Annotation,Length,{header[2]}", *notes]


@pytest.mark.parametrize(
    ("lines", "names", "said"),
    [
        (vcf_lines(X), [f"chr:{10 * j + 10}:A:G" for j in range(12)], {}),
        (vcf_lines(X), [f"chr:{10 * j + 10}:A:G" for j in range(12)], {"header": 3}),
        (roary_lines(X), NAMES, {}),
        ([line.replace('"', "") for line in roary_lines(X, ";", 3)], NAMES, {}),
        (annotated(X), NAMES, {"features_in_rows": True}),
    ],
    ids=["VCF", "VCF with data.header", "Roary", "Panaroo from a spreadsheet", "annotated"],
)
def test_each_layout_gives_its_values_packed_or_not(lines, names, said, labels, tmp_path):
    path = saved(tmp_path / "m.gz", ["\ufeff" + lines[0], *lines[1:], ""], "\r\n")
    packed = read(path, labels=labels, **said)
    assert columns_of(packed) == dict(zip(names, X.T.tolist(), strict=True))
    assert list(packed.labels) == list(Y)
    frame = read_dataset(path, ReadOptions(labels=labels, **said)).features
    assert (list(frame.columns), frame.to_numpy().tolist()) == (names, X.tolist())


@pytest.mark.parametrize("layout", [roary_lines, annotated])
@pytest.mark.parametrize("saving", ["UTF-16", "a title", "a workbook"])
def test_so_it_does_as_a_spreadsheet_saves_it(layout, saving, labels, tmp_path):
    path = saved(tmp_path / "m", ["Pan-genome", ""] * (saving == "a title") + layout(X))
    if saving == "UTF-16":
        path.write_text(path.read_text(), "utf-16")
    elif saving == "a workbook":
        pd.read_csv(path).to_excel(path := tmp_path / "m.xlsx", index=False)
    packed = read(path, labels=labels, features_in_rows=True)
    assert columns_of(packed) == dict(zip(NAMES, X.T.tolist(), strict=True))
    batch = next(
        read_batches(path, packed.schema.model_copy(update={"features": {"k3": "numeric"}}))
    )
    assert batch.features["k3"].tolist() == X[:, 3].tolist()


def test_roarys_cells_agree_with_a_literal_reading(tmp_path):
    rng, tag = np.random.default_rng(0), "ABCDEFGH_00012"
    usual = {"": 0, '""': 0, tag: 1, f'"{tag}\t{tag}"': 1}
    odd = {"t1": 1, f'"{tag},{tag}"': 1, "-": 0, '"0"': 0, " " * 12: 0, f'"NA{" " * 12}"': 0}
    cells = np.where(
        rng.random((200, 4)) < 0.8, *(rng.choice(list(each), (200, 4)) for each in (usual, odd))
    )
    lines = [",".join([f"k{j}", "", '"binds, or not"', *row]) for j, row in enumerate(cells)]
    header = "Gene,Non-unique Gene name,Annotation,g0,g1,g2,g3"
    labels = saved(tmp_path / "y", label_lines("RSRS"))
    assert columns_of(read(saved(tmp_path / "m", [header, *lines]), labels=labels)) == {
        f"k{j}": [(usual | odd)[cell] for cell in row] for j, row in enumerate(cells)
    }
    for cut in (f'k,,"a,b",{tag},,', f'k,,a,,,,"{tag}'):
        with pytest.raises(InputError, match="line 2"):
            read(saved(tmp_path / "m", [header, cut]), labels=labels)


def test_a_case_in_numpys_notation_is_no_annotation(labels, tmp_path):
    lines = [re.sub(r"\t([01])", r"\t\1.000e+00", line, count=1) for line in lines_of(X)]
    packed = read(saved(tmp_path / "m", lines), labels=labels, features_in_rows=True)
    assert columns_of(packed) == dict(zip(NAMES, X.T.tolist(), strict=True))


def test_a_line_of_totals_that_keeps_the_table_unpacked_is_named(labels, tmp_path):
    path = saved(tmp_path / "m", [*lines_of(X), "\t".join(["Total", *X.sum(axis=1).astype(str)])])
    found = read(path, labels=labels, features_in_rows=True)
    assert 'other values than 0 and 1: "Total"' in found.notices[-1]


def test_a_matrix_without_the_features_names_is_refused(labels, tmp_path):
    path = saved(tmp_path / "m", [line.partition("\t")[2] for line in lines_of(X)])
    with pytest.raises(InputError, match='its first column is the case "g0"'):
        read(path, labels=labels, features_in_rows=True)


def test_a_variant_is_named_by_its_own_place_and_allele(labels, tmp_path, monkeypatch):
    monkeypatch.setattr("scmsweep.reading.wide.vcf._VARIANTS_AT_A_TIME", 1)
    records = [
        "c 5 rs1 AT A,gT,* 9 PASS . GT:DP 1:3 2:4 3:1 0:9",
        "c 8 . CCA CCG . q10 . GT 0/1 0|0 ./. 0/.",
        "c 9 . T . . . . GT 0 0 0 0",
        "c 10 . A G . . . GT 0 1 1 0",
        "c 20 . N <DEL> . . X=1;END=90 GT 1 0 0 .",
    ]
    path = saved(tmp_path / "m", [*HEAD, *(record.replace(" ", "\t") for record in records)])
    few = saved(tmp_path / "few", label_lines("RSRS"))
    dataset = read(path, labels=few)
    assert columns_of(dataset) == {
        "c:5:AT:A": [1, 0, 0, 0],
        "c:5:A:G": [0, 1, 0, 0],
        "c:10:A:G": [1, 1, 1, 0],
        "c:20:N:<DEL>:90": [1, 0, 0, 0],
    }
    assert "1 record whose FILTER is not PASS" in dataset.notices[0]
    assert 'has 2, in 2 features: the first is "c:10:A:G" of the case "g3"' in dataset.notices[1]


def test_genotypes_agree_with_a_literal_reading():
    rng = np.random.default_rng(0)
    calls = [
        str(rng.choice(["/", "|"])).join(rng.choice([".", "0", "0", "1", "2", "11"], ploidy))
        + str(rng.choice(["", ":1,2:.", ":"]))
        for ploidy in rng.integers(1, 4, 150)
    ]
    words = np.zeros((12, 3), np.uint64)
    text = np.frombuffer("\t".join(calls).encode() + b"\n", np.uint8)
    assert parse_genotypes(text, 150, words) == 150
    listed = [re.split("[/|]", call.partition(":")[0]) for call in calls]
    expected = [[str(allele or ".") in own for own in listed] for allele in range(12)]
    assert unpacked(words, 150).tolist() == expected


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ([*HEAD, "c 5 . A G . . . GT 0 1 0"], "line 3: 3 genotypes follow FORMAT"),
        ([*HEAD, "c 5 . A G . . . GT 0 1 0 1 1"], "line 3: 5 genotypes follow FORMAT"),
        ([*HEAD, "c 5 . A G . . . GT 0 2 0 1"], '"2", of the sample "g1", is no genotype'),
        ([*HEAD, "c 5 . A G . . . GT 0 1 0 0.5"], '"0.5", of the sample "g3"'),
        ([*HEAD, "c 5 . A G . . . DP 0 1 0 1"], "line 3: a record needs a position, and genotypes"),
        ([HEAD[0], "#CHROM POS ID REF ALT QUAL FILTER INFO"], "names its samples"),
        (["BCF\x02\x02"], "bcftools view"),
    ],
)
def test_a_faulty_vcf_is_refused_with_its_place(lines, cause, labels, tmp_path):
    path = saved(tmp_path / "m", [line.replace(" ", "\t") for line in lines])
    with pytest.raises(InputError, match=cause):
        read(path, labels=labels)


def test_the_list_of_pyseer_is_refused_by_name(labels, tmp_path):
    (path := tmp_path / "kmers.gz").write_bytes(gzip.compress(b"ACGTACGTAC | g1:1 g4:1\n" * 3))
    with pytest.raises(InputError, match="as pyseer takes it"):
        read(path, labels=labels, features_in_rows=True)


@pytest.mark.parametrize("cell", ["NA", "", "."])
def test_a_missing_value_stays_packed_as_absent_and_is_named(cell, labels, tmp_path):
    lines = lines_of(X)
    lines[4] = "\t".join(["k3", *["1"] * 5, cell, *["1"] * 64])
    path = saved(tmp_path / "m", lines)
    dataset = read(path, labels=labels, features_in_rows=True)
    assert dataset.bits.column("k3").tolist() == [1] * 5 + [0] + [1] * 64
    assert 'the first is "k3" of the case "g5"' in dataset.notices[0]
    released = ReadOptions(labels=labels, features_in_rows=True).as_of(2)
    assert np.isnan(read_for_training(path, released, Packing(from_features=0)).features["k3"][5])


def test_so_it_does_in_a_file_that_only_the_ordinary_reader_takes(labels, tmp_path):
    lines = lines_of(X)
    lines[4] = "\t".join(["k3", *["1"] * 5, "NA", *["1"] * 64])
    (path := tmp_path / "m").write_text("\n".join(lines), "utf-16")
    dataset = read(path, labels=labels, features_in_rows=True)
    assert dataset.bits.column("k3").tolist() == [1] * 5 + [0] + [1] * 64
    assert 'the first is "k3" of case number 6' in dataset.notices[-1]


@pytest.mark.parametrize(("label", "place"), [("y", 5), ("last", 13), (6, 5)])
def test_a_missing_label_among_0s_and_1s_is_not_absent(label, place, tmp_path):
    lines = lines_of(X)
    lines.insert(place, "\t".join(["y", "NA", *"011" * 23]))
    dataset = read(saved(tmp_path / "m", lines), label=label, features_in_rows=True)
    assert (dataset.classes, dataset.bits.width) == ({"0": 23, "1": 46}, 12)
    assert "absent" not in " ".join(dataset.notices)


@pytest.mark.parametrize("packed", [True, False])
def test_groups_come_from_the_file_of_labels(packed, tmp_path):
    rows = [f"g{i},ST{i // 7},{label}" for i, label in enumerate(Y)]
    labels = saved(tmp_path / "y.csv", ["genome,ST,drug", *reversed(rows)])
    options = ReadOptions(labels=labels, features_in_rows=True, group="st")
    dataset = read_for_training(saved(tmp_path / "m", lines_of(X)), options, Packing(packed))
    assert (dataset.groups.tolist(), list(dataset.labels)) == ([i // 7 for i in range(70)], list(Y))
    assert (dataset.schema.packed_columns or len(dataset.schema.features)) == 12


def test_a_matrix_read_the_wrong_way_round_names_the_setting(labels, tmp_path):
    with pytest.raises(InputError, match=r"name its columns.*data\.features_in_rows=true"):
        read(saved(tmp_path / "m", lines_of(X)), labels=labels)


def test_a_matrix_is_read_once_for_several_labels(tmp_path):
    drugs = ["\t".join(["a", *Y]), "\t".join(["b", "", *Y[:0:-1]])]
    path = saved(tmp_path / "m", [*lines_of(X), *drugs])
    source = read_once(path, ReadOptions(features_in_rows=True, label="a", drop=["b"]))
    path.unlink()
    a, b = (read(source, features_in_rows=True, label=label) for label in "ab")
    assert (list(a.labels), list(b.labels)) == (list(Y), list(Y[:0:-1]))
    assert (a.bits.width, np.shares_memory(a.bits.words, b.bits.words)) == (12, True)


@pytest.mark.parametrize("width", [300, 1200])
def test_inspect_is_short_on_a_pan_genome_and_warns_only_as_a_run_would(width, labels, tmp_path):
    x = genomes(cases=70)[0][:, :width]
    x[:, :10], x[:, 20] = True, Y == "R"  # core genes come first, and one gene is the cause
    path = saved(tmp_path / "genes.csv", roary_lines(x))
    assert inspect_table(path, ReadOptions(labels=labels)).warnings == []
    shown = cli("inspect", path, "--set", f"data.labels={labels}").output.splitlines()
    assert f"70 rows, {width:,} features" in shown[0]
    assert shown[3].startswith("note: A filled cell is read as present")
    assert (len(shown), shown[-1]) == (18, f"… and {width - 10:,} more features of 0s and 1s.")
