#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "jobmeta/core/arguments.hpp"
#include "jobmeta/core/concepts.hpp"
#include "jobmeta/core/detail/file.hpp"
#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/core/error.hpp"
#include "jobmeta/core/limits.hpp"
#include "jobmeta/group/hosts/detail/hostlist_data.hpp"
#include "jobmeta/group/hosts/detail/hostlist_parser.hpp"
#include "jobmeta/group/hosts/detail/hostlist_search.hpp"
#include "jobmeta/group/hosts/detail/hostlist_writer.hpp"
#include "jobmeta/group/hosts/detail/last_at_most.hpp"

namespace jobmeta::inline v0_2 {

/// Host names in Slurm's range syntax, such as `nid[0001-4096],login1`. Keeps order, repeats and padding,
/// and stores ranges, not names. Immutable and cheap to copy.
class Hostlist {
  using Data = detail::HostlistData;

 public:
  /// An input iterator, which keeps the list alive. The name that it gives lasts until it moves on.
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
      if (index_ < run_end_) {
        next_in_run();
      } else {
        seek();
      }
      return *this;
    }
    Iterator operator++(int) {
      Iterator old = *this;
      ++*this;
      return old;
    }

   private:
    friend class Hostlist;
    Iterator(std::shared_ptr<const Data> data, std::size_t index) : data_(std::move(data)), index_(index) {
      seek();
    }

    // Makes the name at index_, and notes the run that its last number is from.
    void seek() {
      name_.clear();
      if (!data_ || index_ >= data_->size) return;
      const Data::Pattern& pattern = detail::last_at_most(data_->patterns, &Data::Pattern::before, index_);
      for (const Data::Bracket& bracket : data_->brackets_of(pattern)) {
        const std::size_t position =
            (index_ - pattern.before) / data_->stride(pattern, bracket) % bracket.count;
        const Data::Run& run = detail::last_at_most(data_->runs_of(bracket), &Data::Run::before, position);
        name_ += data_->text(bracket.prefix);
        stem_size_ = name_.size();
        number_ = run.first + (position - run.before);
        width_ = run.width;
        run_end_ = index_ + (run.before + run.count - position);
        detail::append_padded(name_, number_, width_);
      }
      suffix_ = data_->text(pattern.suffix);
      name_ += suffix_;
    }

    // Inside a run, only the last number changes.
    void next_in_run() {
      name_.erase(stem_size_);
      detail::append_padded(name_, ++number_, width_);
      name_ += suffix_;
    }

    std::shared_ptr<const Data> data_;
    std::size_t index_ = 0;
    std::string name_;
    std::size_t stem_size_ = 0;
    std::uint64_t number_ = 0;
    std::size_t width_ = 0;
    std::string_view suffix_;
    std::size_t run_end_ = 0;
  };

  Hostlist() = default;

  /// Parses a list whose items are separated by commas or white space. Throws InputError with the position.
  explicit Hostlist(TextView list) {
    detail::HostlistParser parser;
    parser.add_list(list);
    data_ = std::make_shared<const Data>(parser.finish());
  }

  /// From a range of single names. Throws InputError for one that is not a host name or address.
  template <class Names>
  [[nodiscard]] static Hostlist of(const Names& names) {
    detail::HostlistParser parser;
    if constexpr (requires { names.size(); }) parser.reserve(names.size());
    for (const auto& name : names) parser.add_name(TextView(name));
    Hostlist list;
    list.data_ = std::make_shared<const Data>(parser.finish());
    return list;
  }

  /// From the rest of a std::istream, which `origin` names in messages. Throws InputError.
  template <InputStream Stream>
  [[nodiscard]] static Hostlist read(Stream&& stream, const std::string& origin = "stream") {
    const std::string text = detail::read_stream(stream, origin, limits::group_file_bytes);
    return detail::within_memory(origin, [&] { return Hostlist(detail::plain_text(text, origin)); });
  }

  [[nodiscard]] std::size_t size() const { return data_ ? data_->size : 0; }
  [[nodiscard]] bool empty() const { return size() == 0; }
  [[nodiscard]] Iterator begin() const { return {data_, 0}; }
  [[nodiscard]] Iterator end() const { return {nullptr, size()}; }

  /// The name at `index`, in logarithmic time. Throws ValueError past the end.
  [[nodiscard]] std::string operator[](std::size_t index) const {
    if (index >= size()) throw ValueError(detail::cat({"no host ", index, " in a list of ", size()}));
    return Iterator(data_, index).name_;
  }

  /// The first index of exactly this name. Time grows with the number of ranges, not of names.
  [[nodiscard]] std::optional<std::size_t> find(TextView name) const {
    return data_ ? detail::HostlistSearch(*data_).find(name) : std::nullopt;
  }

  /// The compressed form, which parses back to the same names.
  [[nodiscard]] std::string text() const {
    return data_ ? detail::HostlistWriter::write(*data_) : std::string();
  }

  /// Whether both give the same names in the same order.
  bool operator==(const Hostlist& other) const {
    return size() == other.size() && std::equal(begin(), end(), other.begin());
  }

 private:
  std::shared_ptr<const Data> data_;
};

}  // namespace jobmeta::inline v0_2
