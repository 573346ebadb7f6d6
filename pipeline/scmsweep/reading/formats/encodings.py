"""Tell which of the usual encodings a text is in."""

WESTERN = "windows-1252"
# Unrestricted, charset-normalizer takes short Western text for other code pages.
_USUAL = ["utf_8", "cp1252"]
_WIDE = ["utf_16", "utf_16_le", "utf_16_be", "utf_32"]


def is_wide(sample: bytes) -> bool:
    """UTF-16 and UTF-32 start with a mark, or show in the zero bytes beside ASCII characters."""
    return sample.count(0) > len(sample) / 4 or sample.startswith((b"\xff\xfe", b"\xfe\xff"))


def encoding_of(sample: bytes) -> str:
    """The sample must not end inside a character."""
    if sample.isascii() and not is_wide(sample):
        return "utf-8"
    from charset_normalizer import from_bytes

    # A table is no prose, so no reading is too disorderly to count.
    found = from_bytes(sample, cp_isolation=_WIDE if is_wide(sample) else _USUAL, threshold=100)
    # Bytes are hardly ever valid UTF-8 by chance, however odd the text.
    best = min(found, key=lambda match: match.encoding != "utf_8", default=None)
    return WESTERN if best is None or best.encoding == "cp1252" else best.encoding.replace("_", "-")
