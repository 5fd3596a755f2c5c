#pragma once

#include <gmock/gmock.h>

#include "tests/tools/shell.hpp"

namespace throng::testing {

class CommandTest : public ::testing::Test {
protected:
    Outcome succeed(const std::string& commandLine) {
        Outcome outcome = shell.run(commandLine);
        EXPECT_EQ(outcome.status, 0) << commandLine;
        EXPECT_EQ(outcome.err, "") << commandLine;
        return outcome;
    }

    void expectRefusal(const std::string& commandLine, const std::string& cause) {
        SCOPED_TRACE(commandLine);
        const std::vector<std::string> before = shell.names();
        const Outcome outcome = shell.run(commandLine);
        EXPECT_EQ(outcome.status, 2);
        EXPECT_EQ(outcome.out, "");
        EXPECT_THAT(outcome.err, ::testing::HasSubstr(cause));
        EXPECT_EQ(shell.names(), before);
    }

    /// Presses Ctrl-C once a shell condition holds.
    Outcome interrupt(const std::string& commandLine, const std::string& condition) {
        return shell.run(commandLine + " & until " + condition +
                         " || ! kill -0 $!; do sleep 0.02; done; kill -INT $!; wait $!");
    }

    Shell shell;
};

}  // namespace throng::testing
