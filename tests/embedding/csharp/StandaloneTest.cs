// What works without a world, in Unity's space: metres, with Z forward and Y up.
using System;
using System.Linq;
using Throng;
using static WrapperTest;

static class StandaloneTest {
    static bool Near(double value, double expected, double tolerance = 1e-4) => Math.Abs(value - expected) < tolerance;

    static void NavMeshOfPieces(Context context) {
        Piece floor = context.BakeBox(new Box(new DVec3(-50, -1, -50), new DVec3(50, 0, 50)));
        Piece mud = context.BakeBox(new Box(new DVec3(-4, 0, -2), new DVec3(0, 0.1, 2)));
        // Each list is converted apart. The mud bars the left of the way, and the volume the right.
        NavMesh mesh = context.CreateNavMesh(
            Pinned.Of(floor.Handle, mud.Handle), Pinned.Of(new PlacementDef(), new PlacementDef { Surface = 7 }),
            surfaces: Pinned.Of(new SurfaceCost { Surface = 7, Cost = 10 }),
            volumes: Pinned.Of(new CostVolume { Box = new Box(new DVec3(0, -1, -2), new DVec3(4, 1, 2)), Cost = 10 }));
        floor.Dispose();
        mud.Dispose();
        var lengths = new Pinned<float>(1);
        var south = Pinned.Of(new Vec3(0, 0, -6));
        var north = Pinned.Of(new Vec3(0, 0, 6));
        mesh.Distances(south, north, lengths);
        Expect(Near(lengths.Array[0], 2 * Math.Sqrt(32) + 4, 0.5), "a way round the mud and the volume");
        Expect(Near(mesh.Stats().Area, 99.32 * 99.32, 50), "an area in square metres");

        World world = context.CreateWorld();
        world.AddPiece(context.BakeBox(new Box(new DVec3(-50, -1, -50), new DVec3(50, 0, 50))));
        mesh = world.BakeNavMesh();
        world.Dispose();
        mesh.Distances(south, north, lengths);
        Expect(Near(lengths.Array[0], 12), "a mesh to outlive its world");
    }

    static void Abilities(Context context) {
        World system = context.CreateAbilitySystem(1);
        system.DefineRules(@"
            attributes.Health = 100
            [[effect]]
            name = 'poison'
            duration = 5
            period = 1
            modifiers = [{ attribute = 'Health', op = 'add', value = -7 }]", null, new Items<NamedClip>());
        var owners = new Pinned<Character>(2);
        var health = new Pinned<float>(2);
        system.SpawnAbilityOwners(owners);
        system.ApplyEffect(owners.Slice(0, 1), new ApplyDef { Effect = system.FindEffect("poison") });
        system.StepAbilities(2.5f);
        system.ReadAttribute(owners, system.FindAttribute("Health"), health);
        Expect(health.Array.SequenceEqual(new[] { 79f, 100f }), "three executions on one of two");
        ExpectRefusal(() => system.Step(1), Status.ErrorUnsupported, "standalone ability system");
    }

    static void Animation(Context context) {
        World animator = context.CreateAnimator();
        Clip clip = animator.AddClip(Pinned.Of(0f, 1f), Pinned.Of(new Vec3(), new Vec3(0, 0, 2)));
        animator.Play(Pinned.Of(new Character(0, 1)), clip);
        animator.StepAnimator(0.25f, Pinned.Of(new Vec3()), Pinned.Of(90f));
        RootMotion motion = animator.RootMotions()[0];
        Expect(motion.Kind == RootMotionKind.Played && Near(motion.Translation.X, 0.5), "a quarter of the clip, to the right");
    }

    static void GridsMasksAndNotes(Context context) {
        var box = new Box(new DVec3(), new DVec3(8, 1, 8));
        var points = Pinned.Of(new Vec3(2.5f, 90, 5.5f));
        var codes = new Pinned<ulong>(1);
        context.MortonEncode2d(box, 3, points, codes);
        Expect(codes.Array[0] == 25, "the cell that is 5 forward and 2 right");
        Octree tree = context.CreateOctree();
        tree.Rebuild(new Objects { Positions = points, Box = box, HasBox = true });
        Expect(tree.OutsideCount() == 1, "a point above the box");

        Mask mask = context.CreateMask(new MaskDef { Width = 100, Height = 100 });
        mask.StampWithRadii(new BrushDef { Shape = BrushShape.Square, Strength = 1 }, Pinned.Of(new Pair(50, 50)), Pinned.Of(new Pair(10, 5)));
        Expect(Near(mask.Coverage().Progress, 0.02), "20 by 10 pixels");

        World world = context.CreateWorld();
        var notes = Pinned.Of<byte>(4, 5, 6);
        Snapshot snapshot = context.CreateSnapshot();
        snapshot.SaveWithNotes(world, notes);
        Expect(snapshot.Notes().ToArray().SequenceEqual(notes.Array), "a snapshot's notes");
        byte[] bytes = world.EncodeWithNotes(notes).ToArray();
        UIntPtr offset, count = context.NotesOfSnapshot(Pinned.Of(bytes), out offset);
        Expect(bytes.Skip((int)offset).Take((int)count).SequenceEqual(notes.Array), "an encoding's notes");
    }

    struct Pair {
        public float X, Y;
        public Pair(float x, float y) { X = x; Y = y; }
    }

    internal static void Run() {
        var context = Context.Create(new ContextDef { Space = HostSpace.Unity });
        NavMeshOfPieces(context);
        Abilities(context);
        Animation(context);
        GridsMasksAndNotes(context);
    }
}
