#!/usr/bin/env dotnet-script
#r "nuget: Example, 1.0.0"
#load "it's/*.csx"
#:property LangVersion=preview
using System;

private static readonly int limit = 3;
int Count { get; set; } = 1;
int Total { set => Later(() => value); }
public string Name => "script";
event Action Changed;

class Job { }

[Obsolete] public async Task Run(Job job) => await job;
using (var stream = Open()) Run(new Job());
ready ? limit : Count
