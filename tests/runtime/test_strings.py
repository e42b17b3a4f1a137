"""Text beyond ASCII, against live Octave."""

import numpy as np
import pytest

import port.runtime as rt
from port.values import cell

WIDE = [*map(chr, range(1, 0x138)), *"αΩжЖ€–“\u2003\u2007\u3000"]
# A file saved as Latin-1 holds bytes that are not UTF-8.
STRAY = [
    raw.decode(errors="surrogateescape")
    for raw in (b" \xc1 k", b"k \xc1", b"\xc1k", b"k\xc1 ", b"A\xc1\xc2b", b"1\xe9e", b" \x96x", b".\xe9 \xe9\n")
]


def in_octave(octave, function, texts):
    found = octave.eval(f"out = cellfun (@{function}, texts, 'UniformOutput', false);", {"texts": cell(texts)})
    return list(found.variables["out"].flat)


@pytest.mark.parametrize("name", ["isspace", "isdigit", "isalpha", "isalnum", "isupper", "islower", "ispunct"])
def test_character_classes(octave, name):
    test = getattr(rt, name)
    # Octave answers once for each byte of a character.
    assert [bool(test(c)) for c in WIDE] == [np.all(answer) for answer in in_octave(octave, name, WIDE)]
    assert [test(text).tolist() for text in STRAY] == [answer.tolist() for answer in in_octave(octave, name, STRAY)]


@pytest.mark.parametrize("name", ["strtrim", "deblank"])
def test_trimming(octave, name):
    texts = [*STRAY, " \u2003é\u00a0", "é \u3000"]
    assert list(map(getattr(rt, name), texts)) == in_octave(octave, name, texts)
