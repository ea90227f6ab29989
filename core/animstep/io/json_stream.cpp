#include <animstep/base/fail.hpp>
#include <animstep/base/text.hpp>
#include <animstep/io/json_stream.hpp>
#include <animstep/io/syntax_advice.hpp>
#include <nlohmann/json.hpp>

namespace animstep {
namespace {

/// The bytes for the parser, and the handler of what it makes of them.
class JsonWalk {
public:
    struct Cursor {
        using iterator_category = std::input_iterator_tag;
        using value_type = char;
        using difference_type = std::ptrdiff_t;
        using pointer = const char*;
        using reference = char;

        JsonWalk* walk;

        char operator*() const { return walk->bytes_[0]; }
        Cursor& operator++() {
            walk->step();
            return *this;
        }
        bool operator==(const Cursor& /*end*/) const { return !walk->has_byte(); }
    };

    JsonWalk(Lines& lines, const JsonVisitor& visitor) : lines_(&lines), visitor_(&visitor) {}

    bool has_value() {
        while (has_byte() && is_space(bytes_[0])) step();
        return has_byte();
    }

    bool null() { return string("null"); }
    bool boolean(bool value) { return string(value ? "true" : "false"); }
    bool number_integer(std::int64_t value) { return string(std::to_string(value)); }
    bool number_unsigned(std::uint64_t value) { return string(std::to_string(value)); }
    bool number_float(double /*value*/, const std::string& text) { return string(text); }
    static bool binary(const nlohmann::json::binary_t& /*value*/) { return false; }
    bool string(std::string_view text) {
        return visit([&] { visitor_->value(path_, text); });
    }
    bool key(const std::string& name) {
        path_.back() = name;
        return true;
    }
    bool start_object(std::size_t size) { return start_array(size); }
    bool start_array(std::size_t /*size*/) {
        if (path_.size() == limits::nesting) fail_at(where(), "it nests deeper than the limit of {}", limits::nesting);
        path_.emplace_back();
        return true;
    }
    bool end_array() {
        path_.pop_back();
        return true;
    }
    bool end_object() {
        return end_array() && visit([&] { visitor_->end_of_map(path_); });
    }
    bool parse_error(std::size_t /*position*/, const std::string& /*token*/, const nlohmann::json::exception& error) {
        if (!ran_out_) fail_at(where(), "not valid JSON: {}", json_error_cause(error.what()));
        return false;
    }

private:
    [[nodiscard]] Location where() const { return {lines_->file(), line_ - (after_line_end_ ? 1 : 0)}; }

    bool has_byte() {
        if (bytes_.empty()) bytes_ = lines_->take();
        return !(ran_out_ = bytes_.empty());
    }

    void step() {
        after_line_end_ = bytes_[0] == '\n';
        line_ += after_line_end_ ? 1 : 0;
        bytes_.remove_prefix(1);
        if (++token_bytes_ > limits::text_bytes)
            fail_at(where(), "a value is longer than the limit of {} MiB", limits::text_bytes >> 20);
    }

    template <class Work>
    bool visit(const Work& work) {
        token_bytes_ = 0;
        try {
            work();
        } catch (const Error& error) {
            throw Error(where(), error.message());
        }
        return true;
    }

    Lines* lines_;
    const JsonVisitor* visitor_;
    std::string_view bytes_;
    std::vector<std::string> path_;
    std::uint32_t line_ = 1;
    std::size_t token_bytes_ = 0;
    bool after_line_end_ = false;  // the parser reads one byte past a number
    bool ran_out_ = false;
};

}  // namespace

bool walk_json(Lines& lines, const JsonVisitor& visitor) {
    JsonWalk walk(lines, visitor);
    const JsonWalk::Cursor cursor{&walk};
    while (walk.has_value()) {
        if (!nlohmann::json::sax_parse(cursor, cursor, &walk, nlohmann::json::input_format_t::json, false))
            return false;
    }
    return true;
}

}  // namespace animstep
