#include <fmt/format.h>
#include <xxhash.h>

#include <animstep/base/text.hpp>
#include <animstep/formats/data_builder.hpp>
#include <cmath>

namespace animstep {

void DataBuilder::add(DataKey key, DataValue value) {
    if (key.path.size() > 300) key.path = fingerprint(key.path);
    if (value.text.size() > 4000 && !value.is_entity) value.text = fingerprint(value.text);
    if (leaves_.size() >= 50'000) {
        overflow_ = fingerprint(fmt::format("{}\n{}\n{}\n{}", overflow_, key.entity, key.path, value.text));
        return;
    }
    const std::string path = key.path;
    while (leaves_.contains(key)) key.path = fmt::format("{}#{}", path, ++repeats_[{key.entity, path}] + 1);
    leaves_.emplace(std::move(key), std::move(value));
}

std::shared_ptr<const DataLeaves> DataBuilder::finish() {
    if (!overflow_.empty()) leaves_[{"", "rest of the data"}] = {overflow_};
    return std::make_shared<DataLeaves>(std::move(leaves_));
}

std::string numbers_text(std::span<const double> numbers) {
    const bool few = numbers.size() <= 256;
    std::string text;
    for (const double number : numbers) {
        text += text.empty() ? "" : " ";
        text += number == std::floor(number) ? fmt::format("{:.0f}", number + 0.0)
                : few                        ? fmt::format("{:.7g}", number)
                                             : trimmed_decimals(number, 4);
    }
    return few ? text : fingerprint(text);
}

std::string fingerprint(std::string_view data) {
    return fmt::format("data with the hash {:016x}", XXH3_64bits(data.data(), data.size()));
}

bool is_among(std::string_view patterns, std::string_view name) {
    while (!patterns.empty()) {
        const std::string_view pattern = patterns.substr(0, patterns.find(','));
        if (matches_pattern(trim(pattern), name)) return true;
        patterns.remove_prefix(std::min(pattern.size() + 1, patterns.size()));
    }
    return false;
}

}  // namespace animstep
