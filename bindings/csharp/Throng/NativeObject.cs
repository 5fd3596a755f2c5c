// What the generated classes share.
using System;
using System.Runtime.InteropServices;
using System.Text;
using System.Threading;

namespace Throng {

/// <summary>The C API as it is. The classes throw where these return a status.</summary>
public static unsafe partial class Native {
    const string Library = "throng_c";
    const string IoLibrary = "throng_io_c";
    const CallingConvention Cdecl = CallingConvention.Cdecl;

    internal static string TextAt(IntPtr utf8) {
        int length = 0;
        while (((byte*)utf8)[length] != 0) ++length;
        return Encoding.UTF8.GetString((byte*)utf8, length);
    }
}

public sealed class ThrongException : Exception {
    ThrongException(Status status) : base(Native.TextAt(Native.throng_last_error())) { Status = status; }

    public Status Status { get; }

    public static void Check(Status status) {
        if (status != Status.Ok) throw new ThrongException(status);
    }
}

/// <summary>Dispose of it to free its memory at once; its calls then throw. Otherwise the collector frees it.</summary>
public abstract class NativeObject : IDisposable {
    [ThreadStatic] static Pinned<long>[] rooms;

    IntPtr handle;
    readonly NativeObject lender;
    internal readonly Defaults defaults;

    internal NativeObject(IntPtr handle, Defaults defaults, NativeObject lender) {
        this.handle = handle;
        this.defaults = defaults;
        this.lender = lender;
        if (lender != null) GC.SuppressFinalize(this);
    }

    ~NativeObject() { Release(); }

    /// <summary>For the imports in Native. The collector cannot see their use of it, so once it is read, only Dispose frees
    /// the object. Zero once it is disposed of, or the object that lent it is.</summary>
    public IntPtr Handle {
        get {
            GC.SuppressFinalize(lender ?? this);
            return Raw;
        }
    }

    internal IntPtr Raw => lender != null && lender.Raw == IntPtr.Zero ? IntPtr.Zero : handle;

    public void Dispose() {
        Release();
        GC.SuppressFinalize(this);
    }

    void Release() {
        IntPtr own = Interlocked.Exchange(ref handle, IntPtr.Zero);
        if (lender == null && own != IntPtr.Zero) Destroy(own);
    }

    protected abstract void Destroy(IntPtr handle);

    internal static IntPtr RawOf(NativeObject other) => other == null ? IntPtr.Zero : other.Raw;

    /// <summary>Keeps this object until a value has been read from its memory.</summary>
    internal T Outlive<T>(T value) {
        GC.KeepAlive(this);
        return value;
    }

    /// <summary>Memory in which to convert the nth of a call's lists, until this thread's next call.</summary>
    internal static IntPtr Room(int nth, int count, int bytesEach) {
        if (rooms == null || rooms.Length <= nth) Array.Resize(ref rooms, nth + 1);
        Pinned<long> room = rooms[nth];
        int words = checked((int)((long)count * bytesEach / sizeof(long) + 1));
        if (room == null || room.Array.Length < words) {
            room?.Dispose();
            room = rooms[nth] = new Pinned<long>(words);
        }
        return room.All.First;
    }

    internal unsafe delegate Status TextWriter(byte* text, UIntPtr room, UIntPtr* needed);

    internal unsafe string TextFrom(TextWriter write) {
        var needed = (UIntPtr)256;
        for (;;) {
            var bytes = new byte[(int)needed];
            fixed (byte* text = bytes) {
                Status status = write(text, (UIntPtr)bytes.Length, &needed);
                GC.KeepAlive(this);
                if (status == Status.ErrorBufferTooSmall) continue;
                ThrongException.Check(status);
                return Native.TextAt((IntPtr)text);
            }
        }
    }
}

/// <summary>What the members of a definition are until they are set, in one context's space.</summary>
sealed unsafe partial class Defaults {
    internal static readonly Defaults Centimetres = In(HostSpace.Unreal);
    static readonly Defaults Metres = In(HostSpace.Unity);

    static Defaults In(HostSpace space) {
        var def = new Native.ContextDef { Size = (uint)sizeof(Native.ContextDef), Space = space, Threads = 1 };
        IntPtr context;
        ThrongException.Check(Native.throng_context_create(&def, &context));
        try {
            return new Defaults(context);
        } finally {
            Native.throng_context_destroy(context);
        }
    }

    internal static T InAnySpace<T>(Func<Defaults, T> member, string name) where T : struct {
        T value = member(Centimetres);
        if (value.Equals(member(Metres))) return value;
        throw new InvalidOperationException(
            $"{name} has not been set, and its default depends on the space; start from one of the context's Default methods");
    }
}

/// <summary>One byte, since bool is not blittable.</summary>
public struct Bool {
    byte value;

    public static implicit operator bool(Bool flag) => flag.value != 0;
    public static implicit operator Bool(bool flag) => new Bool { value = flag ? (byte)1 : (byte)0 };
}

public partial struct HostSpace {
    public static HostSpace Unreal => Native.throng_space_unreal();
    public static HostSpace Unity => Native.throng_space_unity();
    public static HostSpace Godot => Native.throng_space_godot();
    public static HostSpace Gltf => Native.throng_space_gltf();
}

public sealed unsafe partial class World {
    public string TagName(Tag tag) => TextFrom((text, room, needed) => Native.throng_world_tag_name(Raw, tag, text, room, needed));

    public string Describe(Character character) =>
        TextFrom((text, room, needed) => Native.throng_world_describe(Raw, character, text, room, needed));
}

public sealed unsafe partial class ClipFile {
    public string Name(uint index) => TextFrom((text, room, needed) => Native.throng_clip_file_name(Raw, index, text, room, needed));
}

}
