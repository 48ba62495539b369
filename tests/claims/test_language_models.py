from pathlib import PureWindowsPath

import pytest

from helpers.claims.language_models import measure_models


def test_a_hub_name_keeps_its_slash_on_windows(monkeypatch):
    class OnWindows(PureWindowsPath):
        def is_dir(self):
            return False

    def read_model(name):
        raise LookupError(name)

    monkeypatch.setattr("helpers.claims.language_models.Path", OnWindows)
    monkeypatch.setattr("helpers.claims.language_models.read_model", read_model)
    with pytest.raises(LookupError, match="hf:org/name"):
        measure_models("org/name", None, None)
