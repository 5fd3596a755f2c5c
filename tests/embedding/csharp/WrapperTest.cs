// With "layouts", prints each struct's size and offsets. Otherwise checks the wrapper.
using System;
using System.Linq;
using System.Runtime.InteropServices;
using Throng;

static class WrapperTest {
    struct Actor {
        public float Health;
        public DVec3 Position;
        public Quat Rotation;
    }

    internal static void Expect(bool holds, string what) {
        if (!holds) throw new Exception("expected " + what);
    }

    internal static void ExpectRefusal(Action call, Status status, string words) {
        try {
            call();
        } catch (ThrongException error) {
            Expect(error.Status == status && error.Message.Contains(words), $"'{words}' in '{error.Message}'");
            return;
        }
        Expect(false, "a refusal: " + words);
    }

    static void PrintLayouts() {
        foreach (Type type in typeof(World).Assembly.GetExportedTypes()) {
            if (!type.IsValueType || type.IsEnum || type.IsGenericType || type.GetFields().Length == 0) continue;
            if (!type.IsNested && typeof(Native).GetNestedType(type.Name) != null) continue; // its twin has C's layout
            // Only an array of blittable elements can be pinned.
            GCHandle.Alloc(Array.CreateInstance(type, 1), GCHandleType.Pinned).Free();
            Console.WriteLine($"{type.Name} {Marshal.SizeOf(type)}");
            foreach (var field in type.GetFields())
                Console.WriteLine($"{type.Name}.{field.Name} {Marshal.OffsetOf(type, field.Name)}");
        }
    }

    static void Main(string[] arguments) {
        if (arguments.Contains("layouts")) {
            PrintLayouts();
            return;
        }
        var context = Context.Create(new ContextDef { Space = HostSpace.Godot });
        World world = context.CreateWorld();
        world.AddPiece(context.BakeBox(new Box(new DVec3(-500, -1, -500), new DVec3(500, 0, 500))));
        var actors = Pinned.Of(new Actor { Health = 7, Position = new DVec3(1, 1, 0) }, new Actor { Position = new DVec3(9, 1, 0) });
        var crowd = new Pinned<Character>(2);
        var modes = new Pinned<Mode>(2);
        var read = new ReadDef { Feet = actors.All.Field("Position"), Orientations = actors.All.Field("Rotation"), Modes = modes };
        world.Spawn(new SpawnDef { Type = world.AddType(), Feet = read.Feet, Yaws = Pinned.Of(90f) }, crowd);
        var forward = Pinned.Of(new Vec3(0, 0, -1));

        int landings = 0;
        long before = 0;
        for (int frame = 0; frame < 200; ++frame) {
            if (frame == 2) before = GC.GetAllocatedBytesForCurrentThread();
            world.AddInput(crowd.Slice(0, 1), forward);
            world.SetTargets(crowd, "goal", new TargetDef { Positions = forward });
            world.Step(1f / 60);
            world.Read(crowd, read);
            WorldEventList events = world.Events();
            for (int i = 0; i < events.Count; ++i) landings += events[i].Kind == EventKind.Landed ? 1 : 0;
        }
        Expect(GC.GetAllocatedBytesForCurrentThread() == before, "no allocation in a frame");
        GC.KeepAlive(new byte[64]);
        Expect(GC.GetAllocatedBytesForCurrentThread() > before, "that allocations are counted");
        Expect(landings == 2 && modes.Array[1] == Mode.Walking, "two landings");
        Actor first = actors.Array[0];
        Expect(first.Health == 7 && first.Position.Z < -15 && actors.Array[1].Position.Z == 0, "one to walk along -Z");
        Expect(Math.Abs(first.Rotation.Y + Math.Sqrt(0.5)) < 1e-6, "a right turn to be negative about Y");

        Snapshot snapshot = context.CreateSnapshot();
        snapshot.Save(world);
        byte[] bytes = world.Encode().ToArray();
        Func<ulong> walkOn = () => {
            world.AddInput(crowd, forward);
            world.Step(0.1f);
            return world.StateHash();
        };
        ulong expected = walkOn();
        Expect(walkOn() != expected, "another step to change the hash");
        snapshot.Restore(world);
        Expect(walkOn() == expected, "a rollback to go on as before");
        world.Decode(Pinned.Of(bytes));
        Expect(walkOn() == expected, "decoded bytes to go on as before");
        bytes[bytes.Length / 2] ^= 1;
        ExpectRefusal(() => world.Decode(Pinned.Of(bytes)), Status.ErrorBadFile, "checksum");

        world.DefineRules("tags.names = ['État.Lent']", null, new Items<NamedClip>());
        ExpectRefusal(() => snapshot.Restore(world), Status.ErrorOtherDefinitions, "the rules differ");
        Expect(world.TagName(world.FindTag("État.Lent")) == "État.Lent", "text in UTF-8");
        world.Remove(crowd.Slice(1, 1));
        Expect(world.Contains(crowd.Array[0]) && !world.Contains(crowd.Array[1]), "one to be left");
        ExpectRefusal(() => world.Wander(crowd), Status.ErrorStaleHandle, "1 of the list");
        Mask mask = world.SetMask();
        world.Dispose();
        world.Dispose();
        ExpectRefusal(() => mask.Reset(), Status.ErrorInvalidArgument, "mask is null");
        BuffersTest.Run();
        DefaultsTest.Run();
        CollectionTest.Run();
        StandaloneTest.Run();
        DrawingTest.Run();
        FilesTest.Run();
        Console.WriteLine("passed");
    }
}
