"""Models of genomes: their goals and lineages, and the new files that they meet."""

import json
import re
from types import SimpleNamespace

import numpy as np
import pytest

import scmsweep
from scmsweep.reading.wide.sequences import other_strand
from tests.pipeline.wide.genomes import (
    QUICK,
    genomes,
    label_lines,
    lines_of,
    roary_lines,
    saved,
    vcf_lines,
)
from tests.support import cli

X, Y = genomes(cases=300)
NEW, NEW_Y = genomes(1, cases=30)
KMERS = ["".join(row) for row in np.random.default_rng(0).choice(list("ACGT"), (1200, 21))]


def kmer_lines(x, spell=str):
    header, *rest = lines_of(x)
    return [
        header,
        *(spell(k) + line[line.index("\t") :] for k, line in zip(KMERS, rest, strict=False)),
    ]


def sweep(folder, lines, labels, settings, **arguments):
    table, labels = saved(folder / "table", lines), saved(folder / "labels", labels)
    settings = QUICK | {"data.labels": str(labels), "sweep.halves": 1, "points.v": 4} | settings
    run = scmsweep.run(
        data=table, settings=settings, out=folder / "run", cpus=1, quiet=True, **arguments
    )
    selection = run.select("goal" if "goal.min_sensitivity" in settings else "certificate")
    selection.model.save(model := folder / "model.json")
    return SimpleNamespace(table=table, labels=labels, run=run, selection=selection, model=model)


def phenotypes(y):
    """Every third resistant genome is intermediate, and lineages have two genomes each."""
    grades = ["I" if label == "R" and i % 3 == 0 else label for i, label in enumerate(y)]
    return ["genome,ST,amp,cip", *(f"g{i},ST{i // 2},{g},S" for i, g in enumerate(grades))]


@pytest.fixture(scope="module")
def swept(tmp_path_factory):
    settings = {"data.features_in_rows": True, "data.group": "ST", "goal.min_sensitivity": 0.8}
    folder = tmp_path_factory.mktemp("genomes")
    return sweep(folder, kmer_lines(X), phenotypes(Y), settings, label="amp", positive=["R", "I"])


def said(model, path, *flags):
    result = cli("predict", model, path, *flags)
    return [line[0] for line in result.stdout.splitlines()[1:]], result


def test_a_goal_on_packed_columns_gives_a_useful_model_that_verifies(swept):
    best = swept.selection.best
    assert (best["learner"], best["size"], best["m"] + best["valid_rows"]) == ("points", 2, 150)
    assert (best["valid_errors"], best["goal_bound"] < 0.25) == (0, True)
    assert sorted(each["count"] for each in swept.selection.model.equivalent) == [1, 2]
    assert cli("verify", swept.model, swept.table, "--labels", swept.labels).exit_code == 0


def test_a_goal_that_no_useful_model_meets_names_a_sensitivity_that_can_be_promised(tmp_path):
    y = np.where(np.arange(len(Y)) % 4, Y, "R")  # a fifth of the resistant have neither cause

    def shown(name, sensitivity):
        (tmp_path / name).mkdir()
        settings = {"data.features_in_rows": True, "goal.min_sensitivity": sensitivity}
        found = sweep(tmp_path / name, lines_of(X[:, :50]), label_lines(y), settings, positive="R")
        return found.selection.best, cli("select", found.run.path, "--by", "goal").stdout

    best, words = shown("high", 0.9)
    assert best["goal_bound"] > 0.8
    best, words = shown("lower", float(re.search(r"try --min-sensitivity (0\.\d+)", words)[1]))
    assert best["goal_bound"] < 0.2
    assert "could be promised" not in words


def test_new_genomes_are_evaluated_with_pooled_labels_and_lineages(swept, tmp_path):
    new, labels = saved(tmp_path / "m", kmer_lines(NEW)), saved(tmp_path / "y", phenotypes(NEW_Y))
    found = json.loads(cli("evaluate", swept.model, new, "--labels", labels, "--json").stdout)
    assert (found["all_rows"]["rows"], found["all_rows"]["errors"], found["rows"]) == (30, 0, 15)
    kept = cli("predict", swept.model, new, "--keep", "ST", "--set", f"data.labels={labels}").stdout
    assert kept.splitlines()[1:] == [
        f"ST{i // 2},{'R or I' if label == 'R' else 'S'}" for i, label in enumerate(NEW_Y)
    ]


