"""A Dask scheduler and its workers, as real processes on loopback."""

import subprocess
import sys
import time

import distributed
import psutil

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


class Cluster:
    """Workers have no nanny, so one that is killed stays dead. They cannot import the tests."""

    def __init__(self, folder, workers):
        self.folder, self.processes = folder, []
        self.scheduler = self._start("scheduler", "--port", "0")
        self.client = distributed.Client(scheduler_file=folder / "scheduler.json", set_as_default=False, timeout=120)
        self.address = self.client.scheduler.address
        self.workers = [self.add_worker() for _ in range(workers)]
        wait_until(lambda: len(self.client.nthreads()) == workers)

    def add_worker(self):
        return self._start("worker", "--no-nanny", "--nthreads", "1", "--local-directory", self.folder)

    def _start(self, part, *options):
        command = [sys.executable, "-m", f"distributed.cli.dask_{part}", "--scheduler-file", "scheduler.json"]
        self.processes.append(
            psutil.Popen([*command, *LOOPBACK, *map(str, options)], cwd=self.folder, stderr=subprocess.DEVNULL)
        )
        return self.processes[-1]

    def jobs_done(self):
        """By each worker."""
        return list(self.client.run(lambda dask_worker: dask_worker.state.executed_count).values())

    def kill_a_busy_worker(self):
        def pid_if_busy(dask_worker):
            import os

            return any("run" in str(task.key) for task in dask_worker.state.executing) and os.getpid()

        psutil.Process(wait_until(lambda: max(self.client.run(pid_if_busy).values()))).kill()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.client.status == "running":
            self.client.close(timeout=5)
        for process in self.processes:
            if process.poll() is None:
                process.kill()
            process.wait()
