#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "jobmeta/core/error.hpp"
#include "jobmeta/script/formula/detail/formula_access.hpp"
#include "jobmeta/script/resources/detail/format.hpp"
#include "jobmeta/script/resources/detail/limit.hpp"
#include "jobmeta/script/resources/detail/resource_table.hpp"
#include "jobmeta/script/resources/resource_options.hpp"

// What is checked when a resource is defined or set. Formulas wait until they are read.
namespace jobmeta::inline v0_2::detail {

/// The options of a resource that can hold a formula.
inline constexpr std::array formula_options{&ResourceOptions::default_value, &ResourceOptions::value,
                                            &ResourceOptions::min, &ResourceOptions::max};

/// Calls `visit` for each name and link in the formulas of `resource`.
template <class Visit>
void for_each_reference(const ResourceOptions& resource, const Visit& visit) {
  for (const auto option : formula_options) for_each_reference(term_of(resource.*option), visit);
}

/// Runs `work`. A ValueError from it that does not name a resource yet is given this one's name.
template <class Work>
auto for_resource(std::string_view name, const Work& work) {
  try {
    return work();
  } catch (const ValueError& error) {
    if (error.resource()) throw;
    throw resource_error(name, error.what());
  }
}

inline void check_one_line(std::string_view what, std::string_view text) {
  if (has_control(text)) throw ValueError(cat({what, ": expected one line of text, found ", excerpt(text)}));
}

/// The value of `formula` if it is a constant; else none.
inline Value constant_of(const DynamicValue& formula) {
  return formula.is_constant() ? term_of(formula)->constant : Value();
}

/// Throws ValueError if `formula` is a constant that `resource` cannot take.
inline void check_constant(const ResourceOptions& resource, const DynamicValue& formula, Use use) {
  if (!formula.is_constant()) return;
  for_resource(resource.name, [&] {
    const Value value = apply_format(resource.format, constant_of(formula), true, use);
    for (const Limit limit : {Limit::min, Limit::max}) {
      const Value bound = constant_of(limit == Limit::min ? resource.min : resource.max);
      if (!keeps_limit(resource, value, limit, bound)) throw limit_error(resource, value, limit, bound);
    }
  });
}

inline void check_constant_limits(const ResourceOptions& resource) {
  const auto read = [&](const DynamicValue& limit) -> std::optional<Quantity> {
    if (!limit.is_constant()) return std::nullopt;
    try {
      return read_number(resource.format, constant_of(limit));
    } catch (const ValueError& error) {
      throw ValueError(cat({"a limit is read by the resource's format: ", error.what()}));
    }
  };
  const std::optional<Quantity> least = read(resource.min);
  const std::optional<Quantity> most = read(resource.max);
  if (least && most && std::is_gt(compare(*least, *most))) throw ValueError("min is more than max");
}

/// Throws ValueError unless `env.NAME` names a variable that a job may set.
inline void check_variable_name(std::string_view resource) {
  const std::string_view name = resource.substr(variable_prefix.size());
  if (name.empty() || is_digit(name[0]) || !is_alphanumeric_or(name, "_")) {
    throw ValueError(cat({"expected a variable's name of letters, digits and _, found ", excerpt(resource)}));
  }
  if (name == "OMP_NUM_THREADS") throw resource_error(resource, "set omp instead");
}

/// `resource`, checked, with formulas that no longer belong to `owner`. Throws ValueError.
inline ResourceOptions checked_definition(ResourceOptions resource, const Owner& owner, Use use) {
  if (resource.name.starts_with(variable_prefix)) {
    check_variable_name(resource.name);
  } else if (resource.name.empty() || leading_name(resource.name) != resource.name) {
    throw ValueError(
        cat({"expected a resource name of letters, digits and _, found ", excerpt(resource.name)}));
  }
  for_resource(resource.name, [&] {
    check_one_line("tag, flag and separator",
                   cat({resource.tag.value_or(""), resource.flag, resource.separator.value_or("")}));
    if (use == Use::job_template && !resource.flag.empty()) {
      throw ValueError("a flag does nothing beside a template; write the directive there");
    }
    for (const auto option : formula_options) resource.*option = released(resource.*option, owner);
    check_constant_limits(resource);
  });
  check_constant(resource, resource.default_value, use);
  check_constant(resource, resource.value, use);
  return resource;
}

}  // namespace jobmeta::inline v0_2::detail
