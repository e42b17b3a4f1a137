"""Assigning to a variable or to a part of one, with the copies that Octave's value semantics need.

The rule is that a variable which is changed in place owns its memory. So a copy is made where memory would come to be
shared with such a variable, and nowhere else.
"""

import ast
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

from port.translate.assumptions import confirm
from port.translate.code import Binds, Py, apply
from port.translate.indexing import Subscript, content, keys, select
from port.translate.kinds import (
    ANY,
    CELL,
    NUMBER,
    STRUCT,
    UNSEEN,
    Class,
    Form,
    Kind,
    Size,
    array,
    doubted,
    join,
    portable,
)
from port.translate.names import FUNCTIONS
from port.translate.scope import LENT, Scope, copied


@dataclass(frozen=True)
class Step:
    """One selection on the left of `=`."""

    brackets: str  # "()", "{}" or "."
    subscripts: Sequence[Subscript] = ()
    name: Py | None = None

    @property
    def values(self) -> list[Py]:
        return [subscript.value for subscript in self.subscripts]

    def __str__(self) -> str:
        """As a step in a path for the helper `store`."""
        listed = ", ".join(map(str, self.values))
        return (
            str(self.name)
            if self.name
            else f"[{listed}]"
            if self.brackets == "{}"
            else f"({listed}{',' * (len(self.values) == 1)})"
        )


def settled(scope: Scope, name: str, value: Py) -> Py:
    """The value as it goes into a variable: guarded if that helps later lines, and copied if it must be."""
    usage = scope.usage
    if value.kind.cls is None and not value.kind.expected and name in scope.expected:
        value = value.but(kind=doubted(scope.expected[name]))
    if name in usage.computed | usage.counts and not scope.library.cautious:
        value = confirm(value, whole=name in usage.counts)
    value = _made_real(scope, value) if name in usage.computed else value
    others = value.shares - {name}
    if others and (name in scope.places or scope.stored_later([name, *others])):
        return copied(value)
    return value


def _made_real(scope: Scope, value: Py) -> Py:
    """In code that loops, a number that may be complex would slow every later comparison, so it is guarded."""
    if value.kind.is_numeric and not value.kind.real and scope.usage.wants_reals and not scope.library.cautious:
        return Py(f"rt.as_real({value})", value.kind.but(real=True), shares=value.shares)
    return value


def bind(scope: Scope, name: str, value: Py) -> list[str]:
    """`name = value`."""
    value = settled(scope, name, value)
    before = scope.variables[name].shares if name in value.shares and name in scope.variables else frozenset()
    scope.define(name, value.kind, before | (value.shares - {name}))
    # Only numbers take `+=`, since it would change an array in place.
    update = augmented(scope.code(name), value) if value.kind.is_scalar else None
    return [] if value.code == scope.code(name) else [update or f"{scope.code(name)} = {value}"]


def current(scope: Scope, name: str) -> Py:
    """The variable that is about to be stored into. It is None where it has no value yet."""
    variable = scope.variables.get(name)
    if variable is None:
        return Py("None", UNSEEN)
    if name in scope.places:
        return copied(scope.read(name))
    if not variable.certain:
        scope.preset.add(name)
        return Py(scope.code(name), doubted(variable.kind))
    return scope.read(name)


def store(scope: Scope, name: str, steps: Sequence[Step], value: Py) -> list[str]:
    """`name(...){...}.field = value`."""
    target, step = current(scope, name), steps[0]
    held = scope.variables[name].shares if name in scope.variables else frozenset()
    if LENT in held:
        scope.borrowed.add(name)
        held -= {LENT}
    if step.brackets == "()" and len(steps) == 1:
        lines, kind = _store_elements(scope.code(name), target, step, _made_real(scope, value))
    else:
        if value.shares and (name in scope.usage.nested or name in scope.places or scope.stored_later(value.shares)):
            value = copied(value)
        held |= value.shares
        lines, kind = _store_member(scope.code(name), target, steps, value)
    scope.define(name, kind, held)
    return lines


def deleted(target: Py, subscripts: Sequence[Subscript]) -> Py:
    """What is left after `target(...) = []`."""
    kind = target.kind
    result = ANY
    if (kind.is_array or kind.cls is Class.CELL) and kind.form is Form.ARRAY and len(subscripts) <= 2:
        result = array(of=kind).but(members=kind.members)
        if len(subscripts) == 1 and kind.rows == 1 and subscripts[0].value.kind.is_numeric:
            result = result.but(rows=1)
        elif len(subscripts) == 2 and subscripts[1].is_colon:
            result = result.but(cols=kind.cols, filled=kind.filled)
    values = (subscript.value for subscript in subscripts)
    return apply("rt.delete", target, *values, kind=result).but(shares=target.shares)


