#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/script/detail/computer_data.hpp"
#include "jobmeta/script/dialects/detail/directive_text.hpp"
#include "jobmeta/script/dialects/detail/ignored_directives.hpp"
#include "jobmeta/script/launchers/detail/launcher_choice.hpp"
#include "jobmeta/script/request/detail/layout.hpp"
#include "jobmeta/script/request/request.hpp"
#include "jobmeta/script/shell/detail/shell_code.hpp"
#include "jobmeta/script/shell/detail/shell_lines.hpp"

namespace jobmeta::inline v0_2::detail {

/// Reads what a job does around its command, and how that is started, into a Request. Faults are ValueErrors.
class SetupReader {
 public:
  SetupReader(const ComputerData& computer, const Call& call, Evaluation& values)
      : computer_(computer), table_(computer.resources), call_(call), values_(values) {}

  void read(Request& request) {
    for_resource("directive", [&] { read_directives(request); });
    for_resource("modules", [&] { read_modules(request); });
    request.before = for_resource("before", [&] { return code_of("before"); });
    request.after = for_resource("after", [&] { return code_of("after"); });
    request.directory = value_of("directory");
    read_variables(request);
    for_resource("launcher", [&] { read_launcher_choice(request); });
    if (request.launcher && !request.launcher->kind.empty()) {
      request.is_filled =
          request.fills_nodes() &&
          launcher_of_kind(request.launcher->kind, known_launchers(computer_.options.launchers)).fills_nodes;
    }
    request.wrapper = for_resource("wrapper", [&] { return words_of("wrapper"); });
    for_resource("launcher_options", [&] { read_launcher_options(request); });
  }

 private:
  /// Nothing for a resource that is left to the site, or is its own.
  std::optional<std::size_t> find(std::string_view name) const {
    const std::optional<std::size_t> index = table_.find_built_in(name);
    return index && !is_left_to_site(table_[*index]) ? index : std::nullopt;
  }

  Value value_of(std::string_view name) { return find(name) ? values_.value(name) : Value(); }
  bool is_given(std::string_view name) const { return values_.is_given(table_.index_of(name)); }

  /// The values of a resource that adds up: the machine's default, what is set on the Computer, and the
  /// call's.
  std::vector<Value> values_of(std::string_view name, bool with_default = true) {
    const std::optional<std::size_t> index = find(name);
    if (!index) return {};
    const ResourceOptions& resource = table_[*index];
    std::vector<Value> all{values_.evaluate(term_of(resource.default_value), resource.format == Format::code),
                           values_.evaluate(resource.value), values_.evaluate(call_.given[*index], false)};
    if (!with_default) all.erase(all.begin());
    for (const Setting* setting : call_.more) {
      if (equal_ignoring_case(setting->name, name)) all.push_back(values_.evaluate(setting->value));
    }
    std::erase_if(all, [](const Value& value) { return value.text().empty(); });
    return all;
  }

  static void require_code(const Value& value) {
    if (std::ranges::none_of(value.segments(), &Value::Segment::is_code)) {
      throw ValueError("this is code; mark it as such with jobmeta::raw() or --raw");
    }
  }

  std::string code_of(std::string_view name) {
    std::string code;
    for (const Value& value : values_of(name)) {
      require_code(value);
      append_lines(code, shell_code(value));
    }
    refuse_ignored_directives(*computer_.dialect, code, true);
    return code;
  }

  std::string words_of(std::string_view name, bool with_default = true) {
    std::string code;
    for (const Value& value : values_of(name, with_default)) append_item(code, " ", shell_words(value));
    return code;
  }

  void read_directives(Request& request) {
    const Dialect& dialect = *computer_.dialect;
    for (const Value& value : values_of("directive")) {
      require_code(value);
      std::string lines;
      for (const Value::Segment& segment : value.segments()) {
        lines += segment.is_code ? segment.text : directive_word(&dialect, segment.text);
      }
      for (std::string_view line : split(lines, "\r\n")) {
        line = trim(line);
        if (is_directive(dialect, line) && !skip(line, dialect.pragma)) skip(line, dialect.other_pragma);
        check_directive_text(line);
        if (line.starts_with('#'))
          throw ValueError(cat({excerpt(line), " is no directive of ", dialect.name}));
        if (!trim(line).empty()) request.site_directives.push_back({"directive", std::string(trim(line))});
      }
    }
  }

  void read_modules(Request& request) {
    for (const Value& value : values_of("modules")) {
      if (value.is_code())
        throw ValueError("it takes names, and no code; load those that need code in `before`");
      const std::string names = value.text();
      for (const std::string_view name : split(names, ", \t\r\n")) {
        if (name.starts_with('-')) throw ValueError("expected the name of a module, found " + excerpt(name));
        request.modules.emplace_back(name);
      }
    }
  }

  // They are evaluated anew, because a resource would round a number.
  void read_variables(Request& request) {
    const auto add = [&](const std::string& name, const Term* formula) {
      if (!name.starts_with(variable_prefix)) return;
      const Value value = for_resource(name, [&] { return values_.evaluate(formula, false); });
      if (value.has_value()) request.env.push_back({name.substr(variable_prefix.size()), value});
    };
    for (std::size_t i = 0; i < table_.size(); ++i) {
      if (!is_left_to_site(table_[i])) add(table_[i].name, values_.formula(i));
    }
    for (const Setting* setting : call_.more) add(setting->name, term_of(setting->value));
  }

  void read_launcher_choice(Request& request) {
    const Value& named = values_.value("launcher");
    const Value kind = value_of("launcher_kind");
    if (!named.has_value() && !kind.has_value()) return;
    const std::vector<Launcher> known = known_launchers(computer_.options.launchers);
    const auto choice_of = [&](const Value& words) {
      return read_launcher(words.has_value() ? words : computer_.dialect->launcher, known);
    };
    const LauncherChoice shown = choice_of(named);
    request.launcher = shown;

    // The machine's kind and options say nothing about another launcher that a caller names.
    const LauncherChoice usual =
        choice_of(values_.evaluate(table_[table_.index_of("launcher")].default_value));
    is_other_launcher_ = shown.kind != usual.kind || (shown.kind.empty() && shown.code != usual.code);
    if (!kind.has_value() || shown.code.empty()) return;
    const Launcher launcher = launcher_of_kind(kind.text(), known);
    if (!named.has_value() && shown.kind != launcher.name()) {
      request.launcher = {launcher.name(), launcher.program};
    } else if (shown.kind == "mpirun" || is_given("launcher_kind") || !is_other_launcher_) {
      request.launcher->kind = launcher.name();
    }
  }

  void read_launcher_options(Request& request) {
    request.launcher_options = words_of("launcher_options", !is_other_launcher_);
    if (request.launcher && request.launcher->code.empty() && !request.launcher_options.empty()) {
      throw ValueError("there is no launcher to take them");
    }
  }

  const ComputerData& computer_;
  const ResourceTable& table_;
  const Call& call_;
  Evaluation& values_;
  bool is_other_launcher_ = false;
};

}  // namespace jobmeta::inline v0_2::detail
