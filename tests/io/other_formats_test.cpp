// Files that look like a table of points and are something else, or more.
#include "tests/io/loading.h"

namespace nearglow {
namespace {

TEST(OtherFormats, AreRefusedByNameAndNeverTakenForATable) {
  const std::vector<std::pair<std::string, std::string>> files{
      {"VTK", "# vtk DataFile Version 3.0\ngrid\nASCII\nDATASET POLYDATA\nPOINTS 2 float\n0 0 0\n1 1 1\n"},
      {"ESRI", "ncols 3\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 1\n1 2 3\n4 5 6\n"},
      {"OFF", "OFF\n3 1 0\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n"},
      {"OBJ", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"},
      {"OFF", "# a triangle\nOFF\n3 1 0\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n"},
      {"OBJ", "\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"},
      {"OBJ", "mtllib my file.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"},
      {"SDF", "water\n\n\n2 1 0 0 0 999 V2000\n0 0 0 O\n1 0 0 H\n1 2 1 0\n"},
      {"MOL2", "@<TRIPOS>ATOM\n1 O 0 0 0\n2 H 1 0 0\n@<TRIPOS>BOND\n1 1 2 1\n"},
      {"VASP", "Si\n5.43\n1 0 0\n0 1 0\n0 0 1\nSi\n2\nDirect\n0 0 0\n0.25 0.25 0.25\n"},
      {"Tecplot", "VARIABLES = X, Y\nZONE N=3, E=1, F=FEPOINT\n0 0\n1 0\n0 1\n1 2 3\n"},
      {"STL", "solid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\n"},
      {"Gmsh", "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Nodes\n2\n1 0 0 0\n2 1 0 0\n"},
      {"PTX", "1\n2\n0 0 0\n1 0 0\n0 1 0\n0 0 1\n1 0 0 0\n0 1 0 0\n0 0 1 0\n0 0 0 1\n1 2 3 0.5\n4 5 6 0.5\n"},
      {"Matrix Market", "%%MatrixMarket matrix coordinate real general\n2 2 2\n1 1 0.5\n2 2 0.25\n"},
      {"JSON", "[[1, 2],\n[3, 4],\n[5, 6]]\n"},
      {"XML", "<?xml version=\"1.0\"?>\n<points>\n1 2\n3 4\n</points>\n"}};
  for (const auto& [name, text] : files) {
    EXPECT_THAT(refusal_of(text), AllOf(StartsWith("sample: "), HasSubstr(name)));
  }
}

TEST(OtherFormats, TablesThatShareTheirWordsStillOpen) {
  EXPECT_EQ(rows_of("ncols,nrows\n1,2\n3,4\n"), (Rows{{1, 2}, {3, 4}}));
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
