"""A small table, and ways to save one."""

import io
import zipfile

import openpyxl

CLEAN = "who,âge,used\nZoë,old,1\nZoë,old,0\nBo,young,1\nJosé,young,1\nBo,young,0\nBo,young,1\n"
ROWS = [line.split(",") for line in CLEAN.splitlines()]
CELLS = {"old": {"Zoë": (1, 2)}, "young": {"Bo": (2, 3), "José": (1, 1)}}


def workbook(**sheets):
    book = openpyxl.Workbook()  # its first sheet stays empty
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(data := io.BytesIO())
    return data.getvalue()


def repacked(data, old, new):
    with zipfile.ZipFile(io.BytesIO(data)) as a, zipfile.ZipFile(out := io.BytesIO(), "w") as b:
        assert any(old in a.read(name) for name in a.namelist())
        for name in a.namelist():
            b.writestr(name, a.read(name).replace(old, new))
    return out.getvalue()
