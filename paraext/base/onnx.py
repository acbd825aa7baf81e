"""Opening a model in ONNX Runtime."""

import os
from pathlib import Path
from typing import Any


def session(model: Path) -> Any:
    """Load a model to run on the calling thread, so that no count of threads changes a result."""
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(os.fspath(model), options, ["CPUExecutionProvider"])
