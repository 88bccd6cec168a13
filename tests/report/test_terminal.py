import io

import pytest

from appsetctl.report.terminal import Terminal


class Screen(io.TextIOWrapper):
    def isatty(self):
        return True


@pytest.fixture(autouse=True)
def plain_environment(monkeypatch):
    for name in ("NO_COLOR", "FORCE_COLOR", "TERM", "COLUMNS"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr("rich.console.detect_legacy_windows", lambda: False)


@pytest.mark.parametrize(
    ("stream", "environment", "color", "width"),
    [
        (Screen, {}, True, None),
        (Screen, {"COLUMNS": "72"}, True, 72),
        (Screen, {"COLUMNS": "3"}, True, 20),
        (Screen, {"COLUMNS": "wide"}, True, None),
        (Screen, {"NO_COLOR": "1"}, False, None),
        (Screen, {"NO_COLOR": ""}, True, None),
        (Screen, {"TERM": "dumb"}, False, None),
        (Screen, {"FORCE_COLOR": "0"}, False, None),
        (io.TextIOWrapper, {"COLUMNS": "72"}, False, None),
        (io.TextIOWrapper, {"FORCE_COLOR": "1"}, True, None),
        (io.TextIOWrapper, {"FORCE_COLOR": "1", "NO_COLOR": "1"}, False, None),
    ],
)
def test_colour_and_width(monkeypatch, stream, environment, color, width):
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    assert Terminal.of(stream(io.BytesIO(), encoding="UTF-8")) == Terminal(color, width, True)


@pytest.mark.parametrize("encoding", ["ascii", "cp1252"])
def test_other_encodings_get_ascii(encoding):
    assert not Terminal.of(Screen(io.BytesIO(), encoding=encoding)).unicode
