#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "jobmeta/core/arguments.hpp"
#include "jobmeta/core/concepts.hpp"
#include "jobmeta/core/detail/document_data.hpp"
#include "jobmeta/core/detail/name_index.hpp"
#include "jobmeta/core/detail/repeated_key.hpp"
#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/core/document.hpp"
#include "jobmeta/core/error.hpp"
#include "jobmeta/core/limits.hpp"

namespace jobmeta::inline v0_2 {

/// Builds a Document value by value. Duplicate keys, aliases, merge keys and the limits on them are handled
/// here for every front end; each refusal is an InputError. Calls in an impossible order are a ValueError.
class DocumentBuilder {
 public:
  using Kind = Document::Kind;

  /// `origin` names the document in messages. `source_size` saves reallocations.
  explicit DocumentBuilder(std::string origin = "document", std::size_t source_size = 0) {
    constexpr std::size_t fewest_usual_bytes_of_a_value = 16;
    data_.origin = std::move(origin);
    data_.entries.reserve(source_size / fewest_usual_bytes_of_a_value);
    expected_copies_ = source_size;
  }

  /// Takes over the text being parsed, before any value is added. Keys and scalars that are views of the
  /// result are then not copied, which halves the memory for a large file.
  [[nodiscard]] std::string_view keep_source(std::string source) {
    if (position() > 0) fail_misuse("keep_source() must come before the first value");
    data_.source = std::move(source);
    expected_copies_ = 0;
    return data_.source;
  }

  /// Sets the line of the values that follow.
  void at_line(std::size_t line) { line_ = static_cast<std::uint32_t>(line); }

  /// Names the next value of the open map.
  DocumentBuilder& key(TextView name) {
    if (name.size() > limits::key_bytes) fail_limit("a key is longer than", limits::key_bytes, "bytes");
    key_offset_ = store(name);
    key_size_ = static_cast<std::uint16_t>(name.size());
    return *this;
  }

  void null() { add(Kind::null, {}); }
  void text(TextView text) { add(Kind::text, text); }
  void literal(TextView text) { add(Kind::literal, text); }
  void literal(Integer auto number) { add(Kind::literal, detail::Piece(number).view()); }
  void begin_list() { begin(Kind::list); }
  void begin_map() { begin(Kind::map); }

  /// Closes the innermost list or map.
  void end() {
    if (open_.empty()) fail_misuse("end() found no open list or map");
    seal(open_.back());
    if (in_map()) {
      refuse_duplicate_keys();
      if (has_merges_) apply_merges();
    }
    open_.pop_back();
  }

  /// Adds a copy of a value of another Document.
  void copy(Document::Node value) {
    if (!value.entry().is_container())
      return add(value.kind(), value.is_null() ? "" : value.text(), value.entry().spelling);
    begin(value.kind());
    for (const Node child : value) key(child.key()).copy(child);
    seal(open_.back());
    open_.pop_back();
  }

  /// The document, which is null if nothing was added. The builder then starts afresh.
  [[nodiscard]] Document finish() {
    if (!open_.empty()) fail_misuse("finish() found a list or map that is still open");
    if (position() == 0) null();
    Document document(std::move(data_));
    *this = DocumentBuilder(document.origin());
    return document;
  }

  /// Throws an InputError for the current line.
  [[noreturn]] void fail(std::string_view problem) const {
    ErrorSubject place{.file = data_.origin};
    if (line_ != 0) place.line = line_;
    throw detail::error_in_file(std::move(place), problem);
  }

  // The rest is what a YAML front end needs. Document::Node explains the first three.

  void blank() { add(Kind::null, {}, Spelling::blank); }
  void commented_out() { add(Kind::null, {}, Spelling::commented_out); }
  void unquoted(TextView text) { add(Kind::text, text, Spelling::unquoted); }

  /// Makes the next value, a map or a list of maps, supply the keys that the open map lacks.
  void merge_key() {
    key("<<");
    next_is_merged_ = has_merges_ = true;
  }

  [[nodiscard]] bool in_map() const { return !open_.empty() && node(open_.back()).kind() == Kind::map; }

  /// The position that the next value will get, for alias() and text_at().
  [[nodiscard]] std::size_t position() const { return data_.entries.size(); }

  /// Adds a copy of the value at `earlier`.
  void alias(std::size_t earlier) {
    const Node value = finished_node(earlier);
    charge_for_copy(value);
    copy(value);
  }

  /// The text of the scalar at `earlier`.
  [[nodiscard]] std::string text_at(std::size_t earlier) const {
    return std::string(finished_node(earlier).text());
  }

 private:
  using Node = Document::Node;
  using Spelling = detail::Spelling;

  Node node(std::size_t index) const { return {data_, index}; }

  Node finished_node(std::size_t index) const {
    if (index >= position()) fail_misuse(detail::cat({"no value has position ", index}));
    if (std::find(open_.begin(), open_.end(), index) != open_.end()) {
      fail("an alias refers to a value that contains it");
    }
    return node(index);
  }

