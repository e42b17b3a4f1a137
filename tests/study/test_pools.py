import socket
import subprocess
import sys

import pytest

from port.errors import PortError
from port.study import pools

# In a process of its own, so that Dask's threads and handlers stay out of this one.
CLUSTER = """
import sys
from distributed import LocalCluster

with LocalCluster(
    n_workers=1, threads_per_worker=2, host="127.0.0.1", scheduler_port=0, dashboard_address=None,
    scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"}, local_directory=sys.argv[1],
) as cluster:
    print(cluster.scheduler_address, flush=True)
    sys.stdin.read()
"""


@pytest.fixture
def scheduler(tmp_path_factory):
    command = [sys.executable, "-c", CLUSTER, str(tmp_path_factory.mktemp("dask"))]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as cluster:
        yield cluster.stdout.readline().strip()


def test_a_dask_cluster_gives_the_same_results(study, project, scheduler, monkeypatch):
    models = {
        "forest": {"use": "random_forest", "params": {"n_estimators": 5}},
        "mine": "mine.py:Counted",
        "stacking": {"members": ["forest", "mine"]},
    }
    here = study(models, cache=False)
    monkeypatch.setattr(pools, "Worker", None)  # nothing may run here
    there = study(models | {"hangs": {"use": "mine.py:Hangs", "timeout": 0.5}}, scheduler=scheduler, refit=True)
    assert {name: model.status for name, model in there.stopped.items()} == {"hangs": "timed out"}
    for name in models:
        assert there["kfold"][name].split_accuracies.tolist() == here["kfold"][name].split_accuracies.tolist()
        assert there["kfold"][name].roc_auc == here["kfold"][name].roc_auc
    assert there.fitted["stacking"].predict([[0] * 5]).shape == (1,)

    monkeypatch.setitem(pools._LIBRARIES, "NumPy", ["scipy"])
    with pytest.raises(PortError, match=r"has NumPy .* They must agree"):
        study({"knn": {}}, scheduler=scheduler)


def test_a_scheduler_that_is_not_there(study, monkeypatch):
    monkeypatch.setattr(pools, "_CONNECT_SECONDS", 0.2)
    with socket.socket() as closed:  # ours, and not listening
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(PortError, match="Could not reach a Dask scheduler"):
            study({"knn": {}}, scheduler=f"tcp://127.0.0.1:{closed.getsockname()[1]}")
