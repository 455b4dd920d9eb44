"""Whether a file's name or headings say that it is a compression test."""

import re
from pathlib import Path

_PRESSED = (
    r"\b(compress(ion|ive|ed)?(tests?)?|(?<!\bd )druck(versuche?|test|pr(ü|ue)fung)?)\b"
    r"(?! (mou?ld|air\b))"  # 3D-Druck and compression moulding are how a specimen was made
)
_PRESSED_HEADING = r"\bcompress|stauch|\bdruck(spannung|kraft)"
_PULLED = r"\b(zug|traction|tens(ile|ion|\b))"


def compression_mark(path: Path, headings: str) -> str:
    """What marks the file as compression, in words for a note; empty if nothing does."""
    if re.search(_PRESSED_HEADING, headings):
        return "its headings"
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", path.stem)
    words = " ".join(re.findall(r"[^\W\d_]+", spaced.casefold()))
    if re.search(_PRESSED, words) and not re.search(_PULLED, f"{words} {headings}"):
        return "the file's name"
    return ""
