#pragma once

#include <stdexcept>

namespace jobmeta::inline v0_2 {

/// The base of every exception that jobmeta throws.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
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

/// A scheduler's program, or ssh, failed or ran out of time. The message carries its own words.
class SchedulerError : public Error {
 public:
  using Error::Error;
};

}  // namespace jobmeta::inline v0_2
