// Throng from C#, in Unity's space: bake a level, spawn, and each frame add input, step and read back.
using System;
using Throng;

static class Embed {
    static void Main() {
        using (var context = Context.Create(new ContextDef { Space = HostSpace.Unity }))
        using (var world = context.CreateWorld())
        using (var floor = context.BakeBox(new Box(new DVec3(-20, -1, -20), new DVec3(20, 0, 20))))
        using (var wall = context.BakeBox(new Box(new DVec3(-20, 0, 5), new DVec3(20, 3, 6))))
        using (var feet = Pinned.Of(new Vec3(-1, 0, 0), new Vec3(0, 0, 0), new Vec3(1, 0, 0)))
        using (var forward = Pinned.Of(new Vec3(0, 0, 1)))
        using (var crowd = new Pinned<Character>(3)) {
            world.AddPiece(floor);
            world.AddPiece(wall);
            CharacterType type = world.AddType(context.CharacterDefPreset(Preset.ThirdPerson));
            world.Spawn(new SpawnDef { Type = type, Feet = feet }, crowd);

            for (int frame = 0; frame < 120; ++frame) {
                world.AddInput(crowd, forward);
                world.Step(1f / 60);
                world.Read(crowd, new ReadDef { Feet = feet });
            }
            foreach (Vec3 spot in feet.Array)
                Console.WriteLine(FormattableString.Invariant($"stopped at x = {spot.X:F2}, z = {spot.Z:F2}"));
        }
    }
}
