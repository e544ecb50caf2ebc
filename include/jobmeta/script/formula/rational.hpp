#pragma once

#include <cmath>
#include <compare>
#include <cstdint>
#include <numeric>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/core/error.hpp"

namespace jobmeta::inline v0_2 {

/// An exact fraction of 64-bit integers, in lowest terms.
/// A result that does not fit, or a division by zero, is a ValueError.
class Rational {
  __extension__ using Wide = __int128;

 public:
  constexpr Rational() = default;

  template <Integer T>
  Rational(T whole) : numerator_(narrow(whole)) {}

  /// Reads a decimal such as `-12`, `3.10` or `1e-3`. Nothing if `text` is not one.
  [[nodiscard]] static std::optional<Rational> parse(std::string_view text) {
    const auto take_sign = [&] { return !detail::skip(text, "+") && detail::skip(text, "-") ? -1 : 1; };
    const int sign = take_sign();
    const std::string_view whole = detail::take_while(text, detail::decimal_digits);
    std::string_view fraction =
        detail::skip(text, ".") ? detail::take_while(text, detail::decimal_digits) : "";
    if (whole.empty() && fraction.empty()) return std::nullopt;
    Rational exponent;
    if (detail::skip(text, "e") || detail::skip(text, "E")) {
      const int exponent_sign = take_sign();
      if (!detail::is_digits(text)) return std::nullopt;
      exponent = of_digits(text) * exponent_sign;
    } else if (!text.empty()) {
      return std::nullopt;
    }
    while (fraction.ends_with('0')) fraction.remove_suffix(1);
    Wide digits = 0;
    Wide scale = 1;
    for (const char digit : fraction) {
      if (scale > Wide{INT64_MAX} * INT64_MAX / 10) fail_overflow();
      digits = digits * 10 + (digit - '0');
      scale *= 10;
    }
    const Rational number = of_digits(whole) + reduced(digits, scale);
    return number * Rational(10).power(exponent) * sign;
  }

  /// The simplest fraction that is `number` as a double, such as 1/3000; nothing if it would not fit.
  [[nodiscard]] static std::optional<Rational> nearest_to(double number) {
    constexpr int bits = 100;  // Of the fraction, which holds all the digits of a double from 1e-14 up.
    if (!(std::abs(number) < 1e6)) return std::nullopt;
    // The convergents of its continued fraction, each as a numerator and a denominator.
    std::pair<Wide, Wide> previous{0, 1};
    std::pair<Wide, Wide> current{1, 0};
    Wide above = static_cast<Wide>(std::ldexp(std::abs(number), bits));
    for (Wide below = Wide{1} << bits; below != 0;) {
      const Wide term = above / below;
      const std::pair next{term * current.first + previous.first, term * current.second + previous.second};
      if (next.first > INT64_MAX || next.second > INT64_MAX) break;
      const Rational candidate = reduced(number < 0 ? -next.first : next.first, next.second);
      if (candidate.to_double() == number) return candidate;
      previous = std::exchange(current, next);
      above = std::exchange(below, above % below);
    }
    return std::nullopt;
  }

  [[nodiscard]] std::int64_t numerator() const { return numerator_; }
  [[nodiscard]] std::int64_t denominator() const { return denominator_; }
  [[nodiscard]] bool is_whole() const { return denominator_ == 1; }

  [[nodiscard]] std::int64_t floor() const {
    return numerator_ / denominator_ - (numerator_ % denominator_ < 0 ? 1 : 0);
  }
  [[nodiscard]] std::int64_t ceil() const { return is_whole() ? numerator_ : floor() + 1; }

  [[nodiscard]] double to_double() const {
    // Below 2^53 both parts are exact as doubles, and the quotient is rounded only once.
    constexpr std::int64_t exact = std::int64_t{1} << 53;
    if (numerator_ < exact && numerator_ > -exact && denominator_ < exact) {
      return static_cast<double>(numerator_) / static_cast<double>(denominator_);
    }
    return static_cast<double>(static_cast<long double>(numerator_) / static_cast<long double>(denominator_));
  }

