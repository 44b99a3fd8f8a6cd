#include "tests/fuzz/seeds.h"

#include <map>

#include "tests/io/builders.h"
#include "tests/io/container_builders.h"
#include "tests/io/frame_builders.h"

namespace nearglow {
namespace {

using namespace std::string_literals;

Seeds text_seeds() {
  return {
      "",
      {"\xEF\xBB\xBFname,lon,lat,r,g,b\r\n\"a, \"\"b\"\"\n\",1.5,-2e3,255,0,9\r\n#N/A,\"1,234\",n/a,,,\r\n",
       "sep=;\nTitle\nn;UMAP_1;UMAP_2\n;m;m\nK\xF6ln;1.234,5;(2)\n;;\nTotal;3-;1 234,5\n",
       "2\n1 2 3 -9 200 100 0\n4\t5 6 1D2 0 50 90\n", "//X Y Z rgb\n1 2 3 2.3e-38\n% note\n",
       ",0,1\r0,.5,1\r1,2,3\r", "\xFF\xFEx\0\t\0y\0\n\0001\0\t\0002\0"s}};
}

Seeds gzip_seeds() {
  return {"\x1f\x8b", {gzip("x,y\n1,") + gzip("2\n") + "\0\0"s, gzip("1 2\n" + std::string(20'000, '\n'))}};
}

Seeds npy_seeds() {
  return {"\x93NUMPY",
          {npy("'>f2'", "(2, 1, 3)", "abcdefghijkl", true, 2), npy("'<c8'", "(1L,)", packed<float>({1, 2})),
           npy("[(('T', 'x'), '<i2'), ('', '|V1'), ('rgb', '|u1', (3,)), ('s', [('y', '|S2'), ('\\xe9', "
               "'<U1')])]",
               "(1,)", "ab.cde12z\0\0\0"s)}};
}

Seeds ply_seeds() {
  const std::string mesh =
      "comment a\nelement face 1\nproperty list uchar short v\nelement vertex 2\nproperty list int8 uchar a\n"
      "property uchar x\nproperty uint8 y\nproperty list uchar char rgb\n";
  const std::string splat =
      "element vertex 1\r\nproperty float x\nproperty double y\nproperty half f_dc_0\nproperty int "
      "f_dc_1\nproperty ushort f_dc_2\n";
  return {"ply",
          {ply("ascii", mesh, "1 7\n1 9 1,5 2 3 4 5 6\n0 3 nan 3 7 8 9\n"),
           ply("binary_little_endian", mesh,
               packed<char>({1, 7, 0, 1, 9, 1, 2, 3, 4, 5, 6, 0, 3, 4, 3, 7, 8, 9})),
           ply("binary_big_endian", splat, std::string(20, 'A'))}};
}

Seeds pcd_seeds() {
  const std::string fields = "FIELDS x _ y rgb\nSIZE 4 1 2 4\nTYPE F U I F\nCOUNT 1 2 2 1\n";
  return {"#",
          {pcd(fields, 2, "ascii", "1 0 0 2 3 2.3e-38\nnan 0 0 4 5 255\n"),
           pcd(fields, 2, "binary", std::string(28, 'A')),
           pcd(fields, 4, "binary_compressed", pcd_lzf(std::string(56, 'A'))),
           "# old\nCOLUMNS x y\nWIDTH 1\nHEIGHT 1\nDATA ascii\n1 2\n"}};
}

Seeds las_seeds() {
  LasFile early = las_strip(3, 2);
  early.records = {{"LASF_Spec", 4, las_descriptor("pair", 12, 25, "", packed<double>({2, 3}))}};
  LasFile late = las_strip(10, 2);
  late.late_records = {{"LASF_Spec", 4, las_descriptor("blob", 0, 1) + las_descriptor("x", 1)}};
  return {"LASF", {las(early), las(late), las({0, 0, {las_point(0, 1, 2, 3)}, 0})}};
}

Seeds laz_seeds() {
  Seeds seeds{"LASF"};
  if constexpr (NEARGLOW_HAS_LAZ) {
    for (const int format : {0, 3, 5, 6, 7, 10}) {
      seeds.files.push_back(laz(las_strip(format, 30), 12));
    }
  }
  return seeds;
}

Seeds obj_seeds() {
  return {"v",
          {"v 1 2 3 # a\r\nv 4,5 5 6 1 0 0\nvn 0 0 1\ng a\n v 7 8 9\nf 1/1 2//1 -1\nx\n",
           "v 1 2 3 1\nv 4 5 6\n"}};
}

Seeds ptx_seeds() {
  const std::string pose = "0 0 0\n1 0 0\n0 1 0\n0 0 1\n0 1 0 0\n-1 0 0 0\n0 0 1 0\n5 6 7 1\n";
  return {
      "1\n",
      {"1\n2\n" + pose + "1 2 3 .5 9 8 7\n0 0 0 .5\n1\n1\n" + pose + "4 5 6 1\n", "1\n1\n" + pose + "1 2 3"}};
}

Seeds json_seeds() {
  const std::string point =
      R"({"type":"Feature","id":1,"geometry":{"type":"MultiPoint","coordinates":[[1,2,3]]},)"
      R"("properties":{"a":[1,{"b":null}],"s":"\ud83d\ude00\n"}})";
  return {"",
          {R"({"type":"FeatureCollection","features":[)" + point + "," + point +
               R"(],"crs":{"properties":{"name":"urn:ogc:def:crs:EPSG::1"}}})",
           "\x1e" + point +
               "\n"
               R"({"geometry":{"coordinates":[4,5]}})",
           R"([{"x":1,"y":2e1,"u":18446744073709551615,"b":true},null,{"y":NaN,"x":"3","l":[1,2,3,4,5]}])"}};
}

Seeds npz_seeds() {
  using enum ZipEntry::Method;
  const std::string grid = npy("'|u1'", "(2, 2, 2)", "abcdefgh", true);
  return {"PK",
          {zip({{"pos.npy", grid},
                {"o.npy", npy("'|O'", "()", "")},
                {"c", npy("'<c8'", "(4,)", std::string(32, 'A'))}}),
           zip({{"x.npy", grid, deflated}, {"y.npy", grid, lzma}}, true)}};
}

Seeds fits_seeds() {
  return {
      "SIMPLE  =",
      {fits_start() +
           fits_bintable(
               {"x K", "y 1I", "l L", "b 9X", "s 4A", "p PB(1)", "c C"}, {std::string(33, 'T')},
               {"TZERO1=9223372036854775808", "TSCAL2=0.5", "TNULL2=1", "TDIM5='(2,2)'", "EXTNAME='A'"}, "a"),
       fits_start() + fits_bintable({"x 4B", "y 4I", "s 8A"}, {std::string(20, 'A')}, {"TDIM3='(2,4)'"})}};
}

Seeds lammps_seeds() {
  return {
      "ITEM: ",
      {lammps_frame(0, "id element x y z ix iy iz", "2 Na 1 2 3 0 1 -1\n1 Cl 4 5 6 0 0 0\n") +
           lammps_frame(1, "id x y z", "") + lammps_frame(2, "z y x id", "1 2 3 7\r\n"),
       "ITEM: UNITS\nlj\nITEM: TIME\n0.5\n" +
           lammps_frame(0, "xs ys zs", "0 .5 1\n", "xy xz yz pp ff pp\n-3 13 2\n2 30 -4\n3 43 8\n") +
           lammps_frame(1, "xsu ysu zsu", "2 0 1\n", "abc origin pp pp pp\n1 0 0 1\n2 2 0 2\n0 8 4 3\n")}};
}

Seeds xyz_seeds() {
  const std::string comment =
      R"(Lattice="4 0 0 0 6 0 0 0 8" pbc=[T, F, T] a={"\""} time = 2 Properties=id:I:1:pos:R:3:f:R:2)";
  return {"2\n",
          {xyz_frame(comment, "9 1 2 3 0 1\n4 4 5 6 1 0\n") + xyz_frame(comment, "4 7 8 9 0 0\n"),
           xyz_frame("water", "O 1 2 3\nH 4 5 6\n") + "VEC1 4 0 0\n\n" + xyz_frame("", "") +
               xyz_frame("7", " 1\t7 8 9 0.5\r\n"),
           xyz_frame("made by some program", "O 1 2 3\nH 4 5 6\n")}};
}

}  // namespace

Seeds seeds_for(const std::string& format) {
  const std::map<std::string, Seeds (*)()> makers{
      {"text", text_seeds},     {"gzip", gzip_seeds}, {"npy", npy_seeds}, {"ply", ply_seeds},
      {"pcd", pcd_seeds},       {"las", las_seeds},   {"laz", laz_seeds}, {"obj", obj_seeds},
      {"ptx", ptx_seeds},       {"json", json_seeds}, {"npz", npz_seeds}, {"fits", fits_seeds},
      {"lammps", lammps_seeds}, {"xyz", xyz_seeds}};
  return makers.at(format)();
}

}  // namespace nearglow
