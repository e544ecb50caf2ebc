#pragma once

#include <concepts>
#include <memory>
#include <set>
#include <string>
#include <utility>

#include "jobmeta/script/formula/operators.hpp"
#include "jobmeta/script/resources/detail/definition.hpp"
#include "jobmeta/script/resources/detail/evaluation.hpp"
#include "jobmeta/script/resources/detail/trail.hpp"
#include "jobmeta/script/resources/resource_options.hpp"

namespace jobmeta::inline v0_2 {

/// The exact value of a formula of constants and standalone Resources. Throws ValueError.
[[nodiscard]] inline Value evaluate(const DynamicValue& formula) {
  const detail::ResourceTable none;
  return detail::Evaluation(none, {}).evaluate(detail::released(formula, nullptr));
}

/// A resource on its own, outside any Computer. Formulas that name it follow its later values, and keep what
/// they need alive. A copy is independent. Faults are ValueErrors, and a failed change changes nothing.
class Resource {
 public:
  explicit Resource(ResourceOptions options) {
    become(detail::checked_definition(std::move(options), nullptr, detail::Use::directives));
  }

  Resource(const Resource& other) { become(other.options()); }
  Resource(Resource&&) = default;
  Resource& operator=(Resource&&) = default;
  ~Resource() = default;

  /// Copies all of `other`, also its name. To make this resource follow `other`, call set(other).
  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): the options are copied before they are replaced.
  Resource& operator=(const Resource& other) {
    become(other.options());
    return *this;
  }

  /// The same as set().
  template <class T>
  requires(std::convertible_to<const T&, DynamicValue> && !std::same_as<T, Resource>) Resource& operator=(
      const T& value) {
    set(value);
    return *this;
  }

  /// Sets a constant or a formula; an empty one brings the default back.
  void set(const DynamicValue& value) {
    ResourceOptions changed = options();
    changed.value = detail::released(value, nullptr);
    detail::check_constant(changed, changed.value, detail::Use::directives);
    become(std::move(changed));
  }

  /// Brings the default back.
  void reset() { set({}); }

  /// The current value: evaluated, rounded and within its limits.
  [[nodiscard]] Value value() const { return evaluate(reference()); }

  [[nodiscard]] std::string text() const { return value().text(); }
  [[nodiscard]] bool has_value() const { return value().has_value(); }
  [[nodiscard]] std::string name() const { return state().name; }
  [[nodiscard]] ResourceOptions options() const { return state(); }

  /// Whether a script can do without a value being set.
  [[nodiscard]] bool optional() const { return state().optional || !state().default_value.empty(); }

  /// A formula that is this resource's value.
  [[nodiscard]] DynamicValue reference() const {
    return detail::formula_of(detail::share({.op = detail::Op::link, .name = name(), .link = state_}));
  }

  /// Writes text() to a std::ostream.
  template <OutputStream Stream>
  friend Stream& operator<<(Stream& stream, const Resource& resource) {
    return stream << resource.value();
  }

 private:
  using Seen = std::set<const ResourceOptions*>;

  const ResourceOptions& state() const {
    if (!state_) throw ValueError("this Resource was moved from; assign another to it first");
    return *state_;
  }

  // Links own their targets, so a cycle is refused as it forms, even through a default that a value hides.
  void become(ResourceOptions options) {
    if (!state_) state_ = std::make_shared<ResourceOptions>(ResourceOptions{.name = options.name});
    Seen seen;
    follow_links(options, detail::Trail(nullptr, *state_), seen);
    *state_ = std::move(options);
  }

  void follow_links(const ResourceOptions& from, const detail::Trail& trail, Seen& seen) const {
    detail::for_each_reference(from, [&](const detail::Term& reference) {
      if (!reference.link) return;
      const detail::Trail longer(&trail, *reference.link);
      if (!seen.insert(reference.link.get()).second) return;
      if (seen.size() > limits::evaluation_depth) {
        throw detail::resource_error(name(), detail::cat({"depends on more than the limit of ",
                                                          limits::evaluation_depth, " Resources"}));
      }
      follow_links(*reference.link, longer, seen);
    });
  }

  std::shared_ptr<ResourceOptions> state_;
};

}  // namespace jobmeta::inline v0_2
