#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "jobmeta/script/connection.hpp"
#include "jobmeta/script/dialects/dialect.hpp"
#include "jobmeta/script/launchers/launcher.hpp"
#include "jobmeta/script/resources/resource_options.hpp"

namespace jobmeta::inline v0_2 {

class Directives;
class JobClient;

/// What a Computer is apart from its resources, for designated initialisers.
struct ComputerOptions {
  std::string scheduler{};  ///< A built-in machine to start from; it supplies what is not given here.
  std::string submitter{};  ///< The program and any options, separated by spaces.
  std::string pragma{};     ///< Starts each directive, such as `#SBATCH`.
  std::string shebang = "#!/bin/bash";
  std::optional<std::string> tag{};              ///< Before each flag; `--` by default.
  std::optional<std::string> separator{};        ///< Between flag and value; `=` by default.
  std::string extra{};                           ///< Shell code that follows the directives.
  std::optional<std::string> script_template{};  ///< A job script with placeholders, which are the resources.
  std::optional<EmptyTreatment> empty_treatment{};  ///< Overrules that of every placeholder.
  Connection connection{};
  bool script_as_argument = false;  ///< Hands the submitter a file, for sites that refuse standard input.

  /// For schedulers whose lines have another shape: returns the lines between the shebang and the extra text.
  std::function<std::vector<std::string>(const Directives&)> directives{};

  /// The sentence by which a wrapper of the submitter announces the job: `Submitted Batch Session {id}`.
  std::string id_pattern{};

  /// A scheduler's way of writing that is not built in. It takes the place of `scheduler`.
  std::optional<Dialect> dialect{};

  /// How to submit, ask and cancel, for a scheduler that is not built in.
  std::shared_ptr<const JobClient> client{};

  /// Launchers that are not built in, or that replace a built-in one.
  std::vector<Launcher> launchers{};
};

}  // namespace jobmeta::inline v0_2
