"""Times exp-a-spiel on phantom tic-tac-toe, on one thread. It takes an hour, so keep the JSON line that it prints."""

import json
import os
import time

os.environ["OMP_NUM_THREADS"] = "1"

import eas

began = time.process_time()
traverser = eas.PtttTraverser()
ready = time.process_time()
measured = traverser.ev_and_exploitability(*traverser.construct_uniform_strategies())
figures = {"set_up": ready - began, "exploitability": time.process_time() - ready}
print(json.dumps(figures | {"value": measured.ev0, "gains": list(measured.expl)}))
