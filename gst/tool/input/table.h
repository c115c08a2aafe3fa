// SPDX-License-Identifier: LGPL-2.1-or-later
// A table of text as spreadsheets save it: tabs, commas or semicolons between cells, which may be
// quoted.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ldoscene {

class Table {
 public:
  using Row = std::vector<std::string>;

  // The header is the first row with a cell named `key_column`. Throws Error.
  Table(std::string_view text, std::string_view key_column);

  const Row& header() const { return header_; }
  // Each is as long as the header, and its cells have no spaces around them. None is blank.
  const std::vector<Row>& rows() const { return rows_; }

  // Letter case does not matter. Throws Error if two columns have the name.
  std::optional<size_t> column(std::string_view name) const;

 private:
  Row header_;
  std::vector<Row> rows_;
};

}  // namespace ldoscene
