#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/group/hosts/detail/hostlist_data.hpp"
#include "jobmeta/group/hosts/detail/hostlist_writer.hpp"

namespace jobmeta::inline v0_2 {

/// Host names in Slurm's range syntax, such as `nid[0001-4096],login1`. Keeps order, repeats and padding,
/// and stores ranges, not names. Immutable and cheap to copy.
class Hostlist {
  using Data = detail::HostlistData;

 public:
  /// An input iterator. The name it gives lasts until it moves on.
  class Iterator {
   public:
    using iterator_category = std::input_iterator_tag;
    using value_type = std::string;
    using difference_type = std::ptrdiff_t;
    using pointer = const std::string*;
    using reference = const std::string&;

    Iterator() = default;
    const std::string& operator*() const { return name_; }
    const std::string* operator->() const { return &name_; }
    bool operator==(const Iterator& other) const { return index_ == other.index_; }

    Iterator& operator++() {
      ++index_;
      if (left_in_run_ == 0 || !count_up()) seek();
      return *this;
    }
    Iterator operator++(int) {
      Iterator old = *this;
      ++*this;
      return old;
    }

   private:
    friend class Hostlist;
    Iterator(const Data* data, std::size_t index) : data_(data), index_(index) { seek(); }

    // Adds one to the last number in place; false if it would need another digit.
    bool count_up() {
      --left_in_run_;
      for (std::size_t i = number_end_; i-- > number_start_; name_[i] = '0') {
        if (name_[i] != '9') {
          ++name_[i];
          return true;
        }
      }
      return false;
    }

    // As in Slurm, the last bracket varies fastest, then the others from left to right.
    void seek() {
      name_.clear();
      left_in_run_ = 0;
      if (data_ == nullptr || index_ >= data_->size) return;
      const Data::Pattern& pattern = data_->patterns[detail::last_at_most(
          data_->patterns, 0, data_->patterns.size(), &Data::Pattern::before, index_)];
      const std::size_t position = index_ - pattern.before;
      std::size_t rest = position / fastest_count(*data_, pattern);
      for (std::size_t i = pattern.first_bracket; i < pattern.end_bracket; ++i) {
        const Data::Bracket& bracket = data_->brackets[i];
        const std::size_t digit = (i + 1 == pattern.end_bracket ? position : rest) % bracket.count;
        rest /= bracket.count;
        const Data::Run& run = data_->runs[detail::last_at_most(data_->runs, bracket.first_run,
                                                                bracket.end_run, &Data::Run::before, digit)];
        name_ += data_->text(bracket.prefix);
        number_start_ = name_.size();
        detail::append_padded(name_, run.first + (digit - run.before), run.width);
        number_end_ = name_.size();
        left_in_run_ = run.before + run.count - digit - 1;
      }
      name_ += data_->text(pattern.suffix);
    }

    const Data* data_ = nullptr;
    std::size_t index_ = 0;
    std::string name_;
    std::size_t number_start_ = 0;
    std::size_t number_end_ = 0;
    std::size_t left_in_run_ = 0;
  };

  Hostlist() = default;

  /// Parses a list whose items are separated by commas or white space. Throws InputError with the position.
  explicit Hostlist(std::string_view list) {
    auto data = std::make_shared<Data>();
    data->add_list(list);
    data_ = std::move(data);
  }

  /// From a range of single names. Throws InputError for one that is not a host name or address.
  template <class Names>
  static Hostlist of(const Names& names) {
    auto data = std::make_shared<Data>();
    if constexpr (requires { names.size(); }) data->patterns.reserve(names.size());
    for (const auto& name : names) data->add_name(name);
    Hostlist list;
    list.data_ = std::move(data);
    return list;
  }

  std::size_t size() const { return data_ ? data_->size : 0; }
  bool empty() const { return size() == 0; }
  Iterator begin() const { return {data_.get(), 0}; }
  Iterator end() const { return {nullptr, size()}; }

