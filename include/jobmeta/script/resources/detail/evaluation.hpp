#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "jobmeta/core/limits.hpp"
#include "jobmeta/script/formula/detail/arithmetic.hpp"
#include "jobmeta/script/resources/detail/definition.hpp"
#include "jobmeta/script/resources/detail/resource_table.hpp"
#include "jobmeta/script/resources/detail/trail.hpp"

namespace jobmeta::inline v0_2::detail {

/// A formula or constant that a call gives to the resource at `index`.
struct Given {
  std::size_t index;
  DynamicValue formula;
};

/// One reading of a table's resources, each evaluated at most once. All the state of a call lives here. A
/// fault is a ValueError that names the resource.
class Evaluation {
 public:
  /// A resource uses the given formula, else the stored one, else its default. Both arguments must outlive
  /// the object.
  Evaluation(const ResourceTable& table, const std::vector<Given>& given)
      : table_(&table), slots_(table.size()) {
    for (std::size_t i = 0; i < table.size(); ++i) slots_[i].formula = term_of(table[i].value);
    for (const Given& each : given) slots_[each.index].formula = term_of(each.formula);
    for (Slot& slot : slots_) slot.is_given = slot.formula != nullptr;
    for (std::size_t i = 0; i < table.size(); ++i) {
      if (!is_given(i)) slots_[i].formula = term_of(table[i].default_value);
    }
    for (std::size_t i = 0; i < table.size(); ++i) drop_defaults_replaced_by(i);
  }

  const ResourceTable& table() const { return *table_; }

  /// Gives a resource the value to take if its formula gives none. Call it before any value is read.
  void set_fallback(std::size_t index, Value value) { fallbacks_[index] = std::move(value); }

  /// Whether the caller set it, for this call or on the Computer.
  bool is_given(std::size_t index) const { return slots_[index].is_given; }

  /// The formula or constant in force; null if there is none.
  const Term* formula(std::size_t index) const { return slots_[index].formula; }

  const Value& value(std::size_t index) { return value(index, {}); }
  const Value& value(std::string_view name) { return value(table_->index_of(name)); }

  /// Reads every resource, because limits hold for those that nothing prints too.
  void check_all() {
    for (std::size_t i = 0; i < slots_.size(); ++i) value(i);
  }

  /// A formula's exact value.
  Value evaluate(const DynamicValue& formula) {
    return formula.empty() ? Value() : evaluate(*term_of(formula), {});
  }

 private:
  struct Slot {
    const Term* formula = nullptr;
    bool is_given = false;
    std::optional<Value> value;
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
      if (stands_in && !is_given(other)) slots_[other].formula = nullptr;
    }
  }

  const Value& value(std::size_t index, Context context) {
    Slot& slot = slots_[index];
    if (!slot.value) {
      const auto fallback = fallbacks_.find(index);
      slot.value = resolve((*table_)[index], slot, fallback == fallbacks_.end() ? Value() : fallback->second,
                           table_->use(), context);
    }
    return *slot.value;
  }

  // A standalone Resource rounds the same wherever it is read.
  const Value& linked_value(const ResourceOptions& resource, Context context) {
    if (!linked_.contains(&resource)) {
      const bool is_set = !resource.value.empty();
      const Slot slot{term_of(is_set ? resource.value : resource.default_value), is_set, {}};
      linked_.emplace(&resource, resolve(resource, slot, {}, Use::directives, context));
    }
    return linked_.at(&resource);
  }

  Value resolve(const ResourceOptions& resource, const Slot& slot, const Value& fallback, Use use,
                Context outer) {
    const Trail trail(outer.trail, resource);
    const Context context{&trail, outer.depth, !slot.is_given && table_->use() == Use::job_template};
    return for_resource(resource.name, [&] {
      Value value = slot.formula == nullptr ? Value() : evaluate(*slot.formula, context);
      if (!value.has_value()) value = fallback;
      if (!value.has_value()) return value;
      const bool is_constant = slot.formula != nullptr && slot.formula->op == Op::constant;
      value = apply_format(resource.format, std::move(value), is_constant, use);
      if (const Term* min = term_of(resource.min))
        check_limit(resource, value, Limit::min, evaluate(*min, context));
      if (const Term* max = term_of(resource.max))
        check_limit(resource, value, Limit::max, evaluate(*max, context));
      return value;
    });
  }

  Value evaluate(const Term& term, Context context) {
    if (term.op == Op::constant) {
      return context.text_is_code && term.constant.is_text() ? raw(term.constant.text()) : term.constant;
    }
    if (++context.depth > limits::evaluation_depth) {
      throw ValueError(
          cat({"formulas and the resources they name nest past the limit of ", limits::evaluation_depth}));
    }
    if (term.op == Op::name) return counted(value(table_->index_of(term.name), context));
    if (term.op == Op::link) return counted(linked_value(*term.link, context));
    return counted(operate(term, [&](const Term& operand) { return evaluate(operand, context); }));
  }

  // Many short formulas can each name one long text, so the text that they pass on is limited in all.
  Value counted(Value value) {
    for (const Value::Segment& segment : value.segments())
      text_bytes_ += sizeof(segment) + segment.text.size();
    if (text_bytes_ > limits::script_bytes) {
      throw ValueError(cat({"the text in the script's formulas is past the limit of ",
                            limits::script_bytes / limits::mebibyte, " MiB"}));
    }
    return value;
  }

  const ResourceTable* table_;
  std::vector<Slot> slots_;
  std::unordered_map<std::size_t, Value> fallbacks_;
  std::unordered_map<const ResourceOptions*, Value> linked_;
  std::size_t text_bytes_ = 0;
};

}  // namespace jobmeta::inline v0_2::detail
