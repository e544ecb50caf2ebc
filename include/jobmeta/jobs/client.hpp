#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/jobs/indices.hpp"
#include "jobmeta/jobs/job.hpp"
#include "jobmeta/jobs/program.hpp"
#include "jobmeta/jobs/report.hpp"

namespace jobmeta::inline v0_2 {

/// A job id on a line of a submitter's output.
struct SeenId {
  JobId job{};
  bool is_sure = true;  ///< False for a bare number, which may be part of a banner. A sure id beats it.
};

/// The jobs that one command is about.
struct JobQuery {
  std::vector<std::string> ids{};        ///< As the caller spelt them. None means all of this user's.
  std::optional<std::string> cluster{};  ///< That of all of them.
  std::optional<std::chrono::sys_seconds> since{};  ///< For the records: none was submitted earlier.
};

/// What the scheduler says of one job, or of some elements of one array. Of several records of the same job
/// or element, the last counts. Records of jobs that were not asked for are ignored.
struct JobRecord {
  /// Its id is that of the job or of the whole array, without the cluster. The state `unknown` means that it
  /// has ended and the scheduler does not say how.
  JobReport report{};
  Indices elements{};         ///< None for a plain job.
  bool is_understood = true;  ///< If not, asking for this job is an error that shows `report.words`.
  bool is_stuck = false;      ///< It can never run and counts as failed, but stays queued until cancelled.

  std::vector<std::string> waits_for{};     ///< Jobs without which it cannot start.
  std::vector<std::string> must_succeed{};  ///< Those of them whose failure is the end of it.
  bool one_is_enough = false;               ///< It needs only one of `waits_for`.
};

/// An id taken apart, so that all spellings of one job compare equal.
struct JobAddress {
  std::string job{};             ///< `17` for both `17[].head` and `17[2]`.
  std::string server{};          ///< Where the id names one. An id without one matches any.
  std::optional<int> element{};  ///< Where the id is that of one element of an array.
};

/// A submission that succeeded.
struct Submission {
  JobId job{};
  Command submitter{};
  std::string_view script{};
  std::string_view output{};             ///< The submitter's.
  bool script_as_argument = false;       ///< As in ComputerOptions.
  std::vector<std::string> variables{};  ///< The names of those that the user has exported there.
};

/// What a submission asked for. The journal keeps it for when the scheduler has forgotten the job.
struct JobPlan {
  Indices elements{};  ///< None for a plain job, and where they are not known.
  std::optional<std::chrono::seconds> time_limit{};
  std::vector<std::string> must_succeed{};  ///< Jobs that it depends on.
  std::vector<std::string> must_fail{};
  std::optional<std::string> output{};  ///< May be relative, and have `{index}` for an element's index.
  std::optional<std::string> error{};
};

/// How a scheduler's memory of its jobs works.
struct ClientTraits {
  /// If not empty, the plans and cancellations of jobs are noted in a journal of this name.
  std::string journal{};

  /// Whether jobs are also made to leave their exit status there, for a scheduler that may forget it.
  bool keeps_exit_status = true;

  /// The first of these that is set holds an element's index in the job. Anything but a number means none.
  std::vector<std::string> index_variables{};

  /// The first of these that is set holds the id in the job. It tells the job from a copy of its script that
  /// it submits itself.
  std::vector<std::string> id_variables{};

  /// Shell code that prints a name for this cluster, since several may share a home and repeat each other's
  /// ids. Without one, what the journal says of an id that names no server counts only on the same login
  /// host.
  std::string site_code{};

  /// Whether an array that is listed is listed with all its elements. An array is `completed` only if the
  /// queue, the records or the plan is known to have them all.
  bool queue_has_every_element = false;
  bool records_have_every_element = false;

  /// How long a job that has left the queue may take to show in the records or the journal.
  std::chrono::seconds record_delay{5};

  /// How long a job that was cancelled may take to leave the queue.
  std::chrono::seconds cancel_delay{10};

  /// If the queue does not name a job's output files, the journal is read even for the jobs that it settles.
  bool queue_has_paths = true;
};

/// How a scheduler's jobs are submitted, asked about and cancelled. A client runs nothing and keeps no state:
/// it builds commands and reads what they printed. Four functions are enough; the others refine.
class JobClient {
 public:
  virtual ~JobClient() = default;

  /// The id on one line of the submitter's output, if it has one.
  [[nodiscard]] virtual std::optional<SeenId> read_id(std::string_view line) const = 0;

  /// Asks the queue about all the jobs at once.
  [[nodiscard]] virtual Invocation queue_command(const JobQuery& query) const = 0;

  /// Leaves out the jobs that the queue does not know. Throws SchedulerError if the command failed otherwise.
  [[nodiscard]] virtual std::vector<JobRecord> read_queue(const JobQuery& query,
                                                          const ProgramResult& result) const = 0;

  /// The query has at least one id. Whether it worked is judged by asking the queue again.
  [[nodiscard]] virtual Invocation cancel_command(const JobQuery& query) const = 0;

  /// Asks the accounting records, if there are any, about the jobs that the queue did not settle.
  [[nodiscard]] virtual std::optional<Invocation> records_command(const JobQuery& /*query*/) const {
    return std::nullopt;
  }

  /// As read_queue(). Records that are switched off have no jobs, and are no error.
  [[nodiscard]] virtual std::vector<JobRecord> read_records(const JobQuery& query,
                                                            const ProgramResult& result) const {
    return read_queue(query, result);
  }

  /// The submitter, without the variables that would overrule the script. The script is added afterwards.
  [[nodiscard]] virtual Invocation submit_command(const Command& submitter,
                                                  std::string_view /*script*/) const {
    return {.command = submitter};
  }

  /// Throws SchedulerError if a job that is submitted from this folder would go wrong.
  virtual void check_directory(std::string_view /*path*/) const {}

  /// Lines to add to the words with which the submitter refused a job, each after a line break.
  [[nodiscard]] virtual std::string advice(const ProgramResult& /*result*/) const { return {}; }

  /// Whether a submitter that failed may have queued the job all the same, as after a time-out of its own.
  [[nodiscard]] virtual bool may_have_gone_through(const ProgramResult& /*result*/) const { return false; }

  /// Throws ValueError for an id that the scheduler's programs would take for something else than one job.
  [[nodiscard]] virtual JobAddress address(std::string_view id) const { return {.job = std::string(id)}; }

  /// Reads from a submission what is worth keeping in the journal.
  [[nodiscard]] virtual JobPlan plan(const Submission& /*submission*/) const { return {}; }

  [[nodiscard]] virtual ClientTraits traits() const { return {}; }
};

}  // namespace jobmeta::inline v0_2
