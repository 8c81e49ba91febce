//! Times `caplint check` and `caplint explain` on generated inputs of two sizes, the second ten times the first.
//!
//! `cargo bench --bench scaling [-- NAME]`. A ratio near 10 is linear. Needs GNU time. CAPLINT names
//! another binary to time.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs};

fn repeat(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|index| line(index) + "\n").collect()
}

fn method(body: &str) -> String {
    format!("class C {{ void M(List<Action> kept, int[] items) {{\n{body}\n}} }}\n")
}

fn looped(body: &str) -> String {
    method(&format!("for (var i = 0; i < 9; i++) {{\n{body}\n}}"))
}

const BUG: &str = "for (var i = 0; i < 9; i++) kept.Add(() => Use(i));";

/// A name, the smaller size, and the files for a size.
type Input = (&'static str, usize, fn(usize) -> Vec<String>);

/// The arguments of each command, with its inputs.
const COMMANDS: [(&str, &[Input]); 7] = [
    ("check --format json", CHECKED),
    ("check --format json", &[ONE_LINE]),
    ("check --format full", &[ONE_LINE]),
    ("check --format html", &[ONE_LINE]),
    ("explain F0.cs --format json", EXPLAINED),
    ("explain F0.cs --format text", EXPLAINED),
    ("explain F0.cs --format html", EXPLAINED),
];

const ONE_LINE: Input = ("findings on one line", 500, |n| {
    vec![looped(&repeat(n, |k| format!("kept.Add(() => Use(i + {k}));"))).replace('\n', " ")]
});

const EXPLAINED: &[Input] = &[
    ("kept closures in a loop", 200, |n| {
        vec![looped(&repeat(n, |k| format!("kept.Add(() => Use(i + {k}));")))]
    }),
    ("harmless closures in a loop", 200, |n| {
        vec![looped(&repeat(n, |k| format!("Use(items.Count(x => x > i + {k}));")))]
    }),
    ("closures that capture nothing", 200, |n| {
        vec![method(&repeat(n, |k| format!("kept.Add(() => Use({k}));")))]
    }),
    ("closures with a scope each", 200, |n| {
        vec![method(&repeat(n, |k| {
            format!("if (items[{k}] > 0) {{ var own = {k}; kept.Add(() => Use(own)); }}")
        }))]
    }),
    ("closures with a loop each", 200, |n| vec![method(&repeat(n, |_| BUG.to_owned()))]),
    ("local functions", 200, |n| {
        vec![method(&repeat(n, |k| format!("int L{k}() => items[{k}]; Use(L{k}());")))]
    }),
    ("methods in a file", 200, methods),
];

fn methods(count: usize) -> Vec<String> {
    let methods = repeat(count, |k| format!("void M{k}(List<Action> kept) {{ {BUG} }}"));
    vec![format!("class C {{\n{methods}}}")]
}

/// A type, its extension method `Keep`, and a call of that.
fn extension(k: usize) -> String {
    let keep = format!("public static void Keep(this T{k} t, Action a) => t.Kept.Add(a);");
    let call = "for (var i = 0; i < 9; i++) t.Keep(() => Use(i));";
    format!(
        "class T{k} {{ public List<Action> Kept; void M(T{k} t) {{ {call} }} }} static class E{k} {{ {keep} }}"
    )
}

const CHECKED: &[Input] = &[
    ("conditional indexes in one pattern", 5000, |n| {
        vec![looped(&format!("kept.Add(() => i is {} 0);", "1 + items?[0] or ".repeat(n)))]
    }),
    ("files", 1000, |n| {
        (0..n).map(|k| method(BUG).replace("class C", &format!("class C{k}"))).collect()
    }),
    ("lines in a method", 5000, |n| {
        let lines = repeat(n, |k| format!("if (items[{k}] > 0) Use(i + {k});"));
        vec![looped(&format!("Task task = Task.Run(() => Use(i));\n{lines} task.Wait();"))]
    }),
    ("harmless closures in a method", 2000, |n| {
        vec![looped(&repeat(n, |k| format!("Use(items.Count(x => x > i + {k}));")))]
    }),
    ("kept closures in a method", 2000, |n| {
        vec![looped(&repeat(n, |k| format!("kept.Add(() => Use(i + {k}));")))]
    }),
    ("closures in a local list", 2000, |n| {
        let adds = repeat(n, |k| format!("own.Add(() => Use(i + {k}));"));
        vec![method(&format!(
            "var own = new List<Action>(); for (var i = 0; i < 9; i++) {{\n{adds}}} own.ForEach(a => a());"
        ))]
    }),
    ("loops in a method", 2000, |n| vec![method(&repeat(n, |_| BUG.to_owned()))]),
    ("writes in a method", 2000, |n| {
        vec![method(&format!(
            "var id = 0;\n{}",
            repeat(n, |_| "kept.Add(() => Use(id)); id++;".to_owned())
        ))]
    }),
    ("usings in a method", 1000, |n| {
        vec![method(&repeat(n, |k| {
            format!("using (var s{k} = Open()) kept.Add(() => s{k}.Read());")
        }))]
    }),
    ("depth of a helper chain", 190, |n| {
        let helpers = repeat(n, |k| format!("static void H{k}(Action a) => H{}(a);", k + 1));
        let last = format!("static Action last; static void H{n}(Action a) => last = a;");
        vec![format!("class H {{\n{helpers}{last} }}"), looped("H.H0(() => Use(i));")]
    }),
    ("#if symbols in a member", 1000, |n| {
        vec![looped(&repeat(n, |k| {
            format!("#if S{k}\nUse(items.Count(x => x > i));\n#else\nUse({k});\n#endif")
        }))]
    }),
    ("findings in a file", 2000, methods),
    ("extension methods in a file", 300, |n| vec![repeat(n, extension)]),
    ("extension methods in a project", 300, |n| (0..n).map(extension).collect()),
    ("extension methods of library types", 300, |n| {
        vec![repeat(n, |k| extension(k).replacen("class T", "class C", 1))]
    }),
    ("`Compile Remove` items", 500, |n| {
        let items = repeat(n, |k| format!("<Compile Remove=\"F{}.cs\" />", 2 * k + 1));
        let project = format!(
            "<Project Sdk=\"Microsoft.NET.Sdk\"><ItemGroup>\n{items}</ItemGroup></Project>"
        );
        [project].into_iter().chain((0..2 * n).map(|k| format!("class C{k} {{ }}"))).collect()
    }),
    ("closures in a Razor file", 1000, |n| {
        vec![format!(
            "@for (var i = 0; i < 9; i++) {{\n{}}}",
            repeat(n, |k| format!("<a @onclick=\"() => Use(i + {k})\">a</a>"))
        )]
    }),
];

/// The time and the peak memory in kB of the fastest of three runs.
fn measure(arguments: &str, files: &[String], folder: &Path) -> (Duration, f64) {
    fs::create_dir(folder).unwrap();
    for (index, text) in files.iter().enumerate() {
        let extension = match text.chars().next() {
            Some('@') => "razor",
            Some('<') => "csproj",
            _ => "cs",
        };
        fs::write(folder.join(format!("F{index}.{extension}")), text).unwrap();
    }
    let binary = env::var_os("CAPLINT").unwrap_or(env!("CARGO_BIN_EXE_caplint").into());
    let run = || {
        let start = Instant::now();
        let mut command = Command::new("time");
        command.arg("--format=%M").arg(&binary).args(arguments.split(' '));
        let output = command.current_dir(folder).stdout(Stdio::null()).output().unwrap();
        let (time, told) = (start.elapsed(), String::from_utf8(output.stderr).unwrap());
        assert!(
            matches!(output.status.code(), Some(0 | 1)) && !told.contains("passed over"),
            "{told}"
        );
        (time, told.lines().last().unwrap().parse().unwrap())
    };
    (0..3).map(|_| run()).min_by_key(|run| run.0).unwrap()
}

fn main() {
    let only = env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    let all =
        COMMANDS.iter().flat_map(|(command, inputs)| inputs.iter().map(move |i| (command, i)));
    for (command, &(name, size, files)) in all {
        let name = format!("{}: {name}", command.replace(" F0.cs", "").replace(" --format", ""));
        if !name.contains(&only) {
            continue;
        }
        let scratch = tempfile::tempdir().unwrap();
        let [small, large] = [size, 10 * size]
            .map(|size| measure(command, &files(size), &scratch.path().join(size.to_string())));
        println!(
            "{name:44} {size:5}: {:8.1?}   ×10: {:8.1?}   time ×{:.1}   memory ×{:.1}",
            small.0,
            large.0,
            large.0.div_duration_f64(small.0),
            large.1 / small.1
        );
    }
}
