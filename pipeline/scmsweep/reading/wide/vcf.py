"""A VCF file. Each alternative allele is a feature, which a sample has if its genotype lists it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from scmlearn.basics.wording import counted
from scmlearn.data.bits import Bits, words_for
from scmlearn.packing import listed_names
from scmsweep.reading.formats.compression import Content
from scmsweep.reading.wide.lines import FeatureLines, numbered_lines
from scmsweep.reading.wide.pieces import BitLines, TextLine, Unreadable
from scmsweep.text import phrases

SIGNATURE = re.compile(rb"\s*(?:##fileformat=VCF|(?:##.*\n)*#CHROM\tPOS\t)")
VARIANT = re.compile(r"(?P<contig>.+):[0-9]+:[ACGTN]+:.+")
_FIXED = 9  # columns before the samples
_NO_VARIANT = {".", "*", "<*>", "<NON_REF>"}
_BASES = re.compile("[ACGTN]+")
_CONTIG = re.compile(r"##contig=<(?:.*,)?ID=([^,>]+)")
_END = re.compile(r"(?:^|;)END=([0-9]+)")
_VARIANTS_AT_A_TIME = 1000


@dataclass(frozen=True)
class _Record:
    number: int
    contig: str
    position: int
    failed: bool  # one of the file's filters
    variants: dict[int, tuple[str, int]]  # by allele: its name, and the position in that name
    words: Bits  # [0 for the missing calls, or else the allele; word]


@dataclass
class _Batch:
    """Records that overlap can spell one variant twice. A sample has it if either says so."""

    places: dict[str, int] = field(default_factory=dict)
    numbers: list[int] = field(default_factory=list)
    words: list[Bits] = field(default_factory=list)
    missing: list[Bits] = field(default_factory=list)
    reach: tuple[str, int] = ("", 0)  # the last contig, and the furthest position on it

    def add(self, record: _Record) -> None:
        for allele, (name, position) in record.variants.items():
            place = self.places.setdefault(name, len(self.places))
            if place == len(self.numbers):
                self.numbers.append(record.number)
                self.words.append(record.words[allele])
                self.missing.append(record.words[0])
            else:
                self.words[place] = self.words[place] | record.words[allele]
            before = self.reach[1] if self.reach[0] == record.contig else 0
            self.reach = record.contig, max(before, position)

    def ends_before(self, record: _Record) -> bool:
        clear = record.contig != self.reach[0] or record.position > self.reach[1]
        return clear and len(self.places) >= _VARIANTS_AT_A_TIME

    def lines(self) -> BitLines:
        words = np.array(self.words)
        missing = np.array(self.missing) & ~words
        return BitLines(np.array(self.numbers), listed_names(self.places), words, missing)


@dataclass(frozen=True)
class VariantLines(FeatureLines):
    form = "VCF"
    holds_only_bits = True
    contigs: Sequence[str]  # those that the header declares

    @classmethod
    def of(cls, content: Content) -> Self:
        contigs = []
        for _, line in numbered_lines(content):
            text = line.decode("utf-8-sig", "replace").strip()
            if not text.startswith("##"):
                break
            contigs += _CONTIG.findall(text)
        header = [cell.strip() for cell in text.split("\t")]
        if header[0] != "#CHROM" or len(header) <= _FIXED or header[_FIXED - 1] != "FORMAT":
            raise Unreadable(
                f"{content.name}: this VCF file has no line #CHROM … FORMAT that names its samples "
                "between tabs. Give one with each sample's genotypes."
            )
        return cls(content, "\t", "variant", header[_FIXED:], header[1:_FIXED], [], contigs)

    def __iter__(self) -> Iterator[BitLines | TextLine]:
        batch, failed = _Batch(), 0
        lines = numbered_lines(self.content)
        next(line for _, line in lines if b"#CHROM\t" in line[:12])
        for number, line in lines:
            record = self._record(line, number)
            if batch.ends_before(record):
                yield batch.lines()
                batch = _Batch()
            batch.add(record)
            failed += record.failed
        if batch.places:
            yield batch.lines()
        if failed:
            self.notices.append(
                f"{self.place} has {counted(failed, 'record')} whose FILTER is not PASS. They are "
                "read like the others."
            )

    def why_it_cannot_list(self, names: Sequence[str]) -> str | None:
        wanted = {found["contig"] for name in names if (found := VARIANT.fullmatch(name))}
        if not self.contigs or not wanted or wanted.intersection(self.contigs):
            return None
        return f"its contigs are {phrases.listed_names(self.contigs)}, so its reference is another"

    def _record(self, line: bytes, number: int) -> _Record:
        from scmlearn.kernels.bits.text import parse_genotypes

        *fixed, calls = line.rstrip().split(b"\t", _FIXED)
        place, cases = f"{self.place}, line {number}", len(self.cases)
        if len(fixed) < _FIXED or not fixed[1].isdigit() or fixed[-1].split(b":")[0] != b"GT":
            raise Unreadable(
                f"{place}: a record needs a position, and genotypes (GT) first in its FORMAT. "
                "Check that the file is whole."
            )
        contig, start, _, reference, others, _, filters, info, _ = (
            cell.decode(errors="replace") for cell in fixed
        )
        alleles = dict(enumerate(others.split(","), start=1))
        words = np.zeros((1 + len(alleles), words_for(cases)), np.uint64)
        if (read := parse_genotypes(np.frombuffer(calls + b"\n", np.uint8), cases, words)) != cases:
            cells = calls.decode(errors="replace").split("\t")
            raise Unreadable(
                f"{place}: {len(cells):,} genotypes follow FORMAT, and the header has {cases:,} "
                "samples. Check that the file is whole."
                if len(cells) != cases
                else f"{place}: {phrases.quoted(cells[read])}, of the sample "
                f"{phrases.quoted(self.cases[read])}, is no genotype of this record's alleles."
            )
        variants = {
            allele: _variant(contig, int(start), reference.upper(), other, info)
            for allele, other in alleles.items()
            if other not in _NO_VARIANT
        }
        return _Record(number, contig, int(start), filters not in ("PASS", "."), variants, words)


def _variant(contig: str, position: int, reference: str, other: str, info: str) -> tuple[str, int]:
    """Its name and position, without the bases that only the record's other alleles need."""
    if not _BASES.fullmatch(other.upper()):  # such as <DEL>
        end = "".join(f":{end}" for end in _END.findall(info))
        return f"{contig}:{position}:{reference}:{other}{end}", position
    other = other.upper()
    while min(len(reference), len(other)) > 1 and reference[-1] == other[-1]:
        reference, other = reference[:-1], other[:-1]
    while min(len(reference), len(other)) > 1 and reference[0] == other[0]:
        reference, other, position = reference[1:], other[1:], position + 1
    return f"{contig}:{position}:{reference}:{other}", position
