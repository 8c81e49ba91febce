using System;
using System.IO;

class Retained
{
    event Action Tick;

    static void Now(Action action) => action();

    void One(byte[] buffer, int id)
    {
        Now(() => Console.WriteLine(buffer.Length));
        Tick += () => Console.WriteLine(id);
    }

    Func<int> Several(byte[] buffer, Stream stream, int id)
    {
        Now(() => stream.Write(buffer));
        return () => id;
    }
}
