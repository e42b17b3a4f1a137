"""Rewrite a port's source so that each operator, call and assignment goes through a hook. It runs as before."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

HOOKS = "_octport_hooks"  # the name by which rewritten code finds a `watch.Hooks`

_OPERATORS: dict[type, str] = {
    ast.Add: "add",
    ast.Sub: "sub",
    ast.Mult: "mul",
    ast.Div: "truediv",
    ast.Pow: "pow",
    ast.MatMult: "matmul",
    ast.Eq: "eq",
    ast.NotEq: "ne",
    ast.Gt: "gt",
    ast.GtE: "ge",
    ast.Lt: "lt",
    ast.LtE: "le",
}
_SINGLES = ("float32", "single")
_LAMBDA = re.compile(r"^_?(la?mb?d?a?|l|l2|λ|reg|ridge)_?$|lambd|^(lam|reg|l2)_|regul|decay|penal", re.IGNORECASE)


class Site(NamedTuple):
    """A place in the port."""

    file: str
    line: int
    column: int
    text: str
    feeds_log: bool


RawSite: TypeAlias = tuple[str, int, int, str, bool]  # code can hold only a plain tuple


def rewritten(source: str | bytes, file: str) -> ast.Module:
    tree = ast.parse(source, file)
    return ast.fix_missing_locations(_Rewriter(tree, Path(file).name).visit(tree))


def _hook(method: str, *args: Any) -> ast.Call:
    given = [arg if isinstance(arg, ast.expr) else ast.Constant(arg) for arg in args]
    return ast.Call(ast.Attribute(ast.Name(HOOKS, ast.Load()), method, ast.Load()), given, [])


def _called(node: ast.AST) -> str:
    function = getattr(node, "func", None)
    return getattr(function, "attr", "") or getattr(function, "id", "")


def _targets(statement: ast.AST) -> list[ast.expr]:
    if isinstance(statement, ast.Assign):
        return statement.targets
    return [statement.target] if isinstance(statement, ast.AugAssign | ast.AnnAssign) and statement.value else []


def _written(target: ast.expr) -> Iterator[str]:
    match target:
        case ast.Name(name):
            yield name
        case ast.Subscript(inner) | ast.Starred(inner):
            yield from _written(inner)
        case ast.Tuple(items) | ast.List(items):
            yield from (name for item in items for name in _written(item))


def _feeding_log(tree: ast.AST) -> set[ast.AST]:
    """What is inside a call of log, or is assigned to a name that is."""
    inside = {node for call in ast.walk(tree) if _called(call).startswith("log") for node in ast.walk(call)}
    names = {node.id for node in inside if isinstance(node, ast.Name)}
    feeding = (node for node in ast.walk(tree) if any(names & set(_written(target)) for target in _targets(node)))
    return inside | {node for statement in feeding for node in ast.walk(statement)}


def _factors(node: ast.AST) -> list[ast.AST]:
    product = isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult | ast.Div | ast.MatMult)
    return [*_factors(node.left), *_factors(node.right)] if product else [node]  # type: ignore[attr-defined]


def _penalised(tree: ast.AST) -> dict[ast.AST, str]:
    """The whole arrays that are multiplied by something named like λ, each with the text of its product."""
    found: dict[ast.AST, str] = {}
    for product in ast.walk(tree):
        factors = _factors(product)
        if len(factors) > 1 and any(_LAMBDA.search(getattr(one, "id", getattr(one, "attr", ""))) for one in factors):
            inside = list(ast.walk(product))
            parts = {node.value for node in inside if isinstance(node, ast.Subscript)}
            wholes = (node for node in inside if isinstance(node, ast.Name) or _called(node) in ("eye", "identity"))
            found |= dict.fromkeys((node for node in wholes if node not in parts), ast.unparse(product))
    return found


def _updated_in_turn(loop: ast.For | ast.While) -> Iterator[tuple[str, bool]]:
    """The arrays that a loop writes one element at a time, and whether it takes the whole loop to write them all."""
    counters = set(_written(loop.target)) if isinstance(loop, ast.For) else set()
    stores = [target for node in loop.body for target in _targets(node) if isinstance(target, ast.Subscript)]
    for name in dict.fromkeys(store.value.id for store in stores if isinstance(store.value, ast.Name)):
        own = [store for store in stores if getattr(store.value, "id", "") == name]
        counted = any(getattr(node, "id", "") in counters for store in own for node in ast.walk(store.slice))
        if counted or len(own) > 1:
            yield name, counted


class _Rewriter(ast.NodeTransformer):
    def __init__(self, tree: ast.Module, file: str) -> None:
        self.file, self.scope = file, ""
        self.feeding, self.penalised = _feeding_log(tree), _penalised(tree)
        self.in_turn: dict[str, RawSite] = {}
        self.stored = {
            node.value for node in ast.walk(tree) if isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Store)
        }

    def site(self, node: Any, text: str = "") -> RawSite:
        text = text or ast.unparse(node)
        return self.file, node.lineno, node.col_offset, text, node in self.feeding

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, ast.pattern | ast.JoinedStr | ast.arguments):  # no call may stand in these
            return node
        site = (
            self.site(node, self.penalised[node])
            if node in self.penalised and not isinstance(getattr(node, "ctx", 0), ast.Store)
            else None
        )
        scope, targets = self.scope, _targets(node)
        names = [name for target in targets for name in _written(target)]
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            self.scope = f"{scope}.{node.name}"
        new = super().visit(node)
        self.scope = scope
        if site:
            new = _hook("value", site, "penalised", new)
        if isinstance(new, ast.AST):
            ast.copy_location(new, node)
        if not names:
            return new
        line = node.lineno  # type: ignore[attr-defined]
        notes = [_hook("assigned", self.file + scope, name, line, ast.Name(name, ast.Load())) for name in names]
        return [new, *(ast.copy_location(ast.Expr(note), node) for note in notes)]

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        return self._operation(node, node.op, node.left, node.right)

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        if len(node.ops) > 1:
            return self.generic_visit(node)
        return self._operation(node, node.ops[0], node.left, node.comparators[0])

    def _operation(self, node: ast.AST, operator: ast.AST, *operands: ast.expr) -> ast.AST:
        if type(operator) not in _OPERATORS:
            return self.generic_visit(node)
        return _hook("operate", self.site(node), _OPERATORS[type(operator)], False, *map(self.visit, operands))

    def visit_UnaryOp(self, node: ast.UnaryOp) -> ast.AST:
        if isinstance(node.op, ast.USub) and not isinstance(node.operand, ast.Constant):
            return _hook("operate", self.site(node), "neg", False, self.visit(node.operand))
        return self.generic_visit(node)

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.AST:
        if not (isinstance(node.target, ast.Name) and type(node.op) in _OPERATORS):
            return self.generic_visit(node)
        old = ast.Name(node.target.id, ast.Load())
        value = _hook("operate", self.site(node), _OPERATORS[type(node.op)], True, old, self.visit(node.value))
        return ast.Assign([node.target], value)

    def visit_Assign(self, node: ast.Assign) -> ast.AST:
        site, shares = self.site(node), isinstance(node.value, ast.Name | ast.Attribute | ast.Subscript)
        self.generic_visit(node)
        if isinstance(node.targets[0], ast.Name):
            node.value = _hook("value", site, "alias" if shares else "assign", node.value)
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        site = self.site(node)
        self.generic_visit(node)
        # The call itself stays where it is, since super() and locals() look at their caller.
        node.func = _hook("callee", site, node.func)
        return node

    def visit_Name(self, node: ast.Name) -> ast.AST:
        if node.id in self.in_turn and isinstance(node.ctx, ast.Load) and node not in self.stored:
            return _hook("value", self.in_turn[node.id], "midway", node)
        return node

    def visit_For(self, node: ast.For | ast.While) -> Any:
        outer, before, inside = self.in_turn, list[ast.stmt](), list[ast.stmt]()
        for name, counted in _updated_in_turn(node):
            site = (self.file, node.lineno, node.col_offset, f"the loop that updates {name}", False)
            self.in_turn = self.in_turn | {name: site}
            (before if counted else inside).append(ast.copy_location(ast.Expr(_hook("begin_update", site)), node))
        self.generic_visit(node)
        self.in_turn = outer
        node.body[:0] = inside
        return [*before, node]

    visit_While = visit_For

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        if node.attr in _SINGLES and isinstance(node.ctx, ast.Load):
            return _hook("value", self.site(node), "dtype", node)
        return self.generic_visit(node)

    def visit_Expr(self, node: ast.Expr) -> ast.AST:
        return node if isinstance(node.value, ast.Constant) else self.generic_visit(node)  # a docstring stays one

    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        return _hook("value", self.site(node), "dtype", node) if node.value in ("float32", "f4") else node

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        def counted(part: ast.expr, site: RawSite) -> ast.expr:
            if isinstance(part, ast.Slice):
                part.lower = part.lower and _hook("value", site, "index", part.lower)
            return part if isinstance(part, ast.Slice | ast.Starred) else _hook("value", site, "index", part)

        parts = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
        sites = [self.site(part, ast.unparse(node)) for part in parts]
        self.generic_visit(node)
        if getattr(node.value, "attr", "") in ("shape", "r_", "c_"):
            return node
        if isinstance(node.slice, ast.Tuple):
            node.slice.elts = list(map(counted, node.slice.elts, sites))
        else:
            node.slice = counted(node.slice, sites[0])
        return node
