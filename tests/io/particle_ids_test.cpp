#include "dataset/particle_ids.h"

#include "tests/io/loading.h"

namespace nearglow {
namespace {

/// The ids of a table whose first column has these cells.
ParticleIds particles_called(const std::vector<std::string>& cells) {
  std::string text = "id,x,y\n";
  for (const std::string& cell : cells) {
    text += cell + ",0.5,0.5\n";
  }
  Progress progress;
  return {*load_in_memory(text).table, 0, ProgressRange(progress)};
}

TEST(IdSet, HoldsJustItsIdsWhetherTheyAreDenseOrSparse) {
  for (const ParticleId step : {ParticleId{2}, ParticleId{1} << 40, ParticleId{1} << 61}) {
    const IdSet set({7 + 3 * step, 7, 7 + step, 7});
    EXPECT_THAT(set.list(), ElementsAre(7, 7 + step, 7 + 3 * step));
    for (const ParticleId id : set.list()) {
      EXPECT_TRUE(set.contains(id));
      EXPECT_FALSE(set.contains(id - 1) || set.contains(id + 1));
    }
    EXPECT_FALSE(set.contains(7 + 2 * step) || set.contains(0) || set.contains(UINT64_MAX));
  }
  EXPECT_FALSE(IdSet({}).contains(0));
}

TEST(IdSet, NullStandsForNone) {
  EXPECT_EQ(ids_from({}), nullptr);
  EXPECT_THAT(united(nullptr, ids_from({1}))->list(), ElementsAre(1));
  EXPECT_THAT(united(ids_from({3, 1}), ids_from({2, 3}))->list(), ElementsAre(1, 2, 3));
}

TEST(ParticleIds, ThoseThatCountUpTakeNoMemory) {
  const ParticleIds ids = particles_called({"5", "6", "7"});
  EXPECT_EQ(ids.bytes(), 0);
  EXPECT_TRUE(ids.is_like(particles_called({"5", "6", "7"})));
  EXPECT_FALSE(ids.is_like(ParticleIds(3)));
  EXPECT_THAT(ids.rows_of(std::vector<ParticleId>{7, 4, 8}), ElementsAre(2, std::nullopt, std::nullopt));
}

TEST(ParticleIds, OneLateIdOutOfOrderKeepsAllOthers) {
  std::vector<std::string> cells(20 * table_batch_rows);
  for (std::size_t row = 0; row < cells.size(); ++row) {
    cells[row] = std::to_string(row == 9 * table_batch_rows ? 3 : row + 10);
  }
  const ParticleIds ids = particles_called(cells);
  for (Row row = 0; row < ids.rows(); ++row) {
    ASSERT_EQ(std::to_string(ids.id_of(row)), cells[row]);
  }
}

TEST(ParticleIds, IntegersAreExactAndTextHashesAsStoredSessionsExpect) {
  const ParticleIds ids = particles_called({"9007199254740993", "18446744073709551615", "-2", "4.0", "a"});
  EXPECT_EQ(ids.id_of(0), 9007199254740993U);
  EXPECT_EQ(ids.id_of(1), UINT64_MAX);
  EXPECT_EQ(ids.id_of(2), static_cast<ParticleId>(-2));
  EXPECT_EQ(ids.id_of(3), 4);
  EXPECT_EQ(ids.id_of(4), 0xAF63DC4C8601EC8C);
}

TEST(ParticleIds, RepeatsAreFoundButMissingIdsAreNone) {
  EXPECT_TRUE(particles_called({"3", "1", "3"}).has_repeats());
  EXPECT_TRUE(particles_called({"a", "1", "a"}).has_repeats());
  EXPECT_FALSE(particles_called({"3", "1", "2"}).has_repeats());
  EXPECT_FALSE(particles_called({"1", "", "", "2"}).has_repeats());
}

TEST(ParticleIds, FindRowsWhetherOrNotTheLikelyOnesAreRight) {
  const ParticleIds ids = particles_called({"30", "10", "20"});
  const std::vector<ParticleId> sought{20, 15, 10, 30};
  EXPECT_THAT(ids.rows_of(sought), ElementsAre(2, std::nullopt, 1, 0));
  EXPECT_THAT(ids.rows_of(sought, std::vector<Row>{2, 1, 99}), ElementsAre(2, std::nullopt, 1, 0));
}

TEST(ParticleIds, ASelectionRegainsParticlesThatLeftForAFrame) {
  const ParticleIds all = particles_called({"30", "10", "20"});
  const ParticleIds fewer = particles_called({"20", "40"});
  RowSet chosen(3);
  chosen.add(0);
  chosen.add(2);
  const ParticleIds::Members between = fewer.members_of(*all.ids_of(chosen, nullptr));
  EXPECT_THAT(between.rows->list(0, 2), ElementsAre(0));
  EXPECT_THAT(between.absent->list(), ElementsAre(30));
  const ParticleIds::Members back = all.members_of(*fewer.ids_of(*between.rows, between.absent));
  EXPECT_EQ(*back.rows, chosen);
  EXPECT_EQ(back.absent, nullptr);
}

TEST(ParticleIds, AReaderTakesBatchesInAnyOrderAndReadsTheRestItself) {
  const Dataset table = load_in_memory("id,x,y\n1,0,0\n2,0,0\n9,0,0\n");
  Progress progress;
  for (const bool adds_all : {true, false}) {
    ParticleIdReader reader(*table.table, 0);
    reader.add(2, std::vector{8.0});
    if (adds_all) reader.add(0, std::vector{1.0, 2.0});
    const ParticleIds ids = reader.finish(ProgressRange(progress));
    EXPECT_EQ(ids.id_of(1), 2);
    EXPECT_EQ(ids.id_of(2), adds_all ? 8 : 9);
  }
}

TEST(ParticleIds, TheirColumnIsKnownByName) {
  EXPECT_EQ(id_column_of(*load("x,y,Particle Identifier\n1,2,3\n").table), 2);
  EXPECT_EQ(id_column_of(*load("atom_id,ID,x,y\n1,2,3,4\n").table), 1);
  EXPECT_EQ(id_column_of(*load("grid,x,y\n1,2,3\n").table), std::nullopt);
}

}  // namespace
}  // namespace nearglow
