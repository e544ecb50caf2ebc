#pragma once

#include <algorithm>
#include <charconv>
#include <compare>
#include <optional>
#include <string>
#include <string_view>

#include "jobmeta/script/formula/detail/formula_access.hpp"
#include "jobmeta/script/formula/detail/unit_rules.hpp"
#include "jobmeta/script/resources/resource_options.hpp"

// From a resource's exact value to the one that it shows: read it by its format, and round it up.
namespace jobmeta::inline v0_2::detail {

/// What values are for. A template takes more than counts: it keeps the fraction of a decimal, and the text
/// of its author's defaults is shell code.
enum class Use { directives, job_template };

inline Quantity read_time(const Value& value) {
  std::optional<Rational> seconds;
  if (value.is_number()) {
    const Quantity quantity = value.quantity();
    refuse_mixed_unit(quantity.unit);
    if (quantity.unit != Unit::none() && quantity.unit != Unit::seconds()) {
      throw ValueError(cat({"expected a time, found ", unit_description(quantity.unit), minutes_advice}));
    }
    seconds = quantity.amount;
  } else {
    seconds = Rational::parse(trim(value.text()));
    if (!seconds) seconds = parse_time(trim(value.text()));
  }
  if (seconds && *seconds >= 0) return {*seconds, Unit::seconds()};
  const bool has_two_fields = std::ranges::count(value.text(), ':') == 1;
  throw ValueError(
      cat({"expected a time such as 90s, 1h30m or 1-12:00:00, found ", excerpt(value.text()),
           has_two_fields ? ", which is ambiguous: schedulers read it as hours or as minutes" : ""}));
}

inline Quantity read_size(const Value& value) {
  const std::string text = value.text();
  std::optional<Quantity> size = value.is_number() ? value.quantity() : parse_number(trim(text));
  if (const auto bytes = value.is_text() ? parse_size(trim(text)) : std::nullopt)
    size = {*bytes, Unit::bytes()};
  if (size) refuse_mixed_unit(size->unit);
  if (size && size->unit != Unit::none() && size->unit != Unit::bytes()) {
    throw ValueError(
        cat({"expected a size with its unit, found ", unit_description(size->unit), minutes_advice}));
  }
  if (size && (size->amount == 0 || (size->amount > 0 && size->unit == Unit::bytes()))) {
    return {size->amount, Unit::bytes()};
  }
  throw ValueError(cat({"expected a size with its unit, such as 2.5G or 512MiB, found ", excerpt(text)}));
}

/// `value` as a number of this format. Only a time or a size is read from text with a unit.
inline Quantity read_number(Format format, const Value& value) {
  if (format == Format::time) return read_time(value);
  if (format == Format::size) return read_size(value);
  const std::optional<Quantity> number =
      value.is_text() ? parse_number(trim(value.text())) : value.find_quantity();
  if (!number) throw ValueError(cat({"expected a number, found ", excerpt(value.text())}));
  refuse_mixed_unit(number->unit);
  return *number;
}

/// A number for a resource whose format does not say how it prints.
inline Value plain_number(const Value& value, bool is_constant, Use use) {
  const Quantity exact = value.quantity();
  refuse_mixed_unit(exact.unit);
  if (use == Use::job_template && exact.is_decimal) return {exact, Value::Style::plain};
  // A duration or Bytes shows what it is, rather than a bare number that a scheduler would misread.
  return is_constant ? Value(rounded_up(exact)) : Value(rounded_up(exact), Value::Style::plain);
}

/// The value that a resource of this format shows, and that formulas see. Throws ValueError.
inline Value apply_format(Format format, Value value, bool is_constant, Use use) {
  switch (format) {
    case Format::integer: return {rounded_up(read_number(format, value)), Value::Style::plain};
    case Format::floating: return {as_decimal(read_number(format, value)), Value::Style::floating};
    case Format::time: return Value(rounded_up(read_time(value)));
    case Format::size: {
      // Zero means "all" or "no limit" to a scheduler, so it must be written out.
      const Quantity size = read_size(value);
      if (size.amount != 0 || is_constant) return Value(rounded_up(size));
      throw ValueError("the formula gives a size of zero, which would ask for all memory");
    }
    case Format::boolean: return is_constant || value.is_text() ? parse_boolean(value.text()) : value.truth();
    case Format::raw: return value.is_number() ? plain_number(value, is_constant, use) : raw(value.text());
    case Format::automatic:
    case Format::text:
    case Format::shell:
    case Format::code: break;
  }
  if (value.is_number()) return plain_number(value, is_constant, use);
  return value;
}

}  // namespace jobmeta::inline v0_2::detail
