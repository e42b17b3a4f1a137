import os

import pytest
from hypothesis import HealthCheck, settings

# The tests run side by side, so threads in the processes that they start would only wait for each other.
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=50, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def octave():
    """Real Octave. Without one, the tests that use it fail."""
    from port.octave import Session

    with Session() as session:
        yield session


@pytest.fixture(scope="session", autouse=True)
def _own_cache(tmp_path_factory):
    """No test reads or fills the user's real cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("OCTPORT_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        yield
