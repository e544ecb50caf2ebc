#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "jobmeta/core/detail/choices.hpp"
#include "jobmeta/core/detail/file.hpp"
#include "jobmeta/script/detail/computer_data.hpp"
#include "jobmeta/script/dialects/built_in.hpp"
#include "jobmeta/script/dialects/detail/dialect_check.hpp"
#include "jobmeta/script/request/detail/built_in_resources.hpp"
#include "jobmeta/script/template/detail/template_parser.hpp"

// From ComputerOptions to a Computer's data. Faults are ValueErrors; in a template, InputErrors.
namespace jobmeta::inline v0_2::detail {

inline void check_options(const ComputerOptions& options) {
  check_one_line(
      "shebang, pragma, tag or separator",
      cat({options.shebang, options.pragma, options.tag.value_or(""), options.separator.value_or("")}));
  check_connection(options.connection);
  if (options.dialect && !options.scheduler.empty()) {
    throw ValueError("give either the name of a built-in scheduler or a dialect, not both");
  }
  if (options.dialect) check_dialect(*options.dialect);
  for (const Launcher& launcher : options.launchers) {
    if (launcher.program.empty() || contains_any(launcher.program, "/ ")) {
      throw ValueError("expected a launcher's program, without a folder or options, found " +
                       excerpt(launcher.program));
    }
  }
  if (options.script_template && options.shebang != ComputerOptions().shebang) {
    throw ValueError("a shebang does nothing beside a template; write it there");
  }
}

/// The dialect that the options name or, failing that, show; null if there is none. A program's own is the
/// first of `known`.
inline const Dialect* find_dialect(const ComputerData& data, const std::vector<Dialect>& known) {
  const ComputerOptions& options = data.options;
  if (options.dialect) return &known.front();
  if (!options.scheduler.empty()) return &choose("scheduler", options.scheduler, known);
  if (const Dialect* by_pragma = dialect_of_line(known, options.pragma)) return by_pragma;
  if (const Dialect* by_submitter = dialect_of_submitter(known, options.submitter)) return by_submitter;
  return data.job_template ? data.job_template->dialect : nullptr;
}

/// Takes from the dialect what the options leave open.
inline void fill_in_from_dialect(ComputerData& data) {
  ComputerOptions& options = data.options;
  const Dialect& dialect = *data.dialect;
  if (options.submitter.empty()) options.submitter = dialect.submitter;
  if (!options.scheduler.empty()) options.scheduler = dialect.name;
  if (!data.is_built_in()) return;
  if (options.pragma.empty()) options.pragma = dialect.pragma;
  if (!options.tag) options.tag = dialect.tag;
  if (!options.separator) options.separator = dialect.separator;
  for (const BuiltInResource& resource : built_in_resources) data.resources.put(options_of(resource));
  for (const ResourceOptions& resource : dialect.resources) {
    data.resources.put(checked_definition(resource, nullptr, Use::directives));
  }
}

/// computer_data() for a built-in machine's name alone. It spares a program the code that reads templates.
inline ComputerData built_in_data(const std::string& scheduler) {
  const auto known = std::make_shared<const std::vector<Dialect>>(built_in_dialects());
  ComputerData data{.options = {.scheduler = scheduler},
                    .dialect = {known, &choose("scheduler", scheduler, *known)}};
  fill_in_from_dialect(data);
  return data;
}

/// `origin` names a template in messages.
inline ComputerData computer_data(ComputerOptions options, const std::string& origin) {
  check_options(options);
  const auto known = std::make_shared<std::vector<Dialect>>(built_in_dialects());
  if (options.dialect) known->insert(known->begin(), *options.dialect);

  ComputerData data{.options = std::move(options)};
  if (data.options.script_template) {
    data.resources = ResourceTable(Use::job_template);
    Template parsed = within_memory(origin, [&] {
      return TemplateParser::parse(*data.options.script_template, origin, *known, data.resources);
    });
    parsed.dialects = known;
    data.job_template = std::make_shared<const Template>(std::move(parsed));
  }
  if (const Dialect* dialect = find_dialect(data, *known)) {
    data.dialect = {known, dialect};
    fill_in_from_dialect(data);
  }
  if (!data.options.tag) data.options.tag = usual_tag;
  if (!data.options.separator) data.options.separator = usual_separator;
  return data;
}

}  // namespace jobmeta::inline v0_2::detail
