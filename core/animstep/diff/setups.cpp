#include <fmt/format.h>

#include <algorithm>
#include <animstep/base/quantity.hpp>
#include <animstep/base/text.hpp>
#include <animstep/diff/setups.hpp>
#include <animstep/sequence/references.hpp>
#include <cmath>

namespace animstep {
namespace {

/// An editor leaves noise in the seventh digit of whatever is touched, and an item has six. Whole numbers are exact.
bool is_same_word(std::string_view a, std::string_view b) {
    if (a == b) return true;
    const bool is_share = a.ends_with('%') && b.ends_with('%');
    const auto x = try_number(a.substr(0, a.size() - (is_share ? 1 : 0)));
    const auto y = try_number(b.substr(0, b.size() - (is_share ? 1 : 0)));
    if (!x || !y || (!contains(a, ".") && !contains(b, "."))) return false;
    return std::abs(*x - *y) <= (is_share ? 2e-3 : 2e-5) + 2e-5 * std::abs(*x);
}

/// Of the names that both lists have.
bool is_in_same_order(std::string_view a, std::string_view b) {
    std::array<std::vector<std::string_view>, 2> lists{split(a, ','), split(b, ',')};
    for (auto& list : lists) std::ranges::transform(list, list.begin(), trim);
    for (const std::size_t side : {0, 1}) {
        const std::set<std::string_view> others(lists[1 - side].begin(), lists[1 - side].end());
        std::erase_if(lists[side], [&](std::string_view name) { return !others.contains(name); });
    }
    return lists[0] == lists[1];
}

/// Replaces a name where it stands between the marks that join names.
void replace_name(std::string& text, const std::string& from, const std::string& to) {
    for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos;) {
        const std::string_view left = std::string_view(text).substr(0, at);
        const std::string_view right = std::string_view(text).substr(at + from.size());
        const bool is_whole = (left.empty() || left.ends_with(' ') || left.ends_with('/')) &&
                              (right.empty() || right.starts_with(" ->") || right.starts_with(" #") ||
                               right.starts_with('/') || right.starts_with(','));
        if (is_whole) text.replace(at, from.size(), to);
        at += is_whole ? to.size() : 1;
    }
}

std::string item_text(const SetupItem& item) { return "the " + printable(item.label()); }

std::string field_change(const SetupItem& item, const std::string& field, const std::string& was,
                         const std::string& now) {
    if (field == "exit time" && was != "none" && now != "none")
        return fmt::format("{} now leaves at {}, where it left at {} (its exit time)", item_text(item), now, was);
    if (field == "clip") return fmt::format("{} now plays {}, in place of {}", item_text(item), now, was);
    if (field == "order") return fmt::format("{} are now in the order {}, in place of {}", item_text(item), now, was);
    return fmt::format("the {} of {} is now {}, in place of {}", printable(field), item_text(item), now, was);
}

class SetupComparer {
public:
    SetupComparer(const Setup& before, const Setup& after) : before_(before), after_(&after) {
        for (SetupItem& item : before_.items) {
            for (auto& [field, value] : item.fields) value = in_later_names(value, before.references, after.references);
        }
    }

    Verdict run() {
        pair_items();
        if (follow_renames()) pair_items();
        for (std::size_t i = 0; i < match_.size(); ++i) {
            if (match_[i] != nullptr) compare_fields(before_.items[i], *match_[i]);
        }
        report_lone(lone_[0], *after_, checks::setup_removed);
        report_lone(lone_[1], before_, checks::setup_added);
        if (!before_.items.empty()) verdict_.evidence.count("setup items", before_.items.size());
        return std::move(verdict_);
    }

    Setup renamed() {
        pair_items();
        follow_renames();
        return std::move(before_);
    }

private:
    void pair_items() {
        std::multimap<std::string, const SetupItem*> by_key;
        const auto keys_of = [](const SetupItem& item, bool by_id) {
            std::vector<std::string> keys = by_id ? item.ids : std::vector{item.name};
            for (std::string& key : keys) key.insert(0, item.kind + (by_id ? "\n" : " "));
            return keys;
        };
        std::set<const SetupItem*> taken;
        match_.assign(before_.items.size(), nullptr);
        for (const bool by_id : {true, false}) {
            for (const SetupItem& item : after_->items) {
                for (std::string& key : keys_of(item, by_id)) by_key.emplace(std::move(key), &item);
            }
            for (std::size_t i = 0; i < match_.size(); ++i) {
                for (const std::string& key : keys_of(before_.items[i], by_id)) {
                    const auto [first, end] = by_key.equal_range(key);
                    for (auto other = first; other != end && match_[i] == nullptr; ++other) {
                        if (taken.insert(other->second).second) match_[i] = other->second;
                    }
                }
            }
        }
        lone_ = {};
        for (std::size_t i = 0; i < match_.size(); ++i) {
            if (match_[i] == nullptr) lone_[0].push_back(&before_.items[i]);
        }
        for (const SetupItem& item : after_->items) {
            if (!taken.contains(&item)) lone_[1].push_back(&item);
        }
    }