def _store_elements(code: str, target: Py, step: Step, value: Py) -> tuple[list[str], Kind]:
    kind, subscripts = target.kind, step.subscripts
    if kind.is_numeric:
        one = all(subscript.is_number for subscript in subscripts) and (value.kind.expected or ANY).is_double
        value = confirm(value.but(kind=doubted(NUMBER)) if one else value)
    new = value.kind
    low = min(kind.low, new.low)
    same_class = kind.is_array and new.is_real and (kind.is_double or new.is_logical)
    if same_class and (plain := _plain_store(target, subscripts, value)):
        return [plain], kind.but(low=low, like=None)

    general = [f"{code} = {apply('rt.assign', target, *step.values, f'value={value}')}"]
    old = kind
    if kind.cls is None and (kind == UNSEEN or target.code == "None"):
        old = array(0, 0, of=new)
    if old.cls is Class.CELL and len(subscripts) <= 2 and old.form is Form.ARRAY:
        return general, CELL
    if old.cls not in (Class.DOUBLE, Class.LOGICAL):
        return general, doubted(array(of=new)) if kind.expected and new.is_double and len(subscripts) <= 2 else ANY
    # An array keeps its class whatever numbers go into it, but one that is still [] may become a cell or a struct.
    if not new.is_numeric and not (old.cls is Class.DOUBLE and (old.filled or new.cls is Class.DOUBLE)):
        return general, ANY
    real = old.real and new.real
    result = Kind(old.cls, real=real, low=min(low, 0) if real else -math.inf, filled=old.filled)
    if old.cls is Class.LOGICAL and not new.is_real:
        return general, ANY
    if len(subscripts) > 2 or old.form is Form.ANY:
        return general, result
    sizes: list[Size] = [None, None]
    if len(subscripts) == 2:
        own = (old.rows, old.cols)
        sizes = [size if s.is_colon and old.filled else None for s, size in zip(subscripts, own, strict=True)]
        sizes = [
            1 if s.value.constant == 1 and was == 1 else size
            for s, was, size in zip(subscripts, own, sizes, strict=True)
        ]
    elif subscripts[0].is_colon:
        sizes = [old.rows, old.cols]
    elif old.rows == 1 or (old.rows == 0 and subscripts[0].is_number):
        sizes = [1, None]
    elif old.cols == 1 and old.rows != 0:
        return [f"{code} = {apply('rt.put', target, *step.values, value)}"], result.but(form=Form.ARRAY, cols=1)
    return general, result.but(form=Form.ARRAY, rows=sizes[0], cols=sizes[1])


def _plain_store(target: Py, subscripts: Sequence[Subscript], value: Py) -> str | None:
    """NumPy's assignment, where the array is proven not to grow and the value cannot be stretched to fit."""
    kind, new = target.kind, value.kind
    if len(subscripts) == 1 and new.is_scalar:
        mask = subscripts[0].value.kind
        if subscripts[0].is_colon:
            return f"{target}[:] = {value}"
        if mask.is_logical and mask.is_array and (mask.rows, mask.cols) == (kind.rows, kind.cols):
            return f"{target}[{subscripts[0].value}] = {value}"
    found = keys(kind, subscripts)
    if not found or (kind.rows == 0 and kind.cols == 0):
        return None
    first, second = found
    part = select(target, subscripts)
    # An element that the right side reads is there already.
    if not (first.inside and second.inside) and not _reads(value, part):
        return None
    place = f"{target}[{first.code}, {second.code}]"
    update = augmented(part.code, value) if part is not target else None
    if update and (new.is_scalar or not (first.single or second.single)):
        return update
    if new.is_scalar:
        return f"{place} = {value}"
    if first.single and second.single:
        return f"{place} = {value.atom}.item()" if new.is_array else f"{place} = rt.as_scalar({value})"
    if first.single or second.single:
        return f"{place} = {value.atom.removesuffix('.T')}.ravel()" if new.is_vector else None
    same = None not in (first.length, second.length) and (first.length, second.length) == (new.rows, new.cols)
    if new.is_array and (same or value.code.startswith((f"{part} + ", f"{part} - "))):
        return f"{place} = {value}"
    along = (part.kind.is_column and new.is_column) or (part.kind.is_row and new.is_row)
    return f"{place if part is target else part} = {value}" if along else None


def augmented(place: str, value: Py) -> str | None:
    """`place = place + step` as `place += step`."""
    if (
        not value.code.startswith(place)
        or value.binds is not Binds.SUM
        or re.search(rf"rt\.(rand|feval)|{FUNCTIONS}", place)
    ):
        return None
    match ast.parse(value.code, mode="eval").body:
        case ast.BinOp(left, ast.Add() | ast.Sub() as op, right) if ast.get_source_segment(value.code, left) == place:
            return f"{place} {'+' if isinstance(op, ast.Add) else '-'}= {ast.get_source_segment(value.code, right)}"
    return None


def _reads(value: Py, part: Py) -> bool:
    return bool(re.search(rf"(?<![\w.]){re.escape(part.code)}", value.code))


def _store_member(code: str, target: Py, steps: Sequence[Step], value: Py) -> tuple[list[str], Kind]:
    kind, step = target.kind, steps[0]
    general = [f"{code} = {apply('rt.store', target, *map(str, steps), f'value={value}')}"]
    member = portable(value.kind, depth=2) if len(steps) == 1 else ANY
    if step.name:
        is_dict = kind.cls is Class.STRUCT and kind.form is Form.SCALAR
        name = step.name.constant
        members = dict((kind.expected or kind).members) | {name: member} if isinstance(name, str) else {}
        result = STRUCT.but(members=tuple(members.items()))
        if len(steps) == 1 and target.code == "None":
            return [f"{code} = {{{step.name}: {value}}}"], result
        return [f"{code}[{step.name}] = {value}"] if is_dict and len(steps) == 1 else general, result
    if step.brackets == "()" or len(step.subscripts) > 2 or (kind.form is Form.ANY and not kind.expected):
        return general, ANY
    items = dict((kind.expected or kind).members).get("", UNSEEN)
    members_now = (("", join(items, doubted(member)) if len(steps) == 1 else items),)
    if kind.cls is Class.CELL and len(steps) == 1 and all(subscript.is_number for subscript in step.subscripts):
        found = keys(kind, step.subscripts)
        if found and found[0].inside and found[1].inside:
            return [f"{content(target, step.subscripts)} = {value}"], kind.but(members=members_now)
    return general, CELL.but(members=members_now)
