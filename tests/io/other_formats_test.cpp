// Files that look like a table of points and are something else, or more.
#include <array>

#include "tests/io/loading.h"

namespace nearglow {
namespace {

TEST(OtherFormats, AreRefusedByNameAndNeverTakenForATable) {
  const std::vector<std::pair<std::string, std::string>> files{
      {"VTK", "# vtk DataFile Version 3.0\ngrid\nASCII\nDATASET POLYDATA\nPOINTS 2 float\n0 0 0\n1 1 1\n"},
      {"ESRI", "ncols 3\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 1\n1 2 3\n4 5 6\n"},
      {"OFF", "OFF\n3 1 0\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n"},
      {"OFF", "# a triangle\nOFF\n3 1 0\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n"},
      {"SDF", "water\n\n\n2 1 0 0 0 999 V2000\n0 0 0 O\n1 0 0 H\n1 2 1 0\n"},
      {"MOL2", "@<TRIPOS>ATOM\n1 O 0 0 0\n2 H 1 0 0\n@<TRIPOS>BOND\n1 1 2 1\n"},
      {"VASP", "Si\n5.43\n1 0 0\n0 1 0\n0 0 1\nSi\n2\nDirect\n0 0 0\n0.25 0.25 0.25\n"},
      {"YAML", "---\ncreator: LAMMPS\ntimestep: 0\nkeywords: [ id, x, y, ]\ndata:\n  - [ 1 , 0.5 , 0.5, ]\n"},
      {"CFG", "Number of particles = 1\nA = 1 Angstrom\nentry_count = 3\n1.0\nC\n0.5 0.5 0.5\n"},
      {"XSF", "CRYSTAL\nPRIMVEC\n1 0 0\n0 1 0\n0 0 1\nPRIMCOORD\n1 1\n29 0 0 0\n"},
      {"cube", "Cube file\ndensity\n1 0 0 0\n1 1 0 0\n1 0 1 0\n1 0 0 1\n29 0 0.5 0.5 0.5\n0.1\n"},
      {"FHI-aims", "lattice_vector 4 0 0\nlattice_vector 0 4 0\natom 1 2 3 Cu\n"},
      {"CASTEP", "%BLOCK LATTICE_CART\n4 0 0\n0 4 0\n0 0 4\n%ENDBLOCK LATTICE_CART\n"},
      {"CAR", "!BIOSYM archive 3\nPBC=ON\nPBC 4 4 4 90 90 90\nCu1 1 2 3 XXXX 1 xx Cu 0\n"},
      {"GROMOS", "TITLE\nwater\nEND\nPOSITION\n1 SOL OW 1 0.1 0.2 0.3\nEND\nBOX\n4 4 4\nEND\n"},
      {"DFTB+", "1 S\nCu\n1 1 0.5 0.5 0.5\n0 0 0\n4 0 0\n0 4 0\n0 0 4\n"},
      {"JSON Lines of lists", "[1, 2, 3, 4]\n[5, 6, 7, 8]\n"},
      {"first ITEM", "run 7\nITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n1\nITEM: ATOMS x y\n1 2\n"},
      {"Tecplot", "VARIABLES = X, Y\nZONE N=3, E=1, F=FEPOINT\n0 0\n1 0\n0 1\n1 2 3\n"},
      {"STL", "solid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\n"},
      {"Gmsh", "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Nodes\n2\n1 0 0 0\n2 1 0 0\n"},
      {"Matrix Market", "%%MatrixMarket matrix coordinate real general\n2 2 2\n1 1 0.5\n2 2 0.25\n"},
      {"JSON", "[[1, 2],\n[3, 4],\n[5, 6]]\n"},
      {"XML", "<?xml version=\"1.0\"?>\n<points>\n1 2\n3 4\n</points>\n"}};
  for (const auto& [name, text] : files) {
    EXPECT_THAT(refusal_of(text), AllOf(StartsWith("sample: "), HasSubstr(name)));
  }
}

TEST(OtherFormats, BinaryOnesAreRefusedWithAWayToConvertThem) {
  const std::string zeros(300, '\0');
  const std::vector<std::array<std::string, 3>> files{
      {"E57", "pdal translate", "ASTM-E57"},
      {"DCD", "OVITO", u32(84) + "CORD"},
      {"XTC", "OVITO", packed({1995}, std::endian::big)},
      {"TRR", "OVITO", packed({1993}, std::endian::big)},
      {"LAMMPS", "binary2txt", packed<std::int64_t>({-8}) + "DUMPATOM"},
      {"Gadget", "SnapFormat 3", u32(256) + zeros.substr(0, 256) + u32(256)},
      {"Gadget", "SnapFormat 3", u32(8) + "HEAD"},
      {"RDS", "readRDS", gzip("X\n" + packed({3}, std::endian::big))},
      {"MAT", "writematrix", "MATLAB 7.3 MAT-file"}};
  for (const auto& [name, advice, start] : files) {
    EXPECT_THAT(refusal_of(start + zeros), AllOf(HasSubstr(name), HasSubstr(advice)));
  }
  EXPECT_EQ(rows_of("ATOMCORD,x,y\n7,1,2\n"), (Rows{{1, 2}}));
}

TEST(OtherFormats, TablesThatShareTheirWordsStillOpen) {
  EXPECT_EQ(rows_of("V1999 V2000\n1 2\n3 4\n5 6\n").size(), 3);
  EXPECT_EQ(rows_of("lon lat date\n" + repeat("1 2 01NOV2000\n", 3)).size(), 3);
  EXPECT_EQ(rows_of("kind n el res chain a lon lat d\natom 0 C ALA A 1 4 5 6\n"), (Rows{{4, 5}}));
  EXPECT_EQ(rows_of("ncols,nrows\n1,2\n3,4\n"), (Rows{{1, 2}, {3, 4}}));
  EXPECT_EQ(rows_of("[a],x,y,[b]\n7,1,2,8\n"), (Rows{{1, 2}}));
  EXPECT_EQ(rows_of("kind x y z\nv 0 0 0.5\nf 1 2 3\n"), (Rows{{0, 0, 0.5}, {1, 2, 3}}));
  EXPECT_EQ(rows_of("record id atom residue chain number x y z\nATOM 1 N MET A 1 4 5 6\n"),
            (Rows{{4, 5, 6}}));
  EXPECT_EQ(rows_of("2\nwater\nH 0 0 0.5\nH 0 0 1\n"), (Rows{{0, 0, 0.5}, {0, 0, 1}}));
}

TEST(CommentMarks, AreNotedWhereTheyStartARecord) {
  EXPECT_THAT(notes_of("name,x,y\nParis,1,2\n# moved\n# Lyon,3,4\n"),
              HasSubstr("line 4 starts like a comment"));
  EXPECT_THAT(notes_of("name,x,y\nParis,1,2\n# moved\n"), testing::Not(HasSubstr("comment")));
}

TEST(JoinedFiles, AreNotedWhateverTheirFormat) {
  const std::string floats = packed({1.0F, 2.0F});
  for (const std::string& file :
       {las(las_strip(3, 5)), npy("'<f4'", "(1, 2)", floats),
        ply("binary_little_endian", "element vertex 1\nproperty float x\nproperty float y\n", floats),
        pcd("FIELDS x y\nSIZE 4 4\nTYPE F F\nCOUNT 1 1\n", 1, "binary", floats)}) {
    EXPECT_THAT(notes_of(file), testing::Not(HasSubstr("follow")));
    EXPECT_THAT(notes_of(file + file),
                HasSubstr(std::to_string(file.size()) + " bytes follow the last point"));
    EXPECT_EQ(rows_of(file + file), rows_of(file));
  }
}

TEST(EmptyColumns, AreNamedAsTheReasonForNoPoints) {
  EXPECT_THAT(refusal_of("x,y\nNaN,1\n,2\n"), HasSubstr("every value is missing in the column x"));
  EXPECT_THAT(refusal_of(npy("'<f4'", "(2, 2)", packed({NAN, NAN, NAN, NAN}))),
              HasSubstr("every value is missing"));
}

TEST(TextFlags, AreNotedOnABinaryFile) {
  EXPECT_THAT(notes_of(las(las_strip(3, 5)), {.separator = ';', .header = false}),
              AllOf(HasSubstr("--separator has no effect"), HasSubstr("--no-header has no effect")));
}

}  // namespace
}  // namespace nearglow
