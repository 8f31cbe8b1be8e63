"""The one way to write a file: by one program at a time, whole or not at all, and keeping what was there."""

import errno
import glob
import os
import shutil
import tempfile
import threading
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import BinaryIO, TypeAlias

from regretless.support.backups import Stamp, are_identical, back_up, stamp_of
from regretless.support.errors import PathError
from regretless.support.files import PathLike, as_path
from regretless.support.stopping import listening, saving
from regretless.support.warning import notices, warn_caller

Save: TypeAlias = Callable[[PathLike], object]
# The versions of files that a writer carries on from: those that it was loaded from, and those that it has saved.
Lineage: TypeAlias = set[Stamp | None]

LOCK_SECONDS = 3.0  # to wait for another writer
RETRY_SECONDS = (0.2, 1.0)  # before each further try at a last save
_NO_LOCKS = (errno.ENOLCK, errno.ENOSYS, errno.ENOTSUP, errno.EOPNOTSUPP)  # as on some network file systems
_LONGEST_NAME = 50  # characters of a file's name in those of its hidden companions
EXPORTS: Lineage = set()  # a program may write its own text and pictures again and again


class Output(os.PathLike[str]):
    """A path whose lock is held, from `reserved`. Whatever writes to a path can be given one."""

    def __init__(self, path: PathLike) -> None:
        self.last_save: Save | None = None  # what to write when the reservation ends, however it ends
        self.written: Stamp | None = None  # the latest version that was written through it
        self._path = path
        self._target = _writable_target(path)
        self._one_write = threading.Lock()

    def __fspath__(self) -> str:
        return os.fspath(self._path)

    __str__ = __fspath__

    def checkpoint(self, save: Save) -> bool:
        """A save whose failure does not end the work, since another will follow. It says whether it succeeded."""
        try:
            with saving():
                save(self)
        except (PathError, MemoryError) as error:
            warn_caller(f"{_reason(self, error)} The work goes on, and saving will be tried again.")
            return False
        return True

    def save_last(self) -> None:
        """Where it fails every time, the PathError says where the work was saved instead."""
        with saving() if self.last_save else nullcontext():
            save, self.last_save = self.last_save, None
            if save is None:
                return
            for pause in (0, *RETRY_SECONDS):
                time.sleep(pause)
                try:
                    save(self)
                except (PathError, MemoryError) as error:
                    reason = _reason(self, error)
                else:
                    return
            raise PathError(f"{reason} {_rescued(save, self._target.name)}")

    @contextmanager
    def _locked(self) -> Iterator[None]:
        import filelock

        path = _companion(self._target, "lock")
        lock = filelock.FileLock(path, LOCK_SECONDS, fallback_to_soft=False)  # a soft lock would outlive a kill
        with _naming(self):
            try:
                lock.acquire()
            except filelock.Timeout:
                raise OSError("another run is writing it. Wait for that to end, or choose another file") from None
            except OSError as error:
                if error.errno not in _NO_LOCKS:
                    raise
        try:
            for left_by_a_kill in glob.glob(f"{glob.escape(str(_companion(self._target, '')))}{'[0-9a-f]' * 8}.tmp"):
                _remove(Path(left_by_a_kill))
            yield
        finally:
            _remove(path)  # while it is held: whoever has it open then finds it unlinked, and makes a new one
            lock.release()

    @contextmanager
    def _replacing(self, lineage: Lineage) -> Iterator[BinaryIO]:
        with self._one_write, _naming(self), _temporary_beside(_writable_target(self._path)) as temporary:
            with temporary.open("xb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            target, old, backup = self._target, stamp_of(self._target), None
            with saving():
                if old:
                    shutil.copymode(target, temporary)
                    is_outdated = old == self.written or old in lineage
                    if old.size and not is_outdated and not are_identical(target, temporary):
                        backup = back_up(target)
                temporary.replace(target)
                _sync_folder(target.parent)
                self.written = stamp_of(target)
                lineage.discard(old)
                lineage.add(self.written)
                if backup:
                    shown = f"{self}.bak" if not as_path(self).is_symlink() else backup
                    notices.warning("%s already existed. What it held is kept as %s.", self, shown)


@contextmanager
def reserved(path: PathLike, on_failure: Callable[[PathError], object] = warn_caller) -> Iterator[Output]:
    """Hold a file for a whole piece of work. An `Output` is given back, and its last save is left to its owner.

    A last save that fails is reported, not raised, so that the caller still has the result.
    """
    if isinstance(path, Output):
        yield path
        return

    def finish() -> None:
        try:
            output.save_last()
        except PathError as error:
            on_failure(error)

    output = Output(path)
    with listening(), output._locked():
        try:
            yield output
            finish()
        finally:
            finish()  # also if a signal has come just before the first could begin


def reserved_if_any(path: PathLike | None) -> AbstractContextManager[Output | None]:
    return nullcontext() if path is None else reserved(path)


@contextmanager
def replacing(path: PathLike, lineage: Lineage = EXPORTS) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` once it is whole, so a kill leaves the old one or the new.

    The old one is backed up, unless it is empty, the same as the new, or in the writer's `lineage`.
    """
    with reserved(path) as output, output._replacing(lineage) as file:
        yield file


def write_text(path: PathLike, text: str, lineage: Lineage = EXPORTS) -> None:
    with replacing(path, lineage) as file:
        file.write(text.encode())


def check_writable(path: PathLike) -> None:
    """Fail now if replacing(path) would fail later."""
    with _naming(path), _temporary_beside(_writable_target(path)) as temporary:
        temporary.touch(exist_ok=False)


def _writable_target(path: PathLike) -> Path:
    target = Path(os.path.realpath(as_path(path)))
    with _naming(path):
        if os.fspath(path).endswith(("/", os.sep)) or (target.exists() and not target.is_file()):
            raise OSError("it is a folder or a device, not a file")
        if target.exists() and not os.access(target, os.W_OK):
            raise OSError("it is read-only")
        if not target.parent.is_dir():
            raise OSError(f"there is no folder {target.parent}")
    return target


def _rescued(save: Save, name: str) -> str:
    try:
        spare = Path(tempfile.mkdtemp(prefix="regretless-"), name)
        try:
            save(spare)
        finally:
            with suppress(OSError):
                spare.parent.rmdir()  # only if it is empty
    except (OSError, MemoryError):
        return "It could not be saved in the temporary folder either."
    return f"It is saved as {spare} instead."


def _reason(path: PathLike, error: Exception) -> str:
    return str(error) if isinstance(error, PathError) else f"Cannot write {path}: there is not enough memory."


@contextmanager
def _naming(path: PathLike) -> Iterator[None]:
    try:
        yield
    except PathError:
        raise
    except OSError as error:
        raise PathError(f"Cannot write {path}: {error.strerror or error}.") from None


def _companion(target: Path, ending: str) -> Path:
    name = target.name
    if len(name) > _LONGEST_NAME:
        name = f"{name[:_LONGEST_NAME]}-{zlib.crc32(os.fsencode(name)):x}"
    return target.with_name(f".{name}.{ending}")


@contextmanager
def _temporary_beside(target: Path) -> Iterator[Path]:
    temporary = _companion(target, f"{os.urandom(4).hex()}.tmp")
    try:
        yield temporary
    finally:
        _remove(temporary)


def _remove(path: Path) -> None:
    with suppress(OSError):
        path.unlink()


def _sync_folder(folder: Path) -> None:
    with suppress(OSError):  # Windows and some network drives cannot
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
