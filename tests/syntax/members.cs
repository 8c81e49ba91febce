// Each kind of type and member. It parses, but is not meant to compile.
extern alias Other;
global using static System.Math;
using static unsafe Pointers<int*[]>;
using Pair = (int A, int B);

[assembly: Marker]

namespace Outer.Inner;

public delegate T Maker<out T>(int a) where T : class;

enum Mode : byte { A = 1, B }

interface IShape<in T> : IBase
{
    static abstract T operator +(T a, T b);
    int Area => 0;
}

file sealed partial class Members<T> : Base<T>, IShape<T> where T : new()
{
    const int Limit = 1;
    int first = 1, second = F<A, B>();
    (int, int)? pair;
    delegate*<int, void> pointer;
    public required string Name { get; private init; } = "";
    int Count { get => field; set { field = value; } }
    ref readonly int this[int i] => ref items[i];
    int IList<int>.this[int i] { set { } }
    event Action Changed = delegate { }, Closed;
    event Action IShape<T>.Moved { add => F(value); remove { } }
    static Members() { }
    Members(int a) : this(a, out var b) => F(b);
    ~Members() { }
    [Pure] async Task<U> Run<[A] U>(U a, params int[] b) where U : T => await a;
    (int A, int B) Split(ref int a, out int b, in int c) => default;
    void IDisposable.Dispose() { }
    partial void Hook();
    public partial Members(string a);
    public static bool operator >=(Members<T> a, Members<T> b) => true;
    public static T operator >>>(T a, int b) => a;
    public static T operator checked -(T a) => a;
    public static bool operator true(T a) => true;
    public static explicit operator (int, int)(T a) => default;
    public void operator +=(int a) { }
    public void operator -=(int a) { }
}

unsafe ref struct Buffer
{
    fixed byte bytes[16];
    ref int target;
}

record Person(string Name) : Entity(() => Name);

readonly record struct Point(int X, int Y);

class Service(ILog log)
{
    Action write = () => log.Write();
}

static class Extensions
{
    static void Classic(this string text) { }

    extension<T>(List<T> list) where T : class
    {
        public bool IsEmpty => list.Count == 0;
        public void Add(T a, T b) { }
        public static List<T> None() => [];
    }
}
