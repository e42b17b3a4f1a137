"""Compare what two programs printed."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import zip_longest

from port.check.case import PRINTED
from port.check.compare import RTOL, WORST_SHOWN
from port.check.result import Mismatch, OutputResult, Verdict

# With its sign and padding, since a number's width changes with its value.
_NUMBER = re.compile(r"[ \t]*(-?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,3})?)")
_CLOCK = re.compile(r"elapsed|\btimes?\b|\btook\b|\bsec(ond)?s?\b|\bms\b|\d ?s\b|tiempo|segundos", re.IGNORECASE)
_ROUNDING = 1e-13  # a residual such as 1e-30 may wander by orders of magnitude
_END = "(nothing)"


def _lines(text: str) -> list[str]:
    return re.split(r"\r\n?|\n", text)


def compare_printed(octave: str, python: str) -> OutputResult:
    """`match` for the same text, character for character."""
    result = OutputResult(PRINTED, Verdict.MATCH, octave, python, error=0.0)
    pairs = list(zip_longest(_lines(octave), _lines(python), fillvalue=_END))
    wrong = [Mismatch(f"line {number}", a, b) for number, (a, b) in enumerate(pairs, 1) if a != b]
    result.count, result.differing, result.mismatches = len(pairs), len(wrong), wrong[:WORST_SHOWN]
    if wrong:
        result.verdict, result.error = Verdict.DIFFERS, None
    return result


@dataclass(frozen=True)
class _Line:
    number: int
    text: str
    words: str  # the line without its numbers
    figures: tuple[str, ...]


def _parsed(text: str) -> list[_Line]:
    # A count that overwrites itself with \r ends in \r\n. An empty line there shows when two runs fall out of step.
    marked = enumerate(_lines(text.replace("\r\n", "\f\n")), 1)
    lines = [(number, part) for number, line in marked for part in line.split("\f")]
    return [_Line(number, line, _NUMBER.sub("\0", line), tuple(_NUMBER.findall(line))) for number, line in lines]


@dataclass
class Weighed:
    unexplained: list[Mismatch] = field(default_factory=list)  # lines that differ by more than the reruns do
    spread: float = 0.0  # the widest among the numbers that differ, relative to each
    slight: bool = True  # the reruns move those numbers by no more than rounding
    plausible: bool = True  # the unexplained lines have the same words, and nearby numbers
    tipped: bool = True  # and each of those numbers has many digits, and is off by one in the last
    unrepeatable: bool = False  # an unexplained line varies even on the same inputs


def weigh_printed(octave: str, python: str, control: str, shaken: Sequence[str]) -> Weighed:
    """Weigh the differences in Python's text against those in Octave's reruns."""
    ours, theirs, *reruns = map(_parsed, [octave, python, control, *shaken])
    weighed = Weighed()
    # A run that stops earlier prints fewer lines of one kind. From where the texts fall out of step, those lines are
    # left to the proof by path.
    counts, *others = (Counter(line.words for line in run) for run in [ours, *reruns])
    varying = {words for other in others for words in (counts - other) + (other - counts)}
    if varying:
        weighed.slight = False
        runs = [ours, theirs, *reruns]
        rows = zip_longest(*([line.words for line in run] for run in runs))
        in_step = next(k for k, row in enumerate(rows) if len(set(row)) > 1)
        ours, theirs, *reruns = (
            run[:in_step] + [line for line in run[in_step:] if line.words not in varying] for run in runs
        )
    for a, b, *again in zip_longest(ours, theirs, *reruns, fillvalue=_Line(0, _END, _END, ())):
        if a.text != b.text and not _explained(a, b, again, weighed):
            weighed.unexplained.append(Mismatch(f"line {a.number or b.number}", a.text, b.text))
            weighed.unrepeatable |= again[0].text != a.text
    return weighed


def _explained(a: _Line, b: _Line, again: list[_Line], weighed: Weighed) -> bool:
    if a.words != b.words or a.figures == b.figures:
        weighed.plausible = weighed.tipped = False
        return False
    alike = [line for line in again if line.words == a.words]
    if again[0].text != a.text:
        return bool(_CLOCK.search(a.text)) and _only_where_varying(a, b, alike)
    explained = True
    for ours, theirs, *others in zip(a.figures, b.figures, *(line.figures for line in alike), strict=True):
        if ours == theirs:
            continue
        value, gap = abs(float(ours)), abs(float(theirs) - float(ours))
        spread = max((abs(float(other) - float(ours)) for other in others), default=0.0)
        digit = 10.0 ** int(Decimal(ours).as_tuple().exponent)
        # The same number in another format, such as 0.5 for 0.5000, is a mistake and no rounding.
        if 0 < gap <= RTOL * value and "." in ours and len(ours) == len(theirs):
            continue
        if set(others) <= {ours} or gap > 10 * spread + digit / 2 + _ROUNDING:
            explained = False
            weighed.tipped &= gap < 1.5 * digit and digit <= 1e-3 * value and "." in ours
            weighed.plausible &= gap <= 0.2 * value + (2 * digit if digit < 1 else 0)
        weighed.spread = max(weighed.spread, spread / value if value else spread)
        weighed.slight &= spread <= 1e-6 * max(value, 1) or (spread < 1.5 * digit and digit <= 1e-3 * value)
    return explained


def _only_where_varying(a: _Line, b: _Line, again: list[_Line]) -> bool:
    """A reading of the clock may be anything. The other numbers on its line may not."""
    columns = zip(a.figures, b.figures, *(line.figures for line in again), strict=True)
    return all(ours == theirs or set(others) - {ours} for ours, theirs, *others in columns)
