import runpy

from dask.distributed import Client
from helpers import ROOT


def test_the_dask_recipe_runs_on_two_workers(tmp_path):
    recipe = runpy.run_path(str(ROOT / "examples/dask_corpus.py"))
    text = "".join(f"Ich weiß dass er {n} Äpfel kauft.\n" for n in range(2, 800))
    (tmp_path / "in.txt").write_text(text, "utf-8")
    cluster = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1"}
    with Client(**cluster, dashboard_address=None) as client:
        paths = str(tmp_path / "in.txt"), str(tmp_path / "out/*.txt")
        recipe["correct_corpus"](client, *paths, blocksize="2kB")
        tasks = client.run(lambda dask_worker: dask_worker.state.executed_count)
    assert len(tasks) == 2 and all(tasks.values())
    parts = sorted((tmp_path / "out").iterdir())
    corrected = "".join(part.read_text("utf-8") for part in parts)
    assert corrected == text.replace("weiß", "weiß,")
