"""Score the tuning corpus with its own yardstick, and fail on a drop.

usage: accuracy.py FOLDER [METHOD...]     (FOLDER holds corpus/ and score.py)
"""

import runpy
import subprocess
import sys
import tempfile
from pathlib import Path

from vampbic import ModelError
from vampbic.features.models import model_file

SPLICED = {"news": 0.95, "talk": 0.95, "singers": 0.86, "choir": 0.94}
FLOORS = {
    "auto": SPLICED | {"natural": 0.65, "mean": 0.88},
    "conversation": SPLICED | {"natural": 0.75, "mean": 0.89},
    "dcap": {"mean": 0.58},
    "growing": {"mean": 0.55},
    "sequential": {"mean": 0.53},
}
STEADY = {"auto": 0.5, "conversation": 0.5}  # False alarms a minute.

folder, drops = Path(sys.argv[1]), []
score = runpy.run_path(str(folder / "score.py"))["score"]
for method in sys.argv[2:] or FLOORS:
    print(f"\n{method}", flush=True)
    try:
        if method == "conversation":
            model_file()
    except ModelError as error:
        print(f"skipped: {error}")
        continue
    with tempfile.TemporaryDirectory() as found:
        options = ["-m", method, "-f", "audacity", "-o", found]
        subprocess.run(
            [sys.executable, "-m", "vampbic", "segment", folder / "corpus", *options], check=True
        )
        figures = score(folder / "corpus", Path(found))
    drops += [
        f"{method}: {kind}"
        for kind, floor in FLOORS.get(method, {}).items()
        if figures[kind] < floor
    ]
    drops += [f"{method}: steady"] * (figures["steady"] > STEADY.get(method, float("inf")))
sys.exit(f"accuracy dropped in {', '.join(drops)}" if drops else None)
