#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "jobmeta/script/resources/resource_options.hpp"

// From a resource's exact value to the one it shows: read by its format, round up, check the limits.
namespace jobmeta::inline v0_2::detail {

inline Quantity read_time(const Value& value) {
  if (value.is_number() && value.number() >= 0 && value.quantity().unit != Unit::bytes) {
    return {value.number(), Unit::seconds};
  }
  const std::string text = value.is_text() ? value.text() : std::string();
  const std::optional<Rational> bare = Rational::parse(trim(text));
  const std::optional<Rational> seconds = bare ? bare : parse_time(trim(text));
  if (seconds && *seconds >= 0) return {*seconds, Unit::seconds};
  const bool has_two_fields = contains(text, ':') && text.find(':') == text.rfind(':');
  throw ValueError(
      cat({"expected a time such as 3600 (seconds), 1h30m or 1-12:00:00, found ", excerpt(value.text()),
           has_two_fields ? ", which is ambiguous: schedulers read it as hours or as minutes" : ""}));
}

/// Zero means "all" or "no limit" to a scheduler, so it must be written out: a formula cannot give it.
inline Quantity read_size(const Value& value, bool is_constant) {
  const auto bytes = value.is_text() ? parse_size(trim(value.text())) : std::nullopt;
  const auto size = bytes ? Quantity{*bytes, Unit::bytes} : value.plain_quantity();
  if (size && size->amount == 0 && !boolean_word(value.text())) {
    if (!is_constant) throw ValueError("the formula gives a size of zero, which would ask for all memory");
    return {0, Unit::bytes};
  }
  if (size && size->amount > 0 && size->unit == Unit::bytes) return *size;
  throw ValueError(
      cat({"expected a size with its unit, such as 2.5G or 512MiB, found ", excerpt(value.text())}));
}

/// `value` as a number of this format.
inline Quantity read_number(Format format, const Value& value, bool is_constant) {
  if (format == Format::time) return read_time(value);
  if (format == Format::size) return read_size(value, is_constant);
  if (value.is_number()) return value.quantity();
  const auto number = value.is_text() && boolean_word(value.text()) ? std::nullopt : value.plain_quantity();
  if (!number) throw ValueError(cat({"expected a number, found ", excerpt(value.text())}));
  return *number;
}

inline Value::Style style_of(Format format) {
  using Style = Value::Style;
  if (format == Format::time) return Style::clock;
  if (format == Format::size) return Style::size;
  return format == Format::floating ? Style::floating : Style::plain;
}

/// Whether apply_format() would leave `value` as it is.
inline bool is_formatted(const ResourceOptions& resource, const Value& value) {
  if (value.is_number()) return resource.format <= Format::integer && value.is_plain_integer();
  const bool takes_text = resource.format == Format::automatic || resource.format == Format::text ||
                          resource.format == Format::shell;
  return takes_text && resource.min.empty() && resource.max.empty();
}

/// The value that a resource shows and that formulas see. Throws ValueError.
inline Value apply_format(const ResourceOptions& resource, const Value& value, bool is_constant) {
  Format format = resource.format;
  if (is_formatted(resource, value)) return value;
  if (format == Format::boolean) {
    return is_constant || value.is_text() ? parse_boolean(value.text()) : value.truth();
  }
  if (format == Format::raw && !value.is_number() && resource.min.empty() && resource.max.empty()) {
    return raw(value.text());
  }
  const bool is_numeric = format != Format::automatic && format < Format::boolean;
  const Quantity exact = read_number(format, value, is_constant);
  if (format == Format::floating) return {exact, Value::Style::floating};
  // A duration or Bytes shows what it is, rather than a bare number that a scheduler would misread.
  if (!is_numeric && is_constant && exact.unit != Unit::none) {
    format = exact.unit == Unit::bytes ? Format::size : Format::time;
  }
  return {{exact.amount.ceil(), exact.unit}, style_of(format)};
}

/// A size of zero asks for all there is.
inline bool is_all(const ResourceOptions& resource, const Value& value) {
  return resource.format == Format::size && value.number() == 0;
}

/// Whether a formatted `value` keeps to one of its limits.
inline bool is_within(const ResourceOptions& resource, const Value& value, const Value& limit, bool is_max) {
  const Rational bound = read_number(resource.format, limit, true).amount;
  if (is_all(resource, value)) return !is_max;
  return is_max ? value.number() <= bound : value.number() >= bound;
}

inline std::string limit_violation(const ResourceOptions& resource, const Value& value, const Value& limit,
                                   bool is_max) {
  const auto style = resource.format == Format::floating ? Value::Style::plain : style_of(resource.format);
  return cat({value.text(), is_all(resource, value) ? " (all)" : "", " for ", resource.name,
              is_max ? " is more than maximum value " : " is less than minimum value ",
              Value(read_number(resource.format, limit, true), style).text()});
}

}  // namespace jobmeta::inline v0_2::detail
