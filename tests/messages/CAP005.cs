using System;

class Handlers
{
    event EventHandler Changed;

    void Lambda() => Changed -= (sender, e) => Console.WriteLine("changed");

    void AnonymousMethod(Handlers other)
    {
        other.Changed -= delegate { Console.WriteLine("changed"); };
    }

    void Wrapped(string name)
    {
        Changed -= new EventHandler((sender, e) => Console.WriteLine(name));
    }
}
