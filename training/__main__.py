"""Rebuild every list and array that ships: python -m training DATA FOLDER

If FOLDER already holds `tuned.npz`, as when the tuning ran on another machine, only the steps after it are taken.
"""

import subprocess
import sys

from . import aspects, lessons, names, rarity, ship, words
from .inputs import data_and_folder

data, folder = data_and_folder(__doc__)
if (folder / "tuned.npz").exists():
    print(f"Using the tuned weights in {folder}. To tune afresh, name an empty folder.", flush=True)
else:
    names.write_lists()
    words.fit_tables(data)
    # In processes of their own, so that nothing read before the lists and tables changed is used.
    subprocess.run([sys.executable, "-m", lessons.__name__, data, folder], check=True)
    subprocess.run([sys.executable, "-m", "training.tuning.fit", folder], check=True)
ship.ship(data, folder)
words.fit_tags(data)
aspects.fit(data)
rarity.fit()
