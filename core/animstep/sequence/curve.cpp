#include <animstep/base/fail.hpp>
#include <animstep/base/text.hpp>
#include <animstep/base/trig.hpp>
#include <animstep/sequence/curve.hpp>
#include <cmath>
#include <functional>

namespace animstep {
namespace {

double bezier(const std::array<float, 4>& controls, double x) {
    const auto lane = [](double first, double second, double s) {
        return ((1 - s) * 3 * s * ((1 - s) * first + s * second)) + s * s * s;
    };
    // x never falls along the curve, so halving finds its parameter, flat stretches included.
    double low = 0;
    double high = 1;
    for (int round = 0; round < 50; ++round) {
        const double middle = (low + high) / 2;
        (lane(controls[0], controls[2], middle) < x ? low : high) = middle;
    }
    return lane(controls[1], controls[3], (low + high) / 2);
}

double bounce_in(double x) {
    const double t = (1 - x) * 2.75;
    const auto hop = [&](double middle, double floor) { return 1 - ((t - middle) * (t - middle) + floor); };
    if (t < 1) return hop(0, 0);
    if (t < 2) return hop(1.5, 0.75);
    return t < 2.5 ? hop(2.25, 0.9375) : hop(2.625, 0.984375);
}

double back_in(double x, double overshoot) { return x * x * ((overshoot + 1) * x - overshoot); }

double elastic_in(double x, double period) {
    return portable::exp2(10 * x - 10) * portable::sincos_degrees((x - 1) / period * 360).cos;
}

/// Takes away the step of about a thousandth that the exponential formulas have at 0. No bound on error survives it.
double from_zero(double (*shape)(double), double x) {
    const double fading = (1 - x) * (1 - x) * (1 - x) * (1 - x);
    return shape(x) - shape(0) * fading * fading * fading * fading;
}

/// Robert Penner's families, each given by its "in" shape. Two of them use other constants for "in-out".
struct Family {
    std::string_view name;
    double (*in)(double);
    double (*half)(double) = nullptr;
};

constexpr std::array<Family, 10> families{{
    {"quad", [](double x) { return x * x; }},
    {"cubic", [](double x) { return x * x * x; }},
    {"quart", [](double x) { return x * x * x * x; }},
    {"quint", [](double x) { return x * x * x * x * x; }},
    {"sine", [](double x) { return 1 - portable::sincos_degrees(90 * x).cos; }},
    {"expo", [](double x) { return from_zero([](double y) { return portable::exp2(10 * y - 10); }, x); }},
    {"circ", [](double x) { return 1 - std::sqrt(1 - x * x); }},
    {"back", [](double x) { return back_in(x, 1.70158); }, [](double x) { return back_in(x, 1.70158 * 1.525); }},
    {"elastic", [](double x) { return from_zero([](double y) { return elastic_in(y, 0.3); }, x); },
     [](double x) { return from_zero([](double y) { return elastic_in(y, 0.45); }, x); }},
    {"bounce", bounce_in},
}};

struct Easing {
    std::string name;
    std::function<double(double)> shape;
};

const std::vector<Easing>& easings() {
    static const std::vector<Easing> table = [] {
        const auto css = [](const std::array<float, 4>& controls) {
            return [=](double x) { return bezier(controls, x); };
        };
        std::vector<Easing> all{{"ease", css({0.25F, 0.1F, 0.25F, 1})},
                                {"ease-in", css({0.42F, 0, 1, 1})},
                                {"ease-out", css({0, 0, 0.58F, 1})},
                                {"ease-in-out", css({0.42F, 0, 0.58F, 1})},
                                {"smoothstep", [](double x) { return x * x * (3 - 2 * x); }}};
        for (const Family& family : families) {
            const auto in = family.in;
            const auto half = family.half != nullptr ? family.half : in;
            const std::string name(family.name);
            all.push_back({"ease-in-" + name, in});
            all.push_back({"ease-out-" + name, [in](double x) { return 1 - in(1 - x); }});
            all.push_back({"ease-in-out-" + name,
                           [half](double x) { return x < 0.5 ? half(2 * x) / 2 : 1 - half(2 - 2 * x) / 2; }});
        }
        return all;
    }();
    return table;
}

constexpr std::array<Named<CurveKind>, 3> plain_curves{
    {{"linear", CurveKind::linear}, {"step", CurveKind::step}, {"cubic", CurveKind::cubic}}};

/// Tools spell one easing "easeInQuad", "ease_in_quad", "in-quad" and "quad-in"; each becomes "inquad".
std::string spelling(std::string_view name) {
    std::string word = lower(name);
    std::erase_if(word, [](char c) { return c == '-' || c == '_' || c == ' '; });
    if (word.size() > 4 && word.starts_with("ease")) word.erase(0, 4);
    for (const Family& family : families) {
        if (word.starts_with(family.name)) return word.substr(family.name.size()).append(family.name);
    }
    return word;
}

}  // namespace

Curve parse_curve(std::string_view name) {
    std::vector<std::string_view> known;
    for (const auto& [word, kind] : plain_curves) {
        if (same_word(word, name)) return {kind};
        known.push_back(word);
    }
    const std::string typed = spelling(name);
    for (std::size_t i = 0; i < easings().size(); ++i) {
        if (spelling(easings()[i].name) == typed) return {CurveKind::eased, static_cast<std::uint8_t>(i)};
        known.emplace_back(easings()[i].name);
    }
    fail("unknown curve {}{}", quote(name), suggestion(name, known));
}

Curve bezier_curve(const std::array<float, 4>& controls) {
    if (!(controls[0] >= 0 && controls[0] <= 1 && controls[2] >= 0 && controls[2] <= 1)) {
        fail("a Bézier curve is [x1, y1, x2, y2], and each x must lie from 0 to 1");
    }
    return {CurveKind::bezier, 0, controls};
}

std::string curve_name(const Curve& curve) {
    if (curve.kind == CurveKind::eased) return easings().at(curve.easing).name;
    return std::string(name_of(curve.kind, plain_curves));
}

double ease(const Curve& curve, double progress) {
    if (progress <= 0) return 0;
    if (progress >= 1) return 1;
    if (curve.kind == CurveKind::step) return 0;
    if (curve.kind == CurveKind::eased) return easings().at(curve.easing).shape(progress);
    return curve.kind == CurveKind::bezier ? bezier(curve.controls, progress) : progress;
}

std::size_t count_easings() { return easings().size(); }

}  // namespace animstep
