#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "jobmeta/core/limits.hpp"
#include "jobmeta/script/formula/detail/arithmetic.hpp"
#include "jobmeta/script/resources/detail/definition.hpp"
#include "jobmeta/script/resources/detail/resource_table.hpp"
#include "jobmeta/script/resources/detail/trail.hpp"

namespace jobmeta::inline v0_2::detail {

/// The formula or constant that a call gives to each resource, or null. It may be shorter than the table.
using Given = std::vector<const Term*>;

/// One reading of a table's resources, each evaluated at most once. All the state of a call lives here. A
/// fault is a ValueError that names the resource.
class Evaluation {
 public:
  /// A resource uses the given formula, else the stored one, else its default. The table and the formulas
  /// must outlive the object.
  Evaluation(const ResourceTable& table, const Given& given) : table_(&table) {
    slots_.reserve(table.size());
    for (std::size_t i = 0; i < table.size(); ++i)
      slots_.emplace_back(table[i], i < given.size() ? given[i] : nullptr);
    for (std::size_t i = 0; i < table.size(); ++i) drop_defaults_replaced_by(i);
  }

  const ResourceTable& table() const { return *table_; }

  /// Gives a resource the value to take if its formula gives none. Those that have read it keep their values.
  void set_fallback(std::size_t index, Value value) {
    slots_[index].value = std::move(value);
    slots_[index].is_resolved = false;
  }

  /// Call it before any value is read.
  void drop_default(std::size_t index) {
    if (!is_given(index)) slots_[index].formula = nullptr;
  }

  /// Whether the caller set it, for this call or on the Computer.
  bool is_given(std::size_t index) const { return slots_[index].is_given; }

  /// The formula or constant in force; null if there is none.
  const Term* formula(std::size_t index) const { return slots_[index].formula; }

  const Value& value(std::size_t index) { return value(index, {}); }
  const Value& value(std::string_view name) { return value(table_->index_of(name)); }

  /// Throws unless a resource could be at least `least`.
  void check_max(std::size_t index, const Value& least) {
    const ResourceOptions& resource = (*table_)[index];
    if (const Term* max = term_of(resource.max)) check_limit(resource, least, Limit::max, *max, {});
  }

  /// Reads every resource, because limits hold for those that nothing prints too.
  void check_all() {
    for (std::size_t i = 0; i < slots_.size(); ++i) value(i);
  }

  /// A formula's exact value.
  Value evaluate(const DynamicValue& formula) { return evaluate(term_of(formula), false); }

  /// The same for a `formula` that may be null. Its own text may be its author's shell code.
  Value evaluate(const Term* formula, bool text_is_code) {
    return formula == nullptr ? Value() : evaluate(*formula, {.text_is_code = text_is_code});
  }

 private:
  struct Slot {
    Slot(const ResourceOptions& resource, const Term* given)
        : formula(given != nullptr ? given : term_of(resource.value)), is_given(formula != nullptr) {
      if (!is_given) formula = term_of(resource.default_value);
    }

    const Term* formula;
    bool is_given;
    bool is_resolved = false;
    Value value;  // Until it is resolved, the fallback.
  };

  // Where a term is being evaluated.
  struct Context {
    const Trail* trail = nullptr;
    std::size_t depth = 0;
    bool text_is_code = false;
  };

  // Two resources that replace each other, and have only defaults, keep both.
  void drop_defaults_replaced_by(std::size_t index) {
    const ResourceOptions& resource = (*table_)[index];
    const auto is_this = [&](const std::string& name) { return equal_ignoring_case(name, resource.name); };
    for (const std::string& name : resource.replaces) {
      const std::size_t other = table_->index_of(name);
      const bool is_mutual = std::ranges::any_of((*table_)[other].replaces, is_this);
      const bool stands_in = is_given(index) || (!resource.default_value.empty() && !is_mutual);
      if (stands_in) drop_default(other);
    }
  }

  const Value& value(std::size_t index, const Context& context) {
    Slot& slot = slots_[index];
    if (!slot.is_resolved) resolve((*table_)[index], slot, table_->use(), context);
    return slot.value;
  }

  // A standalone Resource rounds the same wherever it is read.
  const Value& linked_value(const ResourceOptions& resource, const Context& context) {
    Slot& slot = linked_.try_emplace(&resource, resource, nullptr).first->second;
    if (!slot.is_resolved) resolve(resource, slot, Use::directives, context);
    return slot.value;
  }

  void resolve(const ResourceOptions& resource, Slot& slot, Use use, const Context& outer) {
    const Trail trail(outer.trail, resource);
    const bool takes_code = table_->use() == Use::job_template || resource.format == Format::code;
    const Context context{&trail, outer.depth, !slot.is_given && takes_code};
    for_resource(resource.name, [&] {
      Value exact = slot.formula == nullptr ? Value() : evaluate(*slot.formula, context);
      if (!exact.has_value()) exact = slot.value;
      if (!exact.has_value()) return;
      const bool is_constant = slot.formula != nullptr && slot.formula->op == Op::constant;
      slot.value = apply_format(resource.format, std::move(exact), is_constant, use);
      if (const Term* min = term_of(resource.min))
        check_limit(resource, slot.value, Limit::min, *min, context);
      if (const Term* max = term_of(resource.max))
        check_limit(resource, slot.value, Limit::max, *max, context);
    });
    slot.is_resolved = true;
  }

  void check_limit(const ResourceOptions& resource, const Value& checked, Limit limit, const Term& formula,
                   const Context& context) {
    const Value bound = evaluate(formula, context);
    if (keeps_limit(resource, checked, limit, bound)) return;
    std::vector<std::string> inputs;
    for_each_reference(&formula, [&](const Term& reference) {
      const std::optional<std::size_t> index =
          reference.op == Op::name ? table_->find(reference.name) : std::nullopt;
      if (!index || !slots_[*index].value.has_value()) return;
      const std::string input = cat({reference.name, "=", slots_[*index].value.text()});
      if (std::ranges::count(inputs, input) == 0) inputs.push_back(input);
    });
    throw limit_error(resource, checked, limit, bound, inputs.empty() ? "" : " with " + join(inputs, ", "));
  }

  Value evaluate(const Term& term, const Context& outer) {
    if (term.op == Op::constant) {
      return outer.text_is_code && term.constant.is_text() ? raw(term.constant.text()) : term.constant;
    }
    const Context context{outer.trail, outer.depth + 1, outer.text_is_code};
    if (context.depth > limits::evaluation_depth) {
      throw ValueError(
          cat({"formulas and the resources they name nest past the limit of ", limits::evaluation_depth}));
    }
    Value result = value_of_formula(term, context);
    count_text(result);
    return result;
  }

  Value value_of_formula(const Term& term, const Context& context) {
    if (term.op == Op::name) return value(table_->index_of(term.name), context);
    if (term.op == Op::link) return linked_value(*term.link, context);
    return operate(term, [&](const Term& operand) { return evaluate(operand, context); });
  }

  // Many short formulas can each name one long text, so the text that they pass on is limited in all.
  void count_text(const Value& value) {
    for (const Value::Segment& segment : value.segments())
      text_bytes_ += sizeof(segment) + segment.text.size();
    if (text_bytes_ > limits::script_bytes) {
      throw ValueError(cat({"the text in the script's formulas is past the limit of ",
                            limits::script_bytes / limits::mebibyte, " MiB"}));
    }
  }

  const ResourceTable* table_;
  std::vector<Slot> slots_;
  std::map<const ResourceOptions*, Slot> linked_;
  std::size_t text_bytes_ = 0;
};

}  // namespace jobmeta::inline v0_2::detail
