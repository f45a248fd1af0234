"""Where the model that `conversation` uses is kept. It is pyannote's segmentation-3.0."""

import logging
from importlib.util import find_spec
from pathlib import Path

from vampbic.base.paths import UserPath
from vampbic.errors import ModelError

REPOSITORY, FILE = "onnx-community/pyannote-segmentation-3.0", "onnx/model.onnx"
REVISION = "733a93b6473d019a773298e08cefa686894b1854"


def model_file(given: str = "") -> Path:
    """The given copy, or else the hub's, which is fetched the first time."""
    if not (find_spec("onnxruntime") and find_spec("huggingface_hub")):
        raise ModelError(
            'conversation needs the neural extra: in vampbic\'s folder, run pip install ".[neural]"'
        )
    if given:
        if not UserPath(given).is_file():
            raise ModelError(f"the model {given} is not a file")
        return UserPath(given)

    import huggingface_hub as hub

    if isinstance(kept := hub.try_to_load_from_cache(REPOSITORY, FILE, revision=REVISION), str):
        return Path(kept)
    if not hub.constants.HF_HUB_OFFLINE:
        logging.getLogger("vampbic").warning(
            "Fetching %s (6 MB, MIT licence) from huggingface.co, once. No audio is sent.",
            REPOSITORY,
        )
    try:
        return Path(hub.hf_hub_download(REPOSITORY, FILE, revision=REVISION))
    except Exception as error:  # The hub passes on its HTTP library's errors too.
        raise ModelError(
            f"the model can't be fetched ({type(error).__name__}). Run this once while online, or "
            f"copy https://huggingface.co/{REPOSITORY}/resolve/{REVISION}/{FILE} here and name it "
            "with --model"
        ) from None
