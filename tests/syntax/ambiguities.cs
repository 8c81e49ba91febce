// Code that reads in two ways until a later token. It parses, but is not meant to compile.
class Ambiguities
{
    void Lambdas()
    {
        x = (a, b) => a;
        x = (a, b);
        x = async => async;
        x = async a => a;
        x = async (a) => a;
        x = async(a);
        x = static async () => 1;
        x = [Pure] (a) => a;
        x = [Pure];
        x = int (a) => a;
        x = List<int> () => null;
        x = (int, int) () => default;
        x = ref readonly int (ref int a) => ref a;
        x = T? () => null;
        x = ready ? () => 1 : null;
        x = first ? second ? () => 1 : null : null;
        x = ready ? a => 1 : b => 2;
        Take(ref int (ref int a) => ref a);
    }

    void ArmsAreNoLambdas()
    {
        x = a switch { B => c, (1, 2) => d, Point(1, 2) => e };
        x = a switch { _ when b => c => d };
        x = a switch { _ when (b) => c, _ when F(b) => c };
        x = a switch { _ when F(b => b) => c };
        x = a switch { int => b, int[] => c, List<int> => d };
    }

    void ConditionalAccess()
    {
        x = a?.b?[0];
        x = a ? [0] : [1];
        x = a ? b?[0] : c;
        x = a ? b ? [0] : [1] : c;
        x = a ? b?[0]?[1] : c?[2];
        x = a?[0] ? b : c;
        x = a?[0] == b ? [1] : [2];
        x = a?[0] ?? new int?();
        x = a ? .5 : .25;
        F(a?[0], name: b);
        x = $"{a?[0]:N} {(a ? [0] : b)}";
        switch (a) { case 1 when (b?[0] == c): break; }
    }

    void Casts()
    {
        x = (T)a;
        x = (T)(a);
        x = (T)~a;
        x = (T)!a;
        x = (a) - 1;
        x = (int)-1;
        x = (T[])-a;
        x = (T?)-a;
        x = (A<B>)-a;
        x = (T*)&a;
        x = (a) & b;
        x = (a * b) * c;
        x = (a)[0];
        x = (T)[];
        x = (int[])[0];
        x = (List<int>)[0];
        x = ((int, int))a;
        x = (a, b) is T;
        x = (a) as T;
        x = (a) switch { _ => 1 };
        x = (global::T)a;
        x = (T)$"{a}";
        x = (a)++;
        x = (a < b) ? c : d;
        x = a is (B) or (C);
        x = a is (int)B.C;
        x = from a in (b) where (c) select (d);
    }

    void TypeArguments()
    {
        F(G<A, B>(c));
        F(a < b, c > d);
        F(a < b, c > -d);
        F(a < b, c >> d);
        x = a < b > c;
        x = G<A<B>>(c);
        x = G<A>.B;
        x = G<A> == b;
        x = G<A> ? b : c;
        x = G<(A, B), C[], D?>;
        x = a.G<A> is T;
        x = a is G<A> b && c;
        x = a is B < c;
        x = a as G<A> ?? b;
        F(out G<A, B> c);
        (A<B, C> d, var e) = f;
        x = (a < b, c > d);
    }

    void NullableTypes()
    {
        x = a is T ? b : c;
        x = a is T ? [] : c;
        x = a is T[] ? b : c;
        x = a is T ? (b) : c;
        x = a as int? ?? 0;
        x = a as int? == b;
        x = a as int?[];
        x = a as bool? ? b : c;
        x = new int?[1];
        x = from a in b let c = a as int? select c;
    }

    async void Await()
    {
        await a;
        await (a);
        await a.B<C>();
        await new T();
        await await a;
        x = await a + b;
        x = await a switch { _ => 1 };
        x = (T)await a;
    }

    void ContextualKeywordsAsNames()
    {
        await = await + 1;
        await.B();
        from = from + select;
        var var = 1;
        yield = nameof;
        int async, partial, record, file, scoped, with, when, and, or, not;
        scoped = required;
        x = a is T and;
        x = a is T when;
    }

    void Queries()
    {
        x = from a in b select a;
        x = from T a in b select a;
        x = from (int, int) a in b select a;
        x = from a in b where a is T select a;
        x = from a in b where a is T t orderby t descending, a select t;
        x = from a in b[1..] select a.. into c select c;
    }

    void DeclarationsAndDeconstruction()
    {
        A * b;
        A<B> c;
        A? b = c;
        A? F(B b) => c;
        (A, B) c = d;
        (a, b) = c;
        (A a, var b) = c;
        var (a, (b, _)) = c;
        var(a, b);
        (a).b = c;
        ((a, b), (c.d, e[0])) = f;
        ((T)a, (b).c) = d;
        foreach (var (a, b) in c) ;
        foreach ((A a, B b) in c) ;
        foreach ((A, B) a in c) ;
        using (a ? b : null) ;
        using (a as T) ;
        using (A? a = b) ;
        x = new (int, int)[2];
        x = new (int a, int b)?();
        x = new(a, b);
        x = new(a, b)[0];
    }
}
