// Each member has one capture that is hard to see in its tokens. It parses, but is not meant to compile.
class Declarations
{
    void SecondVariable() { int a = F<A, B>(), x; Keep(() => x); }
    void Deconstructed() { var (a, (b, x)) = c; Keep(() => x); }
    void AfterProperties() { if (a is { B: 1 } x) Keep(() => x); }
    void AfterList() { if (a is [1, ..] x) Keep(() => x); }
    void AfterPositions() { if (a is (1, 2) x) Keep(() => x); }
    void Nullable() { T? x = a; Keep(() => x); }
    void Generic() { A<B<C>> x = a; Keep(() => x); }
    void Verbatim(int @x) => Keep(() => x);
    void NamedLikeAKeyword(int from, int where) => Keep(() => where);
    void Caught() { try { } catch (E x) { Keep(() => x); } }
    void OfAnArm() => Keep(a switch { int x => () => x });
    void OfAGuard() => Keep(a switch { _ when F(out var x) => () => x });
    void OfALambda() => Keep(x => () => x);
    void OfAnAnonymousMethod() => Keep(delegate (int x) { Keep(() => x); });
    void OfAQuery() => Keep(from a in b let x = a select Keep(() => x));
    void InArgumentsBeforeAnInitializer() { a = new List<int>(F(out var x)) { 1 }; Keep(() => x); }
    void InPositionsBeforeProperties() { if (a is not Point(var x, _) { B: 1 }) return; Keep(() => x); }
    void AfterANamesakeInALambda() { Keep(x => 1); int x = 0; Keep(() => x); }
    void AfterANamesakeInALocalFunction() { void L(int x) { } int x = 0; Keep(() => x); }
    void AfterANamesakeInABranch() { a = b ? x => 1 : F(out var x); Keep(() => x); }
    void AfterANamesakeBeforeAComparison() { F(x => a < b, c > G(out var x)); Keep(() => x); }
    int Value { set => Keep(() => value); }
    event Action Added { add { Keep(() => value); } remove { } }
    int this[int x] => Keep(() => x);
    Declarations(int x) : base(() => x) { }
    public static T operator +(T x, T y) => Keep(() => x);
}

class Uses
{
    void AfterTypeArguments(int x) => Keep(() => new Dictionary<A, B>(x));
    void AfterAnOrdering(int x) => Keep(from a in b orderby a, x select a);
    void InAHole(int x) => Keep(() => $"{x}");
    void InARange(int x) => Keep(() => a[..x]);
    void InASpread(int[] x) => Keep(() => [..x]);
    void AfterConstraints(int x) { void L<T>() where T : A, B { F(x); } }
    void WithATupleResult(int x) { (A, B) L() { return x; } }
    void WithNoParameterList(int x) => Keep(delegate { F(x); });
    void ThroughALocalFunction(int x) { Keep(() => L()); int L() => x; }
    T NamedLikeAnAccessor { get { int x = 0; return new T { add => x }; } }
}

class Removals
{
    void Subtracted() => a -= () => { };
    void Generic() => a.Remove<A, B>(() => { });
    void Conditional() => a?.Remove(1, delegate { });
}

class Primary(int x) : Base(() => x);

static class Extensions
{
    extension(T x)
    {
        Action Receiver => () => x;
    }
}
