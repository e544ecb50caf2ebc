#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/jobs/client.hpp"
#include "jobmeta/script/dialects/detail/directive_words.hpp"

// The options of a submission, for a client's plan().
namespace jobmeta::inline v0_2::detail {

/// The words of the directives before the script's first command, then the submitter's options.
inline std::vector<std::string> submitted_words(const Submission& submission, std::string_view pragma) {
  std::vector<std::string> words;
  for (std::string_view line : split(submission.script, "\n")) {
    if (skip(line, pragma)) {
      for (const DirectiveWord& word : directive_words(line).words) words.push_back(word.text);
    } else if (!trim(line).empty() && !trim(line).starts_with('#')) {
      break;
    }
  }
  extend(words, submission.submitter);
  return words;
}

/// Every value of an option, in order: `--long=V`, `--long V`, `-sV` and `-s V`.
inline std::vector<std::string> option_values(const std::vector<std::string>& words,
                                              std::initializer_list<std::string_view> spellings) {
  std::vector<std::string> values;
  for (auto word = words.begin(); word != words.end(); ++word) {
    for (const std::string_view spelling : spellings) {
      std::string_view rest = *word;
      if (!skip(rest, spelling)) continue;
      if (rest.empty()) {
        if (word + 1 != words.end()) values.push_back(word[1]);
      } else if (spelling.size() == 2 || skip(rest, "=")) {
        values.emplace_back(rest);
      }
    }
  }
  return values;
}

/// The value that counts, under any of the option's spellings, or nothing.
template <class... Text>
std::string last_value(const std::vector<std::string>& words, const Text&... spellings) {
  const std::vector<std::string> values = option_values(words, {spellings...});
  return values.empty() ? std::string() : values.back();
}

}  // namespace jobmeta::inline v0_2::detail
