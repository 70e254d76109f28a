"""Sprite names that text formats must escape."""

ODD_NAMES = [
    *[
        'say "hi"',
        "it's",
        "<a>&amp;</a>",
        "]]>",
        "-->",
        "back\\slash",
        "a,b",
        "# c",
        "- d",
        "{e}",
        "*f",
        "%g",
    ],
    *[
        "x..y",
        "null",
        "No",
        "12",
        "1e3",
        "0x1F",
        "2020-01-01",
        "size",
        "bounds",
        "é",
        "勇者",
        "😀",
        "a\tb",
        "a\u2028b",
    ],
]

NAMES_FOR_MARKUP = ["a: b", " padded ", "two\nlines", "c\rr"]
