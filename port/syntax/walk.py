"""Visit and rebuild trees, whatever their nodes."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, TypeVar

from port.syntax.nodes import Node

N = TypeVar("N", bound=Node)


def children(node: Node) -> Iterator[Node]:
    """The nodes directly inside `node`, in the order of the source."""
    pending = list(reversed(vars(node).values()))
    while pending:
        value = pending.pop()
        if isinstance(value, Node):
            yield value
        elif isinstance(value, tuple):
            pending.extend(reversed(value))


def walk(node: Node) -> Iterator[Node]:
    """`node` and everything inside it, parents first, in the order of the source."""
    pending = [node]
    while pending:
        node = pending.pop()
        yield node
        pending.extend(reversed(list(children(node))))


def rebuild(node: N, change: Callable[[Any], Node]) -> N:
    """`node` with `change` applied to each of its children. It is the same object if none of them changed."""

    def apply(value: Any) -> Any:
        if isinstance(value, Node):
            return change(value)
        if isinstance(value, tuple):
            items = tuple(map(apply, value))
            return value if items == value else items
        return value

    changed = {name: new for name, old in vars(node).items() if (new := apply(old)) is not old}
    return replace(node, **changed) if changed else node
