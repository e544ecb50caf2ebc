#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "jobmeta/script/formula/detail/boolean_text.hpp"
#include "jobmeta/script/formula/detail/unit_text.hpp"
#include "jobmeta/script/formula/quantity.hpp"

namespace jobmeta::inline v0_2 {
namespace detail {

/// A std::chrono::duration.
template <class T>
concept Duration = requires(const T& duration) {
  duration.count();
  T::period::num;
};

/// A std::filesystem::path.
template <class T>
concept Path = requires(const T& path) {
  path.generic_string();
};

template <class T>
concept Text = std::convertible_to<const T&, std::string_view> && !std::same_as<T, std::nullptr_t>;

/// Whether `text` is a null pointer, as std::getenv() returns for a variable that is not set.
template <Text T>
constexpr bool is_null(const T& text) {
  if constexpr (std::is_pointer_v<T>) return text == nullptr;
  return false;
}

}  // namespace detail

/// What a resource holds: nothing, a boolean, an exact number, or text. Text prints as it was typed, and is
/// read as a number when one is needed.
class Value {
 public:
  enum class Kind : std::uint8_t { unset, boolean, number, text };

  /// How a number prints: `4` or `0.5`; `4.0`; `01:00:00`; `2560M`.
  enum class Style : std::uint8_t { plain, floating, clock, size };

  /// A part of a text. Shell code goes into a script as written; all else must stay text there.
  struct Segment {
    std::string text;
    bool is_code = false;

    bool operator==(const Segment&) const = default;
  };

  Value() = default;
  Value(std::nullopt_t /*unset*/) {}
  Value(Rational number) : Value(Quantity{.amount = number, .is_decimal = !number.is_whole()}) {}
  Value(Bytes bytes) : Value(Quantity{bytes.count, Unit::bytes()}) {}
  Value(Quantity quantity, Style style) : kind_(Kind::number), style_(style), quantity_(quantity) {}
  explicit Value(std::vector<Segment> segments)
      : kind_(Kind::text), segments_(std::make_shared<const std::vector<Segment>>(std::move(segments))) {}

  /// In the style that shows its unit.
  explicit Value(Quantity quantity) : Value(quantity, style_of(quantity.unit)) {}

  template <std::same_as<bool> T>
  Value(T truth) : kind_(Kind::boolean), quantity_{truth ? 1 : 0} {}

  template <Integer T>
  Value(T whole) : Value(Rational(whole)) {}

  /// Its shortest decimal, so that 1.1 is exactly 11/10. Throws ValueError unless it is finite.
  template <std::floating_point T>
  Value(T number) {
    const std::string digits = detail::float_text(number);
    // Under -ffast-math, std::isfinite() is always true.
    if (detail::contains(digits, "inf") || detail::contains(digits, "nan"))
      throw ValueError("expected a finite number, found " + digits);
    try {
      *this = Value(*detail::parse_number(digits));
    } catch (const ValueError&) {
      *this = digits;  // Too fine for a Rational, it can still be printed.
    }
  }

  /// A null pointer is no value.
  template <detail::Text T>
  Value(const T& text) {
    if (!detail::is_null(text)) *this = Value(std::vector<Segment>(1, {std::string(std::string_view(text))}));
  }

  template <detail::Path T>
  Value(const T& path) : Value(path.string()) {}

  template <detail::Duration T>
  Value(T duration)
      : Value(Quantity{Value(duration.count()).number() * (Rational(T::period::num) / T::period::den),
                       Unit::seconds()}) {}

  template <class T>
  requires std::constructible_from<Value, const T&> Value(const std::optional<T>& value)
      : Value(value ? Value(*value) : Value()) {}

  [[nodiscard]] Kind kind() const { return kind_; }
  [[nodiscard]] bool has_value() const { return kind() != Kind::unset; }
  [[nodiscard]] bool is_number() const { return kind() == Kind::number; }
  [[nodiscard]] bool is_text() const { return kind() == Kind::text; }

  /// Whether it is text, all of which is shell code.
  [[nodiscard]] bool is_code() const {
    return !segments().empty() && std::ranges::all_of(segments(), &Segment::is_code);
  }

