"""The time and memory of three-level REML with CR2 errors, as the rows grow. Prints JSON.

OPENBLAS_NUM_THREADS=1 python -m benchmarks.pooling_cost
"""

import json
import time
import tracemalloc

from metaanalysis.method.pooling.analysis import Analysis
from tests.metaanalysis.pooling.test_analysis import simulated


def measure(studies):
    rows, began = simulated(studies, 12), time.process_time()
    fit = Analysis.of(rows, "multilevel", "robust").pooled
    seconds = round(time.process_time() - began, 3)
    tracemalloc.start()
    assert Analysis.of(rows, "multilevel", "robust").pooled == fit
    megabytes = round(tracemalloc.get_traced_memory()[1] / 1e6, 1)
    tracemalloc.stop()
    return {"rows": fit.k, "cpu_seconds": seconds, "megabytes": megabytes, "sigma2": fit.sigma2}


if __name__ == "__main__":
    print(json.dumps([measure(studies) for studies in (80, 800, 8000)], indent=2))