  [[noreturn]] static void fail_misuse(std::string_view problem) {
    throw ValueError(detail::cat({"DocumentBuilder: ", problem}));
  }

  [[noreturn]] void fail_limit(std::string_view problem, std::size_t limit, std::string_view unit) const {
    fail(detail::cat({problem, " the limit of ", limit, " ", unit}));
  }

  // Returns the offset at which `text` can be found from now on.
  std::uint32_t store(std::string_view text) {
    const char* source = data_.source.data();
    const std::less<> is_before;
    const bool is_in_source =
        !is_before(text.data(), source) && is_before(text.data(), source + data_.source.size());
    if (is_in_source) return static_cast<std::uint32_t>(text.data() - source);
    return text.empty() ? 0 : store_copy(text);
  }

  std::uint32_t store_copy(std::string_view text) {
    const std::size_t offset = data_.source.size() + data_.copies.size();
    if (offset + text.size() > UINT32_MAX) fail_limit("the text is longer than", UINT32_MAX, "bytes");
    if (data_.copies.empty()) data_.copies.reserve(expected_copies_);
    data_.copies += text;
    return static_cast<std::uint32_t>(offset);
  }

  void add(Kind kind, std::string_view text, Spelling spelling = Spelling::ordinary) {
    if (open_.empty() && position() > 0) fail_misuse("a document has only one root");
    if (line_ != 0) record_line();
    const std::uint32_t text_offset = store(text);
    detail::DocumentEntry& entry = data_.entries.emplace_back();
    entry.key_offset = key_offset_;
    entry.text_offset = text_offset;
    entry.extent = static_cast<std::uint32_t>(text.size());
    entry.key_size = std::exchange(key_size_, 0);
    entry.kind = kind;
    entry.spelling = std::exchange(next_is_merged_, false) ? Spelling::merged : spelling;
  }

  void record_line() {
    data_.lines.resize(position());
    data_.lines.push_back(line_);
  }

  void begin(Kind kind) {
    if (open_.size() == limits::nesting_depth) fail_limit("nested deeper than", open_.size(), "levels");
    add(kind, {});
    open_.push_back(position() - 1);
  }

  // Makes the list or map at `index` hold all that has been added since it began.
  void seal(std::size_t index) {
    data_.entries[index].extent = static_cast<std::uint32_t>(position() - index - 1);
  }

  void refuse_duplicate_keys() {
    const std::optional<Node> repeated = detail::repeated_key(node(open_.back()));
    if (!repeated) return;
    for (const std::size_t index : open_) seal(index);  // The path in the message runs through them.
    repeated->fail("duplicate key");
  }

  void apply_merges() {
    std::vector<Node> sources;
    for (std::size_t index = open_.back() + 1; index < position(); index = data_.past(index)) {
      const Node value = node(index);
      if (value.entry().spelling != Spelling::merged) continue;
      if (value.kind() == Kind::list) {
        sources.insert(sources.end(), value.begin(), value.end());
      } else {
        sources.push_back(value);
      }
    }
    for (const Node source : sources) {
      if (source.kind() != Kind::map) fail("the merge key << takes a map or a list of maps");
    }
    if (!sources.empty()) inherit(sources);
  }

  // Copies into the open map the first entry in `sources` of each key that it lacks.
  void inherit(const std::vector<Node>& sources) {
    detail::NameIndex present;
    for (const Node child : node(open_.back())) present.add(child.key());
    std::vector<Node> missing;  // They are copied last, because a copy may move the text of the keys.
    for (const Node source : sources) {
      for (const Node child : source) {
        if (present.add(child.key())) missing.push_back(child);
      }
    }
    for (const Node child : missing) {
      charge_for_copy(child);
      key(child.key()).copy(child);
    }
    seal(open_.back());
  }

  // A few aliases of aliases could fill any memory, so what they add is limited.
  void charge_for_copy(Node value) {
    for (std::size_t index = value.index_; index < value.past(); ++index) {
      const detail::DocumentEntry& entry = data_.entries[index];
      aliased_bytes_ += sizeof(entry) + entry.key_size + (entry.is_container() ? 0 : entry.extent);
    }
    if (aliased_bytes_ > limits::alias_bytes) {
      fail_limit("aliases expand past", limits::alias_bytes / limits::mebibyte, "MiB");
    }
  }

  detail::DocumentData data_;
  std::vector<std::size_t> open_;
  std::size_t expected_copies_ = 0;
  std::size_t aliased_bytes_ = 0;
  std::uint32_t line_ = 0;
  std::uint32_t key_offset_ = 0;  // These three describe the next value.
  std::uint16_t key_size_ = 0;
  bool next_is_merged_ = false;
  bool has_merges_ = false;
};

}  // namespace jobmeta::inline v0_2
