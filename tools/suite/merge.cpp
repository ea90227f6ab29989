#include "suite/merge.hpp"

#include <algorithm>
#include <animstep/base/text.hpp>
#include <animstep/io/encoding.hpp>
#include <animstep/io/files.hpp>
#include <set>

#include "reports/suite_json.hpp"
#include "suite/migrations/old_shards.hpp"

namespace animstep::cli {
namespace {

SuiteResult read_shard(const std::string& file) {
    const Document document = parse_json(migrated_shard(decode_text(read_bytes(file), file)), file, true);
    const Node root = document.root();
    if (!root.is_map() || !root.find("shard")) root.fail("this is not what `animstep test --json` prints");
    return read_suite_json(root);
}

}  // namespace

SuiteResult merge_shards(std::span<const std::string> files) {
    SuiteResult whole;
    std::set<std::string> stale;
    std::set<std::string> pruned;
    std::map<std::int64_t, std::string> seen;
    std::int64_t count = 0;
    for (const std::string& file : files) {
        SuiteResult part = read_shard(file);
        if (!seen.empty() && (part.shard.count != count || part.fingerprint != whole.fingerprint)) {
            fail_at({file}, "this is a shard of another suite, filter or number of shards than {}", quote(files[0]));
        }
        count = part.shard.count;
        whole.fingerprint = part.fingerprint;
        whole.suite_words = part.suite_words;
        whole.filter_words = part.filter_words;
        whole.may_be_empty = part.may_be_empty;
        whole.evidence.add(part.evidence);
        if (part.pruned) pruned.insert(part.stale.begin(), part.stale.end());
        whole.pruned = whole.pruned || part.pruned;
        if (!seen.emplace(part.shard.index, file).second)
            fail_at({file}, "shard {}/{} is also in {}", part.shard.index, count, quote(seen[part.shard.index]));
        stale.insert(part.stale.begin(), part.stale.end());
        std::ranges::move(part.cases, std::back_inserter(whole.cases));
    }
    std::vector<std::string> missing;
    for (std::int64_t index = 1; index <= count && missing.size() < 20; ++index) {
        if (!seen.contains(index)) missing.push_back(fmt::format("{}/{}", index, count));
    }
    if (!missing.empty())
        fail("missing shard{} {}; pass every shard's JSON", missing.size() > 1 ? "s" : "", join(missing, ", "));
    std::ranges::stable_sort(whole.cases, {}, &CaseResult::order);
    if (whole.cases.empty() && !whole.may_be_empty)
        fail("the shards hold no case between them, so nothing was tested; check their --filter");
    // Only the shard with a renamed clip knows whose those goldens were.
    for (const CaseResult& each : whole.cases) {
        for (const std::string& file : each.old_goldens) {
            stale.erase(file);
            pruned.erase(file);
        }
    }
    // What one shard removed, another may still have seen.
    if (stale != pruned) {
        std::erase_if(stale, [&](const std::string& file) { return pruned.contains(file); });
        whole.pruned = false;
    }
    whole.stale.assign(stale.begin(), stale.end());
    return whole;
}

}  // namespace animstep::cli
