"""Write a translation as a project: its modules, data, a copy of the original, and what `pytest` needs."""

import json
import re
from importlib.metadata import distribution
from pathlib import Path, PurePosixPath
from string import Template

from port.files import explained
from port.migrate.casefiles import HANDLES, Code, Pairing
from port.migrate.outfolder import OutFolder
from port.migrate.planning import Plan
from port.migrate.recording import Recording
from port.translate import HandleText, Translation, translate

CASES = "parity/cases"
ORIGINALS = "parity/octave"

_SKELETON = Path(__file__).parent / "skeleton"
# Copied only if a script read them. token.mat is where Coursera's submit.m keeps its password.
_NOT_DATA = re.compile(
    r"(.*\.(asv|docx?|html|ipynb|jl|m~|md|pdf|pptx?|pyc?|r|rmd|svg|zip)|octave-workspace|token\.mat|pyproject\.toml"
    r"|pytest\.ini|setup\.cfg|tox\.ini)",
    re.IGNORECASE,
)


def write_skeleton(recording: Recording, out: OutFolder) -> None:
    """All that does not depend on the translation."""
    course = recording.course
    read = {file for plan in recording.plans for file in plan.read}
    for name in [*course.sources, *course.data]:
        is_data = name not in course.sources and not _NOT_DATA.fullmatch(PurePosixPath(name).name)
        places = [f"{ORIGINALS}/{name}"] * (name in course.sources or name in read)
        places += [name] * (is_data or (name in read and not name.endswith((".m", ".py"))))
        for place in places:
            with explained(course.root / name):
                content = (course.root / name).read_bytes()
            out.write(place, content)
    for folder in {folder for plan in recording.plans for folder in (plan.folder, *plan.path)}:
        for top in (out.root, out.root / ORIGINALS):
            (top / folder).mkdir(parents=True, exist_ok=True)
    name = re.sub(r"[^a-z0-9]+", "-", course.root.name.lower()).strip("-") or "coursework"
    for file in _SKELETON.glob("*.in"):
        out.write(file.stem, Template(file.read_text(encoding="utf-8")).substitute(name=name, octport=_requirement()))


def _requirement() -> str:
    """octport is not on PyPI, so the project must point at wherever this copy came from."""
    origin = json.loads(distribution("octport").read_text("direct_url.json") or "{}")
    if "url" not in origin:
        return '# Add "octport @ <its path or git URL>". It is not on PyPI.'
    vcs = origin.get("vcs_info")
    url = f"{vcs['vcs']}+{origin['url']}@{vcs['commit_id']}" if vcs else origin["url"]
    return f"{json.dumps(f'octport @ {url}')},"


def write_modules(recording: Recording, translation: Translation, out: OutFolder) -> dict[str, Pairing]:
    """Write the Python, and give the Python side of each case by its name."""
    for module in translation.modules.values():
        out.write(module.path, module.text)
    factories = {
        folder: _write_handles(recording, folder, translation, out)
        for folder in dict.fromkeys(plan.folder for plan in recording.plans if plan.handles)
    }

    def pairing(plan: Plan) -> Pairing:
        module = translation.modules[plan.source.path]
        folders = [] if plan.source.is_script else dict.fromkeys([plan.folder, *plan.path, *module.folders])
        return Pairing(
            Code(out.root / module.path, module.function or ""),
            {text: factories[plan.folder][text] for text in plan.handles},
            [out.root / folder for folder in folders if folder != plan.source.folder],
            translated=True,
        )

    return {plan.name: pairing(plan) for plan in recording.plans}


def _write_handles(recording: Recording, folder: str, translation: Translation, out: OutFolder) -> dict[str, Code]:
    """Write the recorded handles of one folder in Python, and give the factory for each one's text."""
    plans = [plan for plan in recording.plans if plan.folder == folder]
    local = {
        PurePosixPath(folder, f"{name}.m").as_posix(): text for plan in plans for name, text in plan.local_files.items()
    }
    if local:
        sources = {path: source.text for path, source in recording.course.sources.items()} | local
        translation = translate(recording.course.root, sources, cautious=sources)
        for path in local:
            out.write(f"{CASES}/{translation.modules[path].path}", translation.modules[path].text)
    handles = {text: handle for plan in plans for text, handle in plan.handles.items()}
    name = PurePosixPath(CASES, folder, HANDLES).as_posix()
    out.write(name, translation.handles([HandleText(text, list(handles[text].workspace), folder) for text in handles]))
    return {text: Code(out.root / name, f"make_{number}") for number, text in enumerate(handles, 1)}
