#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "jobmeta/core/shell.hpp"
#include "jobmeta/script/detail/computer_data.hpp"
#include "jobmeta/script/dialects/detail/bare_number.hpp"
#include "jobmeta/script/dialects/detail/directive_text.hpp"
#include "jobmeta/script/resources/detail/definition.hpp"

// The directive of a resource that has a flag: tag, flag, separator and value. Faults are ValueErrors.
namespace jobmeta::inline v0_2::detail {

/// Whether `value` turns a switch on or off; nothing if it is no switch.
inline std::optional<bool> switch_state(const ResourceOptions& resource, const Value& value) {
  if (value.is_number()) return std::nullopt;
  if (resource.format != Format::automatic && resource.format != Format::boolean) return std::nullopt;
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

/// The parts of a directive. They are views of the Computer's and the resource's options.
struct FlagDirective {
  std::string_view tag;
  std::string_view flag;
  std::string_view separator{};
  std::string value{};
};

/// Nothing if the resource has no line. A flag that is written with its dashes needs no tag, and a short one
/// takes no =.
inline std::optional<FlagDirective> flag_directive(const ComputerData& computer,
                                                   const ResourceOptions& resource, const Value& value) {
  if (resource.flag.empty() || resource.hidden || !value.has_value()) return std::nullopt;
  const std::optional<bool> is_on = switch_state(resource, value);
  if (is_on == false) return std::nullopt;

  const auto either = [](const std::optional<std::string>& own, std::string_view usual) {
    return own ? *own : usual;
  };
  const bool has_dash = resource.flag.starts_with('-');
  const std::string_view tag = either(resource.tag, has_dash ? "" : either(computer.options.tag, usual_tag));
  if (is_on) return FlagDirective{tag, resource.flag};

  const bool is_short = has_dash && resource.flag.size() == 2;
  const std::string_view separator =
      either(resource.separator, is_short ? " " : either(computer.options.separator, usual_separator));
  const auto text = [&] {
    return value.is_text() ? flag_value(computer, resource.format, separator, value.text()) : value.text();
  };
  return FlagDirective{tag, resource.flag, separator, for_resource(resource.name, text)};
}

/// The same for the resource at `index`, as a call has evaluated it.
inline std::optional<FlagDirective> flag_directive(const ComputerData& computer, Evaluation& values,
                                                   std::size_t index) {
  const ResourceOptions& resource = computer.resources[index];
  const Value& value = values.value(index);
  std::optional<FlagDirective> directive = flag_directive(computer, resource, value);
  if (directive && computer.dialect && resource.format == Format::automatic &&
      keeps_its_unit(values.formula(index), value)) {
    const std::string flag = cat({directive->tag, directive->flag});
    for_resource(resource.name, [&] {
      refuse_misread_number(*computer.dialect, flag, resource, values.formula(index), value);
    });
  }
  return directive;
}

/// Appends the line of a directive, without its line break.
inline void append_directive(std::string& out, std::string_view pragma, const FlagDirective& directive) {
  out += pragma;
  if (!pragma.empty()) out += ' ';
  out.append(directive.tag).append(directive.flag).append(directive.separator).append(directive.value);
}

}  // namespace jobmeta::inline v0_2::detail
