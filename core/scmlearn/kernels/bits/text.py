"""Turn lines of text, each a name and a 0 or 1 for every case, or VCF's calls, into words."""

import numpy as np

from scmlearn.basics.arrays import IntArray
from scmlearn.data.bits import Bits, Bytes
from scmlearn.data.rows import FNV_PRIME, FNV_START
from scmlearn.kernels import compiled, helper
from scmlearn.kernels.bits.machine import eight_bytes

_LF, _CR, _QUOTE, _SPACE, _POINT, _DIGIT_0 = b'\n\r" .0'
_TAB, _COLON, _SLASH, _BAR = b"\t:/|"
_TRUE, _FALSE = (int.from_bytes(word, "little") for word in (b"true", b"false"))
_LOWER = 32  # the bit that makes a letter small
_START, _PRIME = np.uint64(FNV_START), np.uint64(FNV_PRIME)
_PAIRS = np.uint64(0x0001_0001_0001_0001)  # times two bytes, it repeats them four times
_TOGETHER = np.uint64(1 << 60 | 1 << 45 | 1 << 30 | 1 << 15)


@compiled
def hash_names(text: Bytes, starts: IntArray, hashes: Bits) -> None:
    """Fill in `name_hash` of each."""
    for name in range(len(hashes)):
        state = _START
        for at in range(starts[name], starts[name + 1]):
            state = (state ^ np.uint64(text[at])) * _PRIME
        hashes[name] = state


@compiled
def parse_lines(
    text: Bytes, at: int, separator: int, cases: int, names: Bytes, starts: IntArray, words: Bits
) -> tuple[int, int]:
    """Read plain lines from `at` on, and return how many, and where the first other one starts.

    A plain line has an ASCII name, bare or in quotes, and cells such as 1, 1.0 or TRUE. `text`
    must end with a line feed, and the other arrays must have room for all its lines.
    """
    lines = starts[0] = 0
    while at < len(text):
        quoted = text[at] == _QUOTE
        first = last = at + quoted
        while _SPACE <= text[last] < 127 and text[last] != _QUOTE and text[last] != separator:
            last += 1
        if first == last or text[first] == _SPACE or text[last - 1] == _SPACE:
            break
        if quoted and text[last] != _QUOTE:
            break
        end = _parse_cells(text, last + quoted, separator, cases, words[lines])
        if end < 0:
            break
        for i in range(last - first):
            names[starts[lines] + i] = text[first + i]
        starts[lines + 1] = starts[lines] + last - first
        lines, at = lines + 1, end
    return lines, at


@helper
def _parse_cells(text: Bytes, at: int, separator: int, cases: int, words: Bits) -> int:
    """Return where the next line starts, or −1. `at` is the separator before the first cell."""
    done, fours = 0, (cases - 1) // 4
    if at + 2 * cases < len(text) and _parse_fours(text, at, separator, fours, words):
        done, at = 4 * fours, at + 8 * fours
    for case in range(done, cases):
        if text[at] != separator:
            return -1
        value, at = _parse_cell(text, at + 1)
        if at < 0:
            return -1
        before = words[case >> 6] if case & 63 else np.uint64(0)
        words[case >> 6] = before | np.uint64(value) << np.uint64(case & 63)
    at += text[at] == separator
    at += text[at] == _CR
    return at + 1 if text[at] == _LF else -1


@helper
def _parse_cell(text: Bytes, at: int) -> tuple[bool, int]:
    """Its value, and where it ends, or −1."""
    if text[at] | 1 == _DIGIT_0 | 1:
        end = at + 1 + (text[at + 1] == _POINT)
        while end > at + 1 and text[end] == _DIGIT_0:
            end += 1
        return text[at] != _DIGIT_0, end
    value = text[at] | _LOWER == _TRUE & 255
    letters = _TRUE if value else _FALSE
    while letters and text[at] | _LOWER == letters & 255:
        at, letters = at + 1, letters >> 8
    return value, -1 if letters else at


@helper
def _parse_fours(text: Bytes, at: int, separator: int, fours: int, words: Bits) -> bool:
    """Whether that many times eight bytes are each four separators and bare digits."""
    zeros, faults = np.uint64(_DIGIT_0 << 8 | separator) * _PAIRS, np.uint64(0)
    for word in range((fours + 15) // 16):
        bits = np.uint64(0)
        for i in range(min(16, fours - 16 * word)):
            ones = eight_bytes(text, at + 8 * (16 * word + i)) ^ zeros
            faults |= ones
            # The product has the digits, which are bits 8, 24, 40 and 56, as its top four bits.
            bits |= ((ones >> np.uint64(8)) * _TOGETHER >> np.uint64(60)) << np.uint64(4 * i)
        words[word] = bits
    return not faults & ~(_PAIRS << np.uint64(8))


@compiled
def parse_genotypes(text: Bytes, cases: int, words: Bits) -> int:
    """Read a VCF record's samples, which end with a line feed, into words[allele, word] of zeros.

    A call such as 0/2 sets the case's bit for allele 2. One with a "." sets it in words[0], which
    the reference allele does not use. Return how many calls are sound, or `cases` + 1 if more come.
    """
    at = 0
    for case in range(cases):
        bit = np.uint64(1) << np.uint64(case & 63)
        at += text[at] == _SLASH or text[at] == _BAR  # from VCF 4.4 on, a call may start so
        while True:
            allele, start = 0, at
            while _DIGIT_0 <= text[at] <= _DIGIT_0 + 9 and allele < len(words):
                allele, at = 10 * allele + int(np.int64(text[at])) - _DIGIT_0, at + 1
            missing = at == start and text[at] == _POINT
            at += missing
            if at == start or allele >= len(words):
                return case
            if allele or missing:
                words[allele, case >> 6] |= bit
            if text[at] != _SLASH and text[at] != _BAR:
                break
            at += 1
        if text[at] == _COLON:
            while text[at] != _TAB and text[at] != _LF:
                at += 1
        if text[at] == _LF:
            return case + 1
        if text[at] != _TAB:
            return case
        at += 1
    return cases + 1
