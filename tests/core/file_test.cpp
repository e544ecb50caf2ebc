#include <jobmeta/core/detail/file.hpp>
#include <jobmeta/core/detail/write_file.hpp>

#include "support/test.hpp"

namespace test {
namespace {

using namespace jobmeta;

TEST_CASE("what is not a text file gets a clear error", "[core]") {
  const Folder folder;
  const auto read_small = [](const std::string& path) { return detail::read_file(path, limits::mebibyte); };
  CHECK_FAILS(read_small(folder / "none"), InputError, "none: cannot open: No such file");
  CHECK_FAILS(read_small(folder.path()), InputError, "cannot read: Is a directory");
  CHECK_FAILS(read_small("/dev/zero"), InputError, "binary data");
  CHECK_FAILS(read_small(folder.write("big", std::string(limits::mebibyte + 1, 'x'))), InputError,
              "limit of 1 MiB");
  CHECK(read_small(folder.write("fits", std::string(limits::mebibyte, 'x'))).size() == limits::mebibyte);
}

TEST_CASE("a file is replaced whole, through links and with its permissions", "[core]") {
  namespace fs = std::filesystem;
  const Folder folder;
  const std::string path = folder.write("file", "old");
  fs::create_symlink(path, folder / "link");
  detail::write_file(folder / "link", "new");
  CHECK(read(path) == "new");
  CHECK(fs::is_symlink(folder / "link"));
  CHECK(fs::status(path).permissions() == fs::perms::owner_all);
  CHECK(std::distance(fs::directory_iterator(folder.path()), fs::directory_iterator()) == 2);
  CHECK_FAILS(detail::write_file(folder / "no/file", "x"), Error, "cannot write: No such file");
  CHECK_FAILS(detail::write_file(folder.path(), "x"), Error, "not a regular file");
}

TEST_CASE("a read-only file is left alone", "[core]") {
  const Folder folder;
  const std::string path = folder.write("file", "old");
  std::filesystem::permissions(path, std::filesystem::perms::owner_read);
  CHECK_FAILS(detail::write_file(path, "new"), Error, "file: cannot write: the file is read-only");
  CHECK(read(path) == "old");
}

TEST_CASE("a link to a file that is not there yet stays a link", "[core]") {
  namespace fs = std::filesystem;
  const Folder folder;
  fs::create_directory(folder / "sub");
  fs::create_symlink("sub/second", folder / "first");
  fs::create_symlink("../target", folder / "sub/second");
  detail::write_file(folder / "first", "new");
  CHECK(fs::is_symlink(folder / "first"));
  CHECK(read(folder / "target") == "new");

  fs::create_symlink("unmounted/file", folder / "astray");
  CHECK_FAILS(detail::write_file(folder / "astray", "x"), Error, "astray: cannot write: No such file");
  CHECK(fs::is_symlink(folder / "astray"));
  fs::create_symlink("loop", folder / "loop");
  CHECK_FAILS(detail::write_file(folder / "loop", "x"), Error, "symbolic links");
}

}  // namespace
}  // namespace test
