"""A small presence matrix with two causes and their twins, and files that hold it."""

import gzip

import numpy as np

from tests.support import set_flags

CASES, FEATURES = 130, 1200
CAUSES = [{"k3", "k500", "k900"}, {"k7", "k1100"}]
QUICK = {"grid.v": 3, "grid.p": [1, "inf"], "tree.v": 3, "points.v": 3, "sweep.folds": 0}


def genomes(seed=0, cases=CASES):
    rng = np.random.default_rng(seed)
    x = rng.random((cases, FEATURES)) < 0.05
    x[:, [3, 500, 900]], x[:, [7, 1100]] = rng.random((2, cases, 1)) < 0.3
    return x, np.where(x[:, 3] | x[:, 7], "R", "S")


def lines_of(x, separator="\t", spelling="01"):
    rows = [["kmer", *(f"g{i}" for i in range(len(x)))]]
    rows += [[f"k{j}", *(spelling[v] for v in ones)] for j, ones in enumerate(x.T.tolist())]
    return [separator.join(row) for row in rows]


def saved(path, lines, end="\n"):
    text = end.join(lines).encode()
    path.write_bytes(gzip.compress(text, 1) if path.suffix == ".gz" else text)
    return path


def label_lines(y):
    return [f"g{i}\t{label}" for i, label in reversed(list(enumerate(y)))]


def flags(matrix, labels, **more):
    keys = {"data.features_in_rows": True, "data.labels": str(labels), **QUICK, **more}
    return ["--data", matrix, *set_flags(keys)]


def vcf_lines(x, kept=None):
    """Column j is a variant at position 10 j + 10."""
    samples = "\t".join(f"g{i}" for i in range(len(x)))
    header = f"#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\t{samples}"
    records = [
        "\t".join([f"chr\t{10 * j + 10}\t.\tA\tG\t50\tPASS\t.\tGT", *(x[:, j] * 1).astype(str)])
        for j in (range(x.shape[1]) if kept is None else kept)
    ]
    return ["##fileformat=VCFv4.2", "##contig=<ID=chr,length=90000>", header, *records]


def roary_lines(x, separator=",", leading=6):
    about = ["Non-unique Gene name", "Annotation", "No. isolates", "No. sequences", "QC"]
    rows = [["Gene", *about[: leading - 1], *(f"g{i}" for i in range(len(x)))]]
    for j, ones in enumerate(x.T.tolist()):
        notes = [f"k{j}", "", "binds, or not", str(sum(ones)), str(sum(ones)), ""][:leading]
        rows.append([*notes, *(f"g{i}_{j:05}" * one for i, one in enumerate(ones))])
    return [separator.join(f'"{cell}"' for cell in row) for row in rows]
