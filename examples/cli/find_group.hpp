#pragma once

#include <functional>
#include <vector>

#include <jobmeta/group.hpp>

#include "commands.hpp"

namespace cli {

/// What this process does once it has the group. `exec` may ask the launcher without being told to.
enum class Afterwards { exit, exec };

/// Throws NoAnswerError if a group lacks what a command needs.
using Need = std::function<void(const jobmeta::Group&)>;

struct FoundGroup {
  jobmeta::Group group;
  std::vector<jobmeta::Variable>
      for_mpi{};  ///< What MPI needs in this task, now that the launcher was asked.
};

/// The group in the file, or the discovered one, which the launcher completes if it may be asked and there is
/// a `need`. Without one, every unknown fact is worth asking for, but none is required.
FoundGroup find_group(const Arguments& arguments, Afterwards afterwards, const Need& need = {});

/// Sets variables of this process.
void set_variables(const std::vector<jobmeta::Variable>& variables);

}  // namespace cli
