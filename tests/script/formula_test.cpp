
#include "support/scripts.hpp"

namespace test {
namespace {

using namespace jobmeta;

std::string result_of(const std::string& formula, std::string_view given = "a=7 b=2 word=run") {
  const Computer computer =
      with_resources({{.name = "a"}, {.name = "b"}, {.name = "word"}, {.name = "unset"}});
  const Value value = computer.evaluate(DynamicValue::parse("{" + formula + "}"), settings(given));
  return value.has_value() ? value.text() : "unset";
}

TEST_CASE("formulas mean what they mean in Python", "[script]") {
  const std::vector<std::pair<std::string, std::string>> results{
      {"a + b * 3", "13"},
      {"(a - b) / 2", "2.5"},
      {"-a // b", "-4"},
      {"-a % b", "1"},
      {"a % -b", "-1"},
      {"-b ** 2", "-4"},
      {"b ** 3 ** 2", "512"},
      {"b ** -2", "0.25"},
      {"(8 * b) ** 0.5", "4"},
      {"1e3 + .5", "1000.5"},
      {"min(a, b, 1) + max(a, b)", "8"},
      {"ceil(a / b) * 10 + math.floor(a / b)", "43"},
      {"int(-a / b) + abs(-a)", "4"},
      {"'big' if a > 4 else 'small'", "big"},
      {"1 if a < 0 else 2 if b < 0 else 3", "3"},
      {"1 < b < a <= 7", "True"},
      {"b < 1 < a", "False"},
      {"not a == 7 or b != 2", "False"},
      {"a and b", "2"},
      {"word + '_' + a / b + \"\\\"\"", "run_3.5\""},
      {"a + '.1'", "7.1"},
      {"str(a) + b", "72"},
      {"word + b", "run2"},
      {"word == 'run' and A == 7.0", "True"},
      {"a == '7.0'", "False"},
      {"unset + 1", "unset"},
      {"unset + '.out'", "unset"},
      {"'x' if unset else 'y'", "y"},
      {"'x' if unset > 1 else 'y'", "unset"},
      {"'x' if unset == 'fast' else 'y'", "y"},
      {"unset is None and a is not None", "True"},
      {"unset or 5", "5"},
      {"1 if True else 1 / 0", "1"},
      {"2 * 30m + 1h", "7200"},
      {"2G / 512M", "4"},
      {"round(a / b) + round(5 / b) + round(-0.6) + float(1) / b", "5.5"},
  };
  for (const auto& [formula, result] : results) {
    CAPTURE(formula);
    CHECK(result_of(formula) == result);
  }
}

TEST_CASE("times and sizes in text add up as numbers", "[script]") {
  CHECK(result_of("a + b", "a=30 b=1h") == "3630");
  CHECK(result_of("a + 1G == 3G and b == 60m", "a=2G b=1h") == "True");
}

TEST_CASE("a malformed formula is refused with its position", "[script]") {
  CHECK_FAILS(result_of("a +"), InputError, "position 5: expected a number, a name or text in quotes");
  CHECK_FAILS(result_of("(a"), InputError, "expected \")\"");
  CHECK_FAILS(result_of("a b"), InputError, "position 4: expected \"}\"");
  CHECK_FAILS(result_of("1 if a"), InputError, "expected \"else\"");
  CHECK_FAILS(result_of("'open"), InputError, "not closed");
  CHECK_FAILS(result_of("ciel(a)"), InputError, "did you mean \"ceil\"");
  CHECK_FAILS(result_of("__import__('math').factorial(5)"), InputError, "unknown function");
  CHECK_FAILS(result_of("a.value * 2"), InputError, "drop the .value");
  CHECK_FAILS(result_of("2x"), InputError, "expected a number, found \"2x\"");
  CHECK_FAILS(result_of("wrod"), ValueError, "did you mean \"word\"");
  CHECK_FAILS(result_of("word * 2"), ValueError, "expected a number, found \"run\"");
  CHECK_FAILS(result_of("b ** 0.5"), ValueError, "not exact");
}

TEST_CASE("formulas stop at their limits", "[script]") {
  CHECK_FAILS(result_of("9 ** 9 ** 9"), ValueError, "64 bits");
  CHECK_FAILS(result_of("1e999999999"), InputError, "64 bits");
  CHECK_FAILS(result_of(repeated("(", 100000)), InputError, "limit of 128");
  CHECK_FAILS(result_of(repeated("-", 100000) + "a"), InputError, "limit of 128");
  CHECK_FAILS(result_of("a" + repeated("+a", 200)), InputError, "nested 128 deep");
  const auto doubled = [] {
    DynamicValue formula = named("a");
    for (int i = 0; i < 64; ++i) formula = formula + formula;
  };
  CHECK_FAILS(doubled(), ValueError, "10000 terms");

  Computer chain = with_resources({{.name = "r0", .default_value = "xx"}});
  for (int i = 1; i <= 2000; ++i) {
    chain.add({.name = cat({"r", i}), .default_value = named(cat({"r", i - 1})) + named(cat({"r", i - 1}))});
  }
  CHECK_FAILS(chain["r40"].value(), ValueError, "limit of 65536 bytes");
  CHECK_FAILS(chain["r2000"].value(), ValueError, "limit of 512");
  chain["r0"] = 0;
  CHECK(chain["r200"].value() == 0);  // Each is evaluated once.
}

TEST_CASE("C++ builds the same trees as text", "[script]") {
  const DynamicValue a = named("a");
  CHECK((2 * a + 1 - a / 1.5).source() == "{2 * a + 1 - a / 1.5}");
  CHECK(if_else(a >= 2, pow(-a, 2), floor_div(a, 2) % 3).source() == "{(-a) ** 2 if a >= 2 else a // 2 % 3}");
  CHECK(min(ceil(a), max(floor(a), 1)).source() == "{min(ceil(a), max(floor(a), 1))}");
  CHECK(("run_" + a + "x" + a * 2).source() == "run_{a}x{a * 2}");
  CHECK((a + std::chrono::minutes(2)).source() == "{a + 120s}");
  CHECK(DynamicValue::parse(R"(${HOME}/\{x\})").source() == "{'${HOME}/{x}'}");
}

DynamicValue random_formula(Random& random, int depth) {
  if (depth == 0) {
    const std::array<DynamicValue, 9> leaves{
        named("a"),
        named("b"),
        random.between(-9, 9),
        random.between(-99, 99) / 8.0,
        random.awkward_text(),
        raw(random.awkward_text()),
        random.chance(),
        Bytes{1536},
        std::chrono::duration<int, std::ratio<1, 3>>(random.between(-4, 4))};
    return leaves.at(static_cast<std::size_t>(random.between(0, 8)));
  }
  using detail::Op;
  const auto operand = [&] { return random_formula(random, random.between(0, depth - 1)); };
  if (random.chance(25)) {
    const int last = detail::functions.size() - 1;
    const detail::Function& function =
        detail::functions.at(static_cast<std::size_t>(random.between(0, last)));
    return std::holds_alternative<detail::Function::OfOne>(function.apply)
               ? detail::call(function.name, {operand()})
               : detail::call(function.name, {operand(), operand()});
  }
  const auto op =
      static_cast<Op>(random.between(static_cast<int>(Op::conditional), static_cast<int>(Op::concat)));
  if (op == Op::conditional) return detail::operation(op, {operand(), operand(), DynamicValue()});
  const bool is_unary = op == Op::logical_not || op == Op::negate;
  return is_unary ? detail::operation(op, {operand()}) : detail::operation(op, {operand(), operand()});
}

TEST_CASE("a printed formula parses back to the same tree", "[script][property]") {
  Random random(8);
  for (int i = 0; i < 2000; ++i) {
    const DynamicValue formula = random_formula(random, i % 5);
    CAPTURE(formula.source());
    CHECK(DynamicValue::parse(formula.source()).same_as(formula));
  }
  CHECK_FALSE((named("a") + 1).same_as(named("a") + 2));
}

TEST_CASE("formulas agree with plain integer arithmetic", "[script][property]") {
  Random random(9);
  for (int i = 0; i < 300; ++i) {
    const long a = random.between(0, 1000000);
    const long b = random.between(1, 500);
    const long c = random.between(1, 500);
    CHECK(result_of(
              cat({"concat(ceil(a * b / ", c, "), ' ', a // b, ' ', -a % b, ' ', a / ", c, " * ", c, ")"}),
              cat({"a=", a, " b=", b})) ==
          cat({(a * b + c - 1) / c, " ", a / b, " ", (b - a % b) % b, " ", a}));
  }
}

}  // namespace
}  // namespace test
