#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/script/detail/computer_data.hpp"
#include "jobmeta/script/detail/extra_text.hpp"
#include "jobmeta/script/dialects/detail/option_writer.hpp"
#include "jobmeta/script/launchers/detail/step_lines.hpp"
#include "jobmeta/script/launchers/detail/warning.hpp"
#include "jobmeta/script/shell/detail/reachability.hpp"
#include "jobmeta/script/shell/detail/shell_code.hpp"

// From a Request to its script. Faults are ValueErrors, or Refusals.
namespace jobmeta::inline v0_2::detail {

/// What makes sure that the warning comes, and that it does not end the script.
inline std::string warning_lines(const Request& request, const ScriptBody& body) {
  if (!request.warning) return "";
  if (base_name(request.shell.front()) != "bash") throw Refusal("warning", "the script must run in bash");
  if (body.sends_warning) return std::string(warning::early_trap);
  if (!request.time) throw Refusal("warning", "it is counted back from the limit, so set time too");
  return cat({warning::early_trap, warning::timer(*request.time - *request.warning)});
}

/// A relative path gets a ./, so that neither CDPATH nor a leading dash changes it.
inline std::string directory_word(const Value& directory) {
  const std::string path = directory.text();
  if (std::ranges::any_of(directory.segments(), &Value::Segment::is_code)) return shell_word(directory);
  if (path.empty()) throw ValueError("expected a path, found empty text");
  if (path.starts_with('~'))
    throw ValueError("~ is not expanded in text; use raw() or --raw, or write the path out");
  return shell_quote(path.starts_with('/') || path.starts_with("./") ? path : "./" + path);
}

/// The job's own set-up, which follows the site's.
inline std::string setup_lines(const Request& request) {
  std::string lines;
  for (const std::string& name : request.modules)
    append(lines, {"module load ", shell_quote(name), " || exit 1\n"});
  for (const TaskVariable& variable : request.env) {
    const std::string word =
        for_resource(cat({variable_prefix, variable.name}), [&] { return shell_word(variable.value); });
    append(lines, {"export ", variable.name, "=", word, "\n"});
  }
  if (request.directory.has_value()) {
    append(lines, {"cd ", for_resource("directory", [&] { return directory_word(request.directory); }),
                   " || exit 1\n"});
  }
  const bool must_go_on = !request.steps.empty() || !request.after.empty();
  if (must_go_on && !request.before.empty() && !runs_on_to_next_line(request.before)) {
    throw resource_error(
        "before",
        "what follows would be lost or misread after this code, which exits or leaves something open");
  }
  return lines + request.before;
}

/// In a subshell, not even `exit` or `set -e` in the code can change the job's status.
inline std::string after_lines(const std::string& code) {
  if (code.empty() || ShellParser::outline(code).commands.empty()) return code;
  std::string lines = "(\n" + code + ") || true\n";
  if (!runs_on_to_next_line(lines)) throw resource_error("after", "this code leaves something open");
  return lines;
}

inline Launch launch_of(const ComputerData& computer, const Request& request, const ScriptBody& body) {
  Launch launch(computer.dialect.get(), computer.options.launchers);
  launch.choice = request.launcher;
  launch.scheduler_options = body.launcher_options;
  launch.options = request.launcher_options;
  launch.wrapper = request.wrapper;
  return launch;
}

inline ScriptBody body_of(const Dialect& dialect, const Request& request) {
  return dialect.body != nullptr ? dialect.body(request) : ScriptBody();
}

/// All that comes before the job's steps.
inline std::string script_head(const ComputerData& computer, const Request& request,
                               const std::vector<Directive>& directives, const ScriptBody& body,
                               std::string_view preparation, std::string_view extra) {
  const Dialect& dialect = *computer.dialect;
  std::string out;
  out.reserve(usual_script_bytes);
  append_lines(out, computer.options.shebang);
  for (const Directive& directive : directives)
    append(out, {computer.options.pragma, " ", directive.flag, directive.value, "\n"});
  out += take_header(extra);  // Directives end at the first command, so these stay above ours.
  if (!request.steps.empty()) append_lines(out, dialect.launch_setup);
  append_lines(out, body.setup);
  out += warning_lines(request, body);
  if (request.is_array && !dialect.array_index.empty()) {
    append(out, {"export JOBMETA_ARRAY_INDEX=$", dialect.array_index, "\n"});
  }
  append(out, {"export OMP_NUM_THREADS=", request.omp, "\n", preparation});
  append_lines(out, extra);
  return out + setup_lines(request);
}

/// All that comes after them. If `has_status`, they have left theirs in JOBMETA_STATUS.
inline std::string script_tail(const Request& request, const ScriptBody& body, bool has_status) {
  std::string out;
  if (has_status || !request.after.empty()) {
    append(out, {has_status ? "" : "JOBMETA_STATUS=$?\n", after_lines(request.after)});
    append_lines(out, body.after_command);
    out += "exit $JOBMETA_STATUS\n";
  }
  append_lines(out, body.ending);
  return out;
}

inline std::string write_request(const ComputerData& computer, const Request& request,
                                 std::string_view extra) {
  const std::vector<Directive> directives = write_options(*computer.dialect, request);
  const ScriptBody body = body_of(*computer.dialect, request);
  if (request.steps.empty())
    return script_head(computer, request, directives, body, "", extra) + script_tail(request, body, false);

  const bool keeps_status =
      request.steps.size() > 1 || request.warning || !request.after.empty() || !body.after_command.empty();
  const Launch launch = launch_of(computer, request, body);
  const StepLines steps(*computer.dialect, body, request, launch, keeps_status);
  return cat({script_head(computer, request, directives, body, steps.preparation(), extra), steps.code(),
              steps.last_command(), script_tail(request, body, keeps_status)});
}

}  // namespace jobmeta::inline v0_2::detail