  /// The parts of a text; none for any other value.
  [[nodiscard]] std::span<const Segment> segments() const& {
    return segments_ ? *segments_ : std::span<const Segment>();
  }
  void segments() const&& = delete;

  /// As a script shows it; empty if unset.
  [[nodiscard]] std::string text() const {
    if (kind_ == Kind::number) return number_text();
    if (kind_ == Kind::boolean) return quantity_.amount != 0 ? "True" : "False";
    std::string out;
    for (const Segment& segment : segments()) out += segment.text;
    return out;
  }

  /// The number, also out of a boolean or a text such as `12`, `2G` or `30m`; nothing if there is none.
  [[nodiscard]] std::optional<Quantity> find_quantity() const {
    return is_text() || !has_value() ? read_text() : quantity_;
  }

  /// Like find_quantity(), but throws ValueError if there is none.
  [[nodiscard]] Quantity quantity() const { return is_number() ? quantity_ : required_quantity(); }

  /// The exact number; seconds for a time, bytes for a size. Throws ValueError if there is none.
  [[nodiscard]] Rational number() const { return quantity().amount; }

  /// number(), rounded up.
  [[nodiscard]] std::int64_t integer() const { return number().ceil(); }

  /// False for nothing, false, zero and empty text.
  [[nodiscard]] bool truth() const {
    if (is_number()) return number() != 0;
    const std::string printed = text();
    if (const auto word = detail::boolean_word(printed)) return *word;
    const std::optional<Quantity> plain = detail::parse_number(detail::trim(printed));
    return plain ? plain->amount != 0 : !printed.empty();
  }

  /// Numbers are equal if their amounts and units are. Text equals the same text, and the number or boolean
  /// that it spells in the usual way: "4" equals 4 and "01:00:00" an hour, but "04" equals neither.
  friend bool operator==(const Value& a, const Value& b) {
    if (!a.has_value() || !b.has_value()) return a.kind() == b.kind();
    if (!a.is_number() && !b.is_number()) return a.text() == b.text();
    const Quantity number = (a.is_number() ? a : b).quantity();
    const Value& other = a.is_number() ? b : a;
    if (!other.is_number() && other.text() != Value(number).text()) return false;
    const std::optional<Quantity> spelled = other.find_quantity();
    return spelled && spelled->amount == number.amount && spelled->unit == number.unit;
  }

  /// Writes text() to a std::ostream.
  template <OutputStream Stream>
  friend Stream& operator<<(Stream& stream, const Value& value) {
    stream << value.text();
    return stream;
  }

 private:
  std::string number_text() const {
    const Rational amount = quantity_.amount;
    if (style_ == Style::clock) return detail::clock_text(amount.ceil());
    if (style_ == Style::size) return detail::size_text(amount.ceil());
    if (style_ == Style::plain && amount.is_whole()) return std::to_string(amount.numerator());
    return detail::float_text(amount.to_double());
  }

  Quantity required_quantity() const {
    if (const auto found = find_quantity()) return *found;
    throw ValueError("expected a number, found " + (has_value() ? excerpt(text()) : "no value"));
  }

  std::optional<Quantity> read_text() const {
    const std::string printed = text();
    if (const auto truth = detail::boolean_word(printed)) return Quantity{*truth ? 1 : 0};
    return detail::parse_quantity(detail::trim(printed));
  }

  static Style style_of(Unit unit) {
    if (unit == Unit::seconds()) return Style::clock;
    return unit == Unit::bytes() ? Style::size : Style::plain;
  }

  Kind kind_ = Kind::unset;
  Style style_ = Style::plain;
  Quantity quantity_;                                     // Of a number; 0 or 1 for a boolean.
  std::shared_ptr<const std::vector<Segment>> segments_;  // Of a text. Copies share them.
};

/// Marks text as shell code, which goes into a script as written. A null pointer is no value.
template <class T>
requires(detail::Text<T> || detail::Path<T>) [[nodiscard]] Value raw(const T& shell_code) {
  const Value text(shell_code);
  return text.has_value() ? Value(std::vector<Value::Segment>(1, {text.text(), true})) : text;
}

}  // namespace jobmeta::inline v0_2
