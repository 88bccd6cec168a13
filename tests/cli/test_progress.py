"""Progress is for a terminal. The tests take the second of patience away, so that nothing is timed."""

import io
import threading

from appsetctl.cli import progress


class Screen(io.StringIO):
    def __init__(self, is_terminal):
        super().__init__()
        self.is_terminal = is_terminal
        self.shows_progress = threading.Event()

    def isatty(self):
        return self.is_terminal

    def write(self, text):
        if "Planning" in text:
            self.shows_progress.set()
        return super().write(text)


def screen(monkeypatch, *, is_terminal, patience):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(progress, "PATIENCE_SECONDS", patience)
    monkeypatch.setattr("sys.stderr", stream := Screen(is_terminal))
    return stream


def test_long_work_on_a_terminal(monkeypatch):
    stream = screen(monkeypatch, is_terminal=True, patience=0)
    with progress.progress("Planning"):
        assert stream.shows_progress.wait(60)


def test_short_work_on_a_terminal(monkeypatch):
    stream = screen(monkeypatch, is_terminal=True, patience=3600)
    with progress.progress("Planning"):
        pass
    assert stream.getvalue() == ""


def test_nothing_runs_for_a_pipe(monkeypatch):
    stream, threads = screen(monkeypatch, is_terminal=False, patience=0), threading.active_count()
    with progress.progress("Planning"):
        assert threading.active_count() == threads
    assert stream.getvalue() == ""
