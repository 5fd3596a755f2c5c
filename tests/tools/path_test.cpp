// `throng path`.
#include <nlohmann/json.hpp>

#include "tests/tools/command_test.hpp"

namespace throng::testing {
namespace {

class PathCommand : public CommandTest {
protected:
    /// A wall across a floor, with a gap 100 wide at one end.
    PathCommand() {
        shell.write("s.toml",
                    "[level]\nboxes = [{center = [0, 0, -50], size = [2000, 1000, 100]}, {center = [0, -50, "
                    "150], size = [20, 900, 300]}]\n"
                    "[[crowd]]\npositions = [[-500, 0, 2.15]]\n");
    }

    nlohmann::json lengthsOf(const std::string& options) {
        return nlohmann::json::parse(succeed("throng path s.toml --json " + options).out).at("lengths");
    }
};

TEST_F(PathCommand, FindsOneWay) {
    EXPECT_NEAR(lengthsOf("--from -300,0,0 --to 300,0,0").at(0).get<double>(), 1075, 20);
    EXPECT_TRUE(lengthsOf("--from -300,0,0 --to 300,0,0 --radius 60").at(0).is_null());
    EXPECT_THAT(succeed("throng path s.toml --from -300,10,0 --to -300,410,0").out,
                ::testing::HasSubstr("400.0 cm long"));
    EXPECT_THAT(succeed("throng path s.toml --from 0,9000,0 --to 300,0,0").out,
                ::testing::HasSubstr("the start is not on"));
}

TEST_F(PathCommand, ReadsQueriesAsSpreadsheetsWriteThem) {
    const auto expected = nlohmann::json::parse("[300.5, null]");
    shell.write("a.csv", "x,y,z,to_x,to_y,to_z\n-500,0,0,-199.5,0,0\n-500,0,0,0,5000,0\n");
    shell.write(
        "b.csv",
        "\xEF\xBB\xBFName;TO_X;to_y;to_z;X;Y;Z\r\n\"a;b\";-199,5;0;0;-500;0;0\r\n\r\nc;0;5000;0;-500;0;0");
    EXPECT_EQ(lengthsOf("--queries a.csv"), expected);
    EXPECT_EQ(lengthsOf("--queries b.csv"), expected);
}

TEST_F(PathCommand, RefusesBadInput) {
    shell.write("nan.csv", "x,y,z,to_x,to_y,to_z\n0,0,0,nan,0,0\n");
    shell.write("short.csv", "x,y,z,to_x,to_y\n0,0,0,0,0\n");
    shell.write("wall.obj", "v 0 0 0\nv 2 0 0\nv 0 3 0\nf 1 2 3\n");
    expectRefusal("throng path s.toml", "give --from and --to");
    expectRefusal("throng path s.toml --from 1,2 --to 1,2,3", "--from has 2 numbers");
    expectRefusal("throng path s.toml --from 1,2,nan --to 1,2,3", "--from is 'nan'");
    expectRefusal("throng path s.toml --queries nan.csv", "nan.csv:2: to_x is 'nan'");
    expectRefusal("throng path s.toml --queries short.csv", "no column 'to_z'");
    expectRefusal("throng path wall.obj --from 0,0,0 --to 1,1,1", "no floor");
}

}  // namespace
}  // namespace throng::testing
