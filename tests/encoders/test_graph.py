import numpy as np
import pytest
from numpy.linalg import norm as length
from scipy.special import erf, softmax

from alcore.encoders import gpu, graph, quick

WIDTH, HEADS, PATCH, SIDE, TRAINED, BLOCKS = 32, 2, 4, 20, 7, 3


@pytest.fixture(scope="module")
def weights():
    shapes = {
        "embeddings.patch_embeddings.projection": (WIDTH, 3, PATCH, PATCH),
        "layernorm": (WIDTH,),
    }
    rng = np.random.default_rng(0)
    weights = {
        "embeddings.cls_token": rng.normal(size=(1, 1, WIDTH)),
        "embeddings.position_embeddings": rng.normal(size=(1, 1 + TRAINED**2, WIDTH)),
    }
    for block in (f"encoder.layer.{index}" for index in range(BLOCKS)):
        for part in ("attention.query", "attention.key", "attention.value", "output.dense"):
            shapes[f"{block}.attention.{part}"] = (WIDTH, WIDTH)
        shapes[f"{block}.mlp.fc1"] = (4 * WIDTH, WIDTH)
        shapes[f"{block}.mlp.fc2"] = (WIDTH, 4 * WIDTH)
        for half in "12":
            shapes[f"{block}.norm{half}"] = (WIDTH,)
            weights[f"{block}.layer_scale{half}.lambda1"] = rng.normal(size=WIDTH)
    for name, shape in shapes.items():
        weights[f"{name}.weight"] = rng.normal(size=shape) / np.sqrt(np.prod(shape[1:]))
        weights[f"{name}.bias"] = rng.normal(size=shape[0]) / 10
    return {name: array.astype(np.float32) for name, array in weights.items()}


def merged(groups, left):
    """Each group is a token and its size, and the first is the class token."""

    def cost(one, other):
        (a, m), (b, n) = one, other
        return (1 - a @ b / length(a) / length(b)) * m * n / (m + n)

    odd, even = groups[1::2], groups[2::2]
    odd.sort(key=lambda one: min(cost(one, other) for other in even))
    moving, members = len(groups) - 1 - left, [[other] for other in even]
    for one in odd[:moving]:
        members[np.argmin([cost(one, other) for other in even])].append(one)
    for n, group in enumerate(members):
        tokens, sizes = map(np.array, zip(*group, strict=True))
        mean = sizes @ tokens
        even[n] = mean / length(mean) * np.average(length(tokens, axis=1), 0, sizes), sizes.sum()
    return [groups[0], *even, *odd[moving:]]


def forward(w, pixels, left=None):
    """DINOv2 as published, with nothing folded or skipped; or merged, with `left` patches."""

    def linear(x, name):
        matrix = w[f"{name}.weight"]
        return x @ matrix.reshape(len(matrix), -1).T + w[f"{name}.bias"]

    def norm(x, name):
        x = (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + 1e-6)
        return x * w[f"{name}.weight"] + w[f"{name}.bias"]

    picture = ((pixels / 255 - [0.485, 0.456, 0.406]) / [0.229, 0.224, 0.225]).transpose(2, 0, 1)
    starts = range(0, len(pixels), PATCH)
    patches = [picture[:, i : i + PATCH, j : j + PATCH].ravel() for i in starts for j in starts]
    positions = w["embeddings.position_embeddings"][0]
    resize = graph.bicubic(SIDE // PATCH, len(starts)) @ graph.bicubic(TRAINED, SIDE // PATCH)
    places = np.einsum(
        "ia,jb,abw->ijw", resize, resize, positions[1:].reshape(TRAINED, TRAINED, -1)
    )
    x = linear(np.array(patches), "embeddings.patch_embeddings.projection")
    x = np.vstack([w["embeddings.cls_token"][0] + positions[0], x + places.reshape(x.shape)])

    sizes = np.ones(len(x))
    for index in range(BLOCKS):
        block = f"encoder.layer.{index}"
        normed = norm(x, f"{block}.norm1")
        projections = (
            np.hsplit(linear(normed, f"{block}.attention.attention.{part}"), HEADS)
            for part in ("query", "key", "value")
        )
        heads = [
            softmax(q @ k.T / np.sqrt(WIDTH / HEADS) + np.log(sizes), axis=1) @ v
            for q, k, v in zip(*projections, strict=True)
        ]
        attended = linear(np.hstack(heads), f"{block}.attention.output.dense")
        x = x + w[f"{block}.layer_scale1.lambda1"] * attended
        token = norm(x[0], "layernorm")
        if left and left[index] < len(x) - 1:
            groups = merged(list(zip(x, sizes, strict=True)), left[index])
            x, sizes = map(np.array, zip(*groups, strict=True))
        hidden = linear(norm(x, f"{block}.norm2"), f"{block}.mlp.fc1")
        hidden = hidden * (1 + erf(hidden / np.sqrt(2))) / 2
        x = x + w[f"{block}.layer_scale2.lambda1"] * linear(hidden, f"{block}.mlp.fc2")
    x = norm(x, "layernorm")
    return token + 2 * x[1:].std(axis=0) if left else x[0]


def assert_close(model, side, plain, tolerance):
    import onnxruntime  # after alcore.encoders, which turns its telemetry off

    session = onnxruntime.InferenceSession(model.SerializeToString())
    for pixels in np.random.default_rng(1).integers(0, 256, (4, side, side, 3), np.uint8):
        vector, expected = session.run(None, {"pixels": pixels})[0].ravel(), plain(pixels)
        assert length(vector - expected) < tolerance * length(expected)


@pytest.mark.parametrize(("quantise", "tolerance"), [(False, 1e-5), (True, 0.05)])
def test_the_graph_matches_a_plain_forward_pass(weights, quantise, tolerance):
    model = graph.build(weights, side=SIDE, heads=HEADS, quantise=quantise)
    assert_close(model, SIDE, lambda pixels: forward(weights, pixels), tolerance)


@pytest.mark.parametrize("left", [(16, 11, 7), (25, 13, 13), (9, 9, 9)])
def test_the_quick_graph_matches_plain_merging_also_as_a_gpu_has_it(weights, left):
    model = quick.build(graph.build(weights, side=SIDE, heads=HEADS, quantise=False), left)
    for one in model, gpu.in_floats(model):
        side = PATCH * round(left[0] ** 0.5)
        assert_close(one, side, lambda pixels: forward(weights, pixels, left), 1e-3)


def test_no_pair_of_products_can_overflow_sixteen_bits(weights):
    constants = graph.build(weights, side=SIDE, heads=HEADS).graph.initializer
    levels = [np.frombuffer(c.raw_data, np.int8) for c in constants if c.data_type == c.INT8]
    assert len(levels) == 6 * BLOCKS - 2
    assert 2 * 255 * np.abs(np.concatenate(levels).astype(int)).max() < 2**15


def test_bicubic_keeps_constants_and_is_the_identity_at_the_same_size():
    assert np.allclose(graph.bicubic(37, 16).sum(axis=1), 1)
    assert np.allclose(graph.bicubic(5, 5), np.eye(5))
