#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "jobmeta/core/detail/choices.hpp"
#include "jobmeta/script/resources/resource_options.hpp"

// A resource's options as text, for machine files and templates alike.
namespace jobmeta::inline v0_2 {
namespace detail {

inline constexpr std::array<Named<Format>, 9> format_words{{{"auto", Format::automatic},
                                                            {"int", Format::integer},
                                                            {"float", Format::floating},
                                                            {"time", Format::time},
                                                            {"size", Format::size},
                                                            {"bool", Format::boolean},
                                                            {"text", Format::text},
                                                            {"shell", Format::shell},
                                                            {"raw", Format::raw}}};

inline constexpr std::array<Named<EmptyTreatment>, 3> empty_treatment_words{
    {{"line", EmptyTreatment::line}, {"local", EmptyTreatment::local}, {"ignore", EmptyTreatment::ignore}}};

/// An option's text; nothing stands for "not set".
using OptionText = std::optional<std::string>;

/// One option of a resource. Exactly one of the member pointers is set, or none for those known by name.
struct OptionField {
  std::string_view name;
  DynamicValue ResourceOptions::*formula = nullptr;
  std::string ResourceOptions::*text = nullptr;
  OptionText ResourceOptions::*optional_text = nullptr;
  bool ResourceOptions::*boolean = nullptr;
  std::vector<std::string> ResourceOptions::*names = nullptr;

  /// Throws Error for text that does not fit the option.
  void read(ResourceOptions& resource, const OptionText& given) const {
    if (formula != nullptr) {
      resource.*formula = given ? DynamicValue::parse(*given) : DynamicValue();
    } else if (text != nullptr) {
      resource.*text = given.value_or("");
    } else if (optional_text != nullptr) {
      resource.*optional_text = given;
    } else if (boolean != nullptr) {
      resource.*boolean = given ? parse_boolean(*given) : ResourceOptions().*boolean;
    } else if (names != nullptr) {
      const std::string list = given.value_or("");
      (resource.*names).clear();
      for (const std::string_view word : split(list, ", \t")) (resource.*names).emplace_back(word);
    } else if (name == "required") {
      resource.optional = !given || !parse_boolean(*given);
    } else if (name == "format") {
      resource.format = choose(name, given.value_or("auto"), format_words).value;
    } else {
      resource.empty_treatment = choose(name, given.value_or("line"), empty_treatment_words).value;
    }
  }

  OptionText write(const ResourceOptions& resource) const {
    if (formula != nullptr) {
      return (resource.*formula).empty() ? OptionText() : formula_text(resource.*formula);
    }
    if (text != nullptr) return resource.*text;
    if (optional_text != nullptr) return resource.*optional_text;
    if (boolean != nullptr) return resource.*boolean ? "true" : "false";
    if (name == "required") return std::nullopt;  // It is written as `optional`.
    if (names != nullptr) return join(resource.*names, ", ");
    return std::string(name == "format" ? name_of(resource.format, format_words)
                                        : name_of(resource.empty_treatment, empty_treatment_words));
  }

  /// Like source(), but a whole number goes without braces: as text it means the same.
  static std::string formula_text(const DynamicValue& value) {
    const std::string source = value.source();
    const bool is_whole =
        source.size() > 2 && is_digits(std::string_view(source).substr(1, source.size() - 2));
    return is_whole && value.term()->is_number() ? value.term()->constant.text() : source;
  }
};

inline constexpr std::array<OptionField, 15> option_fields{{
    {.name = "description", .text = &ResourceOptions::description},
    {.name = "flag", .text = &ResourceOptions::flag},
    {.name = "tag", .optional_text = &ResourceOptions::tag},
    {.name = "separator", .optional_text = &ResourceOptions::separator},
    {.name = "default", .formula = &ResourceOptions::default_value},
    {.name = "value", .formula = &ResourceOptions::value},
    {.name = "optional", .boolean = &ResourceOptions::optional},
    {.name = "required"},
    {.name = "min", .formula = &ResourceOptions::min},
    {.name = "max", .formula = &ResourceOptions::max},
    {.name = "format"},
    {.name = "requires", .names = &ResourceOptions::needs},
    {.name = "replaces", .names = &ResourceOptions::replaces},
    {.name = "hidden", .boolean = &ResourceOptions::hidden},
    {.name = "empty_treatment"},
}};

}  // namespace detail

/// A format's word in machine files and templates.
constexpr std::string_view to_string(Format format) { return detail::name_of(format, detail::format_words); }

}  // namespace jobmeta::inline v0_2
