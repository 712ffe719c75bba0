import pytest


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    """Each test starts in a folder of its own, where the program leaves its files."""
    monkeypatch.chdir(tmp_path)
