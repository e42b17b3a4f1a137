from port.migrate.coursework import Coursework
from port.migrate.twins import find_twins, python_functions


def test_a_name_that_several_folders_use_goes_to_the_nearest(tmp_path, write):
    octave = {f"{name}.m": f"function {name.split('/')[1]}(x) % {name}" for name in ["a/predict", "b/predict"]}
    octave |= {"a/costFunction.m": "function costFunction(x)", "a/twice.m": "function twice(x)"}
    python = {
        "py/b.py": "def predict(x): ...\ndef cost_function(x): ...",
        "py/one.py": "def twice(x): ...",
        "py/two.py": "def twice(x): print 'Python 2'",
    }
    course = Coursework.read(write(tmp_path, octave | python))
    twins = find_twins(course, python_functions(tmp_path / "py"))
    assert {path: [code.file.stem for code in found] for path, found in twins.items()} == {
        "a/predict.m": [],
        "b/predict.m": ["b"],
        "a/costFunction.m": ["b"],
        "a/twice.m": ["one", "two"],
    }
