// Siege CHARACTERS TICKS FILE...: plays each scene on two threads as a game would, and prints its hash, or prints a level's
// triangles. It fails if a frame allocates.
using System;
using System.Numerics;
using Throng;

using var context = Context.Create(new ContextDef { Space = HostSpace.Godot, Threads = 2 });
foreach (string file in args[2..]) {
    if (file.EndsWith(".toml")) {
        Play(file);
    } else {
        using var mesh = context.LoadLevelMesh(file);
        Console.WriteLine(mesh.IndexCount() / 3);
    }
}

try {
    context.LoadLevelMesh("forteresse_détruite.fbx");
    throw new Exception("a missing file was read");
} catch (ThrongException refusal) when (refusal.Message.Contains("forteresse_détruite.fbx: cannot open")) {
}

void Play(string scene) {
    using var siege = context.LoadSimulation(scene, uint.Parse(args[0]));
    World world = siege.World();
    var feet = new Vector3[100_000];
    var turns = new Quaternion[feet.Length];
    int ticks = int.Parse(args[1]), events = 0;

    void Frame() {
        siege.Tick();
        ReadOnlySpan<Character> crowd = siege.Characters().AsSpan();
        world.Read(crowd, feet.AsSpan(), turns.AsSpan(), rewind: 0.5f);
        foreach (WorldEvent happened in world.Events()) events += happened.Character.Generation != 0 ? 1 : 0;
    }

    Frame();
    long before = GC.GetAllocatedBytesForCurrentThread();
    for (int tick = 1; tick < ticks; ++tick) Frame();
    long allocated = GC.GetAllocatedBytesForCurrentThread() - before;
    if (allocated != 0) throw new Exception($"the frames allocated {allocated} bytes");
    if (events == 0) throw new Exception("no event was read");
    if (feet[0] == Vector3.Zero || Math.Abs(turns[0].Length() - 1) > 1e-3) throw new Exception("no pose was read");
    Console.WriteLine($"{world.StateHash():x16}");

    // Spans going in, of one element for all, move a character in the host's axes.
    Span<Character> first = stackalloc Character[] { siege.Characters()[0] };
    world.SetVelocity<Vector3>(first, stackalloc Vector3[] { new Vector3(1, 0, -2) });
    Span<Vector3> velocity = stackalloc Vector3[1];
    world.Read(first, default, default(Span<Quaternion>), velocity);
    if (Vector3.Distance(velocity[0], new Vector3(1, 0, -2)) > 1e-4) throw new Exception($"the velocity is {velocity[0]}");
}
