using System;
using Throng;

static class DrawingTest {
    internal static void Run() {
        World world = Context.Create(new ContextDef { Space = HostSpace.Unity }).CreateWorld();
        var crowd = new Pinned<Character>(2);
        CharacterType flyer = world.AddType(new CharacterDef { TracksGait = true, SpawnMode = Mode.Flying });
        world.Spawn(new SpawnDef { Type = flyer, Feet = Pinned.Of(new Vec3(0, 0, -20), new Vec3(0, 0, 20)) }, crowd);
        world.HoldInput(crowd, Pinned.Of(new Vec3(1, 0, 0)));
        for (int tick = 0; tick < 120; ++tick) world.Step(1f / 60);

        var instances = new Pinned<Instance>(2);
        var bands = new Pinned<DrawBand>(1);
        var gaits = new Pinned<Gait>(2);
        var def = new CullDef { Planes = Pinned.Of(new CullPlane { Normal = new Vec3(0, 0, 1) }), Rewind = 0.5f };
        world.Cull(def, instances, bands);
        world.ReadGaits(crowd, 0.5f, gaits);
        Instance seen = instances.Array[0];
        WrapperTest.Expect(bands.Array[0].Count == 1 && seen.Character == 1 && seen.Position.Z == 20, "the one ahead to be seen");
        WrapperTest.Expect(Math.Abs(seen.Speed - 6) < 0.01 && seen.Right > 0.99, "it to move right at 6 m/s");
        WrapperTest.Expect(seen.Phase == gaits.Array[1].Phase, "one phase from both calls");
    }
}
