import os
import signal

import wavesim
from distributed import Client, LocalCluster, WorkerPlugin


class DieAtSecondTask(WorkerPlugin):
    """Kills the first worker that starts a second task."""

    def __init__(self, marker):
        self.marker, self.started = marker, 0

    def transition(self, key, start, finish, **_):
        self.started += finish == "executing"
        if self.started == 2 and not self.marker.exists():
            self.marker.touch()
            os.kill(os.getpid(), signal.SIGKILL)


def test_a_cluster_that_loses_a_worker_gives_the_results_of_one_machine(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", os.path.dirname(__file__))
    alone = wavesim.sweep()
    assert alone.passed
    cluster = LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)
    with cluster, Client(cluster) as client:
        client.register_plugin(DieAtSecondTask(tmp_path / "killed"))
        assert wavesim.sweep(client=client, shards=6).json == alone.json
    assert (tmp_path / "killed").exists()
