"""The floor-plan ablation: briefs, proposals, a baseline and the statistics."""

import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the command line does: the matrices are small
