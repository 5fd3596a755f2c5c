// The forms with spans that are not generated.
#if NET || NETSTANDARD2_1 || UNITY_2021_2_OR_NEWER
using System;

namespace Throng {

public sealed unsafe partial class World {
    /// <summary>Each is a span of your own vectors or quaternions, of floats or doubles. An empty one is skipped.</summary>
    public void Read<TVector, TQuaternion>(ReadOnlySpan<Character> characters, Span<TVector> feet, Span<TQuaternion> orientations,
                                           Span<TVector> velocities = default, float rewind = 0)
        where TVector : unmanaged where TQuaternion : unmanaged {
        fixed (TVector* feetAt = feet, velocitiesAt = velocities)
        fixed (TQuaternion* orientationsAt = orientations)
            Read(characters, new ReadDef {
                Feet = new Items<TVector>((IntPtr)feetAt, feet.Length),
                Orientations = new Items<TQuaternion>((IntPtr)orientationsAt, orientations.Length),
                Velocities = new Items<TVector>((IntPtr)velocitiesAt, velocities.Length),
                Rewind = rewind
            });
    }
}

}
#endif
