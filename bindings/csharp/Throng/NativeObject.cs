// What the generated classes share.
using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Throng {

/// <summary>The C API as it is. The classes throw where these return a status.</summary>
public static unsafe partial class Native {
    const string Library = "throng_c";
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

/// <summary>Dispose of it yourself: there is no finaliser. After that, its calls throw.</summary>
public abstract class NativeObject : IDisposable {
    IntPtr handle;
    readonly NativeObject lender;

    internal NativeObject(IntPtr handle, NativeObject lender) {
        this.handle = handle;
        this.lender = lender;
    }

    /// <summary>Zero once it is disposed of, or the world that lent it is.</summary>
    public IntPtr Handle => lender != null && lender.Handle == IntPtr.Zero ? IntPtr.Zero : handle;

    public void Dispose() {
        Destroy(Handle);
        handle = IntPtr.Zero;
    }

    protected abstract void Destroy(IntPtr handle);

    protected static IntPtr HandleOf(NativeObject other) => other == null ? IntPtr.Zero : other.Handle;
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
    public string TagName(Tag tag) => TextFrom((text, room, needed) => Native.throng_world_tag_name(Handle, tag, text, room, needed));

    public string Describe(Character character) =>
        TextFrom((text, room, needed) => Native.throng_world_describe(Handle, character, text, room, needed));

    delegate Status TextWriter(byte* text, UIntPtr room, UIntPtr* needed);

    static string TextFrom(TextWriter write) {
        var needed = (UIntPtr)256;
        for (;;) {
            var bytes = new byte[(int)needed];
            fixed (byte* text = bytes) {
                Status status = write(text, (UIntPtr)bytes.Length, &needed);
                if (status == Status.ErrorBufferTooSmall) continue;
                ThrongException.Check(status);
                return Native.TextAt((IntPtr)text);
            }
        }
    }
}

}
