
#include "support/scripts.hpp"

namespace test {
namespace {

using namespace jobmeta;

using namespace std::chrono_literals;

std::string shown(const DynamicValue& value, Format format = Format::automatic) {
  return Resource({.name = "r", .value = value, .format = format}).text();
}

TEST_CASE("arithmetic is exact, and text stays as typed", "[script]") {
  const Resource hundred({.name = "a", .value = 100});
  CHECK(shown(hundred * 1.1) == "110");
  CHECK(shown(DynamicValue(7) / 25 * 25) == "7");
  CHECK(shown(9007199254740993) == "9007199254740993");
  CHECK(shown(2.1) == "3");
  CHECK(shown(-2.5) == "-2");
  for (const char* text : {"007", "3.10", "1e3", "inf", "0.001", "None"}) CHECK(shown(text) == text);
  CHECK(shown("007", Format::integer) == "7");
  CHECK(shown("1e-5", Format::floating) == "1e-05");
  CHECK(shown(1e16, Format::floating) == "1e+16");
  CHECK_FAILS(shown(std::numeric_limits<double>::infinity()), ValueError, "finite number");
  CHECK_FAILS(shown(UINT64_MAX), ValueError, "64 bits");
  CHECK_FAILS(shown("many", Format::integer), ValueError, "r: expected a number, found \"many\"");

  const Resource typed({.name = "a", .value = "64"});
  CHECK(shown(typed * 2) == "128");
  CHECK(shown(typed / 2) == "32");
  CHECK(shown(typed + 1) == "65");
  CHECK(shown("t_" + typed / 16) == "t_4");
  const Resource half({.name = "b", .value = DynamicValue(3) / 2});
  CHECK(shown(half * 2) == "4");  // A formula sees the rounded number.
  CHECK_FAILS(shown(typed / 0), ValueError, "r: division by zero");
}

TEST_CASE("times are read whole or refused, and round up", "[script]") {
  const std::vector<std::pair<DynamicValue, std::string>> times{
      {"1.5h", "01:30:00"},    {"0.5h", "00:30:00"},       {"1H30m", "01:30:00"}, {"1h 30m", "01:30:00"},
      {"1w2d", "216:00:00"},   {"3600", "01:00:00"},       {"90.9", "00:01:31"},  {"1d2h3m4s", "26:03:04"},
      {"1:30:00", "01:30:00"}, {"1-12:00:00", "36:00:00"}, {"10min", "00:10:00"}, {"2 hours", "02:00:00"},
      {"0", "00:00:00"},       {90min, "01:30:00"},        {1ms, "00:00:01"}};
  for (const auto& [time, printed] : times) {
    CAPTURE(time.source());
    CHECK(shown(time, Format::time) == printed);
  }
  CHECK(shown(1.5h) == "01:30:00");
  for (const char* text :
       {"1h30", "1:30h", "-1", "-1h", "banana", "500ms", "1-12", "1:2:3:4", "", "true", "2G"}) {
    CHECK_FAILS(shown(text, Format::time), ValueError, "r: expected a time");
  }
  CHECK_FAILS(shown("10:30", Format::time), ValueError, "ambiguous");
  const Resource minute({.name = "a", .value = 60, .format = Format::time});
  CHECK(shown(minute * 2) == "120");
  CHECK(shown(minute * 2, Format::time) == "00:02:00");
}

TEST_CASE("sizes need a unit, and are never zero by accident", "[script]") {
  CHECK(shown("2.5G", Format::size) == "2560M");
  CHECK(shown("512MiB", Format::size) == "512M");
  CHECK(shown("4 gb", Format::size) == "4G");
  CHECK(shown("1B", Format::size) == "1K");
  CHECK(shown(Bytes{1 << 20}) == "1M");
  CHECK(shown("0", Format::size) == "0");
  const Resource tasks({.name = "tasks", .value = 3});
  CHECK(shown(tasks * "2G", Format::size) == "6G");
  for (const DynamicValue& value :
       {DynamicValue(4096), DynamicValue("4096"), DynamicValue("-1G"), DynamicValue("1h"), tasks * 2}) {
    CHECK_FAILS(shown(value, Format::size), ValueError, "expected a size with its unit");
  }
  CHECK_FAILS(shown((tasks - 3) * "1G", Format::size), ValueError, "zero");
  CHECK_FAILS(Resource({.name = "m", .value = 0, .max = "1G", .format = Format::size}), ValueError,
              "0 (all) for m is more than");
}

TEST_CASE("limits hold for every kind of value, after rounding", "[script]") {
  const auto limited = [](ResourceOptions options, const DynamicValue& value) {
    options.name = "a";
    options.value = value;
    return Resource(options).text();
  };
  CHECK_FAILS(limited({.max = 4}, "99"), ValueError, "99 for a is more than maximum value 4");
  CHECK_FAILS(limited({.max = 4}, "9"), ValueError, "more than maximum");
  CHECK_FAILS(limited({.max = 4}, "x"), ValueError, "expected a number");
  CHECK_FAILS(limited({.max = "1h", .format = Format::time}, 7200), ValueError,
              "02:00:00 for a is more than maximum value 01:00:00");
  CHECK_FAILS(limited({.min = 0.5, .format = Format::floating}, 0.1), ValueError,
              "0.1 for a is less than minimum value 0.5");
  CHECK_FAILS(limited({.max = 1, .format = Format::floating}, 9), ValueError, "more than maximum");
  CHECK(limited({.max = 2.5, .format = Format::floating}, 2.2) == "2.2");
  CHECK(limited({.min = 1}, 0.5) == "1");
  CHECK_FAILS(limited({.min = 3, .max = 2}, {}), ValueError, "min is more than max");
  CHECK_FAILS(limited({.max = "24h"}, {}), ValueError, "read by the resource's format");
}

TEST_CASE("a limit never changes how a value prints", "[script]") {
  for (const char* text : {"0.001", "007", "3.10", "1e3", "3.1622776601683794e-05"}) {
    CHECK(Resource({.name = "a", .value = text, .min = 0, .max = 5000}).text() == text);
  }
  CHECK_FAILS(Resource({.name = "a", .value = "0.5", .min = 1}), ValueError, "0.5 for a is less than");
  CHECK_FAILS(Resource({.name = "a", .value = "1e-30", .min = 0.1}), ValueError, "1e-30 for a is less than");
}

TEST_CASE("a time is never taken for a size", "[script]") {
  const auto formula = [](const char* text) { return DynamicValue::parse(text); };
  for (const char* text :
       {"{2G + 512m}", "{1h - 1G}", "{1h < 1G}", "{1h == 1G}", "{min(1h, 1G)}", "{1G % 1h}"}) {
    CAPTURE(text);
    CHECK_FAILS(shown(formula(text)), ValueError,
                "cannot be added or compared (in a formula, 512m is minutes");
  }
  CHECK_FAILS(shown(formula("{2 * 512m}"), Format::size), ValueError, "found a time");
  CHECK_FAILS(shown(formula("{2 * 30M}"), Format::time), ValueError, "found a size");
  CHECK_FAILS(shown(Bytes{60}, Format::time), ValueError, "found a size");
  CHECK_FAILS(shown(1h, Format::size), ValueError, "found a time");
  CHECK_FAILS(shown(formula("{2G / 512m}")), ValueError, "divides a size by a time");
  CHECK_FAILS(shown(formula("{1G * 1h}"), Format::size), ValueError, "divides a size by a time");
  CHECK_FAILS(Resource({.name = "a", .value = 1h, .max = Bytes{9999}}), ValueError,
              "cannot be added or compared");

  CHECK(shown(formula("{2G + 512M}"), Format::size) == "2560M");
  CHECK(shown(formula("{1G * 90m / 1h}"), Format::size) == "1536M");
  CHECK(shown(formula("{1h / 1G * 4G + 30}"), Format::time) == "04:00:30");
}

TEST_CASE("equality of values is an equivalence", "[script]") {
  const std::vector<Value> values{{},     "01:00:00",  1h,          60min, 3600,  "3600", "03600",
                                  3600.0, Bytes{3600}, Bytes{4096}, "4K",  true,  "True", 1,
                                  "",     raw("3600"), 0.5,         "0.5", "0.50"};
  for (const Value& a : values) {
    for (const Value& b : values) {
      CAPTURE(a, b);
      CHECK((a == b) == (b == a));
      if (a == b) CHECK(std::ranges::all_of(values, [&](const Value& c) { return (a == c) == (b == c); }));
    }
  }
  CHECK(Value("01:00:00") == 1h);
  CHECK(Value("3600") == 3600);
  CHECK(Value(1h) != 3600);
  CHECK(Value(1h) != Bytes{3600});
}

TEST_CASE("assigning a Resource copies it", "[script]") {
  std::vector<Resource> first{Resource({.name = "a", .value = 1})};
  std::vector<Resource> second{Resource({.name = "b", .value = 2})};
  const DynamicValue doubled = first[0] * 2;
  first = second;
  second[0] = 99;
  CHECK(first[0].name() == "b");
  CHECK(first[0].value() == 2);
  CHECK(evaluate(doubled) == 4);

  const Resource taken = std::move(second[0]);
  CHECK_FAILS(second[0].value(), ValueError, "moved from");
  second[0] = taken;
  CHECK(second[0].value() == 99);
}

TEST_CASE("standalone resources follow each other, but not in a cycle", "[script]") {
  Resource a({.name = "a", .default_value = 1});
  Resource b({.name = "b", .default_value = a + 1});
  const Resource copy = a;
  a = 5;
  CHECK(b.text() == "6");
  CHECK(copy.text() == "1");
  CHECK_FAILS(a = b + 1, ValueError, "cycle: a -> b -> a");
  b = 0;
  CHECK_FAILS(a.set(b), ValueError, "cycle");  // reset() would uncover it.
  b.reset();
  a.reset();
  CHECK(b.value() == 2);
  const DynamicValue survivor = Resource({.name = "gone", .value = 4}) * 2;
  CHECK(evaluate(survivor) == 8);
}

}  // namespace
}  // namespace test
