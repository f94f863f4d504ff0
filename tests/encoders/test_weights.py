"""Preparing the model, against a Hub on the loopback interface that serves stand-in weights."""

import errno
import hashlib
import os
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import onnx
import pytest
import safetensors.numpy
from huggingface_hub import constants

from alcore.encoders import dinov2, graph, minilm, quick, weights
from alcore.errors import AlcoreError

DATA = safetensors.numpy.save({"weight": np.arange(400_000, dtype=np.float32)})
MODEL = onnx.ModelProto(doc_string="built")
FILE = weights.File("model.safetensors", len(DATA), hashlib.sha256(DATA).hexdigest())
ONE_FILE = weights.FULL_PICTURES._replace(files=(FILE,))
TWO_FILES = minilm.ENGLISH._replace(
    files=(FILE._replace(name="tokenizer.json"), FILE), build=lambda files: MODEL
)
URL = ONE_FILE.url(FILE)
prepare = partial(weights.prepare, model=ONE_FILE)


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.requests.append((self.path, self.headers))
        self.send_response(self.server.status)
        self.send_header("X-Repo-Commit", dinov2.REVISION)
        self.send_header("ETag", '"weights"')
        self.send_header("Content-Length", str(len(self.server.data)))
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(self.server.data)

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def hub(tmp_path, monkeypatch):
    server = HTTPServer(("127.0.0.1", 0), Hub)
    server.requests, server.status, server.data = [], 200, DATA
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    endpoint = f"http://127.0.0.1:{server.server_port}"
    template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, endpoint)
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
    monkeypatch.setattr(constants, "ENDPOINT", endpoint)
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setenv("ALCORE_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("ALCORE_MODEL_DIR", raising=False)
    monkeypatch.setattr(graph, "build", lambda *_, **__: MODEL)
    yield server
    server.shutdown()
    server.server_close()


def leftovers():
    return [path for path in weights.model_path().parent.iterdir() if path.suffix != ".lock"]


def test_the_first_use_downloads_quietly_with_progress(capfd):
    calls = []
    model = prepare(progress=lambda done, total: calls.append((done, total)))
    assert onnx.load(model) == MODEL
    assert calls == sorted(calls) and len(calls) > 3
    assert (calls[0], calls[-1]) == ((0, len(DATA)), (len(DATA), len(DATA)))
    assert leftovers() == [model]
    assert capfd.readouterr() == ("", "")


def test_only_the_pinned_file_is_requested_and_no_token_is_sent(hub, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "hf_made_up")
    prepare()
    assert {f"https://huggingface.co{path}" for path, _ in hub.requests} == {URL}
    assert not any("Authorization" in headers for _, headers in hub.requests)


def test_a_built_model_needs_no_network(hub):
    model = prepare()
    hub.requests.clear()
    assert prepare() == model
    assert not hub.requests


def test_the_quick_model_is_made_from_the_full_one_and_shares_its_download(hub, monkeypatch):
    model = weights.PICTURES._replace(base=ONE_FILE)
    monkeypatch.setattr(quick, "build", lambda full, _: full)
    assert onnx.load(prepare(model=model)) == MODEL
    hub.requests.clear()
    weights.model_path(model).unlink()
    full = prepare()
    assert onnx.load(prepare(model=model)) == MODEL
    assert not hub.requests

    weights.model_path(model).unlink()
    full.write_bytes(b"rubbish")
    with pytest.raises(AlcoreError, match=f"{full.name} can't be loaded"):
        prepare(model=model)


def test_callers_at_the_same_time_share_one_download(hub):
    with ThreadPoolExecutor(4) as pool:
        (model,) = set(pool.map(prepare, [None] * 4))
    assert onnx.load(model) == MODEL
    assert len(hub.requests) == 2  # one HEAD and one GET


@pytest.mark.parametrize("way", ["folder", "file", "variable"])
def test_weights_on_disk_need_no_network(hub, tmp_path, monkeypatch, way):
    file = tmp_path / "model.safetensors"
    file.write_bytes(DATA)
    monkeypatch.setenv("ALCORE_MODEL_DIR", str(tmp_path if way == "variable" else "overridden"))
    assert onnx.load(prepare({"folder": tmp_path, "file": file}.get(way))) == MODEL
    assert not hub.requests
    assert file.read_bytes() == DATA


@pytest.mark.parametrize("content", [None, DATA[:100], DATA[::-1]], ids=["none", "cut", "other"])
def test_a_wrong_folder_names_the_file_to_fetch(hub, tmp_path, content):
    if content:
        (tmp_path / "model.safetensors").write_bytes(content)
    with pytest.raises(AlcoreError, match="--model-dir") as raised:
        prepare(tmp_path)
    assert str(tmp_path) in str(raised.value) and URL in str(raised.value)
    assert not hub.requests and not leftovers()


@pytest.mark.parametrize("fault", ["no network", "blocked", "down", "damaged"])
def test_a_failed_download_says_promptly_what_to_do(hub, capfd, fault):
    hub.status = {"blocked": 403, "down": 503}.get(fault, 200)
    hub.data = DATA[::-1]
    if fault == "no network":
        hub.shutdown()
        hub.server_close()
    start = time.monotonic()
    with pytest.raises(AlcoreError, match="--model-dir") as raised:
        prepare()
    assert time.monotonic() - start < 10
    assert URL in str(raised.value)
    assert not leftovers()
    assert capfd.readouterr() == ("", "")


def test_a_full_disk_says_so_and_the_next_try_works(monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        with pytest.raises(AlcoreError, match="disk is too full"):
            prepare()
    assert not leftovers()
    assert onnx.load(prepare()) == MODEL


def test_a_cache_that_cannot_be_written_says_so(tmp_path):
    (tmp_path / "cache").write_text("a file in the folder's place")
    with pytest.raises(AlcoreError, match="ALCORE_CACHE"):
        prepare()


def test_progress_runs_once_through_all_of_a_models_files():
    calls = []
    prepare(progress=lambda *counts: calls.append(counts), model=TWO_FILES)
    assert calls == sorted(calls) and calls[-1] == (2 * len(DATA), 2 * len(DATA))


def test_with_no_network_the_message_names_the_model_and_each_of_its_files(hub):
    hub.status = 403
    with pytest.raises(AlcoreError, match="text model can't be downloaded") as raised:
        prepare(model=TWO_FILES)
    assert all(TWO_FILES.url(file) in str(raised.value) for file in TWO_FILES.files)


def test_one_folder_can_hold_several_models(hub, tmp_path):
    (tmp_path / "all-MiniLM-L6-v2").mkdir()
    for name in ("model.safetensors", "tokenizer.json"):
        (tmp_path / "all-MiniLM-L6-v2" / name).write_bytes(DATA)
    (tmp_path / "model.safetensors").write_bytes(DATA)
    assert prepare(tmp_path) != prepare(tmp_path, model=TWO_FILES)
    assert not hub.requests
