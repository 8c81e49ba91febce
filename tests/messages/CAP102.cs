using System;
using System.Collections.Concurrent;
using System.Collections.Generic;

class Allocations
{
    readonly ConcurrentDictionary<string, string> cache = new();

    string WithState(string key, string suffix) => cache.GetOrAdd(key, k => k + suffix);

    int EveryCall(List<int> items, int wanted)
    {
        if (items.Count == 0)
            return -1;
        return items.FindIndex(item => item == wanted);
    }

    void EveryIteration(List<int> items, int[] unwanted)
    {
        foreach (var number in unwanted)
        {
            if (number < 0)
                continue;
            items.RemoveAll(item => item == number);
        }
    }
}
