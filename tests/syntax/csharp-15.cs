// What C# 15 adds, which the compiler of .NET 10 refuses.
public closed record class Gate;

closed class Vehicle
{
    closed closed;
    int union;

    void Statements()
    {
        x = [with(capacity: a * 2, comparer), b, .. c];
        x = [with()];
        x = [with, @with(a)];
        x = unsafe(*a) + 1;
        rows: for (;;) { cells: while (a) { if (b) continue rows; break cells; } }
        choice: switch (a) { default: break choice; }
        var union = closed;
    }
}

public union Result<T>(T, Exception) : IResult where T : class
{
    public bool IsOk => Value is T;
}

union Token(string, int[]);

static class Indexers
{
    extension(Vehicle vehicle)
    {
        public int this[int wheel] => vehicle.Pressure(wheel);
    }
}
