// What the file system can do to a reader or a writer.

#include <sys/resource.h>
#include <sys/stat.h>

#include <csignal>
#include <filesystem>
#include <thread>

#include "support.hpp"

namespace {

namespace fs = std::filesystem;

class Files : public testing::Test {
 protected:
  void SetUp() override { ASSERT_NE(::mkdtemp(folder.data()), nullptr); }
  void TearDown() override { fs::remove_all(folder); }

  std::string at(const char* name) const { return folder + '/' + name; }
  std::ptrdiff_t file_count() const { return std::distance(fs::directory_iterator(folder), {}); }

  std::string folder = testing::TempDir() + "wherry-XXXXXX";
  const mm::Dense<double> seven{1, 1, {7}};
  const std::string seven_text = file_of("array real general\n1 1\n7\n");
};

TEST_F(Files, AMatrixIsReadAndWrittenAsTheDocsSay) {
  const std::string path = at("A.mtx");
  std::ofstream(path) << file_of("coordinate real general\n2 2 2\n1 2 3\n2 1 3\n");

  namespace mm = wherry::sparse::matrix_market;
  const mm::Coo<double> a = mm::Reader(path).coo<double>();
  mm::write(path, a, {mm::Symmetry::symmetric});

  EXPECT_EQ(contents_of(path), file_of("coordinate real symmetric\n2 2 1\n2 1 3\n"));
}

TEST_F(Files, WhatIsNoTextFileIsNamed) {
  using namespace std::string_literals;
  EXPECT_TRUE(fails_with("No such file", [&] { mm::Reader{at("missing")}; }));
  EXPECT_TRUE(fails_with("directory", [&] { mm::Reader{folder}; }));
  EXPECT_TRUE(fails_with("gzip", [] { elements_of("\x1f\x8b\x08"); }));
  EXPECT_TRUE(fails_with("UTF-16", [] { elements_of("\xff\xfe%\0%\0"s); }));
  EXPECT_TRUE(fails_with("UTF-16", [] { elements_of("%\0%\0M\0"s); }));
  EXPECT_TRUE(fails_with("longer than 16 MB", [] { elements_of(std::string(17 << 20, '\0')); }));
}

TEST_F(Files, APipeIsWrittenAndRead) {
  ASSERT_EQ(::mkfifo(at("pipe").c_str(), 0600), 0);
  const mm::Dense<double> many{100'000, 1, std::vector<double>(100'000, 0.25)};
  std::thread writer([&] { mm::write(at("pipe"), many); });
  EXPECT_TRUE(are_identical(mm::Reader(at("pipe")).dense<double>(), many));
  writer.join();
  EXPECT_TRUE(fs::is_fifo(at("pipe")));
}

TEST_F(Files, ThePipesHeaderAllocatesNothing) {
  ASSERT_EQ(::mkfifo(at("pipe").c_str(), 0600), 0);
  std::thread writer(
      [&] { std::ofstream(at("pipe")) << file_of("array real general\n1000000000 1000000\n1\n"); });
  const mm::Limits lax{std::int64_t{1} << 60, 0};
  EXPECT_TRUE(
      fails_with("ends after 1 entry", [&] { mm::Reader(at("pipe"), lax).dense<double>(); }));
  writer.join();
}

TEST_F(Files, WritingKeepsLinksAndPermissions) {
  fs::create_symlink("target", at("link"));
  mm::write(at("link"), mm::Dense<double>{});  // creates the target
  fs::permissions(at("target"), fs::perms{0640});
  mm::write(at("link"), seven);
  EXPECT_TRUE(fs::is_symlink(at("link")));
  EXPECT_EQ(contents_of(at("target")), seven_text);
  EXPECT_EQ(fs::status(at("target")).permissions(), fs::perms{0640});
  EXPECT_EQ(file_count(), 2);
}

TEST_F(Files, AnOpenDescriptorIsContinued) {
  const MemoryFile file("before\n");
  mm::write(file.path(), seven);
  EXPECT_EQ(contents_of(file.path()), "before\n" + seven_text);
}

TEST_F(Files, RunningOutOfRoomLeavesTheOldFile) {
  mm::write(at("x"), seven);
  rlimit old{};
  ::getrlimit(RLIMIT_FSIZE, &old);
  const rlimit small{100, old.rlim_max};
  const auto old_handler = std::signal(SIGXFSZ, SIG_IGN);
  ::setrlimit(RLIMIT_FSIZE, &small);
  const auto failure = fails_with("cannot be written: File too large", [&] {
    mm::write(at("x"), mm::Dense<double>{100, 1, std::vector<double>(100)});
  });
  ::setrlimit(RLIMIT_FSIZE, &old);
  std::signal(SIGXFSZ, old_handler);

  EXPECT_TRUE(failure);
  EXPECT_EQ(contents_of(at("x")), seven_text);
  EXPECT_EQ(file_count(), 1);
}

TEST_F(Files, APlaceThatCannotBeWrittenIsNamed) {
  fs::create_symlink("loop", at("loop"));
  EXPECT_TRUE(fails_with("symbolic links", [&] { mm::write(at("loop"), seven); }));
  EXPECT_TRUE(fails_with("No such file", [&] { mm::write(at("no/x"), seven); }));
  EXPECT_TRUE(fails_with("Is a directory", [&] { mm::write(folder, seven); }));
  EXPECT_EQ(file_count(), 1);
}

}  // namespace
