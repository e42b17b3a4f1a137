import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from port.files import decode

TEXTS = st.text(st.characters(codec="utf-8", exclude_characters="\r\ufeff\0"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@given(text=TEXTS)
@example(text="% 20 °C\nx = 1;\n")
@example(text="± ½ «a»")
def test_unicode_is_read_as_it_was_written(encoding, text):
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize("text", ["função", "Größe", "créé", "ää", "“cost” – €", "20 °C"])
def test_western_text_is_read_as_it_was_written(text):
    assert decode(text.encode("cp1252")) == text


@given(st.binary())
@example("线性判别分析厖".encode("gbk"))
def test_no_bytes_in_a_comment_cost_the_code(comment):
    text = decode(b"x = 1; % " + comment + b"\ny = 2;")
    assert text.startswith("x = 1; % ")
    assert text.endswith("\ny = 2;")
