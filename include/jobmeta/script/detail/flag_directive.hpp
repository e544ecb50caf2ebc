#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "jobmeta/core/shell.hpp"
#include "jobmeta/script/detail/computer_data.hpp"
#include "jobmeta/script/dialects/detail/directive_text.hpp"
#include "jobmeta/script/request/request.hpp"
#include "jobmeta/script/resources/detail/definition.hpp"

// The directive of a resource that has a flag: tag, flag, separator and value. Faults are ValueErrors.
namespace jobmeta::inline v0_2::detail {

/// Whether `value` turns a switch on or off; nothing if it is no switch.
inline std::optional<bool> switch_state(const ResourceOptions& resource, const Value& value) {
  if (resource.format != Format::automatic && resource.format != Format::boolean) return std::nullopt;
  if (value.is_number()) return std::nullopt;
  // Beside a default of true or false, yes and no are meant the same way.
  const bool has_boolean_default = boolean_word(constant_of(resource.default_value).text()).has_value();
  return has_boolean_default ? yes_or_no(value.text()) : boolean_word(value.text());
}

inline std::string flag_value(const ComputerData& computer, Format format, std::string_view separator,
                              std::string text) {
  const Dialect* dialect = computer.dialect.get();
  check_directive_text(text);
  if (format == Format::raw) return text;
  if (text.empty() && trim(separator).empty()) {
    throw ValueError("an empty value would make the next option this one's value");
  }
  if (dialect != nullptr && dialect->splits_at_commas && separator == "=" && contains(text, ',')) {
    throw ValueError(cat({"the comma in ", excerpt(text), " would start another request"}));
  }
  // A line that is no comment is run by the shell.
  return computer.options.pragma.starts_with('#') ? directive_word(dialect, text) : shell_quote(text);
}

/// Nothing if the resource has no line. A flag that is written with its dashes needs no tag, and a short one
/// takes no =.
inline std::optional<Directive> flag_directive(const ComputerData& computer, const ResourceOptions& resource,
                                               const Value& value) {
  if (resource.flag.empty() || resource.hidden || !value.has_value()) return std::nullopt;
  const std::optional<bool> is_on = switch_state(resource, value);
  if (is_on == false) return std::nullopt;

  const bool has_dash = resource.flag.starts_with('-');
  Directive directive{resource.name,
                      resource.tag.value_or(has_dash ? "" : computer.options.tag.value_or(usual_tag))};
  directive.flag += resource.flag;
  if (is_on) return directive;

  const bool is_short = has_dash && resource.flag.size() == 2;
  const std::string separator =
      resource.separator.value_or(is_short ? " " : computer.options.separator.value_or(usual_separator));
  directive.flag += separator;
  directive.value = value.text();
  if (value.is_text()) {
    directive.value = for_resource(
        resource.name, [&] { return flag_value(computer, resource.format, separator, directive.value); });
  }
  return directive;
}

inline void append_directive(std::string& out, std::string_view pragma, const Directive& directive) {
  out += pragma;
  if (!pragma.empty()) out += ' ';
  out += directive.flag;
  out += directive.value;
  out += '\n';
}

}  // namespace jobmeta::inline v0_2::detail
