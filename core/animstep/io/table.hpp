// Reads rows of numbers under a header, as recorders and spreadsheets save them.
#pragma once

#include <animstep/base/fail.hpp>
#include <animstep/base/time.hpp>
#include <animstep/io/lines.hpp>
#include <array>
#include <vector>

namespace animstep {

/// Starts with #, and not with a spreadsheet's error such as #DIV/0! or #N/A, which stands where a value was.
[[nodiscard]] bool is_comment(std::string_view line);

/// A table's header. Names are matched whole, ignoring case and surrounding spaces.
class Header {
public:
    Header(std::string_view line, char separator);

    /// The column of the first of these names that is there. Give them in lower case.
    [[nodiscard]] std::optional<std::size_t> find(std::initializer_list<std::string_view> wanted) const;
    [[nodiscard]] bool has(std::string_view name) const { return find({name}).has_value(); }

    char separator;
    std::vector<std::string> names;
};

/// The rows under a header, as recorders write them and spreadsheets re-save them. Blank rows and repeats of the header
/// are passed over, and so, with a warning, is a last line that was cut short.
class Table {
public:
    /// `key` is a column that every row needs. In a `ragged` table rows may be longer than the header.
    Table(Lines& lines, Header header, std::size_t key, Diagnostics& warnings, bool ragged = false);

    bool next_row();

    /// A fast path for a table of one column: appends what `length` would give for the next rows, as long as each is
    /// just digits with perhaps a point. It may take none.
    void take_plain_lengths(Time unit, std::vector<Time>& lengths);

    [[nodiscard]] const Header& header() const { return header_; }
    [[nodiscard]] std::string_view line() const { return line_; }

    /// Empty for a column that the row or the table lacks.
    [[nodiscard]] std::string_view cell(std::optional<std::size_t> column) const {
        return column && *column < cells_.size() ? cells_[*column] : std::string_view();
    }

    /// Nothing for NA or an empty cell. Anything else must be a number of `unit`s.
    [[nodiscard]] std::optional<Time> time(std::optional<std::size_t> column, Time unit);

    /// The same, and never negative.
    [[nodiscard]] std::optional<Time> length(std::optional<std::size_t> column, Time unit);

    [[nodiscard]] std::optional<double> number(std::optional<std::size_t> column);

    /// A clock's reading, from an origin near the table's first, so that one which counts from 1970 loses no digit.
    [[nodiscard]] std::optional<Time> stamp(std::size_t column, Time unit);

    /// TRUE or FALSE, or a number in any form.
    [[nodiscard]] std::optional<bool> flag(std::optional<std::size_t> column);

    /// A 64-bit counter, of which no digit may have been lost.
    [[nodiscard]] std::optional<std::int64_t> counter(std::optional<std::size_t> column) const;

    [[noreturn]] void fail_in(std::size_t column, std::string_view problem) const;

private:
    [[nodiscard]] bool was_cut() const;
    char decimal_mark(std::size_t column);

    Lines* lines_;
    Header header_;
    std::size_t key_;
    Diagnostics* warnings_;
    bool ragged_;
    std::string_view line_;
    std::vector<std::string_view> cells_;
    std::size_t rows_ = 0;
    std::size_t previous_width_ = 0;
    std::array<char, 32> previous_key_{};
    std::size_t previous_key_size_ = 0;
    std::optional<std::int64_t> first_stamp_;
    char mark_ = 0;  // the decimal mark, once one has been seen
};

/// Trimmed and unquoted.
void split_cells(std::string_view line, char separator, std::vector<std::string_view>& cells);

}  // namespace animstep
