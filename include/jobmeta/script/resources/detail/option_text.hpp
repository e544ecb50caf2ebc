#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/core/detail/choices.hpp"
#include "jobmeta/script/resources/detail/definition.hpp"
#include "jobmeta/script/resources/resource_options.hpp"

// A resource's options as text, for machine files and templates alike.
namespace jobmeta::inline v0_2 {
namespace detail {

inline constexpr std::array<Named<Format>, 10> format_words{{
    {"auto", Format::automatic},
    {"int", Format::integer},
    {"float", Format::floating},
    {"time", Format::time},
    {"size", Format::size},
    {"bool", Format::boolean},
    {"text", Format::text},
    {"shell", Format::shell},
    {"raw", Format::raw},
    {"code", Format::code},
}};

inline constexpr std::array<Named<EmptyTreatment>, 3> empty_treatment_words{
    {{"line", EmptyTreatment::line}, {"local", EmptyTreatment::local}, {"ignore", EmptyTreatment::ignore}}};

/// An option's text; nothing stands for "not set".
using OptionText = std::optional<std::string>;

// Each type of option, from text and to text. Text that does not fit is an Error.

inline void read_option(std::string& option, const std::string& text) { option = text; }
inline OptionText option_text(const std::string& option) { return option; }

inline void read_option(bool& option, const std::string& text) { option = parse_boolean(text); }
inline OptionText option_text(bool option) { return option ? "true" : "false"; }

inline void read_option(Format& option, const std::string& text) {
  option = choose("format", text, format_words).value;
}
inline OptionText option_text(Format option) { return std::string(name_of(option, format_words)); }

inline void read_option(EmptyTreatment& option, const std::string& text) {
  option = choose("empty_treatment", text, empty_treatment_words).value;
}
inline OptionText option_text(EmptyTreatment option) {
  return std::string(name_of(option, empty_treatment_words));
}

inline void read_option(std::vector<std::string>& option, const std::string& text) {
  const std::vector<std::string_view> names = split(text, ", \t");
  option.assign(names.begin(), names.end());
}
inline OptionText option_text(const std::vector<std::string>& option) { return join(option, ", "); }

inline void read_option(DynamicValue& option, const std::string& text) { option = DynamicValue::parse(text); }

/// A whole number goes without braces: as text it means the same.
inline OptionText option_text(const DynamicValue& option) {
  if (option.empty()) return std::nullopt;
  const std::string digits = constant_of(option).text();
  return is_digits(digits) && option.source() == cat({"{", digits, "}"}) ? digits : option.source();
}

template <class T>
void read_option(std::optional<T>& option, const std::string& text) {
  read_option(option.emplace(), text);
}
template <class T>
OptionText option_text(const std::optional<T>& option) {
  return option ? option_text(*option) : std::nullopt;
}

/// How a file writes the value of a key.
enum class Notation { text, formula, boolean, names, lines };

/// A key of a file, and the option of an `Options` struct that it stands for.
template <class Options>
struct Field {
  std::string_view name;
  void (*read)(Options& options, const OptionText& text);  // Without text, the option gets its usual value.
  OptionText (*write)(const Options& options);
  Notation notation = Notation::text;
  DynamicValue Options::*formula = nullptr;  // The option, if it is one.
};

/// The field for a member, or for a member of a member.
template <class Options, auto... Path>
constexpr Field<Options> field(std::string_view name, Notation notation = Notation::text) {
  const auto read = [](Options& options, const OptionText& text) {
    auto& option = (options.*....*Path);
    if (text) return read_option(option, *text);
    option = (Options().*....*Path);
  };
  return {name, read, [](const Options& options) { return option_text((options.*....*Path)); }, notation};
}

template <auto Member>
constexpr Field<ResourceOptions> resource_field(std::string_view name, Notation notation = Notation::text) {
  return field<ResourceOptions, Member>(name, notation);
}

template <auto Member>
constexpr Field<ResourceOptions> formula_field(std::string_view name) {
  Field<ResourceOptions> result = resource_field<Member>(name, Notation::formula);
  result.formula = Member;
  return result;
}

/// The opposite of `optional`, which is the one that is written.
inline constexpr Field<ResourceOptions> required_field{
    "required",
    [](ResourceOptions& resource, const OptionText& text) {
      resource.optional = !text || !parse_boolean(*text);
    },
    [](const ResourceOptions& /*resource*/) { return OptionText(); }, Notation::boolean};

inline constexpr std::array resource_fields{
    resource_field<&ResourceOptions::description>("description"),
    resource_field<&ResourceOptions::flag>("flag"),
    resource_field<&ResourceOptions::tag>("tag"),
    resource_field<&ResourceOptions::separator>("separator"),
    formula_field<&ResourceOptions::default_value>("default"),
    formula_field<&ResourceOptions::value>("value"),
    resource_field<&ResourceOptions::optional>("optional", Notation::boolean),
    required_field,
    formula_field<&ResourceOptions::min>("min"),
    formula_field<&ResourceOptions::max>("max"),
    resource_field<&ResourceOptions::format>("format"),
    resource_field<&ResourceOptions::needs>("requires", Notation::names),
    resource_field<&ResourceOptions::replaces>("replaces", Notation::names),
    resource_field<&ResourceOptions::hidden>("hidden", Notation::boolean),
    resource_field<&ResourceOptions::empty_treatment>("empty_treatment"),
    resource_field<&ResourceOptions::own>("own", Notation::boolean),
};

}  // namespace detail

/// A format's word in machine files and templates.
[[nodiscard]] constexpr std::string_view to_string(Format format) {
  return detail::name_of(format, detail::format_words);
}

}  // namespace jobmeta::inline v0_2
