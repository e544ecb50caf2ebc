#include <map>
#include <type_traits>

#include <jobmeta/core/environment.hpp>

#include "support/test.hpp"

namespace test {
namespace {

using namespace jobmeta;

TEST_CASE("a temporary environment hands out nothing that dies with it", "[core]") {
  const std::string long_value(100, 'x');
  const auto value = Environment{{"A", long_value}}.set("B", "1").get("A");
  static_assert(std::is_same_v<decltype(value), const std::optional<std::string>>);
  CHECK(value == long_value);
  const Environment& kept = Environment().set("A", long_value);
  CHECK(kept.get("A") == long_value);
}

TEST_CASE("a null value leaves a variable unset", "[core]") {
  const char* unset = nullptr;
  CHECK_FALSE(Environment{{"A", unset}}.has("A"));
  CHECK_FALSE(Environment{{"A", "1"}}.set("A", unset).has("A"));
  CHECK_FALSE(Environment(std::map<std::string, const char*>{{"A", unset}}).has("A"));
  CHECK_FAILS(Environment().get(unset), ValueError, "null pointer");
}

TEST_CASE("the latest setting of a variable holds", "[core]") {
  const Environment variables{Variable{"A", "1"}, {"A", std::filesystem::path("/two")}};
  CHECK(variables.get("A") == "/two");
  CHECK(Environment::current().has("PATH"));
  CHECK_FALSE(Environment::current().set("PATH", "").has("PATH"));
}

}  // namespace
}  // namespace test
