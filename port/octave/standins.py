"""Stand-ins: functions that hide Octave's own, so that coursework runs with no screen, keyboard or shell."""

import re
import shutil
from collections.abc import Iterable
from functools import cache
from pathlib import Path

INNER_PREFIX = "octport_inner_"
_HERE = Path(__file__).parent

DRAWING = """
annotation area axes bar barh box camlight caxis cla clabel clf clim close colorbar colormap comet compass contour
contour3 contourf daspect datetick drawnow errorbar ezcontour ezmesh ezplot ezsurf feather figure fill findobj fplot gca
gcf graphics_toolkit grid hidden histogram hold image imagesc imshow legend light lighting line linkaxes loglog material
mesh meshc meshz newplot orient pareto patch pbaspect pcolor pie plot plot3 plotmatrix plotyy polar print quiver quiver3
rectangle refresh ribbon rotate3d saveas savefig scatter scatter3 semilogx semilogy sgtitle shading shg slice spy stairs
stem stem3 subplot surf surface surfc text title view waitbar waterfall xlabel xticklabels xticks ylabel yticklabels
xtickangle ytickangle yticks zlabel zoom
"""
_WAITING = "beep clc home kbhit more pause sleep sound soundsc uiwait usleep waitfor waitforbuttonpress"
# These would cut Octave off from the harness.
_SETTINGS = "PS1 restoredefaultpath"
_SHELL = """
__ftp_open__ __restful_service__ dos exec fork ftp javaMethod javaObject perl popen popen2 python shell_cmd system
unix urlread urlwrite web webread webwrite
"""

# For each folder: the names that each template stands in for.
_FOLDERS = {
    "always": {
        "nothing": f"{DRAWING} {_WAITING} {_SETTINGS}",
        "limits": "axis xlim ylim zlim",
        "property": "get set",
        "hist": "hist",
        "delete": "delete",
        "input": "input",
        "interactive": "ginput keyboard menu scanf yes_or_no",
        "exit": "exit quit",
        "argv": "argv",
        "fclose": "fclose",
        "random": "rand randn randperm",
        "randi": "randi",
    },
    "no_shell": {"refused": _SHELL},
    "probe": {"reader": "dlmread load", "fminunc": "fminunc"},
}


@cache
def _template(name: str) -> str:
    return (_HERE / "templates" / f"{name}.m").read_text(encoding="utf-8")


def write_harness(home: Path) -> None:
    """Put the harness's Octave code, and each folder of stand-ins, in the folder where Octave starts."""
    shutil.copytree(_HERE / "m", home / "harness")
    for folder, templates in _FOLDERS.items():
        (home / folder).mkdir()
        for template, names in templates.items():
            for name in names.split():
                (home / folder / f"{name}.m").write_text(_template(template).replace("NAME", name), encoding="utf-8")


def shield_harness(home: Path, folders: Iterable[Path]) -> None:
    """Keep the harness on Octave's own built-ins, where the user's `folders` have files such as merge.m or max.m."""
    for name in {file.stem for folder in folders for file in folder.glob("*.m")} & _words_of_harness():
        for ours in ("harness", *_FOLDERS):
            private = home / ours / "private" / f"{name}.m"
            if not private.exists() and not (home / ours / private.name).exists():
                private.parent.mkdir(exist_ok=True)
                private.write_text(_template("builtin").replace("NAME", name), encoding="utf-8")


@cache
def _words_of_harness() -> frozenset[str]:
    code = "".join(file.read_text(encoding="utf-8") for file in _HERE.parent.glob("*/**/*.m"))
    return frozenset(re.findall(r"\b(?!octport_)\w+(?= ?\()", code))


def wrap_function(file: Path, hook: str) -> None:
    """In a scratch copy, send each call of a function file through `hook(name, inner, varargin{:})`.

    The wrapper takes the file's own place, because the current folder beats the path.
    """
    file.rename(file.with_name(f"{INNER_PREFIX}{file.name}"))
    text = _template("wrapper").replace("HOOK", hook).replace("NAME", file.stem)
    file.write_text(text, encoding="utf-8")
