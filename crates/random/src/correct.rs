//! Makes a correct program from a seed: one whose closures are meant to share their variable.
//!
//! A kind of sharing is put into a random loop, with a random form of closure and a random holder.

use crate::code::{Node, Program};
use crate::generator::Generator;

/// One way to share `$` on purpose. `item` is the iteration's own number.
#[derive(Clone, Copy)]
struct Sharing {
    declaration: &'static str,
    /// The statements of the loop's body before the closure.
    before: &'static str,
    /// The closure's value, an `int`.
    read: &'static str,
    /// The statements after it, where `RUN` runs the closures so far.
    after: &'static str,
    /// The statements after the loop.
    last: &'static str,
    /// The test under which the closure is made.
    guard: &'static str,
    /// The loop's header, if the kind needs one of its own.
    header: &'static str,
}

const PLAIN: Sharing = Sharing {
    declaration: "int $ = 0;",
    before: "",
    read: "$",
    after: "",
    last: "",
    guard: "",
    header: "",
};

const COUNTER: Sharing =
    Sharing { declaration: "", header: "for (int $ = 0; $ < 4; $++)", ..PLAIN };

const TEMPORARY: Sharing = Sharing { declaration: "int $;", before: "$ = item;", ..PLAIN };

const STRUCT: Sharing = Sharing {
    declaration: "Odometer $;",
    before: "$ = new Odometer { Miles = item };",
    read: "$.Miles",
    ..PLAIN
};

const SHARINGS: &[Sharing] = &[
    // The closures want a final value.
    Sharing { before: "$ = Math.Max($, item);", read: "$ - item", ..PLAIN },
    Sharing { before: "if (item > $) $ = item;", ..PLAIN },
    Sharing { before: "$ += item;", ..PLAIN },
    Sharing { after: "$ = $ + item;", ..PLAIN },
    Sharing { before: "var place = ++$;", read: "place * 10 + $", ..PLAIN },
    Sharing { before: "if (Probe.Coin()) $ = item;", ..PLAIN },
    Sharing { before: "_ = Probe.Coin() && Probe.TryNext(out $);", ..PLAIN },
    Sharing { before: "Probe.Advance(ref $);", ..PLAIN },
    Sharing { declaration: "int $, sum = 0;", before: "sum += item; $ = sum;", ..PLAIN },
    Sharing { read: "$ - item", ..TEMPORARY },
    Sharing { last: "$ = -1;", ..TEMPORARY },
    Sharing { before: "var place = $ + 1;", read: "place * 10 + $", ..COUNTER },
    Sharing { read: "$ < 4 ? 0 : 1", ..COUNTER },
    Sharing { header: "for (int k = 0, $ = 0; k < 3; k++, $ += k)", ..COUNTER },
    Sharing {
        declaration: "int $;",
        header: "for ($ = 0; $ < 3; $++)",
        last: "Probe.Read(1, $);",
        ..PLAIN
    },
    // They want a write that follows them in their iteration.
    Sharing { after: "$ += 5; RUN", ..TEMPORARY },
    Sharing { after: "$ = item; RUN", ..PLAIN },
    Sharing { after: "$.Miles = 7; RUN", ..STRUCT },
    Sharing { after: "$.Drive(); RUN", ..STRUCT },
    Sharing { after: "$++; RUN", ..COUNTER },
    Sharing { before: "void Skip() => $++;", after: "Skip(); RUN", ..COUNTER },
    Sharing { after: "$.Bump();", ..COUNTER },
    // They change the variable.
    Sharing { read: "$.Drive()", ..STRUCT },
    Sharing { read: "$.Bump()", ..TEMPORARY },
    // They follow the loop.
    Sharing { guard: "$ == 0", ..COUNTER },
    Sharing { declaration: "var made = 0;", guard: "made++ == 0", ..COUNTER },
    Sharing { after: "RUN", ..COUNTER },
    Sharing { after: "RUN", ..TEMPORARY },
];

/// A loop's header, and what follows its body.
const LOOPS: &[(&str, &str)] = &[
    ("for (var round = 0; round < 3; round++)", ""),
    ("foreach (var round in Probe.Numbers)", ""),
    ("while (Probe.Again())", ""),
    ("do", "while (Probe.Again());"),
    ("again:", "if (Probe.Again()) goto again;"),
];

/// The statements before the one that keeps the closure, and the closure, whose value is `$`.
const CLOSURES: &[(&str, &str)] = &[
    ("", "() => Probe.Read(0, $)"),
    ("", "delegate { Probe.Read(0, $); }"),
    ("", "Helpers.Wrap(() => Probe.Read(0, $))"),
    ("Action show = () => Probe.Read(0, $);", "show"),
    ("void Show() => Probe.Read(0, $);", "Show"),
    ("var query = from n in Probe.Numbers select Probe.Read(0, $);", "() => query.ToList()"),
    ("Expression<Func<int>> tree = () => Probe.Read(0, $);", "() => tree.Compile(true)()"),
];

/// A field, a local, the statement that keeps the closure `$`, and the one that runs all.
const HOLDERS: &[(&str, &str, &str, &str)] = &[
    ("", "var kept = new List<Action>();", "kept.Add($);", "kept.ForEach(run => run());"),
    (
        "readonly List<Action> kept = []; static void RunAll(List<Action> all) => all.ForEach(run => run());",
        "",
        "kept.Add($);",
        "RunAll(kept);",
    ),
    ("", "Action kept = null;", "kept += $;", "kept?.Invoke();"),
    (
        "readonly Queue<Action> kept = new();",
        "",
        "kept.Enqueue($);",
        "foreach (var run in kept) run();",
    ),
    ("event Action Kept; void Raise() => Kept?.Invoke();", "", "Kept += $;", "Raise();"),
    (
        "Action kept; void On(Action run) => kept += run; void Fire() => kept?.Invoke();",
        "",
        "On($);",
        "Fire();",
    ),
    ("readonly Signal signal = new();", "", "signal.Connect($);", "signal.Send();"),
    ("", "var signal = new Signal();", "signal.Sent += $;", "signal.Send();"),
];

pub fn program(seed: u64) -> Program {
    let mut generator = Generator::new(seed);
    let sharing = generator.pick(SHARINGS);
    let name = generator.pick(&["i", "total", "state"]);
    let (field, local, keep, run) = generator.pick(HOLDERS);
    let (made, closure) = generator.pick(CLOSURES);
    let (header, end) = match sharing.header {
        "" => generator.pick(LOOPS),
        header => (header, ""),
    };
    let lines = |texts: &[&str]| -> Vec<Node> {
        let texts = texts.iter().filter(|text| !text.is_empty());
        texts.map(|text| Node::Line(text.replace('$', name).replace("RUN", run))).collect()
    };
    let block = |header: &str, body| Node::Block { header: header.replace('$', name), body };

    let keep = keep.replace('$', &closure.replace('$', sharing.read));
    let kept = lines(&[&made.replace('$', sharing.read), &keep]);
    let mut body = lines(&["var item = Probe.Next();", sharing.before]);
    match sharing.guard {
        "" => body.extend(kept),
        guard => body.push(block(&format!("if ({guard})"), kept)),
    }
    body.extend(lines(&[sharing.after]));
    let mut start = lines(&[local, sharing.declaration]);
    start.push(block(header, body));
    start.extend(lines(&[end, sharing.last, run]));
    let mut members = lines(&[field]);
    members.push(block("public void Start()", start));
    generator.into_program(seed, members)
}
