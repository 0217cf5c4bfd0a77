// Scalar inputs of a map that point to memory, as a `std::span` does.

#include "support/pretend.hpp"

TEST_ON_EACH_SPACE(PointingValues);

class TableSpan {
 public:
  explicit TableSpan(const int* first) : first_(first) {}
  KOKKOS_FUNCTION const int* data() const { return first_; }

 private:
  const int* first_;
};

struct TableSettings {
  const char* name;
  int offset;
  const int* table;
};

struct OddSettings {
  const int* unused;
  union {
    int offset;
    float scale;
  };
};

struct LookUp {
  KOKKOS_FUNCTION int operator()(int /*i*/, OddSettings settings) const { return settings.offset; }
  KOKKOS_FUNCTION int operator()(int i, TableSpan table) const { return table.data()[i]; }
  KOKKOS_FUNCTION int operator()(int i, TableSettings settings) const {
    return settings.table != nullptr ? settings.table[i] : settings.offset;
  }
};

TEST_P(PointingValues, AreRefusedWhereTheirMemoryIsOutOfReach) {
  const std::vector<int> table{5, 6, 7};
  const std::vector<int> places{2, 0};
  const auto check = [&](const auto& value) {
    int sum = 0;
    const auto map = [&] { return wherry::map(space(), "look", LookUp{}, places, value); };
    const auto reduce = [&] {
      wherry::map_reduce(space(), "look", std::tuple{Kokkos::Sum<int>(sum)}, LookUp{}, places,
                         value);
    };
    if (copies_host() == 0) {
      EXPECT_EQ(memory_of(map().get()), (std::vector{7, 5}));
    } else {
      EXPECT_TRUE(throws<wherry::SpaceError>(map, {"input 2", "cannot reach"}));
      EXPECT_TRUE(throws<wherry::SpaceError>(reduce, {"input 2", "cannot reach"}));
    }
  };
  check(TableSpan(table.data()));
  check(TableSettings{"settings", 0, table.data()});
  const TableSettings no_table{"settings", 9, nullptr};
  EXPECT_EQ(wherry::map(space(), "look", LookUp{}, places, no_table).get()(0), 9);
  EXPECT_EQ(wherry::map(space(), "look", LookUp{}, places, OddSettings{nullptr, {4}}).get()(0), 4);
}

TEST(PointingValuesPlaced, GoWhereTheirMemoryIs) {
  const auto table = counted(DeviceView<int*>("table", 3));
  const std::vector<int> on_host = counting(3);
  for (const Space favourite : real_spaces_built_in()) {
    const Favouring machine(favourite);
    for (const int* data : {on_host.data(), static_cast<const int*>(table.data())}) {
      const auto found = wherry::map(Space::automatic, "look", LookUp{}, on_host, TableSpan(data));
      EXPECT_EQ(memory_of(found.get()), on_host);
    }
  }
}
