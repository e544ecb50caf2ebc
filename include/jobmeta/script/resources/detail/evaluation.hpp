#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/script/formula/detail/arithmetic.hpp"
#include "jobmeta/script/resources/detail/format.hpp"
#include "jobmeta/script/resources/detail/resource_table.hpp"

namespace jobmeta::inline v0_2::detail {

/// One reading of a table's resources, each evaluated at most once. All the state of a call lives here.
/// A fault is a ValueError that names the resource; the object is spent then.
class Evaluation {
 public:
  /// `table` must outlive it.
  explicit Evaluation(const ResourceTable& table) : table_(&table), slots_(table.size()) {}
  explicit Evaluation(ResourceTable&&) = delete;

  /// A copy starts afresh, with the same values given.
  Evaluation(const Evaluation& other)
      : table_(other.table_), slots_(other.slots_), fallbacks_(other.fallbacks_) {
    forget();
  }
  Evaluation(Evaluation&&) = default;

  const ResourceTable& table() const { return *table_; }

  /// Gives a resource a value for this reading. Call it before start().
  void give(std::size_t index, const Term* term) { slots_[index].given = term; }

  /// Settles which formula each resource uses: the given one, else the stored one, else its default.
  void start() {
    for (std::size_t i = 0; i < slots_.size(); ++i) {
      if (slots_[i].given == nullptr) slots_[i].given = (*table_)[i].value.term();
    }
    for (std::size_t i = 0; i < slots_.size(); ++i) {
      const ResourceOptions& resource = (*table_)[i];
      for (const std::string& name : resource.replaces) {
        const std::size_t other = table_->index_of(name);
        // Two that replace each other and have only defaults keep both.
        slots_[other].drops_default |= is_given(i) || (!resource.default_value.empty() &&
                                                       !lists((*table_)[other].replaces, resource.name));
      }
    }
  }

  /// Gives a resource the value to take if it would have none, and forgets all that was evaluated.
  /// One that is only assumed does not count where a value is required.
  void set_fallback(std::size_t index, Value value, bool is_assumed = false) {
    slots_[index].is_assumed = is_assumed;
    fallbacks_.resize(slots_.size());
    fallbacks_[index] = std::move(value);
    forget();
  }

  /// From now on a caller's text stands between NULs wherever a formula joins it to other text.
  void mark_joined_text() {
    marks_ = true;
    forget();
  }

  /// Whether the caller set it, for this call or on the Computer.
  bool is_given(std::size_t index) const { return slots_[index].given != nullptr; }

  bool is_assumed(std::size_t index) const { return slots_[index].is_assumed; }

  /// The formula or constant in force; null if there is none.
  const Term* formula(std::size_t index) const {
    const Slot& slot = slots_[index];
    return slot.given != nullptr || slot.drops_default ? slot.given : (*table_)[index].default_value.term();
  }

  const Value& value(std::size_t index) {
    Slot& slot = slots_[index];
    if (slot.state == State::done) return *slot.value;
    const ResourceOptions& resource = (*table_)[index];
    if (slot.state == State::open) fail_cycle(resource);
    slot.state = State::open;
    const Value* fallback = fallbacks_.empty() ? nullptr : &fallbacks_[index];
    slot.value = &resolve(resource, formula(index), slot.given == nullptr, fallback, slot.room);
    slot.state = State::done;
    return *slot.value;
  }

  const Value& value(std::string_view name) { return value(table_->index_of(name)); }

  /// A resource outside the table.
  Value value(const ResourceOptions& resource) {
    const bool uses_default = resource.value.empty();
    Value room;
    return resolve(resource, (uses_default ? resource.default_value : resource.value).term(), uses_default,
                   nullptr, room);
  }

  /// A formula's exact value.
  Value evaluate(const Term* term) {
    Value room;
    return term == nullptr ? room : evaluate(*term, false, room);
  }

  /// Throws if `value` is a constant that `resource` cannot take. Formulas wait until they are read.
  static void check_constant(const ResourceOptions& resource, const DynamicValue& value) {
    if (!value.is_constant()) return;
    const ResourceTable none;
    Evaluation evaluation(none);
    evaluation.constant_limits_only_ = true;
    Value room;
    evaluation.resolve(resource, value.term(), false, nullptr, room);
  }

  static bool lists(const std::vector<std::string>& names, std::string_view name) {
    for (const std::string& listed : names) {
      if (equal_ignoring_case(listed, name)) return true;
    }
    return false;
  }

 private:
  enum class State : std::uint8_t { fresh, open, done };

  struct Slot {
    const Value* value = nullptr;
    Value room;
    const Term* given = nullptr;
    State state = State::fresh;
    bool drops_default = false;
    bool is_assumed = false;
  };

  struct Linked {
    const ResourceOptions* resource;
    Value value;
  };

  // The resources being evaluated, innermost first.
  struct Frame {
    const ResourceOptions* resource;
    const Frame* outer;
  };