@pytest.mark.parametrize("spell", [other_strand, lambda k: min(k, other_strand(k)), str.lower])
def test_a_k_mer_is_found_on_either_strand(swept, spell, tmp_path):
    labels, result = said(swept.model, saved(tmp_path / "m", kmer_lines(NEW, spell)))
    assert labels == list(NEW_Y)
    assert "--keep case" in result.stderr


def test_so_it_is_in_a_table_of_test_rows(tmp_path):
    x, new = X[:60, :50], NEW[:, :50]
    test = saved(tmp_path / "new", [*kmer_lines(new, other_strand), "\t".join(["y", *NEW_Y])])
    train = saved(tmp_path / "m", [*kmer_lines(x), "\t".join(["y", *Y[:60]])])
    settings = QUICK | {"data.features_in_rows": True, "sweep.halves": 0}
    arguments = {"label": "y", "learners": ["stumps"], "cpus": 1, "quiet": True}
    run = scmsweep.run(data=train, test=test, settings=settings, out=tmp_path / "run", **arguments)
    assert run.select().best["test_errors"] == 0


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (phenotypes(Y), "its values are not 0s and 1s"),
        (["genome,amp", "g0,1", "g1,0"], "as a file of labels has"),
        (lines_of(NEW), 'names such as "k0"'),
        (vcf_lines(NEW[:, :3]), 'names such as "chr:10:A:G"'),
        (kmer_lines(NEW, lambda k: k[:19]), "its k-mers have 19 letters, and not 21"),
    ],
)
def test_a_file_of_another_kind_is_refused(swept, lines, cause, tmp_path):
    labels, result = said(swept.model, saved(tmp_path / "m", lines))
    assert (labels, result.exit_code) == ([], 2)
    assert cause in result.stderr


def test_a_genome_that_lacks_all_the_k_mers_of_a_model_gets_its_label(swept, tmp_path):
    lines = ["kmer\tnew", *(f"{kmer}\t1" for kmer in KMERS[10:90])]
    assert said(swept.model, saved(tmp_path / "m", lines))[0] == ["S"]


def test_equivalents_are_saved_as_fasta_if_the_name_asks(swept, tmp_path):
    path = tmp_path / "alike.fasta"
    assert swept.selection.save_equivalents(path) == 3
    lines = path.read_text().splitlines()
    assert sorted(lines[1::2]) == sorted(KMERS[j] for j in (3, 500, 900, 7, 1100))
    assert lines[:4:2] == [">column1 in the model", ">column1_1 same as column1"]


def test_variants_are_matched_by_place_and_allele(tmp_path):
    found = sweep(tmp_path, vcf_lines(X[:80, :12]), label_lines(Y[:80]), {})
    assert cli("verify", found.model, found.table, "--labels", found.labels).exit_code == 0
    fewer = saved(tmp_path / "new.vcf", vcf_lines(NEW, [2, 3, 7, 40]))
    assert said(found.model, fewer)[0] == list(NEW_Y)
    assert said(found.model, saved(tmp_path / "none.vcf", vcf_lines(NEW[:1], [])))[0] == ["S"]
    other = [line.replace("chr", "NC_1") for line in vcf_lines(NEW, [3, 7])]
    assert "its reference is another" in said(found.model, saved(tmp_path / "o", other))[1].stderr
    with pytest.raises(scmsweep.InputError, match="no sequence of DNA"):
        found.selection.save_equivalents(tmp_path / "alike.fa")


@pytest.mark.parametrize("packed", [True, False])
def test_a_model_of_genes_reads_each_layout_of_them(packed, tmp_path):
    settings = {"data.packed": packed}
    found = sweep(
        tmp_path, roary_lines(X[:80, :12]), label_lines(Y[:80]), settings, learners=["tree"]
    )
    header, *rest = lines_of(NEW[:, :12], ",")
    annotated = [
        header.replace(",", ",Annotation,", 1),
        *(n.replace(",", ",a pump,", 1) for n in rest),
    ]
    for lines in (roary_lines(NEW[:, :12]), annotated):
        assert said(found.model, saved(tmp_path / "new", lines))[0] == list(NEW_Y)
