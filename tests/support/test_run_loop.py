"""The run loop, on jobs that only count."""

import math
import threading
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from regretless.support.checkpoints import Checkpoints
from regretless.support.output import reserved
from regretless.support.run_loop import Job, Limits, NumberedSteps, Observer, Stopwatch, run


class Appointments(Observer):
    def __init__(self, job, steps):
        self.job, self.left, self.kept = job, sorted(steps), []

    def look(self, status):
        if self.left and self.job.done == self.left[0]:
            self.kept.append(self.left.pop(0))
        self.due = self.left[0] if self.left else math.inf


@given(st.integers(0, 10**6), st.integers(0, 10**4), st.sets(st.integers(0, 10**4), max_size=8))
def test_every_step_is_done_once_and_slices_end_where_observers_ask(first, count, offsets):
    done = []
    job = NumberedSteps(lambda start, stop: done.extend(range(start, stop)), first)
    observer = Appointments(job, [first + offset for offset in offsets])
    assert run(job, Limits(count), [observer]) == "iterations"
    assert done == list(range(first, first + count))
    assert observer.kept == sorted(first + offset for offset in offsets if offset <= count)


def test_an_observer_or_a_cancel_ends_the_run():
    class Enough(Observer):
        def look(self, status):
            return "enough" if status.steps else None

    assert run(NumberedSteps(lambda *_: None), Limits(), [Enough()]) == "enough"
    cancel = threading.Event()
    job = NumberedSteps(lambda *_: cancel.set())
    assert (run(job, Limits(), cancel=cancel), job.done) == ("interrupt", 1)
    assert run(job, Limits(0), cancel=cancel) == "iterations"


def test_a_time_limit_waits_for_the_fewest_steps():
    job = NumberedSteps.one_by_one(lambda _: time.sleep(0.002))
    assert (run(job, Limits(seconds=1e-6)), job.done) == ("seconds", 1)
    job = NumberedSteps(lambda *_: time.sleep(0.002), first=7, fewest=3)
    assert (run(job, Limits(seconds=1e-6)), job.done) == ("seconds", 10)


def test_the_clock_and_the_lock_cover_the_work_alone():
    lock, clock, seen = threading.Lock(), Stopwatch(5.0), []

    class Slow(Observer):
        def before_slice(self):
            before = clock.seconds
            time.sleep(0.01)
            seen.append((lock.locked(), clock.seconds - before))

    run(NumberedSteps(lambda *_: seen.append(lock.locked())), Limits(1), [Slow()], lock=lock, clock=clock)
    assert seen == [(False, 0), True]
    assert clock.seconds > 5


def test_checkpoints_save_on_the_way_and_after_an_error(tmp_path):
    class Failing(Job):
        done = 0

        def advance(self, most, seconds_left):
            self.done += 1
            1 / (3 - self.done)

    job, saved = Failing(), []
    with pytest.raises(ZeroDivisionError), reserved(tmp_path / "run") as output:
        run(job, Limits(), [Checkpoints(output, lambda path: saved.append(job.done), 0)])
    assert saved == [0, 1, 2, 3]


def test_the_clock_goes_on_while_work_is_under_way_elsewhere():
    class Slow(Observer):
        def before_slice(self):
            time.sleep(0.02)

    class Elsewhere(Job):
        done = slices = 0

        def advance(self, most, seconds_left):
            self.slices += 1
            self.done = self.slices // 3

        def is_under_way(self):
            return self.slices % 3 > 0

    job, clock = Elsewhere(), Stopwatch()
    assert run(job, Limits(seconds=0.001), [Slow()], clock=clock) == "seconds"
    assert (job.slices, clock.seconds > 0.039) == (3, True)
