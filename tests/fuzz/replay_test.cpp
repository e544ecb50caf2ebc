#include "fuzz/targets.hpp"
#include "support/test.hpp"

namespace test {
namespace {

using namespace jobmeta;

TEST_CASE("each of the fuzzers' seeds is taken or refused, as its name says", "[fuzz]") {
  for (const fuzz::Target& target : fuzz::targets) {
    for (const auto& file :
         std::filesystem::directory_iterator(source_path(cat({"tests/fuzz/inputs/", target.name})))) {
      CAPTURE(file.path().string());
      std::ifstream stream(file.path(), std::ios::binary);
      const std::string input(std::istreambuf_iterator<char>(stream), {});
      if (file.path().filename().string().starts_with("refused-")) {
        CHECK_THROWS_AS(target.parse(input), Error);
      } else {
        CHECK_NOTHROW(target.parse(input));
      }
    }
  }
}

}  // namespace
}  // namespace test
