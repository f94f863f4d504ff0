"""Build the demo collection in assets/demo from Debian's openclipart-svg package.

    apt-get install openclipart-svg librsvg2-bin
    python assets/build_demo.py                  # everything in assets/demo
    python assets/build_demo.py --vectors-only   # after the encoder has changed
    python assets/build_demo.py --sheets FOLDER  # contact sheets of the demo as built

demo_selection.csv says which drawings go in and which labels each one carries.
"""

import argparse
import csv
import hashlib
import html
import io
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageFont, ImageOps
from rich.progress import track

from alcore.encoders import dinov2, weights

ASSETS = Path(__file__).resolve().parent
SELECTION = ASSETS / "demo_selection.csv"
DEMO = ASSETS / "demo"
PICTURES = DEMO / "pictures"
PACKAGE = "openclipart-svg"
CLIPART = Path("/usr/share/openclipart/svg")

SIDE = 512  # the longer side of a picture, in pixels, margin included
MARGIN = 12
QUALITY = 74
SHEET_COLUMNS, SHEET_ROWS, SHEET_CELL, SHEET_CAPTION = 8, 6, 160, 18

LABELS = {
    "animal": "Any animal, birds, fish and insects included. People do not count.",
    "bird": "A bird, or its head.",
    "insect": "A bee, beetle, butterfly, ant or other insect.",
    "four-legged animal": "An animal that has four legs, even if only its head is shown.",
    "food": "Something to eat, fruit and desserts included.",
    "fruit": "Fruit, whole or cut. Vegetables do not count.",
    "dessert": "Cake, pie, pudding or ice cream.",
    "vehicle": "A car, bus, truck, train, bicycle, boat or aircraft.",
    "wheels": "At least one wheel can be seen.",
    "person": "A human figure or face, however simply drawn.",
    "sign": "A road, safety or information sign. What it shows counts for the other labels.",
    "flower": "A flower in bloom.",
    "building": "A house, tower or other building.",
    "flag": "A flag. What it shows counts for the other labels.",
    "star": "At least one star shape, on a flag or anywhere else. The sun does not count.",
    "black and white": "Drawn in black, white and grey, without colour.",
}

CREDITS = """\
# Demo collection

{count} drawings from the Open Clip Art Library (openclipart.org), as packaged by Debian in
`{package}` {version}. Each is rendered from its SVG on white and trimmed.
`credits.csv` gives each picture's path under `{clipart}`, with the title and
artist that the SVG's metadata names.

## Licence

The package's copyright file places the drawings under the Creative Commons Public Domain
Dedication: "Copyright-Only Dedication (based on United States law) or Public Domain Certification".

## Labels

The labels in `truth.csv` are model-labelled: a vision-language model chose and labelled the
pictures from contact sheets, and left out those that were unclear or unfit for a classroom. No
person has checked them. {several} pictures carry two or more labels, and {none} carry none.

| Label | Pictures | Yes means |
|---|---:|---|
{table}

## Rebuilding

`assets/build_demo.py` writes this folder from the package and `assets/demo_selection.csv`. It
computes `vectors.npz` from the finished pictures with the app's full graph of DINOv2-small, and
stores the encoder's name in that file.
"""


@dataclass(frozen=True)
class Drawing:
    item: str
    source: str
    labels: frozenset[str]


def read_selection() -> list[Drawing]:
    """The chosen drawings, numbered in an order that says nothing about what they show."""
    with SELECTION.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    rows.sort(key=lambda row: hashlib.sha256(row["source"].encode()).digest())
    drawings = []
    for number, row in enumerate(rows, start=1):
        labels = frozenset(filter(None, row["labels"].split(";")))
        if unknown := labels - LABELS.keys():
            raise SystemExit(f"{row['source']} has unknown labels: {', '.join(sorted(unknown))}.")
        drawings.append(Drawing(f"{number:04}.webp", row["source"], labels))
    return drawings


def rasterise(svg: Path, side: int) -> Image.Image:
    """The drawing on white, its page fitted to ``side`` pixels and the blank border cut off."""
    command = ["rsvg-convert", "-a", "-w", str(side), "-h", str(side), "-b", "white", str(svg)]
    png = subprocess.run(command, capture_output=True, check=True).stdout
    page = Image.open(io.BytesIO(png)).convert("RGB")
    ink = ImageChops.invert(page).point(lambda level: 255 * (level > 6))
    return page.crop(ink.getbbox())


