import nbformat
import pytest
from nbclient import NotebookClient
from support import ROOT, SHARED


@pytest.mark.parametrize("path", sorted((ROOT / "notebooks").glob("*.ipynb")), ids=lambda path: path.stem)
def test_the_notebook_runs_and_draws(path, tmp_path, monkeypatch):
    if SHARED.is_dir():
        monkeypatch.setenv("NASBENCH201", str(SHARED / "data/nasbench201.csv"))
    notebook = NotebookClient(nbformat.read(path, 4), resources={"metadata": {"path": tmp_path}}).execute()
    assert any("image/png" in output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", []))
