"""Small collections whose labels are known, and ways to see what became of a project."""

import csv
import random

import numpy as np
from click.testing import CliRunner
from PIL import ExifTags, Image, ImageDraw

from alcore.cli import commands
from alcore.items.pictures import load_picture
from alcore.project import guesses

LABELS = ["circle", "square", "dark"]


class Pixels:
    """In place of the picture model, for tests of what is done with vectors."""

    def __init__(self, model, threads):
        pass

    def encode(self, file):
        return np.asarray(load_picture(file, 4).resize((4, 4)), np.float32).ravel()


def draw_shapes(folder, count):
    """00.png, 01.png and so on in `folder`, and truth.csv beside it."""
    folder.mkdir(parents=True)
    rng = random.Random(0)
    lines = ["item," + ",".join(LABELS)]
    for n in range(count):
        circle, dark = n % 2 == 0, n % 3 == 0
        picture = Image.new("RGB", (96, 96), "black" if dark else "white")
        pen = ImageDraw.Draw(picture)
        x, y, side = rng.randrange(5, 35), rng.randrange(5, 35), rng.randrange(35, 55)
        colour = tuple(rng.randrange(60, 220) for _ in range(3))
        (pen.ellipse if circle else pen.rectangle)((x, y, x + side, y + side), fill=colour)
        picture.save(folder / f"{n:02}.png")
        lines.append(f"{n:02}.png,{circle:d},{not circle:d},{dark:d}")
    (folder.parent / "truth.csv").write_text("\n".join(lines) + "\n")


def read_csv(file):
    with file.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


def snapshot(folder):
    """All that is under a folder, to show that nothing in it has changed."""
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def command(*arguments, typed=""):
    """What an alcore command prints. A failure is raised."""
    words = list(map(str, arguments))
    return (
        CliRunner()
        .invoke(commands, words, typed, catch_exceptions=False, standalone_mode=False)
        .output
    )


def triples(project):
    return [(row.item, row.label, row.answer) for row in project.answers()]


def photograph(file, seed, taken=None):
    """A small JPEG that differs with `seed`, taken at "HH:MM:SS" on 1 May 2026."""
    exif = Image.Exif()
    if taken:
        exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = f"2026:05:01 {taken}"
    file.parent.mkdir(parents=True, exist_ok=True)
    Image.frombytes("RGB", (8, 8), random.Random(seed).randbytes(192)).save(
        file, exif=exif.tobytes()
    )
    return file


def clusters(count, seed=0):
    """(count, 6) vectors, in which the even rows lie apart from the odd ones."""
    signs = np.where(np.arange(count) % 2, -1, 1)[:, None]
    return (signs + 0.2 * np.random.default_rng(seed).standard_normal((count, 6))).astype("f4")


def table(beliefs):
    return guesses.of_items(beliefs, np.arange(len(beliefs.pool.items)))
