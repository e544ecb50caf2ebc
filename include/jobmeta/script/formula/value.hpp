#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

#include "jobmeta/script/formula/units.hpp"

namespace jobmeta::inline v0_2 {
namespace detail {

/// A std::chrono::duration.
template <class T>
concept Duration = requires(const T& duration) {
  duration.count();
  T::period::num;
};

template <class T>
concept Text = std::convertible_to<const T&, std::string_view> && !std::same_as<T, std::nullptr_t>;

/// What a number measures.
enum class Unit : std::uint8_t { none, seconds, bytes };

struct Quantity {
  Rational amount;
  Unit unit = Unit::none;
};

/// true or false for the words that spell them in C++, Python and YAML.
constexpr std::optional<bool> boolean_word(std::string_view text) {
  if (equal_ignoring_case(text, "true")) return true;
  if (equal_ignoring_case(text, "false")) return false;
  return std::nullopt;
}

/// The same where a boolean is expected, so that yes, on and 1 count too.
inline std::optional<bool> yes_or_no(std::string_view text) {
  const std::string word = lowered(text);
  if (word == "yes" || word == "on" || word == "1") return true;
  if (word == "no" || word == "off" || word == "0") return false;
  return boolean_word(word);
}

/// Throws ValueError for any other text.
inline bool parse_boolean(std::string_view text) {
  if (const auto answer = yes_or_no(text)) return *answer;
  throw ValueError(cat({"expected true or false, found ", excerpt(text)}));
}

}  // namespace detail

/// What a resource holds: nothing, a boolean, an exact number, or text. Text prints as it was typed, and is
/// read as a number when one is needed.
class Value {
 public:
  enum class Kind : std::uint8_t { unset, boolean, number, text };

  /// How a number prints.
  enum class Style : std::uint8_t { plain, floating, clock, size };

  /// What text is to a template. `code` goes in as written; `mixed` joins code to a caller's text.
  enum class Trust : std::uint8_t { text, code, mixed };

  Value() = default;
  Value(std::nullopt_t /*unset*/) {}
  Value(Rational number) : Value({number}, Style::plain) {}
  Value(Bytes bytes) : Value({bytes.count, detail::Unit::bytes}, Style::size) {}
  Value(detail::Quantity quantity, Style style)
      : number_(quantity.amount), kind_(Kind::number), unit_(quantity.unit), style_(style) {}
  Value(std::string text, Trust trust) : text_(std::move(text)), kind_(Kind::text), trust_(trust) {}

  template <std::same_as<bool> T>
  Value(T truth) : number_(truth ? 1 : 0), kind_(Kind::boolean) {}
  template <detail::Integer T>
  Value(T whole) : Value(Rational(whole)) {}
  template <std::floating_point T>
  Value(T number) : Value(Rational::from_float(number)) {}
  template <detail::Text T>
  Value(const T& text) : text_(std::string_view(text)), kind_(Kind::text) {}
  template <detail::Duration T>
  Value(T duration)
      : Value({Value(duration.count()).number_ * (Rational(T::period::num) / T::period::den),
               detail::Unit::seconds},
              Style::clock) {}

  Kind kind() const { return kind_; }
  bool has_value() const { return kind_ != Kind::unset; }
  bool is_number() const { return kind_ == Kind::number; }
  bool is_plain_integer() const { return is_number() && style_ == Style::plain && number_.is_whole(); }
  bool is_text() const { return kind_ == Kind::text; }
  Trust trust() const { return trust_; }

  /// As a script shows it; empty if unset.
  std::string text() const {
    std::string out;
    append_to(out);
    return out;
  }

  void append_to(std::string& out) const {
    if (kind_ != Kind::number) {
      out += kind_ != Kind::boolean ? std::string_view(text_) : number_ == 0 ? "False" : "True";
    } else if (style_ == Style::clock) {
      detail::append_clock(out, number_.ceil());
    } else if (style_ == Style::size) {
      out += detail::size_text(number_.ceil());
    } else if (is_plain_integer()) {
      out += detail::Piece(number_.numerator()).view();
    } else {
      out += detail::float_text(number_.to_double());
    }
  }

  /// The number without reading units out of text, if there is one.
  std::optional<detail::Quantity> plain_quantity() const {
    if (kind_ == Kind::unset) return std::nullopt;
    if (kind_ != Kind::text) return detail::Quantity{number_, unit_};
    if (const auto number = Rational::parse(detail::trim(text_))) return detail::Quantity{*number};
    if (const auto truth = detail::boolean_word(text_)) return detail::Quantity{*truth ? 1 : 0};
    return std::nullopt;
  }

  /// The number, also out of text such as `2G` or `30m`, if there is one.
  std::optional<detail::Quantity> any_quantity() const {
    if (const auto plain = plain_quantity()) return plain;
    const std::string_view text = detail::trim(text_);
    const auto bytes = text.ends_with('m') ? std::nullopt : detail::parse_size(text);
    if (bytes) return detail::Quantity{*bytes, detail::Unit::bytes};
    if (const auto seconds = detail::parse_time(text)) {
      return detail::Quantity{*seconds, detail::Unit::seconds};
    }
    return std::nullopt;
  }

  /// Like any_quantity(), but throws ValueError if there is none.
  detail::Quantity quantity() const {
    return is_number() ? detail::Quantity{number_, unit_} : read_quantity();
  }

  /// The exact number; seconds for a time, bytes for a size. Throws ValueError if there is none.
  Rational number() const { return quantity().amount; }

  /// number(), rounded up.
  std::int64_t integer() const { return number().ceil(); }

  /// False for nothing, false, zero and empty text.
  bool truth() const {
    const auto plain = plain_quantity();
    return plain ? plain->amount != 0 : !text_.empty();
  }

  /// Text equals whatever prints the same; numbers and booleans compare by value.
  friend bool operator==(const Value& a, const Value& b) {
    if (!a.has_value() || !b.has_value()) return a.kind_ == b.kind_;
    return a.is_text() || b.is_text() ? a.text() == b.text() : a.number_ == b.number_;
  }

  /// Writes text() to a std::ostream.
  template <detail::OutputStream Stream>
  friend Stream& operator<<(Stream& stream, const Value& value) {
    stream << value.text();
    return stream;
  }

 private:
  detail::Quantity read_quantity() const {
    if (const auto any = any_quantity()) return *any;
    throw ValueError("expected a number, found " + (has_value() ? excerpt(text_) : "no value"));
  }

  std::string text_;
  Rational number_;
  Kind kind_ = Kind::unset;
  detail::Unit unit_ = detail::Unit::none;
  Style style_ = Style::plain;
  Trust trust_ = Trust::text;
};

/// Marks text as shell code, which a template takes as written.
inline Value raw(std::string shell_code) { return {std::move(shell_code), Value::Trust::code}; }

}  // namespace jobmeta::inline v0_2
