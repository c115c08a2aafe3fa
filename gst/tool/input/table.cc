// SPDX-License-Identifier: LGPL-2.1-or-later
#include "tool/input/table.h"

#include <glib.h>

#include <algorithm>

#include "ldoscene/frame.h"
#include "model/text.h"
#include "tool/text.h"

namespace ldoscene {
namespace {

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
constexpr std::string_view kSeparators = "\t,;";
constexpr int kMaxTitleRows = 20;
constexpr size_t kMaxColumns = 256;

// Reads rows as RFC 4180 has them, with any separator and any line ends.
class RowReader {
 public:
  RowReader(std::string_view text, char separator)
      : rest_(text), cell_ends_{separator, '\n', '\r'} {}

  bool at_end() const { return rest_.empty(); }
  int rows_read() const { return rows_read_; }

  // Blank cells at the end are left off.
  Table::Row next_row() {
    ++rows_read_;
    Table::Row row;
    do {
      row.push_back(next_cell());
    } while (skip(cell_ends_[0]));
    skip('\r');
    skip('\n');
    while (!row.empty() && row.back().empty()) {
      row.pop_back();
    }
    return row;
  }

 private:
  bool skip(char character) {
    const bool found = rest_.starts_with(character);
    rest_.remove_prefix(found ? 1 : 0);
    return found;
  }

  std::string_view take_until(std::string_view ends) {
    const std::string_view taken = rest_.substr(0, rest_.find_first_of(ends));
    rest_.remove_prefix(taken.size());
    return taken;
  }

  void skip_spaces() {
    while (skip(' ')) {
    }
  }

  // None unless quotes enclose the whole cell.
  std::optional<std::string> take_quoted() {
    std::string cell;
    for (bool opened = skip('"'); opened; opened = skip('"')) {
      cell += take_until("\"");
      if (!skip('"')) {
        return std::nullopt;
      }
      if (!rest_.starts_with('"')) {
        skip_spaces();
        return take_until(cell_ends_).empty() ? std::optional(cell) : std::nullopt;
      }
      cell += '"';
    }
    return std::nullopt;
  }

  std::string next_cell() {
    skip_spaces();
    const std::string_view start = rest_;
    if (const auto quoted = take_quoted()) {
      return trimmed(*quoted);
    }
    rest_ = start;
    return trimmed(take_until(cell_ends_));
  }

  std::string_view rest_;
  std::string cell_ends_;  // the separator first
  int rows_read_ = 0;
};

// A reader that has just passed the header.
RowReader find_header(std::string_view text, std::string_view key_column, Table::Row& header) {
  const auto is_key = [&](const std::string& cell) { return folded(cell) == key_column; };
  for (const char separator : kSeparators) {
    RowReader reader(text, separator);
    while (reader.rows_read() < kMaxTitleRows) {
      header = reader.next_row();
      if (header.size() <= kMaxColumns && std::any_of(header.begin(), header.end(), is_key)) {
        return reader;
      }
    }
  }
  throw Error("no header row has a column named " + in_quotes(key_column));
}

}  // namespace

Table::Table(std::string_view text, std::string_view key_column) {
  if (!g_utf8_validate_len(text.data(), text.size(), nullptr)) {
    throw Error("it is not UTF-8 text; save the table as \"CSV UTF-8\"");
  }
  text.remove_prefix(text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);

  for (RowReader reader = find_header(text, key_column, header_); !reader.at_end();) {
    Row row = reader.next_row();
    if (row.size() > header_.size()) {
      throw Error("row " + std::to_string(reader.rows_read()) +
                  " has more cells than the header; put quotes around a cell that holds the "
                  "separator");
    }
    if (!row.empty() && row != header_) {
      row.resize(header_.size());
      rows_.push_back(std::move(row));
    }
  }
}

std::optional<size_t> Table::column(std::string_view name) const {
  std::optional<size_t> found;
  for (size_t i = 0; i < header_.size(); ++i) {
    if (folded(header_[i]) == folded(name) && std::exchange(found, i)) {
      throw Error("two columns are named " + in_quotes(name));
    }
  }
  return found;
}

}  // namespace ldoscene
