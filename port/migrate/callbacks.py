"""Rebuild recorded function handles in Python, for the functions of a hand-written port that take one.

`@(t) costFunction(t, X, y)` calls the user's own `cost_function`, so its results have the form that they expect.
"""

from collections.abc import Mapping
from pathlib import Path

from port.migrate.casefiles import Code
from port.migrate.context import handle_words
from port.migrate.coursework import SourceFile
from port.migrate.planning import Plan
from port.syntax import ParseError, nodes, parse_expression
from port.translate import HandleText, translate
from port.values import Handle, is_numeric

_IMPORT = "\n\n# Each handle calls the port's own functions.\nfrom port.migrate import adapters  # noqa: E402\n\n"


def handles_module(
    plans: list[Plan], sources: Mapping[str, SourceFile], twins: Mapping[str, Code]
) -> tuple[str, dict[str, str], list[Path]]:
    """For the plans of one folder: a module, its factory for each handle's text, and the folders that it imports from.

    A handle that calls a function with no twin is left out.
    """
    visible = [plans[0].folder, *(folder for plan in plans for folder in (*plan.path, plan.source.folder))]
    files = {file.name: file.path for folder in reversed(visible) for file in sources.values() if file.folder == folder}
    # No sources are given, so that nothing of the user's Octave is translated or imported.
    nothing = translate(Path(), {"handles.m": ""})
    texts: list[HandleText] = []
    adaptations, folders = [], []
    for text, handle in {text: handle for plan in plans for text, handle in plan.handles.items()}.items():
        try:
            tree = parse_expression(text if text.startswith("@") else f"@{text}")
        except ParseError:
            continue
        called = sorted(handle_words(handle) & files.keys())
        handle_text = HandleText(text, [*handle.workspace, *called], ".")
        if all(files[name] in twins for name in called) and "unsupported(" not in nothing.handles([handle_text]):
            codes = {name: twins[files[name]] for name in called}
            texts.append(handle_text)
            adaptations.append(_adaptation(f"make_{len(texts)}", tree, handle, codes))
            folders += [code.file.parent for code in codes.values()]
    module = nothing.handles(texts).rstrip() + "\n" + _IMPORT + "".join(adaptations)
    return module, {text.text: f"make_{number}" for number, text in enumerate(texts, 1)}, list(dict.fromkeys(folders))


def _adaptation(factory: str, tree: nodes.Expression, handle: Handle, codes: Mapping[str, Code]) -> str:
    twins = {name: f"{code.file.stem}:{code.function}" for name, code in codes.items()}
    outermost = ""
    match tree:
        case nodes.FunctionHandle(name) if name in twins:
            return f"{factory} = lambda: adapters.twin({twins[name]!r})  # noqa: E731, F811\n"
        case nodes.Lambda(_, body):
            while isinstance(body, nodes.Paren):
                body = body.inner
            if isinstance(body, nodes.Index) and isinstance(body.target, nodes.Name) and body.target.id in twins:
                outermost = body.target.id
    captured = handle.workspace.items()
    rows = [name for name, value in captured if is_numeric(value) and value.shape[:-1] == (1,) and value.size > 1]
    return f"{factory} = adapters.for_port({factory}, {rows!r}, {twins!r}, {outermost!r})\n"
