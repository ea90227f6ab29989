#include <animstep/bake/key_search.hpp>
#include <animstep/bake/knots.hpp>
#include <utility>

// A goal's room only guides the search. Whatever is chosen has been rounded as it will be stored, and passed the judge.
namespace animstep {
namespace {

constexpr std::size_t most_shared_timelines = 48;

// How many times the room a chord may stray. Moving its ends then takes a third or more off that.
constexpr float stretch_of_own_lines = 1.4F;
constexpr float stretch_of_shared_lines = 1.9F;
constexpr float stretch_of_cubics = 0.95F;

/// What a channel counts of a new timeline's cost, since others may come to share it.
constexpr double share_of_own_times = 0.9;

/// An overshoot that other weights may yet cure.
constexpr float near_miss = 1.7F;

struct KeyChoice {
    KeyFit exact;
    KeyFit rounded;
    KeyRounding rounding;
    double cost = std::numeric_limits<double>::infinity();
    float overshoot = 0;

    [[nodiscard]] bool passes() const { return overshoot <= 1; }
};

/// `keys` of the `sites`, evenly spread.
Knots even_knots(std::size_t sites, std::size_t keys) {
    Knots knots(keys);
    for (std::size_t key = 1; key < keys; ++key) knots[key] = (key * (sites - 1) + (keys - 1) / 2) / (keys - 1);
    return knots;
}

class KeySearch {
public:
    KeySearch(const ChannelGoal& goal, const SearchTerms& terms, const FitJudge& judge, SharedTimelines& shared)
        : goal_(&goal), terms_(&terms), judge_(&judge), shared_(&shared.entries), all_(every_site()) {
        float least = goal.room[0];
        double total = 0;
        for (const float room : goal.room) {
            least = std::min(least, room);
            total += room;
        }
        usual_room_ = std::max(1e-20, (least + total / static_cast<double>(goal.room.size())) / 2);
        even_weights_.resize(goal.room.size());
        std::ranges::transform(goal.room, even_weights_.begin(),
                               [&](float room) { return static_cast<float>(usual_room_) / room; });
    }

    std::optional<KeyFit> run() {
        const double own_cost = try_own_keys();
        const Knots knots = place_knots(*goal_, *all_, false, stretch_of_own_lines, all_->size());
        if (all_->styles.empty() && terms_->form != KeyForm::floats) try_shared(knots.size());
        if (may_win(knots.size(), 1)) try_knots(knots, false);
        // A cubic key costs three, so only a smooth curve can gain.
        if (terms_->cubics && knots.size() >= 7 && (2 * knots.size() <= all_->size() || is_curved())) {
            std::size_t most = knots.size() * 2 / 5;
            while (most >= 2 && !may_win(most, 3)) most = most * 7 / 8;
            const Knots few = most < 2 ? Knots{} : place_knots(*goal_, *all_, true, stretch_of_cubics, most);
            if (!few.empty()) try_knots(few, true);
        }
        if (!best_.rounded.timeline && !terms_->own) consider(test(fit_through(*goal_, all_, false), {}));
        if (!best_.rounded.timeline || own_cost <= best_.cost) {
            if (own_timeline_) pay_for(own_timeline_);
            return {};
        }
        pay_for(best_.rounded.timeline);
        return std::move(best_.rounded);
    }

private:
    [[nodiscard]] bool is_curved() const { return terms_->own == nullptr || !terms_->own->styles.empty(); }

    /// Also offers even spacings of those sites, for channels to share.
    std::shared_ptr<const KeyTimeline> every_site() {
        const Track& sites = *goal_->sites;
        const bool plain = sites.styles.empty();
        for (const auto& [timeline, unpaid] : *shared_) {
            if (plain && timeline->times == sites.times) return timeline;
        }
        auto all = make_timeline(*goal_, even_knots(sites.size(), sites.size()));
        if (!plain || terms_->sharers < 2 || terms_->form == KeyForm::floats) return all;
        const double unpaid = std::max(0.5, 2 / static_cast<double>(terms_->sharers));
        offer(all, unpaid / 2);
        for (std::size_t stride = 2, keys = sites.size(); keys > 2 && terms_->sharers > 3;
             stride += stride / 3 + (stride < 3 ? 1 : 0)) {
            const std::size_t fewer = (sites.size() - 2) / stride + 2;
            if (std::exchange(keys, fewer) != fewer)
                offer(make_timeline(*goal_, even_knots(sites.size(), keys)), unpaid);
        }
        return all;
    }

    void offer(std::shared_ptr<const KeyTimeline> timeline, double unpaid) {
        if (shared_->size() == most_shared_timelines) shared_->erase(shared_->begin() + most_shared_timelines / 2);
        shared_->push_back({std::move(timeline), unpaid});
    }

    [[nodiscard]] SharedTimelines::Entry* find_shared(const KeyTimeline& timeline) const {
        const auto found = std::ranges::find_if(*shared_, [&](const auto& each) {
            return each.timeline.get() == &timeline || each.timeline->times == timeline.times;
        });
        return found == shared_->end() ? nullptr : &*found;
    }