    /// Scripts use a state's name, so a new one is a change. But it is one change, and not one for each transition.
    bool follow_renames() {
        constexpr std::size_t most = 20;  // each takes a pass over the items
        std::map<std::pair<std::string, Settings>, std::array<std::vector<const SetupItem*>, 2>> alike;
        for (const std::size_t side : {0, 1}) {
            for (const SetupItem* item : lone_[side]) {
                if (item->presence == Presence::matters && item->ids.empty() && !contains(item->name, " -> "))
                    alike[{item->kind, item->fields}][side].push_back(item);
            }
        }
        std::map<std::string, std::string> renames;
        for (const auto& [key, items] : alike) {
            if (items[0].size() != 1 || items[1].size() != 1 || items[0][0]->name.empty() || renames.size() == most)
                continue;
            renames[items[0][0]->name] = items[1][0]->name;
            add(checks::setup, *items[0][0],
                fmt::format("{} is now called {}", item_text(*items[0][0]), printable(items[1][0]->name)));
        }
        for (const auto& [from, to] : renames) {
            for (SetupItem& item : before_.items) {
                for (std::string* text : {&item.name, &item.within}) replace_name(*text, from, to);
                for (std::string& id : item.ids) replace_name(id, from, to);
                for (auto& [field, value] : item.fields) {
                    if (field == "order" || field.ends_with("state")) replace_name(value, from, to);
                }
            }
        }
        return !renames.empty();
    }

    static bool is_same_value(const std::string& field, const std::string& a, const std::string& b) {
        return field == "order" ? is_in_same_order(a, b)
                                : std::ranges::equal(split(a, ' '), split(b, ' '), is_same_word);
    }

    void compare_fields(const SetupItem& was, const SetupItem& now) {
        const bool is_incidental = now.presence == Presence::incidental;
        for (const auto& [field, value] : was.fields) {
            const auto other = now.fields.find(field);
            if (other == now.fields.end()) {
                if (!is_incidental) add_field(now, "no longer has", field, value);
                continue;
            }
            const bool is_reference = after_->references.contains(other->second);
            if (is_reference ? value != other->second : !is_same_value(field, value, other->second))
                add(checks::setup, now, field_change(now, field, printable(value), printable(other->second)));
        }
        for (const auto& [field, value] : now.fields) {
            if (!is_incidental && !was.fields.contains(field)) add_field(now, "now has", field, value);
        }
    }

    void report_lone(std::span<const SetupItem* const> items, const Setup& other, const Check& check) {
        std::set<std::string> labels;
        for (const SetupItem* item : items) labels.insert(item->label());
        std::set<std::pair<std::string, Settings>> twins;
        for (const SetupItem& item : other.items) {
            if (item.presence == Presence::placed) twins.emplace(item.kind, item.fields);
        }
        for (const SetupItem* item : items) {
            const bool is_usual = item->presence == Presence::scenery ||
                                  (item->presence == Presence::placed && twins.contains({item->kind, item->fields}));
            const bool is_level_design = is_usual && !other.objects.contains(item->object);
            if (is_level_design || item->presence == Presence::incidental || labels.contains(item->within)) continue;
            std::vector<std::string> fields;
            for (const auto& [field, value] : item->fields) {
                if (value != "none" && fields.size() < 4)
                    fields.push_back(printable(fmt::format("{}: {}", field, value)));
            }
            add(check, *item,
                fmt::format("{} was {}{}", item_text(*item), check == checks::setup_added ? "added" : "removed",
                            fields.empty() ? "" : " (" + join(fields, "; ") + ")"));
        }
    }

    void add_field(const SetupItem& item, std::string_view verb, const std::string& field, const std::string& value) {
        add(checks::setup, item,
            fmt::format("{} {} {}: {}", item_text(item), verb, printable(field), printable(value)));
    }

    void add(const Check& check, const SetupItem& item, std::string message) {
        verdict_.findings.push_back({check, item.label(), std::move(message)});
    }

    Setup before_;  // in the names that things have after
    const Setup* after_;
    std::vector<const SetupItem*> match_;
    std::array<std::vector<const SetupItem*>, 2> lone_;
    Verdict verdict_;
};

}  // namespace

Verdict diff_setups(const Setup& before, const Setup& after) { return SetupComparer(before, after).run(); }

Setup as_renamed_in(const Setup& before, const Setup& after) { return SetupComparer(before, after).renamed(); }

void add_setups(const Setup& before, const Setup& after, Diff& diff) {
    const Verdict verdict = diff_setups(before, after);
    diff.findings.insert(diff.findings.begin(), verdict.findings.begin(), verdict.findings.end());
    diff.evidence.add(verdict.evidence);
}

}  // namespace animstep
