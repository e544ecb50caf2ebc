#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "jobmeta/core/message.hpp"
#include "jobmeta/script/dialects/detail/directive_words.hpp"

// Options as getopt and its like read them, for directives and launch lines alike.
namespace jobmeta::inline v0_2::detail {

/// The options of a program. Each entry is an option's name, then `=` for each value or `?` for one that it
/// may have, and then its other spellings: `--time= -t`.
struct OptionSet {
  std::span<const std::string_view> entries{};
  bool has_words = false;  // Whether `-abc` is one option. If not, it is -a, -b and -c,
  bool is_getopt = true;   // Whether a long one may be cut short, and `-n=2` is the value `=2`.
};

struct KnownOption {
  std::string_view flag{};
  std::size_t values = 0;
  bool may_have_value = false;
  std::vector<std::string_view> spellings{};

  explicit KnownOption(std::string_view entry) : spellings(split(entry, " =?")) {
    flag = spellings.front();
    values = static_cast<std::size_t>(std::ranges::count(entry, '='));
    may_have_value = contains(entry, '?');
  }
};

inline std::optional<KnownOption> find_option(const OptionSet& set, std::string_view spelling) {
  for (const std::string_view entry : set.entries) {
    if (!contains(entry, spelling)) continue;
    KnownOption option(entry);
    if (std::ranges::count(option.spellings, spelling) > 0) return option;
  }
  return std::nullopt;
}

/// One option as it was given.
struct GivenOption {
  std::string flag{};  // Its usual spelling, if it is known.
  std::string value{};
  std::string written{};
  bool is_known = false;
  std::string fault{};  // Why the program would refuse it.
};

/// Reads the options that open a list of words.
class OptionParser {
 public:
  OptionParser(const OptionSet& set, std::span<const DirectiveWord> words) : set_(set), words_(words) {}

  bool has_option() const {
    return !cluster_.empty() || (!words_.empty() && words_[0].text.size() > 1 && words_[0].text[0] == '-');
  }

  /// The words that have not been read.
  std::span<const DirectiveWord> rest() const { return words_; }

  DirectiveWord take_word() {
    DirectiveWord word = words_.front();
    words_ = words_.subspan(1);
    return word;
  }

  GivenOption take_option() {
    const std::string cluster = std::exchange(cluster_, "");
    const DirectiveWord word = cluster.empty() ? take_word() : DirectiveWord{cluster, cluster};
    const std::string_view text = word.text;
    const std::string_view name = text.substr(0, text.find('='));
    GivenOption given{.flag = std::string(name), .written = std::string(word.written)};
    if (text.starts_with("--") || (set_.has_words && find_option(set_, name))) {
      read_long(text, given);
    } else {
      read_short(text, given);
    }
    return given;
  }

 private:
  void read_long(std::string_view text, GivenOption& given) {
    std::optional<KnownOption> known = find_option(set_, given.flag);
    if (!known && !set_.has_words && set_.is_getopt) known = by_abbreviation(given);
    const std::size_t equals = text.find('=');
    if (equals != npos) given.value = text.substr(equals + 1);
    if (!known) return;
    given.flag = known->flag;
    given.is_known = true;
    if (equals == npos) {
      take_values(known->values, given);
    } else if (known->values == 0 && !known->may_have_value) {
      given.fault = "takes no value";
    } else if (!text.starts_with("--")) {
      given.fault = "takes no = before its value";
    }
  }

  std::optional<KnownOption> by_abbreviation(GivenOption& given) const {
    std::vector<std::string_view> entries;
    for (const std::string_view entry : set_.entries) {
      if (given.flag.size() > 2 && entry.starts_with(given.flag)) entries.push_back(entry);
    }
    if (entries.size() == 1) return KnownOption(entries[0]);
    if (entries.size() > 1) {
      given.fault = cat({"could be ", KnownOption(entries[0]).flag, " or ", KnownOption(entries[1]).flag});
    }
    return std::nullopt;
  }

  void read_short(std::string_view text, GivenOption& given) {
    const std::optional<KnownOption> known = find_option(set_, text.substr(0, 2));
    const std::string_view joined = text.substr(2);
    if (!known || (set_.has_words && (known->values == 0 || is_letter(joined.front())))) return;
    if (given.flag.size() > 3 && find_option(set_, "-" + given.flag)) given.fault = "needs two dashes";
    given.flag = known->flag;
    given.is_known = true;
    if (joined.empty()) {
      take_values(known->values, given);
    } else if (known->values == 0 && !known->may_have_value) {
      cluster_ = cat({"-", joined});
      given.written = text.substr(0, 2);
    } else {
      const bool has_equals = joined.starts_with('=');
      given.value = joined.substr(has_equals ? 1 : 0);
      if (has_equals && set_.is_getopt) given.fault = "takes no = before its value";
    }
  }

  void take_values(std::size_t count, GivenOption& given) {
    for (; count > 0 && !words_.empty(); --count) {
      const DirectiveWord word = take_word();
      append_item(given.value, " ", word.text);
      append(given.written, {" ", word.written});
    }
    if (count > 0) given.fault = "lacks its value";
  }

  const OptionSet& set_;
  std::span<const DirectiveWord> words_;
  std::string cluster_;  // The rest of `-abc`.
};

/// Whether `word` differs from `known` by no more than a slip of the hand.
inline bool is_near_miss(std::string_view word, std::string_view known) {
  constexpr std::size_t shortest = 5;
  constexpr std::size_t longest_with_one_slip = 11;
  const std::size_t slips = known.size() > longest_with_one_slip ? 2 : 1;
  if (word == known || word.size() > known.size() + slips) return false;
  const bool is_scrambled = known.size() + 1 == shortest && std::ranges::is_permutation(word, known);
  return is_scrambled || (known.size() >= shortest && edit_distance(word, known) <= slips);
}

}  // namespace jobmeta::inline v0_2::detail
