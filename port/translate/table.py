"""The table of built-in functions. The modules of `port.translate.builtins` fill it, one for each topic.

A built-in has a rule, a helper of the same name in `port.runtime`, or both. The rule writes plain NumPy where the
kinds of the arguments prove it right, and returns None elsewhere. The helper is right for any arguments.
"""

import inspect
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

from port import runtime
from port.translate.code import Py, UnsupportedError, apply, several
from port.translate.kinds import ANY, Kind


@dataclass(frozen=True)
class Call:
    name: str
    args: tuple[Py, ...]
    nargout: int  # 0 for a statement, 1 inside an expression

    @property
    def kinds(self) -> tuple[Kind, ...]:
        return tuple(arg.kind for arg in self.args)

    def helper(self, *kinds: Kind, name: str | None = None) -> Py:
        """The call to this built-in's helper, whose outputs have these kinds. It gets `nargout=` if that is above 1."""
        function = f"rt.{name or self.name}"
        known = (*kinds, *[ANY] * max(self.nargout, 1))
        self._check_fit(name or self.name)
        if self.nargout <= 1:
            return apply(function, *self.args, kind=known[0])
        return several(apply(function, *self.args, f"nargout={self.nargout}").code, *known[: self.nargout])

    def _check_fit(self, helper: str) -> None:
        """Refuse now what the helper could only refuse with a TypeError."""
        if any(arg.spread for arg in self.args):
            return
        named = [found[1] for arg in self.args if (found := re.match(r"(\w+)=(?!=)", arg.code))]
        keywords = dict.fromkeys(named + ["nargout"] * (self.nargout > 1))
        try:
            inspect.signature(getattr(runtime, helper)).bind(*self.args[len(named) :], **keywords)
        except TypeError:
            counts = f"{len(self.args)} argument(s) and {max(self.nargout, 1)} output(s)"
            raise UnsupportedError(f"{self.name} is not supported with {counts}") from None


Rule: TypeAlias = Callable[[Call], Py | None]


@dataclass(frozen=True)
class Builtin:
    rule: Rule | None = None
    helper: str | None = None  # its name in port.runtime
    returns: tuple[Kind, ...] = ()  # what holds for the helper's outputs, whatever the arguments
    arity: int = 1  # how many arguments `@name` takes, if there is no helper
    fresh: bool = False  # the result never shares memory with an argument

    def translate(self, call: Call) -> Py:
        countable = not any(arg.spread for arg in call.args)
        result = self.rule(call) if self.rule and countable else None
        if result is None:
            if self.helper is None:
                raise UnsupportedError(f"{call.name} is not supported with these arguments")
            result = call.helper(*self.returns, name=self.helper)
        if call.nargout > max(len(result.outputs), 1):
            raise UnsupportedError(f"{call.name} is not supported with {call.nargout} outputs")
        if self.fresh:
            return result.but(shares=frozenset())
        return result.but(shares=result.shares.union(*(arg.shares for arg in call.args)))


BUILTINS: dict[str, Builtin] = {}


def builtin(
    names: str, *returns: Kind, helper: bool | str = False, arity: int = 1, fresh: bool = False
) -> Callable[[Rule], Rule]:
    """Make the decorated rule translate each of the space-separated `names`.

    With `helper`, calls for which the rule returns None go to `port.runtime`, under the same name or the one given.
    """

    def register(rule: Rule) -> Rule:
        for name in names.split():
            fallback = helper if isinstance(helper, str) else name if helper else None
            BUILTINS[name] = Builtin(rule, fallback, returns, arity, fresh)
        return rule

    return register


def helpers(names: str, *returns: Kind, helper: str | None = None, fresh: bool = False) -> None:
    """Translate each of the space-separated `names` as a call to `port.runtime`, whose outputs have these kinds."""
    for name in names.split():
        BUILTINS[name] = Builtin(None, helper or name, returns, fresh=fresh)
