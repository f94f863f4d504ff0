"""Excel's xlsx files.

They are written here as the XML that they are: the libraries take ten times as long.
"""

import html
import io
import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path

from alcore.errors import AlcoreError
from alcore.formats import disk
from alcore.formats.columns import Column, render
from alcore.words import some

MAX_ROWS, MAX_COLUMNS = 1_048_576, 16_384  # Excel's own
MAX_CELLS, MAX_UNPACKED = 30_000_000, 1_500_000_000

_OFFICE = "http://schemas.openxmlformats.org"
_MAIN = f'xmlns="{_OFFICE}/spreadsheetml/2006/main"'
_LINKS = f"{_OFFICE}/officeDocument/2006/relationships"
_TYPE = "application/vnd.openxmlformats-"
_PARTS = {
    "[Content_Types].xml": (
        f'<Types xmlns="{_OFFICE}/package/2006/content-types">'
        f'<Default Extension="rels" ContentType="{_TYPE}package.relationships+xml"/>'
        + "".join(
            f'<Override PartName="/xl/{part}.xml" '
            f'ContentType="{_TYPE}officedocument.spreadsheetml.{kind}+xml"/>'
            for part, kind in [
                ("workbook", "sheet.main"),
                ("styles", "styles"),
                ("worksheets/sheet1", "worksheet"),
            ]
        )
        + "</Types>"
    ),
    "_rels/.rels": (
        f'<Relationships xmlns="{_OFFICE}/package/2006/relationships">'
        f'<Relationship Id="rId1" Type="{_LINKS}/officeDocument" Target="xl/workbook.xml"/>'
        "</Relationships>"
    ),
    "xl/workbook.xml": (
        f'<workbook {_MAIN} xmlns:r="{_LINKS}"><bookViews><workbookView/></bookViews>'
        '<sheets><sheet name="Labels" sheetId="1" r:id="rId1"/></sheets></workbook>'
    ),
    "xl/_rels/workbook.xml.rels": (
        f'<Relationships xmlns="{_OFFICE}/package/2006/relationships">'
        f'<Relationship Id="rId1" Type="{_LINKS}/worksheet" Target="worksheets/sheet1.xml"/>'
        f'<Relationship Id="rId2" Type="{_LINKS}/styles" Target="styles.xml"/></Relationships>'
    ),
    # Style 1 is Excel's Text format, which keeps 007 and =x as typed. Style 2 is that in bold.
    "xl/styles.xml": (
        f'<styleSheet {_MAIN}><fonts count="2"><font><sz val="11"/><name val="Calibri"/></font>'
        '<font><b/><sz val="11"/><name val="Calibri"/></font></fonts><fills count="2">'
        '<fill><patternFill patternType="none"/></fill>'
        '<fill><patternFill patternType="gray125"/></fill></fills>'
        '<borders count="1"><border/></borders><cellStyleXfs count="1"><xf/></cellStyleXfs>'
        '<cellXfs count="3"><xf xfId="0"/><xf xfId="0" numFmtId="49" applyNumberFormat="1"/>'
        '<xf xfId="0" numFmtId="49" fontId="1" applyNumberFormat="1" applyFont="1"/></cellXfs>'
        '<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>'
        "</styleSheet>"
    ),
}
# What XML can't hold, and whatever looks like the code that stands in for it.
_UNWRITABLE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")


def rows(file: Path) -> Iterator[Sequence[str]]:
    """The rows of the first sheet."""
    return next(iter(sheets(file).values()), iter(()))


def sheets(file: Path, *, largest_first: bool = False) -> dict[str, Iterator[Sequence[str]]]:
    """The rows of each sheet that is shown and not empty, by its name."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    content = disk.read_bytes(file)
    try:
        _check_size(file, content)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        found = [
            book.get_sheet_by_name(about.name, load_merged_cells=False)
            for about in book.sheets_metadata
            if (about.typ, about.visible) == (SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible)
        ]
    except AlcoreError:
        raise
    except Exception as error:  # a damaged workbook raises whatever its zip or XML layer does
        raise AlcoreError(
            f"{file.name} is not a readable workbook; save it again as xlsx, with no password."
        ) from error
    if largest_first:
        found.sort(key=lambda sheet: -sheet.height * sheet.width)
    show = _Shown().__getitem__
    return {
        sheet.name: (list(map(show, row)) for row in sheet.iter_rows())
        for sheet in found
        if sheet.height
    }


def on_unread(read: str, every: Iterable[str]) -> list[str]:
    """A sentence on the other sheets, if there are any."""
    others = [name for name in every if name != read]
    return [f"Only the sheet {read} was read, and not: {some(others, 8)}."] if others else []


class _Shown(dict[object, str]):
    """A cell's value as a spreadsheet shows it, worked out once. TRUE is 1, and FALSE is 0."""

    def __missing__(self, value: object) -> str:
        text = self[value] = f"{value:.15g}" if isinstance(value, float | bool) else str(value)
        return text


