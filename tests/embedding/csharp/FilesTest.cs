// Levels, clips and scenes from files.
using System;
using System.IO;
using Throng;
using static WrapperTest;

static class FilesTest {
    static string InSource(string path) => Path.Combine(Environment.GetEnvironmentVariable("THRONG_SOURCE"), path);

    internal static void Run() {
        using (var context = Context.Create(new ContextDef { Space = HostSpace.Godot, Threads = 1 }))
        using (var world = context.CreateWorld())
        using (var floor = context.LoadPiece(InSource("tests/tools/fixtures/exports/keep.glb"), "Floor"))
        using (var clips = context.OpenClipFile(InSource("tests/tools/fixtures/exports/walker.glb")))
        using (var feet = Pinned.Of(new Vec3(0, 0.0215f, 0)))
        using (var hero = new Pinned<Character>(1)) {
            Expect(Math.Abs(floor.Bounds().Max.X - 10) < 1e-3, "the level in the file's own axes");
            world.AddPiece(floor);
            world.Spawn(new SpawnDef { Type = world.AddType(), Feet = feet }, hero);
            world.Play(hero, world.LoadClip(clips, clips.Name(1)));
            for (int tick = 0; tick < 60; ++tick) world.Step(1f / 60);
            world.Read(hero, new ReadDef { Feet = feet });
            Expect(Math.Abs(feet.Array[0].Z + 1.5) < 0.01, "the clip's travel");
            ExpectRefusal(() => world.LoadClip(clips, "Run"), Status.ErrorBadFile, "no animation is named 'Run'");

            Simulation simulation = context.LoadSimulation(InSource("examples/scenes/courtyard.toml"), 1);
            World played = simulation.World();
            simulation.Tick();
            played.Read(simulation.Characters(), new ReadDef { Feet = feet });
            Expect(simulation.TicksDone() == 1 && simulation.Characters().Count == 1, "a tick of the scene");
            simulation.Dispose();
            ExpectRefusal(() => played.Step(1), Status.ErrorInvalidArgument, "world is null");
        }
    }
}
