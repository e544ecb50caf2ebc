#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/core/message.hpp"

namespace jobmeta::inline v0_2 {

/// What an error is about. Each part is empty where it does not apply or is not known.
struct ErrorSubject {
  std::optional<std::string> file{};
  std::optional<std::size_t> line{};
  std::optional<std::string> resource{};
};

/// The base of every exception that jobmeta throws. what() is complete; the other members give its facts to
/// programs.
class Error : public std::runtime_error {
 public:
  explicit Error(const std::string& message, ErrorSubject subject = {})
      : std::runtime_error(message), subject_(std::make_shared<const ErrorSubject>(std::move(subject))) {}

  // Without move operations, no error is ever left without its subject.
  Error(const Error&) = default;
  Error& operator=(const Error&) = default;

  /// The file with the fault, or the name that the caller gave to a text.
  [[nodiscard]] std::optional<std::string> file() const { return subject_->file; }

  /// The line of that file, counted from 1.
  [[nodiscard]] std::optional<std::size_t> line() const { return subject_->line; }

  /// The resource whose value or definition is at fault.
  [[nodiscard]] std::optional<std::string> resource() const { return subject_->resource; }

 private:
  std::shared_ptr<const ErrorSubject> subject_;  // Shared, so that copying an exception cannot throw.
};

/// A file, a text or the environment cannot be read, is malformed or contradicts itself.
class InputError : public Error {
 public:
  using Error::Error;
};

/// An argument or a resource's value is missing or not allowed.
class ValueError : public Error {
 public:
  using Error::Error;
};

/// The question has no right answer from what is known. The message says how to supply one.
class NoAnswerError : public Error {
 public:
  using Error::Error;
};

/// A scheduler's program, ssh or a launcher failed or ran out of time. The message carries its own words.
class SchedulerError : public Error {
 public:
  /// What became of the job, if the error came from a submission.
  enum class Submission { none, may_have_gone_through };

  explicit SchedulerError(const std::string& message, Submission submission = Submission::none)
      : Error(message), submission_(submission) {}

  /// Whether the job may be in the queue all the same, so that submitting again could run it twice.
  [[nodiscard]] bool may_have_gone_through() const {
    return submission_ == Submission::may_have_gone_through;
  }

 private:
  Submission submission_;
};

namespace detail {

/// An error whose message starts with the file and, if it is known, the line of `subject`.
template <class Kind = InputError>
Kind error_in_file(ErrorSubject subject, std::string_view problem) {
  std::string message = subject.file.value_or("");
  if (subject.line) append(message, {":", *subject.line});
  append(message, {": ", problem});
  return Kind(message, std::move(subject));
}

/// An error whose message starts with the name of the resource.
inline ValueError resource_error(std::string_view name, std::string_view problem) {
  return ValueError(cat({name, ": ", problem}), {.resource = std::string(name)});
}

}  // namespace detail
}  // namespace jobmeta::inline v0_2
