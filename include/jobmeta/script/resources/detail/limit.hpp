#pragma once

#include <cmath>
#include <compare>
#include <optional>
#include <string>

#include "jobmeta/core/error.hpp"
#include "jobmeta/script/resources/detail/format.hpp"

// A resource's min and max. A limit only checks: it never changes a value.
namespace jobmeta::inline v0_2::detail {

enum class Limit { min, max };

/// How a formatted `value` compares with `bound`.
inline std::partial_ordering compare_with(Format format, const Value& value, const Quantity& bound) {
  if (value.is_number()) return compare(value.quantity(), bound);
  try {
    return compare(read_number(format, value), bound);
  } catch (const ValueError&) {
    // A decimal that no Rational holds, such as 1e-30, is still a number.
    const std::optional<double> number = parse_double(value.text());
    if (!number || !std::isfinite(*number) || bound.unit != Unit::none()) throw;
    return *number <=> bound.amount.to_double();
  }
}

inline bool asks_for_all(const ResourceOptions& resource, const Value& value) {
  return resource.format == Format::size && value.number() == 0;
}

/// Whether a formatted `value` keeps to `limit_value`.
inline bool keeps_limit(const ResourceOptions& resource, const Value& value, Limit limit,
                        const Value& limit_value) {
  if (!limit_value.has_value()) return true;
  const Quantity bound = read_number(resource.format, limit_value);
  const std::partial_ordering order = asks_for_all(resource, value)
                                          ? std::partial_ordering::greater
                                          : compare_with(resource.format, value, bound);
  return limit == Limit::min ? std::is_gteq(order) : std::is_lteq(order);
}

/// The error for a `value` that does not. `condition` tells what the limit depends on.
inline ValueError limit_error(const ResourceOptions& resource, const Value& value, Limit limit,
                              const Value& limit_value, std::string_view condition = {}) {
  return ValueError(
      cat({value.text(), asks_for_all(resource, value) ? " (all)" : "", " for ", resource.name,
           limit == Limit::min ? " is less than minimum value " : " is more than maximum value ",
           Value(read_number(resource.format, limit_value)).text(), condition}),
      {.resource = resource.name});
}

}  // namespace jobmeta::inline v0_2::detail