  void forget() {
    for (Slot& slot : slots_) slot.state = State::fresh;
    linked_.clear();
  }

  [[noreturn]] void fail(const std::string& message) {
    is_located_ = true;
    throw ValueError(message);
  }

  [[noreturn]] void fail_cycle(const ResourceOptions& start) {
    std::string path = start.name;
    for (const Frame* frame = frame_; frame != nullptr; frame = frame->outer) {
      path = cat({frame->resource->name, " -> ", path});
      if (frame->resource == &start) break;
    }
    fail("these resources depend on each other in a cycle: " + path);
  }

  // Most values are constants or other resources' values, so these functions return a reference, and build a
  // value in `room` only if they must. A default is its author's, so the text in it is shell code.
  const Value& resolve(const ResourceOptions& resource, const Term* term, bool is_default,
                       const Value* fallback, Value& room) {
    const Frame frame{&resource, frame_};
    frame_ = &frame;
    try {
      const Value* value = term == nullptr ? &(room = {}) : &evaluate(*term, is_default, room);
      if (!value->has_value() && fallback != nullptr) value = fallback;
      if (value->has_value()) {
        if (!is_formatted(resource, *value)) {
          value = &(room = apply_format(resource, *value, term != nullptr && term->op == Op::constant));
        }
        if (!resource.min.empty()) check_limit(resource, *value, *resource.min.term(), false);
        if (!resource.max.empty()) check_limit(resource, *value, *resource.max.term(), true);
      }
      frame_ = frame.outer;
      return *value;
    } catch (const ValueError& error) {
      frame_ = frame.outer;
      if (is_located_) throw;
      fail(cat({resource.name, ": ", error.what()}));
    }
  }

  void check_limit(const ResourceOptions& resource, const Value& value, const Term& formula, bool is_max) {
    if (constant_limits_only_ && formula.op != Op::constant) return;
    Value room;
    const Value& limit = evaluate(formula, false, room);
    if (limit.has_value() && !is_within(resource, value, limit, is_max)) {
      fail(limit_violation(resource, value, limit, is_max));
    }
  }

  const Value& evaluate(const Term& term, bool is_code, Value& room) {
    if (term.op == Op::constant) {
      return is_code && term.constant.is_text() ? room = raw(term.constant.text()) : term.constant;
    }
    if (++depth_ > limits::evaluation_depth) fail_depth();
    const Value& result = term.op == Op::name
                              ? value(term.name)
                              : room = term.op == Op::link ? linked(*term.link) : operate(term, is_code);
    --depth_;
    return result;
  }

  [[noreturn]] static void fail_depth() {
    throw ValueError(
        cat({"formulas and the resources they name nest past the limit of ", limits::evaluation_depth}));
  }

  Value linked(const ResourceOptions& resource) {
    for (const Linked& known : linked_) {
      if (known.resource == &resource) return known.value;
    }
    Value result = value(resource);
    linked_.push_back({&resource, result});
    return result;
  }

  Value operate(const Term& term, bool is_code) {
    Value first_room;
    Value other_room;
    const auto operand = [&](std::size_t i) -> const Value& {
      return evaluate(*term.operands[i], is_code, other_room);
    };
    const Value& a = evaluate(*term.operands[0], is_code, first_room);
    if (term.op <= Op::logical_not) {
      // An unset resource is false, like Python's None; arithmetic on one has no answer.
      if (!a.has_value() && !term.operands[0]->is_leaf()) return {};
      if (term.op == Op::logical_not) return !a.truth();
      if (term.op == Op::conditional) return operand(a.truth() ? 1 : 2);
      return a.truth() == (term.op == Op::logical_or) ? a : operand(1);
    }
    if (!term.operands[1]) return a.has_value() ? apply_unary(term.op, a) : a;
    const Value& b = operand(1);
    if (term.op == Op::equal || term.op == Op::not_equal) {
      const auto is_unanswered = [&](const Value& side, std::size_t i) {
        return !side.has_value() && !term.operands[i]->is_leaf();
      };
      if (is_unanswered(a, 0) || is_unanswered(b, 1)) return {};
      return are_equal(a, b, term.operands[0]->is_text() || term.operands[1]->is_text()) ==
             (term.op == Op::equal);
    }
    if (!a.has_value() || !b.has_value()) return {};
    if (marks_ && joins(term.op, a, b)) {
      const auto marked = [](const Value& side) {
        return is_unsafe_text(side) ? raw('\0' + side.text() + '\0') : side;
      };
      return concatenate(marked(a), marked(b));
    }
    return apply_binary(term.op, a, b);
  }

  const ResourceTable* table_;
  std::vector<Slot> slots_;
  std::vector<Value> fallbacks_;
  std::vector<Linked> linked_;
  const Frame* frame_ = nullptr;
  std::size_t depth_ = 0;
  bool is_located_ = false;
  bool constant_limits_only_ = false;
  bool marks_ = false;
};

}  // namespace jobmeta::inline v0_2::detail
