"""The streams of macOS and Windows, over watchdog's own code for them, with the system's calls stood in for."""

import ctypes
import importlib
import queue
import sys
from types import SimpleNamespace
from unittest import mock

import psutil
import pytest

from journal_skill.store.watch import choice

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="there, the other tests use the real ones")


@pytest.fixture(autouse=True)
def forgetting_modules():
    importlib.import_module("watchdog.observers")
    with mock.patch.dict(sys.modules):
        yield


def heard(told, count):
    return [told.get(timeout=10) for _ in range(count)]


def test_macos_names_paths_from_the_root_and_tells_of_dropped_notices(monkeypatch):
    batches, told = queue.SimpleQueue(), queue.SimpleQueue()

    def run(callback, started):
        started()
        for paths, flags in iter(batches.get, None):
            callback(paths, [1] * len(paths), flags, [1] * len(paths))

    native = SimpleNamespace(run=run, stop=lambda: batches.put(None))
    sys.modules["_watchdog_fsevents"] = SimpleNamespace(Stream=lambda paths, latency: native)
    monkeypatch.setattr(sys, "platform", "darwin")
    stream = choice.listen("/Users/me/trading", told.put)
    modified, must_scan = 0x11000, 0x3
    batches.put((["/Users/me/Trading/journal/a.md", "/Users/me/Trading/.git/x"], [modified, modified]))
    batches.put((["/Users/me/Trading/"], [must_scan]))
    assert heard(told, 4) == ["journal/a.md", ".git/x", None, ""]
    stream.close()
    stream.join(10)
    assert not stream.is_alive()


def test_windows_names_paths_with_slashes_and_tells_of_an_overflow(monkeypatch, tmp_path):
    records, told, kernel = queue.SimpleQueue(), queue.SimpleQueue(), mock.Mock()

    def read(handle, buffer, size, recursive, wanted, length, *_):
        action, path = records.get()
        name, record = path.encode("utf-16-le"), winapi.FileNotifyExtendedInformation(Action=action)
        record.FileNameLength = len(name)
        whole = bytes(record)[: type(record).FileName.offset] + name if action else b""
        ctypes.memmove(buffer, whole, len(whole))
        length._obj.value = len(whole)

    kernel.ReadDirectoryChangesExW.side_effect = read
    kernel.CancelIoEx.side_effect = lambda *_: records.put((0, ""))
    monkeypatch.setattr(ctypes, "WinDLL", lambda *_, **__: kernel, raising=False)
    winapi = importlib.import_module("watchdog.observers.winapi")
    monkeypatch.setattr(sys, "platform", "win32")
    (tmp_path / "journal").mkdir()
    stream = choice.listen(str(tmp_path), told.put)
    modified, moved, overflow = winapi.FILE_ACTION_MODIFIED, winapi.FILE_ACTION_RENAMED_NEW_NAME, 0
    for record in [(modified, "journal"), (modified, "journal\\é.md"), (moved, "journal"), (overflow, "")]:
        records.put(record)
    assert heard(told, 3) == ["journal/é.md", "journal", None]
    stream.close()
    assert kernel.CloseHandle.called


@pytest.mark.parametrize(("kind", "local"), [("apfs", True), ("NTFS", True), ("smbfs", False), ("FAT32", False)])
def test_only_a_disk_of_this_machine_is_believed(monkeypatch, tmp_path, kind, local):
    disks = [SimpleNamespace(mountpoint=at, fstype=of) for at, of in [("/proc", "apfs"), (str(tmp_path), kind)]]
    monkeypatch.setattr(psutil, "disk_partitions", lambda: disks)
    monkeypatch.setattr(sys, "platform", "darwin")
    assert (choice._kind_of_disk(str(tmp_path)) in choice.LOCAL) == local
