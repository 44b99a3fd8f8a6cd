"""PLY exports, as PDAL and plyfile read them."""

import csv
import subprocess

import plyfile

TABLE = """x,y,z,id,débit (m³),name,Name
1.5,2,3,18446744073709551615,0.25,東京,a
4,5,6,9007199254740993,,"5 €, or so",b
"""


def read_with_pdal(path):
    table = path.with_suffix(".txt")
    subprocess.run(["pdal", "translate", path, table, "--writers.text.precision=4"], check=True, timeout=120)
    with table.open() as lines:
        return [{name: float(cell) for name, cell in row.items()} for row in csv.DictReader(lines)]


def test_pdal_reads_every_column(export):
    first, second = read_with_pdal(export(TABLE, "rows.ply"))
    assert [first["X"], first["Y"], first["Z"], second["row"]] == [1.5, 2, 3, 1]
    assert int(second["id_high"]) << 32 | int(second["id_low"]) == 9007199254740993
    assert first["d__bit__m___"] == 0.25
    assert {"name", "Name_2"} <= first.keys()


def test_plyfile_reads_text_and_wide_integers(export):
    ply = plyfile.PlyData.read(export(TABLE, "rows.ply"))
    vertices = ply["vertex"]
    assert [bytes(ply["text"]["utf8"][index]).decode() for index in vertices["name"]] == [
        "東京",
        "5 €, or so",
    ]
    halves = zip(vertices["id_high"].tolist(), vertices["id_low"].tolist(), strict=True)
    assert [high << 32 | low for high, low in halves] == [2**64 - 1, 2**53 + 1]


def test_a_packed_colour_becomes_channels(export):
    header = (
        "VERSION .7\nFIELDS x y z rgb\nSIZE 4 4 4 4\nTYPE F F F U\nWIDTH 1\nHEIGHT 1\nPOINTS 1\nDATA ascii\n"
    )
    path = export(f"{header}1 2 3 {0x102030}\n", "colours.ply")
    (point,) = read_with_pdal(path)
    assert [point["Red"], point["Green"], point["Blue"]] == [0x10, 0x20, 0x30]
    assert plyfile.PlyData.read(path)["vertex"]["rgb"].dtype == "uint32"


def test_a_survey_keeps_its_decimals(export, tmp_path):
    (tmp_path / "scan.txt").write_text("X,Y,Z,Intensity\n849393.95,637012.24,411.19,7\n")
    subprocess.run(
        ["pdal", "translate", tmp_path / "scan.txt", tmp_path / "scan.las"], check=True, timeout=120
    )
    path = export(tmp_path / "scan.las", "scan.ply")
    assert plyfile.PlyData.read(path)["vertex"][0].tolist()[:3] == (849393.95, 637012.24, 411.19)
    assert read_with_pdal(path)[0]["Intensity"] == 7


def test_booleans_are_zero_and_one(export):
    path = export("x,y,name,paid,sent\n1,2,a,True,True\n3,4,b,False,True\n", "flags.ply")
    assert [(point["paid"], point["sent"]) for point in read_with_pdal(path)] == [(1, 1), (0, 1)]
