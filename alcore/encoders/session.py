"""Starting onnxruntime on a built model."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from alcore.errors import AlcoreError

#: onnxruntime's names for NVIDIA's GPUs and for any under Windows, each with its options.
GPUS = {"CUDAExecutionProvider": {"use_tf32": "0"}, "DmlExecutionProvider": {}}


def open_session(model: Path, threads: int, title: str) -> Any:
    """A quiet session. ``title`` is what a message calls the model.

    It is on a GPU if onnxruntime offers one that starts and agrees with the processor.
    """
    import onnxruntime  # slow to load, and not needed by those who only want a model's name

    onnxruntime.disable_telemetry_events()  # for Windows builds, which ignore the variable
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 4
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    try:
        processor = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # onnxruntime's errors share no narrower base
        raise damaged(model, title) from error
    for provider in GPUS.items():
        if provider[0] in onnxruntime.get_available_providers():
            from alcore.encoders import gpu

            with suppress(Exception):  # a missing driver, or too little memory
                if (session := gpu.Session(model, options, provider)).agrees_with(processor):
                    return session
    return processor


def damaged(model: Path, title: str) -> AlcoreError:
    return AlcoreError(
        f"The {title} at {model} can't be loaded: "
        "delete that file and try again, and it will be rebuilt."
    )
