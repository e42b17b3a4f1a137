from port.files import bundled


def test_the_reference_code_has_its_own_copy_of_the_workflows_data():
    """So that `octport migrate octave_reference` needs nothing else."""
    for name in ("cwaNN.mat", "CWANNbenno.mat"):
        assert (bundled("octave_reference") / name).read_bytes() == (bundled("fixtures") / name).read_bytes()