    void pay_for(const std::shared_ptr<const KeyTimeline>& timeline) {
        if (SharedTimelines::Entry* known = find_shared(*timeline)) {
            known->unpaid = 0;
        } else if (timeline->styles.empty() && terms_->form != KeyForm::floats) {
            offer(timeline, 0);
        }
    }

    [[nodiscard]] double cost_of(const KeyFit& fit, KeyRounding rounding) const {
        const SharedTimelines::Entry* known = find_shared(*fit.timeline);
        return cost_of_values(terms_->form, *goal_, fit, rounding) +
               cost_of_times(terms_->form, fit.timeline->size()) *
                   (known != nullptr ? known->unpaid : share_of_own_times);
    }

    /// About the least that a row of values costs.
    [[nodiscard]] double row_cost() const {
        const auto lanes = static_cast<double>(goal_->sites->lanes);
        if (terms_->form == KeyForm::gltf)
            return lanes * (first_rounding(1, 3, false).numbers == KeyNumbers::floats ? 4 : 2);
        return terms_->form == KeyForm::meshopt ? std::min(lanes, 4.0) * 0.6 : 1;
    }

    /// Whether that many keys, with times of their own, could cost less than the best so far.
    [[nodiscard]] bool may_win(std::size_t keys, int rows_each) const {
        const double json = terms_->form == KeyForm::floats ? 0 : 90;
        return json + cost_of_times(terms_->form, keys) * share_of_own_times +
                   static_cast<double>(keys) * rows_each * row_cost() <
               best_.cost;
    }

    /// For rounding that may take `share` of the room.
    [[nodiscard]] KeyRounding first_rounding(double share, std::size_t keys, bool cubic) const {
        const TrackKind kind = goal_->sites->kind;
        // With so few keys, a float's shorter accessor makes up for its bytes.
        if (terms_->form == KeyForm::floats || (keys < 3 && !cubic && kind != TrackKind::weights)) return {};
        const bool packs = terms_->form == KeyForm::meshopt;
        if (goal_->turns() && !terms_->shorts) return {};
        if (goal_->turns())
            return packs && !cubic ? KeyRounding{KeyNumbers::filtered, usual_room_ * share}
                                   : KeyRounding{KeyNumbers::shorts};
        if (packs && most_of(lane_sizes(terms_->offset)) == 0) return {KeyNumbers::steps, usual_room_ * share};
        return kind == TrackKind::weights && usual_room_ > 5e-5 ? KeyRounding{KeyNumbers::shorts} : KeyRounding{};
    }

    KeyChoice test(KeyFit fit, KeyRounding rounding) {
        KeyChoice choice{.rounded = fit};
        choice.exact = std::move(fit);
        choice.rounding = round_fit(choice.rounded, rounding);
        if (most_of(lane_sizes(terms_->offset)) > 0) {
            for (Four& value : choice.rounded.values) value = (value + terms_->offset) - terms_->offset;
        }
        choice.overshoot = (*judge_)(choice.rounded, overshoot_);
        if (choice.passes()) choice.cost = cost_of(choice.rounded, choice.rounding);
        return choice;
    }

    /// Keeps it if it is the cheapest, with the coarsest rounding that passes.
    void consider(KeyChoice choice) {
        for (int round = 0; round < 3 && choice.cost < 1.15 * best_.cost; ++round) {
            // Where the rounding is most of the error, a coarser one has no chance.
            if (choice.overshoot > 0.9F && choice.rounding.has_step()) break;
            KeyRounding coarser = choice.rounding;
            if (coarser.has_step()) {
                coarser.step *= coarser.numbers == KeyNumbers::steps || choice.overshoot < 0.5F ? 2.1 : 1.55;
            } else if (goal_->sites->kind == TrackKind::weights && coarser.numbers == KeyNumbers::shorts) {
                coarser.numbers = KeyNumbers::bytes;
            } else {
                break;
            }
            KeyChoice next = test(choice.exact, coarser);
            if (next.cost >= choice.cost) break;
            choice = std::move(next);
        }
        if (choice.cost < best_.cost) best_ = std::move(choice);
    }

    /// Returns what they cost as they are, and tries them rounded where no other candidate is much the same.
    double try_own_keys() {
        const Track* own = terms_->own;
        if (own == nullptr) return best_.cost;
        KeyFit fit = own->styles.empty() ? fit_through(*goal_, all_, false) : fit_as_keyed(*goal_, *own, all_);
        own_timeline_ = fit.timeline;
        const auto repeats = static_cast<double>(terms_->form == KeyForm::floats ? 1 : terms_->repeats);
        const double cost = cost_of(fit, {}) / repeats;
        if (terms_->form == KeyForm::floats || (repeats == 1 && own->styles.empty())) return cost;
        // Channels that are alike stay so only if they are rounded alike.
        KeyRounding rounding = first_rounding(0.5, own->size(), fit.cubic());
        if (repeats > 1 && rounding.has_step()) rounding.step = std::ldexp(1.0, std::ilogb(rounding.step) & ~1);
        KeyChoice choice = test(std::move(fit), rounding);
        choice.cost /= repeats;
        if (repeats == 1) {
            consider(std::move(choice));
        } else if (choice.passes()) {
            best_ = std::move(choice);
        }
        return cost;
    }

