// The twin of scenario.cpp.
using System;
using Throng;

static class Scenario {
    const string Rules = @"
        attributes.Health = 100
        [[effect]]
        name = 'poison'
        duration = 5
        period = 0.25
        modifiers = [{ attribute = 'Health', op = 'add', value = -10 }]";

    static void Main() {
        var context = Context.Create();
        WorldDef worldDef = context.DefaultWorldDef();
        worldDef.Seed = 7;
        World world = context.CreateWorld(worldDef);
        world.AddPiece(context.BakeBox(new Box(new DVec3(-2000, -2000, -100), new DVec3(2000, 2000, 0))));
        var ramp = Pinned.Of(new Vec3(300, -500, 0), new Vec3(900, -500, 200), new Vec3(900, 500, 200), new Vec3(300, 500, 0));
        world.AddPiece(context.BakeTriangles(ramp, Pinned.Of<uint>(0, 1, 2, 0, 2, 3)));
        MaskDef maskDef = context.DefaultMaskDef();
        maskDef.Width = maskDef.Height = 256;
        Mask mask = world.SetMask(maskDef);
        world.DefineRules(Rules, null, new Items<NamedClip>());
        WarpDef window = context.DefaultWarpDef();
        window.End = 1;
        window.Target = Pinned.Text("goal").All.Address;
        Clip lunge = world.AddClip(Pinned.Of(0f, 1f), Pinned.Of(new Vec3(), new Vec3(200, 0, 0)), new InputBuffer(), Pinned.Of(window));

        CharacterDef def = context.CharacterDefPreset(Preset.ThirdPerson);
        def.Avoids = true;
        var feet = new Pinned<DVec3>(300);
        var all = new Pinned<Character>(300);
        world.Scatter(def, 3, feet);
        world.Spawn(new SpawnDef { Type = world.AddType(def), Feet = feet }, all);
        Items<Character> wanderers = all.Slice(0, 100), seekers = all.Slice(100, 100), steered = all.Slice(200, 100);
        Pinned<Vec3> goal = Pinned.Of(new Vec3(-500, 500, 0)), input = Pinned.Of(new Vec3(1, 0.5f, 0));
        world.Wander(wanderers);
        world.Seek(seekers, goal);
        world.ApplyEffect(seekers, new ApplyDef { Effect = world.FindEffect("poison") });

        for (int tick = 0; tick < 120; ++tick) {
            if (tick == 30) {
                world.SetTargets(wanderers, "goal", new TargetDef { Positions = goal });
                world.Play(wanderers, lunge);
                world.Act(steered, CharacterAction.Jump);
            }
            world.AddInput(steered, input);
            world.Step(1f / 60);
        }
        Console.WriteLine($"{world.StateHash():x16} {mask.Coverage().HiddenSum}");
    }
}
