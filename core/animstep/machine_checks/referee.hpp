// Watches a machine play, frame by frame, for what goes wrong. It knows no engine.
#pragma once

#include <animstep/machine/player.hpp>
#include <animstep/machine_checks/duties.hpp>

namespace animstep::machines {

enum class FlawKind : std::uint8_t { never_fires, on_unasked, switch_left_on, pair_left_open, cut_off, doubled };

struct FlawKey {
    FlawKind kind = FlawKind::never_fires;
    std::size_t place = none;
    std::string subject;  ///< the event or the switch

    friend auto operator<=>(const FlawKey&, const FlawKey&) = default;
};

struct Flaw {
    FlawKey key;
    std::size_t use = none;
    double time = 0;  ///< of the event, or of the key that turns the switch on
    std::string
        other;  ///< a switch's value; the event that closes a pair; the other clip of a blend; why it never fires
    std::size_t then_in = none;  ///< the place that was playing when it showed
    bool lingers = false;        ///< for a while, and then another clip puts it right
};

class Referee {
public:
    /// Both outlive it.
    Referee(const Layout& layout, const Duties& duties);

    void see(const MachineFrame& frame, std::span<const SwitchValue> switches, double seconds);

    /// What has gone wrong for good since the last call.
    [[nodiscard]] std::vector<Flaw> take_flaws();

    /// What is open now, with no clip playing that would close it.
    [[nodiscard]] std::vector<Flaw> strays() const;
    [[nodiscard]] bool has_strays() const { return !strays_.empty(); }
    [[nodiscard]] bool has_strays_of(std::size_t place) const;

    /// How many times a clip has turned on a switch that it turns off again, or opened a pair.
    [[nodiscard]] std::size_t openings() const { return openings_; }

private:
    struct Stay {
        Visit visit;
        std::vector<std::size_t> played;  ///< uses
        std::vector<Firing> fired;        ///< each once
    };

    struct OpenPair {
        Firing opener;
        const std::string* closer = nullptr;
    };

    struct Stray {
        Flaw flaw;
        double seconds = 0;
    };

    [[nodiscard]] const MachineClip& clip_of(std::size_t use) const { return *layout_->uses[use].clip; }
    [[nodiscard]] Flaw flaw_of(FlawKind kind, std::size_t use, std::size_t event) const;
    void follow_visits(const MachineFrame& frame);
    void end_stay(const Stay& stay);
    void hear(const Firing& firing, const MachineFrame& frame);
    void find_stray_switches(const MachineFrame& frame, std::span<const SwitchValue> switches,
                             std::vector<Flaw>& found);

    const Layout* layout_;
    const Duties* duties_;
    std::vector<Stay> stays_;
    std::vector<OpenPair> open_pairs_;
    std::vector<std::size_t> last_keyed_by_;  // for each switch, a use
    std::vector<bool> is_pulsing_;
    std::vector<Stray> strays_;
    std::vector<Flaw> flaws_;
    std::size_t openings_ = 0;
    std::size_t latest_place_ = none;
};

}  // namespace animstep::machines