    /// Least squares leaves a few peaks. More weight on those flattens them.
    KeyChoice fit_flat(const std::shared_ptr<const KeyTimeline>& timeline, KeyRounding rounding) {
        KeyFit fit = fit_through(*goal_, timeline, true);
        fit_lines(*goal_, even_weights_, {}, fit);
        KeyChoice choice = test(std::move(fit), rounding);
        if (choice.passes() || choice.overshoot > near_miss) return choice;
        weights_ = even_weights_;
        reweigh();
        fit_lines(*goal_, weights_, {}, choice.exact);
        return test(std::move(choice.exact), rounding);
    }

    void reweigh() {
        for (std::size_t column = 0; column < weights_.size(); ++column) {
            const float over = std::clamp(overshoot_[column] * 1.4F, 1.0F, 2.0F);
            weights_[column] *= over * over;
        }
    }

    /// From the cheapest up, until one passes.
    void try_shared(std::size_t own_keys) {
        std::vector<std::pair<double, std::shared_ptr<const KeyTimeline>>> order;
        const double own_cost =
            cost_of_times(terms_->form, own_keys) + 1.1 * row_cost() * static_cast<double>(own_keys);
        for (const auto& [timeline, unpaid] : *shared_) {
            const double cost = cost_of_times(terms_->form, timeline->size()) * unpaid +
                                row_cost() * static_cast<double>(timeline->size());
            if (cost < own_cost && 5 * timeline->size() >= 4 * own_keys && timeline != all_)
                order.emplace_back(cost, timeline);
        }
        std::ranges::stable_sort(order, {}, [](const auto& each) { return each.first; });
        int tries = 3;
        for (const auto& [cost, timeline] : order) {
            if (!may_follow(*goal_, *timeline, stretch_of_shared_lines)) continue;
            KeyChoice choice = fit_flat(timeline, first_rounding(0.4, timeline->size(), false));
            const bool passes = choice.passes();
            consider(std::move(choice));
            if (passes || --tries == 0) break;
        }
        // With every key, all the room is left for rounding. Packed, that often beats fewer keys.
        const double least =
            row_cost() * static_cast<double>(all_->size()) * (terms_->form == KeyForm::meshopt ? 0.3 : 1);
        if (least >= own_cost || 90 + least >= best_.cost) return;
        for (const double share : {1.4, 0.6, 0.2}) {
            KeyChoice choice = test(fit_through(*goal_, all_, share > 0.3), first_rounding(share, all_->size(), false));
            if (choice.passes()) return consider(std::move(choice));
        }
    }

    /// Mends each stretch that fails, until none does: first by moving its keys, and then with a knot more.
    void try_knots(const Knots& knots, bool cubic) {
        constexpr int rounds_of_moving = 4;  // after which keys go back on the aim, where more of them surely help
        weights_ = even_weights_;
        KeyFit fit = fit_through(*goal_, make_timeline(*goal_, knots), true);
        std::vector<char> loose;
        for (int round = 0; round < 12 && may_win(fit.timeline->size(), cubic ? 3 : 1); ++round) {
            if (cubic) fit = fit_cubics(*goal_, fit.timeline);
            if (!cubic && round < rounds_of_moving) fit_lines(*goal_, weights_, loose, fit);
            const KeyRounding rounding = first_rounding(round < 6 ? 0.3 : 0.1, fit.timeline->size(), cubic);
            KeyChoice choice = test(std::move(fit), rounding);
            if (choice.passes()) return consider(std::move(choice));
            reweigh();
            fit = mended(*goal_, *all_, choice.exact, overshoot_, cubic || round > 0 ? 1 : near_miss,
                         round + 1 >= rounds_of_moving, loose);
            if (fit.timeline->size() == choice.exact.timeline->size() && (cubic || round > 6)) return;
        }
    }

    const ChannelGoal* goal_;
    const SearchTerms* terms_;
    const FitJudge* judge_;
    std::vector<SharedTimelines::Entry>* shared_;
    std::shared_ptr<const KeyTimeline> all_;
    std::shared_ptr<const KeyTimeline> own_timeline_;
    double usual_room_ = 0;
    std::vector<float> even_weights_;
    std::vector<float> weights_;
    std::vector<float> overshoot_;  // of the latest test
    KeyChoice best_;
};

}  // namespace

std::optional<KeyFit> cheapest_keys(const ChannelGoal& goal, const SearchTerms& terms, const FitJudge& judge,
                                    SharedTimelines& shared) {
    return KeySearch(goal, terms, judge, shared).run();
}

}  // namespace animstep
