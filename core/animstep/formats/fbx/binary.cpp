#include <animstep/formats/fbx/records.hpp>

namespace animstep::fbx {
namespace {

constexpr std::size_t byte_order_at = 22;
constexpr std::int64_t first_wide_version = 7500;

class BinaryParser {
public:
    explicit BinaryParser(std::string_view bytes) : bytes_(bytes) {}

    Tree parse() {
        if (!take(byte_order_at).starts_with(binary_signature)) corrupt("the signature is wrong");
        big_endian_ = number(1) != 0;
        tree_.version = static_cast<std::int64_t>(number(4));
        require_version(tree_.version);
        offset_width_ = tree_.version >= first_wide_version ? 8 : 4;
        // Only an empty record ends the file, so a cut between two records shows too.
        while (read_record(bytes_.size(), 1)) {
        }
        return std::move(tree_);
    }

private:
    [[noreturn]] void corrupt(std::string_view problem) const {
        fail("{} at byte {}; the FBX is corrupt, so export it again", problem, at_);
    }

    [[noreturn]] void cut_short() const {
        fail("the file ends at byte {}, inside a record; the FBX is cut short or corrupt, so copy or export it again",
             bytes_.size());
    }

    std::string_view take(std::uint64_t count) {
        if (count > bytes_.size() - at_) cut_short();
        at_ += count;
        return bytes_.substr(at_ - count, count);
    }

    std::uint64_t number(std::size_t width) { return unsigned_in(take(width), big_endian_); }

    /// False for the empty record that ends a list.
    bool read_record(std::size_t parent_end, std::size_t depth) {
        std::uint64_t end = number(offset_width_);
        const std::uint64_t field_count = number(offset_width_);
        const std::uint64_t field_bytes = number(offset_width_);
        const std::string_view name = take(number(1));
        if (end == 0 && field_count == 0 && field_bytes == 0 && name.empty()) return false;
        if (end == 0 && depth > 1) end = at_ + field_bytes;  // some writers leave out a leaf's end
        if (end > bytes_.size()) cut_short();
        if (end > parent_end || end < at_ || field_bytes > end - at_ || field_count > field_bytes)
            corrupt("a record's size is impossible");

        require_room(tree_, depth);
        const std::size_t index = tree_.records.size();
        tree_.records.push_back({name, nullptr, static_cast<std::uint32_t>(field_count)});
        const std::size_t fields_end = at_ + field_bytes;
        for (std::uint64_t i = 0; i < field_count && at_ <= fields_end; ++i) {
            require_room(tree_, depth);
            tree_.fields.push_back(read_field());
        }
        if (at_ != fields_end) corrupt("a record's fields don't fill it");
        while (at_ < end && read_record(end, depth + 1)) {
        }
        if (at_ != end) corrupt("a record's children don't fill it");
        tree_.records[index].extent = static_cast<std::uint32_t>(tree_.records.size() - index);
        return true;
    }

    Field read_field() {
        Field field{.type = take(1)[0], .big_endian = big_endian_};
        const std::size_t width = width_of(field.type);
        if (field.type == 'S' || field.type == 'R') {
            field.bytes = take(number(4));
        } else if (width == 0) {
            corrupt("a field is of no known type");
        } else if (!field.is_array()) {
            field.bytes = take(width);
        } else {
            field.count = static_cast<std::uint32_t>(number(4));
            const std::uint64_t encoding = number(4);
            field.deflated = encoding == 1;
            field.bytes = take(number(4));
            // Deflate shrinks nothing by more than this.
            constexpr std::uint64_t best_ratio = 1032;
            const std::uint64_t size = std::uint64_t{field.count} * width;
            if (encoding > 1) corrupt("an array is in no known encoding");
            if (field.deflated ? size > best_ratio * field.bytes.size() : size != field.bytes.size())
                corrupt(fmt::format("an array claims {} numbers in {} bytes", field.count, field.bytes.size()));
        }
        return field;
    }

    std::string_view bytes_;
    std::size_t at_ = 0;
    std::size_t offset_width_ = 4;
    bool big_endian_ = false;
    Tree tree_;
};

}  // namespace

Tree parse_binary(std::string_view bytes) { return BinaryParser(bytes).parse(); }

}  // namespace animstep::fbx
