// SPDX-License-Identifier: LGPL-2.1-or-later
#include "jpeg/code_tables.h"

namespace ldoscene::jpeg {
namespace {

constexpr int kLongestCode = 16;
constexpr int kLongPrefixBits = kLongestCode - kIndexBits;
constexpr int kLongestDcCode = kIndexBits - 1;  // the index also holds the sign

struct Code {
  int value = 0;
  int length = 0;
  int magnitude_bits = 0;
  int advance = 0;  // in zigzag order, or kBlockEnded
};

// In order of length.
struct CodeList {
  std::array<Code, 256> storage{};
  size_t count = 0;

  std::span<Code> codes() { return {storage.data(), count}; }
};

Code dc_meaning(int symbol) { return {.magnitude_bits = symbol, .advance = 1}; }

Code ac_meaning(int symbol) {
  const int zeros = symbol >> 4;
  const int magnitude_bits = symbol & 15;
  const bool ends_block = magnitude_bits == 0 && zeros < 15;
  return {.magnitude_bits = magnitude_bits, .advance = ends_block ? kBlockEnded : zeros + 1};
}

// False if the lengths make no prefix code, or use the reserved one of all ones.
bool list_codes(const HuffmanTable& table, Code (*meaning)(int), CodeList& list) {
  int value = 0;
  for (int length = 1; length <= kLongestCode; ++length, value *= 2) {
    for (int i = 0; i < table.counts[length - 1]; ++i) {
      if (list.count == list.storage.size() || value + 1 >= 1 << length) {
        return false;
      }
      Code& code = list.storage[list.count] = meaning(table.symbols[list.count]);
      code.value = value++;
      code.length = length;
      ++list.count;
    }
  }
  return list.count > 0;
}

// The entries whose index starts with the code.
template <typename Entry>
std::span<Entry> entries_of(const Code& code, std::span<Entry> table) {
  const size_t count = table.size() >> code.length;
  return table.subspan(code.value * count, count);
}

template <typename Entry>
void fill(std::span<Entry> entries, Entry entry) {
  std::fill(entries.begin(), entries.end(), entry);
}

constexpr uint16_t entry_of(int low_byte, int advance) {
  return static_cast<uint16_t>(advance << 8 | low_byte);
}

// Extends the entries of `table`, which all pass over `bits` and `advance` so far, by each of
// `first`, and then by each of `later` while the advance is below `room`.
void extend_skips(std::span<uint16_t> table, int bits, int advance, std::span<const Code> first,
                  std::span<const Code> later, int room) {
  for (const Code& code : first) {
    const auto entries = entries_of(code, table);
    if (entries.empty()) {
      return;
    }
    const int new_bits = bits + code.length + code.magnitude_bits;
    const int new_advance = code.advance == kBlockEnded ? kBlockEnded : advance + code.advance;
    const size_t each = entries.size() >> code.magnitude_bits;
    if (each < 2 || new_advance >= room) {
      fill(entries, entry_of(new_bits, new_advance));
      continue;
    }
    // What follows is the same for every magnitude.
    fill(entries.first(each), entry_of(new_bits, new_advance));
    extend_skips(entries.first(each), new_bits, new_advance, later, later, room);
    for (size_t done = each; done < entries.size(); done *= 2) {
      std::copy_n(entries.data(), done, entries.data() + done);
    }
  }
}

// The AC codes, with those that are too long for an index split after their common prefix.
struct AcCodes {
  std::span<const Code> short_codes;
  std::span<const Code> long_rests;
  Code prefix{.length = kLongPrefixBits, .advance = kInLongCode};
};

std::optional<AcCodes> split_long_codes(std::span<Code> codes) {
  const auto first_long = std::find_if(codes.begin(), codes.end(),
                                       [](const Code& code) { return code.length > kIndexBits; });
  AcCodes split{{codes.begin(), first_long}, {first_long, codes.end()}};
  for (auto code = first_long; code != codes.end(); ++code) {
    code->length -= kLongPrefixBits;
    if (code != first_long && code->value >> code->length != split.prefix.value) {
      return std::nullopt;
    }
    split.prefix.value = code->value >> code->length;
    code->value &= (1 << code->length) - 1;
    code->advance += kInLongCode;
  }
  return split;
}

// A reader that starts at a guess meets bits that are no code, and must go on all the same.
constexpr uint16_t kNoCode = entry_of(kIndexBits, kBlockEnded);
constexpr uint16_t kNoLongCode = entry_of(kIndexBits, kBlockEnded + kInLongCode);

void fill_before_short_codes(std::span<uint16_t> table, const AcCodes& ac) {
  fill(table, kNoCode);
  fill(entries_of(ac.prefix, table), entry_of(ac.prefix.length, ac.prefix.advance));
}

void build_skips(std::span<const Code> dc, const AcCodes& ac, uint16_t* set) {
  const auto table = [set](SkipTable kind) {
    return std::span(set + kind * kTableSize, kTableSize);
  };
  fill(table(kFromDc), kNoCode);
  extend_skips(table(kFromDc), 0, 0, dc, ac.short_codes, kCoefficients);
  fill_before_short_codes(table(kSeveral), ac);
  extend_skips(table(kSeveral), 0, 0, ac.short_codes, ac.short_codes,
               kCoefficients - kLastForSeveral);
  fill_before_short_codes(table(kOneSymbol), ac);
  extend_skips(table(kOneSymbol), 0, 0, ac.short_codes, {}, 0);
  fill(table(kRestOfLong), kNoLongCode);
  extend_skips(table(kRestOfLong), 0, 0, ac.long_rests, {}, 0);
}

void build_values(std::span<const Code> dc, const AcCodes& ac, ValueTables& values) {
  values.dc.fill({});
  for (const Code& code : dc) {
    const auto entries = entries_of(code, std::span<DcEntry>(values.dc));
    const auto shift = static_cast<uint8_t>(64 - code.length - code.magnitude_bits);
    const int bias = -(code.value << code.magnitude_bits);
    // A magnitude that starts with a zero is negative.
    const int negative = 1 - (1 << code.magnitude_bits);
    fill(entries.first(entries.size() / 2), {shift, static_cast<uint16_t>(bias + negative)});
    fill(entries.last(entries.size() / 2), {shift, static_cast<uint16_t>(bias)});
  }

  const auto add = [](std::span<const Code> codes, std::span<uint16_t> table) {
    for (const Code& code : codes) {
      fill(entries_of(code, table), entry_of(code.magnitude_bits << 4 | code.length, code.advance));
    }
  };
  const std::span<uint16_t> both(values.ac);
  fill_before_short_codes(both.first(kTableSize), ac);
  add(ac.short_codes, both.first(kTableSize));
  fill(both.last(kTableSize), kNoLongCode);
  add(ac.long_rests, both.last(kTableSize));
}

bool build_set(const HuffmanPair& pair, uint16_t* skips, ValueTables& values) {
  CodeList dc;
  CodeList ac;
  if (!list_codes(pair.dc, dc_meaning, dc) || !list_codes(pair.ac, ac_meaning, ac)) {
    return false;
  }
  const auto split = split_long_codes(ac.codes());
  if (!split || std::any_of(dc.codes().begin(), dc.codes().end(), [](const Code& code) {
        return code.length > kLongestDcCode || code.magnitude_bits > 15;
      })) {
    return false;
  }
  build_skips(dc.codes(), *split, skips);
  build_values(dc.codes(), *split, values);
  return true;
}

}  // namespace

bool CodeTables::update(const Header& header) {
  int sets = 0;
  int block = 0;
  for (int c = 0; c < header.component_count; ++c) {
    const ComponentHeader& component = header.components[c];
    const auto set = static_cast<int>(
        std::find(built_from_.begin(), built_from_.begin() + sets, component.huffman) -
        built_from_.begin());
    sets = std::max(sets, set + 1);
    if (built_from_[set] != component.huffman) {
      constexpr size_t kSetSize = size_t{kSkipTables} * kTableSize;
      values_.resize(std::max<size_t>(values_.size(), sets));
      skips_.resize(values_.size() * kSetSize);
      if (!build_set(component.huffman, &skips_[set * kSetSize], values_[set])) {
        return false;
      }
      built_from_[set] = component.huffman;
    }
    set_of_component_[c] = set;
    for (int i = 0; i < component.sampling.width * component.sampling.height; ++i) {
      set_of_block_[block++] = set;
    }
  }
  period_ = sets == 1 ? 1 : block;
  return true;
}

}  // namespace ldoscene::jpeg
