"""Getting a model ready: fetched or found, verified, built once, and cached."""

import errno
import hashlib
import os
import shutil
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import platformdirs
from filelock import FileLock

from alcore.encoders import dinov2
from alcore.encoders.download import download
from alcore.encoders.session import damaged
from alcore.errors import AlcoreError

if TYPE_CHECKING:
    import onnx

FILENAME = "model.safetensors"
_DISK_FULL = (errno.ENOSPC, errno.EDQUOT)

Progress = Callable[[int, int], None]


class File(NamedTuple):
    name: str
    size: int
    sha256: str


class Model(NamedTuple):
    """A published model, pinned to the byte."""

    #: Vectors made under different names can't be mixed: change it with anything that changes them.
    name: str
    #: What a message calls it.
    title: str
    repository: str
    revision: str
    files: tuple[File, ...]
    #: Makes the graph from the verified files, which it is given by name.
    build: Callable[[Mapping[str, Path]], "onnx.ModelProto"]
    #: If there is one, `build` is given this model's built file instead, under its name.
    base: "Model | None" = None

    @property
    def size(self) -> int:
        return sum(file.size for file in self.files)

    def url(self, file: File) -> str:
        return f"https://huggingface.co/{self.repository}/resolve/{self.revision}/{file.name}"


def _build_dinov2(files: Mapping[str, Path]) -> "onnx.ModelProto":
    import safetensors.numpy

    from alcore.encoders import graph

    tensors = safetensors.numpy.load_file(files[FILENAME])
    return graph.build(tensors, side=dinov2.SIDE, heads=dinov2.HEADS)


def _build_quick(files: Mapping[str, Path]) -> "onnx.ModelProto":
    import onnx

    from alcore.encoders import quick

    full = files[dinov2.FULL_NAME]
    try:
        return quick.build(onnx.load(full), dinov2.PATCHES)
    except Exception as error:  # a damaged file can fail anywhere
        raise damaged(full, PICTURES.title) from error


FULL_PICTURES = Model(
    name=dinov2.FULL_NAME,
    title="picture model",
    repository=dinov2.REPOSITORY,
    revision=dinov2.REVISION,
    files=(
        File(
            FILENAME, 88_249_960, "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1"
        ),
    ),
    build=_build_dinov2,
)
PICTURES = FULL_PICTURES._replace(name=dinov2.NAME, build=_build_quick, base=FULL_PICTURES)


def model_path(model: Model = PICTURES) -> Path:
    """Where the built model is kept. It is ready if this file exists."""
    cache = os.environ.get("ALCORE_CACHE") or platformdirs.user_cache_dir("alcore")
    return Path(cache).expanduser() / f"{model.name}.onnx"


def prepare(
    folder: Path | str | None = None, progress: Progress | None = None, *, model: Model = PICTURES
) -> Path:
    """The ONNX file for the model's encoder, built on first use. Raises ``AlcoreError``.

    The published files come from ``folder`` or ``ALCORE_MODEL_DIR`` if either is given, and are
    otherwise downloaded, with calls to ``progress(bytes_done, bytes_total)``. Once the model is
    built, neither the folder nor the network is looked at.
    """
    path = model_path(model)
    source = folder or os.environ.get("ALCORE_MODEL_DIR")
    try:
        if not path.is_file():
            path.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(path.with_suffix(".lock")):
                if not path.is_file():  # another process may have built it while we waited
                    _install(model, source, progress or (lambda done, total: None))
    except OSError as error:
        if error.errno in _DISK_FULL:
            raise AlcoreError(
                f"The disk is too full for the {model.title} in {path.parent}: free "
                f"{round(1.7 * model.size / 10**7)}0 MB, or set ALCORE_CACHE to a folder on "
                "another disk."
            ) from error
        raise AlcoreError(
            f"The {model.title} can't be saved in {path.parent} ({error.strerror}): "
            "set ALCORE_CACHE to a folder that you may write to."
        ) from error
    return path


def _install(model: Model, source: Path | str | None, progress: Progress) -> None:
    """Builds the model beside its place, then moves it there whole. The caller holds the lock."""
    path = model_path(model)
    scratch = path.with_suffix(".partial")  # a fixed name, so a killed run's remains are cleared
    scratch.mkdir(exist_ok=True)
    try:
        if model.base:
            files = {model.base.name: prepare(source, progress, model=model.base)}
        elif source:
            files = _find(model, Path(source).expanduser())
        else:
            files = _fetch(model, scratch, progress)
        with (scratch / path.name).open("wb") as file:
            file.write(model.build(files).SerializeToString())
            file.flush()
            os.fsync(file.fileno())
        (scratch / path.name).replace(path)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _find(model: Model, source: Path) -> dict[str, Path]:
    """The verified files in a folder, or in its subfolder named after the model.

    The user may name the weights themselves instead of their folder.
    """
    try:
        if source.is_file():
            found = {file.name: source.with_name(file.name) for file in model.files}
            found[FILENAME] = source
        else:
            own = source / model.repository.rpartition("/")[2]
            found = {
                file.name: (own if own.is_dir() else source) / file.name for file in model.files
            }
        sound = all(_matches(found[file.name], file) for file in model.files)
    except OSError as error:
        raise AlcoreError(
            f"The {model.title} can't be read from {source} ({error.strerror}): {_way_out(model)}"
        ) from error
    if not sound:
        raise AlcoreError(
            f"The {model.title} in {source} is incomplete or is another model: {_way_out(model)}"
        )
    return found


def _fetch(model: Model, scratch: Path, progress: Progress) -> dict[str, Path]:
    found, before = {}, 0

    def report(done: int) -> None:
        progress(before + done, model.size)

    report(0)
    for file in model.files:
        try:
            found[file.name] = download(
                model.repository, model.revision, file.name, into=scratch, progress=report
            )
        except Exception as error:  # the Hub's client and its HTTP library share no narrower base
            if isinstance(error, OSError) and error.errno in _DISK_FULL:
                raise
            raise AlcoreError(
                f"The {model.title} can't be downloaded from huggingface.co: "
                f"check the network and try again, or {_way_out(model)}"
            ) from error
        if not _matches(found[file.name], file):
            raise AlcoreError(f"The {model.title} arrived damaged: try again, or {_way_out(model)}")
        before += file.size
    return found


def _matches(path: Path, file: File) -> bool:
    if path.stat().st_size != file.size:
        return False
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest() == file.sha256


def _way_out(model: Model) -> str:
    wanted = " and ".join(f"{file.name} from {model.url(file)}" for file in model.files)
    whose = "its" if len(model.files) == 1 else "their"
    return f"fetch {wanted} and give {whose} folder with --model-dir or in the app."
