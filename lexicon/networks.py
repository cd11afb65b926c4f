"""Load the shipped networks."""

from functools import cache
from pathlib import Path

import onnxruntime


@cache
def load_network(path: Path) -> onnxruntime.InferenceSession:
    """On one thread, because the work is spread over processes."""
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
