import pytest

import weft


@pytest.fixture(autouse=True)
def sandbox(tmp_path, monkeypatch):
    """Gives each test an empty current folder, and keeps it from the user's state and Slurm job."""
    folder = tmp_path / "project"
    folder.mkdir()
    monkeypatch.chdir(folder)
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    for name in ("WEFT_PROGRAM", "WEFT_TASK", "SLURM_JOB_ID", "SLURM_JOBID"):
        monkeypatch.delenv(name, raising=False)
    return folder


@pytest.fixture
def flow(sandbox):
    return weft.Workflow("flow")