def render(svg: Path) -> Image.Image:
    inner = SIDE - 2 * MARGIN
    drawing = rasterise(svg, 2 * SIDE)
    if max(drawing.size) < inner:  # a small drawing on a large page
        drawing = rasterise(svg, 2 * SIDE * SIDE // max(drawing.size))
    drawing = ImageOps.contain(drawing, (inner, inner), Image.Resampling.LANCZOS)
    return ImageOps.expand(drawing, MARGIN, "white")


def write_pictures(drawings: Sequence[Drawing]) -> None:
    with tempfile.TemporaryDirectory() as scratch:  # a failure leaves the old pictures in place
        folder = Path(scratch, "pictures")
        folder.mkdir()
        for drawing in track(drawings, "Rendering"):
            render(CLIPART / drawing.source).save(folder / drawing.item, quality=QUALITY, method=6)
        if PICTURES.exists():
            shutil.rmtree(PICTURES)
        shutil.copytree(folder, PICTURES)


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([header, *rows])


def write_truth(drawings: Sequence[Drawing]) -> None:
    rows = ([d.item, *(int(label in d.labels) for label in LABELS)] for d in drawings)
    write_csv(DEMO / "truth.csv", ["item", *LABELS], rows)


def title_and_artist(svg: Path) -> tuple[str, str]:
    """What the SVG's metadata says, less any e-mail address; empty where it says nothing."""
    work = ElementTree.parse(svg).find(".//{*}Work")

    def field(path: str) -> str:
        text = "" if work is None else html.unescape(work.findtext(path, ""))
        text = re.sub(r"\S+@\S+|HASH\(0x\w+\)", "", text)  # HASH(0x...) is a Perl upload's debris
        return " ".join(text.split()).strip(" ,-")

    return field("{*}title"), field("{*}creator/{*}Agent/{*}title")


def write_credits(drawings: Sequence[Drawing]) -> None:
    rows = ([d.item, d.source, *title_and_artist(CLIPART / d.source)] for d in drawings)
    write_csv(DEMO / "credits.csv", ["item", "source", "title", "artist"], rows)
    query = ["dpkg-query", "--show", "--showformat=${Version}", PACKAGE]
    text = CREDITS.format(
        count=len(drawings),
        package=PACKAGE,
        version=subprocess.run(query, capture_output=True, check=True, text=True).stdout,
        clipart=CLIPART,
        several=sum(len(d.labels) >= 2 for d in drawings),
        none=sum(not d.labels for d in drawings),
        table="\n".join(
            f"| {label} | {sum(label in d.labels for d in drawings)} | {meaning} |"
            for label, meaning in LABELS.items()
        ),
    )
    (DEMO / "CREDITS.md").write_text(text, encoding="utf-8")


def write_vectors(drawings: Sequence[Drawing]) -> None:
    encoder = dinov2.Encoder(weights.prepare(model=weights.FULL_PICTURES), threads=1)
    features = [encoder.encode(PICTURES / d.item) for d in track(drawings, "Encoding")]
    np.savez_compressed(
        DEMO / "vectors.npz",
        names=np.array([d.item for d in drawings]),
        features=np.array(features, np.float16),
        encoder=np.array(dinov2.FULL_NAME),
    )


def contact_sheet(items: Sequence[str]) -> Image.Image:
    height = SHEET_CELL + SHEET_CAPTION
    sheet = Image.new("RGB", (SHEET_COLUMNS * SHEET_CELL, SHEET_ROWS * height), "white")
    pen = ImageDraw.Draw(sheet)
    font = ImageFont.load_default(SHEET_CAPTION - 4)
    for place, item in enumerate(items):
        row, column = divmod(place, SHEET_COLUMNS)
        left, top = column * SHEET_CELL, row * height
        with Image.open(PICTURES / item) as picture:
            cell = ImageOps.pad(picture, (SHEET_CELL, SHEET_CELL), color="white")
        sheet.paste(cell, (left, top + SHEET_CAPTION))
        pen.text((left + 4, top + 2), Path(item).stem, fill="firebrick", font=font)
        pen.rectangle((left, top, left + SHEET_CELL, top + height), outline="silver")
    return sheet


def write_sheets(drawings: Sequence[Drawing], folder: Path) -> None:
    """Numbered sheets of each label's pictures, and of the pictures with no label."""
    groups = {label: [d.item for d in drawings if label in d.labels] for label in LABELS}
    groups["no label"] = [d.item for d in drawings if not d.labels]
    folder.mkdir(parents=True, exist_ok=True)
    size = SHEET_COLUMNS * SHEET_ROWS
    for name, items in groups.items():
        for page, start in enumerate(range(0, len(items), size), start=1):
            contact_sheet(items[start : start + size]).save(folder / f"{name} {page}.png")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    only = parser.add_mutually_exclusive_group()
    only.add_argument("--vectors-only", action="store_true", help="encode the pictures again")
    only.add_argument("--sheets", type=Path, metavar="FOLDER", help="only write contact sheets")
    arguments = parser.parse_args()

    drawings = read_selection()
    if arguments.sheets:
        write_sheets(drawings, arguments.sheets)
        return
    if not arguments.vectors_only:
        if not CLIPART.is_dir() or not shutil.which("rsvg-convert"):
            raise SystemExit(f"Install Debian's {PACKAGE} and librsvg2-bin packages first.")
        write_pictures(drawings)
        write_truth(drawings)
        write_credits(drawings)
    write_vectors(drawings)


if __name__ == "__main__":
    main()
