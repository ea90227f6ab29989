#include <algorithm>
#include <animstep/base/quantity.hpp>
#include <animstep/base/text.hpp>
#include <animstep/formats/table.hpp>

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

}  // namespace

void split_cells(std::string_view line, char separator, std::vector<std::string_view>& cells) {
    cells.clear();
    bool quoted = false;
    for (std::size_t start = 0, at = 0; at <= line.size(); ++at) {
        if (at < line.size() && line[at] == '"') quoted = !quoted;
        if (at < line.size() && (quoted || line[at] != separator)) continue;
        std::string_view cell = trim(line.substr(start, at - start));
        if (cell.size() >= 2 && cell.front() == '"' && cell.back() == '"') cell = trim(cell.substr(1, cell.size() - 2));
        cells.emplace_back(cell.data(), cell.size());
        start = at + 1;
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

Table::Table(Lines& lines, Header header, std::size_t key, Warnings& warnings, bool ragged)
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
        const std::string_view key = cell(key_);
        if (key.empty() || key[0] > '9' || key[0] < '0') {
            const bool blank = line_.find_first_not_of(" \t,;\"\x1A") == std::string_view::npos;
            if (blank || same_word(key, header_.names[key_]) || trim(line_).starts_with('#')) continue;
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
    if (mark == ',' && unit < milliseconds(1) && text.size() - text.find(',') == 4) {
        fail_in(*column, "may have a decimal comma or a thousands separator; save it with neither");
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
