"""Work off the GUI thread. The newest request wins, and an out-of-date answer is never given."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from clusterlab.base.errors import Refusal, Stopped
from clusterlab.base.work import Control, checkpoint, controlled_by

T = TypeVar("T")
STOPPED = Refusal("Stopped. To go on, turn to another tab and back.")


@dataclass(eq=False)
class Job:
    title: str
    """Empty for work that the user neither sees nor stops."""
    on_value: Callable[[Any], object]
    on_end: Callable[[Refusal | None], object]
    control: Control = field(default_factory=Control)


class Jobs(QObject):
    """Runs jobs on named lanes, one thread a lane, and hands their values to the GUI thread."""

    WRITES = "writes"
    """The lane whose jobs finish even if the window closes."""
    LONG_WRITES = "long writes"
    """For those that would hold up saving. They are stopped if the window closes."""

    EDITS = "edits"
    """For changes of the document that take a while to make."""

    changed = Signal()
    _posted = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.running: dict[Job, object] = {}
        self._lanes: dict[object, ThreadPoolExecutor] = {}
        self._closed = False
        self._posted.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def writing(self) -> str:
        """The title of a write that the user is waiting for; empty if there is none."""
        lanes = self.WRITES, self.LONG_WRITES
        return next((j.title for j, lane in self.running.items() if j.title and lane in lanes), "")

    @property
    def visible(self) -> Job | None:
        """The oldest job that the user can see and stop."""
        return next((job for job in self.running if job.title), None)

    def submit(self, lane: object, job: Job, work: Callable[[], Iterable[Any]]) -> None:
        if self._closed:
            return
        if lane not in self._lanes:
            self._lanes[lane] = ThreadPoolExecutor(1, thread_name_prefix="job")
        self.running[job] = lane
        self._lanes[lane].submit(self._perform, job, work)
        self.changed.emit()

    def run(
        self,
        lane: object,
        title: str,
        work: Callable[[], T],
        done: Callable[[T], object] = lambda _: None,
        failed: Callable[[Refusal], object] = lambda _: None,
    ) -> None:
        """Work with one answer. `failed` hears `STOPPED` if the user stops it."""
        job = Job(title, done, lambda refusal: refusal and failed(refusal))
        self.submit(lane, job, lambda: [work()])

    def after(self, lane: object, call: Callable[[], object]) -> None:
        """At once, or else when the lane has no more work that the user can see."""
        if any(job.title and own == lane for job, own in self.running.items()):
            self.run(lane, "", lambda: None, lambda _: self.after(lane, call))
        else:
            call()

    def stop(self) -> None:
        """Stop all that the user can see. A write that has already finished still says so."""
        for job, lane in list(self.running.items()):
            if job.title and lane == self.WRITES:
                job.control.stop.set()
            elif job.title and job in self.running:
                self._drop(job)
                job.on_end(STOPPED)

    def cancel(self, lane: object) -> None:
        """Nothing more is heard of its jobs."""
        for job in [job for job, own in self.running.items() if own == lane]:
            self._drop(job)

    def close(self) -> None:
        self._closed = True
        for job, lane in self.running.items():
            if lane != self.WRITES:
                job.control.stop.set()
        self.running.clear()
        self.changed.emit()

    def wait(self) -> None:
        """After `close`: block until the threads have ended."""
        for lane in self._lanes.values():
            lane.shutdown()

    def _drop(self, job: Job) -> None:
        job.control.stop.set()
        if self.running.pop(job, None) is not None:
            self.changed.emit()

    def _perform(self, job: Job, work: Callable[[], Iterable[Any]]) -> None:
        """In a worker. It only posts calls; the GUI thread makes them."""
        failure: BaseException | None = None
        try:
            with controlled_by(job.control):
                checkpoint()
                for item in work():
                    self._posted.emit(partial(self._value, job, item))
        except Stopped:
            failure = STOPPED
        except MemoryError:
            failure = Refusal("There is not enough memory for that. Use fewer rows or columns.")
        except Refusal as refusal:
            failure = refusal.with_traceback(None)  # its frames would keep the data alive
        except BaseException as error:  # a panic in polars is not an Exception
            failure = error
        self._posted.emit(partial(self._end, job, failure))

    def _deliver(self, call: Callable[[], None]) -> None:
        call()

    def _value(self, job: Job, value: object) -> None:
        if job in self.running:
            job.on_value(value)

    def _end(self, job: Job, error: BaseException | None) -> None:
        if self.running.pop(job, None) is None:
            return
        self.changed.emit()
        if error is None or isinstance(error, Refusal):
            job.on_end(error)
        else:
            job.on_end(Refusal("That did not work, because of an unexpected error."))
            raise error


class Derived(Generic[T]):
    """A value that is worked out in the background, and again whenever its key changes."""

    def __init__(self, jobs: Jobs, title: str, changed: Callable[[], object]) -> None:
        self._jobs, self._title, self._changed = jobs, title, changed
        self._key: object = None
        self.busy = False
        self.value: T | None = None
        self.refusal: Refusal | None = None

    @property
    def stopped(self) -> bool:
        return self.refusal is STOPPED

    @property
    def why_missing(self) -> str:
        return str(self.refusal or "Working…")

    def want(self, key: object, work: Callable[[], T]) -> T | None:
        """The value for `key`, or None until `work` has given it."""
        return self.stream(key, lambda: [work()])

    def stream(self, key: object, work: Callable[[], Iterable[T]]) -> T | None:
        """The latest value that `work` has yielded for `key`."""
        if key != self._key:
            self.drop()
            self._start(key, work)
        return self.value

    def drop(self) -> None:
        self._key = self.value = self.refusal = None
        self.busy = False
        self._jobs.cancel(self)

    def pause(self) -> None:
        """Nobody is looking: give up unfinished work, and keep what is finished."""
        if self.busy or self.stopped:
            self.drop()

    def _start(self, key: object, work: Callable[[], Iterable[T]]) -> None:
        self._key, self.busy = key, True
        self._jobs.submit(self, Job(self._title, self._take, self._finish), work)

    def _take(self, value: T) -> None:
        self.value = value
        self._changed()

    def _finish(self, refusal: Refusal | None) -> None:
        self.busy, self.refusal = False, refusal
        self._changed()


def growing(items: Iterable[T]) -> Iterable[tuple[T, ...]]:
    """All the items so far, after each one."""
    seen: tuple[T, ...] = ()
    for item in items:
        seen += (item,)
        yield seen
