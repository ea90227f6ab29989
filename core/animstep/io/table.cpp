#include <algorithm>
#include <animstep/base/quantity.hpp>
#include <animstep/base/text.hpp>
#include <animstep/base/wide_int.hpp>
#include <animstep/io/table.hpp>

namespace animstep {
namespace {

bool is_missing(std::string_view cell) {
    return cell.empty() || (cell[0] > '9' && (same_word(cell, "NA") || same_word(cell, "N/A")));
}

std::optional<double> either_mark(std::string_view cell) {
    std::string digits(cell);
    std::ranges::replace(digits, ',', '.');
    return try_number(digits);
}

struct PlainRow {
    std::int64_t digits = 0;
    std::size_t decimals = 0;
    std::size_t length = 0;
    std::size_t bytes = 0;  // with its line end
};

/// The first line of `text`, if it is like "16" or "16.667", short, and has its line end.
std::optional<PlainRow> plain_row(std::string_view text) {
    constexpr std::size_t longest = 13;
    if (text.size() < longest + 2) return {};
    PlainRow row;
    const auto read_digits = [&] {
        const std::size_t start = row.length;
        for (; row.length < longest && text[row.length] >= '0' && text[row.length] <= '9'; ++row.length) {
            row.digits = row.digits * 10 + (text[row.length] - '0');
        }
        return row.length - start;
    };
    if (read_digits() == 0) return {};
    if (row.length < longest && text[row.length] == '.') {
        ++row.length;
        row.decimals = read_digits();
        if (row.decimals == 0) return {};
    }
    row.bytes = row.length + (text[row.length] == '\r' ? 2 : 1);
    return text[row.bytes - 1] == '\n' ? std::optional(row) : std::nullopt;
}

}  // namespace

bool is_comment(std::string_view line) {
    line = trim(line);
    if (!line.starts_with('#')) return false;
    const std::string_view word = line.substr(0, line.find_first_of(",;|\t")).substr(1);
    return word.empty() || word.find_first_of("abcdefghijklmnopqrstuvwxyz #-=") != std::string_view::npos;
}

void split_cells(std::string_view line, char separator, std::vector<std::string_view>& cells) {
    cells.clear();
    const bool has_quotes = line.find('"') != std::string_view::npos;
    for (std::size_t start = 0, at = 0; start <= line.size(); start = ++at) {
        if (has_quotes) {
            for (bool quoted = false; at < line.size() && (quoted || line[at] != separator); ++at)
                quoted ^= line[at] == '"';
        } else {
            while (at < line.size() && line[at] != separator) ++at;
        }
        std::string_view cell = trim({line.data() + start, at - start});
        if (has_quotes && cell.size() >= 2 && cell.front() == '"' && cell.back() == '"')
            cell = trim(cell.substr(1, cell.size() - 2));
        cells.emplace_back(cell.data(), cell.size());
    }
}

Header::Header(std::string_view line, char separator_used) : separator(separator_used) {
    std::vector<std::string_view> cells;
    split_cells(line, separator, cells);
    for (const std::string_view cell : cells) names.push_back(lower(cell));
}

std::optional<std::size_t> Header::find(std::initializer_list<std::string_view> wanted) const {
    for (const std::string_view name : wanted) {
        const auto found = std::ranges::find(names, name);
        if (found != names.end()) return static_cast<std::size_t>(found - names.begin());
    }
    return {};
}

Table::Table(Lines& lines, Header header, std::size_t key, Diagnostics& warnings, bool ragged)
    : lines_(&lines), header_(std::move(header)), key_(key), warnings_(&warnings), ragged_(ragged) {
    if (std::ranges::count(header_.names, header_.names[key]) > 1 && !ragged) {
        fail_at(lines.where(), "there are two columns called {}; remove one", quote(header_.names[key]));
    }
    // With one column, a comma can only be a decimal mark.
    if (header_.names.size() == 1) header_.separator = ';';
}

bool Table::next_row() {
    while (const auto line = lines_->next()) {
        split_cells(line_ = *line, header_.separator, cells_);
        // A logger that ends every cell with a comma does so for a lone one too.
        while (header_.names.size() == 1 && cells_[0].ends_with(','))
            cells_[0] = trim(cells_[0].substr(0, cells_[0].size() - 1));
        const std::string_view key = cell(key_);
        if (key.empty() || key[0] > '9' || key[0] < '0') {
            const bool blank = line_.find_first_not_of(" \t,;\"\x1A") == std::string_view::npos;
            if (blank || same_word(key, header_.names[key_]) || is_comment(line_)) continue;
        }
        if (lines_->unterminated() && was_cut()) {
            warn(*warnings_, lines_->where(), "the last line has no line end and looks cut off, so it is left out");
            return false;
        }
        const std::size_t width = header_.names.size();
        for (std::size_t extra = width; !ragged_ && extra < cells_.size(); ++extra) {
            if (cells_[extra].empty()) continue;
            fail_at(lines_->where(),
                    "the row has {} cells and the header has {}; if commas are decimal marks here, save with "
                    "semicolons between cells",
                    cells_.size(), width);
        }
        if (key_ >= cells_.size() && !ragged_)
            fail_at(lines_->where(), "the row ends before its {} cell", quote(header_.names[key_]));
        if (++rows_ > static_cast<std::size_t>(limits::trace_frames))
            fail_at(lines_->where(), "there are more rows than the limit of {}", limits::trace_frames);
        previous_width_ = cells_.size();
        previous_key_size_ = key.copy(previous_key_.data(), previous_key_.size());
        return true;
    }
    return false;
}

void Table::take_plain_lengths(Time unit, std::vector<Time>& lengths) {
    if (header_.names.size() != 1 || mark_ == ',') return;
    // For each count of decimals, what the last digit is worth. Rows that would need rounding are left alone.
    std::array<std::int64_t, 12> worth{unit.ticks};
    for (std::size_t i = 1; i < worth.size() && worth[i - 1] % 10 == 0; ++i) worth[i] = worth[i - 1] / 10;

    const std::string_view text = lines_->peek();
    std::string_view last;
    std::size_t taken = 0;
    std::uint32_t rows = 0;
    for (; rows_ + rows < static_cast<std::size_t>(limits::trace_frames); ++rows) {
        const auto row = plain_row(text.substr(taken));
        if (!row || worth[row->decimals] == 0) break;
        const WideInt ticks = WideInt{row->digits} * worth[row->decimals];
        if (ticks > WideInt{limits::days} * 86'400 * Time::per_second) break;
        lengths.push_back({static_cast<std::int64_t>(ticks)});
        if (row->decimals > 0) mark_ = '.';
        last = text.substr(taken, row->length);
        taken += row->bytes;
    }
    if (rows == 0) return;
    rows_ += rows;
    previous_width_ = 1;
    previous_key_size_ = last.copy(previous_key_.data(), previous_key_.size());
    lines_->skip(taken, rows);
}

/// Editors often leave off the last line end, so a line is distrusted only if it is shorter than the one before.
bool Table::was_cut() const {
    if (cells_.size() < previous_width_ || key_ >= cells_.size()) return true;
    if (key_ + 1 < cells_.size() || cell(key_).size() >= previous_key_size_) return false;
    const auto value = either_mark(cell(key_));
    return !value || *value <= either_mark({previous_key_.data(), previous_key_size_}).value_or(*value);
}

char Table::decimal_mark(std::size_t column) {
    const std::string_view text = cells_[column];
    const auto* const mark = std::ranges::find_if(text, [](char c) { return c == '.' || c == ','; });
    if (mark == text.end()) return '.';
    if (mark_ != 0 && mark_ != *mark)
        fail_in(column,
                "has another decimal mark than earlier rows; save numbers with one mark and no thousands separator");
    return mark_ = *mark;
}

std::optional<Time> Table::time(std::optional<std::size_t> column, Time unit) {
    const std::string_view text = cell(column);
    if (!column || is_missing(text)) return {};
    const char mark = decimal_mark(*column);
    // Semicolons come from a locale in which a point may group thousands.
    const bool may_group = mark == ',' || (header_.separator == ';' && header_.names.size() > 1);
    if (may_group && unit < milliseconds(1) && text.size() > 4 && text[text.size() - 4] == mark) {
        fail_in(*column, "may have a decimal mark or a thousands separator; save it with neither");
    }
    const auto value = try_decimal_time(text, unit, mark);
    if (!value)
        fail_in(*column, either_mark(text) ? "is longer than the limit on times; check its unit"
                                           : "is not a finite number; correct or remove the row");
    return value;
}

std::optional<Time> Table::length(std::optional<std::size_t> column, Time unit) {
    const auto value = time(column, unit);
    if (column && value && *value < Time{})
        fail_in(*column, "is negative, which no frame time can be; correct or remove the row");
    return value;
}

std::optional<Time> Table::stamp(std::size_t column, Time unit) {
    const std::string_view text = cell(column);
    if (is_missing(text)) return {};
    const std::size_t mark = std::min(text.find(decimal_mark(column)), text.size());
    const auto whole = try_integer(text.substr(0, mark));
    const bool small = whole && *whole < 1000;
    if (!whole || small || text.find_first_of("eE") != std::string_view::npos) {
        const auto value = time(column, unit);
        if (!first_stamp_) first_stamp_ = 0;
        return value ? std::optional(*value - scaled(unit, *first_stamp_, 1)) : std::nullopt;
    }
    const auto fraction = try_decimal_time(fmt::format("0{}", text.substr(mark)), unit, decimal_mark(column));
    if (!fraction) fail_in(column, "is not a finite number; correct or remove the row");
    if (!first_stamp_) first_stamp_ = whole;
    return scaled(unit, *whole - *first_stamp_, 1) + *fraction;
}

std::optional<bool> Table::flag(std::optional<std::size_t> column) {
    if (same_word(cell(column), "true") || same_word(cell(column), "false")) return same_word(cell(column), "true");
    const auto value = number(column);
    return value ? std::optional(*value != 0) : std::nullopt;
}

std::optional<double> Table::number(std::optional<std::size_t> column) {
    if (!column || is_missing(cell(column))) return {};
    decimal_mark(*column);
    const auto value = either_mark(cell(column));
    if (!value) fail_in(*column, "is not a finite number; correct or remove the row");
    return value;
}

std::optional<std::int64_t> Table::counter(std::optional<std::size_t> column) const {
    if (!column || is_missing(cell(column))) return {};
    std::string_view digits = cell(column);
    if (const std::size_t mark = digits.find_last_not_of('0');
        mark < digits.size() && contains(".,", digits.substr(mark, 1))) {
        digits = digits.substr(0, mark);  // "123.0"
    }
    const auto value = try_integer(digits);
    if (!value || *value < 0)
        fail_in(*column, "is not a whole count; if a spreadsheet rounded it, use the file as it was recorded");
    return value;
}

void Table::fail_in(std::size_t column, std::string_view problem) const {
    fail_at(lines_->where(), "row {}: {} under {} {}", rows_, quote(cell(column)), quote(header_.names[column]),
            problem);
}

}  // namespace animstep