  /// The name at `index`, in logarithmic time. Throws ValueError past the end.
  std::string operator[](std::size_t index) const {
    if (index >= size()) throw ValueError(detail::cat({"no host ", index, " in a list of ", size()}));
    return Iterator(data_.get(), index).name_;
  }

  /// The first index of exactly this name. Time grows with the number of ranges, not of names.
  std::optional<std::size_t> find(std::string_view name) const {
    if (!data_ || name.size() > limits::host_name_bytes) return std::nullopt;
    for (const Data::Pattern& pattern : data_->patterns) {
      if (const auto position = find_in(pattern, name)) return pattern.before + *position;
    }
    return std::nullopt;
  }

  /// The compressed form, which parses back to the same names.
  std::string text() const { return data_ ? detail::HostlistWriter::write(*data_) : std::string(); }

  /// Whether both give the same names in the same order.
  bool operator==(const Hostlist& other) const {
    if (size() != other.size()) return false;
    Iterator theirs = other.begin();
    for (const std::string& name : *this) {
      if (name != *theirs) return false;
      ++theirs;
    }
    return true;
  }

 private:
  static std::size_t fastest_count(const Data& data, const Data::Pattern& pattern) {
    return pattern.first_bracket == pattern.end_bracket ? 1 : data.brackets[pattern.end_bracket - 1].count;
  }

  // Adjacent brackets can split a name's digits in several ways, so this keeps, for each length of the name
  // that the brackets so far can spell, the least position that does.
  std::optional<std::size_t> find_in(const Data::Pattern& pattern, std::string_view name) const {
    if (!name.ends_with(data_->text(pattern.suffix))) return std::nullopt;
    name.remove_suffix(pattern.suffix.size);
    if (pattern.first_bracket == pattern.end_bracket) {
      return name.empty() ? std::optional<std::size_t>(0) : std::nullopt;
    }
    std::vector<std::size_t> least(name.size() + 1, detail::npos);
    least[0] = 0;
    std::size_t stride = fastest_count(*data_, pattern);
    for (std::size_t i = pattern.first_bracket; i < pattern.end_bracket; ++i) {
      const Data::Bracket& bracket = data_->brackets[i];
      least = extend(least, name, bracket, i + 1 == pattern.end_bracket ? 1 : stride);
      stride *= bracket.count;
    }
    return least.back() == detail::npos ? std::nullopt : std::optional<std::size_t>(least.back());
  }

  std::vector<std::size_t> extend(const std::vector<std::size_t>& least, std::string_view name,
                                  const Data::Bracket& bracket, std::size_t stride) const {
    std::vector<std::size_t> next(least.size(), detail::npos);
    for (std::size_t start = 0; start < name.size(); ++start) {
      if (least[start] == detail::npos || !name.substr(start).starts_with(data_->text(bracket.prefix))) {
        continue;
      }
      const std::size_t first_digit = start + bracket.prefix.size;
      for (std::size_t end = first_digit + 1; end <= name.size() && detail::is_digit(name[end - 1]); ++end) {
        const auto digit = position_in(bracket, name.substr(first_digit, end - first_digit));
        if (digit && least[start] + *digit * stride < next[end]) next[end] = least[start] + *digit * stride;
      }
    }
    return next;
  }

  std::optional<std::size_t> position_in(const Data::Bracket& bracket, std::string_view digits) const {
    const auto number = detail::parse_integer<std::uint64_t>(digits);
    for (std::size_t i = bracket.first_run; number && i < bracket.end_run; ++i) {
      const Data::Run& run = data_->runs[i];
      const bool padded_alike = digits.size() == run.width || (digits.size() > run.width && digits[0] != '0');
      if (padded_alike && *number - run.first < run.count) return run.before + (*number - run.first);
    }
    return std::nullopt;
  }

  std::shared_ptr<const Data> data_;
};

}  // namespace jobmeta::inline v0_2