  /// Every digit, if a decimal can write it exactly and parse() can read it.
  [[nodiscard]] std::optional<std::string> decimal() const {
    constexpr int most_places = 36;
    const std::int64_t magnitude = numerator_ < 0 ? -numerator_ : numerator_;
    std::string text =
        detail::cat({numerator_ < 0 ? "-" : "", magnitude / denominator_, is_whole() ? "" : "."});
    Wide rest = magnitude % denominator_;
    for (int places = 0; rest != 0; rest = rest * 10 % denominator_) {
      if (++places > most_places) return std::nullopt;
      text += static_cast<char>('0' + static_cast<int>(rest * 10 / denominator_));
    }
    return text;
  }

  /// A fractional exponent needs a root that is itself exact.
  [[nodiscard]] Rational power(Rational exponent) const {
    Rational base = *this;
    if (!exponent.is_whole()) {
      base = reduced(root(numerator_, exponent.denominator_), root(denominator_, exponent.denominator_));
    }
    if (exponent < 0) base = 1 / base;
    Rational result = 1;
    for (std::int64_t rest = exponent.numerator_; rest != 0;) {
      if (rest % 2 != 0) result = result * base;
      rest /= 2;
      if (rest != 0) base = base * base;
    }
    return result;
  }

  friend Rational operator+(Rational a, Rational b) {
    return reduced(Wide{a.numerator_} * b.denominator_ + Wide{b.numerator_} * a.denominator_,
                   Wide{a.denominator_} * b.denominator_);
  }
  friend Rational operator-(Rational a) {
    a.numerator_ = -a.numerator_;
    return a;
  }
  friend Rational operator-(Rational a, Rational b) { return a + -b; }
  friend Rational operator*(Rational a, Rational b) {
    return reduced(Wide{a.numerator_} * b.numerator_, Wide{a.denominator_} * b.denominator_);
  }
  friend Rational operator/(Rational a, Rational b) {
    if (b.numerator_ == 0) throw ValueError("division by zero");
    const Wide sign = b.numerator_ < 0 ? -1 : 1;
    return reduced(sign * a.numerator_ * b.denominator_, sign * a.denominator_ * b.numerator_);
  }
  friend bool operator==(Rational a, Rational b) = default;
  friend std::strong_ordering operator<=>(Rational a, Rational b) {
    return Wide{a.numerator_} * b.denominator_ <=> Wide{b.numerator_} * a.denominator_;
  }

 private:
  [[noreturn]] static void fail_overflow() {
    throw ValueError("a number is too large or too fine for 64 bits");
  }

  // INT64_MIN is left out, so that negation is safe.
  static std::int64_t narrow(Wide number) {
    if (number > INT64_MAX || number < -INT64_MAX) fail_overflow();
    return static_cast<std::int64_t>(number);
  }

  static Rational of_digits(std::string_view digits) {
    std::int64_t number = 0;
    for (const char digit : digits) number = narrow(Wide{number} * 10 + (digit - '0'));
    return number;
  }

  // Of two numbers that are not negative. std::gcd takes no more than 64 bits, so Euclid's steps come first.
  static Wide common_divisor(Wide a, Wide b) {
    if (a <= INT64_MAX && b <= INT64_MAX) return std::gcd(narrow(a), narrow(b));
    return b == 0 ? a : common_divisor(b, a % b);
  }

  // `denominator` is positive.
  static Rational reduced(Wide numerator, Wide denominator) {
    if (denominator == 1) return narrow(numerator);
    const Wide divisor = common_divisor(numerator < 0 ? -numerator : numerator, denominator);
    Rational result;
    result.numerator_ = narrow(numerator / divisor);
    result.denominator_ = narrow(denominator / divisor);
    return result;
  }

  // The whole number whose power `degree` is `number`, by bisection.
  static std::int64_t root(std::int64_t number, std::int64_t degree) {
    if (number == 0 || number == 1) return number;
    for (std::int64_t low = 2, high = number; low <= high;) {
      const std::int64_t guess = low + (high - low) / 2;
      Wide raised = 1;
      for (std::int64_t i = 0; i < degree && raised <= number; ++i) raised *= guess;
      if (raised == number) return guess;
      if (raised < number) {
        low = guess + 1;
      } else {
        high = guess - 1;
      }
    }
    throw ValueError(detail::cat({"root ", degree, " of ", number, " is not exact"}));
  }

  std::int64_t numerator_ = 0;
  std::int64_t denominator_ = 1;
};

}  // namespace jobmeta::inline v0_2
