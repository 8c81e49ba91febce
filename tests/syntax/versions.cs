// The statements and expressions that each version of C# added. It parses, but is not meant to compile.
class Versions
{
    void CSharp1()
    {
        const int A = 1, B = 0x1F;
        int[,] grid = { { 1 }, { 2, } };
        x = a || b && c | d ^ e & f == g < h << i + j * -k;
        x = a - b - c;
        x = y += z <<= 1;
        x = a ? b : c ? d : e;
        x = new int[2][] { new int[1], null };
        x = checked(a++ + --b) + sizeof(int) + typeof(T).Name + int.MaxValue + 'c' + 1.5m + @"\";
        F(ref a, out b.c, @class, base.d, this[0]);
        if (a) if (b) c(); else d();
        for (int i = 0, j = 1; i < j; i++, j--) continue;
        for (a = 0, b(); ; ) break;
        do a(); while (b);
        while (a) { }
        foreach (T item in items) ;
        switch (a) { case 1: case A | B: goto default; default: goto case 1; }
        try { throw e; } catch (E e) { throw; } catch (E) { } catch { } finally { }
        lock (a) unchecked { b(); }
        using (T a = b, c = d) return;
        again: goto again;
        unsafe { fixed (int* p = &a, q = b) { *p = q->c; int* s = stackalloc int[2]; } }
        x = __refvalue(__makeref(a), int) + F(__arglist(1));
    }

    void CSharp2()
    {
        Dictionary<string, List<int?>> map = default(T) ?? b ?? c;
        x = delegate { return; };
        x = delegate (int a, ref T b) { };
        x = typeof(Dictionary<,>) == global::System.Type.Empty;
        yield return 1;
        yield break;
    }

    void CSharp3()
    {
        var a = new { b, C = 1, d.E };
        x = new T(1) { A = 1, B = { 2, { 3, 4 } }, C = { D = 5 } };
        x = new[] { 1, 2 };
        x = a => (int b, T c) => { };
        x = from a in b from c in a let d = c where d group c by d into g select g;
        x = from a in b join c in d on a equals c into e join f in g on e equals f orderby a, f ascending select f;
    }

    async void CSharp4And5()
    {
        dynamic a = F(name: 1, other: ref b);
        x = async delegate { await a; };
    }

    void CSharp6()
    {
        x = a?.b?.c(nameof(d.e));
        x = $"{a,8:N2} {{b}} {F($"{c}")}" + $@"\{d}";
        x = new T { [a] = b, [1, 2] = { c } };
        try { } catch (E e) when (e.A) { }
    }

    void CSharp7()
    {
        F(out var a, out int b, out _, in c);
        (int a, string b) pair = (a: 1, b);
        x = a is T b && c is null && d is var e;
        switch (a) { case T b when b.C: case null: case var _: break; }
        T Local<T>(T a, int b = 1) where T : class, new() => a ?? throw e;
        ref readonly int r = ref a ? ref b : ref c;
        foreach (ref var item in span) r = ref item;
        x = 1_000 + 0b1_0 + default;
        Span<int> s = stackalloc[] { 1 };
    }

    async void CSharp8()
    {
        using var a = b;
        await using T c = d, e = f;
        await using (g) { }
        await foreach (var item in items) { }
        x ??= a![^1]!.b;
        x = a[1..^2] + a[..] + a[..1];
        x = a switch { T { A: 1, B: var b } t => b, (1, _) => 2, { } => 3, _ => throw e, };
        x = a is var (b, c) && d is Point(X: 1, var y) { } p;
        static int Local() => 1;
        x = @$"{a}";
    }

    void CSharp9()
    {
        T a = new(1) { B = 2 };
        x = a with { B = 1 } with { };
        x = a is not null and (> 1 or <= -1) and not T;
        x = a is not null;
        x = static (_, _) => 1;
        x = static delegate { };
        delegate* unmanaged[Cdecl]<ref int, void> pointer = &F;
        [Pure] static extern nint Local([In] int a);
    }

    void CSharp10()
    {
        x = a is { B.C: 1 };
        (a, var b) = c;
        x = [A][return: B] static int ([C] int a) => a;
    }

    void CSharp11()
    {
        x = a is [1, .., var last] and [_, .. var rest] all;
        x = a >>> 1;
        x >>>= 1;
        x = "a"u8 + """ "b" """ + $$"""{ {{c}} }""";
        scoped Span<int> s = default;
        scoped ref int r = ref a;
        F(out scoped var b);
    }

    void CSharp12()
    {
        x = [1, .. a, [b], ];
        x = (int a = 1, params int[] b) => a;
        x = (ref readonly int a) => a;
        foreach (var a in (int[])[1, 2]) ;
    }

    void CSharp13And14()
    {
        x = new T { A = { [^1] = '\e' } };
        void Local<T>(params ReadOnlySpan<T> a) where T : allows ref struct { }
        a?.b = c;
        a?[0] += c;
        x = (a, out b, scoped ref c) => true;
        x = nameof(List<>);
    }
}
