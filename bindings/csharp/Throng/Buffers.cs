// Memory that C# and Throng both see.
using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Throng {

/// <summary>Elements that stay where they are: a Pinned array's, or any native memory such as a NativeArray's.</summary>
public struct Items<T> where T : struct {
    static readonly int Bytes = Marshal.SizeOf(typeof(T).IsEnum ? Enum.GetUnderlyingType(typeof(T)) : typeof(T));

    public readonly IntPtr Address;
    public readonly int Count;

    public Items(IntPtr address, int count) {
        if (count < 0) throw new ArgumentOutOfRangeException(nameof(count));
        Address = address;
        Count = count;
    }

    public Items<T> Slice(int first, int count) {
        if (first < 0 || count > Count - first) throw new ArgumentOutOfRangeException(nameof(count));
        return new Items<T>((IntPtr)((long)Address + (long)first * Bytes), count);
    }

    /// <summary>One field of each element. Look it up once and keep it.</summary>
    public OutputBuffer Field(string name) {
        OutputBuffer field = this;
        field.Data = (IntPtr)((long)Address + (long)Marshal.OffsetOf(typeof(T), name));
        field.Doubles = typeof(T).GetField(name)?.FieldType == typeof(DVec3);
        return field;
    }

    internal void Require(int count, string name) {
        if (Count < count) throw new ArgumentException($"it has {Count} elements, and needs {count}", name);
    }

    public static implicit operator OutputBuffer(Items<T> items) => new OutputBuffer {
        Data = items.Address, Count = (UIntPtr)items.Count, Stride = (uint)Bytes, Doubles = typeof(T) == typeof(DVec3)
    };
    public static implicit operator InputBuffer(Items<T> items) => (OutputBuffer)items;
}

public partial struct OutputBuffer {
    public static implicit operator InputBuffer(OutputBuffer own) =>
        new InputBuffer { Data = own.Data, Count = own.Count, Stride = own.Stride, Doubles = own.Doubles };
}

/// <summary>An array that the collector leaves in place until it is disposed of. An engine's own vectors and
/// quaternions of floats serve for Vec3 and Quat.</summary>
public sealed class Pinned<T> : IDisposable where T : struct {
    public readonly T[] Array;
    GCHandle pin;

    public Pinned(int count) : this(new T[count]) { }
    public Pinned(T[] array) {
        Array = array;
        pin = GCHandle.Alloc(array, GCHandleType.Pinned);
    }

    public Items<T> All => new Items<T>(pin.AddrOfPinnedObject(), Array.Length);
    public Items<T> Slice(int first, int count) => All.Slice(first, count);

    public void Dispose() {
        if (pin.IsAllocated) pin.Free();
    }

    public static implicit operator Items<T>(Pinned<T> pinned) => pinned.All;
    public static implicit operator InputBuffer(Pinned<T> pinned) => pinned.All;
    public static implicit operator OutputBuffer(Pinned<T> pinned) => pinned.All;
}

public static class ByteLists {
    /// <summary>A copy that outlasts the loan.</summary>
    public static unsafe byte[] ToArray(this ByteList bytes) {
        var copy = new byte[bytes.Count];
        Marshal.Copy((IntPtr)bytes.first, copy, 0, copy.Length);
        return copy;
    }
}

public static class Pinned {
    public static Pinned<T> Of<T>(params T[] elements) where T : struct => new Pinned<T>(elements);

    /// <summary>For a struct's field of text, which takes All.Address.</summary>
    public static Pinned<byte> Text(string text) => new Pinned<byte>(Encoding.UTF8.GetBytes(text + "\0"));
}

}