def _check_size(file: Path, content: bytes) -> None:
    """A sheet is held whole, as the rectangle round its cells, so a small file can fill memory."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        parts = [part for part in archive.infolist() if part.filename.endswith(".xml")]
        areas = (_area(archive, part) for part in parts if "worksheets/" in part.filename)
        if sum(part.file_size for part in parts) > MAX_UNPACKED or sum(areas) > MAX_CELLS:
            raise AlcoreError(
                f"{file.name} is over a workbook's limit of {MAX_CELLS:,} cells and "
                f"{MAX_UNPACKED // 10**6:,} MB unpacked; delete stray cells, or save it as CSV."
            )


def _area(archive: zipfile.ZipFile, part: zipfile.ZipInfo) -> int:
    """The size that the sheet states, or failing a small one, the reach of its filled cells."""
    with archive.open(part) as stream:
        block = stream.read(1 << 22)
        stated = re.search(rb'<dimension ref="\w+:([A-Z]+)(\d+)"', block)
        if stated and (area := _number(stated[1]) * int(stated[2])) <= MAX_CELLS // 3:
            return area
        width = height = 0
        while block:
            if cells := re.findall(rb'c r="([A-Z]+)(\d+)"[^>/]*><[^/]', block):
                width = max(width, *map(_number, {name for name, _ in cells}))
                height = max(height, int(cells[-1][1]))
            block = (more := stream.read(1 << 22)) and block[-200:] + more
        return width * height


def write(file: Path, header: Sequence[str], rows: int, blocks: Iterator[Sequence[Column]]) -> None:
    """One sheet, whose header and first column stay in view."""
    height = 1 + rows
    if height > MAX_ROWS or len(header) > MAX_COLUMNS:
        raise AlcoreError(
            f"A workbook holds {MAX_ROWS:,} rows and {MAX_COLUMNS:,} columns, too few for this; "
            "export it as CSV."
        )
    columns = next(blocks)
    longest = (
        max(map(len, [name, *c.values[:500]])) for name, c in zip(header, columns, strict=True)
    )
    widths = "".join(
        f'<col min="{n}" max="{n}" width="{min(length + 3, 50)}" customWidth="1"/>'
        for n, length in enumerate(longest, start=1)
    )
    top = (
        f'<worksheet {_MAIN}><dimension ref="A1:{letters(len(columns))}{height}"/>'
        '<sheetViews><sheetView workbookViewId="0"><pane xSplit="1" ySplit="1" topLeftCell="B2" '
        f'activePane="bottomRight" state="frozen"/></sheetView></sheetViews><cols>{widths}</cols>'
        f"<sheetData><row>{''.join(_text(name, style=2) for name in header)}</row>"
    )
    with (
        disk.replacing(file) as draft,
        zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        for name, content in _PARTS.items():
            archive.writestr(name, content)
        huge = height * len(columns) > 20_000_000
        with archive.open("xl/worksheets/sheet1.xml", "w", force_zip64=huge) as sheet:
            sheet.write(top.encode())
            for lines in render(chain([columns], blocks), _cell, ""):
                sheet.write(f"<row>{'</row><row>'.join(lines)}</row>".encode())
            sheet.write(b"</sheetData></worksheet>")


def _cell(value: str, number: bool) -> str:
    if not value:
        return "<c/>"
    return f"<c><v>{value}</v></c>" if number else _text(value, style=1)


def _text(value: str, *, style: int) -> str:
    text = html.escape(_UNWRITABLE.sub(lambda found: f"_x{ord(found[0]):04X}_", value), False)
    space = ' xml:space="preserve"' if value != value.strip() else ""
    return f'<c s="{style}" t="inlineStr"><is><t{space}>{text}</t></is></c>'


def letters(column: int) -> str:
    """1 as A, 27 as AA."""
    return letters((column - 1) // 26) + chr(ord("A") + (column - 1) % 26) if column else ""


def _number(name: bytes) -> int:
    return 26 * _number(name[:-1]) + name[-1] - ord("A") + 1 if name else 0
