// Lets animstep drive Bullet's stepSimulation, drawing a body through its motion state.
//
//     c++ bullet.cpp $(pkg-config --cflags --libs bullet) -o bullet-game
//     animstep simulate --game './bullet-game 10'
//
// The argument is maxSubSteps. Bullet's own default is 1, and 0 makes the step variable.

#include <btBulletDynamicsCommon.h>

#include <animstep/timestep/game_adapter.hpp>
#include <cstdlib>

namespace {

constexpr btScalar step = btScalar{1} / 60;

/// stepSimulation returns the steps that were due, and not those that it ran, so they are counted here.
class CountingWorld final : public btDiscreteDynamicsWorld {
public:
    using btDiscreteDynamicsWorld::btDiscreteDynamicsWorld;

    std::int64_t steps = 0;

    [[nodiscard]] double alpha() const { return m_localTime / step; }

protected:
    void internalSingleStepSimulation(btScalar length) override {
        ++steps;
        btDiscreteDynamicsWorld::internalSingleStepSimulation(length);
    }
};

struct RollingBall {
    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher{&configuration};
    btDbvtBroadphase broadphase;
    btSequentialImpulseConstraintSolver solver;
    btSphereShape sphere{0.5};
    btDefaultMotionState motion;
    btRigidBody ball{1, &motion, &sphere};
    CountingWorld world{&dispatcher, &broadphase, &solver, &configuration};

    RollingBall() {
        world.setGravity({0, 0, 0});
        world.addRigidBody(&ball);
        ball.setLinearVelocity({3, 0, 0});
    }
};

std::vector<double> numbers_of(const btVector3& vector) { return {vector.x(), vector.y(), vector.z()}; }

}  // namespace

int main(int argc, char** argv) {
    const int most_steps = argc > 1 ? std::atoi(argv[1]) : 1;
    return animstep::serve_game<RollingBall>(60, [&](RollingBall& game, double dt) {
        game.world.steps = 0;
        game.world.stepSimulation(static_cast<btScalar>(dt), most_steps, step);
        return animstep::GameAnswer{game.world.steps, most_steps > 0 ? std::optional(game.world.alpha()) : std::nullopt,
                                    numbers_of(game.ball.getWorldTransform().getOrigin()),
                                    numbers_of(game.motion.m_graphicsWorldTrans.getOrigin())};
    });
}
