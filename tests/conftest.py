import os
import signal

import pytest

pytest.register_assert_rewrite("helpers")
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")


@pytest.fixture(autouse=True)
def _work_in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def _heed_ctrl_c():
    """A job in the background starts with it ignored, and OVITO's handler then crashes."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
