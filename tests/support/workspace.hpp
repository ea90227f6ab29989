// A scratch folder in which tests run the built program.
#pragma once

#include <nlohmann/json.hpp>
#include <platform/process.hpp>

#include "support/clips.hpp"

namespace animstep {

struct Outcome {
    int code = 0;
    std::string out;
    std::string errors;

    [[nodiscard]] nlohmann::json json() const { return nlohmann::json::parse(out); }
};

/// For tests of the built program: a scratch folder with a copy of the fixtures' sequences and traces.
class Workspace : public testing::Test {
protected:
    Workspace();

    /// A shell script, in which `animstep` and `toy-player` are on the path and $CORPUS is set.
    [[nodiscard]] Outcome shell(const std::string& script) const;

    /// Runs animstep, and fails the test unless it exits with `code`.
    Outcome run(const std::string& arguments, int code = 0);

    [[nodiscard]] Path path(const std::string& name) const { return folder_ / "work" / name; }
    [[nodiscard]] std::string read(const std::string& name) const { return read_bytes(path(name)); }
    void write(const std::string& name, const std::string& bytes) const { write_file(path(name), bytes); }
    void edit(const std::string& name, const std::string& from, const std::string& to) const {
        write(name, replaced(read(name), from, to));
    }

private:
    cli::ScratchFolder folder_;
};

using Program = Workspace;

/// With a copy of tests/faults: small inputs that once got a wrong answer.
class Faults : public Workspace {
protected:
    Faults() { std::filesystem::copy(fixture("../tests/faults"), path(""), std::filesystem::copy_options::recursive); }

    void accept(const std::string& suite) {
        write("animstep.yaml", suite);
        run("test --update");
    }
};

}  // namespace animstep
