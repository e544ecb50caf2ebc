#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "jobmeta/core/document.hpp"
#include "jobmeta/script/formula/operators.hpp"
#include "jobmeta/script/machine_file/detail/machine_schema.hpp"

// The `resources` of a machine file. Faults are InputErrors.
namespace jobmeta::inline v0_2::detail {

[[noreturn]] inline void fail_without_value(Document::Node node) {
  node.fail("expected a value, found nothing; in YAML, put text that starts with # in quotes");
}

/// Runs `read`, and gives a fault in it the place of `node`.
template <class Read>
auto at_node(Document::Node node, const Read& read) {
  try {
    return read();
  } catch (const Error& error) {
    node.fail(error.what(), error.resource());
  }
}

/// The text of an option; nothing for null. Names and lines may come as a list.
inline OptionText text_of(Document::Node node, Notation notation) {
  if (node.is_commented_out()) fail_without_value(node);
  if (node.is_null()) return std::nullopt;
  const bool takes_list = notation == Notation::names || notation == Notation::lines;
  if (!takes_list || node.kind() != Document::Kind::list) return std::string(node.text());
  std::string text;
  for (const Document::Node item : node) {
    if (item.is_null()) fail_without_value(item);
    append_item(text, notation == Notation::names ? "," : "\n", item.text());
  }
  return text;
}

inline DynamicValue formula_in(Document::Node node);

/// Whether a resource has the value that `key` spells: as text, or as a boolean, a time or a size.
inline DynamicValue is_case(const DynamicValue& resource, std::string_view key) {
  Value typed;
  if (const std::optional<bool> truth = is_digits(key) ? std::nullopt : yes_or_no(key)) typed = *truth;
  if (const std::optional<Quantity> amount = parse_quantity(key); amount && amount->unit != Unit::none())
    typed = Value(*amount);
  const DynamicValue as_typed = resource == DynamicValue(key);
  return typed.has_value() ? operation(Op::logical_or, {as_typed, resource == DynamicValue(typed.text())})
                           : as_typed;
}

/// `{queue: {debug: 30m, long: 7d}, else: 24h}`: a value for each value of another resource.
inline DynamicValue formula_by_cases(Document::Node node) {
  std::optional<Document::Node> cases;
  DynamicValue formula;
  for (const Document::Node part : node) {
    if (part.key() == "else") {
      formula = formula_in(part);
    } else if (part.kind() == Document::Kind::map && !cases) {
      cases = part;
    } else {
      node.fail(
          "expected a value, found a map; put a formula in quotes, as in \"{mpi * 2}\", or give cases, as in "
          "{queue: {debug: 30m}, else: 24h}");
    }
  }
  if (!cases) node.fail_expected("cases, as in {queue: {debug: 30m}, else: 24h}");
  for (const Document::Node each : *cases) {
    const DynamicValue value = formula_in(each);
    formula =
        at_node(each, [&] { return if_else(is_case(named(cases->key()), each.key()), value, formula); });
  }
  return formula;
}

inline DynamicValue formula_in(Document::Node node) {
  if (node.kind() == Document::Kind::map) return formula_by_cases(node);
  const OptionText text = text_of(node, Notation::formula);
  return text ? at_node(node, [&] { return DynamicValue::parse(*text); }) : DynamicValue();
}

/// `resource` with the options that `node` changes. A single value is its default.
inline ResourceOptions read_resource(Document::Node node, ResourceOptions resource, Use use) {
  if (node.is_commented_out()) fail_without_value(node);
  if (node.is_scalar()) {
    resource.default_value = formula_in(node);
  } else if (node.kind() == Document::Kind::list && adds_up(resource)) {
    resource.default_value =
        at_node(node, [&] { return DynamicValue::parse(*text_of(node, Notation::lines)); });
  } else {
    for (const Document::Node option : node.map()) {
      const auto* field = at_node(option, [&] { return &choose("key", option.key(), resource_fields); });
      if (field->formula != nullptr && option.kind() == Document::Kind::map) {
        resource.*field->formula = formula_by_cases(option);
        continue;
      }
      const bool takes_lines = field->formula != nullptr && adds_up(resource);
      const OptionText text = text_of(option, takes_lines ? Notation::lines : field->notation);
      try {
        field->read(resource, text);
      } catch (const Error& error) {
        option.fail(error.what(), resource.name);
      }
    }
  }
  return at_node(node, [&] { return checked_definition(std::move(resource), nullptr, use); });
}

/// The names that the formulas of a file read. Limits count only if asked for.
inline ResourceTable names_in_formulas(Document::Node map, bool counts_limits) {
  ResourceTable names;
  const auto add = [&](Document::Node formula) {
    if (!formula.is_scalar()) return;
    const DynamicValue parsed = formula_in(formula);
    for_each_reference(term_of(parsed), [&](const Term& reference) { names.put({.name = reference.name}); });
  };
  for (const Document::Node node : map.map()) {
    add(node);
    if (node.kind() != Document::Kind::map) continue;
    for (const Document::Node option : node) {
      const std::string key = lowered(option.key());
      if (is_one_of(key, {"default", "value"}) || (counts_limits && is_one_of(key, {"min", "max"})))
        add(option);
    }
  }
  return names;
}

inline bool says(Document::Node resource, std::string_view key) {
  if (resource.kind() != Document::Kind::map) return false;
  bool is_said = false;
  for (const Document::Node option : resource) {
    if (equal_ignoring_case(option.key(), key))
      is_said = option.is_scalar() && yes_or_no(option.text()) != false;
  }
  return is_said;
}

/// The definitions that a file's resources start from. In version 1, a name that has become a built-in since
/// was the file's own if it had a flag, was hidden, or stood in a formula, and so it stays. A file that has
/// no version may be of either, and there a mere limit is taken to mean the built-in.
class StartingOptions {
 public:
  StartingOptions(Document::Node map, std::optional<int> version, const ComputerData& base)
      : base_(base), may_be_version_1_(version.value_or(1) == 1) {
    if (may_be_version_1_ && base.is_built_in()) in_formulas_ = names_in_formulas(map, version.has_value());
  }

