#include <clocale>
#include <jobmeta/jobmeta.hpp>
#include <locale>

#include "support/front_ends.hpp"
#include "support/test.hpp"

namespace test {
namespace {

using namespace jobmeta;

// Builds a decimal-comma locale and makes it the process's, as a host program might.
class GermanLocale {
 public:
  GermanLocale() {
    run({"localedef", "-i", "de_DE", "-f", "ISO-8859-1", folder_ / "de_DE"}).checked();
    ::setenv("LOCPATH", folder_.path().c_str(), 1);
    std::locale::global(std::locale("de_DE"));
    ::unsetenv("LOCPATH");
  }
  GermanLocale(const GermanLocale&) = delete;
  GermanLocale& operator=(const GermanLocale&) = delete;
  ~GermanLocale() { std::locale::global(std::locale::classic()); }

 private:
  Folder folder_;
};

TEMPLATE_LIST_TEST_CASE("a decimal-comma locale changes nothing", "[locale]", FrontEnds) {
  if (!std::filesystem::exists("/usr/share/i18n/locales/de_DE")) {
    WARN("skipped: the sources of locales are not installed");
    return;
  }
  const auto results = [] {
    Computer computer = parse_computer<TestType>(
        R"({"pragma": "#X", "resources": {"a": {"flag": "a", "default": 1234.50},
            "b": {"flag": "b", "format": "float", "default": "{a * 1.5}"}, "c": {"flag": "c"}}})");
    computer["c"] = 1234567.5;
    const Group group = load_group<TestType>(sample("distributed.json"));
    return Strings{
        computer.script(),       dump_computer<Json>(computer), dump_computer<Yaml>(computer),
        dump_group<Json>(group), dump_group<Yaml>(group),       export_lines(jobmeta_variables(group))};
  };
  const Strings expected = results();
  CHECK(expected[0] == "#!/bin/bash\n#X --a=1234.50\n#X --b=1851.75\n#X --c=1234568\n");
  const GermanLocale german;
  REQUIRE(std::string(std::localeconv()->decimal_point) == ",");
  CHECK(results() == expected);
}

}  // namespace
}  // namespace test
