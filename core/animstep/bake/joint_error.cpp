#include <animstep/bake/joint_error.hpp>
#include <glm/matrix.hpp>

namespace animstep {
namespace {

/// A vector at four times.
struct FourVectors {
    Four x{};
    Four y{};
    Four z{};
};

FourVectors column_of(ConstRows matrix, std::size_t column, std::size_t at) {
    return {four_at(matrix[3 * column] + at), four_at(matrix[3 * column + 1] + at),
            four_at(matrix[3 * column + 2] + at)};
}

FourVectors column_error(ConstRows wanted, ConstRows actual, std::size_t column, std::size_t at) {
    const FourVectors a = column_of(actual, column, at);
    const FourVectors b = column_of(wanted, column, at);
    return {a.x - b.x, a.y - b.y, a.z - b.z};
}

Four dots(const FourVectors& a, const FourVectors& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

/// How much of each of the matrix's axes makes up `v`, if they are square to each other.
FourVectors along_axes(ConstRows matrix, std::size_t at, const FourVectors& v) {
    const auto along = [&](std::size_t axis) {
        const FourVectors own = column_of(matrix, axis, at);
        return dots(own, v) / (dots(own, own) + 1e-30F);
    };
    return {along(0), along(1), along(2)};
}

/// The error at a point of the joint's own space.
FourVectors error_at(const std::array<FourVectors, 4>& off, const Vec3& point) {
    const auto lane = [&](Four FourVectors::*of) {
        return off[3].*of + off[0].*of * point.x + off[1].*of * point.y + off[2].*of * point.z;
    };
    return {lane(&FourVectors::x), lane(&FourVectors::y), lane(&FourVectors::z)};
}

std::array<FourVectors, 4> matrix_error(ConstRows wanted, ConstRows actual, std::size_t at) {
    return {column_error(wanted, actual, 0, at), column_error(wanted, actual, 1, at),
            column_error(wanted, actual, 2, at), column_error(wanted, actual, 3, at)};
}

}  // namespace

void load_error(ConstRows wanted, ConstRows actual, const Leverage& joint, std::size_t count, float* squared) {
    const Vec3 centre = joint.load.centre();
    const Vec3 half = joint.load.sides() / 2.0F;
    const Vec3 reach = joint.reach;
    for (std::size_t at = 0; at < count; at += 4) {
        const std::array off = matrix_error(wanted, actual, at);
        const FourVectors middle = error_at(off, centre);
        const Four xx = dots(off[0], off[0]);
        const Four yy = dots(off[1], off[1]);
        const Four zz = dots(off[2], off[2]);
        // Of the two points p + c and p - c, the further is |p|^2 + |c|^2 + 2 |p.c| away, squared.
        const auto pair = [&](int axis, Four own) {
            return (own * reach[axis] + lane_sizes(dots(off[axis], off[3])) * 2) * reach[axis];
        };
        const Four points = dots(off[3], off[3]) + larger_lanes(larger_lanes(pair(0, xx), pair(1, yy)), pair(2, zz));
        // So it is with the four pairs of opposite corners.
        const Four xy = dots(off[0], off[1]) * (half.x * half.y);
        const Four xz = dots(off[0], off[2]) * (half.x * half.z);
        const Four yz = dots(off[1], off[2]) * (half.y * half.z);
        const Four x = dots(middle, off[0]) * half.x;
        const Four y = dots(middle, off[1]) * half.y;
        const Four z = dots(middle, off[2]) * half.z;
        const Four crossed =
            larger_lanes(larger_lanes(xy + xz + yz + lane_sizes(x + y + z), xy - xz - yz + lane_sizes(x + y - z)),
                         larger_lanes(xz - xy - yz + lane_sizes(x - y + z), yz - xy - xz + lane_sizes(x - y - z)));
        const Four corners = dots(middle, middle) + xx * (half.x * half.x) + yy * (half.y * half.y) +
                             zz * (half.z * half.z) + crossed * 2;
        put_four(larger_lanes(points, corners), squared + at);
    }
}

// The errors pull on the load as forces would, and it turns as a rigid body does.
void turn_back(ConstRows wanted, ConstRows actual, const Leverage& joint, std::span<Four> rotations) {
    const Vec3 centre = joint.load.centre();
    const Vec3 half = glm::max(joint.load.sides() / 2.0F, 0.6F * joint.reach);
    const Vec3 spread = half * half;
    const float size = glm::dot(centre, centre) + spread.x + spread.y + spread.z;
    if (!(size > 1e-20F && size < 1e20F)) return;
    glm::mat3 inertia = glm::mat3(size) - glm::outerProduct(centre, centre);
    for (int axis = 0; axis < 3; ++axis) inertia[axis][axis] -= spread[axis] - 1e-4F * size;
    const glm::mat3 yield = glm::inverse(inertia / size) * (-0.5F / size);  // a quaternion has half the angle
    for (std::size_t at = 0; at < rotations.size(); at += 4) {
        const std::array off = matrix_error(wanted, actual, at);
        const FourVectors pull = along_axes(wanted, at, error_at(off, centre));
        const FourVectors x = along_axes(wanted, at, off[0]);
        const FourVectors y = along_axes(wanted, at, off[1]);
        const FourVectors z = along_axes(wanted, at, off[2]);
        const FourVectors torque{pull.z * centre.y - pull.y * centre.z + y.z * spread.y - z.y * spread.z,
                                 pull.x * centre.z - pull.z * centre.x + z.x * spread.z - x.z * spread.x,
                                 pull.y * centre.x - pull.x * centre.y + x.y * spread.x - y.x * spread.y};
        const auto about = [&](int axis) {
            return torque.x * yield[0][axis] + torque.y * yield[1][axis] + torque.z * yield[2][axis];
        };
        const FourVectors turn{about(0), about(1), about(2)};
        const Four squares = dots(turn, turn);
        for (std::size_t i = 0; i < 4 && at + i < rotations.size(); ++i) {
            Four& q = rotations[at + i];
            if (squares[i] < 1e-3F) q = (q + times_vector(q, turn.x[i], turn.y[i], turn.z[i])) * (1 - squares[i] / 2);
        }
    }
}

void shift_back(ConstRows parent, ConstRows wanted, ConstRows actual, const Leverage& joint,
                std::span<Four> positions) {
    const auto least = static_cast<float>(joint.unit * joint.unit / 4);
    for (std::size_t at = 0; at < positions.size(); at += 4) {
        const FourVectors shift = along_axes(parent, at, column_error(wanted, actual, 3, at));
        const auto squared_scale = [&](std::size_t axis) {
            return dots(column_of(parent, axis, at), column_of(parent, axis, at));
        };
        const Four thinnest = -larger_lanes(larger_lanes(-squared_scale(0), -squared_scale(1)), -squared_scale(2));
        for (std::size_t i = 0; i < 4 && at + i < positions.size(); ++i) {
            if (thinnest[i] > least) positions[at + i] -= Four{shift.x[i], shift.y[i], shift.z[i]};
        }
    }
}

Vec3 twist_axis(const Leverage& joint) {
    const Vec3 centre = joint.load.centre() * joint.scale;
    const float length = glm::length(centre);
    if (!(length > 1e-15F && joint.radius > 1e-15)) return Vec3(0);
    const Vec3 axis = centre / length;
    const Vec3 half = joint.load.sides() / 2.0F * joint.scale;
    const Vec3 points = joint.reach * joint.scale;
    const float width = std::max({glm::dot(half * half, 1.0F - axis * axis), points.x * points.x, points.z * points.z});
    return axis * static_cast<float>(std::sqrt(std::max(0.0, 1 - width / (joint.radius * joint.radius))));
}

}  // namespace animstep