  ResourceOptions of(Document::Node node) const {
    const std::string name(node.key());
    const bool was_own =
        may_be_version_1_ && (says(node, "flag") || says(node, "hidden") || in_formulas_.find(name));
    if (base_.yields(name) && (was_own || says(node, "own"))) return {.name = name, .own = true};
    if (const auto index = base_.resources.find(name)) return base_.resources[*index];
    return base_.is_variable(name) ? variable_options(name) : ResourceOptions{.name = name};
  }

 private:
  const ComputerData& base_;
  bool may_be_version_1_;
  ResourceTable in_formulas_;
};

/// A file adds to the set-up of the one that it extends, as a caller does.
inline void add_to_inherited(ResourceOptions& resource, const DynamicValue& inherited) {
  DynamicValue& own = resource.default_value;
  if (!adds_up(resource) || inherited.empty() || own.empty() || own.same_as(inherited)) return;
  own = concat_basic(concat_basic(inherited, resource.format == Format::code ? "\n" : " "), own);
}

inline void read_resources(Document::Node map, std::optional<int> version, Computer& computer) {
  const ResourceTable base = data_of(computer).resources;
  const StartingOptions starting(map, version, data_of(computer));
  ResourceTable all = base;
  ResourceTable given;
  for (const Document::Node node : map.map()) {
    if (given.find(node.key())) node.fail("duplicate resource: names match in any letter case");
    const ResourceOptions before = starting.of(node);
    ResourceOptions resource = read_resource(node, before, base.use());
    if (data_of(computer).is_built_in()) add_to_inherited(resource, before.default_value);
    given.put(resource);
    all.put(resource);
  }
  for (const Document::Node node : map) {
    at_node(node, [&] { check_names(all[all.index_of(node.key())], all); });
  }
  at_node(map, [&] { computer.define(given.all()); });

  // Beside a built-in or a template, a new resource that nothing reads is most likely a misspelt one.
  if (base.size() == 0) return;
  const ResourceSet used = resources_in_use(all);
  for (const Document::Node node : map) {
    if (base.find(node.key()) || used.contains(all.index_of(node.key()))) continue;
    node.fail(cat({base.unknown(node.key()),
                   " (a new resource needs a flag, a formula that names it, or hidden: true)"}));
  }
}

}  // namespace jobmeta::inline v0_2::detail
