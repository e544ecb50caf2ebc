#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "jobmeta/script/formula/operators.hpp"
#include "jobmeta/script/resources/detail/evaluation.hpp"

namespace jobmeta::inline v0_2 {
namespace detail {

inline void check_one_line(std::string_view what, std::string_view text) {
  if (has_control(text)) throw ValueError(cat({what, ": expected one line of text, found ", excerpt(text)}));
}

/// `resource`, checked, with formulas that no longer belong to `owner`. Throws ValueError.
inline ResourceOptions checked_definition(ResourceOptions resource, const DynamicValue::Owner& owner) {
  if (resource.name.empty() || leading_name(resource.name) != resource.name) {
    throw ValueError(
        cat({"expected a resource name of letters, digits and _, found ", excerpt(resource.name)}));
  }
  check_one_line(resource.name,
                 cat({resource.tag.value_or(""), resource.flag, resource.separator.value_or("")}));
  for (DynamicValue* formula : {&resource.default_value, &resource.value, &resource.min, &resource.max}) {
    *formula = formula->released_by(owner);
  }
  const auto bound = [&](const DynamicValue& limit) -> std::optional<Rational> {
    if (!limit.is_constant()) return std::nullopt;
    try {
      return read_number(resource.format, limit.term()->constant, true).amount;
    } catch (const ValueError& error) {
      throw ValueError(cat({resource.name, ": a limit is read by the resource's format: ", error.what()}));
    }
  };
  const std::optional<Rational> least = bound(resource.min);
  const std::optional<Rational> most = bound(resource.max);
  if (least && most && *least > *most) throw ValueError(cat({resource.name, ": min is more than max"}));
  Evaluation::check_constant(resource, resource.default_value);
  Evaluation::check_constant(resource, resource.value);
  return resource;
}

}  // namespace detail

/// A resource on its own, outside any Computer. Formulas that name it follow its later values, and keep what
/// they need alive. A copy is independent. Faults are ValueErrors, and a failed change changes nothing.
class Resource {
 public:
  explicit Resource(ResourceOptions options)
      : state_(std::make_shared<ResourceOptions>(detail::checked_definition(std::move(options), nullptr))) {
    check_links(nullptr);
  }
  Resource(const Resource& other) : state_(std::make_shared<ResourceOptions>(*other.state_)) {}
  Resource(Resource&&) = default;
  Resource& operator=(Resource&&) = default;
  ~Resource() = default;

  /// Sets a constant or a formula; an empty one brings the default back.
  template <class T>
  requires(std::convertible_to<const T&, DynamicValue> && !std::same_as<T, Resource>) Resource& operator=(
      const T& value) {
    set(value);
    return *this;
  }

  /// Makes this resource follow `other`, like any formula that names it.
  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): set() refuses that as a cycle.
  Resource& operator=(const Resource& other) {
    set(other);
    return *this;
  }

  void set(const DynamicValue& value) {
    DynamicValue formula = value.released_by(nullptr);
    detail::Evaluation::check_constant(*state_, formula);
    check_links(formula.term());
    state_->value = std::move(formula);
  }

  /// Brings the default back.
  void reset() { set({}); }

  /// The current value: evaluated, rounded and within its limits.
  Value value() const {
    const detail::ResourceTable none;
    return detail::Evaluation(none).value(*state_);
  }

  std::string text() const { return value().text(); }
  bool has_value() const { return value().has_value(); }
  std::string name() const { return state_->name; }
  ResourceOptions options() const { return *state_; }

  /// Whether a script can do without a value being set.
  bool optional() const { return state_->optional || !state_->default_value.empty(); }

  /// A formula that is this resource's value.
  DynamicValue reference() const {
    return {detail::share({.op = detail::Op::link, .name = state_->name, .link = state_}), nullptr};
  }

 private:
  // Links own their targets, so a cycle is refused as it forms, even through a default that a value hides.
  void check_links(const detail::Term* new_value) const {
    std::vector<const ResourceOptions*> seen;
    for (const detail::Term* term :
         {new_value, state_->default_value.term(), state_->min.term(), state_->max.term()}) {
      follow_links(term, state_->name, seen);
    }
  }

  void follow_links(const detail::Term* term, const std::string& path,
                    std::vector<const ResourceOptions*>& seen) const {
    detail::for_each_reference(term, [&](const detail::Term& reference) {
      const ResourceOptions* target = reference.link.get();
      if (target == nullptr) return;
      for (const ResourceOptions* known : seen) {
        if (known == target) return;
      }
      const std::string longer = detail::cat({path, " -> ", target->name});
      if (target == state_.get()) {
        throw ValueError("these resources depend on each other in a cycle: " + longer);
      }
      if (seen.size() == limits::evaluation_depth) {
        throw ValueError(
            detail::cat({state_->name, ": depends on more than the limit of ", seen.size(), " Resources"}));
      }
      seen.push_back(target);
      for (const DynamicValue* formula :
           {&target->value, &target->default_value, &target->min, &target->max}) {
        follow_links(formula->term(), longer, seen);
      }
    });
  }

  std::shared_ptr<ResourceOptions> state_;
};

/// The exact value of a formula of constants and standalone Resources. Throws ValueError.
inline Value evaluate(const DynamicValue& formula) {
  const detail::ResourceTable none;
  return detail::Evaluation(none).evaluate(formula.released_by(nullptr).term());
}

}  // namespace jobmeta::inline v0_2
